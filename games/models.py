from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.urls import reverse

from engine.bots import BUILT_IN
from league.models.fields import PlaysByRules
from league.names import HUES


class Bot(models.Model):
    name = models.CharField(max_length=40)
    version = models.PositiveIntegerField(default=1)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["name", "version"], name="one_bot_a_version")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def description(self) -> str:
        return BUILT_IN[self.name].description

    @property
    def initials(self) -> str:
        return self.name[:2].capitalize()

    @property
    def hue(self) -> int:
        return self.pk % HUES


class TournamentQuerySet(models.QuerySet["Tournament"]):
    def for_listing(self) -> "TournamentQuerySet":
        return self.defer("orders").order_by("-pk")

    def under_way(self) -> "TournamentQuerySet":
        return self.filter(status__in=[Tournament.Status.QUEUED, Tournament.Status.RUNNING])


class Tournament(PlaysByRules):
    class Status(models.TextChoices):
        SCHEDULED = "scheduled"
        QUEUED = "queued"
        RUNNING = "running"
        FINISHED = "finished"
        FAILED = "failed"

    name = models.CharField(max_length=80)
    # Empty for what commands create, which is the operator's.
    creator = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="tournaments"
    )
    is_demo = models.BooleanField(default=False)
    table_size = models.PositiveSmallIntegerField()
    deals = models.PositiveBigIntegerField()
    # Text, because it has 128 bits.
    seed = models.CharField(max_length=60)
    # The matches: the entry at each seat, from the dealer's. Stored, so that a release with
    # another way to schedule can finish this tournament.
    orders = models.JSONField()
    status = models.CharField(max_length=10, choices=Status, db_index=True)
    failure = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    due_at = models.DateTimeField()
    started_at = models.DateTimeField(null=True)
    last_claimed_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)

    objects = TournamentQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("tournament", args=[self.pk])

    @property
    def is_over(self) -> bool:
        return self.status in (self.Status.FINISHED, self.Status.FAILED)

    @property
    def bots(self) -> list[Bot]:
        return [entry.bot for entry in self.entries.select_related("bot").order_by("number")]


class Entry(models.Model):
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entries")
    bot = models.ForeignKey(Bot, models.PROTECT, related_name="entries")
    number = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tournament", "bot"], name="one_entry_a_bot"),
            models.UniqueConstraint(fields=["tournament", "number"], name="one_entry_a_number"),
        ]

    def __str__(self) -> str:
        return f"{self.bot} in {self.tournament}"


class Batch(models.Model):
    """The deals numbered from `start` up to, but not including, `stop`."""

    class State(models.TextChoices):
        WAITING = "waiting"
        LEASED = "leased"
        DONE = "done"

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="batches")
    start = models.PositiveBigIntegerField()
    stop = models.PositiveBigIntegerField()
    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    # Rises with every claim, so it also tells the current lease from earlier ones.
    attempts = models.PositiveIntegerField(default=0)
    lease_ends_at = models.DateTimeField(null=True)
    last_error = models.TextField(blank=True)

    # By match, then by seat.
    losses = models.JSONField(null=True)
    cards_played = models.PositiveBigIntegerField(default=0)
    thullas = models.PositiveBigIntegerField(default=0)
    stalls = models.PositiveBigIntegerField(default=0)
    seconds = models.FloatField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tournament", "start"], name="one_batch_a_range"),
            models.CheckConstraint(condition=Q(start__lt=F("stop")), name="batch_has_deals"),
            models.CheckConstraint(
                condition=Q(state="done", losses__isnull=False)
                | (~Q(state="done") & Q(losses__isnull=True)),
                name="batch_has_losses_when_done",
            ),
        ]

    def __str__(self) -> str:
        return f"deals {self.start:,} to {self.stop - 1:,}"


class Worker(models.Model):
    name = models.CharField(max_length=300, unique=True)
    alive_until = models.DateTimeField()

    def __str__(self) -> str:
        return self.name
