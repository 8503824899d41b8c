from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from queue import Empty

import pytest
from kombu import Connection

from getaway.embedded_queue import Transport


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("GETAWAY_DATA", str(tmp_path))
    return tmp_path / "queue" / "jobs"


def put(*messages):
    with Connection(transport=Transport) as connection, connection.SimpleQueue("jobs") as queue:
        for message in messages:
            queue.put(message)


def take_all():
    taken = []
    with Connection(transport=Transport) as connection, suppress(Empty):
        queue = connection.SimpleQueue("jobs", no_ack=True)
        while True:
            taken.append(queue.get_nowait().payload)
    return taken


def test_each_message_goes_to_exactly_one_of_several_readers():
    put(*range(200))
    with ThreadPoolExecutor(4) as pool:
        shares = [pool.submit(take_all) for _ in range(4)]
    assert sorted(number for share in shares for number in share.result()) == list(range(200))


def test_a_message_left_empty_by_a_power_cut_is_passed_over(folder):
    put(1)
    (folder / "0-cut-short.json").touch()
    assert take_all() == [1]
    assert list(folder.iterdir()) == []


def refuse(monkeypatch, method, times):
    """As Windows does, while another program has the file open."""
    real, refusals = getattr(Path, method), iter(range(times))

    def attempt(*arguments):
        if next(refusals, None) is not None:
            raise PermissionError
        return real(*arguments)

    monkeypatch.setattr(Path, method, attempt)


def test_a_refused_rename_is_tried_again(monkeypatch):
    refuse(monkeypatch, "replace", 2)
    put(1)
    assert take_all() == [1]


def test_a_rename_that_stays_refused_leaves_no_draft(monkeypatch, folder):
    refuse(monkeypatch, "replace", 1000)
    with pytest.raises(PermissionError):
        put(1)
    assert list(folder.iterdir()) == []


def test_a_message_that_cannot_be_deleted_is_left_for_the_next_look(monkeypatch):
    put(1)
    refuse(monkeypatch, "unlink", 1)
    assert (take_all(), take_all()) == ([], [1])
