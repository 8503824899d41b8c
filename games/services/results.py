from collections import Counter
from fractions import Fraction

from django.db.models import F, QuerySet, Sum

from games.models import Batch, Bot, Tournament
from league.standings import Standing, ranked


def deals_played(tournament: Tournament) -> int:
    return _done(tournament).aggregate(deals=Sum(F("stop") - F("start")))["deals"] or 0


def standings(tournament: Tournament) -> list[Standing[Bot]]:
    """From the batches done so far. A bot with copies at a table counts a deal for each."""
    deals: Counter[int] = Counter()
    losses: Counter[int] = Counter()
    batches = _done(tournament).values_list("losses", flat=True)
    for order, by_batch in zip(tournament.orders, zip(*batches, strict=True), strict=False):
        by_seat = [sum(seat) for seat in zip(*by_batch, strict=True)]
        for entry, lost in zip(order, by_seat, strict=True):
            deals[entry] += sum(by_seat)
            losses[entry] += lost
    return ranked(
        Standing(bot, deals[entry], losses[entry], Fraction(deals[entry], tournament.table_size))
        for entry, bot in enumerate(tournament.bots)
    )


def _done(tournament: Tournament) -> QuerySet[Batch]:
    return tournament.batches.filter(state=Batch.State.DONE)
