"""Whose name is whose, through merges, renames and undos."""

from itertools import permutations

import pytest
from django.urls import reverse

from league.common.names import parse_names
from league.models import Merge, Player
from league.players import services as players
from league.players.merges import services as merges
from tests.getaway.test_moving import moved
from tests.league.helpers import edit_player

pytestmark = [pytest.mark.django_db, pytest.mark.postgres]


def names(family, who):
    return [str(Player.objects.get(pk=family[each].pk)) for each in who]


def merge(family, source, target):
    return merges.merge(source=family[source], target=family[target])


@pytest.mark.parametrize(
    ("renames", "target_ends_as"),
    [(["Anu"], "Dev"), (["Anu", "Dev"], "Dev"), (["Anu", "Annie"], "Annie"), (["Devi"], "Devi")],
)
def test_undoing_a_merge_gives_the_source_its_own_name(league, family, renames, target_ends_as):
    made = merge(family, "A", "D")
    for name in renames:
        edit_player(family["D"], name=name)
        assert names(family, "D") == [name]
        assert players.add(league=league, names=parse_names("Anu")).known == [family["D"]]
    merges.undo(merge=made)
    assert names(family, "AD") == ["Anu", target_ends_as]


def test_the_page_names_both_as_they_now_are(league, family, host_client):
    made = merge(family, "A", "D")
    edit_player(family["D"], name="Anu")
    edit_player(family["D"], is_guest=True)
    answer = host_client.post(reverse("undo-merge", args=[league.slug, made.pk]), follow=True)
    assert "Anu and Dev are two players again" in answer.text


@pytest.mark.parametrize("order", list(permutations(range(2))))
def test_two_merged_names_taken_in_turn_both_go_back(family, order):
    made = [merge(family, "A", "D"), merge(family, "B", "D")]
    for name in ("Anu", "Bilal"):
        edit_player(family["D"], name=name)
    for index in order:
        merges.undo(merge=made[index])
    assert names(family, "ABD") == ["Anu", "Bilal", "Dev"]


@pytest.mark.parametrize("first", ["Anu", "Bilal"])
@pytest.mark.parametrize("second", ["Anu", "Bilal", "Chandra"])
def test_names_go_back_along_a_chain_of_merges(family, first, second):
    inner = merge(family, "A", "B")
    edit_player(family["B"], name=first)
    outer = merge(family, "B", "C")
    edit_player(family["C"], name=second)
    merges.undo(merge=outer)
    assert names(family, "C") == ["Chandra"]
    merges.undo(merge=inner)
    assert names(family, "ABC") == ["Anu", "Bilal", "Chandra"]


def test_the_name_goes_back_in_a_league_that_has_moved(league, family):
    merge(family, "A", "D")
    edit_player(family["D"], name="Anu")
    made = Merge.objects.get(source__league=moved(league))
    merges.undo(merge=made)
    assert (made.source.name, made.target.name) == ("Anu", "Dev")
