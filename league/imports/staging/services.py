"""Creating, using and closing a staging area. A league has only one in use at a time.

A new one abandons any earlier one, so nobody has to wait for work that may have crashed.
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
    """A slug that no URL pattern matches."""
    return f"~{secrets.token_hex(16)}"


def unusable_token() -> Concat:
    """An expression for `update` that gives each row a unique token that no URL pattern matches."""
    return Concat(Value("~"), Cast("pk", CharField()))


def create_for(
    league: League, *, source: Import | None = None, is_rubbish: bool = False
) -> StagingArea:
    """Create a hidden league to hold the staged rows, unless `league` is itself hidden."""
    holder = league
    if not league.is_hidden:
        holder = League.objects.create(slug=hidden_slug(), is_hidden=True)
    return StagingArea.objects.create(
        league=league, holder=holder, source=source, is_rubbish=is_rubbish
    )


@contextmanager
def working_in(staging_area: StagingArea) -> Iterator[None]:
    """A transaction that locks the staging area, and so leaves the league free for results."""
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
    """Make the staged deals visible, and mark whatever is left for deletion."""
    row = StagingArea.objects.filter(pk=staging_area.pk)
    if staging_area.holder_id == staging_area.league_id:
        row.delete()
    else:
        row.update(source=None, is_rubbish=True)
