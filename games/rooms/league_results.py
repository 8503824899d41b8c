"""Handing a room's finished deal over to its league."""

from collections.abc import Sequence

from django.db import transaction

from games.models import OnlineDeal, Participant, Room
from games.rooms import league_status
from games.rooms import services as rooms
from league.common import jobs
from league.common.errors import Refusal
from league.models import Player
from league.results import online


def count(deal: OnlineDeal) -> None:
    """A step after its last move, which must be kept whatever the league says. Safe to repeat."""
    waiting = OnlineDeal.objects.filter(pk=deal.pk, is_to_count=True)
    if not waiting.exists():
        return
    with rooms.locked_room(deal.room) as snapshot:
        for finished in waiting.all():
            lineup = [snapshot.participants[pk] for pk in finished.lineup]
            obstacle = league_status.obstacle(snapshot, lineup)
            why_not = obstacle.reason if obstacle else ""
            try:
                if not why_not:
                    _hand_over(snapshot.room, finished, lineup)
            except Refusal:
                why_not = OnlineDeal.Reason.REFUSED
            waiting.update(is_to_count=False, is_counted=not why_not, why_not_counted=why_not)


def count_any_left() -> None:
    """For the clock, in case the site stopped between a last move and its counting."""
    left = OnlineDeal.objects.filter(is_to_count=True, room__league__is_hidden=False)
    jobs.for_each(left.select_related("room"), count)


@transaction.atomic
def _hand_over(room: Room, deal: OnlineDeal, lineup: Sequence[Participant]) -> None:
    def players(seats: Sequence[int]) -> list[Player]:
        return [player.person for seat in seats if (player := lineup[seat].player)]

    assert room.league
    in_order = players(deal.rules.order_of_play(0, len(lineup)))
    counted = online.record_once(
        id=deal.uuid,
        league=room.league,
        night=room.night,
        rules=deal.rules,
        players=in_order,
        finishers=players(deal.finishers or ()),
        # With others in between, nobody sat just before anybody.
        seats_known=len(in_order) == len(lineup),
        stood_in_for=players(deal.stood_in_for()),
    )
    Room.objects.filter(pk=room.pk).update(night=counted.night_id)
