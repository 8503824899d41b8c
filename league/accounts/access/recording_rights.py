"""Who may record results at a table.

Each of a table's URLs contains a key. That is either the table's own token, or a player's key,
which is a digest of their token and the table's. A player's key reveals neither token, and stops
working when either link is replaced.
"""

import re
from dataclasses import dataclass
from hashlib import sha256
from uuid import UUID

from django.db.models import Q
from django.http import Http404, HttpRequest
from django.urls import reverse
from django.utils.crypto import constant_time_compare

from league.accounts.access.permissions import host_of, phone_of
from league.models import Account, Player, Table

_PLAYERS_KEY = re.compile(r"(?P<table>[0-9]{1,18})-(?P<player>[0-9]{1,18})-[0-9a-f]{20}")


@dataclass(frozen=True)
class Recorder:
    """A browser that may record at a table: by its link, a personal link or a host's account."""

    phone: UUID
    # None on a personal link, even if the visitor is logged in as a host.
    host: Account | None = None
    link_holder: Player | None = None

    @property
    def is_host(self) -> bool:
        return self.host is not None

    def key_for(self, table: Table) -> str:
        if self.link_holder is None:
            return table.token
        digest = sha256(f"table {table.token} {self.link_holder.token}".encode()).hexdigest()
        return f"{table.pk}-{self.link_holder.pk}-{digest[:20]}"

    def address_of(self, table: Table) -> str:
        return reverse("table", args=[self.key_for(table)])


def table_named_by(key: str) -> Q:
    """A filter for the table that a key refers to. It does not check the key; `admit` does."""
    parts = _PLAYERS_KEY.fullmatch(key)
    return Q(pk=parts["table"]) if parts else Q(token=key)


def admit(request: HttpRequest, key: str, table: Table) -> Recorder:
    """Check the key, and raise Http404 if it is not valid for this table."""
    if parts := _PLAYERS_KEY.fullmatch(key):
        holder = Player.objects.filter(pk=parts["player"]).first()
        recorder = Recorder(phone_of(request), link_holder=holder)
    else:
        recorder = Recorder(phone_of(request), host=host_of(request, table.night.league))
    if not constant_time_compare(key, recorder.key_for(table)):
        raise Http404
    return recorder
