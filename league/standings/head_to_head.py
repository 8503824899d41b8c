"""Two players, in the deals that they played at the same table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from league.common.i18n import say, say_n
from league.models import Player
from league.standings import Standing
from league.standings.deal_arrays import UNDATED, starts_of_runs
from league.standings.services import Leaderboard
from league.stories.rivals import FEWEST_LOSSES, Rivalry

LATEST_LOSSES = 7


class Side(NamedTuple):
    who: Player
    # Their row in the standings, if they played at all.
    row: Standing[Player] | None
    losses: int
    # The nights on which they lost fewer of these deals than the other did.
    nights_won: int


@dataclass(frozen=True)
class HeadToHead:
    sides: tuple[Side, Side]
    deals: int
    # Who lost the last few deals that either of them lost, oldest first.
    latest_losers: Sequence[Player]

    @property
    def leader(self) -> Player | None:
        ahead, behind = self._in_order
        return ahead.who if ahead.losses < behind.losses else None

    @property
    def headline(self) -> str:
        if not self.deals:
            return say("These two have not played at the same table yet")
        return say("{name} is ahead", name=self.leader) if self.leader else say("They are tied")

    @property
    def summary(self) -> str:
        return say_n(
            "Losses in {count} deal at the same table",
            "Losses in {count} deals at the same table",
            self.deals,
        )

    @property
    def verdict(self) -> str:
        """Whether the lead is more than luck."""
        ahead, behind = self._in_order
        if not self.leader:
            return ""
        if ahead.losses + behind.losses < FEWEST_LOSSES:
            return say("It is too soon to say whether this is luck or skill.")
        # Either of the two could have been the one ahead by chance.
        if Rivalry(ahead.who.pk, behind.losses, ahead.losses).could_be_luck(rivals=2):
            return say("A gap of this size could be luck.")
        return say("A gap of this size is more than luck.")

    @property
    def _in_order(self) -> list[Side]:
        return sorted(self.sides, key=lambda side: side.losses)


def between(player: Player, rival: Player, board: Leaderboard) -> HeadToHead:
    """Over all the board's deals, even where a season counts only each player's best nights."""
    own, other = (board.history.of_player(each.pk) for each in (player, rival))
    own = own.where(np.isin(own.deal, other.deal))
    other = other.where(np.isin(other.deal, own.deal))
    is_dated = own.day != UNDATED
    # For each deal: 1 if the rival lost it, -1 if the player did, and 0 if someone else did.
    leads = (other.lost.astype(np.int64) - own.lost)[is_dated]
    by_night = np.add.reduceat(leads, starts_of_runs(own.day[is_dated], own.night[is_dated]))
    return HeadToHead(
        sides=(
            Side(player, board.row_of(player), int(own.lost.sum()), int((by_night > 0).sum())),
            Side(rival, board.row_of(rival), int(other.lost.sum()), int((by_night < 0).sum())),
        ),
        deals=len(own.deal),
        latest_losers=[
            rival if each > 0 else player for each in leads[leads != 0][-LATEST_LOSSES:]
        ],
    )
