from typing import Any

from django.db import migrations
from django.db.models import Q


def keep(apps: Any, schema_editor: Any) -> None:
    merges, rounds, wishes = (
        apps.get_model("league", name).objects.using(schema_editor.connection.alias)
        for name in ("Merge", "Round", "Wish")
    )
    # Nothing says which of these the host changed by hand, so none may be replaced unasked.
    rounds.filter(started_at=None).update(made_by="hand")
    for merge in merges.all():
        moved = Q(player=merge.target_id) | Q(other=merge.target_id)
        merge.wish_ids = [wish.pk for wish in wishes.filter(moved, night__in=merge.night_ids)]
        merge.save()


class Migration(migrations.Migration):
    dependencies = [("league", "0002_plans_finals_and_merges")]

    operations = [migrations.RunPython(keep, migrations.RunPython.noop)]
