from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0017_longer_bot_names"),
    ]

    operations = [
        migrations.AddField(
            model_name="tournament",
            name="retries",
            field=models.PositiveIntegerField(default=0),
        ),
    ]
