"""The lock behind `changing`, which services should use instead of this module.

Giving a topic a new version updates its row, so one write both takes the lock and invalidates
caches and live pages. The league's topic is always written first, which prevents deadlocks.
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
            invalidate_league(scope)
            _reload(scope)
            yield
            return
        night = scope.night if isinstance(scope, Table) else scope
        league = night.league_id
        scope_topic = topics.whole_night(night.pk) if scope is night else topics.at_table(scope.pk)
        topics.announce(topics.in_league(league), topics.in_night(night.pk), scope_topic)
        _reload(night)
        date = night.date
        yield
        # Deleting or redating a night changes its deals without writing to their logs. Cached
        # standings follow those logs, so they must be invalidated in full.
        if night.pk is None or night.date != date:
            topics.announce(topics.whole_league(league))


def invalidate_league(league: League) -> None:
    topics.announce(topics.in_league(league.pk), topics.whole_league(league.pk))


def _reload(row: League | Night) -> None:
    try:
        row.refresh_from_db()
    except ObjectDoesNotExist:
        if isinstance(row, League):
            raise Refusal(say("This league has been deleted.")) from None
        raise Refusal(say("This night has been deleted.")) from None
