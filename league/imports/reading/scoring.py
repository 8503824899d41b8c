"""Deciding, from all of a sheet's deals, how it says who lost."""

from collections.abc import Sequence
from typing import Protocol

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from league.common.errors import Refusal
from league.common.i18n import say
from league.imports.reading import cells, figures
from league.imports.reading.figures import Figures
from league.imports.reading.layout import Kind, Line, Lines
from league.imports.reading.location import Location
from league.imports.reading.marks import Marks
from league.imports.reading.people import Cast, Outcome, is_playable, the_loser
from league.imports.reading.questions import Inquiry, Options
from league.imports.reading.sheet import sample, share

_KINDS: Options = {
    Kind.MARKS: pgettext_lazy("in a sheet’s cells", "Marks"),
    Kind.PLACES: _("Finishing places"),
    Kind.POINTS: _("Points"),
}


class Scoring(Protocol):
    @property
    def sentence(self) -> str: ...

    def outcome(self, where: Location, line: Line, everyone: Sequence[str]) -> Outcome | None:
        """None if the row is left out, or waits for an answer."""


class Named:
    def __init__(self, cast: Cast, inquiry: Inquiry) -> None:
        self._cast, self._inquiry = cast, inquiry

    @property
    def sentence(self) -> str:
        return say("Each row names its players and its loser.")

    def outcome(self, where: Location, line: Line, everyone: Sequence[str]) -> Outcome | None:
        players = [self._cast.person(name, where) for name, _ in line.hands]
        if not is_playable(where, players, self._inquiry):
            return None
        marked = [self._cast.person(name, where) for name in line.losers]
        loser = the_loser(where, players, marked, self._inquiry)
        return loser and Outcome(tuple(dict.fromkeys([*players, loser])), loser)


def of(blocks: Sequence[Lines], cast: Cast, inquiry: Inquiry) -> Scoring:
    lines, said = [line for block in blocks for line in block.lines if line.hands], blocks[0].kind
    if said == Kind.NAMED:
        return Named(cast, inquiry)
    if said == Kind.ORDER:
        return Figures(said, lines, cast, inquiry)
    rows = [[cell for _, cell in line.hands] for line in sample(lines)]
    guess = _guess(rows, said, inquiry)
    if guess == Kind.PLACES and not inquiry.given("cells"):
        guess = _borne_out_by_winners(sample(lines))
    kind = Kind(inquiry.decide("cells", say("The results are"), _KINDS, guess))
    if kind == Kind.MARKS:
        return Marks(blocks, cast, inquiry)
    if kind == Kind.POINTS and not inquiry.given("cells"):
        figures.check_not_running_totals(lines)
    return Figures(kind, lines, cast, inquiry)


def _guess(rows: Sequence[Sequence[str]], said: Kind | None, inquiry: Inquiry) -> Kind:
    has_figures = [any(map(cells.is_figure, row)) for row in rows]
    # One stray figure among marks is a slip of the pen.
    if share(has_figures) <= 0.5 and (sum(has_figures) < 3 or share(has_figures) < 0.2):
        return Kind.MARKS
    if share(any(map(cells.is_spelt_as_a_place, row)) for row in rows) > 0.5:
        return Kind.PLACES
    if said in (Kind.PLACES, Kind.POINTS):
        return said
    if not figures.are_places(list(map(figures.numbers_in, rows))):
        return Kind.POINTS
    # A club that gives 4, 3, 2 and 1 points writes just what places would be.
    is_upside_down = inquiry.answer_to("lost", [figures.LOWEST], about="places")
    return Kind.POINTS if is_upside_down else Kind.PLACES


def _borne_out_by_winners(lines: Sequence[Line]) -> Kind:
    """Places, unless the sheet has a winner column that disagrees with first place."""
    deals = [
        (winner, figures.numbers_in([cell for _, cell in line.hands]))
        for line in lines
        if (winner := cells.number(line.winners_cell)) is not None
    ]
    if share(winner > min(row) for winner, row in deals) < 0.3:
        return Kind.PLACES
    if share(winner == max(row) for winner, row in deals) > 0.9:
        return Kind.POINTS
    raise Refusal(
        say(
            "The winners that this sheet names are not first by its places, which may be seats. "
            "Say which column has the results."
        )
    )
