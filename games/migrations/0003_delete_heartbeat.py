from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("games", "0002_initial")]

    operations = [migrations.DeleteModel(name="Heartbeat")]
