"""One player's results, grouped in each way that their page shows."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from fractions import Fraction
from typing import NamedTuple


class DealOfPlayer(NamedTuple):
    date: date | None
    night_id: int | None
    loser: int
    # In the order of play, if `seats_known`.
    players: Sequence[int]
    seats_known: bool


@dataclass
class LossTally:
    losses: int = 0
    by_size: dict[int, int] = field(default_factory=lambda: defaultdict(int))

    def add(self, size: int, *, lost: bool) -> None:
        self.by_size[size] += 1
        self.losses += lost

    @property
    def deals(self) -> int:
        return sum(self.by_size.values())

    @property
    def expected(self) -> Fraction:
        return sum((Fraction(deals, size) for size, deals in self.by_size.items()), Fraction(0))


class Profile:
    def __init__(self, player: int, deals: Iterable[DealOfPlayer]) -> None:
        self.by_night: dict[tuple[date | None, int | None], LossTally] = defaultdict(LossTally)
        self.by_table_size: dict[int, LossTally] = defaultdict(LossTally)
        # By the other player: my results at their table, and their losses at mine.
        self.beside: dict[int, LossTally] = defaultdict(LossTally)
        self.their_losses: dict[int, int] = defaultdict(int)
        self.just_before: dict[int, LossTally] = defaultdict(LossTally)
        self.just_after: dict[int, LossTally] = defaultdict(LossTally)

        for deal in deals:
            size = len(deal.players)
            counts = [self.by_night[deal.date, deal.night_id], self.by_table_size[size]]
            counts += (self.beside[other] for other in deal.players if other != player)
            if deal.seats_known:
                seat = deal.players.index(player)
                counts.append(self.just_before[deal.players[(seat + 1) % size]])
                counts.append(self.just_after[deal.players[seat - 1]])
            for count in counts:
                count.add(size, lost=deal.loser == player)
            self.their_losses[deal.loser] += 1
