import pytest

from league.leagues import services as leagues
from league.players import links
from league.players import services as players

each_way_to_end_a_link = pytest.mark.parametrize(
    "shut_out",
    [
        lambda player: links.replace(player=player),
        lambda player: players.make_anonymous(player=player),
        lambda player: leagues.replace_every_link(league=player.league),
        lambda player: leagues.delete(league=player.league),
    ],
    ids=["replaced", "anonymous", "every link replaced", "league deleted"],
)
