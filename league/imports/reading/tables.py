"""Reading sheets in three steps: propose a mapping, read by it, and check what was read."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils.translation import gettext_lazy as _

from league.common.errors import Refusal
from league.common.i18n import say
from league.imports.reading import cells, exported, headings, layouts, outcomes
from league.imports.reading.checks import columns as column_checks
from league.imports.reading.checks import rows as row_checks
from league.imports.reading.checks import sheet as sheet_checks
from league.imports.reading.date_sequence import DateReader
from league.imports.reading.guessing import results as guessed_results
from league.imports.reading.guessing import roles as guessed_roles
from league.imports.reading.guessing import tables as guessed_tables
from league.imports.reading.guessing.facts import TableFacts
from league.imports.reading.layouts import Line
from league.imports.reading.mapping import Kind, Layout, Mapping, Role, Roles, Running, column_with
from league.imports.reading.people import People
from league.imports.reading.questions import ROWS_TO_SHOW, Inquiry, either
from league.imports.reading.results import Result
from league.imports.reading.sheet import Sheet, quoted

# A sheet that grows keeps its first rows.
_ROWS_TO_KNOW_IT_BY = 3
_ROWS_TO_TRY = 200
# By the kind of results, and whether the lowest lost.
_READINGS = {
    (Kind.PLACES, False): _("The numbers are finishing places. The player in last place lost."),
    (Kind.POINTS, False): _("The numbers are points. The player with the most points lost."),
    (Kind.POINTS, True): _("The numbers are points. The player with the fewest points lost."),
    (Kind.ORDER, False): _("The names are in finishing order. The last player lost."),
    (Kind.ORDER, True): _("The names are in order. The first player lost."),
    (Kind.PRESENT, False): _("Each row names the player who lost."),
}


class _Tab(NamedTuple):
    name: str
    facts: TableFacts
    layout: Layout
    roles: Roles
    lines: list[Line]


def has_results(sheet: Sheet, inquiry: Inquiry) -> bool:
    top = sheet._replace(rows=sheet.rows[:_ROWS_TO_TRY])
    trial = Inquiry(inquiry.answers, inquiry.remembered)  # whose questions nobody will see
    try:
        return bool(exported.find_header(top) or _tabs([top], trial))
    except Refusal:
        return False


def read(sheets: Sequence[Sheet], inquiry: Inquiry) -> list[Result]:
    exports = [sheet for sheet in sheets if exported.find_header(sheet)]
    results = [result for sheet in exports for result in exported.read(sheet, inquiry)]
    tabs, people = _tabs([each for each in sheets if each not in exports], inquiry), People()
    written = [line for tab in tabs for line in tab.lines]
    first_rows = [(line.date, line.hands) for line in written[:_ROWS_TO_KNOW_IT_BY]]
    date_reader = DateReader((line.date for line in written), inquiry, known_by=first_rows)
    # What is asked about the columns changes all the rest.
    if not inquiry.waits_for("deals", "result", "meaning-"):
        for tab in tabs:
            results += _read(tab, date_reader, people, inquiry)
    sheet_checks.check_unclear(inquiry.unclear_rows, len(results), inquiry)
    return results


def _tabs(sheets: Sequence[Sheet], inquiry: Inquiry) -> list[_Tab]:
    found = [(each.name, guessed_tables.find(each, inquiry)) for each in sheets if each.rows[1:]]
    tabs = []
    for number, (name, table) in enumerate(guessed_tables.join_nights(found)):
        if number == 0:
            inquiry.know_sheet_by(table.header.words())
        facts = TableFacts(table, inquiry)
        layout, roles = guessed_roles.guess(facts)
        lines = layouts.lines(table, layout, roles)
        needs = 1 if list(roles.values()).count(Role.PLAYER) > 1 else 2  # it may mark only losers
        if Role.WINNER in roles.values() or any(len(n.hands) >= needs or n.losers for n in lines):
            tabs.append(_Tab(name, facts, layout, roles, lines))
    return tabs


def _read(tab: _Tab, date_reader: DateReader, people: People, inquiry: Inquiry) -> list[Result]:
    name, facts, layout, roles, lines = tab
    table = facts.table
    mapping = guessed_results.guess(table, layout, roles, lines, date_reader, inquiry)
    if layout == Layout.GRID:
        for column in column_checks.doubtful(table, facts.columns, mapping):
            if column.index not in facts.by_hand:
                facts.ask_if_a_player(column)
    date_heading = table.header.at(column_with(roles, Role.DATE))
    date_reader.start_tab(name, is_headed="date" in headings.words(date_heading))
    dated = outcomes.in_order_of_play(lines, mapping, date_reader, inquiry)
    if mapping.kind in (Kind.PLACES, Kind.POINTS) and not inquiry.waits_for("lost"):
        sheet_checks.check_points(dated, mapping, inquiry)

    for line, _day in dated[: ROWS_TO_SHOW - len(inquiry.first_rows)]:
        shown = [(table.header.at(n), cell) for n, cell in line.row.filled() if n in roles]
        inquiry.first_rows[line.where] = list(line.hands) if layout == Layout.ROWS else shown
    if not inquiry.waits_for("lost", "order"):
        inquiry.sentences += _describe(mapping)
    if inquiry.waits_for("lost", "order", "players", "everyone-played", "running-totals"):
        return []
    players = list(layouts.player_names(table, roles).values())
    reader, deals = outcomes.Reader(mapping, players, people, inquiry), []
    check = row_checks.RowCheck(table, dated, mapping, people, inquiry)
    for line, day in dated:
        # Rows move when a sheet grows, so an answer about one is remembered by what it says.
        inquiry.row_known_by = day or line.where.key, line.hands, line.losers
        if (read := reader.result(line, day)) and (result := check.passed(line, read)):
            deals.append(outcomes.Deal(line, result))
    if not inquiry.waits_for("column-", "mark-", "totals", "dates", "bad-dates", "year"):
        sheet_checks.check_deals(table, lines, deals, mapping, inquiry)
    return [deal.result for deal in deals]


def _describe(mapping: Mapping) -> list[str]:
    lost = sorted(quoted(n.upper()) for n, means in mapping.marks.items() if means == cells.LOST)
    reading = _READINGS.get((mapping.kind, mapping.lowest_lost))
    sentences = {
        str(reading or say("The player with {mark} lost.", mark=either(lost))): reading or lost,
        say("The points are running totals."): mapping.running != Running.NO,
        say("The newest deal comes first."): mapping.is_newest_first,
    }
    return [sentence for sentence, is_true in sentences.items() if is_true]
