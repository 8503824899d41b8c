import pytest

from games.online_nights import screen_state
from tests.games.online_nights.helpers import Screen, finish, rooms_of, under_way
from tests.league.helpers import some

pytestmark = pytest.mark.slow


def test_a_watcher_sees_who_lost_before_being_taken_to_another_table(league, family, clock):
    night, _ = under_way(league, some(family, "ABCDEFGHI"), most_tables=3)
    (first, second, third), watcher = rooms_of(night), Screen(night, family["J"]).open()
    finish(first)
    assert (watcher.view()["room"], watcher.view()["loser"] is None) == (first.pk, False)
    moves_on_at = screen_state.read(night.pk, screen_state.Viewer(), {}).moves_on_at(clock.now)
    clock.passes(screen_state.SECONDS_TO_SEE_WHO_LOST)
    assert (watcher.view()["room"], clock.now) == (second.pk, moves_on_at)
    for room in (third, second):
        finish(room)
        clock.passes(60)
    assert watcher.view()["room"] == second.pk


def test_a_deal_with_a_bot_is_news_although_it_does_not_count(league, family):
    night, screens = under_way(league, some(family, "AB"))
    watcher = Screen(night, family["C"]).open()
    watcher.view()
    finish(rooms_of(night)[0])
    assert "still playing" not in screens["A"].words()
