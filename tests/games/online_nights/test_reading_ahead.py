import pytest

from games.online_nights import runner, screen_state
from games.rooms import room_cache, table_json
from games.rooms.snapshot import RoomSnapshot
from league.realtime import topics
from tests.games.online_nights.helpers import finish, on_turn, rooms_of, step, under_way
from tests.league.helpers import some

pytestmark = pytest.mark.slow


def test_a_nights_rooms_are_read_together_and_are_the_same_as_when_read_alone(
    league, family, clock, django_assert_num_queries
):
    night, screens = under_way(league, some(family, "ABCDEFGHI"), most_tables=3, deals_a_stage=2)
    rooms = rooms_of(night)
    finish(rooms[0])
    step(night, clock, runner.SECONDS_BETWEEN_DEALS)
    finish(rooms[1])
    on_turn(screens).move()
    topics.announce(topics.whole_night(night.pk))

    screen_state.read(night.pk, screen_state.Viewer(), {})
    with django_assert_num_queries(len(rooms)):  # only each room's versions
        together = [room_cache.read(room.code) for room in rooms]
        assert not any(state.snapshot.is_round_over for state in together)
    assert [state.snapshot.deal.number for state in together] == [2, 1, 1]

    for state in together:
        alone = room_cache._state(RoomSnapshot.of(state.snapshot.room.code), "")
        assert state.moves == alone.moves
        for participant in state.snapshot.lineup:
            shown = table_json.for_page(state, participant, clock.now)
            assert shown == table_json.for_page(alone, participant, clock.now)
