from django.conf import settings
from django.db import models
from django.urls import reverse

from league.models.leagues import League
from league.models.players import Player


class Import(models.Model):
    """A file of old results. It is a draft, holding the file, until its deals are added."""

    league = models.ForeignKey(League, models.CASCADE, related_name="imports")
    file_name = models.CharField(max_length=200)
    draft = models.BinaryField(null=True)
    # Both empty for the command line. A league that has moved keeps only the account's name.
    account = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    account_name = models.CharField(max_length=150, blank=True)
    at = models.DateTimeField(auto_now_add=True)
    # The deals that its rows stand for, in order, with those that the league already had.
    deal_ids = models.JSONField(default=list)
    # Its inquiry's `memory`, so that a later copy of the file is not asked the same again.
    answers = models.JSONField(default=dict)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.file_name

    def get_absolute_url(self) -> str:
        return reverse("import", args=[self.league.slug, self.pk])


class Spelling(models.Model):
    """Whom a name in an imported file meant, so that it still does after a rename.

    A guess at the name would confirm its digest, so an anonymous player has none.
    """

    source = models.ForeignKey(Import, models.CASCADE, related_name="spellings")
    digest = models.CharField(max_length=32)
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"A spelling of {self.player}"
