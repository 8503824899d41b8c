"""What every kind of file is read into, and the limits on it."""

from datetime import date
from typing import NamedTuple
from uuid import UUID

from engine.rules import MAX_PLAYERS
from league.common.errors import Refusal
from league.common.i18n import say
from league.common.names import Name
from league.imports.reading.location import Location

MAX_BYTES = 20_000_000
MAX_DEALS = 200_000
FEWEST_PLAYERS, MOST_PLAYERS = 2, MAX_PLAYERS


class Person(NamedTuple):
    name: Name
    # Their id in the league or the app that exported the file.
    code: str = ""
    # As in `Player`.
    is_nameless: bool = False


class ExportedNight(NamedTuple):
    """A night of the league that exported the file."""

    code: str
    title: str


class Result(NamedTuple):
    where: Location
    date: date | None
    players: tuple[Person, ...]
    loser: Person
    id: UUID | None = None
    night: ExportedNight | None = None
    seats_known: bool = False
    away: tuple[Person, ...] = ()


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        most = MAX_BYTES // 10**6
        raise Refusal(say("This file is over {size} MB. Split it, or save it as .xlsx.", size=most))


def too_many_deals() -> Refusal:
    most = f"{MAX_DEALS:,}"
    return Refusal(say("This file has over {most} deals. Split it into smaller files.", most=most))


def only_winners() -> Refusal:
    return Refusal(say("This sheet marks only winners, so it does not show who lost."))
