"""Finding the table in a sheet: whether its deals run down or across, and where its header is."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, dropwhile, zip_longest

from django.utils.translation import gettext_lazy as _

from league.common.i18n import say
from league.imports.reading import cells, dates, headings, patterns
from league.imports.reading.guessing import columns
from league.imports.reading.layouts import names_in
from league.imports.reading.mapping import Role
from league.imports.reading.questions import YES_OR_NO, Inquiry, Options
from league.imports.reading.sheet import HALF, MOST, TOP_ROWS, Row, Sheet, Table, plain, share

DOWN, ACROSS = "down", "across"
_DIRECTIONS: Options = {DOWN: _("Each row is a deal"), ACROSS: _("Each column is a deal")}
_MOST_ROWS_TO_TURN, _MOST_ROWS_ABOVE, _NO_HEADER = 2100, 3, 0
# The least share of its columns that have a heading of their own, in a table the right way up.
_HEADED = 0.6


def find(sheet: Sheet, inquiry: Inquiry) -> Table:
    inquiry.know_sheet_by(sheet.rows[0].words())
    rows, guess = sheet.rows, _direction(sheet.rows, inquiry)
    direction = inquiry.decide("deals", say("Where the deals are"), _DIRECTIONS, guess)
    if direction == ACROSS and rows[-1].number <= _MOST_ROWS_TO_TURN:
        rows = _turned(rows)
    top = {str(row.number): row for row in rows[:TOP_ROWS]}
    options = {str(_NO_HEADER): say("There are no headings")} | {n: top[n].where() for n in top}
    label = say("Where the headings are")
    chosen = inquiry.decide("headings", label, options, str(_header(rows).number))
    header = top.get(chosen, rows[0]._replace(number=_NO_HEADER, cells=[]))
    start = rows.index(header) if header.cells else 0
    above, body = rows[:start], rows[start + bool(header.cells) :]
    wide, why = [row for row in above if row.size > 1], say("It is above the headings.")
    for row in wide:
        inquiry.leave_out(row.where(), why, inquiry.settings["headings"])
    if sum(row.size >= HALF * len(header.cells) for row in wide) > _MOST_ROWS_ABOVE:
        inquiry.ask("headings", say("Which row has the headings?"), options)
    title = " ".join([sheet.name, *(cell for row in above for cell in row.cells)])
    return _as_one_block(header, [*_first_date(above, body), *body], inquiry)._replace(title=title)


def join_nights(tabs: Sequence[tuple[str, Table]]) -> list[tuple[str, Table]]:
    """Tabs that are named for their dates, and have no others, become one table."""
    nights, others = [], []
    for name, table in tabs:
        is_a_date = dates.readings(name) or dates.yearless(name)
        if is_a_date and not columns.date_roles(columns.of(table)):
            nights.append((table.header, [Row(0, [name], name), *table.rows]))
        else:
            others.append((name, table))
    return others + ([("", _merged(nights))] if nights else [])


def _header(rows: Sequence[Row]) -> Row:
    """The row with the most headings. A column that has the row's names again has none."""
    first = rows[:TOP_ROWS]
    top = [row for n, row in enumerate(first) if all(row.cells != each.cells for each in first[:n])]
    worded = {each.index: each for each in columns.of(Table(Row(0, []), top)) if each.has_text}
    names = {n: Counter(map(plain, chain(*map(names_in, worded[n].written)))) for n in worded}

    def score(row: Row) -> float:
        found, others = dict[str, float](), 0
        said = set(map(plain, chain(*map(names_in, row.cells))))
        for n, cell in row.filled():
            is_known = "date" in headings.words(cell) or (n in worded and headings.role_of(cell))
            recurs = n in worded and sum(names[n][name] for name in said) > len(names_in(cell))
            if is_known or (cells.is_text(cell) and not dates.is_one(cell) and not recurs):
                found[plain(cell)] = 1.5 if is_known and not cell.isdecimal() else 1
            else:
                others += not (cell.isalpha() and cells.is_value(cell))  # perhaps an initial
        return sum(found.values()) - others

    best = max(top[:-1] or top, key=score)
    return best if score(best) > 0 else best._replace(number=_NO_HEADER, cells=[])


def _direction(rows: Sequence[Row], inquiry: Inquiry) -> str:
    top = rows[: 2 * TOP_ROWS]
    down = _cut(top)
    is_dated = _quality(down) > _HEADED and columns.date_roles(columns.of(down))
    if is_dated or rows[-1].number > _MOST_ROWS_TO_TURN:
        return DOWN
    across = _cut(_turned(top)[: 2 * TOP_ROWS])
    said = list(filter(None, across.header.words()))
    if not said or len(set(said)) < len(said) - 1 or len(across.rows) < 2:
        return DOWN
    is_of_players = headings.role_of(across.header.at(0)) == Role.NAMES
    if is_of_players and any(map(headings.numbers_a_deal, down.header.cells)):
        return ACROSS
    if min(_quality(down), _quality(across)) <= _HEADED:
        return ACROSS if _quality(across) > _quality(down) else DOWN
    # Words along the top and down the side: either could be the players.
    if columns.date_roles(columns.of(across)) or (_is_regular(across) and not _is_regular(down)):
        return ACROSS
    has_values = share(each.has_values for each in columns.of(down)) > HALF
    if _is_regular(down) or not has_values or any(map(headings.role_of, down.header.cells)):
        return DOWN
    question = say("Both the rows and the columns have names. Where are the deals?")
    return inquiry.ask("deals", question, _DIRECTIONS) or DOWN


def _cut(rows: Sequence[Row]) -> Table:
    header = _header(rows)
    return Table(header, list(rows[rows.index(header) + 1 :] if header.cells else rows))


def _quality(table: Table) -> float:
    """The share of the columns that have a heading of their own, unlike "Game 1" to "Game 9"."""
    used = [each for each in columns.of(table) if each.written]
    stems = Counter(headings.stem(each.heading) for each in used)

    def is_its_own(heading: str) -> bool:
        is_shared = stems[headings.stem(heading)] > HALF * len(used)
        is_a_word = cells.is_text(heading) or plain(heading) in headings.MEASURES
        is_a_deal = headings.numbers_a_deal(heading) or dates.is_one(heading)
        return is_a_word and not (is_shared or is_a_deal)

    good = {plain(each.heading) for each in used if each.role or is_its_own(each.heading)}
    return len(good) / len(used) if len(used) > 1 else 0


def _is_regular(table: Table) -> bool:
    rows = [[cells.mark(n) for n in row.cells if cells.is_value(n)] for row in table.rows]
    return patterns.regularity(rows) > MOST and min(map(len, rows)) > 1


def _turned(unturned: Sequence[Row]) -> list[Row]:
    """Without any title, and with the players' names first, even if they were on the right."""
    widest_title = min(2, max(row.size for row in unturned) - 2)

    def is_a_title(row: Row) -> bool:
        return row.size <= widest_title and not any(map(cells.is_value, row.cells))

    kept = {row.number: row.cells for row in dropwhile(is_a_title, unturned)}
    with_gaps = (kept.get(number, []) for number in range(1, max(kept) + 1))
    sideways = enumerate(zip_longest(*with_gaps, fillvalue=""), 1)
    rows = [Row(n, [*each], unturned[0].tab, is_turned=True) for n, each in sideways if any(each)]
    first, *rest = [cell for cell in rows[-1].cells if cell]
    is_of_names = headings.role_of(first) and share(map(cells.is_text, rest)) > HALF
    is_the_only_one = not any(headings.role_of(next(row.filled())[1]) for row in rows[:-1])
    return [rows[-1], *rows[:-1]] if is_of_names and is_the_only_one else rows


def _first_date(above: Sequence[Row], body: Sequence[Row]) -> list[Row]:
    """The first night's date may be above the header. So may the date that the file was saved."""
    has_others = any(map(dates.is_heading, body[: 10 * TOP_ROWS]))
    found = filter(dates.is_heading, above)
    return [row for row in found if has_others or dates.is_alone("".join(row.cells))][-1:]


def _as_one_block(header: Row, rows: Sequence[Row], inquiry: Inquiry) -> Table:
    """A long sheet may repeat its header, or start afresh with other players."""
    blocks, known = [(header, list[Row]())], set(filter(None, header.words()))
    for row in rows:
        if row.cells == blocks[-1][0].cells:
            continue
        if header.cells and _is_a_header(row, known, blocks[-1][1][-2:], inquiry):
            blocks.append((row, []))
            known |= set(filter(None, row.words()))
        else:
            blocks[-1][1].append(row)
    return _merged(blocks)


def _is_a_header(row: Row, known: set[str], above: Sequence[Row], inquiry: Inquiry) -> bool:
    if any(map(cells.is_value, row.cells)):
        return False
    said = list(filter(None, row.words()))
    if len(set(said)) < len(said) - 1 or len(known.intersection(said)) > 1:
        return 2 * len(known.intersection(said)) >= len(said) and len(set(said)) == len(said)
    under = [n for each in above for n, cell in each.filled() if cells.is_value(cell)]
    if len(set(under)) < 2 or not all(cells.is_text(row.at(n)) for n in under):
        return False
    question = f"{row.where()}: " + say("There are words here, not results. Are they new players?")
    return inquiry.ask(row.where().key, question, YES_OR_NO, about=said) == "yes"


def _merged(blocks: Sequence[tuple[Row, list[Row]]]) -> Table:
    """One table, with a column for each heading. A player is absent from blocks that lack them."""
    if len(blocks) == 1:
        return Table(*blocks[0])
    titles, rows = dict[object, str](), list[Row]()
    places = [dict(_keys(header, body)) for header, body in blocks]
    for (header, _body), own in zip(blocks, places, strict=True):
        titles |= {key: header.at(n) for key, n in own.items() if key not in titles}
    for (_header, body), own in zip(blocks, places, strict=True):
        gaps = {key: "-" if headings.is_likely_a_name(titles[key]) else "" for key in titles}
        for row in body:
            moved = [row.at(own[key]) if key in own else gaps[key] for key in titles]
            rows.append(row if dates.is_heading(row) else row._replace(cells=moved))
    return Table(blocks[0][0]._replace(cells=list(titles.values())), rows)


def _keys(header: Row, rows: Sequence[Row]) -> Iterator[tuple[object, int]]:
    times = Counter[str]()
    for column in range(max(len(row.cells) for row in (header, *rows))):
        times[heading := plain(header.at(column))] += 1
        yield (heading, times[heading]), column
