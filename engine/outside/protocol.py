"""The bot protocol, from both ends. It is described in docs/protocol.md, and may only grow."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from engine.cards import PACK, Card, Suit
from engine.errors import UnreadableError
from engine.moves import Action, Event, EventKind, Move
from engine.rules import Rules
from engine.view import View

VERSION = 1

Message = dict[str, Any]

MOVES: dict[str, Move] = {str(move): move for move in (*PACK, *Action)}
_NAMES = {move: name for name, move in MOVES.items()}
_CARDS = {str(card): card for card in PACK}
_KINDS = {kind.value: kind for kind in EventKind}
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def as_line(message: Message) -> bytes:
    return f"{_encode(message)}\n".encode()


def event_to_json(event: Event) -> Message:
    kind, seat, cards, source = event
    return {"kind": kind, "seat": seat, "cards": _names(cards), "source": source}


def event_from_json(event: Message) -> Event:
    return Event(_KINDS[event["kind"]], event["seat"], _cards(event["cards"]), event["source"])


class Teller:
    """Writes the messages of one deal for one seat. It tells each event once."""

    def __init__(self) -> None:
        self._told = 0

    def deal(self, view: View, seed: int) -> bytes:
        self._told = 0
        return as_line(
            {
                "type": "deal",
                "protocol": VERSION,
                "seat": view.seat,
                "players": len(view.hand_sizes),
                "dealer": view.dealer,
                "rules": view.rules.to_dict(),
                "seed": seed,
                "hand": _names(view.hand),
                "hand_sizes": view.hand_sizes,
            }
        )

    def move(self, view: View) -> bytes:
        return as_line(
            {
                "type": "move",
                "legal_moves": _names(view.legal_moves),
                "hand": _names(view.hand),
                "trick": [(seat, _NAMES[card]) for seat, card in view.trick],
                "leader": view.leader,
                "trump": view.trump,
                "hand_sizes": view.hand_sizes,
                "away": view.away,
                "events": self._news(view),
            }
        )

    def end(self, view: View, loser: int) -> bytes:
        return as_line(
            {"type": "end", "loser": loser, "away": view.away, "events": self._news(view)}
        )

    def _news(self, view: View) -> list[Message]:
        news, self._told = view.history[self._told :], len(view.history)
        return list(map(event_to_json, news))


def transcript(views: Sequence[View], seed: int) -> str:
    """All that a seat was told: the deal as it began, and then each decision."""
    teller = Teller()
    return b"".join([teller.deal(views[0], seed), *map(teller.move, views[1:])]).decode()


class Listener:
    """Turns the messages of one deal back into views."""

    def __init__(self, deal: Message) -> None:
        self._seat, self._dealer = deal["seat"], deal["dealer"]
        self._rules = Rules.from_dict(deal["rules"])
        self._history: tuple[Event, ...] = ()

    def view(self, move: Message) -> View:
        self._history += tuple(map(event_from_json, move["events"]))
        return View(
            seat=self._seat,
            hand=_cards(move["hand"]),
            legal_moves=tuple(map(MOVES.__getitem__, move["legal_moves"])),
            rules=self._rules,
            dealer=self._dealer,
            leader=move["leader"],
            hand_sizes=tuple(move["hand_sizes"]),
            trick=tuple([(seat, _CARDS[card]) for seat, card in move["trick"]]),
            trump=move["trump"] and Suit(move["trump"]),
            away=tuple(move["away"]),
            history=self._history,
        )


def read_transcript(text: str) -> tuple[list[View], int]:
    """The views and the seed that `transcript` was given."""
    try:
        deal, *moves = map(json.loads, filter(str.strip, text.splitlines()))
        nothing_yet: Message = {
            "legal_moves": [],
            "trick": [],
            "trump": None,
            "away": [],
            "events": [],
        }
        views = list(map(Listener(deal).view, [moves[0] | nothing_yet | deal, *moves]))
        return views, int(deal["seed"])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise UnreadableError(
            "That is not a bot’s view of a deal. Download one from the bot’s page."
        ) from None


def _names(moves: Iterable[Move]) -> list[str]:
    return list(map(_NAMES.__getitem__, moves))


def _cards(names: Iterable[str]) -> tuple[Card, ...]:
    return tuple(map(_CARDS.__getitem__, names))
