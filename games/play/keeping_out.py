"""Taking a seat away for good, and locking a table against anyone who only has its code."""

from games.models import Room, Sitter
from games.play import grants, rooms, seating
from games.play.scene import Setting
from league.common.errors import Refusal
from league.common.words import say
from league.models.fields import new_token


def may_keep_out(setting: Setting, *, sitter: Sitter, by: Sitter) -> bool:
    """So that a stranger cannot turn out those who were here first, or the league's regulars."""
    if sitter.bot or by.seat is None or not setting.has_access(sitter):
        return False
    if sitter.player:
        # Or a guest could be turned out in order to stop a deal from counting.
        is_in_the_deal = setting.is_playing and sitter in setting.lineup
        if is_in_the_deal or not sitter.player.person.is_guest:
            return False
    return _seniority(by) > _seniority(sitter)


def _seniority(sitter: Sitter) -> tuple[bool, bool, int]:
    is_a_regular = sitter.player is not None and not sitter.player.person.is_guest
    return is_a_regular, sitter.player is not None, -sitter.pk


def keep_out(*, sitter: Sitter, by: Sitter) -> None:
    """The table is locked too, or they would only have to type another name."""
    with rooms.changing(by.room) as setting:
        seating.require_seated(setting, by)
        if not may_keep_out(setting, sitter=setting.sitters[sitter.pk], by=setting.sitters[by.pk]):
            raise Refusal(say("You cannot remove {name} from this table.", name=sitter))
        Sitter.objects.filter(pk=sitter.pk).update(key=new_token())
        _end_seat(sitter)
        set_locked(is_locked=True, by=by)


def set_locked(*, is_locked: bool, by: Sitter) -> None:
    with rooms.changing(by.room) as setting:
        seating.require_seated(setting, by)
        Room.objects.filter(pk=by.room_id).update(is_locked=is_locked)


def end_lapsed_seats(room: Room) -> None:
    """Their keys already open nothing. This lets the table go on without them."""
    with rooms.changing(room) as setting:
        rooms.tell_league(room)
        for sitter in setting.lapsed:
            _end_seat(sitter)


def _end_seat(sitter: Sitter) -> None:
    Sitter.objects.filter(pk=sitter.pk).update(grant=grants.ENDED)
    seating.step_away(sitter=sitter)
