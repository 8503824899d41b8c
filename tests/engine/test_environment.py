import re

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from engine import Card, Deal, EngineError, Rules
from engine.environment import env
from engine.observing import MOVES, Row, observe
from tests.engine.test_view import after_a_thulla
from tests.site import ROOT

BUSY = Rules(take_hand="any_time", empty_lead="take_card", trump="thrown")
# It advises against masks in the observation, though its own card games have them.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.mark.parametrize(
    "table", [{}, {"players": 9, "rules": BUSY}, {"bots": {0: "steady", 2: "counter"}}], ids=str
)
def test_it_passes_the_librarys_own_tests(table):
    tried = env(**table, render_mode="ansi")
    for number, agent in enumerate(tried.possible_agents):
        tried.action_space(agent).seed(number)
    api_test(tried, num_cycles=200)
    seed_test(lambda: env(**table), num_cycles=50)


def test_an_episode_is_a_deal_whose_loser_pays_the_others():
    table, paid = env(), {}
    table.reset(seed=7)
    assert table.deal.hands == Deal.shuffled(4, seed=7).hands
    for agent in table.agent_iter():
        seen, paid[agent], is_over, _, _ = table.last()
        legal = np.flatnonzero(seen["action_mask"])
        assert {MOVES[each] for each in legal} == set(table.deal.legal_moves)
        table.step(None if is_over else legal[0])
    assert (paid.pop(f"player_{table.deal.loser}"), list(paid.values())) == (-1, [1 / 3] * 3)


def test_a_wrong_action_or_table_is_refused_with_its_cause():
    table = env()
    table.reset(seed=1)
    for action, cause in [(-1, "from 0 to 53"), (53, "cannot take now")]:
        with pytest.raises(EngineError, match=cause):
            table.step(action)
    with pytest.raises(EngineError, match="no bot called"):
        env(bots={1: "clever"})


def test_a_row_says_what_is_known_of_its_card():
    rows = dict(zip(MOVES, observe(after_a_thulla().view(0)), strict=True))
    five = rows[Card.parse("5S")]
    assert (five.held, five.is_leading, five.next_is_void, five.later_is_void) == (1, 1, 1, 1)
    assert (five.rank, five.lower_outside, five.higher_outside) == (3 / 12, 3 / 13, 9 / 13)
    assert (rows[Card.parse("2H")].next_is_void, rows["take"].is_take) == (0, 1)


def test_the_docs_have_every_column_in_its_place():
    text = (ROOT / "docs/training-a-bot.md").read_text()
    documented = re.findall(r"`(\w+)`", "".join(re.findall(r"(?m)^\| \d[^|]*\|([^|]*)", text)))
    assert documented == list(Row._fields)
