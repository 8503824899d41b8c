"""Creating, using and closing a staging area. A league has only one in use at a time.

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
from league.common.i18n import say
from league.models import Import, League, StagingArea


def hidden_slug() -> str:
    """No address can spell it."""
    return f"~{secrets.token_hex(16)}"


def unusable_token() -> Concat:
    """For an `update` of rows with links: a different one each, which no address can spell."""
    return Concat(Value("~"), Cast("pk", CharField()))


def create_for(
    league: League, *, source: Import | None = None, is_rubbish: bool = False
) -> StagingArea:
    """A league that is itself hidden needs no other to hold its rows."""
    holder = league
    if not league.is_hidden:
        holder = League.objects.create(slug=hidden_slug(), is_hidden=True)
    return StagingArea.objects.create(
        league=league, holder=holder, source=source, is_rubbish=is_rubbish
    )


@contextmanager
def working_in(staging_area: StagingArea) -> Iterator[None]:
    """One transaction, which holds the staging area and not its league."""
    with transaction.atomic():
        in_use = StagingArea.objects.filter(pk=staging_area.pk, is_rubbish=False)
        if not in_use.update(worked_at=timezone.now()):
            raise Refusal(
                say(
                    "This import was stopped, by a later import, an undo or a long pause. "
                    "It added nothing. Try again."
                )
            )
        yield


def abandon(staging_area: StagingArea) -> None:
    StagingArea.objects.filter(pk=staging_area.pk).update(is_rubbish=True)


def abandon_all(league: League) -> None:
    StagingArea.objects.filter(league=league).update(is_rubbish=True)


def close(staging_area: StagingArea) -> None:
    """Its deals come into sight. Whatever its holder still owns is rubbish."""
    row = StagingArea.objects.filter(pk=staging_area.pk)
    if staging_area.holder_id == staging_area.league_id:
        row.delete()
    else:
        row.update(source=None, is_rubbish=True)
