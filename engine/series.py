"""Many numbered deals between built-in bots, played without returning to Python."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from engine.bots import code_of
from engine.deal import Deal
from engine.encoding import new_state
from engine.kernel import entry
from engine.records import Record
from engine.rules import STANDARD, Rules, check_table_size


class Match(NamedTuple):
    bots: Sequence[str]
    dealer: int


@dataclass
class Tally:
    """`losses[match][seat]`, and totals over all the deals."""

    losses: list[list[int]]
    cards_played: int
    thullas: int
    stalls: int


class Series:
    """Deal number n is played by match n modulo their count, and depends on nothing played before.

    So a range of deals gives the same tally however it is cut up, and wherever it is played.
    """

    def __init__(self, matches: Sequence[Match], rules: Rules, seed: int) -> None:
        self._matches, self._rules, self._seed = matches, rules, seed
        self._lineups = np.array([list(map(code_of, match.bots)) for match in matches], np.int64)
        self._dealers = np.array([match.dealer for match in matches], np.int64)
        self._state = new_state(len(matches[0].bots), rules, seed)
        self._losses = np.zeros_like(self._lineups)
        self._totals = np.zeros((len(matches), 3), np.int64)

    @classmethod
    def at_one_table(cls, bots: Sequence[str], rules: Rules, seed: int) -> Self:
        """The bots keep their seats. Seat 0 deals first, and the deal passes round."""
        check_table_size(len(bots))
        dealers = (turn * rules.step % len(bots) for turn in range(len(bots)))
        return cls([Match(bots, dealer) for dealer in dealers], rules, seed)

    def play(self, numbers: range) -> None:
        """Play consecutive deals and add them to the tally."""
        entry.play_deals(
            self._state,
            numbers.start,
            numbers.stop,
            self._lineups,
            self._dealers,
            self._losses,
            self._totals,
        )

    @property
    def tally(self) -> Tally:
        return Tally(self._losses.tolist(), *self._totals.sum(axis=0).tolist())

    def record(self, number: int) -> Record:
        """Play one deal again, to see its moves."""
        bots, dealer = self._matches[number % len(self._matches)]
        deal = Deal.shuffled(len(bots), self._rules, dealer=dealer, seed=self._seed, number=number)
        deal.play_out(bots)
        return deal.record(bots)


def is_compiled() -> bool:
    return entry.cache.holds(entry.play_deals)


def compile_now() -> None:
    """Compile the engine, or load it from the cache, so that no later call has to."""
    with entry.cache.lock():
        Series.at_one_table(["random"] * 3, STANDARD, seed=0).play(range(1))
