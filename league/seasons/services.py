from dataclasses import dataclass
from datetime import date

from league.common.details import Details, assign
from league.common.errors import Refusal
from league.common.names import in_words, reads_the_same
from league.models import League, Season
from league.nights.changing import changing


@dataclass(frozen=True, kw_only=True)
class SeasonDetails(Details):
    name: str
    starts_on: date
    ends_on: date


def save(*, season: Season, details: SeasonDetails) -> Season:
    """`season` may be new."""
    if details.ends_on < details.starts_on:
        raise Refusal("A season cannot end before it starts.", field="ends_on")
    with changing(season.league):
        others = season.league.seasons.exclude(pk=season.pk)
        if any(reads_the_same(other.name, details.name) for other in others):
            raise Refusal(f"There is already a season called {details.name}.", field="name")
        assign(season, vars(details))
        season.save()
    return season


def named(league: League, name: str) -> Season:
    seasons = list(league.seasons.all())
    for season in seasons:
        if reads_the_same(season.name, name):
            return season
    raise Refusal(f"{league} has no season {name}. Its seasons are: {in_words(seasons) or 'none'}.")
