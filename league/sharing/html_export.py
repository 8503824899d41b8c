"""A league as one HTML file, which opens with no server and no script."""

from collections.abc import Iterator
from datetime import date

from django.template.loader import render_to_string
from django.utils.safestring import mark_safe

from league.common import static_files
from league.common.i18n import per_language
from league.models import League, Season
from league.nights import selectors
from league.realtime import topics
from league.sharing import embedded_fonts, share_cards
from league.sharing.share_cards import ShareCard
from league.standings import services as standings
from league.standings import who_won
from league.stories import services as stories

# These keep the file small enough for any chat, and quick to make.
MOST_NIGHTS, MOST_PLAYERS, MOST_SEASONS = 60, 100, 20
_STYLESHEETS = (
    "getaway/base.css",
    "getaway/site.css",
    "league/standings/rows.css",
    "league/stories/stories.css",
    "league/sharing/html_export.css",
)


def html_of(league: League) -> str:
    return _html_of(league.pk, topics.league_version(league.pk), league.tonight())


@per_language(maxsize=4)
def _html_of(pk: int, version: str, today: date) -> str:
    """Any viewer may ask, so it is made only once for each change."""
    league = League.objects.get(pk=pk)
    board = standings.leaderboard(league)
    most_active = sorted(board.rows, key=lambda row: -row.deals)[:MOST_PLAYERS]
    portraits = [
        {"row": row, "form": board.form_of(row.who), "stories": stories.of_player(row.who)}
        for row in sorted(most_active, key=lambda row: row.who.key)
    ]
    seasons = list(_seasons(league))
    days = board.history.days[::-1]
    style = "".join(static_files.contents()[each].decode() for each in _STYLESHEETS)
    current = selectors.current_season(league)
    context = {
        "league": league,
        "today": today,
        "style": mark_safe(style),
        "all_time": board.rows,
        "seasons": seasons,
        "has_earlier_seasons": league.seasons.count() > MOST_SEASONS,
        "first_season": current if current in dict(seasons) else None,
        "portraits": portraits,
        "pictured": {row.who.pk for row in most_active},
        "nights": [each for day in days[:MOST_NIGHTS] for each in _nights_on(league, day)],
        "has_earlier_nights": len(days) > MOST_NIGHTS,
        "hall_of_fame": stories.hall_of_fame(league),
        "records": stories.records(league),
    }
    html = render_to_string("league/sharing/html_export.html", context)
    return html.replace("</style>", f"{embedded_fonts.for_text(html)}</style>", 1)


def _seasons(league: League) -> Iterator[tuple[Season, standings.Rows]]:
    for season in league.seasons.order_by("-starts_on")[:MOST_SEASONS]:
        if rows := standings.of_league(league, season):
            yield season, rows


def _nights_on(league: League, day: date) -> Iterator[ShareCard]:
    """Imported deals have a date but no night."""
    if league.deals.counted().filter(date=day, night=None).exists():
        yield share_cards.of_day(standings.leaderboard(league, day=day), day)
    for night in league.nights.filter(date=day).order_by("-pk"):
        if rows := standings.of_night(night):
            yield share_cards.of_night(night, rows, who_won.decide(night))
