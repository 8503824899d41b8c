from hashlib import sha256
from typing import Any

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

# By how the stored sentence ends.
REASONS = {
    " is a visitor.": "visitor",
    " are visitors.": "visitor",
    "It has a bot in it.": "bot",
    "It needs two of the league’s players.": "too_few",
    " different players.": "two_seats",
}


def fill_in_deals(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    alias = schema_editor.connection.alias
    deals = apps.get_model("games", "OnlineDeal").objects.using(alias)
    rooms = apps.get_model("games", "Room").objects.using(alias)
    its_room = rooms.filter(pk=models.OuterRef("room_id"))
    deals.update(house_rules=models.Subquery(its_room.values("house_rules")))
    for ending, reason in REASONS.items():
        deals.filter(why_not_counted__endswith=ending).update(why_not_counted=reason)
    deals.exclude(why_not_counted__in=["", *REASONS.values()]).update(why_not_counted="refused")


def grant_seats_in_unfinished_deals(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Nothing says which link or account gave a seat, so players have to sit down again.

    A deal under way may first be played out, while every possible source of its seats still works.
    """

    def rows(model: str) -> Any:
        return apps.get_model(model).objects.using(schema_editor.connection.alias)

    def source(kind: str, pk: int, secret: str) -> str:
        return f"{kind}:{pk}:{sha256(secret.encode()).hexdigest()[:32]}"

    unfinished = models.Q(finishers__isnull=True) | models.Q(is_to_count=True)
    for deal in rows("games.OnlineDeal").filter(unfinished, room__league__isnull=False):
        seats = rows("games.Sitter").filter(room=deal.room_id, player__isnull=False)
        players = rows("league.Player").filter(pk__in=seats.values("player"))
        runs_it = models.Q(is_superuser=True) | models.Q(leagues=deal.room.league_id)
        accounts = rows("league.Account").filter(runs_it, is_active=True).distinct()
        tokens = rows("league.Token").filter(account__in=accounts)
        sources = [
            f"deal:{deal.pk}:",
            *(source("link", each.pk, each.token) for each in players),
            *(source("account", each.pk, each.password) for each in accounts),
            *(source("account", each.account_id, each.digest) for each in tokens),
        ]
        seats.filter(pk__in=deal.lineup).update(grant=" ".join(sources))


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0006_start_up_and_varied_field"),
    ]

    operations = [
        migrations.AddField(
            model_name="onlinedeal",
            name="house_rules",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="room",
            name="is_closed",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="room",
            name="is_locked",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="sitter",
            name="grant",
            field=models.TextField(blank=True),
        ),
        migrations.AlterField(
            model_name="onlinedeal",
            name="why_not_counted",
            field=models.TextField(
                blank=True,
                choices=[
                    ("visitor", "Visitor"),
                    ("bot", "Bot"),
                    ("too_few", "Too Few"),
                    ("access_ended", "Access Ended"),
                    ("two_seats", "Two Seats"),
                    ("retired", "Retired"),
                    ("refused", "Refused"),
                ],
            ),
        ),
        migrations.RunPython(fill_in_deals, migrations.RunPython.noop),
        migrations.RunPython(grant_seats_in_unfinished_deals, migrations.RunPython.noop),
    ]
