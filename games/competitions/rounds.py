"""Who plays in each round of a competition, and with which cards."""

import hashlib
from collections.abc import Sequence
from math import ceil

from games.bots import registry
from games.models import Bot, Competition, Tournament
from games.models.tournaments import TournamentQuerySet
from games.tournaments import services as tournaments
from games.tournaments.plans import Plan

PRACTICE, FINAL, DECIDER = (
    Tournament.Purpose.PRACTICE,
    Tournament.Purpose.FINAL,
    Tournament.Purpose.DECIDER,
)
# For each entry, unless the final has fewer.
PRACTICE_DEALS = 1000
# The clock retries a failed round this often. After that, it waits for the organiser.
MAX_RETRIES = 10
_FINALISTS = 6
# The built-in bot that fills spare seats.
_FILLER = "steady"
_TITLES = {PRACTICE: "Practice", FINAL: "Final", DECIDER: "Deciding round"}


def large_field(table_size: int) -> int:
    """The fewest entries that have a deciding round."""
    return 2 * max(_FINALISTS, table_size)


def finalists(*, entries: int, table_size: int) -> int:
    """How many play a deciding round. A small field has none."""
    return max(_FINALISTS, table_size) if entries >= large_field(table_size) else 0


def seed_of(seed: str, purpose: str) -> int:
    """The seed of a round of the final. docs/competition-api.md promises this formula."""
    return int(hashlib.sha256(f"{seed} {purpose}".encode()).hexdigest()[:32], 16)


def start(competition: Competition, purpose: Tournament.Purpose, field: Sequence[Bot]) -> None:
    bots, deals, seed = list(field), competition.deals, None
    if purpose == PRACTICE:
        # Its seed is drawn afresh, so practice tells nothing of the final's cards.
        # A site's own bot may have had a mark's name first, and is no mark.
        bots += [bot for bot in map(registry.named, competition.marks) if bot.is_built_in]
        deals = min(deals, PRACTICE_DEALS)
    else:
        seed = seed_of(competition.seed, purpose)
    bots += [registry.named(_FILLER)] * (competition.table_size - len(bots))
    plan = Plan(
        name=f"{_TITLES[purpose]}: {competition}",
        bots=bots,
        may_repeat_bots=True,
        table_size=competition.table_size,
        rules=competition.rules,
        deals=ceil(deals * len(bots) / competition.table_size),
        seed=seed,
    )
    tournaments.create(plan, purpose=purpose, competition=competition)


def of(competition: Competition, *purposes: str) -> TournamentQuerySet:
    """Oldest first, without those that were given up to be started again."""
    played = competition.tournaments.filter(purpose__in=purposes)
    return played.exclude(status=Tournament.Status.CANCELLED).order_by("pk")


def under_way(competition: Competition) -> Tournament | None:
    return competition.tournaments.filter(purpose__in=_TITLES).unfinished().light().last()


def stopped(competition: Competition) -> Tournament | None:
    """The latest round, if it has failed too often for the clock to retry it."""
    latest = None if competition.finished_at else of(competition, *_TITLES).light().last()
    if latest and latest.status == Tournament.Status.FAILED and latest.retries >= MAX_RETRIES:
        return latest
    return None
