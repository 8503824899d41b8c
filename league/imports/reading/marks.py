"""Sheets whose cells are marks. Whichever comes once a row is the loser's."""

from collections import Counter
from collections.abc import Iterable, Sequence

from django.utils.translation import gettext_lazy as _

from league.common.i18n import say, say_n
from league.common.names import in_words
from league.imports.reading import cells
from league.imports.reading.cells import ABSENT, LOST, PLAYED
from league.imports.reading.layout import Kind, Line, Lines
from league.imports.reading.location import Location
from league.imports.reading.people import Cast, Outcome, is_playable, the_loser
from league.imports.reading.questions import SKIP, Inquiry, Options
from league.imports.reading.results import only_winners
from league.imports.reading.sheet import quoted, sample, share

WON = "won"
_NOES = {"0", "false", "no", "n"}
_MOST_QUESTIONS = 2
_MOST_GUESSES = 4
_MEANINGS: Options = {
    LOST: _("It means lost"),
    PLAYED: _("It means played"),
    ABSENT: _("It means absent"),
}


def once_a_row(rows: Sequence[Sequence[str]], marks: set[str]) -> float:
    """The share of rows with exactly one of these marks."""
    return share(sum(mark in marks for mark in row) == 1 for row in rows if row)


def losing(rows: Sequence[Sequence[str]], among: Iterable[str] = ()) -> set[str]:
    """The usual marks for a loss, unless most rows say otherwise. None if two fit as well."""
    times = Counter(mark for row in rows for mark in row)
    usual = {mark for mark in (*times, *among) if cells.usual_meaning(mark) == LOST}
    for guess in (usual, usual - cells.CROSSES):
        if once_a_row(rows, guess) > 0.5:
            return guess
    common = [mark for mark, _ in times.most_common(_MOST_GUESSES)]
    fitting = {mark for mark in common if once_a_row(rows, {mark}) > 0.5}
    return fitting if len(fitting) == 1 and len(rows) > 1 else usual


class Marks:
    def __init__(self, blocks: Sequence[Lines], cast: Cast, inquiry: Inquiry) -> None:
        self._cast, self._inquiry = cast, inquiry
        lines = [line for block in blocks for line in block.lines if line.hands]
        written = Counter(cell for line in lines for _, cell in line.hands)
        self._times, self._spelt = Counter[str](), dict[str, str]()
        for cell, times in written.most_common():
            if not cells.is_absent(cell):
                self._times[cells.mark(cell)] += times
                self._spelt[cells.mark(cell)] = max(cell, self._spelt.get(cells.mark(cell), ""))
        rows = [[cells.mark(cell) for _, cell in line.hands] for line in sample(lines)]
        rows = [[mark for mark in row if mark in self._times] for row in rows]
        self._meanings = self._guess(losing(rows, among=self._times))
        self._meanings |= {
            mark: answer
            for mark in self._times
            if (answer := inquiry.answer_to(key_for(mark), _MEANINGS))
        }
        self._check_that_they_lost(blocks[0], sample(lines))
        room = sum(len(block.everyone) for block in blocks for line in block.lines if line.hands)
        self._ask_about_the_rest(has_gaps=self._times.total() < room)
        self._blanks = ABSENT if PLAYED in self._meanings.values() else self._ask_about_blanks()

    @property
    def sentence(self) -> str:
        lost = [quoted(self._spelt[mark]) for mark in sorted(self._marks_for(LOST))]
        if not lost:
            return say("Cells are marks.")
        return say_n(
            "Cells are marks; {marks} marks the loser.",
            "Cells are marks; {marks} each mark the loser.",
            len(lost),
            marks=in_words(lost),
        )

    def outcome(self, where: Location, line: Line, everyone: Sequence[str]) -> Outcome | None:
        if self._blanks is None:
            return None
        meanings = dict.fromkeys(everyone, PLAYED) if self._blanks == PLAYED else {}
        for name, cell in line.hands:
            if (meaning := self._meaning(where, name, cell)) is None:
                return None
            meanings[name] = meaning
        present = [name for name, meaning in meanings.items() if meaning != ABSENT]
        players = tuple(self._cast.person(name, where) for name in present)
        if not is_playable(where, players, self._inquiry):
            return None
        marked = [who for who, name in zip(players, present, strict=True) if meanings[name] == LOST]
        loser = the_loser(where, players, marked, self._inquiry)
        return loser and Outcome(players, loser)

    def _marks_for(self, meaning: str) -> list[str]:
        return [mark for mark, means in self._meanings.items() if means == meaning]

    def _guess(self, lost: set[str]) -> dict[str, str | None]:
        meanings = {mark: cells.usual_meaning(mark) for mark in self._times}
        others = [mark for mark, _ in self._times.most_common() if mark not in lost]
        losses = sum(self._times[mark] for mark in lost)
        is_known = any(meanings[mark] == PLAYED for mark in others)
        if lost and others and not is_known and self._times[others[0]] >= losses:
            meanings[others[0]] = PLAYED
        # An x beside every L is for playing.
        meanings |= {mark: PLAYED for mark in others if lost and meanings[mark] == LOST}
        meanings |= dict.fromkeys(lost, LOST)
        return {mark: meaning for mark, meaning in meanings.items() if meaning}

    def _check_that_they_lost(self, block: Lines, lines: Sequence[Line]) -> None:
        lost = set(self._marks_for(LOST))
        winners = [cell for line in lines if (cell := line.winners_cell)]
        says_won = block.kind == Kind.WINS and not lost <= _NOES
        if (
            says_won
            or lost & cells.WIN_WORDS
            or share(cells.mark(n) in lost for n in winners) > 0.9
        ):
            raise only_winners()
        for mark in sorted(lost - _NOES if block.is_titled_wins else lost & cells.TICKS)[:1]:
            question = say(
                "One player in each row has {cell}. Did they lose or win?",
                cell=quoted(self._spelt[mark]),
            )
            options, usually = (
                {LOST: say("They lost"), WON: say("They won")},
                None if block.is_titled_wins else LOST,
            )
            if self._inquiry.ask(key_for(mark), question, options, usually) == WON:
                raise only_winners()

    def _ask_about_the_rest(self, *, has_gaps: bool) -> None:
        """Ask about the commonest unknown marks. Rows with any other are treated as unclear."""
        unknown = [mark for mark, _ in self._times.most_common() if mark not in self._meanings]
        for rank, mark in enumerate(unknown):
            if rank < _MOST_QUESTIONS or self._inquiry.given(key_for(mark)):
                fills_gaps = unknown == [mark] and self._times[mark] > 1 and not has_gaps
                self._meanings[mark] = self._inquiry.ask(
                    key_for(mark),
                    say(
                        "What does {cell} mean? Cells that have it: {count}.",
                        cell=quoted(self._spelt[mark]),
                        count=f"{self._times[mark]:,}",
                    ),
                    {**_MEANINGS, SKIP: say("Leave it out, with its row")},
                    usually=ABSENT if fills_gaps else None,
                )

    def _ask_about_blanks(self) -> str | None:
        if None in self._meanings.values():
            return None
        question = say("Only losers are marked. Did all play every deal?")
        answer = self._inquiry.ask(
            "everyone-played", question, {"yes": say("Yes: an empty cell played")}
        )
        return answer and PLAYED

    def _meaning(self, where: Location, name: str, cell: str) -> str | None:
        if cells.is_absent(cell):
            return ABSENT
        meaning = self._meanings.get(cells.mark(cell), "")
        if meaning not in ("", SKIP):
            return meaning
        problem = say("{cell}, for {name}, is not a known mark.", cell=quoted(cell), name=name)
        if meaning == SKIP:
            self._inquiry.leave_out(where, problem)
        else:
            self._inquiry.ask_about_row(where, problem)
        return None


def key_for(mark: str) -> str:
    return f"mark-{mark[:40].replace(' ', '-')}"
