"""How a season ends: who is above the cut, and who is its champion."""

from collections.abc import Collection

from league.models import Night, Player, Report, Season
from league.standings import services as standings


def finals_night(season: Season) -> Night | None:
    return season.league.nights.filter(finals_of=season).first()


def seeded(season: Season, players: Collection[Player]) -> list[Player]:
    """In the order of the standings. Anyone who is not in them comes last."""
    order = {row.who: place for place, row in enumerate(_rows(season))}
    return sorted(players, key=lambda player: order.get(player, len(order)))


def above_the_cut(season: Season, *, without: Collection[Player] = ()) -> list[Player]:
    """Best first, with all who are level for the last place. Others move up for any who are out."""
    able = [
        row
        for row in _rows(season)
        if row.rank and not row.who.is_retired and row.who not in without
    ]
    places = able[: season.finals_places or 0]
    last = (places[-1].rank or 0) if places else 0
    return [row.who for row in able if (row.rank or 0) <= last]


def champions(season: Season) -> list[Player]:
    """Nobody, until it is decided."""
    waiting = Report.objects.waiting().values("table__night")
    if any(each.season() == season for each in season.league.nights.filter(pk__in=waiting)):
        return []
    if not season.finals_places:
        return standings.board(season.league, season=season).leaders if season.is_over else []
    night = finals_night(season)
    if not (night and night.is_closed):
        return []
    if night.is_knockout and not night.deals.counted().filter(round__is_final=True).exists():
        return []
    # A tie that was not played off goes to the higher seed.
    return seeded(season, standings.board(season.league, night=night).leaders)[:1]


def _rows(season: Season) -> standings.Rows:
    return standings.board(season.league, season=season).ranking
