"""The types that describe a sheet, whatever its layout."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from django.utils.translation import gettext_lazy as _

from league.imports.reading.sheet import Row, Sheet, plain


class Role(StrEnum):
    """What a column holds."""

    NOTHING = "nothing"
    DATE = "date"
    YEAR = "year"
    MONTH = "month"
    DAY = "day"
    PLAYER = "player"
    NAMES = "names"
    ORDER = "order"
    LOSER = "loser"
    WINNER = "winner"
    SCORE = "score"
    DEAL = "deal"


ROLES: dict[str, object] = {
    Role.NOTHING: _("Left out"),
    Role.PLAYER: _("One player’s results"),
    Role.DATE: _("The date"),
    Role.NAMES: _("Who played"),
    Role.LOSER: _("Who lost"),
    Role.WINNER: _("Who won"),
    Role.ORDER: _("Who finished in this place"),
    Role.SCORE: _("A named player’s points or place"),
    Role.DEAL: _("Which deal it is"),
    Role.YEAR: _("The year"),
    Role.MONTH: _("The month"),
    Role.DAY: _("The day of the month"),
}


class Kind(StrEnum):
    """How a sheet says who lost."""

    MARKS = "marks"
    PLACES = "places"
    POINTS = "points"
    # Marks, under headings that say that they are for winning.
    WINS = "wins"
    ORDER = "order"
    NAMED = "named"


@dataclass(frozen=True)
class Block:
    """A header and its rows. A sheet of many years may start afresh, with other columns."""

    sheet: Sheet
    header: Row
    rows: list[Row]
    roles: dict[int, Role]

    def columns(self, *roles: Role) -> list[int]:
        return sorted(column for column, role in self.roles.items() if role in roles)


class Line(NamedTuple):
    """One deal, as it is written. With no hands, it is a row that has no result."""

    row: Row
    date: str
    # Each name, and the mark, place or points that go with it.
    hands: Sequence[tuple[str, str]]
    losers: Sequence[str] = ()
    # Only to check the reading by.
    winner: str = ""
    # Which deal it is, if its row starts several.
    part: str = ""

    @property
    def winners_cell(self) -> str:
        return next((cell for name, cell in self.hands if plain(name) == plain(self.winner)), "")


class Lines(NamedTuple):
    """All the lines of one block."""

    lines: list[Line]
    # As far as the layout and its headings tell.
    kind: Kind | None = None
    # In a grid: all who have a column.
    everyone: Sequence[str] = ()
    is_titled_wins: bool = False
