"""This product's own export of deals: writing its rows, and reading them back."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import date
from uuid import UUID

from league.common.i18n import say
from league.common.names import CODE_LENGTH
from league.common.spreadsheets import Cell, unescape
from league.imports.reading.date_sequence import DateReader
from league.imports.reading.location import Location
from league.imports.reading.people import People, is_playable, the_loser
from league.imports.reading.questions import ROWS_TO_SHOW, Inquiry
from league.imports.reading.results import ExportedNight, Person, Result
from league.imports.reading.sheet import TOP_ROWS, Row, Sheet

# A column for each player, because a name may hold any separator.
_PLAYER = re.compile(r"player \d+")
_CODE = re.compile(f"[a-z0-9]{{{CODE_LENGTH}}}")


def rows(
    results: Iterable[Result], largest_table: int, *, has_nameless: bool
) -> Iterator[list[Cell]]:
    players = (f"Player {number}" for number in range(1, largest_table + 1))
    details = ("In seat order", "Got away", "Night", "Night id", "Player ids", "Deal id")
    yield ["Date", "Loser", *players, *details, *["Unnamed guests"] * has_nameless]
    for result in results:
        names = [str(person.name) for person in result.players]
        nameless = (person for person in result.players if person.is_nameless)
        yield [
            result.date,
            str(result.loser.name),
            *names,
            *[None] * (largest_table - len(names)),
            "yes" if result.seats_known else "no",
            _by_column(result, result.away),
            *((result.night.title, result.night.code) if result.night else (None, None)),
            " ".join(person.code for person in result.players),
            str(result.id),
            *[_by_column(result, nameless)] * has_nameless,
        ]


def _by_column(result: Result, people: Iterable[Person]) -> str:
    return " ".join(f"P{result.players.index(person) + 1}" for person in people)


def find_header(sheet: Sheet) -> Row | None:
    top = sheet.rows[:TOP_ROWS]
    return next((row for row in top if {"deal id", "loser", "player 1"} <= set(row.words())), None)


def read(sheet: Sheet, inquiry: Inquiry) -> list[Result]:
    header = find_header(sheet)
    assert header
    columns = {word: column for column, word in enumerate(header.words())}
    player_columns = [column for word, column in columns.items() if _PLAYER.fullmatch(word)]
    body = [row for row in sheet.rows if row.number > header.number and row.cells != header.cells]
    days = [row.at(columns.get("date")) for row in body]
    date_reader, people = DateReader(days, inquiry), People()

    inquiry.sentences.append(say("These deals were downloaded from a Getaway league."))
    shown = [columns["loser"], *player_columns]
    for row in body[:ROWS_TO_SHOW]:
        inquiry.first_rows[row.where()] = [(header.at(n), row.at(n)) for n in shown if row.at(n)]

    results = []
    for row in body:
        where = row.where()
        cell = defaultdict(str, {word: row.at(column) for word, column in columns.items()})
        is_usable, day = date_reader.read(cell["date"], where)
        inquiry.row_known_by = row.cells
        named = [people.person(unescape(row.at(n)), where) for n in player_columns if row.at(n)]
        marked = [people.person(unescape(cell["loser"]), where)] if cell["loser"] else []
        loser = is_playable(where, named, inquiry) and the_loser(where, named, marked, inquiry)
        if loser and is_usable:
            results.append(_result(where, day, named, loser, cell))
    return results[::-1] if date_reader.runs_backwards(days) else results


def _result(
    where: Location, day: date | None, named: list[Person], loser: Person, cell: Mapping[str, str]
) -> Result:
    # A row that was added by hand goes by its names alone.
    deal_id, codes = None, []
    with suppress(ValueError):
        deal_id, codes = UUID(cell["deal id"]), cell["player ids"].split()
    everyone = list(dict.fromkeys([*named, loser]))
    if len(codes) != len(everyone) or not all(map(_CODE.fullmatch, codes)):
        codes = [""] * len(everyone)
    nameless = cell["unnamed guests"].split()
    by_column = {
        f"P{number}": Person(each.name, code, is_nameless=f"P{number}" in nameless)
        for number, (each, code) in enumerate(zip(everyone, codes, strict=True), 1)
    }
    players, lost = tuple(by_column.values()), by_column.pop(f"P{everyone.index(loser) + 1}")
    night = ExportedNight(unescape(cell["night id"]), unescape(cell["night"]))
    return Result(
        where,
        day,
        players,
        lost,
        id=deal_id,
        night=night if day and _CODE.fullmatch(night.code) else None,
        seats_known=cell["in seat order"].casefold() == "yes" and loser in named,
        away=tuple(by_column[n] for n in dict.fromkeys(cell["got away"].split()) if n in by_column),
    )
