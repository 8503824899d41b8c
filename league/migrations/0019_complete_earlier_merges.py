from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

LISTS = ("attendances", "seats", "wishes", "targets_rounds", "latecomers", "lent")


def add_missing_lists(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Merges from earlier releases lack some of the lists that an undo reads."""
    merges = apps.get_model("league", "Merge").objects.using(schema_editor.connection.alias)
    for pk, stored in list(merges.values_list("pk", "set_aside")):
        merges.filter(pk=pk).update(set_aside={name: [] for name in LISTS} | stored)


class Migration(migrations.Migration):
    dependencies = [("league", "0018_staging_areas")]

    operations = [migrations.RunPython(add_missing_lists, migrations.RunPython.noop)]
