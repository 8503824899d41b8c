"""Who plays for a season's title, and how they are seeded. `who_won` says who won it."""

from collections.abc import Collection

from league.models import Night, Player, Season
from league.standings import services as standings


def finals_night(season: Season) -> Night | None:
    return season.league.nights.filter(finals_of=season).first()


def ranks(season: Season) -> dict[Player, int]:
    """The rank of each ranked player, best first."""
    rows = standings.leaderboard(season.league, season=season).ranking
    return {row.who: row.rank for row in rows if row.rank}


def seeded(season: Season, players: Collection[Player]) -> list[Player]:
    """By rank, and then by who joined the league first: a name must never decide."""
    rank = ranks(season)
    return sorted(players, key=lambda each: (rank.get(each, len(rank) + 1), each.pk))


def took_part(season: Season) -> list[Player]:
    """The players of the season's finals, once those have begun."""
    night = finals_night(season)
    if night is None or night.is_planned:
        return []
    return seeded(season, list(Player.objects.filter(attendances__night=night)))


def can_play(player: Player) -> bool:
    return not (player.is_retired or player.is_anonymous)


def above_the_cut(season: Season, *, without: Collection[Player] = ()) -> list[Player]:
    """The finalists, best first, with all who tie for the last place.

    Others move up for anyone who is retired, anonymous or in `without`.

    Once the finals have begun, it is those who took part, whoever retires afterwards.
    """
    if not season.finals_places:
        return []
    if finalists := took_part(season):
        return finalists
    rank = ranks(season)
    able = [each for each in rank if can_play(each) and each not in without]
    last = max((rank[each] for each in able[: season.finals_places]), default=0)
    return seeded(season, [each for each in able if rank[each] <= last])
