"""Stories, always worked out from the deals that count. The cache here can be dropped."""

from datetime import date

from league.common.i18n import per_language, say, say_n
from league.common.names import in_words
from league.models import League, Night, Player, Season
from league.realtime import topics
from league.standings import services as standings
from league.standings import who_won
from league.stories import highlights, of_a_night, of_a_player, of_a_season, past_champions
from league.stories import records as record_book
from league.stories.careers import last_milestone
from league.stories.night_context import NightContext
from league.stories.story import Story

MOST_ABOUT_A_NIGHT = 4
_MOST_NAMED = 20


def of_night(night: Night) -> list[Story]:
    return _of_night(night.pk, topics.league_version(night.league_id))


@per_language(maxsize=128)
def _of_night(pk: int, version: str) -> list[Story]:
    """Cached, because everyone at the night asks for them at once."""
    night = Night.objects.select_related("league").filter(pk=pk).first()
    if night is None:
        return []
    found = of_a_night.rules.best_about(NightContext(night), night.league, MOST_ABOUT_A_NIGHT)
    return found + highlights.of_night(night)


def of_player(player: Player) -> list[Story]:
    return _of_player(player, topics.league_version(player.league_id), player.league.tonight())


@per_language(maxsize=128)
def _of_player(player: Player, version: str, today: date) -> list[Story]:
    """Cached, because a player's page needs them three times. A title can come with a new day."""
    context = of_a_player.PlayerContext(player, standings.leaderboard(player.league))
    return of_a_player.rules.all_about(context, player.league)


def of_season(season: Season) -> list[Story]:
    """A season's recap, which is empty until it has a champion."""
    if not (champions := who_won.decide(season).champions):
        return []
    board = standings.leaderboard(season.league, season=season)
    context = of_a_season.SeasonContext(season, board, champions)
    return of_a_season.rules.all_about(context, season.league)


def records(league: League, season: Season | None = None) -> list[Story]:
    return list(record_book.of(standings.leaderboard(league, season=season)))


def hall_of_fame(league: League) -> list[Story]:
    """Every season's champions, and those who have reached the highest milestone so far."""
    found = [
        Story("🏆", in_words(won), tuple(won), say("Champion of {season}", season=season))
        for season, won in past_champions.of(league)
    ]
    board = standings.leaderboard(league)
    played = {row.who: row.deals for row in board.ranking}
    if deals := last_milestone(max(played.values(), default=0)):
        reached = (who for who in played if played[who] >= deals)
        players = sorted(reached, key=lambda who: (-played[who], who.key))
        heading = say("Played {deals} deals or more", deals=f"{deals:,}")
        found.append(Story("🎖️", _first_few(players), tuple(players), heading))
    return found


def _first_few(players: list[Player]) -> str:
    named, others = players[:_MOST_NAMED], len(players[_MOST_NAMED:])
    if not others:
        return in_words(named)
    return in_words([*named, say_n("{count} more player", "{count} more players", others)])
