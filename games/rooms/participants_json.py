"""What `participants.js` needs to know about who may do what at a table."""

from typing import Any

from games.models import Participant
from games.rooms import kick_and_lock, seat_requests, seating
from games.rooms.snapshot import RoomSnapshot

# How long the table is told that a seat has moved to another browser.
_SECONDS_OF_NOTICE = 30


def for_page(snapshot: RoomSnapshot, me: Participant | None, now: float) -> dict[str, Any]:
    everyone = snapshot.participants.values()
    return {
        "may_lock": me is not None and kick_and_lock.may_lock(snapshot, me),
        "may_keep_out": [
            each.pk
            for each in everyone
            if me and kick_and_lock.may_keep_out(snapshot, participant=each, by=me)
        ],
        "may_shuffle": seating.may_shuffle(snapshot),
        "may_rename": me is not None and me.is_visitor,
        "may_ask_for": [
            each.pk for each in everyone if not me and seat_requests.may_ask(snapshot, each, None)
        ],
        "seat_requests": [
            {"who": each.participant_id, "number": each.number}
            for each in (seat_requests.waiting_in(snapshot) if me else ())
            if me
            and seat_requests.may_answer(snapshot, each, me)
            # After someone else's yes, the seat's own browser can still say no.
            and (not each.approved_by_id or each.participant_id == me.pk)
        ],
        "moved_seats": [
            {"who": each.participant_id, "by": each.approved_by_id}
            for each in seat_requests.in_room(snapshot)
            if each.granted_at and now - each.granted_at < _SECONDS_OF_NOTICE
        ],
    }
