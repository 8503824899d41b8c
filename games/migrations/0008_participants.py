import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    """Only names in Python change. The table stays as it is."""

    dependencies = [("games", "0007_grants_and_rules_of_a_deal")]

    operations = [
        migrations.AlterModelTable("Sitter", "games_sitter"),
        migrations.RenameModel("Sitter", "Participant"),
        migrations.AlterField(
            "participant",
            "room",
            models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="participants",
                to="games.room",
            ),
        ),
    ]
