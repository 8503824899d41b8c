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


class Occasion(NamedTuple):
    """A night of the league that exported the file."""

    code: str
    title: str


class Result(NamedTuple):
    where: Location
    date: date | None
    players: tuple[Person, ...]
    loser: Person
    id: UUID | None = None
    night: Occasion | None = None
    seats_known: bool = False
    away: tuple[Person, ...] = ()


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal(
            say(
                "This file is over {size} MB. Split it, or save it as .xlsx.",
                size=MAX_BYTES // 10**6,
            )
        )


def too_many_deals() -> Refusal:
    return Refusal(
        say(
            "This file has over {most} deals. Split it, and import each part.",
            most=f"{MAX_DEALS:,}",
        )
    )


def only_winners() -> Refusal:
    return Refusal(say("This sheet marks only winners, so it cannot say who lost."))
