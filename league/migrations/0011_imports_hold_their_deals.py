from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import F


def fill_in(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """An import listed only the deals of its undated rows. Those keep their order."""
    database = schema_editor.connection.alias
    deals = apps.get_model("league", "Deal").objects.using(database)
    deals.exclude(source=None).update(imported_date=F("date"))
    for record in apps.get_model("league", "Import").objects.using(database).defer("draft"):
        undated, in_order = set(record.deal_ids), iter(record.deal_ids)
        held = sorted(undated.union(deals.filter(source=record).values_list("pk", flat=True)))
        record.deal_ids = [next(in_order) if pk in undated else pk for pk in held]
        record.save(update_fields=["deal_ids"])


class Migration(migrations.Migration):
    dependencies = [("league", "0010_sheets_that_grow")]

    operations = [migrations.RunPython(fill_in, migrations.RunPython.noop)]
