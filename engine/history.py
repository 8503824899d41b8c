from collections.abc import Iterable
from functools import cache

from engine.cards import Card
from engine.encoding import CARDS
from engine.kernel.state import NO_CARD, NOBODY, read_log_entry
from engine.moves import Event, EventKind

_KINDS = tuple(EventKind)


class History:
    """The kernel's log of one deal, decoded into events."""

    def __init__(self, already_away: Iterable[int]) -> None:
        self.events: list[Event] = []
        self.trick: list[tuple[int, Card]] = []
        self.away = list(already_away)

    def extend(self, log: Iterable[int]) -> None:
        for entry in log:
            self.events.append(self._apply(_decode(entry)))

    def _apply(self, event: Event) -> Event:
        kind, seat, cards, _ = event
        if kind is EventKind.PLAY:
            self.trick.append((seat, cards[0]))
        elif kind is EventKind.PICK_UP or kind is EventKind.DISCARD:
            trick, self.trick = self.trick, []
            return Event(kind, seat, tuple([card for _, card in trick]))
        elif kind is EventKind.AWAY:
            self.away.append(seat)
        return event


@cache
def _decode(entry: int) -> Event:
    """As much of an event as its log entry holds."""
    kind, seat, card, source = read_log_entry(entry)
    cards = () if card == NO_CARD else (CARDS[card],)
    return Event(_KINDS[kind], seat, cards, None if source == NOBODY else source)
