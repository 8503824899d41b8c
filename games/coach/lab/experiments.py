"""Playing one set of rules many times, and keeping the figures."""

from typing import Any, NamedTuple

import numpy as np

from engine import Rules
from engine.bots import COUNTER, MASTER_WITHOUT_SEARCH
from engine.rules import check_table_size
from games.coach import engine_semaphore
from games.models import Experiment
from games.tournaments.statistics.analysis import Interval, interval_of_mean, wilson

# Raise it with any change to the figures, so that those kept are not compared with new ones.
METHOD = 1
DEALS = 40_000
_SEED = 1
_SEATS_FOR_SKILL = 20_000


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def interval(self) -> Interval:
        return Interval(self.low, self.high)


def deals_for_skill(players: int) -> int:
    """Fewer, since the skilled bot is slow, and slower at a large table."""
    return _SEATS_FOR_SKILL // players


def figures_for(rules: Rules, players: int) -> dict[str, Estimate]:
    check_table_size(players)
    question = {"rules": " ".join(rules.to_dict().values()), "players": players, "method": METHOD}
    experiment = Experiment.objects.filter(**question).first()
    if experiment is None:
        with engine_semaphore.engine_slot():
            figures = _measure(rules, players)
        experiment, _ = Experiment.objects.get_or_create(**question, defaults={"figures": figures})
    return {name: Estimate(*figures) for name, figures in experiment.figures.items()}


def _measure(rules: Rules, players: int) -> dict[str, Estimate]:
    from engine.survey import survey  # late, since it loads numba

    equals = survey([COUNTER] * players, rules, deals=DEALS, seed=_SEED)
    one_better = [MASTER_WITHOUT_SEARCH, *[COUNTER] * (players - 1)]
    unequals = survey(one_better, rules, deals=deals_for_skill(players), seed=_SEED)
    worst_seat = float(np.bincount((equals.losers - equals.dealers) % players).max()) / DEALS
    return {
        "cards": _mean(equals.cards_played),
        "thullas": _mean(equals.thullas),
        "seat": Estimate(worst_seat, *wilson(worst_seat, DEALS, picked_from=players)),
        "deal": _rate(equals.losers == equals.mean_ranks.argmax(axis=1)),
        "skill": _rate(unequals.losers == 0),
    }


def _mean(values: Any) -> Estimate:
    return Estimate(float(values.mean()), *interval_of_mean(values))


def _rate(outcomes: Any) -> Estimate:
    rate = float(outcomes.mean())
    return Estimate(rate, *wilson(rate, len(outcomes)))
