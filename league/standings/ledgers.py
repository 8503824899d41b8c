"""Loading deals into a `Ledger`, and keeping a league's up to date without loading it again."""

from dataclasses import dataclass, field
from datetime import date
from functools import cache, lru_cache
from threading import Lock
from typing import Any
from uuid import UUID

import numpy as np
from django.db.models import Aggregate, CharField, OuterRef, Q, Subquery
from django.db.models.functions import Cast

from league.models import Change, Hand, League
from league.models.results import DealQuerySet
from league.standings.ledger import UNDATED, Ledger


class _Listed(Aggregate):
    """Numbers joined by spaces. A row a deal loads faster than a row a hand."""

    template = "GROUP_CONCAT(%(expressions)s, ' ')"
    output_field = CharField()

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, template="STRING_AGG(%(expressions)s::text, ' ')")


def of_deals(deals: DealQuerySet) -> Ledger:
    hands = Hand.objects.filter(deal=OuterRef("pk")).order_by().values("deal")
    rows = list(
        deals.counted()
        .in_order_of_play()
        .annotate(player_ids=Subquery(hands.annotate(ids=_Listed("player")).values("ids")))
        # As text, because making a hundred thousand dates would take longer than the query.
        .values_list(Cast("date", CharField()), "pk", "size", "loser", "player_ids")
    )
    return Ledger.from_deals(
        days=np.array([_day_number(row[0]) for row in rows], np.int64),
        ids=np.array([row[1] for row in rows], np.int64),
        sizes=np.array([row[2] for row in rows], np.int64),
        losers=np.array([row[3] for row in rows], np.int64),
        players=np.fromstring(" ".join(row[4] for row in rows), np.int64, sep=" "),
    )


def of_league(league: League) -> Ledger:
    """Loaded once for each `ledger_key`. After that, the deals' logs say which days to reload."""
    kept, changes = _kept(league.ledger_key), Change.objects.filter(deal__league=league)
    with kept.lock:
        if kept.ledger is None:
            kept.last_change = changes.values_list("pk", flat=True).first() or 0
            kept.ledger = of_deals(league.deals.all())
        elif news := dict(changes.filter(pk__gt=kept.last_change).values_list("pk", "deal__date")):
            dates = set(news.values())
            on_those_days = Q(date__in=dates) | Q(date=None) if None in dates else Q(date__in=dates)
            kept.ledger = kept.ledger.with_days_replaced(
                [day.toordinal() if day else UNDATED for day in dates],
                of_deals(league.deals.filter(on_those_days)),
            )
            kept.last_change = max(news)
        return kept.ledger


@dataclass
class _Kept:
    ledger: Ledger | None = None
    last_change: int = 0
    lock: Lock = field(default_factory=Lock)


@lru_cache(maxsize=16)
def _kept(ledger_key: UUID) -> _Kept:
    return _Kept()


@cache
def _day_number(text: str | None) -> int:
    return date.fromisoformat(text).toordinal() if text else UNDATED
