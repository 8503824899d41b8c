"""Guessing a deal from one seat's view: find hands that it could have begun with, and replay it."""

import random
from collections.abc import Sequence

from engine.cards import ACE_OF_SPADES, PACK, Card
from engine.deal import Deal
from engine.errors import IllegalError
from engine.knowledge import CardOrigin, Knowledge
from engine.moves import Action, EventKind
from engine.records import moves_in
from engine.replaying import retrace
from engine.rules import packs_for
from engine.view import View

_SWEEPS = 4
_IMPOSSIBLE = "No deal fits this view. Only one that came from a deal can be sampled."


def sample(view: View, seed: int | None) -> Deal:
    seed = random.getrandbits(64) if seed is None else seed
    players, knowledge = len(view.hand_sizes), Knowledge(view)
    if len(view.dealt_sizes) != players:
        raise IllegalError(_IMPOSSIBLE)
    left_out = len(PACK) * packs_for(players) - sum(view.dealt_sizes)
    cards = knowledge.seen + knowledge.unseen
    packets = _shared_out(cards, [*view.dealt_sizes, left_out], random.Random(str(seed)))
    hands: list[list[Card]] = [[] for _ in range(players + 1)]
    for (card, _), packet in zip(cards, packets, strict=True):
        hands[packet].append(card)

    if left_out:
        leaders = (event.seat for event in view.history if event.kind is EventKind.PLAY)
        leader = next(leaders, view.leader)
        deal = Deal.from_position(hands[:players], view.rules, leader=leader, seed=seed)
    else:
        opener = packets[_place_of_the_opening_card(view, knowledge)]
        deal = Deal.from_hands(
            hands[:players], view.rules, dealer=view.dealer, opener=opener, seed=seed
        )
    retrace(deal, moves_in(view.history))
    # The history leaves out the offers that were declined.
    while Action.DECLINE in deal.legal_moves and not _is_at(view, deal):
        deal.play(Action.DECLINE)
    return deal


def _is_at(view: View, deal: Deal) -> bool:
    if view.legal_moves:
        return deal.turn == view.seat and Action.DECLINE in view.legal_moves
    return deal.turn != view.seat


def _place_of_the_opening_card(view: View, knowledge: Knowledge) -> int:
    if view.trick or not view.is_first_trick:
        return 0
    return max(n for n, (card, _) in enumerate(knowledge.seen) if card == ACE_OF_SPADES)


def _shared_out(
    cards: Sequence[CardOrigin], sizes: Sequence[int], chance: random.Random
) -> list[int]:
    """A packet for each card, so that each packet has its size."""
    packets, room = [-1] * len(cards), list(sizes)
    free = []
    for index, (_, possible) in enumerate(cards):
        possible = tuple(packet for packet in possible if sizes[packet])
        if len(possible) == 1:
            packets[index] = possible[0]
            room[possible[0]] -= 1
        else:
            free.append(index)
    if min(room) < 0 or sum(room) != len(free):
        raise IllegalError(_IMPOSSIBLE)

    places = [packet for packet, spaces in enumerate(room) for _ in range(spaces)]
    chance.shuffle(places)
    for index, packet in zip(free, places, strict=True):
        packets[index] = packet
    if misplaced := [index for index in free if packets[index] not in cards[index].packets]:
        room = [sum(packets[index] == packet for index in misplaced) for packet in range(len(room))]
        for index in misplaced:
            packets[index] = -1
        for index in misplaced:
            if not _make_way(index, cards, free, packets, room, tried=set()):
                raise IllegalError(_IMPOSSIBLE)
        _stir(cards, free, packets, chance)
    return packets


def _make_way(
    index: int,
    cards: Sequence[CardOrigin],
    free: Sequence[int],
    packets: list[int],
    room: list[int],
    tried: set[int],
) -> bool:
    """Put a card in a packet with room, or in the place of one that can itself move on."""
    for packet in sorted(cards[index].packets, key=lambda each: -room[each]):
        if packet in tried:
            continue
        tried.add(packet)
        if room[packet]:
            room[packet] -= 1
        elif not any(
            _make_way(other, cards, free, packets, room, tried)
            for other in free
            if packets[other] == packet
        ):
            continue
        packets[index] = packet
        return True
    return False


def _stir(
    cards: Sequence[CardOrigin], free: Sequence[int], packets: list[int], chance: random.Random
) -> None:
    """Random exchanges, after which every sharing that fits is about as likely as any other."""
    for one in list(free) * _SWEEPS:
        other = free[int(chance.random() * len(free))]
        if packets[other] in cards[one].packets and packets[one] in cards[other].packets:
            packets[one], packets[other] = packets[other], packets[one]
