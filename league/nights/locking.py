"""One request at a time, on fresh data, seen by caches and live pages. Services use `changing`.

Announcing a change is also the lock. The league's topic always comes first, so that locks cannot
cross.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeAlias

from django.core.exceptions import ObjectDoesNotExist
from django.db import transaction

from league.common.errors import Refusal
from league.common.i18n import say
from league.models import League, Night, Table
from league.realtime import topics

Scope: TypeAlias = League | Night | Table


@contextmanager
def locked(scope: Scope) -> Iterator[None]:
    with transaction.atomic():
        if isinstance(scope, League):
            outdate_everything(scope)
            _read_afresh(scope)
            yield
            return
        night = scope.night if isinstance(scope, Table) else scope
        league = night.league_id
        reach = topics.whole_night(night.pk) if scope is night else topics.at_table(scope.pk)
        topics.announce(topics.in_league(league), topics.in_night(night.pk), reach)
        _read_afresh(night)
        date = night.date
        yield
        # These move or drop the night's deals with no line in their logs.
        if night.pk is None or night.date != date:
            topics.announce(topics.whole_league(league))


def outdate_everything(league: League) -> None:
    topics.announce(topics.in_league(league.pk), topics.whole_league(league.pk))


def _read_afresh(row: League | Night) -> None:
    try:
        row.refresh_from_db()
    except ObjectDoesNotExist:
        if isinstance(row, League):
            raise Refusal(say("This league has been deleted.")) from None
        raise Refusal(say("This night has been deleted.")) from None
