"""`expert` guesses the hidden hands many times, and plays each of its moves out on every guess."""

from typing import Any

from engine.jit import inlined, separate
from engine.kernel import bits, cardsets, rng
from engine.kernel.bots import counter, playouts, sampling
from engine.kernel.bots.card_counting import count_cards
from engine.kernel.bots.inference import read_history
from engine.kernel.bots.playouts import LOSS
from engine.kernel.cardsets import CardSet
from engine.kernel.memory import Scratch
from engine.kernel.play import legal_cards
from engine.kernel.rng import Stream
from engine.kernel.state import DECLINE, TAKE, TO_ANSWER_OFFER, Table

# The most moves that it simulates to choose one card. Its time is in proportion.
BUDGET = 160_000

_OFFERS_TO_A_CARD = 4
_PLAYS_TO_HALVE_BUDGET = 20
_GUESSES_A_ROUND = 16
_HEAD_START = 12  # in the units of `LOSS`
_CONFIDENCE = 40  # tenths of a squared standard error
_MOVES_A_GUESS = 48  # what making a guess is charged to the budget


@separate
def choose(
    table: Table, history: Any, hand: CardSet, stream: Stream, scratch: Scratch, budget: int
) -> int:
    if table.phase == TO_ANSWER_OFFER and table.players_in == 2:
        return DECLINE
    running = _list_candidates(table, hand, scratch.candidates)
    if running > 1:
        read_history(table, history, scratch.notes)
        sampling.prepare(table, hand, stream, scratch)
        # However long a deal drags on, its cost is bounded.
        budget >>= min(int(scratch.notes.readings[table.turn].plays) // _PLAYS_TO_HALVE_BUDGET, 62)
        if table.phase == TO_ANSWER_OFFER:
            budget //= _OFFERS_TO_A_CARD
        _race(table, stream, scratch, running, budget)
    return int(scratch.candidates[0].move)


@inlined
def _list_candidates(table: Table, hand: CardSet, candidates: Any) -> int:
    """List the moves that differ, `counter`'s first and with a head start. Returns their number."""
    favourite = counter.choose(table, hand)
    candidates[0].move, candidates[0].cost = favourite, 0
    if table.phase == TO_ANSWER_OFFER:
        candidates[1].move = DECLINE if favourite == TAKE else TAKE
        candidates[1].cost = _HEAD_START
        return 2

    rivals = count_cards(table, hand).outside | table.trick.once
    listed, left = 1, legal_cards(table, hand)
    while left:
        equals = cardsets.lowest_run(left, rivals)
        left &= ~equals
        if not equals >> favourite & 1:
            candidates[listed].move, candidates[listed].cost = bits.highest(equals), _HEAD_START
            listed += 1
    return listed


@inlined
def _race(table: Table, stream: Stream, scratch: Scratch, running: int, budget: int) -> None:
    """Play the candidates out until one is left or the budget is spent. The best ends first."""
    spent = 0
    while running > 1 and spent < budget:
        for _ in range(_GUESSES_A_ROUND):
            sampling.guess(table, stream, scratch)
            playouts.choose_stand_ins(table, stream, scratch)
            # All meet the same cards, players and luck, so their costs differ only by the move.
            rng.split(stream, scratch.luck)
            spent += _MOVES_A_GUESS
            for index in range(running):
                candidate = scratch.candidates[index]
                cost, moves = playouts.play_out(table, candidate.move, scratch.luck, scratch)
                # Play-outs overrate a take, so it has to be better by a wide margin.
                candidate.cost += cost + cost // 2 * (candidate.move == TAKE)
                spent += moves
            if spent >= budget:
                break
        running = _drop_worse_candidates(scratch.candidates, running, budget - spent, budget)


@inlined
def _drop_worse_candidates(candidates: Any, running: int, left: int, budget: int) -> int:
    """Keep those whose deficit could be chance. The less budget is left, the stricter the test."""
    best = candidates[0]
    for index in range(1, running):
        other = candidates[index]
        if other.cost < best.cost:
            best.move, other.move = other.move, best.move
            best.cost, other.cost = other.cost, best.cost

    kept = 1
    for index in range(1, running):
        move, cost = candidates[index].move, candidates[index].cost
        variance = LOSS * (cost + best.cost + LOSS)
        if 10 * (cost - best.cost) ** 2 * budget < _CONFIDENCE * variance * left:
            candidates[kept].move, candidates[kept].cost = move, cost
            kept += 1
    return kept
