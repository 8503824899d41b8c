"""One request at a time, on fresh data, seen by caches and live pages. Services use `changing`.

The `UPDATE`s of the versions are both the lock and the signal. The league's always comes first,
so that locks cannot cross.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeAlias
from uuid import uuid4

from django.db import transaction
from django.db.models import F

from league.common.errors import Refusal
from league.models import League, Night, Table

Scope: TypeAlias = League | Night | Table

_NEXT = F("version") + 1


@contextmanager
def locked(scope: Scope) -> Iterator[None]:
    with transaction.atomic():
        if isinstance(scope, League):
            outdate_everything(scope)
            scope.refresh_from_db()
            yield
            return
        night = scope.night if isinstance(scope, Table) else scope
        league = League.objects.filter(pk=night.league_id)
        league.update(version=uuid4())
        if not Night.objects.filter(pk=night.pk).update(version=_NEXT):
            raise Refusal("This night has been deleted.")
        tables = night.tables.all() if scope is night else Table.objects.filter(pk=scope.pk)
        tables.update(version=_NEXT)
        night.refresh_from_db()
        date = night.date
        yield
        # These move or drop the night's deals with no line in their logs.
        if night.pk is None or night.date != date:
            league.update(ledger_key=uuid4())


def outdate_everything(league: League) -> None:
    if not League.objects.filter(pk=league.pk).update(version=uuid4(), ledger_key=uuid4()):
        raise Refusal("This league has been deleted.")
    league.nights.update(version=_NEXT)
    Table.objects.filter(night__league=league).update(version=_NEXT)
