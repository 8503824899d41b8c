from contextlib import contextmanager

from tests.site import PATIENCE, ForkedSite, wait_until

# Code for `serve_after`, for tests that are not about these limits, which a busy machine can reach.
PATIENT_WITH_THE_WATCHER = f"""
from getaway.serving import watcher
assert watcher.SECONDS_UNTIL_STALLED
watcher.SECONDS_UNTIL_STALLED = {PATIENCE}
"""
PATIENT_WITH_REDIS = f"""
from league.common import rate_limit_counters
assert rate_limit_counters._SECONDS_FOR_REDIS
rate_limit_counters._SECONDS_FOR_REDIS = {PATIENCE}
"""


def serve_after(site, code, command="site", **options):
    """In one process that has first run this code. The command `site` runs only the pages."""
    serve = f"call_command({command!r}, port={site.port}, processes=1, **{options!r})"
    program = f"{code}\nfrom django.core.management import call_command; {serve}"
    server = site.start("shell", "--command", program)

    def has_started():
        assert server.poll() is None, server.log.read_text()
        return "Ctrl-C" in server.log.read_text()

    wait_until(has_started, "the site to start")
    return server


@contextmanager
def second_process(site, code="", **environment):
    """Another process of the site, on a port of its own, so that a test can choose between them."""
    (folder := site.folder / "second").mkdir()
    with ForkedSite(folder, **site.environment | environment) as second:
        serve_after(second, code)
        yield second
