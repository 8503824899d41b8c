from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Now

from games.models.tournaments import Tournament
from games.queue import liveness


class Batch(models.Model):
    """The deals numbered from `start` up to, but not including, `stop`.

    A tournament begins as one waiting batch, and each claim cuts a piece off its front.
    """

    class State(models.TextChoices):
        WAITING = "waiting"
        LEASED = "leased"
        DONE = "done"

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="batches")
    start = models.PositiveBigIntegerField()
    stop = models.PositiveBigIntegerField()
    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    attempts = models.PositiveIntegerField(default=0)
    last_error = models.TextField(blank=True)

    # New with every claim, which tells the current holder from earlier ones.
    lease = models.UUIDField(null=True)
    lease_ends_at = models.DateTimeField(null=True)
    worker = models.CharField(max_length=300, blank=True)
    claimed_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)
    # Kept only until the batches before it are done, and it can join the tournament's.
    tally = models.JSONField(null=True)

    class Meta:
        ordering = ["tournament", "start"]
        constraints = [
            models.UniqueConstraint(fields=["tournament", "start"], name="one_batch_a_range"),
            models.CheckConstraint(condition=Q(start__lt=F("stop")), name="batch_has_deals"),
        ]

    def __str__(self) -> str:
        return f"deals {self.start:,} to {self.stop - 1:,}"


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> "WorkerQuerySet":
        running = liveness.running_among(self.values_list("name", flat=True))
        return self.filter(Q(name__in=running) | Q(alive_until__gt=Now()))


class Worker(models.Model):
    """What a worker reported when it last checked in."""

    name = models.CharField(max_length=300, unique=True)
    # It counts as alive until then, while it starts. After that, its `LivenessLock` decides.
    alive_until = models.DateTimeField()
    release = models.CharField(max_length=40, blank=True)
    processes = models.PositiveIntegerField(default=1)
    # Why it cannot run uploaded bots. Empty if it can.
    sandbox_obstacle = models.TextField(blank=True)
    # The ids of registered programs that its machine lacks.
    missing_programs = models.JSONField(default=list)

    objects = WorkerQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name
