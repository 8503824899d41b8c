"""All that leaves the server of a room, for a page or for a program.

Cards come only from `_own`, which is one seat's, and from the table's history, which is public.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, TypeAlias

from engine import Event, EventKind, View
from engine.moves import TRICK_ENDINGS
from engine.outside.protocol import event_to_json
from games.models import Sitter
from games.play import dealing, keeping_out, league_status, reactions, seating
from games.play.scene import Scene, Setting
from league.common import rulebook
from league.common.words import per_language

Told: TypeAlias = dict[str, Any]


def to_program(scene: Scene, sitter: Sitter | None) -> Told:
    setting, table = scene.setting, _table(scene)
    shown = setting.lineup or setting.seated
    return {
        **_public(scene),
        **(_own(scene, sitter) if sitter else {"seat": None}),
        "rules": setting.rules.to_dict(),
        "seats": [str(each.main_name) for each in shown],
        "stood_in_for": sorted(scene.stood_in_for()),
        "events": list(map(event_to_json, table.history if table else ())),
        "league": setting.league and _league_for_a_program(scene),
    }


def _league_for_a_program(scene: Scene) -> Told:
    setting = scene.setting
    if setting.deal and setting.deal.is_over:
        why_not = league_status.why_not_counted(setting, setting.deal)
    else:
        obstacle = league_status.obstacle(setting, setting.lineup or setting.seated)
        why_not = obstacle.message if obstacle else ""
    return {"counts": not why_not, "why_not": why_not, "loser": league_status.losing_seat(scene)}


def to_page(scene: Scene, sitter: Sitter | None, now: float) -> Told:
    setting = scene.setting
    return {
        **_on_the_felt(scene),
        **_company(setting),
        **(_own(scene, sitter) if sitter else {"seat": None}),
        "me": sitter and sitter.pk,
        "may_keep_out": [
            each.pk
            for each in setting.sitters.values()
            if sitter and keeping_out.may_keep_out(setting, sitter=each, by=sitter)
        ],
        "waited": round(max(now - scene.waited_since, 0), 1) if setting.is_playing else 0,
        "reactions": [
            {"who": each.pk, "reaction": each.reaction, "at": each.reacted_at}
            for each in setting.seated
            if reactions.showing(each, now)
        ],
    }


def _own(scene: Scene, sitter: Sitter) -> Told:
    seat = scene.setting.seat_in_deal(sitter)
    if seat is None:
        return {"seat": sitter.seat, "hand": [], "legal_moves": []}
    hand = list(map(str, scene.position.hand(seat)))
    return {"seat": seat, "hand": hand, "legal_moves": scene.legal_moves(seat)}


def _table(scene: Scene) -> View | None:
    return scene.position.table if scene.setting.deal else None


def _public(scene: Scene) -> Told:
    deal, table = scene.setting.deal, _table(scene)
    return {
        "deal": deal.number if deal else 0,
        "ply": scene.ply,
        "turn": scene.turn,
        "dealer": deal and deal.dealer,
        "hand_sizes": list(scene.position.hand_sizes) if deal else [],
        "trick": [[seat, str(card)] for seat, card in table.trick] if table else [],
        "leader": table and table.leader,
        "trump": table and table.trump,
        "away": list(table.away) if table else [],
        "loser": scene.position.deal.loser if table else None,
    }


@lru_cache(maxsize=256)
def _on_the_felt(scene: Scene) -> Told:
    table = _table(scene)
    history = table.history if table else ()
    cards = scene.position.deal if table else None
    return _public(scene) | {
        "piles": scene.position.piles if scene.setting.deal else {},
        "top": cards and cards.top,
        "last_trick": _last_trick(history),
        # The last move and what came of it, and how many events there have been in all.
        "events": list(map(event_to_json, scene.position.latest_events)) if table else [],
        "told": len(history),
        "stalled": bool(cards and cards.stalled),
        "stood_in_for": sorted(scene.stood_in_for()),
        "may_skip": dealing.may_hurry(scene),
        "league_loser": league_status.losing_seat(scene),
    }


def _last(history: Sequence[Event], kinds: Sequence[EventKind]) -> int | None:
    return next((n for n in reversed(range(len(history))) if history[n].kind in kinds), None)


def _last_trick(history: Sequence[Event]) -> Told | None:
    if (end := _last(history, TRICK_ENDINGS)) is None:
        return None
    since = history[_last(history[:end], TRICK_ENDINGS) or 0 : end]
    return {
        "plays": [[each.seat, str(each.cards[0])] for each in since if each.kind == EventKind.PLAY],
        "top": history[end].seat,
        "is_thulla": history[end].kind == EventKind.PICK_UP,
    }


@per_language(maxsize=512)
def _company(setting: Setting) -> Told:
    room, deal = setting.room, setting.deal
    known = {
        *setting.lineup,
        *setting.seated,
        *(each for each in setting.sitters.values() if not each.bot),
    }
    return {
        "people": {
            each.pk: _person(setting, each) for each in sorted(known, key=lambda each: each.pk)
        },
        "lineup": [each.pk for each in setting.lineup],
        "seated": [each.pk for each in setting.seated],
        "most_seats": room.most_seats,
        "is_another_try": bool(deal and deal.prelude),
        "has_hints": setting.has_hints,
        "turn_seconds": room.turn_seconds,
        "grace": seating.SECONDS_OF_GRACE,
        "is_locked": room.is_locked,
        "direction": setting.rules.direction,
        "rules": rulebook.summary(setting.rules if setting.is_playing else setting.next_rules),
        "new_rules": setting.next_rules != room.rules and rulebook.summary(setting.next_rules),
        "league": setting.league and _league_for_a_page(setting),
    }


def _league_for_a_page(setting: Setting) -> Told:
    """What became of the last deal, and what will of the one under way or the next."""
    deal, lineup = setting.deal, setting.lineup if setting.is_playing else setting.seated
    obstacle = league_status.obstacle(setting, lineup)
    is_as_before = bool(deal and obstacle and obstacle.reason == deal.why_not_counted)
    return {
        "obstacle": obstacle.message if obstacle else "",
        "who_will_lose": "" if obstacle else league_status.who_will_lose(setting, lineup),
        "is_counted": bool(deal and deal.uuid in setting.league_losers),
        "why_not_counted": league_status.why_not_counted(setting, deal) if deal else "",
        "is_for_the_same_reason": is_as_before,
        "about_the_loser": league_status.about_the_loser(setting, deal) if deal else "",
    }


def _person(setting: Setting, sitter: Sitter) -> Told:
    return {
        "name": sitter.name.short,
        "initials": sitter.initials,
        "hue": sitter.hue,
        "losses": setting.losses[sitter.pk],
        "is_bot": bool(sitter.bot),
        "is_filler": sitter.kind == Sitter.Kind.FILLER,
        "is_absent": sitter.is_absent,
        "is_visitor": setting.room.league_id is not None and sitter.is_visitor,
    }
