from collections.abc import Iterable
from functools import cache

from engine.cards import Card
from engine.encoding import CARDS
from engine.kernel.state import read_log_entry
from engine.moves import Event, EventKind
from engine.rules import Rules

_KINDS = tuple(EventKind)


class History:
    """The kernel's log of one deal, spelled out as events."""

    def __init__(self, rules: Rules, players: int, already_away: Iterable[int] = ()) -> None:
        self._rules = rules
        self._players = players
        self.events: list[Event] = []
        self.trick: list[tuple[int, Card]] = []
        self.away = list(already_away)

    def extend(self, log: Iterable[int]) -> None:
        for entry in log:
            self.events.append(self._follow(_spell_out(entry)))

    def _follow(self, event: Event) -> Event:
        kind, seat, cards, _ = event
        if kind is EventKind.PLAY:
            self.trick.append((seat, cards[0]))
        elif kind is EventKind.PICK_UP or kind is EventKind.DISCARD:
            trick, self.trick = self.trick, []
            return Event(kind, seat, tuple([card for _, card in trick]))
        elif kind is EventKind.AWAY:
            self.away.append(seat)
        elif kind is EventKind.DRAW and self._rules.empty_lead == "take_card":
            return Event(kind, seat, cards, self._next(seat))
        return event

    def _next(self, seat: int) -> int:
        while (seat := (seat + self._rules.step) % self._players) in self.away:
            pass
        return seat


@cache
def _spell_out(entry: int) -> Event:
    """As much of an event as its log entry holds."""
    code, seat, detail = read_log_entry(entry)
    kind = _KINDS[code]
    cards = (CARDS[detail],) if kind in (EventKind.PLAY, EventKind.DRAW) else ()
    return Event(kind, seat, cards, detail if kind is EventKind.TAKE else None)
