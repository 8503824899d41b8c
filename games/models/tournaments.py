from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models, transaction
from django.db.models import Q
from django.db.models.functions import Now
from django.urls import reverse
from django.utils import timezone

from engine.external import limits
from games.models.bots import Bot
from games.tournaments.statistics.sequential import DEFAULT_ERROR_RATE, SequentialTest
from league.models.fields import PlaysByRules
from league.realtime import topics


def notify_live_pages() -> None:
    # After the commit, since workers would otherwise queue for the one topic. If this is lost in
    # a crash, the pages fetch again by themselves.
    transaction.on_commit(partial(topics.announce, topics.TOURNAMENTS), robust=True)


class Contest(PlaysByRules):
    """What a tournament and a schedule of them have in common."""

    class Format(models.TextChoices):
        ROUND_ROBIN = "round_robin", "round robin"
        GAUNTLET = "gauntlet", "gauntlet"

    name = models.CharField(max_length=80)
    # Empty for one that a command created, which belongs to the operator.
    creator = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="%(class)ss"
    )
    created_at = models.DateTimeField(auto_now_add=True)
    format = models.CharField(max_length=20, choices=Format, default=Format.ROUND_ROBIN)
    table_size = models.PositiveSmallIntegerField()
    deals = models.PositiveBigIntegerField()
    # Set for a gauntlet that stops as soon as it has a verdict.
    margin = models.FloatField(null=True)
    error_rate = models.FloatField(default=DEFAULT_ERROR_RATE)
    # Text, because it has 128 bits. A schedule with none draws a new one each time.
    seed = models.CharField(max_length=60, blank=True)
    time_zone = models.CharField(max_length=64, default="UTC")

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    def save(self, **options: Any) -> None:
        super().save(**options)
        notify_live_pages()

    def delete(self, *args: Any, **options: Any) -> tuple[int, dict[str, int]]:
        deleted = super().delete(*args, **options)
        notify_live_pages()
        return deleted

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def is_gauntlet(self) -> bool:
        return self.format == self.Format.GAUNTLET

    @property
    def test(self) -> SequentialTest | None:
        return (
            SequentialTest(self.table_size, self.margin, self.error_rate) if self.margin else None
        )


class Schedule(Contest):
    """Starts a tournament every day or week, with the newest version of each bot."""

    class Repeat(models.TextChoices):
        DAILY = "daily"
        WEEKLY = "weekly"

    bot_names = models.JSONField()
    repeat = models.CharField(max_length=10, choices=Repeat)
    # On the organiser's clock, which an instant alone would lose when the clocks change.
    first_day = models.DateField()
    time = models.TimeField()
    due_at = models.DateTimeField(db_index=True)
    is_paused = models.BooleanField(default=False)
    # Why its last start did not happen.
    problem = models.TextField(blank=True)

    def get_absolute_url(self) -> str:
        return reverse("schedule", args=[self.pk])


class TournamentQuerySet(models.QuerySet["Tournament"]):
    def update(self, **values: Any) -> int:
        if changed := super().update(**values):
            notify_live_pages()
        return changed

    def light(self) -> "TournamentQuerySet":
        """Without the large JSON columns."""
        return self.defer("orders", "tally")

    def for_listing(self) -> "TournamentQuerySet":
        """Trials and background tests are listed with their bots instead."""
        listed = self.filter(purpose__in=[Tournament.Purpose.OPEN, Tournament.Purpose.DEMO])
        return listed.light().order_by("-pk")

    def ladder_tests(self) -> "TournamentQuerySet":
        return self.filter(purpose=Tournament.Purpose.LADDER)

    def background_tests(self) -> "TournamentQuerySet":
        return self.filter(purpose__in=Tournament.BACKGROUND_TESTS)

    def testing(self, bot: Bot) -> "TournamentQuerySet":
        """Among trials and background tests, where the bot under test is the first entry."""
        return self.filter(entries__bot=bot, entries__number=0)

    def under_way(self) -> "TournamentQuerySet":
        return self.filter(status__in=[Tournament.Status.QUEUED, Tournament.Status.RUNNING])

    def upcoming(self) -> "TournamentQuerySet":
        is_held = Q(status=Tournament.Status.PAUSED, due_at__gt=Now())
        return self.filter(Q(status=Tournament.Status.SCHEDULED) | is_held)

    def unfinished(self) -> "TournamentQuerySet":
        return self.exclude(status__in=Tournament.ENDINGS)


class Tournament(Contest):
    class Status(models.TextChoices):
        SCHEDULED = "scheduled"
        QUEUED = "queued"
        RUNNING = "running"
        PAUSED = "paused"
        FINISHED = "finished"
        CANCELLED = "cancelled"
        FAILED = "failed"

    ENDINGS = (Status.FINISHED, Status.CANCELLED, Status.FAILED)
    # A failed one can be retried.
    PERMANENT_ENDINGS = (Status.FINISHED, Status.CANCELLED)

    class Purpose(models.TextChoices):
        OPEN = "open"
        DEMO = "demo"
        TRIAL = "trial"
        LADDER = "ladder"
        VARIED = "varied"
        # The rounds of a competition.
        PRACTICE = "practice"
        FINAL = "final"
        DECIDER = "decider"

    # Played once for each version of a bot, in time that would be idle.
    BACKGROUND_TESTS = (Purpose.LADDER, Purpose.VARIED)

    purpose = models.CharField(max_length=10, choices=Purpose, default=Purpose.OPEN)
    schedule = models.ForeignKey(Schedule, models.SET_NULL, null=True, related_name="tournaments")
    # Set for a competition's rounds, and for the trials of its entries.
    competition = models.ForeignKey(
        "Competition", models.CASCADE, null=True, related_name="tournaments"
    )
    # The matches, and the deals between two checks of its test. Stored, so that a release with
    # other ways to choose them can finish this tournament.
    orders = models.JSONField()
    block = models.PositiveBigIntegerField(null=True)

    status = models.CharField(max_length=10, choices=Status, db_index=True)
    failure = models.TextField(blank=True)
    retries = models.PositiveIntegerField(default=0)
    due_at = models.DateTimeField()
    started_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)

    # The tally is always that of the deals numbered below `tallied`.
    tallied = models.PositiveBigIntegerField(default=0)
    tally = models.JSONField(null=True)
    verdict = models.CharField(max_length=10, blank=True)

    # For sharing the workers; see `games.queue.worker_time`.
    seconds_a_deal = models.FloatField()
    seconds_to_start = models.FloatField(default=0)
    load = models.FloatField(default=0)
    load_at = models.DateTimeField(null=True)
    rests_until = models.DateTimeField(null=True)

    objects = TournamentQuerySet.as_manager()

    def get_absolute_url(self) -> str:
        return reverse("tournament", args=[self.pk])

    def entries_with_bots(self) -> list["Entry"]:
        return list(self.entries.select_related("bot__entrant").defer("bot__source"))

    @property
    def is_over(self) -> bool:
        return self.status in self.ENDINGS

    @property
    def is_background_test(self) -> bool:
        return self.purpose in self.BACKGROUND_TESTS

    @property
    def is_upcoming(self) -> bool:
        return not self.is_over and self.due_at > timezone.now()


class Entry(models.Model):
    """A bot in a tournament. The challenger of a gauntlet is number 0."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entries")
    bot = models.ForeignKey(Bot, models.PROTECT, related_name="entries")
    number = models.PositiveSmallIntegerField()
    strikes = models.FloatField(default=0)
    timed_moves = models.PositiveBigIntegerField(default=0)
    timed_seconds = models.FloatField(default=0)
    # Its part of the tally, for lists that span tournaments.
    deals = models.PositiveBigIntegerField(default=0)
    losses = models.PositiveBigIntegerField(default=0)

    class Meta:
        ordering = ["tournament", "number"]
        constraints = [
            models.UniqueConstraint(fields=["tournament", "number"], name="one_entry_a_number")
        ]

    def __str__(self) -> str:
        return str(self.bot.entrant or self.bot)

    @property
    def is_withdrawn(self) -> bool:
        return self.strikes >= limits.FORFEITS_TO_WITHDRAW

    @property
    def loss_rate(self) -> float:
        return self.losses / (self.deals or 1)

    @property
    def seconds_a_move(self) -> float | None:
        return self.timed_seconds / self.timed_moves if self.timed_moves else None


class Replay(models.Model):
    """One of the few deals of a tournament that are kept: a sample, and first losses and faults."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="replays")
    number = models.PositiveBigIntegerField()
    record = models.TextField()
    # Its events, as in the bot protocol, for the API.
    history = models.JSONField()
    loser = models.ForeignKey(Entry, models.CASCADE, related_name="lost_replays")
    # What its loser printed.
    error_output = models.TextField(blank=True)
    # The rest is for a deal that its loser forfeited.
    fault = models.TextField(blank=True)
    transcript = models.TextField(blank=True)

    class Meta:
        ordering = ["tournament", "number"]
        constraints = [
            models.UniqueConstraint(fields=["tournament", "number"], name="one_replay_a_deal")
        ]

    def __str__(self) -> str:
        return f"Deal {self.number:,}"

    def get_absolute_url(self) -> str:
        return reverse("replay", args=[self.tournament_id, self.number])
