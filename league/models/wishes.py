from collections.abc import Iterable
from typing import NamedTuple

from django.db import models
from django.db.models import F, Q

from engine.rules import MAX_PLAYERS
from league import seating
from league.common.i18n import say
from league.models.fields import between
from league.models.nights import Night
from league.models.players import Player


class WishSubject(NamedTuple):
    """What a wish is about. A night has one wish for each."""

    night_id: int
    kind: str
    players: frozenset[int]

    def renamed(self, old: int, new: int) -> "WishSubject":
        return self._replace(players=self.players - {old} | {new})


class WishQuerySet(models.QuerySet["Wish"]):
    def naming(self, player: Player) -> "WishQuerySet":
        return self.filter(Q(player=player) | Q(other=player))

    def among(self, players: Iterable[Player]) -> "WishQuerySet":
        """A wish that names someone who is away does nothing, and is kept for when they return."""
        return self.filter(Q(other=None) | Q(other__in=players), player__in=players)


class Wish(models.Model):
    class Kind(models.TextChoices):
        APART = "apart"
        BESIDE = "beside"
        CHAIR = "chair"

    night = models.ForeignKey(Night, models.CASCADE, related_name="wishes")
    kind = models.CharField(max_length=10, choices=Kind)
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    other = models.ForeignKey(Player, models.CASCADE, null=True, related_name="+")
    # Both count from 1, as on the pages.
    table = models.PositiveSmallIntegerField(
        null=True, blank=True, validators=between(1, seating.MAX_TABLES)
    )
    seat = models.PositiveSmallIntegerField(
        null=True, blank=True, validators=between(1, MAX_PLAYERS)
    )

    objects = WishQuerySet.as_manager()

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
            return say(
                "{name} keeps seat {seat} at table {table}",
                name=self.player,
                seat=self.seat,
                table=self.table,
            )
        if self.kind == self.Kind.APART:
            return say("Keep {name} and {other} apart", name=self.player, other=self.other)
        return say("Seat {name} beside {other}", name=self.player, other=self.other)

    @property
    def subject(self) -> WishSubject:
        return WishSubject(self.night_id, self.kind, frozenset(self.for_planner().players))

    def copy_for(self, night: Night) -> "Wish":
        """An unsaved copy for another night."""
        return Wish(
            night=night,
            kind=self.kind,
            player_id=self.player_id,
            other_id=self.other_id,
            table=self.table,
            seat=self.seat,
        )

    def for_planner(self) -> seating.Wish:
        if self.other_id is None:
            return seating.Chair(self.player_id, (self.table or 1) - 1, (self.seat or 1) - 1)
        kind = seating.Apart if self.kind == self.Kind.APART else seating.Beside
        return kind(self.player_id, self.other_id)
