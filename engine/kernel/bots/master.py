"""`master` follows its network, and searches only among the moves with the highest scores."""

from typing import Any

import numpy as np

from engine.bots import COUNTER, MASTER, RANDOM, STEADY
from engine.jit import inlined, pasted, variable
from engine.kernel import bits, rng
from engine.kernel.bots import counter, endgame, lookahead, policy, sampling
from engine.kernel.bots.inference import read_history
from engine.kernel.cardsets import CardSet
from engine.kernel.memory import Mind, Scratch
from engine.kernel.network import WEIGHTS_FILE
from engine.kernel.play import legal_cards
from engine.kernel.rng import Stream
from engine.kernel.state import TAKE, TO_ANSWER_OFFER, TO_PLAY, Table

# How often it may ask the network, to choose one card. Its time is in proportion.
BUDGET = 2000
LEARNED = np.load(WEIGHTS_FILE).view(np.recarray)

_STEPS_TO_SOLVE = variable(30_000)
_PLAYS_TO_HALVE_BUDGET = 20
_CHOICES_AHEAD = variable(2)
_IS_AMONG_EQUALS = variable(False)
_MOST_GUESSES = 600
# The cost added to a move for each unit that it scores below the best, out of `lookahead.LOSS`.
_HANDICAP = 6
_MOST_HANDICAP = 5 * _HANDICAP
# Simple stand-ins are quick, and a mixture of them is more like people than any one bot is.
_STAND_INS = np.array([STEADY] * 4 + [COUNTER] * 3 + [RANDOM])
_ROUNDING = 1e-9


@pasted
def choose(
    table: Table, history: Any, hand: CardSet, stream: Stream, scratch: Scratch, budget: int
) -> int:
    mind, net = scratch.mind, LEARNED[0]
    listed = policy.list_moves(table, hand, mind)
    if budget and is_solved(table, hand, _STEPS_TO_SOLVE, scratch):
        listed = _list_optimal_moves(legal_cards(table, hand), scratch.solver.chances, mind)
    if listed == 1:
        return int(mind.moves[0])

    read_history(table, history, scratch.notes)
    policy.danger(net, table, scratch.notes, hand, _IS_AMONG_EQUALS, mind)
    policy.score_moves(net, table, hand, listed, mind)
    # A take pays so seldom that the network has learnt to dismiss it.
    if budget and table.phase == TO_ANSWER_OFFER and counter.choose(table, hand) == TAKE:
        mind.liking[1] = mind.liking[0]
    running = _shortlist(listed, mind, scratch.candidates)
    # However long a deal drags on, its cost is bounded.
    budget >>= min(int(scratch.notes.readings[table.turn].plays) // _PLAYS_TO_HALVE_BUDGET, 62)
    if running > 1 and budget:
        sampling.prepare(table, hand, stream, scratch)
        _look_ahead(table, stream, scratch, running, budget)

    best = scratch.candidates[0]
    for index in range(running):
        if scratch.candidates[index].cost < best.cost:
            best = scratch.candidates[index]
    return int(best.move)


@pasted
def is_solved(table: Table, hand: CardSet, steps: int, scratch: Scratch) -> bool:
    if table.players_in > 2 or table.phase != TO_PLAY:
        return False
    return endgame.solve(table, hand, scratch.solver, steps)


@inlined
def _list_optimal_moves(cards: int, chances: Any, mind: Mind) -> int:
    """All the moves that are best against perfect play, since a real rival may err after some."""
    listed, least = 0, 2.0
    while cards:
        card = bits.lowest(cards)
        cards &= cards - 1
        if chances[card] < least - _ROUNDING:
            listed, least = 0, chances[card]
        if chances[card] < least + _ROUNDING:
            mind.moves[listed] = card
            listed += 1
    return 1 if least == 0 else listed


@inlined
def _shortlist(listed: int, mind: Mind, candidates: Any) -> int:
    most, running = mind.liking[policy.favourite(mind.liking[:listed])], 0
    for index in range(listed):
        handicap = int((most - mind.liking[index]) * _HANDICAP)
        if handicap <= _MOST_HANDICAP:
            candidate = candidates[running]
            candidate.move = mind.moves[index]
            candidate.cost = candidate.handicap = handicap
            running += 1
    return running


@pasted
def _look_ahead(table: Table, stream: Stream, scratch: Scratch, running: int, budget: int) -> None:
    for _ in range(_MOST_GUESSES):
        sampling.guess(table, stream, scratch)
        _choose_stand_ins(table, stream, scratch)
        # All meet the same cards and luck, so their costs differ only by the move.
        rng.split(stream, scratch.luck)
        for index in range(running):
            candidate = scratch.candidates[index]
            cost, network_calls = lookahead.cost_of(
                LEARNED[0], table, candidate.move, _CHOICES_AHEAD, _IS_AMONG_EQUALS, scratch
            )
            candidate.cost += cost + candidate.handicap
            budget -= network_calls + 1
        if budget <= 0:
            break


@inlined
def _choose_stand_ins(table: Table, stream: Stream, scratch: Scratch) -> None:
    for seat in range(table.players):
        reading = scratch.notes.readings[seat]
        seems_steady = reading.sound.lapses + reading.cautious.lapses == 0
        is_steady = seems_steady and rng.below(stream, 2) == 0
        any_one = _STAND_INS[rng.below(stream, len(_STAND_INS))]
        scratch.cast[seat] = STEADY if is_steady else any_one
    scratch.cast[table.turn] = MASTER
