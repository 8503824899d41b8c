from django.db import models
from django.utils import timezone


class StagingArea(models.Model):
    """Hides the rows of a long job, such as an import or the deletion of a league.

    The rows can then be written or deleted in batches, and shown or hidden in one quick step.
    """

    league = models.ForeignKey("League", models.CASCADE, related_name="+")
    # A hidden league that owns the staged players and nights. It is `league` itself when the whole
    # league is hidden.
    holder = models.OneToOneField("League", models.CASCADE, related_name="+")
    # The import whose deals are hidden. They are too many to move, so `Deal.objects` filters them.
    source = models.OneToOneField("Import", models.SET_NULL, null=True, related_name="staging_area")
    # Its rows are only waiting to be deleted.
    is_rubbish = models.BooleanField(default=False)
    worked_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "league_annex"

    def __str__(self) -> str:
        return f"Staging area {self.pk}"


class NotStaged(models.Func):
    """True unless the import is staged. It is raw SQL, as an ORM subquery would slow each tap."""

    template = (
        "(%(expressions)s IS NULL OR %(expressions)s NOT IN "
        "(SELECT source_id FROM league_annex WHERE source_id IS NOT NULL))"
    )
    output_field = models.BooleanField()
