"""The TV: one screenful, which takes turns through whatever does not fit."""

from collections import Counter
from collections.abc import Sequence
from math import ceil
from time import time
from typing import Any, TypeVar

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import translation
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from league.common.i18n import say
from league.live import race
from league.live.snapshots import NightResults, NightSnapshot
from league.models import Night
from league.nights import hall
from league.realtime.parts import Part, requested_part
from league.realtime.subscriptions import Priority

T = TypeVar("T")

SECONDS_A_SCREEN = 8
TABLES_A_SCREEN = 2
ROWS_A_SCREEN = 12
# Beside the standings, and before there are any.
NAMES_A_SCREEN, NAMES_ALONE = 45, 75
RESTING_A_SCREEN = 4


class _Turns:
    def __init__(self) -> None:
        turn, gone = divmod(time(), SECONDS_A_SCREEN)
        self._turn, self._seconds_left = int(turn), SECONDS_A_SCREEN - gone
        self.labels: list[str] = []

    def share(self, name: str, items: Sequence[T], most: int) -> Sequence[T]:
        """The part of a long list whose turn it is."""
        screens = max(ceil(len(items) / most), 1)
        size, screen = ceil(len(items) / screens), self._turn % screens
        self.labels += [f"{name} {screen + 1}/{screens}"] * (screens > 1)
        return items[screen * size : (screen + 1) * size]

    @property
    def seconds_left(self) -> float:
        return self._seconds_left if self.labels else 0


@require_safe
@never_cache
def detail(request: HttpRequest, token: str) -> HttpResponse:
    found = get_object_or_404(Night, tv_token=token)
    snapshot, turns = NightSnapshot(league=found.league_id, night=found.pk), _Turns()
    night, tonight = snapshot.night, snapshot.results
    # The whole room reads it, and nobody chose its browser's language.
    translation.activate(night.league.language)
    context = snapshot.context() | _screen(tonight, turns)
    part = Part("tv", snapshot.of_results, Priority.FIRST, rests=0.5, expires=turns.seconds_left)
    losses = Counter({row.who.pk: row.losses for row in tonight.standings})
    context |= {
        "turns": turns.labels,
        "part": part,
        "losers_moment": race.banner_for(tonight.last_deal, losses),
    }
    return render(
        request, f"league/live/{'_tv' if requested_part(request) else 'tv'}.html", context
    )


def _screen(tonight: NightResults, turns: _Turns) -> dict[str, Any]:
    night, places = tonight.night, tonight.places
    is_playing = places.round is not None and not night.is_closed
    if is_playing and places.is_one_table:
        (state,) = tonight.tables
        resting = turns.share(say("Sitting out"), places.sitting_out, RESTING_A_SCREEN)
        return {
            "state": state,
            "lanes": race.lanes(places.tallied(), state.seated),
            "sitting_out": resting,
        }
    context: dict[str, Any] = {
        "rows": turns.share(say("Standings"), tonight.standings, ROWS_A_SCREEN)
    }
    if not (is_playing and places.round):
        return context
    if places.is_hall and not night.shows_codes:
        names_only = not tonight.standings and len(places.a_to_z) > NAMES_A_SCREEN
        names = turns.share(
            say("Names"), places.a_to_z, NAMES_ALONE if names_only else NAMES_A_SCREEN
        )
        return context | {"a_to_z": names, "names_only": names_only}
    return context | {
        "tables": hall.states(
            places.round, turns.share(say("Tables"), places.tables, TABLES_A_SCREEN)
        ),
        "sitting_out": turns.share(say("Sitting out"), places.sitting_out, RESTING_A_SCREEN),
    }
