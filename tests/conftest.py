import gc
import sys

import pytest
from _pytest.main import wrap_session
from django.db import transaction
from django.test import Client

from engine.compiled_parts import ENGINE
from games.queue import workers
from league.common import rate_limit_counters
from league.common.names import parse_names
from league.models import Account
from league.players import services as players
from tests import call_stack, marks, needs
from tests.league.helpers import new_league

pytest_plugins = ["tests.site_fixtures"]
pytest.register_assert_rewrite("tests.league.any_night")
call_stack.enlarge_below(wrap_session)

FAMILY = "Anu, Bilal, Chandra, Dev, Esha, Farah, Gita, Hari, Isha, Jai, Kiran, Leela"


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    marks.current = {mark.name for mark in item.iter_markers()}


def pytest_collection_finish():
    # As a worker does, or whichever test came first would spend its batch's time on compiling.
    if "engine.kernel.entry" in sys.modules:
        for part in ENGINE:
            part.compile_now()
    # What is loaded by now stays to the end, so the collector need not keep looking through it.
    gc.freeze()
    # Small collections stay in the processor's cache, and large ones should be rare.
    gc.set_threshold(1000, 50, 100)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"Skipped: {report.longrepr[-1]}"
    return report


@pytest.fixture(autouse=True)
def no_earlier_requests():
    rate_limit_counters._in_file()._file.execute("DELETE FROM counts")


@pytest.fixture(scope="module")
def module_db(django_db_setup, django_db_blocker):
    """For a module's fixture, whose rows all its tests share. Write them in `with module_db():`."""
    atomic = transaction.atomic()
    with django_db_blocker.unblock():
        atomic.__enter__()
    yield django_db_blocker.unblock
    with django_db_blocker.unblock():
        transaction.set_rollback(True)
        atomic.__exit__(None, None, None)


@pytest.fixture
def host(db):
    return Account.objects.create_user("host")


@pytest.fixture
def host_client(host):
    client = Client()
    client.force_login(host)
    return client


@pytest.fixture
def league(host):
    made = new_league("Family", organiser=None)
    made.organisers.add(host)
    return made


@pytest.fixture
def family(league):
    """Twelve players, by initial."""
    added = players.add(league=league, names=parse_names(FAMILY))
    return {player.name[0]: player for player in added.new}


@pytest.fixture
def can_sandbox():
    if obstacle := workers.sandbox_obstacle():
        pytest.skip(obstacle)


@pytest.fixture
def node():
    if not needs.NODE:
        pytest.skip(needs.NO_NODE)
