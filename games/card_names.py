"""What cards and suits are called, in the reader's language."""

from collections.abc import Iterable

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from engine import Card, Suit

SYMBOLS = dict(zip(Suit, "♠♥♦♣", strict=True))

_SUITS = {
    Suit.SPADES: _("spades"),
    Suit.HEARTS: _("hearts"),
    Suit.DIAMONDS: _("diamonds"),
    Suit.CLUBS: _("clubs"),
}
_ONE_OF_A_SUIT = {
    Suit.SPADES: pgettext_lazy("suit", "spade"),
    Suit.HEARTS: pgettext_lazy("suit", "heart"),
    Suit.DIAMONDS: pgettext_lazy("suit", "diamond"),
    Suit.CLUBS: pgettext_lazy("suit", "club"),
}
# Translated as whole phrases, since in some languages "of" agrees with the rank's gender.
_CARDS = {
    2: _("two of {suit}"),
    3: _("three of {suit}"),
    4: _("four of {suit}"),
    5: _("five of {suit}"),
    6: _("six of {suit}"),
    7: _("seven of {suit}"),
    8: _("eight of {suit}"),
    9: _("nine of {suit}"),
    10: _("ten of {suit}"),
    11: _("jack of {suit}"),
    12: _("queen of {suit}"),
    13: _("king of {suit}"),
    14: _("ace of {suit}"),
}


def spoken(card: Card) -> str:
    return _CARDS[card.rank].format(suit=suit_name(card.suit))


def suit_name(suit: Suit) -> str:
    return str(_SUITS[suit])


def one_of(suit: Suit) -> str:
    return str(_ONE_OF_A_SUIT[suit])


def index_of(card: Card) -> str:
    """Its rank, as printed in the corner."""
    return str(card)[0].replace("T", "10")


def sorted_by_suit(cards: Iterable[Card]) -> list[Card]:
    """The order in which a hand is shown, with black and red suits alternating."""
    return sorted(cards, key=lambda card: ("SHCD".index(card.suit), card.rank))
