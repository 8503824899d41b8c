"""One player's results, grouped in each way that their page shows."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from itertools import groupby

from league.models import Hand, Player
from league.models.results import DealQuerySet
from league.standings.deal_arrays import UNITS_A_LOSS


@dataclass
class LossTally:
    deals: int = 0
    losses: int = 0
    expected_units: int = 0

    @property
    def expected(self) -> Fraction:
        return Fraction(self.expected_units, UNITS_A_LOSS)


class Profile:
    def __init__(self, player: Player, among: DealQuerySet) -> None:
        self.by_night = defaultdict[tuple[date | None, int | None], LossTally](LossTally)
        self.by_table_size = defaultdict[int, LossTally](LossTally)
        # By the other player: my results at their table, and their losses at mine.
        self.beside = defaultdict[int, LossTally](LossTally)
        self.their_losses = Counter[int]()
        self.just_before = defaultdict[int, LossTally](LossTally)
        self.just_after = defaultdict[int, LossTally](LossTally)

        hands = (
            Hand.objects.filter(deal__in=among.filter(hands__player=player))
            .order_by("deal_id", "seat")
            .values_list("deal", "deal__date", "deal__night", "deal__loser", "player", "seat")
        )
        for (_, day, night, loser), group in groupby(hands, key=lambda hand: hand[:4]):
            players, seats = zip(*(hand[4:] for hand in group), strict=True)
            size, seat = len(players), players.index(player.pk)
            tallies = [self.by_night[day, night], self.by_table_size[size]]
            tallies += (self.beside[other] for other in players if other != player.pk)
            if None not in seats:
                tallies.append(self.just_before[players[(seat + 1) % size]])
                tallies.append(self.just_after[players[seat - 1]])
            for tally in tallies:
                tally.deals += 1
                tally.losses += loser == player.pk
                tally.expected_units += UNITS_A_LOSS // size
            self.their_losses[loser] += 1
