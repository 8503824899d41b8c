"""The steps that the demo leagues share."""

import random
from collections.abc import Mapping, Sequence
from itertools import cycle

from django.conf import settings
from django.utils import timezone

from league.models import League, Night, Player, Round
from league.nights.rounds import seats
from league.nights.rounds import services as rounds
from league.results import recording
from league.results.duplicate_taps import SHORTEST_DEAL
from league.results.validation import NewDeal
from league.seating import Seating

# How likely each is to lose, against the others at the table.
Risks = Mapping[Player, float]


def get_or_create_league(slug: str, **fields: str) -> tuple[League, bool]:
    defaults = {"is_public": True, "time_zone": settings.TIME_ZONE, **fields}
    return League.objects.get_or_create(slug=slug, is_demo=True, defaults=defaults)


def start_round(night: Night, players: Sequence[Player], tables: int) -> Round:
    round = rounds.propose_in_order(night=night)
    seating = tuple(tuple(each.pk for each in players[n::tables]) for n in range(tables))
    rounds.seat_by_hand(round=round, seating=Seating(seating))
    rounds.start(round=round)
    return round


def play(round: Round, risks: Risks, rng: random.Random, deals: Sequence[int]) -> None:
    """Record random deals. `deals` gives each table's number, and repeats if it is too short."""
    for (table, row), count in zip(seats.by_table(round).items(), cycle(deals)):
        seated = [seat.player for seat in row]
        losers = rng.choices(seated, [risks[each] for each in seated], k=count)
        if losers:
            recording.record([NewDeal(seated, each, table, round) for each in losers], by=None)
    # Backdate them, or a visitor's first tap would be questioned as a duplicate of the last deal.
    round.deals.update(recorded_at=timezone.now() - SHORTEST_DEAL)
