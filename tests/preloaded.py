"""Imported only by the fork server of tests/forking.py. It loads what every command would."""

import gc
import multiprocessing
import os
import sys
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import django
from django.apps import apps
from django.conf import settings
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.core.management import get_commands
from django.db import connections
from django.db.migrations.loader import MigrationLoader
from django.template.loader import get_template
from django.urls import reverse
from django.utils import translation
from django.utils.functional import empty

SETTINGS = os.environ["DJANGO_SETTINGS_MODULE"] = "getaway.settings"
django.setup()

from games.bots import ladder, mixed_opponents  # noqa: E402
from games.online_nights import runner  # noqa: E402
from games.rooms import delays  # noqa: E402
from getaway import cli, compiling, worker  # noqa: E402
from getaway.management import comparison  # noqa: E402
from league.common import static_files, time_zones  # noqa: E402
from tests import call_stack  # noqa: E402

# What Django, uvicorn, Celery and the tests' own scripts import only when they need it.
LATE_IMPORTS = """
celery.app.amqp celery.apps.worker celery.backends.base celery.concurrency.prefork
celery.worker.components celery.worker.consumer celery.worker.request
django.core.management.commands.migrate django.core.management.commands.shell
games.tasks getaway.embedded_queue tests.league.helpers
uvicorn.loops.auto uvicorn.protocols.http.auto uvloop
"""
for name in LATE_IMPORTS.split():
    import_module(name)
for language, _ in settings.LANGUAGES:
    with translation.override(language):
        reverse("home")  # imports every view, and compiles every route for this language
for model in apps.get_models():
    str(model._base_manager.filter(pk=1).query)  # fills the ORM's caches of fields and columns
time_zones.known()
static_files.version()
for name in [name for name, app in get_commands().items() if app == "getaway"]:
    import_module(f"getaway.management.commands.{name}")
MigrationLoader(None)  # imports every migration
for folder in (*settings.TEMPLATES[0]["DIRS"], Path(django.__path__[0], "forms/templates")):
    for file in Path(folder).rglob("*.html"):
        get_template(file.relative_to(folder).as_posix())
for part in compiling.ALL_PARTS:
    part.compile_now()
# `compare` would start a new Python for each of its workers.
assert comparison.multiprocessing
comparison.multiprocessing = SimpleNamespace(
    get_context=lambda method: multiprocessing.get_context("fork")
)
call_stack.enlarge_below(cli.main)
PBKDF2PasswordHasher.iterations = 1000
# A worker would play these tests of bots for as long as its site ran.
assert ladder.DEALS
assert mixed_opponents.DEALS
ladder.DEALS, mixed_opponents.DEALS = 4, 1
# On a busy machine, it would get too little time to finish what a test is waiting for.
assert worker.LOW_PRIORITY
worker.LOW_PRIORITY = 0

# Django reads the database's settings at import, but `run_command` resets its connections.
READ_AT_IMPORT = {
    name: value for name, value in vars(settings).items() if name.isupper() and name != "DATABASES"
}
gc.freeze()


def run_command():
    """As manage.py does, with the settings that the environment now gives."""
    os.environ["DJANGO_SETTINGS_MODULE"] = SETTINGS
    del sys.modules[SETTINGS], connections["default"], connections.settings
    settings._wrapped, connections._settings = empty, None
    stale = [name for name, value in READ_AT_IMPORT.items() if getattr(settings, name) != value]
    assert not stale, f"Read these settings where they are used, not at import: {stale}"
    if os.environ.get("TEST_QUICK_NIGHTS"):
        _shorten_the_waits_of_online_nights()
    cli.main()


def _shorten_the_waits_of_online_nights():
    assert min(runner.SECONDS_BETWEEN_DEALS, runner.SECONDS_BETWEEN_ROUNDS) > 2
    runner.SECONDS_BETWEEN_DEALS, runner.SECONDS_BETWEEN_ROUNDS = 0, 2
    delays._SLOWNESS["human"] = 0
