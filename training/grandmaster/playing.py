"""Playing deals with the networks as they stand."""

from inspect import getfile
from pathlib import Path
from typing import Any

import numpy as np

import engine.kernel
from engine.code_cache import CompiledPart
from engine.encoding import new_buffer
from engine.jit import compiled, inlined, separate, variable
from engine.kernel import cardsets, dealing, play, rng
from engine.kernel.bots import grandmaster, inference, policy, recall
from engine.kernel.cardsets import ANY_CARD
from engine.kernel.deep_network import DESCRIPTIONS
from engine.kernel.rng import Stream, below
from engine.kernel.state import OVER, TO_DRAW, TO_PLAY, State, Table
from engine.rules import MAX_PLAYERS, STANDARD
from training import opponents, self_play
from training.grandmaster import choices, scorers, tables
from training.grandmaster.choices import Choices
from training.grandmaster.tables import LEARNING, SIMULATED, Company

_MODULES = opponents, self_play, choices, scorers, tables
_SOURCES = *map(getfile, _MODULES), __file__
_PLAYING = CompiledPart("playing", (Path(engine.kernel.__file__).parent, *map(Path, _SOURCES)))

# A deal with more is dropped, as it has all but stalled.
_MOST_CHOICES_A_DEAL = 1000
_SET_UP_STREAM = 100
_MOST_CARDS_WATCHED = 60
_JUDGES, _FIRST = variable(False), variable(0)
_FIRST_SEAT_ONLY = 0b1  # as a set of seats, with a bit for each
_SURE_BY = 3.0  # in log-odds, over the second favourite
_DECIDED_AT = 5.3  # the log-odds of one in 200
_SURE_MOVES_LEARNT = 30  # in a hundred


class Dealer:
    """Plays deals that depend only on its seed and their numbers."""

    def __init__(self, seed: int, at_least: int) -> None:
        self._buffer, self._at_least = new_buffer(4, STANDARD, seed), at_least
        self._seats = np.zeros(MAX_PLAYERS, np.int64), np.zeros(MAX_PLAYERS, scorers.STYLE)
        self._noted = choices.room_for(at_least + _MOST_CHOICES_A_DEAL)

    def play(self, networks: Any, company: Company, first: int, *, judges: bool = False) -> Choices:
        """The learner's choices in whole deals. The result holds until the next call.

        If it `judges`, it notes its view of simulated people's turns, and the first rival plays.
        """
        arguments = networks, company, *self._seats, judges, first, self._at_least, self._noted
        return self._noted.first_of(_play(self._buffer, *arguments))

    def watch(self, networks: Any, company: Company, number: int) -> tuple[int, Any]:
        """The kind of one deal's table, and a row of descriptions for each of the rivals' cards."""
        descriptions = np.empty((_MOST_CARDS_WATCHED, DESCRIPTIONS), np.int64)
        arguments = networks, company, *self._seats, number, self._noted, descriptions
        kind, cards = _watch(self._buffer, *arguments)
        return kind, descriptions[:cards]

    def losses(self, networks: Any, company: Company, deals: int) -> Any:
        """Whether the first seat lost each deal, with every network playing as the bot does."""
        lost = np.zeros(deals, np.bool_)
        _compete(self._buffer, networks, company, *self._seats, lost)
        return lost


@separate
def _start(
    state: State, networks: Any, company: Company, players: Any, styles: Any, number: int
) -> int:
    table, stream = state.table, state.scratch.luck
    rng.start(stream, state.key, number, _SET_UP_STREAM)
    kind = tables.set_table(table, company, len(networks), players, styles, stream)
    dealing.clear_table(state, number, below(stream, table.players))
    play.open_trick(table, dealing.deal_cards(state))
    grandmaster.read_history(networks[LEARNING], table, state.log[:0], state.scratch)
    return kind


@compiled(_PLAYING)
def _compete(
    buffer: Any, networks: Any, company: Company, players: Any, styles: Any, lost: Any
) -> None:
    state = buffer[0]
    table, scratch = state.table, state.scratch
    for number in range(len(lost)):
        _start(state, networks, company, players, styles, number)
        while not _is_over_for(_FIRST_SEAT_ONLY, table):
            hand, player = state.hands[table.turn], players[table.turn]
            if table.phase == TO_DRAW:
                move = cardsets.pick(play.drawable_cards(state), ANY_CARD, state.draw_stream)
            elif player == SIMULATED:
                stream = state.seat_streams[table.turn]
                move = scorers.choose(styles[table.turn], table, hand, stream)
            else:
                history = state.log[: state.logged]
                move = grandmaster.choose(networks[player], table, history, hand, scratch)
            play.make_move(state, move)
        lost[number] = table.loser == 0


@compiled(_PLAYING)
def _play(
    buffer: Any,
    networks: Any,
    company: Company,
    players: Any,
    styles: Any,
    judges: bool,
    number: int,
    at_least: int,
    noted: Choices,
) -> int:
    state, rows = buffer[0], _FIRST
    table = state.table
    while rows < at_least:
        kind = _start(state, networks, company, players, styles, number)
        if judges:
            tables.seat_for_judging(table, players)
        row = rows
        learners = _seats_of(SIMULATED if judges else LEARNING, table, players)
        while not _is_over_for(learners, table) and row < rows + _MOST_CHOICES_A_DEAL:
            move, row = _choose(state, networks, players, styles, judges, noted, row)
            _make(state, networks, move)
        if _is_over_for(learners, table):
            _note_results(table, kind, noted, rows, row)
            rows = row
        number += 1
    return rows


@inlined
def _seats_of(player: int, table: Table, players: Any) -> int:
    """A bit for each."""
    seats = 0
    for seat in range(table.players):
        seats |= int(players[seat] == player) << seat
    return seats


@inlined
def _is_over_for(seats: int, table: Table) -> bool:
    return bool(table.phase == OVER or not seats & ~table.away)


@compiled(_PLAYING)
def _watch(
    buffer: Any,
    networks: Any,
    company: Company,
    players: Any,
    styles: Any,
    number: int,
    noted: Choices,
    descriptions: Any,
) -> tuple[int, int]:
    state, cards = buffer[0], 0
    table, recalled = state.table, state.scratch.deep.recall
    kind = _start(state, networks, company, players, styles, number)
    while not _is_over_for(_FIRST_SEAT_ONLY, table) and cards < len(descriptions):
        is_watched = table.phase == TO_PLAY and table.turn != 0
        _make(state, networks, _choose(state, networks, players, styles, _JUDGES, noted, _FIRST)[0])
        if is_watched:
            for index in range(DESCRIPTIONS):
                descriptions[cards, index] = recalled.descriptions[index]
            cards += 1
    return kind, cards


@separate
def _make(state: State, networks: Any, move: int) -> None:
    state.logged = 0
    play.make_move(state, move)
    inference.read_events(state.log[: state.logged], state.scratch.notes)
    recall.read_events(networks[LEARNING], state.log[: state.logged], state.scratch.deep.recall)


@separate
def _choose(
    state: State, networks: Any, players: Any, styles: Any, judges: bool, noted: Choices, row: int
) -> tuple[int, int]:
    """The next move, and the next free row."""
    table, scratch = state.table, state.scratch
    hand, player = state.hands[table.turn], players[table.turn]
    mind, stream = scratch.mind, scratch.luck
    if table.phase == TO_DRAW:
        return cardsets.pick(play.drawable_cards(state), ANY_CARD, stream), row
    listed = 0 if player == SIMULATED else policy.list_moves(table, hand, mind)
    is_noted, chosen = judges if player == SIMULATED else player == LEARNING and listed > 1, 0
    if is_noted or listed > 1:
        net = networks[max(player, LEARNING)]
        danger = grandmaster.danger(net, table, scratch.notes, scratch.deep.recall, hand, scratch)
        if listed:
            grandmaster.score_moves(net, table, hand, listed, scratch)
            liking = mind.liking[:listed]
            is_noted = is_noted and _is_worth_learning(danger, liking, stream)
            chosen = self_play.draw(liking, stream) if is_noted else policy.favourite(liking)
        if is_noted:
            choices.note(state, danger, listed, chosen, noted, row)
            row += 1
    if player == SIMULATED:
        return scorers.choose(styles[table.turn], table, hand, stream), row
    return mind.moves[chosen], row


@inlined
def _is_worth_learning(danger: float, liking: Any, stream: Stream) -> bool:
    """A choice teaches little if the move or the result is all but sure, so most are skipped."""
    least, close = liking[policy.favourite(liking)] - _SURE_BY, 0
    for each in liking:
        close += each > least
    is_open = close > 1 and abs(danger) < _DECIDED_AT
    return bool(is_open or opponents.happens(_SURE_MOVES_LEARNT, stream))


@inlined
def _note_results(table: Table, kind: int, noted: Choices, start: int, stop: int) -> None:
    for seat in range(table.players):
        next_row = 0
        for row in range(stop - 1, start - 1, -1):
            if noted.seat[row] == seat:
                noted.kind_of_table[row], noted.has_lost[row] = kind, seat == table.loser
                noted.next_row[row], next_row = next_row, row


@compiled(_PLAYING)
def look_back(noted: Choices, foreseen: Any, trust: float, outcomes: Any) -> None:
    """Judge each choice by what followed, and by how each later position looked: TD(λ).

    `trust` is 1 - λ.
    """
    for row in range(len(outcomes) - 1, -1, -1):
        outcomes[row], later = noted.has_lost[row], noted.next_row[row]
        if later:
            outcomes[row] = outcomes[later] + trust * (foreseen[later] - outcomes[later])
