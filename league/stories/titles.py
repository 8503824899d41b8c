"""Who has won each season."""

from collections.abc import Hashable
from functools import lru_cache

from league.models import League, Player, Report, Season
from league.news import topics
from league.standings import services as standings
from league.standings import title


def of(league: League) -> list[tuple[Season, list[Player]]]:
    """The latest first. Tonight's results do not send an old season to be worked out again."""
    chronicle = standings.board(league).chronicle
    last_day = max(chronicle.last_day.days, default=None)
    finals = {night.finals_of_id: night for night in league.nights.exclude(finals_of=None)}
    whole, any_change = topics.whole_league(league.pk), topics.in_league(league.pk)
    versions = topics.versions(
        [whole, any_change, *(topics.in_night(n.pk) for n in finals.values())]
    )
    waiting = Report.objects.waiting().filter(table__night__league=league)
    unsettled = set(waiting.values_list("table__night__date", flat=True))

    def as_of(season: Season) -> Hashable:
        night = finals.get(season.pk)
        ends_on = max(season.ends_on, night.date) if night else season.ends_on
        if not last_day or last_day <= ends_on or any(day <= ends_on for day in unsettled):
            return versions[any_change]
        return chronicle.past, versions[whole], night and versions[topics.in_night(night.pk)]

    may_be_decided = (s for s in league.seasons.all() if s.is_over or s.pk in finals)
    won = ((season, _champions(season, as_of(season))) for season in may_be_decided)
    return [(season, champions) for season, champions in won if champions]


@lru_cache(maxsize=256)
def _champions(season: Season, as_of: Hashable) -> list[Player]:
    return title.champions(season)
