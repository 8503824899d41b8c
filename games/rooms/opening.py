"""The ways to open a room."""

from collections.abc import Sequence

from django.db import transaction

from engine import Record, Rules
from engine.bots import BUILT_IN
from engine.rules import MAX_PLAYERS, MIN_PLAYERS, STANDARD
from games.models import Participant, Room
from games.rooms import bot_seats, dealing, lesson, seating
from games.rooms import services as rooms
from league.common.editable_fields import assign
from league.common.errors import Refusal
from league.common.i18n import say
from league.common.names import Name
from league.models import Device, League


@transaction.atomic
def open_room(
    *,
    seats: int = MIN_PLAYERS,
    may_grow: bool = True,
    bots: Sequence[str] = (),
    level: str = Room.Level.MEDIUM,
    rules: Rules | None = None,
    league: League | None = None,
    pace: str = Room.Pace.HUMAN,
    turn_seconds: int | None = None,
    is_lesson: bool = False,
) -> Room:
    """Without `rules`, it plays by the league's."""
    if len(bots) >= seats:
        raise Refusal("Leave at least one seat without a bot.", field="bots")
    if unknown := next((name for name in bots if name not in BUILT_IN), None):
        choice = ", ".join(BUILT_IN)
        raise Refusal(f"{unknown:.40} is not a built-in bot. Choose from: {choice}.", field="bots")
    room = Room(league=league, is_lesson=is_lesson)
    sizes = {"fewest_seats": seats, "most_seats": MAX_PLAYERS if may_grow else seats}
    assign(room, sizes | {"level": level, "pace": pace, "turn_seconds": turn_seconds})
    room.rules = rules or (league.rules if league else STANDARD)
    rooms.add(room)
    with rooms.locked_room(room):
        bot_seats.seat_bots(room, bots)
        bot_seats.fill_table(room)
    return room


@transaction.atomic
def lesson_for(*, who: Name | Device, league: League | None) -> Participant:
    room = open_room(seats=lesson.SEATS, may_grow=False, league=league, is_lesson=True)
    participant = seating.sit(room=room, who=who)
    dealing.deal(by=participant)
    return participant


@transaction.atomic
def another_try(
    *, record: Record, move: int, lineup: Sequence[Participant], who: Name | Device
) -> Participant:
    """Open a room that replays a deal up to just before `move`, which is counted from 1.

    The person takes the seat that made that move, and bots play the other seats.
    """
    if not 1 <= move <= len(record.moves):
        raise Refusal(
            say("This deal’s moves are 1 to {last}.", last=len(record.moves)), field="move"
        )
    room = open_room(seats=len(lineup), rules=record.rules)
    for seat, original in enumerate(lineup):
        if seat != record.moves[move - 1].seat:
            bot_seats.seat_lookalike_bot(room, seat, original)
    participant = seating.sit(room=room, who=who)
    dealing.deal_from_record(record, moves=move - 1, by=participant)
    return participant
