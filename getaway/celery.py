import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "getaway.settings")

app = Celery("getaway", include=["games.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
# Request threads have no current app of their own.
app.set_default()
