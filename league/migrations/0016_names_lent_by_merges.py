import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("league", "0015_order_of_play_and_former_seats"),
    ]

    operations = [
        migrations.AddField(
            model_name="merge",
            name="name_lent_to",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="league.player",
            ),
        ),
    ]
