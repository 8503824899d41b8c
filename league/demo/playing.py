import random
from collections.abc import Mapping, Sequence
from itertools import cycle

from django.utils import timezone

from league.models import Night, Player, Round
from league.nights.rounds import seats
from league.nights.rounds import services as rounds
from league.results import recording
from league.results.duplicate_taps import TOO_SOON
from league.results.validation import NewDeal
from league.seating import Seating

# How likely each is to lose, against the others at the table.
Risks = Mapping[Player, float]


def start_round(night: Night, players: Sequence[Player], tables: int) -> Round:
    round = rounds.propose_in_order(night=night)
    seating = tuple(tuple(each.pk for each in players[n::tables]) for n in range(tables))
    rounds.seat_by_hand(round=round, seating=Seating(seating))
    rounds.start(round=round)
    return round


def play(round: Round, risks: Risks, chance: random.Random, deals: Sequence[int]) -> None:
    """`deals` says how many each table plays, and starts again if there are more tables."""
    for (table, row), count in zip(seats.by_table(round).items(), cycle(deals)):
        seated = [seat.player for seat in row]
        losers = chance.choices(seated, [risks[each] for each in seated], k=count)
        if losers:
            recording.record([NewDeal(seated, each, table, round) for each in losers], by=None)
    # Or a visitor's first tap would be taken for a second account of the last of these.
    round.deals.update(recorded_at=timezone.now() - TOO_SOON)
