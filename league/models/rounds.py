from collections import Counter
from functools import lru_cache
from typing import TYPE_CHECKING

from django.db import models
from django.db.models import Max
from django.urls import reverse
from django.utils import timezone

from league.common.i18n import say
from league.models.fields import token_field
from league.models.nights import Night
from league.models.players import Player

if TYPE_CHECKING:
    from league.models.results import DealQuerySet


class Table(models.Model):
    """A table keeps its number and link all night. Each round says whether it plays online."""

    night = models.ForeignKey(Night, models.CASCADE, related_name="tables")
    number = models.PositiveSmallIntegerField()
    token = token_field()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["night", "number"], name="tables_differ")]

    def __str__(self) -> str:
        return say("Table {number}", number=self.number)

    def get_absolute_url(self) -> str:
        return _link(self.token)

    def deals_in(self, round: "Round") -> "DealQuerySet":
        """The deals that count at this table in that round, in the order of play."""
        return self.deals.counted().filter(round=round).in_order_of_rounds()

    def last_deal_number(self) -> int:
        return self.deals.aggregate(last=Max("number"))["last"] or 0


@lru_cache(maxsize=1024)
def _link(token: str) -> str:
    """Cached, because the host's page shows every table's link and refreshes every second."""
    return reverse("table", args=[token])


class Round(models.Model):
    """One seating of the tables. It is a proposal until it is started."""

    class MadeBy(models.TextChoices):
        PLANNER = "planner"
        HAND = "hand"
        # The planner replaced a seating by hand that no longer fitted the night.
        PLANNER_OVER_HAND = "over_hand"
        # Players chose their own seats at one table. The stored order only says who deals next.
        NOBODY = "nobody"

    night = models.ForeignKey(Night, models.CASCADE, related_name="rounds")
    number = models.PositiveSmallIntegerField()
    # Set in a knockout and with online play, where every table must play as many.
    deals_a_table = models.PositiveSmallIntegerField(null=True)
    is_final = models.BooleanField(default=False)
    # How many deals were added at the end of a final to break a tie for first place.
    play_off_deals = models.PositiveSmallIntegerField(default=0)
    # A final whose players changed. Its deals count for the league, but decide nothing.
    is_abandoned = models.BooleanField(default=False)
    made_by = models.CharField(max_length=10, choices=MadeBy, default=MadeBy.PLANNER)
    planned_at = models.DateTimeField(auto_now_add=True)
    started_at = models.DateTimeField(null=True)
    # The numbers of the tables at which the site deals the cards.
    online_tables = models.JSONField(default=list)
    # With online play: when every table had finished, and the break before the next round began.
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["night", "number"], name="rounds_differ")]

    def __str__(self) -> str:
        if self.is_final:
            return say("The cancelled final") if self.is_abandoned else say("The final")
        if self.deals_a_table and self.night.is_knockout:
            return say("Stage {number}", number=self.number)
        return say("Round {number}", number=self.number)

    @property
    def seats_known(self) -> bool:
        return self.made_by != self.MadeBy.NOBODY

    @property
    def deals_before_play_off(self) -> int:
        return (self.deals_a_table or 0) - self.play_off_deals

    def is_online_at(self, table: Table) -> bool:
        return table.number in self.online_tables

    def sheet_key(self, table: Table) -> str:
        """The key of that table's score sheet in `Night.printed`."""
        return f"{self.number}/{table.number}"

    def deals_by_table(self) -> Counter[int]:
        """How many deals count at each table, by its number."""
        return Counter(self.deals.counted().values_list("table__number", flat=True))

    def tables_played_out(self) -> set[int]:
        if self.deals_a_table is None:
            return set()
        return {table for table, n in self.deals_by_table().items() if n >= self.deals_a_table}


class Seat(models.Model):
    """Where a player is in a round. With no table, they are sitting out."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="seats")
    player = models.ForeignKey(Player, models.CASCADE, related_name="seats")
    table = models.ForeignKey(Table, models.CASCADE, null=True, related_name="seats")
    # In the order of play, whichever way that goes.
    position = models.PositiveSmallIntegerField(default=0)
    # For a latecomer: the table's last deal number when they arrived. They play once a later deal
    # counts, and go back to waiting if that deal is undone.
    arrived_after = models.PositiveIntegerField(null=True)
    # When they arrived. A deal that was played before then may be recorded afterwards.
    arrived_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["position", "pk"]
        constraints = [models.UniqueConstraint(fields=["round", "player"], name="one_seat_a_round")]


class FormerSeat(models.Model):
    """Where someone sat, or was printed as sitting, when they went home."""

    table = models.ForeignKey(Table, models.CASCADE, related_name="former_seats")
    # Not a foreign key, because planned rounds are replaced when people leave.
    round_number = models.PositiveSmallIntegerField()
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    # None for the first at the table.
    sat_after = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    left_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["table", "round_number", "player"], name="one_former_seat_a_sheet"
            )
        ]
