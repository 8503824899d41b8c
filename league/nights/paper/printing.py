"""Score sheets to print, and finding printed ones that are out of date."""

from collections.abc import Collection
from hashlib import sha256
from typing import NamedTuple

from league.models import Night, Player, Round, Table
from league.nights import night_state
from league.nights.changing import changing
from league.nights.paper import former_seats
from league.nights.rounds import planning

ROWS_ON_A_SHEET = 10


class Sheet(NamedTuple):
    round: Round
    table: Table
    seated: list[Player]
    sitting_out: list[Player]

    @property
    def place(self) -> str:
        return self.round.sheet_key(self.table)

    @property
    def digest(self) -> str:
        """Changes whenever the sheet's players or its table's link do."""
        contents = self.table.token, [player.pk for player in self.seated]
        return sha256(repr(contents).encode()).hexdigest()[:12]

    @property
    def id(self) -> str:
        return f"{self.place}={self.digest}"


class OutdatedSheets(NamedTuple):
    round: int
    tables: list[int]


def sheets(night: Night) -> list[Sheet]:
    """A sheet for each table in the current round and the planned ones."""
    found = []
    for round in filter(None, [night.current_round(), *planning.rounds_to_come(night)]):
        sitting_out, tables = night_state.sitting_out(round), night_state.table_seatings(round)
        found += [Sheet(round, each.table, each.seated, sitting_out) for each in tables]
    return found


def to_print_again(night: Night) -> list[Sheet]:
    """The sheets of printed rounds that have changed, and those of tables added since."""
    rounds = {int(place.partition("/")[0]) for place in night.printed}
    return [
        each
        for each in (sheets(night) if rounds else ())
        if each.round.number in rounds and night.printed.get(each.place) != each.digest
    ]


def wrong(night: Night) -> list[OutdatedSheets]:
    if not night.printed or night.is_closed:
        return []
    tables: dict[int, list[int]] = {}
    for sheet in to_print_again(night):
        tables.setdefault(sheet.round.number, []).append(sheet.table.number)
    return [OutdatedSheets(*each) for each in tables.items()]


def note_printed(*, night: Night, ids: Collection[str]) -> None:
    """Record which sheets were printed, and mark their rounds as seated by hand.

    Such rounds are adjusted instead of planned again, so a leaver makes few sheets wrong.
    """
    digests = dict(each.partition("=")[::2] for each in ids)
    with changing(night):
        printed = [each for each in sheets(night) if each.place in digests]
        night.printed |= {each.place: digests[each.place][:12] for each in printed}
        night.save(update_fields=["printed"])
        still_right = [each for each in printed if each.id in ids]
        for sheet in still_right:
            former_seats.forget_for_new_sheet(sheet.round, sheet.table)
        kept = night.planned_rounds().filter(pk__in={each.round.pk for each in still_right})
        kept.update(made_by=Round.MadeBy.HAND)
