"""Making moves: a participant's, and those that the table makes by itself as time passes.

A move is worked out with no lock, and the database refuses a second one for its ply. No timer is
kept: whoever looks at a room first makes the moves that have fallen due.
"""

from math import inf
from typing import NamedTuple

from django.db import IntegrityError, transaction
from django.db.models import Max

from engine import Action, IllegalError
from games.models import OnlineDeal, OnlineMove, Participant
from games.rooms import dealing, delays, keeping_out, league_results, seating
from games.rooms import room_state as states
from games.rooms import services as rooms
from games.rooms.room_state import RoomState, StoredMove
from league.common import jobs
from league.common.errors import Refusal
from league.common.i18n import say
from league.realtime import topics
from league.realtime.topics import Versions

By = OnlineMove.By

# Sound, but no better than an ordinary player.
STAND_IN = "steady"
# A turn clock that ran out longer ago was not being watched, or the site was down.
_SECONDS_UNWATCHED = 10


class Due(NamedTuple):
    at: float = inf
    # With none, it is the turn clock that runs out.
    by: By | None = None
    bot: str = STAND_IN


def play(*, state: RoomState, participant: Participant, deal: int, ply: int, move: str) -> bool:
    """False if this very move had already been made."""
    while True:
        state = catch_up(state)
        snapshot, seat = state.snapshot, state.snapshot.seat_in_deal(participant)
        seating.require_access(snapshot, participant)
        is_this_deal = snapshot.deal is not None and snapshot.deal.number == deal
        if not is_this_deal or ply != state.ply:
            if _was_made(participant, deal, ply, move):
                return False
            raise Refusal(say("Too late: the table has moved on."))
        if seat is None or not state.legal_moves(seat):
            raise Refusal(
                say("The deal is over.") if state.turn is None else say("It is not your turn.")
            )
        if snapshot.participants[participant.pk].is_absent:
            seating.come_back(participant=participant)
        elif _store(state, _after(state, StoredMove(seat, move, By.PARTICIPANT, delays.now()))):
            return True
        state = states.read(snapshot.room.code)


def look(code: str, versions: Versions | None = None) -> RoomState:
    return catch_up(states.read(code, versions))


def catch_up(state: RoomState) -> RoomState:
    """The room, once every move that is due has been made."""
    while True:
        if state.snapshot.lapsed:
            keeping_out.end_lapsed_seats(state.snapshot.room)
            state = states.read(state.snapshot.room.code)
        later, now = state, delays.now()
        while (due := next_due(later, now)).by and due.at <= now:
            assert later.turn is not None
            move = later.ahead.position.suggestion(due.bot)
            later = _after(later, StoredMove(later.turn, move, due.by, due.at))
        if later is not state:
            _store(state, later)
        elif due.at <= now:
            _run_out_of_time(state, is_watched=now - due.at < _SECONDS_UNWATCHED)
        elif state.snapshot.deal and state.snapshot.deal.is_to_count:
            league_results.count(state.snapshot.deal)
        else:
            return state
        state = states.read(state.snapshot.room.code)


def play_on_unwatched() -> None:
    """For the clock. A league's players may all get away, and go, while its bots are still in."""
    now = delays.now()
    unfinished = OnlineDeal.objects.filter(
        finishers__isnull=True, room__league__is_hidden=False, room__is_closed=False
    )
    just_left = unfinished.annotate(last=Max("moves__at")).filter(last__range=(now - 120, now - 30))
    jobs.for_each(just_left.values_list("room__code", flat=True), _play_on)


def _play_on(code: str) -> None:
    if next_due(state := states.read(code), delays.now()).by:
        catch_up(state)


def next_due(state: RoomState, now: float) -> Due:
    if state.turn is None:
        return Due()
    room, participant = state.snapshot.room, state.snapshot.lineup[state.turn]
    is_program, has_drawn = participant.kind == Participant.Kind.PROGRAM, _has_just_drawn(state)
    if participant.bot:
        due = Due(by=By.PARTICIPANT, bot=participant.bot)
    elif state.position.is_picking if is_program else has_drawn:
        due = Due(by=By.TABLE)
    elif participant.is_absent:
        due = Due(by=By.STAND_IN)
    else:
        return Due(state.waited_since + (room.turn_seconds or inf))
    # A clock that has been set back must not stop the game.
    is_set_back = state.waited_since > now + 1
    return due._replace(at=now if is_set_back else state.waited_since + delays.pause(state))


def _has_just_drawn(state: RoomState) -> bool:
    return bool(state.made) and state.made[-1].move == Action.DRAW


def _after(state: RoomState, made: StoredMove) -> RoomState:
    """With the offers that it lets pass."""
    passers = state.ahead.passers
    if made.move == Action.TAKE and made.seat in passers:
        passers = passers[: passers.index(made.seat)]
    elif made.seat != state.turn:
        raise Refusal(say("It is not your turn."))
    declines = (StoredMove(seat, str(Action.DECLINE), By.TABLE, made.at) for seat in passers)
    try:
        return state.then(*declines, made)
    except IllegalError as error:
        raise Refusal(str(error), field="move") from None


def _store(before: RoomState, after: RoomState) -> bool:
    """False if another move got there first."""
    room, deal, cards = before.snapshot.room, before.snapshot.deal, after.position.deal
    assert deal
    new = enumerate(after.made[before.ply :], before.ply)
    rows = [OnlineMove(deal_id=deal.pk, ply=ply, **made._asdict()) for ply, made in new]
    try:
        with rooms.locked_room(room) if cards.is_over else transaction.atomic():
            topics.announce(states.in_room(room.code))
            OnlineMove.objects.bulk_create(rows)
            if cards.is_over:
                dealing.finish(deal, finishers=[*cards.away, cards.loser])
    except IntegrityError:
        return False
    if cards.is_over and room.league_id:
        league_results.count(deal)
    return True


def _was_made(participant: Participant, deal: int, ply: int, move: str) -> bool:
    since = OnlineMove.objects.filter(
        deal__room=participant.room_id, deal__number=deal, ply__gte=ply
    )
    first = since.exclude(by=By.TABLE, move=Action.DECLINE).select_related("deal").first()
    if first is None or first.by == By.STAND_IN:
        return False
    return (first.deal.lineup[first.seat], first.move) == (participant.pk, move)


def _run_out_of_time(state: RoomState, *, is_watched: bool) -> None:
    deal = state.snapshot.deal
    assert deal
    assert state.turn is not None
    with rooms.locked_room(state.snapshot.room) as snapshot:
        is_unchanged = snapshot.deal and snapshot.deal.resumed_at == deal.resumed_at
        if not is_unchanged or deal.moves.count() != state.ply:
            return
        if is_watched:
            seating.step_away(participant=snapshot.lineup[state.turn])
        else:
            seating.resume(snapshot)
