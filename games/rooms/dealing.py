"""Starting a deal, and what a table may decide while one is under way."""

import secrets
from collections.abc import Sequence
from dataclasses import replace

from engine import Record
from games.models import Match, OnlineDeal, Participant, Room
from games.rooms import bot_seats, delays, room_cache, seating
from games.rooms import services as rooms
from games.rooms.room_state import RoomState
from games.rooms.snapshot import RoomSnapshot
from games.solo import scoring
from league.common.editable_fields import assign
from league.common.errors import Refusal
from league.common.i18n import say

MAX_DEALS = 1000


def deal(*, by: Participant, after: int | None = None) -> int:
    """Start the next deal, and return its number.

    `after` is the last deal that the caller saw, so that two people who ask at once get one deal.
    """
    with rooms.locked_room(by.room) as snapshot:
        room, last = snapshot.room, snapshot.deal
        number = last.number + 1 if last else 1
        if after is not None and after < number - 1:
            return number - 1
        seating.require_may_arrange(snapshot, by)
        if snapshot.is_playing:
            raise Refusal(say("Deal {number} is not over yet.", number=number - 1))
        if number > Match.DEALS and room.is_match:
            raise Refusal(say("This match is over."))
        if number > (1 if room.is_lesson else MAX_DEALS):
            raise Refusal(say("This room has played all its deals. Open a new one."))
        people_pick = room.rules.deal == "piles" and by.kind == Participant.Kind.PERSON
        room.deals.create(
            number=number,
            house_rules=room.house_rules,
            seed=new_seed(),
            dealer=_next_dealer(snapshot),
            lineup=[each.pk for each in snapshot.seated],
            has_picks=people_pick and not room.is_lesson,
            resumed_at=delays.now(),
        )
        return number


def deal_from_record(record: Record, *, moves: int, by: Participant) -> None:
    """Start a new room's first deal from a record, as it stood after `moves` moves."""
    without_names = replace(record, seats=("",) * len(record.seats))
    with rooms.locked_room(by.room) as snapshot:
        snapshot.room.deals.create(
            number=1,
            house_rules=snapshot.room.house_rules,
            seed=new_seed(),
            dealer=record.dealer,
            lineup=[each.pk for each in snapshot.seated],
            prelude=without_names.to_json(),
            prelude_moves=moves,
            resumed_at=delays.now(),
        )


def finish(deal: OnlineDeal, *, finishers: Sequence[int | None]) -> None:
    """Store the result, and free the seats of absent people. Call it inside `locked_room`."""
    room = Room.objects.get(pk=deal.room_id)
    is_for_a_league = room.league_id is not None and not room.is_lesson
    room.deals.filter(pk=deal.pk).update(
        finishers=finishers,
        is_to_count=is_for_a_league,
        is_to_appraise=is_for_a_league or room.is_match,
    )
    if room.is_match:
        scoring.store_result_if_over(room)
    absent = room.participants.filter(is_absent=True).exclude(seat=None)
    if room.is_casual and absent.update(seat=None):
        bot_seats.fill_table(room)


def new_seed() -> str:
    return secrets.token_hex(16)


def may_skip_to_the_end(state: RoomState) -> bool:
    """Whether only bots are still in. A stand-in does not count, as its person may return."""
    table = state.position.table if state.snapshot.is_playing else None
    lineup = enumerate(state.snapshot.lineup)
    return table is not None and all(each.bot or seat in table.away for seat, each in lineup)


def skip_to_the_end(*, by: Participant) -> None:
    state = room_cache.read(by.room.code)
    seating.require_seated(state.snapshot, by)
    if not (state.snapshot.deal and state.snapshot.is_playing):
        return
    if not may_skip_to_the_end(state):
        raise Refusal(say("Someone is still playing."))
    with rooms.locked_room(by.room):
        OnlineDeal.objects.filter(pk=state.snapshot.deal.pk).update(is_hurried=True)


def set_turn_clock(*, seconds: int | None, by: Participant) -> None:
    with rooms.locked_room(by.room) as snapshot:
        seating.require_may_arrange(snapshot, by)
        assign(snapshot.room, {"turn_seconds": seconds})
        Room.objects.filter(pk=by.room_id).update(turn_seconds=seconds)
        seating.restart_clock(snapshot)


def set_pace(*, pace: str, by: Participant) -> None:
    with rooms.locked_room(by.room) as snapshot:
        seating.require_may_arrange(snapshot, by)
        assign(snapshot.room, {"pace": pace})
        Room.objects.filter(pk=by.room_id).update(pace=pace)


def _next_dealer(snapshot: RoomSnapshot) -> int:
    """The deal passes on in the order of play, from wherever the last dealer now sits."""
    if snapshot.deal is None:
        return 0
    seat = snapshot.lineup[snapshot.deal.dealer].seat
    last = snapshot.deal.dealer if seat is None else seat
    return (last + snapshot.room.rules.step) % len(snapshot.seated)
