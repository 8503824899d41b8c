"""Reading what has been added up for a tournament so far."""

from collections.abc import Sequence

from engine.tally import Tally
from games.models import Entry, Tournament
from games.tournaments.statistics.analysis import Analysis


def tally_of(tournament: Tournament) -> Tally:
    if tournament.tally is None:
        return Tally.empty(len(tournament.orders), tournament.table_size)
    return Tally.from_json(tournament.tally)


def analyse(tournament: Tournament, entries: Sequence[Entry]) -> Analysis:
    return Analysis(
        tournament.orders,
        tally_of(tournament),
        bots=len(entries),
        step=tournament.rules.step,
        withdrawn=[entry.number for entry in entries if entry.is_withdrawn],
    )
