"""A place in a file, which is known by the same key whatever the reader's language."""

from enum import StrEnum
from typing import NamedTuple

from league.common.i18n import isolated, say


class Unit(StrEnum):
    ROW = "row"
    COLUMN = "column"
    PLAY = "play"


class Location(NamedTuple):
    """A row or column in a file. Every row has one, so it is translated only when it is shown."""

    unit: Unit
    # Or a column's letters.
    number: int | str
    sheet: str = ""
    # Such as which deal it is, if its row starts several.
    part: str = ""

    def __str__(self) -> str:
        match self.unit:
            case Unit.ROW:
                place = say("Row {number}", number=self.number)
            case Unit.COLUMN:
                place = say("Column {number}", number=self.number)
            case Unit.PLAY:
                place = say("Play {number}", number=self.number)
        if self.sheet:
            place = say("{place} of {sheet}", place=place, sheet=self.sheet)
        return f"{place}, {isolated(self.part)}" if self.part else place

    @property
    def key(self) -> str:
        """Such as `row-7-of-2025`."""
        sheet, part = self.sheet and f" of {self.sheet}", self.part and f", {self.part}"
        return f"{self.unit} {self.number}{sheet}{part}".casefold().replace(" ", "-")

    @property
    def mid_sentence(self) -> str:
        words = str(self)
        return words[0].lower() + words[1:]


# Of a result that was read from no file.
NOWHERE = Location(Unit.ROW, 0)
