"""Checks that hands given from outside could have come from the pack."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from engine.cards import ACE_OF_SPADES, PACK, Card
from engine.errors import IllegalError
from engine.rules import PILE_SLACK, Rules, packs_for

Hands = Sequence[Sequence[Card]]


def cards_not_in(hands: Hands) -> list[Card]:
    packs = packs_for(len(hands))
    held = Counter(chain.from_iterable(hands))
    for card, copies in held.items():
        if copies > packs:
            raise IllegalError(
                f"The hands hold {card} {copies} times, but this table plays with only {packs}."
            )
    return list((Counter(PACK * packs) - held).elements())


def check_seat(seat: int, players: int, role: str) -> None:
    if seat not in range(players):
        raise IllegalError(f"The {role} must be a seat from 0 to {players - 1}, not {seat}.")


def check_dealt(hands: Hands, rules: Rules, dealer: int, opener: int) -> None:
    players = len(hands)
    check_seat(dealer, players, "dealer")
    check_seat(opener, players, "opener")
    if missing := cards_not_in(hands):
        raise IllegalError(f"Every card must be dealt, but {missing[0]} is missing.")
    if ACE_OF_SPADES not in hands[opener]:
        raise IllegalError(f"Seat {opener} cannot be the opener: it was not dealt AS.")

    each, spare = divmod(len(PACK) * packs_for(players), players)
    for place, seat in enumerate(rules.order_of_play(dealer + rules.step, players)):
        size, even_size = len(hands[seat]), each + (place < spare)
        if rules.deal == "even" and size != even_size:
            raise IllegalError(f"Seat {seat} holds {size} cards, but is due {even_size}.")
        if abs(size - each) > PILE_SLACK:
            raise IllegalError(
                f"Seat {seat} holds {size} cards, but a pile has "
                f"{each - PILE_SLACK} to {each + PILE_SLACK}."
            )
