"""What the coach and the lab have worked out."""

from django.db import models

from league.models import Player


class Appraisal(models.Model):
    """One player's choices in one online deal. It outlasts the room."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    deal = models.UUIDField()
    date = models.DateField()
    choices = models.PositiveSmallIntegerField()
    slips = models.PositiveSmallIntegerField()
    blunders = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["deal", "player"], name="appraised_once")]

    def __str__(self) -> str:
        return f"{self.player} on {self.date}"


class Experiment(models.Model):
    """The lab's figures for one set of rules at one size of table."""

    # The rules' values, in order.
    rules = models.CharField(max_length=100)
    players = models.PositiveSmallIntegerField()
    # Figures that were found in different ways cannot be compared.
    method = models.PositiveSmallIntegerField()
    figures = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["rules", "players", "method"], name="tried_once")
        ]

    def __str__(self) -> str:
        return f"{self.players} players: {self.rules}"
