from typing import Any

from django.db import migrations

from league.models.fields import new_token


def give_out(apps: Any, schema_editor: Any) -> None:
    players = apps.get_model("league", "Player").objects.using(schema_editor.connection.alias)
    for pk in list(players.values_list("pk", flat=True)):
        players.filter(pk=pk).update(token=new_token())


class Migration(migrations.Migration):
    dependencies = [("league", "0006_personal_links_replies_and_finals")]

    operations = [migrations.RunPython(give_out, migrations.RunPython.noop)]
