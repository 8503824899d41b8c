"""What Linux can show of other systems."""

import subprocess

import psutil
import pytest

from tests.site import PATIENCE, is_running, wait_until

WITHOUT_UNIX = """
import os
from getaway import supervisor, worker
del os.fork, os.killpg
worker.workers.sandbox_obstacle = lambda: "The sandbox needs Linux."
worker.SECONDS_TO_FINISH_A_BATCH = 1
supervisor.stop_with_parent(then=worker.kill_after_the_batch)
worker.run(4)
"""


@pytest.mark.slow
def test_a_worker_without_fork_or_process_groups_plays_and_ends_with_its_parent(site):
    site.json("tournament", "random", "steady", "--table-size=4", "--deals=6")
    with subprocess.Popen(
        [*site.program, "shell", "--command", WITHOUT_UNIX],
        env=site.environment,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as worker:
        finished = "SELECT id FROM games_tournament WHERE status = 'finished'"
        wait_until(lambda: site.query(finished), "the tournament")
        assert site.query("SELECT processes FROM games_worker") == [(1,)]
        assert "Traceback" not in worker.communicate()[1]


@pytest.mark.slow
def test_workers_play_when_spawned_afresh_as_on_macos(either_site, tmp_path):
    spawning = (
        "from billiard import context as c; c._default_context._default_context = c.SpawnContext()"
    )
    (tmp_path / "sitecustomize.py").write_text(spawning)
    either_site.environment["PYTHONPATH"] = str(tmp_path)
    server = either_site.serve("--workers", 1, "--processes", 1)
    played = either_site.json(
        "tournament", "random", "steady", "--table-size=4", "--deals=6", "--wait"
    )
    assert played["status"] == "finished"
    children = psutil.Process(server.pid).children(recursive=True)
    assert any("spawn_main" in " ".join(child.cmdline()) for child in children)

    server.terminate()
    assert server.wait(PATIENCE) == 0
    wait_until(lambda: not any(is_running(child.pid) for child in children), "the workers to end")
    assert "Traceback" not in server.log.read_text()
