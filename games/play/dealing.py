"""Starting a deal, and what a table may decide while one is under way."""

import secrets
from collections.abc import Sequence
from dataclasses import replace

from engine import Record
from games.models import OnlineDeal, Room, Sitter
from games.play import pace, rooms, seating
from games.play import scene as scenes
from games.play.scene import Scene, Setting
from league.common.details import assign
from league.common.errors import Refusal
from league.common.words import say

MOST_DEALS = 1000


def deal(*, by: Sitter, after: int | None = None) -> int:
    """Returns its number. If two people ask for the one `after` the same deal, there is one."""
    with rooms.changing(by.room) as setting:
        room, last = setting.room, setting.deal
        number = last.number + 1 if last else 1
        if after is not None and after < number - 1:
            return number - 1
        seating.require_seated(setting, by)
        if setting.is_playing:
            raise Refusal(say("Deal {number} is not over yet.", number=number - 1))
        if number > (1 if room.is_lesson else MOST_DEALS):
            raise Refusal(say("This room has played all its deals. Open a new one."))
        room.rules = setting.next_rules
        room.save(update_fields=["house_rules"])
        people_pick = room.rules.deal == "piles" and by.kind == Sitter.Kind.PERSON
        room.deals.create(
            number=number,
            house_rules=room.house_rules,
            seed=new_seed(),
            dealer=_next_dealer(setting),
            lineup=[each.pk for each in setting.seated],
            has_picks=people_pick and not room.is_lesson,
            resumed_at=pace.now(),
        )
        return number


def deal_again(record: Record, *, moves: int, by: Sitter) -> None:
    """A new room's first deal: the record's, as it stood after so many moves."""
    nameless = replace(record, seats=("",) * len(record.seats))
    with rooms.changing(by.room) as setting:
        setting.room.deals.create(
            number=1,
            house_rules=setting.room.house_rules,
            seed=new_seed(),
            dealer=record.dealer,
            lineup=[each.pk for each in setting.seated],
            prelude=nameless.to_json(),
            prelude_moves=moves,
            resumed_at=pace.now(),
        )


def finish(deal: OnlineDeal, *, finishers: Sequence[int | None]) -> None:
    """While `changing` the room, with its last move. Whoever has gone gives up their seat."""
    room = Room.objects.get(pk=deal.room_id)
    is_a_leagues = room.league_id is not None and not room.is_lesson
    room.deals.filter(pk=deal.pk).update(
        finishers=finishers, is_to_count=is_a_leagues, is_to_appraise=is_a_leagues
    )
    if room.sitters.filter(is_absent=True).exclude(seat=None).update(seat=None):
        seating.arrange(room)


def new_seed() -> str:
    return secrets.token_hex(16)


def may_hurry(scene: Scene) -> bool:
    """Only bots are still in, and none of them plays for someone who may come back."""
    table = scene.position.table if scene.setting.is_playing else None
    lineup = enumerate(scene.setting.lineup)
    return table is not None and all(each.bot or seat in table.away for seat, each in lineup)


def skip_to_the_end(*, by: Sitter) -> None:
    scene = scenes.read(by.room.code)
    seating.require_seated(scene.setting, by)
    if not (scene.setting.deal and scene.setting.is_playing):
        return
    if not may_hurry(scene):
        raise Refusal(say("Someone is still playing."))
    with rooms.changing(by.room):
        OnlineDeal.objects.filter(pk=scene.setting.deal.pk).update(is_hurried=True)


def set_turn_clock(*, seconds: int | None, by: Sitter) -> None:
    with rooms.changing(by.room) as setting:
        seating.require_seated(setting, by)
        assign(setting.room, {"turn_seconds": seconds})
        Room.objects.filter(pk=by.room_id).update(turn_seconds=seconds)
        seating.resume(setting)


def _next_dealer(setting: Setting) -> int:
    """The deal passes on in the order of play, from wherever the last dealer now sits."""
    if setting.deal is None:
        return 0
    seat = setting.lineup[setting.deal.dealer].seat
    last = setting.deal.dealer if seat is None else seat
    return (last + setting.room.rules.step) % len(setting.seated)
