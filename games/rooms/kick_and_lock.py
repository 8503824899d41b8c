"""Taking a seat away for good, and locking a table against anyone who only has its code."""

from games.models import Participant, Room
from games.rooms import grants, seating
from games.rooms import services as rooms
from games.rooms.snapshot import RoomSnapshot
from league.common.errors import Refusal
from league.common.i18n import say
from league.models.fields import new_token


def may_keep_out(snapshot: RoomSnapshot, *, participant: Participant, by: Participant) -> bool:
    """Only someone senior may, so a stranger cannot remove earlier arrivals or league players."""
    if snapshot.night or participant.bot or by.seat is None or not snapshot.has_access(participant):
        return False
    player = participant.player
    # Not during their deal, or a guest could be removed to stop that deal from counting.
    if player and (snapshot.is_dealt_in(participant) or not player.person.is_guest):
        return False
    return _seniority(by) > _seniority(participant)


def _seniority(participant: Participant) -> tuple[bool, bool, int]:
    """Regular players rank above guests, and guests above visitors. Then the earlier is higher."""
    is_a_regular = participant.player is not None and not participant.player.person.is_guest
    return is_a_regular, participant.player is not None, -participant.pk


def keep_out(*, participant: Participant, by: Participant) -> None:
    """End their seat, and lock the table so that they cannot return under another name."""
    with rooms.locked_room(by.room) as snapshot:
        seating.require_may_arrange(snapshot, by)
        if not may_keep_out(
            snapshot,
            participant=snapshot.participants[participant.pk],
            by=snapshot.participants[by.pk],
        ):
            raise Refusal(say("You cannot remove {name} from this table.", name=participant))
        _remove(participant)
        _lock(snapshot, by)


def may_lock(snapshot: RoomSnapshot, by: Participant) -> bool:
    """While a league's player is at the table, a visitor can neither lock nor unlock it."""
    has_player = any(each.player and not each.is_absent for each in snapshot.seated)
    return (
        snapshot.room.is_casual
        and by.seat is not None
        and (by.player is not None or not has_player)
    )


def set_locked(*, is_locked: bool, by: Participant) -> None:
    with rooms.locked_room(by.room) as snapshot:
        seating.require_may_arrange(snapshot, by)
        if not may_lock(snapshot, snapshot.participants[by.pk]):
            raise Refusal(say("Only the league’s players can lock or unlock this table."))
        if is_locked:
            _lock(snapshot, by)
        else:
            Room.objects.filter(pk=by.room_id).update(is_locked=False)


def _lock(snapshot: RoomSnapshot, by: Participant) -> None:
    """Visitors who have already lost their seats are locked out too, like anyone new."""
    Room.objects.filter(pk=by.room_id).update(is_locked=True)
    for each in snapshot.participants.values():
        is_gone = each.is_visitor and each.seat is None
        if is_gone and may_keep_out(snapshot, participant=each, by=snapshot.participants[by.pk]):
            _remove(each)


def _remove(participant: Participant) -> None:
    Participant.objects.filter(pk=participant.pk).update(key=new_token())
    _end_seat(participant)


def end_lapsed_seats(room: Room) -> None:
    """Mark as absent those whose link or account stopped working, so that play can go on."""
    with rooms.locked_room(room) as snapshot:
        rooms.notify_league(room)
        for participant in snapshot.lapsed:
            _end_seat(participant)


def _end_seat(participant: Participant) -> None:
    Participant.objects.filter(pk=participant.pk).update(grant=grants.ENDED)
    seating.step_away(participant=participant)
