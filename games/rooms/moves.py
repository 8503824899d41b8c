"""Making moves: a participant's, and those that the table makes by itself as time passes.

A move is worked out with no lock, and the database refuses a second one for its ply. No timer is
stored: the first request or stream to read a room makes the moves that have fallen due.
"""

from math import inf
from typing import NamedTuple

from django.db import IntegrityError, transaction
from django.db.models import Max, Q

from engine import Action, IllegalError
from engine.compiled_parts import NEEDED_BY_BOT
from games.models import OnlineDeal, OnlineMove, Participant, Room
from games.rooms import (
    dealing,
    delays,
    kick_and_lock,
    league_results,
    room_cache,
    seating,
    turn_clock,
)
from games.rooms import services as rooms
from games.rooms.room_state import RoomState, StoredMove
from league.common import jobs
from league.common.errors import Refusal
from league.common.i18n import say
from league.realtime import topics
from league.realtime.topics import Versions

By = OnlineMove.By

# The bot that plays for an absent person. It is no better than an ordinary player.
STAND_IN = "steady"
_SECONDS_BETWEEN_COMPILING_CHECKS = 0.5


class Due(NamedTuple):
    """The next thing that will happen by itself, and when."""

    at: float = inf
    # None means that no move is due, but that the turn clock runs out then.
    by: By | None = None
    bot: str = STAND_IN


def play(*, state: RoomState, participant: Participant, deal: int, ply: int, move: str) -> bool:
    """Make a participant's move. Returns False if it repeats one that is already stored."""
    while True:
        state = catch_up(state)
        snapshot, seat = state.snapshot, state.snapshot.seat_in_deal(participant)
        seating.require_access(snapshot, participant)
        is_this_deal = snapshot.deal is not None and snapshot.deal.number == deal
        if not is_this_deal or ply != state.ply:
            if _is_repeat(participant, deal, ply, move):
                return False
            raise Refusal(say("Too late: the table has moved on."))
        if seat is None or not state.legal_moves(seat):
            raise Refusal(
                say("The deal is over.") if state.turn is None else say("It is not your turn.")
            )
        if snapshot.participants[participant.pk].is_absent:
            seating.come_back(participant=participant)
        elif _store(state, _with_move(state, StoredMove(seat, move, By.PARTICIPANT, delays.now()))):
            return True
        state = room_cache.read(snapshot.room.code)


def read_and_catch_up(code: str, versions: Versions | None = None) -> RoomState:
    """Read the room, and make any moves that are due."""
    return catch_up(room_cache.read(code, versions))


def catch_up(state: RoomState) -> RoomState:
    """The room, once every move that is due has been made."""
    while True:
        if state.snapshot.lapsed:
            kick_and_lock.end_lapsed_seats(state.snapshot.room)
            state = room_cache.read(state.snapshot.room.code)
        later, now = state, delays.now()
        while (due := next_due(later, now)).by and due.at <= now:
            assert later.turn is not None
            move = later.after_offers.position.suggestion(due.bot)
            later = _with_move(later, StoredMove(later.turn, move, due.by, due.at))
        if later is not state:
            _store(state, later)
        elif due.at <= now:
            turn_clock.run_out(state, now)
        elif state.snapshot.deal and state.snapshot.deal.is_to_count:
            league_results.count(state.snapshot.deal)
        else:
            return state
        state = room_cache.read(state.snapshot.room.code)


def finish_unwatched_deals() -> None:
    """A periodic job that finishes a deal of a league or a match, if only bots are left in it."""
    now = delays.now()
    counts = Q(room__league__isnull=False) | Q(room__match__isnull=False)
    unfinished = OnlineDeal.objects.filter(counts, finishers__isnull=True, room__is_closed=False)
    just_left = unfinished.annotate(last=Max("moves__at")).filter(last__range=(now - 120, now - 30))
    jobs.for_each(just_left.values_list("room__code", flat=True), _catch_up_if_a_move_is_due)


def _catch_up_if_a_move_is_due(code: str) -> None:
    if next_due(state := room_cache.read(code), delays.now()).by:
        catch_up(state)


def next_due(state: RoomState, now: float) -> Due:
    if state.turn is None:
        return Due()
    participant, night = state.snapshot.lineup[state.turn], state.snapshot.night
    # The table picks a program's pile for it, and leads the card that a person has drawn.
    is_program = participant.kind == Participant.Kind.PROGRAM
    is_automatic = state.position.is_picking if is_program else _has_just_drawn(state)
    if participant.bot:
        due = Due(by=By.PARTICIPANT, bot=participant.bot)
    elif is_automatic:
        due = Due(by=By.TABLE)
    elif participant.is_absent and not (night and night.is_paused):
        due = Due(by=By.STAND_IN)
    else:
        return Due(turn_clock.runs_out_at(state))
    # If the computer's time was put back, the move is due now, or the game would stall.
    is_set_back = state.waited_since > now + 1
    at = now if is_set_back else state.waited_since + delays.pause(state)
    return due._replace(at=max(at, _when_able_to_move(due.bot, now)))


def _when_able_to_move(bot: str, now: float) -> float:
    """A move is not dated before this, or the wait would be charged to the next person's clock."""
    if (part := NEEDED_BY_BOT.get(bot)) is None:
        return -inf
    if part.is_being_compiled:
        return now + _SECONDS_BETWEEN_COMPILING_CHECKS
    compiled_at = part.compiled_at
    return compiled_at if compiled_at and compiled_at <= now else -inf


def _has_just_drawn(state: RoomState) -> bool:
    return bool(state.moves) and state.moves[-1].move == Action.DRAW


def _with_move(state: RoomState, stored_move: StoredMove) -> RoomState:
    """The state after this move, and after declining the pending offers that come before it."""
    offered_seats = state.after_offers.offered_seats
    if stored_move.move == Action.TAKE and stored_move.seat in offered_seats:
        offered_seats = offered_seats[: offered_seats.index(stored_move.seat)]
    elif stored_move.seat != state.turn:
        raise Refusal(say("It is not your turn."))
    declines = (
        StoredMove(seat, str(Action.DECLINE), By.TABLE, stored_move.at) for seat in offered_seats
    )
    try:
        return state.after(*declines, stored_move)
    except IllegalError as error:
        raise Refusal(str(error), field="move") from None


def _store(before: RoomState, after: RoomState) -> bool:
    """Store the new moves. Returns False if another request has changed the deal first."""
    room, deal, engine_deal = before.snapshot.room, before.snapshot.deal, after.position.deal
    assert deal
    new = enumerate(after.moves[before.ply :], before.ply)
    rows = [
        OnlineMove(deal_id=deal.pk, ply=ply, **stored_move._asdict()) for ply, stored_move in new
    ]
    try:
        with rooms.locked_room(room) if engine_deal.is_over else transaction.atomic():
            topics.announce(room_cache.in_room(room.code))
            if not before.moves and _has_round_ended(room):
                return False
            OnlineMove.objects.bulk_create(rows)
            if engine_deal.is_over:
                dealing.finish(deal, finishers=[*engine_deal.away, engine_deal.loser])
    except IntegrityError:
        return False
    if engine_deal.is_over and room.league_id:
        league_results.count(deal)
    return True


def _has_round_ended(room: Room) -> bool:
    """A night's deal must not begin while its players are being dealt into the next round."""
    if room.is_casual:
        return False
    assert room.night
    rooms.notify_league(room)  # which waits for any round that is starting
    return room.night.current_round() != room.round


def _is_repeat(participant: Participant, deal: int, ply: int, move: str) -> bool:
    later_moves = OnlineMove.objects.filter(
        deal__room=participant.room_id, deal__number=deal, ply__gte=ply
    )
    first = later_moves.exclude(by=By.TABLE, move=Action.DECLINE).select_related("deal").first()
    if first is None or first.by == By.STAND_IN:
        return False
    return (first.deal.lineup[first.seat], first.move) == (participant.pk, move)
