import os

from celery import Celery

from games.waking import SWEEP_EVERY, SWEEP_TASK

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "getaway.settings")

app = Celery("getaway", include=["games.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.conf.beat_schedule = {"sweep": {"task": SWEEP_TASK, "schedule": SWEEP_EVERY}}
# Request threads have no current app of their own.
app.set_default()
