import json
import os
import signal
from contextlib import suppress

from tests.site import descendants, wait_until

TOURNAMENT = ["tournament", "random", "steady", "--table-size", 4, "--deals", 3_000_000]


def test_killing_the_worker_in_mid_batch_changes_no_total(either_site):
    server = either_site.serve("--workers", 2)
    undisturbed = either_site.json(*TOURNAMENT, "--seed", 1, "--wait")

    workers = descendants(server.pid)
    disturbed = either_site.start(*TOURNAMENT, "--seed", 1, "--wait", "--json")
    wait_until(lambda: "Tournament 2" in disturbed.log.read_text(), "the tournament")
    wait_until(lambda: "Standings so far" in either_site.get("/tournaments/2/"), "a first batch")
    kill(workers)

    assert disturbed.wait(120) == 0
    result = json.loads(disturbed.log.read_text().splitlines()[-1])
    assert result["standings"] == undisturbed["standings"]
    assert either_site.python("print(Batch.objects.filter(attempts__gt=1).exists())") == "True"
    assert "Restarting it" in server.log.read_text()


def kill(processes):
    for pid in processes:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
