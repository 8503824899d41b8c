"""What an organiser's controls show: the tables that a round is waiting for, and the buttons."""

from typing import Any, NamedTuple

from django.urls import reverse

from games.models import Participant
from games.online_nights import progress
from games.rooms import delays, room_cache
from league.models import Night, Round, Table
from league.nights.online import services as controls
from league.nights.rounds import seats
from league.realtime import topics
from league.realtime.parts import Part

MOST_LISTED = 8
# How often an organiser's list of unfinished tables is refreshed. It changes with every card.
_SECONDS_BETWEEN_REFRESHES = 5


class Unfinished(NamedTuple):
    table: Table
    played: int
    is_online: bool
    # Whose turn it is, if a deal is under way online, and for how long it has been.
    awaited: Participant | None = None
    seconds: int = 0


def length_of(night: Night, round: Round | None) -> str:
    """The night's length as a button saw it, so that it adds neither twice nor to a later round."""
    return f"{round.pk} {round.deals_a_table} {night.round_count}" if round else ""


def context(night: Night) -> dict[str, Any]:
    """The controls are a live part of the screen and of the night's page."""
    versions = topics.versions([topics.whole_night(night.pk)])
    night = Night.objects.select_related("league").get(pk=night.pk)
    round = night.current_round()
    tables, more = _unfinished_tables(round) if round and not night.is_closed else ([], 0)
    source = reverse("night-controls", args=[night.pk])
    return {
        "night": night,
        "round": round,
        "length": length_of(night, round),
        "unfinished": tables,
        "more_unfinished": more,
        "has_a_last_round": controls.has_a_last_round(night),
        "controls_part": Part(
            "controls", versions, expires=_SECONDS_BETWEEN_REFRESHES, source=source
        ),
    }


def _unfinished_tables(round: Round) -> tuple[list[Unfinished], int]:
    """Those that are furthest behind, and how many more there are."""
    played, length = progress.deals_played(round), round.deals_a_table
    under_way = progress.deals_under_way(round).filter(room__round=round)
    moved_at = progress.last_activity(under_way)
    codes = dict(under_way.values_list("room__table", "room__code"))
    tables = [each for each in seats.by_table(round) if length and played[each.number] < length]
    tables.sort(key=lambda each: (played[each.number], moved_at.get(codes.get(each.pk, ""), 0)))
    listed = [
        _with_turn(
            Unfinished(each, played[each.number], round.is_online_at(each)), codes.get(each.pk)
        )
        for each in sorted(tables[:MOST_LISTED], key=lambda each: each.number)
    ]
    return listed, len(tables) - len(listed)


def _with_turn(table: Unfinished, code: str | None) -> Unfinished:
    state = room_cache.read(code) if code else None
    if state is None or state.turn is None:
        return table
    seconds = max(round(delays.now() - state.waited_since), 0)
    return table._replace(awaited=state.snapshot.lineup[state.turn], seconds=seconds)
