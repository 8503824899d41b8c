import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    """Only names in Python change. The table stays as it is."""

    dependencies = [("league", "0017_forget_digests_of_anonymous_players")]

    operations = [
        migrations.AlterModelTable("Annex", "league_annex"),
        migrations.RenameModel("Annex", "StagingArea"),
        migrations.AlterField(
            "stagingarea",
            "source",
            models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="staging_area",
                to="league.import",
            ),
        ),
    ]
