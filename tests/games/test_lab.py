import pytest

from engine import Rules
from engine.bots import RANDOM
from engine.survey import survey
from games.coach.lab import comparing, experiments
from games.models import Experiment
from tests.league.helpers import edit_league

pytestmark = pytest.mark.django_db


@pytest.fixture
def fewer_deals(monkeypatch):
    monkeypatch.setattr(experiments, "DEALS", 4000)
    monkeypatch.setattr(experiments, "_SEATS_FOR_SKILL", 2000)


def verdicts(findings):
    return {each.key: each.verdict for each in findings}


def test_a_survey_agrees_with_the_figures_in_the_rules():
    found = survey([RANDOM] * 3, Rules(), deals=20_000, seed=1)
    assert found.cards_played.mean() == pytest.approx(66.0, abs=0.3)
    assert ((found.losers - found.dealers) % 3 == 1).mean() == pytest.approx(0.394, abs=0.01)
    assert found.mean_ranks.mean() == pytest.approx(8, abs=0.01)


@pytest.mark.slow
def test_the_same_game_in_a_mirror_shows_no_difference():
    findings = comparing.compare(Rules(), Rules(direction="anticlockwise"), 4)
    assert {*verdicts(findings).values()} == {"Little or no difference"}
    seat = next(each.first for each in findings if each.key == "seat")
    assert seat.low < 1 / 4 <= seat.value


@pytest.mark.postgres
def test_an_answer_is_kept_and_would_be_the_same_if_it_were_not(monkeypatch, fewer_deals):
    first = experiments.figures_for(Rules(), 9)
    Experiment.objects.all().delete()
    assert experiments.figures_for(Rules(), 9) == first
    monkeypatch.delattr(experiments, "_measure")
    assert experiments.figures_for(Rules(), 9) == first
    assert all(each.low < each.value < each.high for each in first.values())


def test_the_rules_page_leads_to_a_comparison_in_the_leagues_words(
    league, host_client, fewer_deals
):
    edit_league(league, rules=Rules(empty_lead="pass"), thulla_word="tochoo")
    address = f"/leagues/{league.slug}/rules/"
    assert f"{address}lab/?trump=thrown" in host_client.get(address).text
    page = host_client.get(f"{address}lab/", {"trump": "thrown", "players": 5})
    assert verdicts(page.context["findings"])["thullas"] == "There are fewer tochoos"
    assert ("counter" in page.text, "master" in page.text) == (True, True)
    assert {*Experiment.objects.values_list("rules", "players")} == {
        ("clockwise even pass off none", 5),
        ("clockwise even pass off thrown", 5),
    }


@pytest.mark.parametrize("asked", [{}, {"players": 2}, {"trump": "hearts"}, {"first_deal": ""}])
def test_a_question_that_makes_no_sense_plays_nothing(league, host_client, asked):
    page = host_client.get(f"/leagues/{league.slug}/rules/lab/", asked)
    assert ("errorlist" in page.text, Experiment.objects.exists()) == (bool(asked), False)
