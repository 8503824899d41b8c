"""The ladder: every version of every bot, alone among three `steady`.

Testing the built-in bots takes minutes of a core, so it waits until someone looks at the ladder.
"""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import zip_longest

from django.db import transaction
from django.db.models import Count, QuerySet, Sum

from games.bots import registry, trials
from games.models import Bot, Entry, Tournament
from games.models.bots import BotQuerySet
from games.models.tournaments import TournamentQuerySet
from games.tournaments import services as tournaments
from games.tournaments.plans import Plan
from games.tournaments.statistics.analysis import Interval, difference, wilson
from league.common.errors import Refusal
from league.standings import Standing, ranked

DEALS = 4000
PAR = Fraction(1, 4)


@dataclass(frozen=True)
class Rung:
    standing: Standing[Bot]
    entry: Entry | None
    # Over all its other tournaments.
    record: Standing[Bot]
    tournaments: int
    next_below: Standing[Bot] | None

    @property
    def interval(self) -> Interval:
        return _rate_and_interval(self.standing)[1]

    @property
    def is_too_close_to_call(self) -> bool:
        below = self.next_below
        if below is None or not below.deals:
            return False
        return difference(*_rate_and_interval(self.standing), *_rate_and_interval(below)).holds(0)

    @property
    def par_of_record(self) -> Fraction:
        """It depends on the sizes of the tables that the bot has played at."""
        return self.record.expected / (self.record.deals or 1)


def _rate_and_interval(standing: Standing[Bot]) -> tuple[float, Interval]:
    return float(standing.loss_rate), wilson(float(standing.loss_rate), standing.deals)


def test_of(bot: Bot) -> Tournament | None:
    queue_the_untested()
    return Tournament.objects.ladder_tests().testing(bot).light().first()


def queue(bot: Bot) -> Tournament:
    plan = Plan.testing(bot, name=f"Ladder test of {bot}", deals=DEALS)
    return tournaments.create(plan, creator=bot.creator, purpose=Tournament.Purpose.LADDER)


def ready_for_tests() -> BotQuerySet:
    return registry.every_version().filter(is_retired=False).exclude(pk__in=trials.not_passed())


def queue_if_ready(bot: Bot) -> None:
    if ready_for_tests().filter(pk=bot.pk).exists():
        queue_once(bot, queue, Tournament.objects.ladder_tests())


def queue_the_untested() -> None:
    """Built-in bots, and any whose test was deleted or could not be queued."""
    for bot in ready_for_tests().exclude(pk__in=_challengers().values("bot")):
        queue_once(bot, queue, Tournament.objects.ladder_tests())


def queue_once(bot: Bot, start: Callable[[Bot], object], tests: TournamentQuerySet) -> None:
    # Its author may have too much queued already.
    with suppress(Refusal), transaction.atomic():
        list(Bot.objects.filter(pk=bot.pk).select_for_update().values("pk"))
        if not tests.testing(bot).exists():
            start(bot)


def rungs(*, latest_only: bool = False) -> list[Rung]:
    """Best first. Those whose test has not finished follow, unranked."""
    queue_the_untested()
    challengers = _challengers().select_related("tournament")
    light = challengers.defer("tournament__orders", "tournament__tally")
    entries = {entry.bot_id: entry for entry in light}
    bots = registry.every_version().filter(is_retired=False).select_related("creator")
    everyone, held_back = list(bots.newest_versions() if latest_only else bots), trials.not_passed()
    records, played = _records(everyone)
    standings = ranked(
        _standing(bot, entries.get(bot.pk), held_back.get(bot.pk, "queued")) for bot in everyone
    )
    return [
        Rung(row, entries.get(row.who.pk), records[row.who.pk], played[row.who.pk], below)
        for row, below in zip_longest(standings, standings[1:])
    ]


def rung_of(bot: Bot) -> Rung | None:
    """An older version is ranked among all versions, and the latest among the latest."""
    is_latest = Bot.objects.newest_versions().filter(pk=bot.pk).exists()
    return next((rung for rung in rungs(latest_only=is_latest) if rung.standing.who == bot), None)


def _challengers() -> QuerySet[Entry]:
    return Entry.objects.filter(tournament__in=Tournament.objects.ladder_tests(), number=0)


def _standing(bot: Bot, entry: Entry | None, why_untested: str) -> Standing[Bot]:
    if entry is None:
        return Standing(bot, 0, 0, Fraction(0), note=why_untested)
    if entry.is_withdrawn or entry.tournament.status != Tournament.Status.FINISHED:
        note = "withdrawn" if entry.is_withdrawn else entry.tournament.status
        return Standing(bot, 0, 0, Fraction(0), note=note)
    return Standing(bot, entry.deals, entry.losses, entry.deals * PAR)


def _records(everyone: list[Bot]) -> tuple[dict[int, Standing[Bot]], Counter[int]]:
    """By bot, its results in other tournaments, and the number of those."""
    counted = Entry.objects.filter(tournament__in=Tournament.objects.for_listing(), deals__gt=0)
    by_size = counted.filter(bot__in=everyone).values_list("bot", "tournament__table_size")
    totals = by_size.annotate(Sum("deals"), Sum("losses"), Count("tournament", distinct=True))
    records, played = {bot.pk: Standing(bot, 0, 0, Fraction(0)) for bot in everyone}, Counter[int]()
    for pk, size, deals, losses, count in totals.order_by():
        so_far = records[pk]
        expected = so_far.expected + Fraction(deals, size)
        records[pk] = Standing(so_far.who, so_far.deals + deals, so_far.losses + losses, expected)
        played[pk] += count
    return records, played
