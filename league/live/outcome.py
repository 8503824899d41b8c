"""How a night ended: its champion, its loser and its podium."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import groupby
from typing import Any, NamedTuple, Self

from league.common.names import in_words
from league.models import Night, Player
from league.standings import Standing, title

Rows = Sequence[Standing[Player]]

# Any more who are level are counted, and not named.
MOST_NAMED = 3
STEPS = 3


class Group(NamedTuple):
    """Players who are level."""

    place: int
    rows: Rows

    @property
    def players(self) -> list[Player]:
        return [row.who for row in self.rows]

    @property
    def is_crowd(self) -> bool:
        return len(self.rows) > MOST_NAMED

    @property
    def names(self) -> str:
        return f"{len(self.rows)} players" if self.is_crowd else in_words(self.players)


@dataclass(frozen=True)
class Outcome:
    # Best first. Empty when all are level.
    podium: list[Group]
    losers: Group | None
    wins_the_season: bool

    @classmethod
    def of(cls, night: Night, rows: Rows) -> Self:
        crowned = title.champions(night.finals_of) if night.finals_of else []

        def merit(row: Standing[Player]) -> tuple[Any, ...]:
            # Getting away in twelve deals is more than getting away in three.
            lasted = row.deals if row.score < 1 and not night.is_knockout else 0
            return row.rank, row.who not in crowned, -lasted

        best = _grouped(rows, merit)
        if len(best) < 2:
            return cls([], None, False)
        rest = [row for group in best[1:] for row in group.rows]
        worst = _grouped(rest, lambda row: (-row.losses, -(row.rank or 0)))[0]
        # Nobody stands on the podium and is teased too.
        spared = [
            best[0],
            *(each for each in best[1:] if not set(each.players) & set(worst.players)),
        ]
        podium = [group for group in spared if group.place <= STEPS]
        return cls(podium, worst if worst.rows[0].losses else None, bool(crowned))

    @property
    def id(self) -> str:
        return sha256(repr(self).encode()).hexdigest()[:12]

    @property
    def champions(self) -> Group | None:
        return self.podium[0] if self.podium else None


def _grouped(rows: Rows, key: Callable[[Standing[Player]], Any]) -> list[Group]:
    groups: list[Group] = []
    for _, level in groupby(sorted(rows, key=key), key):
        groups.append(Group(1 + sum(len(each.rows) for each in groups), list(level)))
    return groups
