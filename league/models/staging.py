from django.db import models
from django.utils import timezone


class StagingArea(models.Model):
    """Where long work keeps rows out of sight: an import under way, or what is being deleted.

    To show or hide them all is then one quick step, and the rest can be done in slices.
    """

    league = models.ForeignKey("League", models.CASCADE, related_name="+")
    # A hidden league that owns the players and nights. It is `league` if all of that is hidden.
    holder = models.OneToOneField("League", models.CASCADE, related_name="+")
    # Its deals are too many to move, so `Deal.objects` leaves them out instead.
    source = models.OneToOneField("Import", models.SET_NULL, null=True, related_name="staging_area")
    # Never to be shown, only cleared away.
    is_rubbish = models.BooleanField(default=False)
    worked_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "league_annex"

    def __str__(self) -> str:
        return f"Staging area {self.pk}"


class NotStaged(models.Func):
    """Whether an import, if there is one, is in sight. As SQL, since every tap pays to build it."""

    template = (
        "(%(expressions)s IS NULL OR %(expressions)s NOT IN "
        "(SELECT source_id FROM league_annex WHERE source_id IS NOT NULL))"
    )
    output_field = models.BooleanField()
