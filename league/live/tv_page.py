"""The TV's page. It never scrolls, so long lists are shown one screenful after another."""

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
from league.live import tv_race
from league.live.loser_banner import banner_for
from league.live.snapshots import NightResults, NightSnapshot
from league.models import Night
from league.nights import night_state
from league.realtime.parts import Part, requested_part
from league.realtime.subscriptions import Priority

T = TypeVar("T")

SECONDS_A_SCREEN = 8
TABLES_A_SCREEN = 2
ROWS_A_SCREEN = 12
# With the standings beside them, and with the whole screen.
NAMES_A_SCREEN, NAMES_ALONE = 45, 75
SITTING_OUT_A_SCREEN = 4


class _Carousel:
    """Chooses which page of each list to show, from the time of day."""

    def __init__(self) -> None:
        turn, elapsed = divmod(time(), SECONDS_A_SCREEN)
        self._turn, self._seconds_left = int(turn), SECONDS_A_SCREEN - elapsed
        self.labels: list[str] = []

    def current_page(self, name: str, items: Sequence[T], most: int) -> Sequence[T]:
        screens = max(ceil(len(items) / most), 1)
        size, screen = ceil(len(items) / screens), self._turn % screens
        if screens > 1:
            self.labels.append(f"{name} {screen + 1}/{screens}")
        return items[screen * size : (screen + 1) * size]

    @property
    def seconds_left(self) -> float:
        return self._seconds_left if self.labels else 0


@require_safe
@never_cache
def detail(request: HttpRequest, token: str) -> HttpResponse:
    found = get_object_or_404(Night, tv_token=token)
    snapshot, carousel = NightSnapshot(league=found.league_id, night=found.pk), _Carousel()
    night, results = snapshot.night, snapshot.results
    # Use the league's language, because nobody sets the language of a TV's browser.
    translation.activate(night.league.language)
    context = snapshot.context() | _screen(results, carousel)
    part = Part(
        "tv", snapshot.results_versions, Priority.FIRST, rests=0.5, expires=carousel.seconds_left
    )
    losses = Counter({row.who.pk: row.losses for row in results.standings})
    context |= {
        "screen_labels": carousel.labels,
        "has_losses_by_a_bot": any(row.figure.left_to_a_bot for row in results.standings),
        "part": part,
        "loser_banner": banner_for(results.last_deal, losses),
    }
    template = "league/live/_tv.html" if requested_part(request) else "league/live/tv.html"
    return render(request, template, context)


def _screen(results: NightResults, carousel: _Carousel) -> dict[str, Any]:
    night, seating = results.night, results.seating
    is_playing = seating.round is not None and not night.is_closed
    if is_playing and seating.is_one_table:
        (state,) = results.tables
        sitting_out = carousel.current_page(
            say("Sitting out"), seating.sitting_out, SITTING_OUT_A_SCREEN
        )
        return {
            "state": state,
            "lanes": tv_race.lanes(seating.tallied(), state.seated),
            "sitting_out": sitting_out,
        }
    context: dict[str, Any] = {
        "rows": carousel.current_page(say("Standings"), results.standings, ROWS_A_SCREEN)
    }
    if not (is_playing and seating.round):
        return context
    if seating.is_hall and not night.shows_codes:
        names_only = not results.standings and len(seating.a_to_z) > NAMES_A_SCREEN
        names = carousel.current_page(
            say("Names"), seating.a_to_z, NAMES_ALONE if names_only else NAMES_A_SCREEN
        )
        return context | {"a_to_z": names, "names_only": names_only}
    return context | {
        "tables": night_state.states(
            seating.round, carousel.current_page(say("Tables"), seating.tables, TABLES_A_SCREEN)
        ),
        "sitting_out": carousel.current_page(
            say("Sitting out"), seating.sitting_out, SITTING_OUT_A_SCREEN
        ),
    }
