from league.common import prepared
from league.models import Player
from tests.league.helpers import new_league


@prepared.objects
def among(league, players, left_out):
    found = Player.objects.filter(league=league, pk__in=players)
    return found.exclude(pk=left_out) if left_out else found


@prepared.rows
def names(players):
    return Player.objects.filter(pk__in=players, is_retired=False).values_list("name")


def test_each_call_is_answered_for_its_own_ids(league, family):
    anu, bilal, dev = (family[each] for each in "ABD")
    assert among(league.pk, [anu.pk, dev.pk], None) == [anu, dev]
    assert among(league.pk, [bilal.pk, dev.pk], None) == [bilal, dev]
    assert among(league.pk, [anu.pk, bilal.pk, dev.pk], bilal.pk) == [anu, dev]
    assert among(new_league("Others").pk, [anu.pk, dev.pk], None) == []
    assert names({dev.pk}) == [("Dev",)]


def test_an_empty_list_asks_nothing(db, django_assert_num_queries):
    with django_assert_num_queries(0):
        assert names([]) == []
