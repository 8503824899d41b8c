"""The TV's view of one table as a race."""

from collections.abc import Sequence
from typing import NamedTuple

from league.models import Player
from league.models.results import DealQuerySet

SHORTEST_RUN = 3
MAX_CARDS_SHOWN = 10


class Lane(NamedTuple):
    """One player's row in the race."""

    player: Player
    losses: int
    # How many deals they have played since their last loss.
    run: int

    @property
    def cards(self) -> range:
        return range(min(self.losses, MAX_CARDS_SHOWN))

    @property
    def is_on_a_run(self) -> bool:
        return self.run >= SHORTEST_RUN


def lanes(deals: DealQuerySet, players: Sequence[Player]) -> list[Lane]:
    """A row for each player, with the fewest losses first."""
    lost: dict[int, list[bool]] = {player.pk: [] for player in players}
    hands = deals.in_order_of_play().values_list("hands__player", "loser")
    for player, loser in hands:
        lost.get(player, []).append(player == loser)
    every = (Lane(each, sum(lost[each.pk]), _deals_since_a_loss(lost[each.pk])) for each in players)
    return sorted(every, key=lambda lane: (lane.losses, -lane.run))


def _deals_since_a_loss(lost: list[bool]) -> int:
    return lost[::-1].index(True) if any(lost) else len(lost)
