"""What every kind of file is read into, and the limits on it."""

from datetime import date
from typing import NamedTuple
from uuid import UUID

from engine.rules import MAX_PLAYERS
from league.common.errors import Refusal
from league.common.names import Name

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
    # Such as "Row 7".
    where: str
    date: date | None
    players: tuple[Person, ...]
    loser: Person
    id: UUID | None = None
    night: Occasion | None = None
    seats_known: bool = False
    away: tuple[Person, ...] = ()


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal(f"This file is over {MAX_BYTES // 10**6} MB. Split it, or save it as .xlsx.")


def too_many_deals() -> Refusal:
    return Refusal(f"This file has over {MAX_DEALS:,} deals. Split it, and import each part.")


def only_winners() -> Refusal:
    return Refusal("This sheet marks only winners, so it cannot say who lost.")
