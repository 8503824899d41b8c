"""Builds the seating planner's input from a night."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from math import ceil
from secrets import randbits

from engine.rules import MAX_PLAYERS_WITH_ONE_PACK, MIN_PLAYERS
from league.models import Night, Player, Seat
from league.nights.rounds import seats
from league.seating import Seating, SeatingRequest, most_at_a_table, suggest_tables
from league.standings import services as standings


def seating_request(
    night: Night, players: Sequence[Player], rounds: int, fixed: Sequence[Seating]
) -> SeatingRequest:
    """`fixed` are future rounds whose seating is already decided."""
    tables, chairs = tables_and_chairs(night, len(players))
    return SeatingRequest(
        players=[player.pk for player in players],
        tables=tables,
        chairs=chairs,
        rounds=rounds,
        played=[*map(seats.read, night.started_rounds()), *fixed],
        earlier=_earlier_tables(night),
        wishes=night.planner_wishes(),
        ranking=_ranking(night, players) if night.format == Night.Format.SWISS else (),
        seed=randbits(63),
    )


def tables_and_chairs(night: Night, players: int) -> tuple[int, int]:
    """How many tables to use, and the most chairs at each."""
    chairs = night.chairs
    tables = night.most_tables or max(suggest_tables(players), ceil(players / (chairs or players)))
    if night.is_knockout and players > tables * most_at_a_table(tables):
        tables = ceil(players / MAX_PLAYERS_WITH_ONE_PACK)
    tables = min(tables, players // MIN_PLAYERS)
    most = most_at_a_table(tables)
    return tables, min(chairs or most, most)


def _ranking(night: Night, players: Sequence[Player]) -> list[int]:
    """Order by tonight's score, then by the season's. A player with no deals counts as average."""
    measures = [
        {row.who: row.score for row in rows if row.deals}
        for rows in (standings.of_night(night), standings.of_league(night.league, night.season()))
    ]
    # Ties go by id, so that a player's name never decides their table.
    best_first = sorted(players, key=lambda who: [*(each.get(who, 1) for each in measures), who.pk])
    return [player.pk for player in best_first]


def _earlier_tables(night: Night) -> list[list[int]]:
    season = night.season()
    since = season.starts_on if season else night.date - timedelta(days=365)
    others = night.league.nights.filter(date__range=(since, night.date)).exclude(pk=night.pk)
    earlier = Seat.objects.filter(
        round__night__in=others, round__started_at__isnull=False, table__isnull=False
    )
    tables = defaultdict(list)
    for round, table, player in earlier.values_list("round", "table", "player"):
        tables[round, table].append(player)
    return list(tables.values())
