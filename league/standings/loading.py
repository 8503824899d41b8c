"""Loading deals from the database into `DealArrays`, and caching them."""

from datetime import date
from functools import cache, lru_cache
from typing import Any

import numpy as np
from django.db.models import Aggregate, CharField, Exists, OuterRef, QuerySet, Subquery
from django.db.models.functions import Cast

from league.models import Change, Deal, Hand, League
from league.models.results import DealQuerySet
from league.standings.deal_arrays import NOTHING, UNDATED, DealArrays, DealFilter
from league.standings.history import History


class _JoinIds(Aggregate):
    """Joins ids with spaces, since one row for each deal loads faster than one for each hand."""

    template = "GROUP_CONCAT(%(expressions)s, ' ')"
    output_field = CharField()

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, template="STRING_AGG(%(expressions)s::text, ' ')")


def of_deals(deals: DealQuerySet) -> DealArrays:
    return _arrays(list(_rows(deals)))


def _rows(deals: DealQuerySet) -> QuerySet[Deal, Any]:
    hands = Hand.objects.filter(deal=OuterRef("pk")).order_by().values("deal")
    return (
        deals.counted()
        .in_order_of_play()
        .annotate(player_ids=Subquery(hands.annotate(ids=_JoinIds("player")).values("ids")))
        # As text, because making a hundred thousand dates would take longer than the query.
        .values_list(
            Cast("date", CharField()), "pk", "size", "loser", "player_ids", "is_online", "night"
        )
    )


def _arrays(rows: list[Any]) -> DealArrays:
    return DealArrays.from_deals(
        days=np.array([_day_number(row[0]) for row in rows], np.int64),
        ids=np.array([row[1] for row in rows], np.int64),
        sizes=np.array([row[2] for row in rows], np.int64),
        losers=np.array([row[3] for row in rows], np.int64),
        players=np.fromstring(" ".join(row[4] for row in rows), np.int64, sep=" "),
        online=np.array([row[5] for row in rows], np.int64),
        nights=np.array([row[6] or 0 for row in rows], np.int64),
    )


def of_league(league: League, version: str) -> History:
    """All of a league's deals.

    `version` is that of the whole-league topic. Any other change to a deal adds a line to its log,
    and the id of the last line is part of the cache key.
    """
    dated = league.deals.counted().filter(date__isnull=False)
    last_day = dated.order_by("-date").values_list("date", flat=True).first()
    if last_day is None:
        return History(_before(league, version, date.min), NOTHING)
    return History(_before(league, version, last_day), of_deals(league.deals.filter(date=last_day)))


def part_of(all_time: History, span: tuple[date, date] | None, deal_filter: DealFilter) -> History:
    """Select a season or filter from the league's history, without loading anything again."""
    past = _cached_part(all_time.past, span, deal_filter)
    last_day = _part(all_time.last_day, span, deal_filter)
    return History(past, last_day) if last_day.days else _cached_history(past)


def _before(league: League, version: str, day: date) -> DealArrays:
    # Find the last log line of an earlier deal. With a join, SQLite would scan all the league's
    # deals.
    earlier = Deal.objects.filter(league=league).exclude(date__gte=day)
    changes = Change.objects.filter(Exists(earlier.filter(pk=OuterRef("deal"))))
    return _load_before(league, version, day, changes.values_list("pk", flat=True).first())


@lru_cache(maxsize=16)
def _load_before(league: League, version: str, before: date, last_change: int | None) -> DealArrays:
    """Earlier years are cached separately, so most changes reload only this year's deals."""
    new_year = before.replace(month=1, day=1)
    if before == new_year:
        return of_deals(league.deals.exclude(date__gte=before))
    this_year = league.deals.filter(date__gte=new_year, date__lt=before)
    return _before(league, version, new_year).then(of_deals(this_year))


def _part(
    arrays: DealArrays, span: tuple[date, date] | None, deal_filter: DealFilter
) -> DealArrays:
    return (arrays.between(*span) if span else arrays).filtered(deal_filter)


# `DealArrays` cache their results, so the same selection should return the same object.
_cached_part = lru_cache(maxsize=16)(_part)
_cached_history = lru_cache(maxsize=16)(History.of)


@cache
def _day_number(text: str | None) -> int:
    return date.fromisoformat(text).toordinal() if text else UNDATED
