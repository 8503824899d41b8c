"""Playing deals with the network as it stands, and noting what came of each of its choices."""

from math import exp
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import engine.kernel
from engine.code_cache import CompiledPart
from engine.encoding import new_buffer
from engine.jit import compiled, inlined
from engine.kernel import cardsets, dealing, play, rng
from engine.kernel.bots import inference, policy
from engine.kernel.cardsets import ANY_CARD, SUITS
from engine.kernel.memory import Mind
from engine.kernel.network import FLOAT, MOST_MOVES, OF_A_MOVE, OF_A_SUIT, OF_THE_TABLE, Network
from engine.kernel.rng import Stream, below
from engine.kernel.state import OVER, TO_DRAW, State
from engine.rules import MAX_PLAYERS, STANDARD
from training import opponents

_SOURCES = Path(engine.kernel.__file__).parent, Path(opponents.__file__), Path(__file__)
TRAINER = CompiledPart("trainer", _SOURCES)

# A choice is judged mostly by what followed, and a little by how each later position looked.
_TD_LAMBDA = 0.7
# A deal with more is dropped, as it has all but stalled.
_MOST_CHOICES_A_DEAL = 1500
_SET_UP_STREAM = 100


class Choices(NamedTuple):
    """A row for each choice, but for the last three, which have one for each move that it had."""

    suits: Any
    table: Any
    seat: Any
    first_move: Any
    chosen: Any
    foreseen: Any  # the chance of losing, as the network saw it
    outcome: Any  # and as it turned out
    moves: Any
    move_choice: Any
    move_suit: Any


class SelfPlay:
    def __init__(self, seed: int, at_least: int, *, is_among_people: bool = False) -> None:
        self._is_among_people = is_among_people
        self._buffer, self._at_least, self._deals = new_buffer(4, STANDARD, seed), at_least, 0
        self._styles = np.zeros(MAX_PLAYERS, opponents.STYLE)
        rows = at_least + _MOST_CHOICES_A_DEAL
        moves = rows * MOST_MOVES
        self._arrays = Choices(
            suits=np.zeros((rows, SUITS, OF_A_SUIT), FLOAT),
            table=np.zeros((rows, OF_THE_TABLE), FLOAT),
            seat=np.zeros(rows, np.int64),
            first_move=np.zeros(rows + 1, np.int64),
            chosen=np.zeros(rows, np.int64),
            foreseen=np.zeros(rows, FLOAT),
            outcome=np.zeros(rows, FLOAT),
            moves=np.zeros((moves, OF_A_MOVE), FLOAT),
            move_choice=np.zeros(moves, np.int64),
            move_suit=np.zeros(moves, np.int64),
        )

    def play(self, network: Any) -> Choices:
        """Whole deals, none played before. The result holds until the next call."""
        arrays = self._arrays
        rows, self._deals = _play(
            self._buffer,
            network,
            self._styles,
            self._is_among_people,
            self._deals,
            self._at_least,
            arrays,
        )
        moves = arrays.first_move[rows]
        lengths = [rows] * (len(arrays) - 3) + [moves] * 3
        return Choices._make(each[:length] for each, length in zip(arrays, lengths, strict=True))


@compiled(TRAINER)
def _play(
    buffer: Any,
    network: Any,
    styles: Any,
    is_among_people: bool,
    number: int,
    at_least: int,
    noted: Choices,
) -> tuple[int, int]:
    state, rows = buffer[0], 0
    table, stream = state.table, state.scratch.luck
    while rows < at_least:
        rng.start(stream, state.key, number, _SET_UP_STREAM)
        is_even = opponents.set_table(table, styles, is_among_people, stream)
        dealing.clear_table(state, number, below(stream, table.players))
        play.open_trick(table, dealing.deal_cards(state))
        end = _play_deal(state, network[0], styles, is_even, noted, rows)
        if table.phase == OVER:
            _fill_outcomes(table.players, table.loser, noted, rows, end)
            rows = end
        number += 1
    return rows, number


@inlined
def _play_deal(
    state: State, net: Network, styles: Any, is_even: bool, noted: Choices, first_row: int
) -> int:
    table, scratch, row = state.table, state.scratch, first_row
    notes, mind, stream = scratch.notes, scratch.mind, scratch.luck
    inference.read_history(table, state.log[:0], notes)
    while table.phase != OVER and row < first_row + _MOST_CHOICES_A_DEAL:
        hand, style = state.hands[table.turn], styles[table.turn]
        if table.phase == TO_DRAW:
            move = cardsets.pick(play.drawable_cards(state), ANY_CARD, stream)
        elif style.kind != opponents.LEARNER:
            move = opponents.choose(style, table, hand, stream)
        else:
            listed, chosen = policy.list_moves(table, hand, mind), 0
            if listed > 1:
                danger = policy.danger(net, table, notes, hand, is_even, mind)
                policy.score_moves(net, table, hand, listed, mind)
                chosen = draw(mind.liking[:listed], stream)
                noted.seat[row], noted.foreseen[row] = table.turn, 1 / (1 + exp(-danger))
                _note(mind, listed, chosen, noted, row)
                row += 1
            move = mind.moves[chosen]
        state.logged = 0
        play.make_move(state, move)
        inference.read_events(state.log[: state.logged], notes)
    return row


@inlined
def draw(liking: Any, stream: Stream) -> int:
    most, total = liking[policy.favourite(liking)], 0.0
    for each in liking:
        total += exp(each - most)
    left = total * below(stream, 1 << 30) / (1 << 30)
    for index in range(len(liking)):
        left -= exp(liking[index] - most)
        if left < 0:
            break
    return index


@inlined
def _note(mind: Mind, listed: int, chosen: int, noted: Choices, row: int) -> None:
    first = noted.first_move[row]
    noted.chosen[row], noted.first_move[row + 1] = first + chosen, first + listed
    _copy(noted.table[row], mind.sight.table)
    for suit in range(SUITS):
        _copy(noted.suits[row, suit], mind.sight.suits[suit])
    for index in range(listed):
        _copy(noted.moves[first + index], mind.sight.moves[index])
        noted.move_choice[first + index] = row
        noted.move_suit[first + index] = row * SUITS + (mind.moves[index] >> 4) % SUITS


@inlined
def _copy(target: Any, source: Any) -> None:
    for index in range(len(source)):
        target[index] = source[index]


@inlined
def _fill_outcomes(players: int, loser: int, noted: Choices, start: int, stop: int) -> None:
    for seat in range(players):
        outcome = 1.0 if seat == loser else 0.0
        for row in range(stop - 1, start - 1, -1):
            if noted.seat[row] == seat:
                noted.outcome[row] = outcome
                outcome += (1 - _TD_LAMBDA) * (noted.foreseen[row] - outcome)


@compiled(TRAINER)
def add_rows(target: Any, places: Any, rows: Any) -> None:
    """As `np.add.at`, but quick."""
    for index in range(len(places)):
        to, row = target[places[index]], rows[index]
        for column in range(len(row)):
            to[column] += row[column]
