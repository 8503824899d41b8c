"""Opening an annex, working in it, and leaving it. A league has one piece of such work at a time.

The newest wins. So nobody waits for work that has crashed, and nobody has to prove that it has.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import CharField, Value
from django.db.models.functions import Cast, Concat
from django.utils import timezone

from league.common.errors import Refusal
from league.common.words import say
from league.models import Annex, Import, League


def hidden_slug() -> str:
    """No address can spell it."""
    return f"~{secrets.token_hex(16)}"


def dead_token() -> Concat:
    """For an `update` of rows with links: a different one each, which no address can spell."""
    return Concat(Value("~"), Cast("pk", CharField()))


def open_for(league: League, *, source: Import | None = None, is_rubbish: bool = False) -> Annex:
    """A league that is itself hidden needs no other to hold its rows."""
    holder = league
    if not league.is_hidden:
        holder = League.objects.create(slug=hidden_slug(), is_hidden=True)
    return Annex.objects.create(league=league, holder=holder, source=source, is_rubbish=is_rubbish)


@contextmanager
def working_in(annex: Annex) -> Iterator[None]:
    """One transaction, which holds the annex and not its league."""
    with transaction.atomic():
        in_use = Annex.objects.filter(pk=annex.pk, is_rubbish=False)
        if not in_use.update(worked_at=timezone.now()):
            raise Refusal(
                say(
                    "This import was stopped, by a later import, an undo or a long pause. "
                    "It added nothing. Try again."
                )
            )
        yield


def abandon(annex: Annex) -> None:
    Annex.objects.filter(pk=annex.pk).update(is_rubbish=True)


def abandon_all(league: League) -> None:
    Annex.objects.filter(league=league).update(is_rubbish=True)


def close(annex: Annex) -> None:
    """Its deals come into sight. Whatever its holder still owns is rubbish."""
    row = Annex.objects.filter(pk=annex.pk)
    if annex.holder_id == annex.league_id:
        row.delete()
    else:
        row.update(source=None, is_rubbish=True)
