from collections import Counter

import pytest

from engine import Deal, Rules, replay
from engine.series import Series
from engine.tally import CARDS_PLAYED
from tests.engine.helpers import RULE_SETS, players_for, rules_id

DEALS = 240_000


def tally_of(bots, *ranges, rules=None, seed=1):
    series = Series.at_one_table(bots, rules or Rules(), seed)
    for numbers in ranges:
        series.play(numbers)
    return series.tally


def record_of(series, number):
    return series.play(range(number, number + 1), keep=[number])[0].record


@pytest.mark.slow
@pytest.mark.parametrize(("players", "plays"), [(3, 66.0), (4, 77.2), (8, 109.6)])
def test_random_deals_are_as_long_as_the_rules_page_says(players, plays):
    tally = tally_of(["random"] * players, range(DEALS))
    assert tally.totals[:, CARDS_PLAYED].sum() / DEALS == pytest.approx(plays, abs=0.15)


@pytest.mark.slow
def test_of_three_the_seat_after_the_dealer_loses_most():
    losses = tally_of(["random"] * 3, range(DEALS)).losses
    after_dealer = [
        sum(losses[d][(d + place) % 3] for d in range(3)) / DEALS for place in (1, 2, 3)
    ]
    assert after_dealer == pytest.approx([0.394, 0.319, 0.287], abs=0.004)


@pytest.mark.slow
def test_steady_seldom_loses_to_random_and_hurts_the_player_before_it():
    losses = tally_of(["steady", "random", "random", "random"], range(DEALS)).losses
    rates = [sum(seat) / DEALS for seat in zip(*losses, strict=True)]
    assert rates[0] == pytest.approx(0.024, abs=0.0015)
    assert (rates[1], rates[3]) == pytest.approx((0.25, 0.44), abs=0.006)


def test_the_reference_bots_and_the_shuffle_never_change():
    losses = tally_of(["steady", "random", "random", "steady"], range(1000), seed=2026).losses
    assert [sum(seat) for seat in zip(*losses, strict=True)] == [21, 320, 608, 51]


def test_a_range_gives_the_same_tally_however_it_is_cut():
    bots = ["steady", "random", "random"]
    in_pieces = tally_of(bots, range(301, 500), range(7), range(7, 301))
    assert tally_of(bots, range(500)).to_json() == in_pieces.to_json()


def test_cards_depend_on_the_seed_and_number_and_not_on_the_bots():
    randoms = Series.at_one_table(["random"] * 4, Rules(), 5)
    steadies = Series.at_one_table(["steady"] * 4, Rules(), 5)
    other_seed = Series.at_one_table(["random"] * 4, Rules(), 5 + 2**100)
    assert record_of(randoms, 9).hands == record_of(steadies, 9).hands
    assert (
        len({record_of(series, n).hands for series in (randoms, other_seed) for n in range(50)})
        == 100
    )


def test_the_deal_passes_round_in_the_direction_of_play():
    series = Series.at_one_table(["random"] * 4, Rules(direction="anticlockwise"), 1)
    assert [record_of(series, number).dealer for number in range(5)] == [0, 3, 2, 1, 0]


@pytest.mark.parametrize("rules", RULE_SETS, ids=rules_id)
def test_a_batch_plays_the_deals_that_its_records_show(rules):
    players = players_for(rules)
    series = Series.at_one_table((["steady", "random"] * 8)[:players], rules, 3)
    series.play(range(4))
    compiled = series.tally.losses.tolist()
    losers = Counter((n % players, replay(record_of(series, n)).loser) for n in range(4))
    assert compiled == [[losers[m, s] for s in range(players)] for m in range(players)]


def test_a_python_bot_plays_among_built_in_ones():
    class Lowest:
        def __init__(self):
            self.seats = set()

        def move(self, view):
            self.seats.add(view.seat)
            return min(view.legal_moves)

    bot, deal = Lowest(), Deal.shuffled(4, Rules(take_hand="any_time"), seed=4)
    assert deal.play_out(["steady", bot, "random", "random"]) == deal.loser
    assert bot.seats == {1}
