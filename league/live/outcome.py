"""How a night ended: its champion, its loser and its podium."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import groupby
from statistics import median
from typing import Any, NamedTuple, Self

from django.utils.translation import gettext_noop

from league.common.names import in_words
from league.common.words import say_n
from league.models import Night, Player
from league.standings import Standing, title

Rows = Sequence[Standing[Player]]

# Any more who are level are counted, and not named.
MOST_NAMED, MOST_SINGLED_OUT = 6, 3
STEPS = 3
_BY_SEED = gettext_noop("The final was level, so the higher place in the season decides.")
_BY_DEALS = gettext_noop("Others did as well or better, but played fewer deals.")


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
    def is_singled_out(self) -> bool:
        return len(self.rows) <= MOST_SINGLED_OUT

    @property
    def names(self) -> str:
        if self.is_crowd:
            return say_n("{count} player", "{count} players", len(self.rows))
        return in_words(self.players)


@dataclass(frozen=True)
class Outcome:
    # Best first. Empty when all are level.
    podium: list[Group]
    losers: Group | None
    wins_the_season: bool = False
    # Why the standings' first is not the podium's, if it is not. In English, as readers of
    # every language share one outcome.
    footnote: str = ""

    @classmethod
    def of(cls, night: Night, rows: Rows) -> Self:
        crowned = title.champions(night.finals_of) if night.finals_of else []
        is_by_rank = night.is_knockout or bool(crowned)
        fewest_deals = 0 if is_by_rank else median(row.deals for row in rows) / 2

        def merit(row: Standing[Player]) -> tuple[Any, ...]:
            # Getting away in twelve deals is more than getting away in three.
            lasted = row.deals if row.score < 1 and not is_by_rank else 0
            return row.deals < fewest_deals, row.rank, row.who not in crowned, -lasted

        def blame(row: Standing[Player]) -> tuple[int, int]:
            return 0 if night.is_knockout else -row.losses, -(row.rank or 0)

        first, *others = _grouped(rows, merit)
        if not others:
            return cls([], None)
        worst = _grouped([row for group in others for row in group.rows], blame)[0]
        # Nobody stands on the podium and is teased too.
        podium = [first] + [
            group
            for group in others
            if group.place <= STEPS
            and group.rows[0].deals >= fewest_deals
            and not set(group.players) & set(worst.players)
        ]
        footnote = ""
        if any(row.rank == 1 and row not in first.rows for row in rows):
            footnote = _BY_SEED if crowned else _BY_DEALS
        return cls(podium, worst if worst.rows[0].losses else None, bool(crowned), footnote)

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
