"""Many deals between quick bots, with a few facts kept about each."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from engine import built_in_moves
from engine.encoding import CODES, new_buffer
from engine.kernel import entry
from engine.rules import Rules


class Survey(NamedTuple):
    """Each has a row for each deal."""

    dealers: Any
    losers: Any
    cards_played: Any
    thullas: Any
    # Of each seat's cards, as dealt.
    mean_ranks: Any


def survey(bots: Sequence[int], rules: Rules, *, deals: int, seed: int) -> Survey:
    """The bots are given by their codes. The dealer moves one seat on each time."""
    buffer, lineup = new_buffer(len(bots), rules, seed), np.array(bots, np.int64)
    hands, table = buffer[0]["hands"][: len(bots)].view(np.int64), buffer[0]["table"]
    dealers = np.arange(deals) % len(bots)
    dealt, outcomes = np.empty((deals, len(hands)), np.int64), []
    for number, dealer in enumerate(dealers.tolist()):
        entry.start_shuffled(buffer, number, dealer)
        dealt[number] = hands
        built_in_moves.advance(buffer, lineup)
        outcomes.append((table["loser"], table["cards_played"], table["thullas"]))
    losers, cards_played, thullas = np.array(outcomes).T
    return Survey(dealers, losers, cards_played, thullas, _mean_ranks(dealt.reshape(deals, -1, 2)))


def _mean_ranks(masks: Any) -> Any:
    ranks = sum(card.rank * (masks >> code & 1) for card, code in CODES.items())
    return np.sum(ranks, axis=2) / np.bitwise_count(masks).sum(axis=2)
