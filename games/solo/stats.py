"""Someone's wins and streaks at each level."""

from collections.abc import Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from games.models import Match, Participant, Room
from games.models.solo import Owner

# Each level has its own three birds, in the order in which they sit.
RIVALS = {
    Room.Level.EASY: ("Finch", "Parrot", "Bulbul"),
    Room.Level.MEDIUM: ("Mynah", "Hoopoe", "Koel"),
    Room.Level.HARD: ("Heron", "Owl", "Kite"),
}


class LevelStats(NamedTuple):
    level: Room.Level
    # Whether each match was won, oldest first. A match that was left is lost.
    results: Sequence[bool]
    is_under_way: bool

    @property
    def rivals(self) -> list[Participant]:
        return [Participant(typed_name=bird, hue=0) for bird in RIVALS[self.level]]

    @property
    def played(self) -> int:
        return len(self.results)

    @property
    def won(self) -> int:
        return sum(self.results)

    @property
    def streak(self) -> int:
        return sum(takewhile(bool, reversed(self.results)))

    @property
    def best_streak(self) -> int:
        return max((sum(run) for _, run in groupby(self.results)), default=0)


def by_level(owner: Owner) -> dict[str, LevelStats]:
    results: dict[str, list[bool]] = {level: [] for level in Room.Level}
    under_way = set()
    rows = Match.of(owner).values_list("level", "is_won", "room__is_closed")
    for level, is_won, is_closed in rows:
        # `is_closed` is None once the room has expired.
        if is_won is None and is_closed is False:
            under_way.add(level)
        else:
            results[level].append(bool(is_won))
    return {level: LevelStats(level, results[level], level in under_way) for level in Room.Level}


def latest_level(owner: Owner) -> str:
    latest = Match.of(owner).order_by("opened_at").last()
    return latest.level if latest else Room.Level.EASY
