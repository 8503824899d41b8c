from django.db import migrations, models

from league.models.fields import new_token


class Migration(migrations.Migration):
    dependencies = [("league", "0007_give_out_personal_links")]

    operations = [
        migrations.AlterField(
            model_name="player",
            name="token",
            field=models.CharField(default=new_token, max_length=32, unique=True),
        ),
    ]
