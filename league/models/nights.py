from django.db import models
from django.db.models import F, Max, Q
from django.urls import reverse
from django.utils.dateformat import format as format_date

from league import seating
from league.models.fields import CODE_LENGTH, PlaysByRules, new_code, token_field
from league.models.leagues import League
from league.models.players import Player


class Night(PlaysByRules):
    class Status(models.TextChoices):
        PLANNED = "planned"
        OPEN = "open"
        CLOSED = "closed"

    class Format(models.TextChoices):
        MIXER = "mixer", "Mixer: everyone meets as many others as they can"
        SWISS = "swiss", "By standings: those doing alike sit together"
        KNOCKOUT = (
            "knockout",
            "Knockout: too many losses put you out, and the last few play a final",
        )

    class Ending(models.TextChoices):
        HOST = "host", "When the host says"
        ROUNDS = "rounds", "After the last round"
        LOSSES = "losses", "When someone reaches the loss limit"

    code = models.CharField(max_length=CODE_LENGTH, default=new_code)
    league = models.ForeignKey(League, models.CASCADE, related_name="nights")
    date = models.DateField()
    starts_at = models.TimeField(null=True, blank=True)
    title = models.CharField(max_length=80, blank=True)
    place = models.CharField(max_length=120, blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.PLANNED)

    format = models.CharField(max_length=10, choices=Format, default=Format.MIXER)
    ending = models.CharField(max_length=10, choices=Ending, default=Ending.HOST)
    round_count = models.PositiveSmallIntegerField(default=4)
    # Ends the night or, in a knockout, puts a player out.
    loss_limit = models.PositiveSmallIntegerField(default=3)
    deals_a_stage = models.PositiveSmallIntegerField(default=3)
    deals_in_final = models.PositiveSmallIntegerField(default=5)
    most_tables = models.PositiveSmallIntegerField(null=True, blank=True)
    most_chairs = models.PositiveSmallIntegerField(null=True, blank=True)

    source = models.ForeignKey("Import", models.SET_NULL, null=True, related_name="nights")

    tv_token = token_field()
    shows_codes = models.BooleanField(default=False)
    # Rises with every change, so that a phone that polls can be told "nothing new" cheaply.
    version = models.PositiveBigIntegerField(default=0)

    class Meta:
        ordering = ["-date", "-pk"]

    def __str__(self) -> str:
        return self.title or format_date(self.date, "l j F Y")

    def get_absolute_url(self) -> str:
        return reverse("night", args=[self.league.slug, self.pk])

    @property
    def is_closed(self) -> bool:
        return self.status == self.Status.CLOSED

    @property
    def is_knockout(self) -> bool:
        return self.format == self.Format.KNOCKOUT

    @property
    def is_past(self) -> bool:
        """Closed, and not so lately that a late tap or a reopening is worth polling for."""
        return self.is_closed and self.date < self.league.tonight()

    def current_round(self) -> "Round | None":
        return self.rounds.filter(started_at__isnull=False).last()

    def planned_rounds(self) -> "models.QuerySet[Round]":
        return self.rounds.filter(started_at__isnull=True)


class Attendance(models.Model):
    night = models.ForeignKey(Night, models.CASCADE, related_name="attendances")
    player = models.ForeignKey(Player, models.CASCADE, related_name="attendances")
    has_left = models.BooleanField(default=False)
    # In a knockout: the last stage played, and whether the host chose against the count.
    out_after = models.PositiveSmallIntegerField(null=True)
    is_overruled = models.BooleanField(default=False)

    class Meta:
        ordering = ["player__key"]
        constraints = [models.UniqueConstraint(fields=["night", "player"], name="attends_once")]

    def __str__(self) -> str:
        return f"{self.player} at {self.night}"


class Wish(models.Model):
    class Kind(models.TextChoices):
        APART = "apart"
        BESIDE = "beside"
        CHAIR = "chair"

    night = models.ForeignKey(Night, models.CASCADE, related_name="wishes")
    kind = models.CharField(max_length=10, choices=Kind)
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    other = models.ForeignKey(Player, models.CASCADE, null=True, related_name="+")
    # Both from 1, as pages show them.
    table = models.PositiveSmallIntegerField(null=True)
    seat = models.PositiveSmallIntegerField(null=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(
                condition=Q(kind="chair", table__isnull=False, seat__isnull=False)
                | (Q(other__isnull=False) & ~Q(other=F("player"))),
                name="wish_names_a_chair_or_another",
            )
        ]

    def __str__(self) -> str:
        if self.kind == self.Kind.CHAIR:
            return f"{self.player} keeps seat {self.seat} at table {self.table}"
        if self.kind == self.Kind.APART:
            return f"Keep {self.player} and {self.other} apart"
        return f"Seat {self.player} beside {self.other}"

    def for_planner(self) -> seating.Wish:
        if self.other_id is None:
            return seating.Chair(self.player_id, (self.table or 1) - 1, (self.seat or 1) - 1)
        kind = seating.Apart if self.kind == self.Kind.APART else seating.Beside
        return kind(self.player_id, self.other_id)


class Table(models.Model):
    """A place in the room. It keeps its link all night, whoever sits there."""

    night = models.ForeignKey(Night, models.CASCADE, related_name="tables")
    number = models.PositiveSmallIntegerField()
    token = token_field()
    # Like the night's, but it does not rise for a result at another table.
    version = models.PositiveBigIntegerField(default=0)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["night", "number"], name="tables_differ")]

    def __str__(self) -> str:
        return f"Table {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("table", args=[self.token])

    def last_deal_number(self) -> int:
        return self.deals.aggregate(last=Max("number"))["last"] or 0


class Round(models.Model):
    """One seating of the tables. It is a proposal until it is started."""

    night = models.ForeignKey(Night, models.CASCADE, related_name="rounds")
    number = models.PositiveSmallIntegerField()
    # Set in a knockout, where every table must play as many.
    deals_a_table = models.PositiveSmallIntegerField(null=True)
    is_final = models.BooleanField(default=False)
    planned_at = models.DateTimeField(auto_now_add=True)
    started_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["night", "number"], name="rounds_differ")]

    def __str__(self) -> str:
        if self.is_final:
            return "The final"
        return f"{'Stage' if self.deals_a_table else 'Round'} {self.number}"

    def is_played_out_at(self, table: Table) -> bool:
        quota = self.deals_a_table
        return bool(quota and self.deals.counted().filter(table=table).count() >= quota)


class Seat(models.Model):
    """Where a player is in a round. With no table, they are sitting out."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="seats")
    player = models.ForeignKey(Player, models.CASCADE, related_name="seats")
    table = models.ForeignKey(Table, models.CASCADE, null=True, related_name="seats")
    # In the order of play, whichever way that goes.
    position = models.PositiveSmallIntegerField(default=0)
    # For one who sat down during a deal: the table's last deal number at that moment. They are
    # in play once a later deal counts, and so go back to waiting if that one is undone.
    arrived_after = models.PositiveIntegerField(null=True)

    class Meta:
        ordering = ["position", "pk"]
        constraints = [models.UniqueConstraint(fields=["round", "player"], name="one_seat_a_round")]

    def __str__(self) -> str:
        return f"{self.player} at {self.table or 'no table'}"
