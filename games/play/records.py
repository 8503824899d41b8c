"""A deal's record and seed, which tell every card, and so open only once it is over."""

import json
from typing import Any

from django.shortcuts import get_object_or_404

from games.play import position
from games.play.scene import Setting, opening_of
from league.common.errors import Refusal


def of(setting: Setting, number: int) -> dict[str, Any]:
    room = setting.room
    deal = get_object_or_404(room.deals, number=number)
    if not deal.is_over:
        raise Refusal(f"{deal} is not over, so its cards are still secret.")
    if room.is_lesson:
        raise Refusal("A lesson is only part of a deal, and has no record.")
    opening = opening_of(deal, room)
    ended = position.reached(opening, tuple(deal.moves.values_list("move", flat=True)))
    sitters = room.sitters.in_bulk()
    names = [sitters[pk].bot or str(sitters[pk]) for pk in deal.lineup]
    extras = {"seed": str(opening.seed), "stood_in_for": deal.stood_in_for()}
    return dict(json.loads(ended.deal.record(names).to_json()), **extras)
