from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import CharField, Value
from django.db.models.functions import Cast, Concat

from league.common import stored_names
from league.common.names import Name, tidy


def tidy_names(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Two that now read the same stay two, and one of them gets a number."""
    leagues, players, seasons = (
        apps.get_model("league", model)._default_manager.using(schema_editor.connection.alias)
        for model in ("League", "Player", "Season")
    )
    # Unique values to hold meanwhile, since one row may take what another is giving up.
    placeholder = Concat(Value("\t"), Cast("pk", CharField()))

    for league, name in leagues.values_list("pk", "name"):
        leagues.filter(pk=league).update(name=stored_names.of_league(name))

        rows = list(players.filter(league=league).order_by("pk"))
        names = stored_names.of_players([Name(row.name, row.nickname) for row in rows])
        for row, new in zip(rows, names, strict=True):
            row.name, row.nickname, row.key = new.name, new.nickname, new.key
            row.other_name = tidy(row.other_name)
        players.filter(league=league).update(key=placeholder)
        players.bulk_update(rows, ["name", "nickname", "key", "other_name"], batch_size=100)

        rows = list(seasons.filter(league=league).order_by("pk"))
        seasons.filter(league=league).update(name=placeholder)
        for row, text in zip(rows, stored_names.of_seasons([r.name for r in rows]), strict=True):
            seasons.filter(pk=row.pk).update(name=text)


class Migration(migrations.Migration):
    dependencies = [("league", "0012_languages_and_looks")]

    operations = [migrations.RunPython(tidy_names, migrations.RunPython.noop)]
