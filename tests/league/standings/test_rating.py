import numpy as np
import pytest

from league.standings import luck, rating
from league.standings import services as standings
from league.standings.deal_arrays import DealArrays
from tests.league.helpers import words
from tests.league.imports.helpers import GRID, bring_in


def arrays(deals):
    """Each deal is its loser and its players."""
    return DealArrays.from_deals(
        days=np.zeros(len(deals), int),
        ids=np.arange(len(deals)),
        sizes=np.array([len(players) for _, players in deals]),
        losers=np.array([loser for loser, _ in deals]),
        players=np.concatenate([players for _, players in deals]),
        online=np.zeros(len(deals), int),
        nights=np.zeros(len(deals), int),
    )


def at_one_table(*losses):
    everyone = range(len(losses))
    return rating.fit(arrays([(who, everyone) for who in everyone for _ in range(losses[who])]))


def simulate(chance, weights, deals, sizes):
    """Random tables, at which each player's chance to lose is in proportion to their weight."""
    seats = chance.random((deals, len(weights))).argsort()
    sizes, running_totals = chance.choice(sizes, deals), weights[seats].cumsum(axis=1)
    draws = chance.random(deals) * running_totals[range(deals), sizes - 1]
    losers = seats[range(deals), (running_totals < draws[:, None]).sum(axis=1)]
    return [(loser, row[:size]) for loser, row, size in zip(losers, seats, sizes, strict=True)]


def test_one_who_lost_none_of_a_hundred_is_told_so():
    low, _, high = at_one_table(0, 33, 33, 34)[0]
    assert low < 0.005
    assert 0.02 < high < 0.07


def test_a_child_who_lost_thirty_of_forty_is_told_so():
    low, chance, high = at_one_table(30, 3, 3, 4)[0]
    assert (0.52 < low < 0.62, 0.68 < chance < 0.76, 0.84 < high < 0.9) == (True, True, True)


@pytest.mark.slow
def test_the_same_results_say_more_in_a_league_whose_players_differ():
    alike, unlike = (at_one_table(4, *others) for others in ([10, 11] * 5, [1, 20] * 5))
    assert unlike[0].chance + 0.04 < alike[0].chance < 0.25


def test_losses_among_the_strong_count_for_less():
    # 0 and 1 each lose half of theirs: 0 beside the strong 2, and 1 beside the weak 3.
    deals = [(0, [0, 2]), (2, [0, 2]), (1, [1, 3]), (3, [1, 3]), *[(3, [2, 3])] * 4, (2, [2, 3])]
    ratings = rating.fit(arrays(deals * 40))
    assert ratings[0].high < ratings[1].low


@pytest.mark.slow
def test_the_order_of_entry_makes_no_difference():
    deals = simulate(np.random.default_rng(1), np.linspace(0.5, 2, 9), 200, [3, 4, 6])
    backwards = [(loser, players[::-1]) for loser, players in deals[::-1]]
    forwards, backwards = (rating.fit(arrays(each)) for each in (deals, backwards))
    assert np.array([*forwards.values()]) == pytest.approx(np.array([*backwards.values()]))


def test_one_who_always_loses_does_not_break_the_fit():
    ratings = rating.fit(arrays([(0, range(16))] * 5000))
    assert ratings[0].low > 0.99
    assert ratings[1] == pytest.approx(ratings[2])


@pytest.mark.parametrize("rate", [0.05, 0.1, 0.25, 0.4, 0.6])
@pytest.mark.parametrize(
    ("players", "deals", "sizes", "spread"), [(4, 40, [4], 0), (10, 200, [3, 4, 5, 6], 0.4)]
)
@pytest.mark.slow
def test_the_range_holds_a_fixed_true_rate_and_is_not_idly_wide(
    rate, players, deals, sizes, spread
):
    chance, ranges = np.random.default_rng(players), []
    for _ in range(150):
        others = np.exp(chance.normal(0, spread, players - 1))
        weights = np.array([3 * others.mean() * rate / (1 - rate), *others])
        ranges.append(rating.fit(arrays(simulate(chance, weights, deals, sizes)))[0])
    assert np.mean([each.low <= rate <= each.high for each in ranges]) >= 0.92
    textbook = 2 * 1.96 * np.sqrt(rate * (1 - rate) / (deals * np.mean(sizes) / players))
    assert np.mean([each.high - each.low for each in ranges]) < 1.6 * textbook


@pytest.mark.django_db
@pytest.mark.slow
def test_the_page_calls_twelve_deals_luck_and_hundreds_skill(league, host_client):
    bring_in(league, GRID)
    page = words(host_client.get("/leagues/family/luck/"))
    assert "Sam: too soon to say" in page
    assert (page.count("The gap to Sam could be luck."), "more than luck" in page) == (5, False)

    bring_in(league, "Ravi,Meera,Sam\n" + "1,0,0\n0,1,0\n" * 100)
    page = words(host_client.get("/leagues/family/luck/"))
    assert "Sam: it is skill" in page
    assert "Behind Sam by more than luck." in page


@pytest.mark.slow
def test_the_range_holds_for_two_groups_that_have_hardly_met():
    chance, holds = np.random.default_rng(0), []
    for _ in range(60):
        weights = np.exp(chance.normal(0, 0.3, 8) + np.repeat([chance.normal(0, 0.7), 0], 4))
        abroad = [(lost + 4, table + 4) for lost, table in simulate(chance, weights[4:], 200, [4])]
        deals = simulate(chance, weights[:4], 200, [4]) + abroad + simulate(chance, weights, 4, [4])
        low, _, high = rating.fit(arrays(deals))[0]
        holds.append(low <= weights[0] / (weights[0] + 3 * weights[1:].mean()) <= high)
    assert np.mean(holds) >= 0.9


def test_the_chances_of_each_number_of_losses_are_exact():
    by_hand = np.convolve(np.convolve([2 / 3, 1 / 3], [2 / 3, 1 / 3]), [0.8, 0.2])
    assert luck.chances_of_losses({3: 2, 5: 1}) == pytest.approx(by_hand)


@pytest.mark.parametrize(
    ("losses", "certainty", "is_better"),
    [
        ((0, 4, 0, 0), "too few deals", True),
        ((4, 0, 0, 0), "too few deals", False),
        ((0, 4, 4, 4), "unsure", True),
        ((4, 4, 4, 4), "luck", False),
        ((33, 52, 52, 52, 52, 53, 53, 53), "probable", True),
        ((0, 33, 33, 34), "sure", True),
        ((30, 3, 3, 4), "sure", False),
    ],
)
def test_the_judgement_fits_the_count_beside_it(losses, certainty, is_better):
    judgement = luck.judge(losses[0], {len(losses): sum(losses)}, at_one_table(*losses)[0])
    assert judgement == (certainty, is_better)


def luck_page(client, league, name):
    return words(client.get(f"/leagues/family/luck/?player={league.players.get(name=name).pk}"))


@pytest.mark.django_db
@pytest.mark.slow
def test_four_deals_among_strong_players_are_not_called_skill(league, host_client):
    rows = ["Anu/Bilal/Dev/Sam,Sam"] * 100 + ["Anu/Bilal/Dev/Zoya,Anu"] * 2
    rows += ["Anu/Bilal/Dev/Zoya,Bilal", "Anu/Bilal/Dev/Zoya,Dev"]
    bring_in(league, "\n".join(["Players,Loser", *rows]))
    page = luck_page(host_client, league, "Zoya")
    assert "too soon to say All time Zoya lost 0 of 4, and an average player would lose 1." in page
    assert standings.leaderboard(league).ratings[league.players.get(name="Zoya").pk].could_be_luck


@pytest.mark.django_db
@pytest.mark.slow
def test_33_of_400_where_50_is_usual_is_not_called_ordinary(league, host_client):
    names = ["Anu", "Bilal", "Chandra", "Dev", "Esha", "Farah", "Gita", "Hari"]
    losers = np.repeat(names, [33, 52, 52, 52, 52, 53, 53, 53])
    bring_in(league, "\n".join(["Players,Loser", *(f"{'/'.join(names)},{n}" for n in losers)]))
    page = luck_page(host_client, league, "Anu")
    assert "Anu: it is probably skill All time Anu lost 33 of 400, and an average player" in page
    assert "could do the same" in luck_page(host_client, league, "Bilal")
