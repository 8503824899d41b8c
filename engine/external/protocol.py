"""The bot protocol, from both ends. It is described in docs/protocol.md, and may only grow."""

import json
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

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


class MessageWriter:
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


def transcript(views: Sequence[View], seed: int, earlier: Sequence[str] = ()) -> str:
    """All that a seat was told: the deal as it began, and then each decision.

    A last line has the `earlier` deals of the same process, since a fault may come of those.
    """
    teller = MessageWriter()
    lines = [teller.deal(views[0], seed), *map(teller.move, views[1:])]
    if earlier:
        lines.append(as_line({"type": "earlier", "deals": earlier}))
    return b"".join(lines).decode()


class MessageReader:
    """Turns the messages of one deal back into views."""

    def __init__(self, deal: Message) -> None:
        self._seat, self._dealer = deal["seat"], deal["dealer"]
        self._rules = Rules.from_dict(deal["rules"])
        self._dealt_sizes = tuple(deal["hand_sizes"])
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
            dealt_sizes=self._dealt_sizes,
        )


class Told(NamedTuple):
    """One deal, as a seat heard of it."""

    seed: int
    as_dealt: View
    decisions: list[View]
    # The last view and the loser, unless the deal stopped short.
    ending: tuple[View, int] | None


def read_transcript(text: str) -> list[Told]:
    """The deals that `transcript` was given, in the order that they were played."""
    try:
        *messages, last = _messages_in(text)
        if last["type"] == "earlier":
            return [
                *(_read_deal(*_messages_in(each)) for each in last["deals"]),
                _read_deal(*messages),
            ]
        return [_read_deal(*messages, last)]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise UnreadableError(
            "That is not a bot’s view of a deal. Download one from the bot’s page."
        ) from None


def _messages_in(text: str) -> list[Message]:
    return list(map(json.loads, filter(str.strip, text.splitlines())))


def _read_deal(deal: Message, *messages: Message) -> Told:
    listener = MessageReader(deal)
    unsaid: Message = {"legal_moves": [], "trick": [], "trump": None, "away": [], "events": []}
    first = unsaid | deal | {"leader": messages[0].get("leader", 0)}
    as_dealt = listener.view(first)
    decisions = [listener.view(each) for each in messages if each["type"] == "move"]
    end = messages[-1]
    ending = (listener.view(first | end), end["loser"]) if end["type"] == "end" else None
    return Told(int(deal["seed"]), as_dealt, decisions, ending)


def _names(moves: Iterable[Move]) -> list[str]:
    return list(map(_NAMES.__getitem__, moves))


def _cards(names: Iterable[str]) -> tuple[Card, ...]:
    return tuple(map(_CARDS.__getitem__, names))
