"""Who is out of a knockout, from who lost which deal."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from engine.rules import MIN_PLAYERS

MAX_IN_A_FINAL = 4


class Loss(NamedTuple):
    player: int
    stage: int
    # The deal's position at its table in that stage, from 1.
    deal: int


def knocked_out(contenders: Collection[int], losses: Iterable[Loss], limit: int) -> set[int]:
    """Those with `limit` losses, less any who must be spared to leave three for a final.

    First to be spared is whoever lasted to the latest stage, then has the fewest losses, then
    lasted to the latest deal. Players who are level on all three are spared together.
    """
    by_player: dict[int, list[Loss]] = defaultdict(list)
    for loss in sorted(losses):
        by_player[loss.player].append(loss)

    def endurance(player: int) -> tuple[int, int, int]:
        deciding_loss = by_player[player][limit - 1]
        return deciding_loss.stage, -len(by_player[player]), deciding_loss.deal

    out = {player for player in contenders if len(by_player[player]) >= limit}
    while out and len(contenders) - len(out) < MIN_PLAYERS:
        best = max(map(endurance, out))
        out = {player for player in out if endurance(player) != best}
    return out
