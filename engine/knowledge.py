"""Where the cards can be, from one seat's side of the table.

A card that nobody has seen stays with the others that were dealt with it, even when that hand is
taken. So all that is known of such cards is known of their *packet*: the seat that they were dealt
to. The last packet is the discards of a deal that began from a position.
"""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from engine.cards import ACE_OF_SPADES, PACK, Card, Suit
from engine.moves import EventKind
from engine.rules import packs_for

if TYPE_CHECKING:
    from engine.view import View

_SUITS = frozenset(Suit)


class CardOrigin(NamedTuple):
    card: Card
    # It was dealt in one of these.
    packets: tuple[int, ...]


class Knowledge:
    def __init__(self, view: "View") -> None:
        self._view = view
        self._discards = players = len(view.hand_sizes)
        # By holder: the packets that it has, and the cards that it was seen to get.
        self._held: list[tuple[int, ...]] = [(packet,) for packet in range(players + 1)]
        self._shown: list[list[Card]] = [[] for _ in self._held]
        # By packet: the suits that none of what is left of it can be.
        self._lacks: list[set[Suit]] = [set() for _ in self._held]
        # Those that cannot be drawn yet.
        self._latest_discards: tuple[Card, ...] = ()
        # The cards that have come out of the packets, in that order.
        self.seen: list[CardOrigin] = []
        self._read_the_history()
        for card in view.hand:
            self._give_up(view.seat, card)
        self._shown[view.seat] = list(view.hand)
        if view.is_first_trick and not view.trick and view.leader != view.seat:
            self._give_up(view.leader, ACE_OF_SPADES)
            self._shown[view.leader].append(ACE_OF_SPADES)

    @property
    def gone(self) -> tuple[Card, ...]:
        return (*self._shown[self._discards], *self._latest_discards)

    @property
    def known_cards(self) -> tuple[tuple[Card, ...], ...]:
        return tuple(tuple(sorted(cards)) for cards in self._shown[: self._discards])

    @property
    def voids(self) -> tuple[frozenset[Suit], ...]:
        return tuple(_SUITS - self._possible_suits(seat) for seat in range(self._discards))

    @cached_property
    def unseen(self) -> list[CardOrigin]:
        view = self._view
        hiding = [*filter(self._has_unseen_cards, range(self._discards)), self._discards]
        packets = [packet for holder in hiding for packet in self._held[holder]]
        by_suit = {suit: tuple(p for p in packets if suit not in self._lacks[p]) for suit in Suit}
        copies = dict.fromkeys(PACK, packs_for(len(view.hand_sizes)))
        for card, _ in self.seen:
            copies[card] -= 1
        return [CardOrigin(card, by_suit[card.suit]) for card in PACK for _ in range(copies[card])]

    def _has_unseen_cards(self, seat: int) -> bool:
        return self._view.hand_sizes[seat] > len(self._shown[seat])

    def _possible_suits(self, seat: int) -> set[Suit]:
        held = set(self._held[seat])
        hidden = {card.suit for card, packets in self.unseen if not held.isdisjoint(packets)}
        return hidden | {card.suit for card in self._shown[seat]}

    def _read_the_history(self) -> None:
        led = None
        for kind, seat, cards, source in self._view.history:
            if kind is EventKind.PLAY:
                led = led or cards[0].suit
                if cards[0].suit != led:
                    for packet in self._held[seat]:
                        self._lacks[packet].add(led)
                self._give_up(seat, cards[0])
            elif kind is EventKind.PICK_UP:
                self._shown[seat] += cards
                led = None
            elif kind is EventKind.DISCARD:
                self._shown[self._discards] += self._latest_discards
                self._latest_discards, led = cards, None
            elif kind is EventKind.DRAW:
                self._give_up(self._discards if source is None else source, cards[0])
                self._shown[seat] += cards
            elif kind is EventKind.TAKE and source is not None:
                self._held[seat] += self._held[source]
                self._shown[seat] += self._shown[source]
                self._held[source], self._shown[source] = (), []

    def _give_up(self, holder: int, card: Card) -> None:
        # Of two equal cards, it makes no difference to say that the one already seen goes first.
        if card in self._shown[holder]:
            self._shown[holder].remove(card)
        else:
            packets = (p for p in self._held[holder] if card.suit not in self._lacks[p])
            self.seen.append(CardOrigin(card, tuple(packets)))
