from math import exp

import numpy as np
import pytest
from pytest_django.asserts import assertContains, assertNotContains

from league.standings import rating
from league.standings.ledger import Ledger
from tests.league.sheets.helpers import GRID, bring_in


def ledger(deals):
    """Each deal is its loser and its players."""
    return Ledger.from_deals(
        days=np.zeros(len(deals), int),
        ids=np.arange(len(deals)),
        sizes=np.array([len(players) for _, players in deals]),
        losers=np.array([loser for loser, _ in deals]),
        players=np.concatenate([players for _, players in deals]),
    )


def simulate(chance, players, deals):
    strengths = chance.normal(0, rating.PRIOR_SPREAD, players)
    played = []
    for _ in range(deals):
        table = chance.permutation(players)[: chance.integers(3, min(players, 8) + 1)]
        # The largest of log weight plus Gumbel noise is a draw in proportion to the weights.
        played.append((table[np.argmax(strengths[table] + chance.gumbel(size=len(table)))], table))
    return strengths, played


def test_two_players_against_a_solution_found_by_bisection():
    # With log weights x and -x, seven losses in ten balance the prior where this is nought.
    def slope(x):
        return 7 - 10 / (1 + exp(-2 * x)) - x / 0.35**2

    low, high = 0.0, 1.0
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if slope(middle) > 0 else (low, middle)
    chance = 1 / (1 + exp(-2 * low))
    error = (4 * 10 * chance * (1 - chance) + 2 / 0.35**2) ** -0.5

    ratings = rating.fit(ledger([(5, [5, 9])] * 7 + [(9, [5, 9])] * 3))
    assert ratings.of(5) == pytest.approx((low, error))
    assert ratings.gap(9, 5) == pytest.approx((-2 * low, 2 * error))


def test_the_order_of_entry_makes_no_difference():
    _, deals = simulate(np.random.default_rng(1), players=9, deals=200)
    backwards = [(loser, players[::-1]) for loser, players in deals[::-1]]
    assert rating.fit(ledger(backwards)).log_weights == pytest.approx(
        rating.fit(ledger(deals)).log_weights
    )


def test_one_who_always_loses_does_not_break_the_fit():
    ratings = rating.fit(ledger([(0, range(16))] * 5000))
    assert ratings.of(0).low > 5
    assert ratings.gap(1, 2).value == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize(
    ("players", "deals", "leagues"), [(6, 12, 600), (12, 120, 250), (30, 900, 70)]
)
@pytest.mark.slow
def test_the_intervals_cover_the_truth_about_95_times_in_100(players, deals, leagues):
    chance, covered = np.random.default_rng(players), []
    for _ in range(leagues):
        strengths, played = simulate(chance, players, deals)
        ratings = rating.fit(ledger(played))
        average = strengths[list(ratings.index)].mean()
        covered += [
            ratings.of(n).low <= strengths[n] - average <= ratings.of(n).high for n in ratings.index
        ]
    assert 0.93 <= np.mean(covered) <= 0.97


@pytest.mark.django_db
def test_the_page_calls_twelve_deals_luck_and_hundreds_skill(league, host_client):
    bring_in(league, GRID)
    page = host_client.get("/leagues/family/luck/")
    assertContains(page, "The gap to <bdi>Sam</bdi> could be luck.", count=5)
    assertNotContains(page, "more than luck")

    bring_in(league, "Ravi,Meera,Sam\n" + "1,0,0\n0,1,0\n" * 100)
    assertContains(
        host_client.get("/leagues/family/luck/"), "Behind <bdi>Sam</bdi> by more than luck."
    )
