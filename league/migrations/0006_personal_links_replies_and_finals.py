import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("league", "0005_annexes_and_closing_time"),
    ]

    operations = [
        migrations.AddField(
            model_name="night",
            name="finals_of",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="league.season",
            ),
        ),
        migrations.AddField(
            model_name="night",
            name="printed",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="night",
            name="repeats",
            field=models.CharField(
                choices=[
                    ("never", "Just this once"),
                    ("weekly", "Every week"),
                    ("monthly", "Every month, such as each second Friday"),
                    ("month_end", "At the end of every month, such as each last Friday"),
                ],
                db_index=True,
                default="never",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="night",
            name="round_minutes",
            field=models.PositiveSmallIntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(240),
                ],
            ),
        ),
        # In two steps, so that those already here get no date.
        migrations.AddField(
            model_name="player", name="added_at", field=models.DateTimeField(null=True)
        ),
        migrations.AlterField(
            model_name="player",
            name="added_at",
            field=models.DateTimeField(default=django.utils.timezone.now, null=True),
        ),
        migrations.AddField(
            model_name="player",
            name="dependants",
            field=models.ManyToManyField(related_name="carers", to="league.player"),
        ),
        migrations.AddField(
            model_name="player",
            name="token",
            field=models.CharField(default="", max_length=32),
        ),
        migrations.AddField(
            model_name="season",
            name="best_nights",
            field=models.PositiveSmallIntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(999),
                ],
            ),
        ),
        migrations.AddField(
            model_name="season",
            name="finals_places",
            field=models.PositiveSmallIntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(3),
                    django.core.validators.MaxValueValidator(200),
                ],
            ),
        ),
        migrations.AddField(
            model_name="season",
            name="least_nights",
            field=models.PositiveSmallIntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(999),
                ],
            ),
        ),
        migrations.AlterField(
            model_name="round",
            name="made_by",
            field=models.CharField(
                choices=[
                    ("planner", "Planner"),
                    ("hand", "Hand"),
                    ("over_hand", "Planner Over Hand"),
                    ("nobody", "Nobody"),
                ],
                default="planner",
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="Reply",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("is_coming", models.BooleanField()),
                ("given_at", models.DateTimeField(auto_now=True)),
                (
                    "night",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="replies",
                        to="league.night",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="replies",
                        to="league.player",
                    ),
                ),
            ],
            options={
                "ordering": ["given_at"],
                "constraints": [
                    models.UniqueConstraint(fields=("night", "player"), name="replies_once")
                ],
            },
        ),
    ]
