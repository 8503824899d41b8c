"""How much a league's file may hold, so that a small one cannot cost the site much."""

from collections import Counter

from django.db.models import Count, Exists, OuterRef, Q

from getaway.transfer.tables import TABLES_BY_NAME
from league import seating
from league.common.errors import Refusal
from league.common.i18n import say
from league.models import League, Night, Round
from league.nights.services import MAX_UNFINISHED_NIGHTS
from league.players.links import MAX_DEPENDANTS
from league.players.services import MAX_PLAYERS_A_LEAGUE, check_player_limit
from league.results.validation import MAX_DEALS_A_NIGHT

# Active nights are seated or repeat. Each change to the league, or the clock, goes through them.
MOST_ACTIVE_NIGHTS = 200
MOST_SEASONS, MOST_IMPORTS = 1000, 10_000
# All the rows are held in memory, and then written in one transaction.
MOST_DEALS, MOST_ROWS = 1_000_000, 5_000_000
# Each is played through to check it.
MOST_RECORDS = 100_000
# Other limits are an allowance, plus so much for each deal.
MOST_NIGHTS_WITHOUT_DEALS = 5000
MOST_ROWS_WITHOUT_DEALS, MOST_ROWS_A_DEAL = 200_000, 100

# A table, the column by which its rows are grouped, which of them count, and the most in a group.
_GROUPS = [
    ("dependants", "from_player", Q(), MAX_DEPENDANTS),
    ("attendances", "night", Q(has_left=False), seating.MAX_PLAYERS),
    ("regulars", "night", Q(), seating.MAX_PLAYERS),
    ("wishes", "night", Q(), 10 * seating.MAX_PLAYERS),
    ("rounds", "night", Q(), 1000),
    ("rounds", "night", Q(started_at=None), seating.MAX_ROUNDS),
    ("deals", "night", Q(night__isnull=False), MAX_DEALS_A_NIGHT),
    ("changes", "deal", Q(), 1000),
    ("reports", "table", Q(), 2 * MAX_DEALS_A_NIGHT),
]


def check_totals(rows: Counter[str]) -> None:
    """Check the number of rows in each table, before anything is stored."""
    check_player_limit(rows["players"])
    if rows.total() > MOST_ROWS:
        raise _too_many(rows.most_common(1)[0][0])
    most = {
        "deals": MOST_DEALS,
        "seasons": MOST_SEASONS,
        "imports": MOST_IMPORTS,
        "records": min(rows["deals"], MOST_RECORDS),
        "photos": rows["players"],
        "merges": MAX_PLAYERS_A_LEAGUE,
        "nights": MOST_NIGHTS_WITHOUT_DEALS + rows["deals"],
    }
    for part, count in rows.items():
        limit = most.get(part, MOST_ROWS_WITHOUT_DEALS + MOST_ROWS_A_DEAL * rows["deals"])
        if count > limit:
            raise _too_many(part)


def check_stored(league: League) -> None:
    """Check the limits that need queries, before the league is committed."""
    unfinished = league.nights.not_closed()
    is_seated = Q(Exists(Round.objects.filter(night=OuterRef("pk"))), pk__in=unfinished)
    active = league.nights.filter(is_seated | ~Q(repeats=Night.Repeats.NEVER))
    if unfinished.count() > MAX_UNFINISHED_NIGHTS or active.count() > MOST_ACTIVE_NIGHTS:
        raise Refusal(
            say(
                "This league has too many nights that are not closed. Nothing is loaded. "
                "Close or delete some on the old site, and download it again."
            )
        )
    for name, column, condition, most in _GROUPS:
        groups = TABLES_BY_NAME[name].rows_of(league).filter(condition).order_by().values(column)
        if groups.annotate(rows=Count("pk")).filter(rows__gt=most).exists():
            raise _too_many(name)


def _too_many(part: str) -> Refusal:
    """`part` is the name of a table in the file."""
    return Refusal(
        say("This file has more {part} than a league can have. Nothing is loaded.", part=part)
    )
