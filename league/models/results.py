from datetime import datetime
from functools import cached_property
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.db.models import Case, F, OuterRef, Q, Subquery, When
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from league.common.i18n import say
from league.models.leagues import League
from league.models.nights import Night
from league.models.players import Player
from league.models.rounds import Round, Table

_BY_TIME = Coalesce("played_at", "recorded_at"), "pk"


class DealQuerySet(models.QuerySet["Deal"]):
    def counted(self) -> "DealQuerySet":
        return self.filter(is_void=False)

    def with_has_record(self) -> "DealQuerySet":
        """Fills in the cached `has_record`, in the same query."""
        return self.annotate(has_record=Q(record__isnull=False))  # type: ignore[no-redef]

    def in_order_of_play(self) -> "DealQuerySet":
        """Order by date (undated first), night and round, and only then by time.

        The time alone is not enough, because a paper sheet may be typed in much later.
        """
        under_way = Round.objects.filter(
            night=OuterRef("night"), started_at__lt=OuterRef("recorded_at")
        ).order_by("-number")
        round_number = Case(
            When(night=None, then=0),
            default=Coalesce("round__number", Subquery(under_way.values("number")[:1]), 0),
            output_field=models.IntegerField(),
        )
        days = (F(name).asc(nulls_first=True) for name in ("date", "night_id"))
        return self.order_by(*days, round_number, *_BY_TIME)

    def in_order_of_rounds(self) -> "DealQuerySet":
        """The same order by a much simpler query, for deals that were at one night's tables."""
        return self.order_by("round__number", *_BY_TIME)


class Deal(models.Model):
    """One game, with its players and loser. The rest is optional, as imports may lack it."""

    uuid = models.UUIDField(default=uuid4)
    league = models.ForeignKey(League, models.CASCADE, related_name="deals")
    night = models.ForeignKey(Night, models.RESTRICT, null=True, related_name="deals")
    round = models.ForeignKey(Round, models.RESTRICT, null=True, related_name="deals")
    table = models.ForeignKey(
        Table, models.RESTRICT, null=True, related_name="deals", db_index=False
    )
    number = models.PositiveIntegerField(null=True)
    date = models.DateField(null=True)
    house_rules = models.JSONField(null=True)
    # The number of its hands, kept here so that standings need one join fewer.
    size = models.PositiveSmallIntegerField()
    loser = models.ForeignKey(Player, models.RESTRICT, related_name="deals_lost")
    dealer = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    is_void = models.BooleanField(default=False)
    recorded_at = models.DateTimeField(default=timezone.now)
    # Set if it was played earlier than it was recorded, as with a tap that was made offline.
    # For an imported deal, it only keeps the order. See `league.imports.order_of_play`.
    played_at = models.DateTimeField(null=True)
    source = models.ForeignKey("Import", models.CASCADE, null=True, related_name="deals")
    # As imported, so that its row is still recognised after a correction: the ids of its loser
    # and its other players, its date, and whether the row had an id of its own.
    imported_as = models.JSONField(null=True)
    imported_date = models.DateField(null=True)
    came_with_id = models.BooleanField(default=False)
    is_online = models.BooleanField(default=False)
    # Online: the ids of those for whom a bot made a move.
    stood_in_for = models.JSONField(null=True)
    # The ids of those for whom it played most of their cards. A knockout counts this as a loss.
    missed_by = models.JSONField(null=True)

    objects = DealQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["league", "date"], name="deals_by_day")]
        constraints = [
            models.UniqueConstraint(fields=["league", "uuid"], name="one_deal_an_id"),
            models.UniqueConstraint(fields=["table", "number"], name="one_deal_a_number"),
            models.CheckConstraint(condition=Q(size__range=(2, 16)), name="deal_has_2_to_16"),
        ]

    def __str__(self) -> str:
        if self.table_id:
            return say("{table}, deal {number}", table=self.table, number=self.number)
        return say("An online deal") if self.is_online else say("A deal from a sheet")

    def get_absolute_url(self) -> str:
        return reverse("deal", args=[self.league.slug, self.pk])

    @property
    def players(self) -> list[Player]:
        return [hand.player for hand in self.hands.all()]

    @property
    def time_of_play(self) -> datetime:
        return self.played_at or self.recorded_at

    @cached_property
    def has_record(self) -> bool:
        """Whether its cards were kept, so that it can be replayed."""
        return self.is_online and hasattr(self, "record")

    def had_stand_ins(self) -> list[Player]:
        return [each.person for each in Player.objects.filter(pk__in=self.stood_in_for or ())]

    @property
    def away_ids(self) -> list[int]:
        """In the order of getting away, as far as it is known."""
        placed = sorted((hand.place, hand.player_id) for hand in self.hands.all() if hand.place)
        return [player for _, player in placed]


class Hand(models.Model):
    """A player's part in a deal."""

    # The unique constraint already gives an index on this.
    deal = models.ForeignKey(Deal, models.CASCADE, related_name="hands", db_index=False)
    player = models.ForeignKey(Player, models.RESTRICT, related_name="hands")
    # If known: the seat counts from 0 in the order of play, and the place from 1 in getting away.
    seat = models.PositiveSmallIntegerField(null=True)
    place = models.PositiveSmallIntegerField(null=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["deal", "player"], name="one_hand_a_deal")]


class ReportQuerySet(models.QuerySet["Report"]):
    def waiting(self) -> "ReportQuerySet":
        return self.exclude(status__in=Report.SETTLED)

    def at(self, night: Night) -> "ReportQuerySet":
        return self.filter(table__night=night)

    def vouching(self) -> "ReportQuerySet":
        """The taps that confirm their deal: the one that created it, and any that agreed."""
        return self.filter(status__in=Report.VOUCHING)


class Report(models.Model):
    """One tap on a phone. It is never dropped: it counts, or waits until someone answers."""

    class Status(models.TextChoices):
        COUNTED = "counted"
        SAME = "same"
        DISCARDED = "discarded"
        # The rest wait for an answer, and say why. In order: it may repeat another phone's deal; it
        # is that deal but names another loser; the seats have changed; the knockout stage has had
        # all its deals; the night is closed.
        OVERLAPS = "overlaps"
        DISPUTED = "disputed"
        RESEATED = "reseated"
        SURPLUS = "surplus"
        LATE = "late"
        # An earlier tap of the same phone must be answered first.
        QUEUED = "queued"

    # A tap with one of these confirms that its deal took place.
    VOUCHING = (Status.COUNTED, Status.SAME)
    SETTLED = (*VOUCHING, Status.DISCARDED)

    # Made on the phone, so that sending a tap twice stores it once.
    id = models.UUIDField(primary_key=True)
    phone = models.UUIDField()
    table = models.ForeignKey(Table, models.CASCADE, related_name="reports")
    round = models.ForeignKey(Round, models.CASCADE, related_name="reports")
    # What the phone was showing: the table's last deal number, and its players in order.
    last_seen = models.PositiveIntegerField()
    player_ids = models.JSONField()
    loser = models.ForeignKey(Player, models.CASCADE, related_name="+")
    status = models.CharField(max_length=10, choices=Status)
    # The deal that it created, or that it may be a duplicate of.
    deal = models.ForeignKey(Deal, models.SET_NULL, null=True, related_name="reports")
    received_at = models.DateTimeField(default=timezone.now)
    # The estimated time of a tap that was not sent at once. See `results.timing`.
    tapped_at = models.DateTimeField(null=True)
    # Higher for each new tap on its phone. A page without JavaScript sends none.
    sequence = models.PositiveBigIntegerField(null=True)
    # When its own phone last answered a question about it, or undid it.
    reconsidered_at = models.DateTimeField(null=True)

    objects = ReportQuerySet.as_manager()

    class Meta:
        ordering = ["received_at"]

    def __str__(self) -> str:
        return f"{self.loser} lost at {self.table}"

    @property
    def time_of_tap(self) -> datetime:
        return self.tapped_at or self.received_at

    @property
    def is_queued(self) -> bool:
        return self.status == self.Status.QUEUED

    @property
    def rival(self) -> Deal | None:
        """For a waiting tap: the counted deal that it may be a duplicate of."""
        return self.deal if self.deal and not self.deal.is_void else None

    @property
    def disagrees(self) -> bool:
        return self.rival is not None and self.rival.loser != self.loser.person

    def of_the_same_phone(self) -> ReportQuerySet:
        """All the taps of this phone at this table in this round."""
        return Report.objects.filter(phone=self.phone, table=self.table_id, round=self.round_id)


class Change(models.Model):
    """A line in a deal's log. `before` and `after` hold players' ids, never their names."""

    class Action(models.TextChoices):
        RECORDED = "recorded", _("Recorded")
        TYPED_IN = "typed_in", _("Typed in")
        CORRECTED = "corrected", _("Corrected")
        ORDERED = "ordered", _("Order of getting away set")
        VOIDED = "voided", _("Cancelled")
        RESTORED = "restored", _("Counted again")

    deal = models.ForeignKey(Deal, models.CASCADE, related_name="changes")
    action = models.CharField(max_length=10, choices=Action)
    # If `account`, `account_name` and `source` are all empty, a phone at the table made the change.
    account = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True)
    # Replaces `account` in a league that was loaded from another site.
    account_name = models.CharField(max_length=150, blank=True)
    # The import that made the change, when a corrected copy of a sheet was imported.
    source = models.ForeignKey("Import", models.SET_NULL, null=True, related_name="changes")
    at = models.DateTimeField(default=timezone.now)
    before = models.JSONField(null=True)
    after = models.JSONField()

    class Meta:
        ordering = ["-pk"]

    @property
    def author(self) -> str | None:
        return str(self.account or self.account_name) or None
