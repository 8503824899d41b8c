"""Proposing the rest of a mapping: what the cells mean, and which way time runs."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from django.utils.translation import gettext_lazy as _

from league.common.errors import Refusal
from league.common.i18n import say
from league.common.names import in_words, parse_names
from league.imports.reading import cells, headings, layouts, patterns
from league.imports.reading.date_sequence import DateReader
from league.imports.reading.guessing import marks, totals
from league.imports.reading.layouts import Line
from league.imports.reading.mapping import Kind, Layout, Mapping, Role, Roles, Running, columns_with
from league.imports.reading.questions import SKIP, Inquiry, Options
from league.imports.reading.results import MOST_PLAYERS, only_winners
from league.imports.reading.sheet import (
    HALF,
    MOST,
    NEARLY_ALL,
    Table,
    plain,
    sample,
    share,
)

HIGHEST, LOWEST, EVERYONE = "highest", "lowest", "all"
OLDEST_FIRST, NEWEST_FIRST = "oldest-first", "newest-first"
_TIME = re.compile(r"\d\d?:\d\d(:\d\d)?")
_TIMES: Options = {OLDEST_FIRST: _("The oldest deal"), NEWEST_FIRST: _("The newest deal")}
# Under this share of the rows, or this many, figures among marks are slips of the pen, or draws.
_STRAY_SHARE, _STRAY_ROWS = 0.2, 3
_RANKINGS = 0.7  # the least share of rows that are places
_FIRST_ROWS = 500
# A longer step back between two nights may be a mistyped year.
_HALF_A_YEAR = 183


def guess(
    table: Table,
    layout: Layout,
    roles: Roles,
    lines: Sequence[Line],
    date_reader: DateReader,
    inquiry: Inquiry,
) -> Mapping:
    labelled = (totals.label_of(line.row, table.header) for line in lines)
    labels = {n: label for n, label in enumerate(labelled) if label}
    deals = [line for n, line in enumerate(lines) if n not in labels and line.hands]
    measure = _measure(table, roles)
    kind = _kind(roles, sample(deals), measure, table.title, inquiry)
    in_figures = marks.as_figures(lines) if kind == Kind.MARKS else lines
    total_rows = totals.find(in_figures, set(labels), inquiry, are_points=kind == Kind.POINTS)
    deals = [line for line in lines if line.where not in total_rows and (line.hands or line.losers)]
    kind = _kind(roles, sample(deals), measure, table.title, inquiry)
    kind = Kind(inquiry.decide("cells", say("What the results are"), dict(Kind.choices), kind))
    mapping = Mapping(layout, roles, kind, total_rows=total_rows)
    time = _time(table, lines, mapping, date_reader, inquiry)
    mapping = replace(mapping, is_newest_first=time == NEWEST_FIRST)

    if kind == Kind.MARKS:
        names = list(layouts.player_names(table, roles).values())
        title = " ".join({table.title}.union(*labels.values()))
        meanings, everyone = marks.of_marks(deals, names, title, measure, inquiry)
        return replace(mapping, marks=meanings, everyone=everyone)
    if kind == Kind.PRESENT:
        everyone = [] if any(line.hands for line in deals) else _ask_who_played(deals, inquiry)
        return replace(mapping, marks=dict.fromkeys(cells.NOES, cells.ABSENT), everyone=everyone)
    if kind == Kind.ORDER:
        return mapping if Role.ORDER in roles.values() else _ask_order(mapping, inquiry)
    mapping = replace(mapping, marks=marks.among_numbers(deals, kind, inquiry))
    if kind == Kind.PLACES:
        return mapping
    label = say("Do the points add up from row to row?")
    running = inquiry.decide("running-totals", label, dict(Running.choices), Running.NO)
    lost = ask_which_lost(inquiry, usually=_as_the_losers_show(sample(deals)))
    return replace(mapping, lowest_lost=lost == LOWEST, running=Running(running))


def _measure(table: Table, roles: Roles) -> str:
    """What the heading of the results calls them."""
    found = columns_with(roles, Role.SCORE)
    if headings.owners(table.header.cells):
        found += columns_with(roles, Role.PLAYER)
    return headings.measure_of(table.header.at(found[0])) if found else ""


def _kind(roles: Roles, deals: Sequence[Line], measure: str, title: str, inquiry: Inquiry) -> Kind:
    if given := inquiry.answer_to("cells", Kind.values):
        return Kind(given)
    used, rows = set(roles.values()), [[cell for _name, cell in line.hands] for line in deals]
    if Role.ORDER in used or not used & {Role.PLAYER, Role.SCORE, Role.NAMES_AND_SCORES}:
        if not used & {Role.ORDER, Role.LOSER} and Role.WINNER in used:
            raise only_winners()
        return Kind.PRESENT if Role.LOSER in used and Role.ORDER not in used else Kind.ORDER
    with_figures = [any(map(cells.is_figure, row)) for row in rows]
    are_strays = sum(with_figures) < _STRAY_ROWS or share(with_figures) < _STRAY_SHARE
    if are_strays and share(with_figures) <= HALF:
        return Kind.PRESENT if share(map(_loser_is_unmarked, deals)) > HALF else Kind.MARKS
    if share(any(map(cells.is_spelt_as_a_place, row)) for row in rows) > HALF:
        return Kind.PLACES
    if measure in headings.PLACES + headings.POINTS:
        return Kind.PLACES if measure in headings.PLACES else Kind.POINTS
    numbers = [row for row in map(patterns.numbers_in, rows) if len(row) > 1]
    are_places = share(map(patterns.is_ranking, numbers)) > _RANKINGS
    is_from_1 = share(1 in row for row in numbers) >= HALF
    # A club that gives 4, 3, 2 and 1 points writes just what places would be.
    are_points = (
        not (are_places and is_from_1)
        or {"points", "pts"} & set(headings.words(title))
        or share(plain(n.winner) in n.at_end(max) for n in deals if n.winner) > MOST
        or _as_the_losers_show(deals) == LOWEST
        or inquiry.answer_to("lost", [LOWEST], about="places")
    )
    return Kind.POINTS if are_points else Kind.PLACES


def _loser_is_unmarked(line: Line) -> bool:
    """Whether the row names a loser whose cell is the same as another player's."""
    written = [cell for _name, cell in line.hands]
    named = set(map(plain, line.losers))
    return any(written.count(cell) > 1 for name, cell in line.hands if plain(name) in named)


def _as_the_losers_show(deals: Sequence[Line]) -> str | None:
    named = [(plain(line.losers[0]), line) for line in deals if line.losers]
    for answer, end in ((HIGHEST, max), (LOWEST, min)):
        if share(loser in line.at_end(end) for loser, line in named) > NEARLY_ALL:
            return answer
    return None


def ask_which_lost(inquiry: Inquiry, *, usually: str | None = None) -> str | None:
    options = {
        HIGHEST: say("The player with the most points lost"),
        LOWEST: say("The player with the fewest points lost"),
    }
    options |= {SKIP: say("Leave out the plays that have only points")} if usually == SKIP else {}
    question = say("The results are points. Who lost each deal?")
    return inquiry.ask("lost", question, options, usually)


def _ask_order(mapping: Mapping, inquiry: Inquiry) -> Mapping:
    question = say("The sheet does not say who lost. Are the names in finishing order?")
    options = {
        "last": say("Yes, and the last name lost"),
        "first": say("Yes, and the first name lost"),
        "no": say("No"),
    }
    if (answer := inquiry.ask("order", question, options)) == "no":
        raise Refusal(say("This sheet does not say who lost. Add a column called Loser."))
    return replace(mapping, lowest_lost=answer == "first")


def _ask_who_played(deals: Sequence[Line], inquiry: Inquiry) -> Sequence[str]:
    def listed(names: Sequence[object]) -> str:
        return ", ".join(sorted(map(str, names), key=str.casefold))

    written = (name for line in deals for name in [*line.losers, *layouts.names_in(line.winner)])
    named = list({plain(name): name for name in written}.values())
    if len(named) > MOST_PLAYERS:
        raise Refusal(say("This sheet does not say who played. Add a column called Players."))
    options = {EVERYONE: in_words(named)}
    if inquiry.last_players:
        options[listed(inquiry.last_players)] = in_words(inquiry.last_players)
    if (given := inquiry.given("players")).casefold() != EVERYONE and parse_names(given):
        inquiry.answers["players"] = typed = listed(parse_names(given))
        options[typed] = typed
    answer = inquiry.ask("players", say("Who played? They will be counted in every deal."), options)
    prompt = say("Or type names, with commas")
    inquiry.asked["players"] = inquiry.asked["players"]._replace(prompt=prompt)
    return named if answer == EVERYONE else layouts.names_in(answer or "")


def _time(
    table: Table, lines: Sequence[Line], mapping: Mapping, date_reader: DateReader, inquiry: Inquiry
) -> str | None:
    """Within a night: as the deals' numbers or times show, or else as the dates run."""
    top = [line for line in lines[:_FIRST_ROWS] if line.where not in mapping.total_rows]
    pairs = [(a, b) for a, b in pairwise(top) if b.date[:10] in ("", a.date[:10])]
    pairs = [(a, b) for a, b in pairs if (a.hands or a.losers) and (b.hands or b.losers)]
    rises = [b.date > a.date for a, b in pairs if a.date and b.date not in ("", a.date)]
    for column in range(len(table.header.cells)):
        if mapping.roles.get(column, Role.DEAL) == Role.DEAL:
            rises += _rises([(a.row.at(column), b.row.at(column)) for a, b in pairs])
    is_tabbed = lines[0].where.sheet != lines[-1].where.sheet  # the order of tabs says nothing
    days = [] if is_tabbed else [line.date for line in lines]
    runs_backwards = date_reader.runs_backwards(days)
    # A night that is dated once, as a block, may well be written from the top down.
    is_in_blocks = share(b.date for _a, b in pairs) < HALF
    is_clear = not is_in_blocks and date_reader.runs_backwards(days, most_days=_HALF_A_YEAR)
    if runs_backwards and pairs and not (rises or is_clear):
        question = say("The newest date is at the top. Which deal of each night is written first?")
        return inquiry.ask("time", question, _TIMES)
    is_newest_first = share(rises) < HALF if rises else runs_backwards
    guess = NEWEST_FIRST if is_newest_first else OLDEST_FIRST
    return inquiry.decide("time", say("Which deal is written first"), _TIMES, guess)


def _rises(pairs: Sequence[tuple[str, str]]) -> list[bool]:
    """Whether each step of a column goes up, if it numbers the deals or gives their times."""
    timed = [b > a for a, b in pairs if a != b and _TIME.fullmatch(a) and len(a) == len(b)]
    if timed and not 1 - NEARLY_ALL <= share(timed) <= NEARLY_ALL:  # unlike durations
        return timed
    # The number in a cell such as "3" or "Game 3".
    numbers = ([cells.number((headings.words(n) or [""])[-1]) or 0 for n in pair] for pair in pairs)
    steps = [b - a for a, b in numbers]
    return [n == 1 for n in steps if abs(n) == 1 and steps.count(n) > MOST * len(steps)]
