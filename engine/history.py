from collections.abc import Iterable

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
            kind, seat, detail = read_log_entry(entry)
            self.events.append(self._follow(_KINDS[kind], seat, detail))

    def _follow(self, kind: EventKind, seat: int, detail: int) -> Event:
        match kind:
            case EventKind.PLAY:
                self.trick.append((seat, CARDS[detail]))
                return Event(kind, seat, (CARDS[detail],))
            case EventKind.DRAW:
                from_hand = self._rules.empty_lead == "take_card"
                return Event(kind, seat, (CARDS[detail],), self._next(seat) if from_hand else None)
            case EventKind.TAKE:
                return Event(kind, seat, source=detail)
            case EventKind.PICK_UP | EventKind.DISCARD:
                trick, self.trick = self.trick, []
                return Event(kind, seat, tuple(card for _, card in trick))
            case EventKind.AWAY:
                self.away.append(seat)
                return Event(kind, seat)

    def _next(self, seat: int) -> int:
        while (seat := (seat + self._rules.step) % self._players) in self.away:
            pass
        return seat
