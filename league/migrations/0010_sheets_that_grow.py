import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("league", "0009_online_deals"),
    ]

    operations = [
        migrations.RenameField("import", "undated_deal_ids", "deal_ids"),
        migrations.AddField(
            model_name="change",
            name="account_name",
            field=models.CharField(blank=True, max_length=150),
        ),
        migrations.AddField(
            model_name="change",
            name="source",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="changes",
                to="league.import",
            ),
        ),
        migrations.AddField(
            model_name="deal",
            name="imported_date",
            field=models.DateField(null=True),
        ),
        migrations.AddField(
            model_name="import",
            name="account_name",
            field=models.CharField(blank=True, max_length=150),
        ),
        migrations.AddField(
            model_name="import",
            name="answers",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="player",
            name="is_nameless",
            field=models.BooleanField(default=False),
        ),
    ]
