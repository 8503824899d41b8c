"""Sheets whose cells name the players: with a loser, in order, or each with a result."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from django.utils.translation import gettext_lazy as _

from league.common.errors import Refusal
from league.common.i18n import say
from league.common.names import in_words, parse_names
from league.imports.reading import cells, dates, headings
from league.imports.reading.layout import Block, Kind, Line, Lines, Role
from league.imports.reading.questions import Inquiry
from league.imports.reading.results import MOST_PLAYERS, only_winners
from league.imports.reading.sheet import Row, plain, sample, share

EVERYONE = "all"
_ONLY_TOTALS = _("This sheet has a row for each player, but not the result of each deal.")
_COMMAS = ",;\n\t،，"  # noqa: RUF001
# By whether a cell has commas. If it has, a slash is part of a name, as in "Anu d/o Ravi".
_SEPARATOR = {
    has_commas: re.compile(rf"(?:[{marks}]|\s(?:and|&|\+)\s)(?![^()]{{,40}}\))")
    for has_commas, marks in ((True, _COMMAS), (False, "/|&>→"))
}
_NAME_AND_SCORE = re.compile(r"\s*(.{1,100}?)[\s:=(]+([+−-]?\d+(?:\.\d+)?)\)?\s*")


def lines(block: Block, inquiry: Inquiry) -> Lines:
    roles = set(block.roles.values())
    if Role.ORDER in roles:
        placed = list(_in_order(block))
        _check_that_all_are_placed(placed, block)
        return Lines(placed, Kind.ORDER)
    if Role.LOSER in roles:
        found = _with_losers(block) if Role.NAMES in roles else _with_losers_alone(block, inquiry)
        return Lines(list(found), Kind.NAMED)
    if scores := block.columns(Role.SCORE):
        found = _row_by_row(block) if len(block.columns(Role.NAMES)) < 2 else _in_pairs(block)
        return Lines(list(found), headings.measure_of(block.header.at(scores[0])))
    listed = [Line(row, date, _listed(block, row)) for row, date in _dated(block)]
    if share(_NAME_AND_SCORE.fullmatch(n) for each in sample(listed) for n, _ in each.hands) > 0.9:
        return Lines([each._replace(hands=_split_scores(each.hands)) for each in listed])
    if Role.WINNER in roles:
        raise only_winners()
    return Lines(_in_the_order_asked(listed, inquiry), Kind.ORDER)


def _dated(block: Block) -> Iterator[tuple[Row, str]]:
    return zip(block.rows, dates.texts(block), strict=True)


@lru_cache(maxsize=4096)
def names_in(cell: str) -> tuple[str, ...]:
    has_commas = any(mark in cell for mark in _COMMAS)
    if not has_commas and (cell.isdecimal() or cells.is_absent(cell)):
        return ()
    pieces = _SEPARATOR[has_commas].split(cell)
    return tuple(name.strip() for name in pieces if plain(name))


def _listed(block: Block, row: Row) -> list[tuple[str, str]]:
    named = (cell for column, cell in row.filled() if block.roles.get(column) == Role.NAMES)
    return [(name, "") for cell in named for name in names_in(cell)]


def _with_losers(block: Block) -> Iterator[Line]:
    """Players who are written once hold for the rest of their night."""
    loser_column, night, above = block.columns(Role.LOSER)[0], "", list[tuple[str, str]]()
    for row, date in _dated(block):
        hands, cell = _listed(block, row), row.at(loser_column)
        above = hands or (above if date in ("", night) else [])
        night = date or night
        is_one_name = (cell, "") in above or any(plain(cell) == plain(name) for name, _ in above)
        losers = [cell] if is_one_name else names_in(cell)
        yield Line(row, date, above if hands or losers else [], losers)


def _with_losers_alone(block: Block, inquiry: Inquiry) -> Iterator[Line]:
    loser_column, columns = block.columns(Role.LOSER)[0], block.columns(Role.LOSER, Role.WINNER)
    named = {
        plain(name): name for row in block.rows for n in columns for name in names_in(row.at(n))
    }
    players = _ask_who_played(list(named.values()), inquiry)
    inquiry.sentences += [] if players else [say("Each row names only its loser.")]
    for row, date in _dated(block) if players else ():
        losers = names_in(row.at(loser_column))
        yield Line(row, date, [(name, "") for name in players if losers], losers)


def _ask_who_played(named: Sequence[str], inquiry: Inquiry) -> Sequence[str]:
    def listed(names: Sequence[object]) -> str:
        return ", ".join(sorted(map(str, names), key=str.casefold))

    if len(named) > MOST_PLAYERS:
        raise Refusal(
            say("This sheet names its losers, but not who played. Add a column of Players.")
        )
    options = {EVERYONE: say("{names}, as the sheet names no others", names=in_words(named))}
    if inquiry.last_players:
        options[listed(inquiry.last_players)] = in_words(inquiry.last_players)
    given = inquiry.given("players")
    answer = inquiry.ask_openly(
        "players",
        say("Who played? They will count as playing every deal."),
        options,
        prompt=say("names, between commas"),
        typed="" if given.casefold() == EVERYONE else listed(parse_names(given)),
    )
    return named if answer == EVERYONE else names_in(answer or "")


def _in_order(block: Block) -> Iterator[Line]:
    """Anyone who played and has no place comes after those who have."""

    def place(column: int) -> tuple[bool, bool, float]:
        role = block.roles[column]
        return role == Role.LOSER, role != Role.WINNER, headings.place_of(block.header.at(column))

    columns = sorted(block.columns(Role.WINNER, Role.ORDER, Role.LOSER), key=place)
    for row, date in _dated(block):
        placed = {column: names_in(row.at(column)) for column in columns}
        # A column of winners or losers may only repeat the first place or the last.
        ends = [n for n in columns if block.roles[n] != Role.ORDER]
        again = {plain(name) for column in ends for name in placed[column]}
        hands = [
            (name, str(2 * rank + (block.roles[column] == Role.LOSER) * 2))
            for rank, column in enumerate(columns, 1)
            for name in placed[column]
            if column in ends or plain(name) not in again
        ]
        known = {plain(name) for name, _ in hands}
        rest = [name for name, _ in _listed(block, row) if plain(name) not in known]
        yield Line(row, date, hands + [(name, str(2 * len(columns) + 1)) for name in rest])


def _check_that_all_are_placed(placed: Sequence[Line], block: Block) -> None:
    for column, heading in () if block.columns(Role.LOSER) else block.header.filled():
        sizes = (
            (cells.number(each.row.at(column)) or 0, len(each.hands)) for each in sample(placed)
        )
        if "players" in headings.words(heading) and share(size > n for size, n in sizes) > 0.5:
            raise Refusal(
                say("This sheet names only the first few of each deal, so it cannot say who lost.")
            )


def _winner(block: Block, row: Row) -> str:
    return row.at(next(iter(block.columns(Role.WINNER)), None))


def _in_pairs(block: Block) -> Iterator[Line]:
    pairs = list(zip(block.columns(Role.NAMES), block.columns(Role.SCORE), strict=False))
    night, above = "", [""] * len(pairs)
    for row, date in _dated(block):
        names, scores = ([row.at(pair[side]) for pair in pairs] for side in (0, 1))
        above = names if any(names) or date not in ("", night) else above
        night = date or night
        hands = [hand for hand in zip(above, scores, strict=True) if names_in(hand[0])]
        yield Line(row, date, hands if any(scores) else [], winner=_winner(block, row))


def _row_by_row(block: Block) -> Iterator[Line]:
    """Read a sheet with a row for each player. Each column of results is a separate deal."""
    scores = block.columns(Role.SCORE)
    for date, rows in _rows_by_deal(block):
        for column in scores:
            hands = [(name, row.at(column)) for name, row in rows.items()]
            first, part = next(iter(rows.values())), ""
            if len(scores) > 1:
                hands, part = [hand for hand in hands if hand[1]], block.header.at(column)
            if hands:
                yield Line(first, date, hands, winner=_winner(block, first), part=part)


def _rows_by_deal(block: Block) -> list[tuple[str, dict[str, Row]]]:
    """Group the rows by deal. A group ends when the date or number changes, or a name repeats."""
    name_column, counters = next(iter(block.columns(Role.NAMES)), None), block.columns(Role.DEAL)
    tablefuls, open_ones = [], dict[tuple[str, ...], dict[str, Row]]()
    key = ("",) * (1 + len(counters))
    for row, date in _dated(block):
        written = (date, *map(row.at, counters))
        key = tuple(now or before for now, before in zip(written, key, strict=True))
        if names_in(name := row.at(name_column)):
            if key not in open_ones or plain(name) in map(plain, open_ones[key]):
                open_ones[key] = {}
                tablefuls.append((key[0], open_ones[key]))
            open_ones[key][name] = row
    if len(tablefuls) == 1 and not any(key):
        raise Refusal(str(_ONLY_TOTALS))
    return tablefuls


def _split_scores(hands: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """Split cells such as "Anu 30" and "Ravi: 12" into a name and a score."""
    matches = ((_NAME_AND_SCORE.fullmatch(text), text) for text, _ in hands)
    return [(match[1], match[2]) if match else (text, "") for match, text in matches]


def _in_the_order_asked(listed: Sequence[Line], inquiry: Inquiry) -> list[Line]:
    if share(len(line.hands) > 1 for line in sample(listed)) < 0.5:
        raise Refusal(str(_ONLY_TOTALS))
    question = say("The sheet says who played, but has no loser. Are the names in finishing order?")
    options = {
        "last": say("Yes, and the last name lost"),
        "first": say("Yes, and the first name lost"),
    }
    if (answer := inquiry.ask("order", question, options)) is None:
        return []
    step = 1 if answer == "last" else -1
    return [
        line._replace(hands=[(name, str(n)) for n, (name, _) in enumerate(line.hands[::step], 1)])
        for line in listed
    ]
