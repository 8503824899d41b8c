from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def forget(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """A guess at the name of someone who was made anonymous would confirm these digests."""
    players, spellings, imports = (
        apps.get_model("league", model).objects.using(schema_editor.connection.alias)
        for model in ("Player", "Spelling", "Import")
    )
    anonymous = players.filter(name__regex=r"^Anonymous [0-9]+$")
    spellings.filter(player__in=anonymous).delete()
    imports.filter(league__in=anonymous.values("league")).update(answers={})


class Migration(migrations.Migration):
    dependencies = [("league", "0016_names_lent_by_merges")]

    operations = [migrations.RunPython(forget, migrations.RunPython.noop)]
