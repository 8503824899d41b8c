"""Builds everything that a page or a program is sent about a room.

Hidden cards come only from `_private_to`, for one seat. All other cards are in the public history.
"""

from functools import lru_cache
from typing import Any, TypeAlias

from engine.external.protocol import event_to_json
from engine.rules import MIN_PLAYERS
from engine.seat_state import SeatState
from games.models import Participant
from games.narration import Narrator, Words, words_for
from games.rooms import (
    dealing,
    delays,
    league_status,
    participants_json,
    play_status,
    reactions,
    seating,
)
from games.rooms.room_state import RoomState
from games.rooms.snapshot import RoomSnapshot
from games.solo import match_json
from league.common import house_rule_labels
from league.common.i18n import per_language

Payload: TypeAlias = dict[str, Any]


def for_program(state: RoomState, participant: Participant | None) -> Payload:
    snapshot, table = state.snapshot, _table(state)
    shown = snapshot.lineup or snapshot.seated
    return {
        **_public(state),
        **_private_to(state, participant),
        "rules": snapshot.rules.to_dict(),
        "seats": [str(each.main_name) for each in shown],
        "stood_in_for": sorted(state.stood_in_for()),
        "events": list(map(event_to_json, table.history if table else ())),
        "league": snapshot.league and _league_for_program(state),
    }


def _league_for_program(state: RoomState) -> Payload:
    snapshot = state.snapshot
    if snapshot.deal and snapshot.deal.is_over:
        why_not = league_status.why_not_counted(snapshot, snapshot.deal)
    else:
        obstacle = league_status.obstacle(snapshot, snapshot.lineup or snapshot.seated)
        why_not = obstacle.message if obstacle else ""
    return {"counts": not why_not, "why_not": why_not, "loser": league_status.losing_seat(state)}


def for_page(state: RoomState, participant: Participant | None, now: float) -> Payload:
    snapshot = state.snapshot
    if snapshot.deal:
        seat = snapshot.seat_in_deal(participant)
    else:
        seat = participant.seat if participant else None
    return {
        **_deal_for_page(state),
        **_seat_for_page(state, seat),
        **_room_for_page(snapshot),
        **_private_to(state, participant),
        **_narration(state, None if participant and participant.is_absent else seat),
        "me": participant and participant.pk,
        **participants_json.for_page(snapshot, participant, now),
        "waited": round(max(now - state.waited_since, 0), 1) if snapshot.is_playing else 0,
        "waits_for_compiling": state.waits_for_compiling,
        "reactions": reactions.showing(snapshot, now),
    }


def _narration(state: RoomState, you: int | None) -> Payload:
    """A screen reader is told every move. The screen shows only what needs explaining."""
    snapshot = state.snapshot
    if snapshot.deal is None:
        return {"news": "", "explanation": "", "last_trick_summary": ""}
    narrator = Narrator(_words(snapshot), you, _deal_for_page(state)["league_loser"])
    deal = state.position.deal
    return {
        "news": narrator.last_move(deal),
        "explanation": narrator.explanation(deal),
        "last_trick_summary": narrator.last_trick(deal),
    }


@per_language(maxsize=512)
def _words(snapshot: RoomSnapshot) -> Words:
    return words_for(snapshot.lineup, snapshot.room.league)


def _private_to(state: RoomState, participant: Participant | None) -> Payload:
    if participant is None:
        return {"seat": None}
    seat = state.snapshot.seat_in_deal(participant)
    if seat is None:
        return {"seat": participant.seat, "hand": [], "legal_moves": []}
    hand = list(map(str, state.position.hand(seat)))
    return {"seat": seat, "hand": hand, "legal_moves": state.legal_moves(seat)}


def _table(state: RoomState) -> SeatState | None:
    return state.position.table if state.snapshot.deal else None


def _public(state: RoomState) -> Payload:
    deal, table = state.snapshot.deal, _table(state)
    return {
        "deal": deal.number if deal else 0,
        "ply": state.ply,
        "turn": state.turn,
        "dealer": deal and deal.dealer,
        "hand_sizes": list(state.position.hand_sizes) if deal else [],
        "trick": [[seat, str(card)] for seat, card in table.trick] if table else [],
        "leader": table and table.leader,
        "trump": table and table.trump,
        "away": list(table.away) if table else [],
        "loser": state.position.deal.loser if table else None,
    }


def _seat_for_page(state: RoomState, seat: int | None) -> Payload:
    """What the page shows from one seat of the deal. Without a seat, it is a watcher's."""
    snapshot = state.snapshot
    seats = len(snapshot.lineup or snapshot.seated)
    shown: Payload = {"order_of_play": snapshot.rules.order_of_play(seat or 0, seats)}
    if snapshot.deal is None or seat is None:
        return shown | {"prompt": None, "next_hand": None, "cards_ahead": []}
    return shown | {
        "prompt": play_status.prompt(state.after_offers.position, seat),
        "next_hand": play_status.next_hand(state.position, seat),
        "cards_ahead": play_status.cards_ahead(state.position, seat),
    }


@lru_cache(maxsize=256)
def _deal_for_page(state: RoomState) -> Payload:
    """The part of a page's data that changes with each move, and is the same for every seat."""
    table = _table(state)
    position = state.position if table else None
    public, league_loser = _public(state), league_status.losing_seat(state)
    return public | {
        "piles": state.position.piles if state.snapshot.deal else {},
        "top": position and position.deal.top,
        "discards": len(position.deal.discards) if position else 0,
        "led_suit": position and play_status.led_suit(position),
        "last_trick": position and play_status.last_trick(position),
        # The last move and what came of it, and how many events there have been in all.
        "events": list(map(event_to_json, position.deal.latest_events)) if position else [],
        "event_count": len(table.history) if table else 0,
        "is_thulla": bool(position and position.deal.was_thulla),
        "is_stalled": bool(position and position.deal.stalled),
        "ended_in_shoot_out": bool(position and position.deal.ended_in_shoot_out),
        "stood_in_for": sorted(state.stood_in_for()),
        "may_skip": dealing.may_skip_to_the_end(state),
        # A league counts only its own players, so its loser may run out of cards before a bot does.
        "league_loser": league_loser,
        "counted_loser": public["loser"] if league_loser is None else league_loser,
        "got_away": [seat for seat in public["away"] if seat != league_loser],
    }


@per_language(maxsize=512)
def _room_for_page(snapshot: RoomSnapshot) -> Payload:
    """The part of a page's data that no move changes."""
    room, deal = snapshot.room, snapshot.deal
    listed = {
        *snapshot.lineup,
        *snapshot.seated,
        *(each for each in snapshot.participants.values() if not each.bot),
    }
    return {
        "people": {
            each.pk: _person(snapshot, each) for each in sorted(listed, key=lambda each: each.pk)
        },
        "lineup": [each.pk for each in snapshot.lineup],
        "seated": [each.pk for each in snapshot.seated],
        "min_seats": MIN_PLAYERS,
        "most_seats": room.most_seats,
        "is_another_try": bool(deal and deal.prelude),
        "match": match_json.for_page(snapshot),
        "has_hints": snapshot.has_hints,
        "turn_seconds": room.turn_seconds,
        "pace": room.pace,
        "slowness": delays.slowness(snapshot),
        "grace": seating.SECONDS_OF_GRACE if seating.may_go_on_without(snapshot) else None,
        "is_locked": room.is_locked,
        "direction": snapshot.rules.direction,
        "rules": house_rule_labels.summary(
            snapshot.rules if snapshot.is_playing else snapshot.next_rules
        ),
        "new_rules": snapshot.next_rules != snapshot.rules
        and house_rule_labels.summary(snapshot.next_rules),
        "league": snapshot.league and _league_for_page(snapshot),
    }


def _league_for_page(snapshot: RoomSnapshot) -> Payload:
    """Whether the last deal counted, and whether the one under way, or the next, will count."""
    deal, lineup = snapshot.deal, snapshot.lineup if snapshot.is_playing else snapshot.seated
    obstacle = league_status.obstacle(snapshot, lineup)
    has_same_reason = bool(deal and obstacle and obstacle.reason == deal.why_not_counted)
    return {
        "obstacle": obstacle.message if obstacle else "",
        "who_will_lose": "" if obstacle else league_status.who_will_lose(snapshot, lineup),
        "is_counted": bool(deal and deal.uuid in snapshot.league_losers),
        "why_not_counted": league_status.why_not_counted(snapshot, deal) if deal else "",
        "is_for_the_same_reason": has_same_reason,
        "about_the_loser": league_status.about_the_loser(snapshot, deal) if deal else "",
    }


def _person(snapshot: RoomSnapshot, participant: Participant) -> Payload:
    return {
        "name": participant.short_name(snapshot.participants.values()),
        "initials": participant.initials,
        "hue": participant.hue,
        "picture": participant.photo_url,
        "losses": snapshot.losses[participant.pk],
        "is_bot": bool(participant.bot),
        "is_filler": participant.kind == Participant.Kind.FILLER,
        "is_absent": participant.is_absent,
        "is_visitor": snapshot.room.league_id is not None and participant.is_visitor,
    }
