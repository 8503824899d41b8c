"""The time that a person has for a turn, before a bot plays for them."""

from math import inf

from games.rooms import seating
from games.rooms import services as rooms
from games.rooms.room_state import RoomState

# If the clock ran out longer ago than this, no page was open or the site was down.
# The clock then starts again, and the player keeps their turn.
_SECONDS_UNTIL_UNWATCHED = 10


def runs_out_at(state: RoomState) -> float:
    return state.waited_since + (state.snapshot.room.turn_seconds or inf)


def run_out(state: RoomState, now: float) -> None:
    """Mark the player whose turn it is as away, unless the deal has changed meanwhile."""
    deal = state.snapshot.deal
    assert deal
    assert state.turn is not None
    with rooms.locked_room(state.snapshot.room) as snapshot:
        is_unchanged = snapshot.deal and snapshot.deal.resumed_at == deal.resumed_at
        if not is_unchanged or deal.moves.count() != state.ply:
            return
        if now - runs_out_at(state) < _SECONDS_UNTIL_UNWATCHED:
            seating.step_away(participant=snapshot.lineup[state.turn])
        else:
            seating.restart_clock(snapshot)
