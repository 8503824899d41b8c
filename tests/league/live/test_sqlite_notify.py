import socket

import pytest

from league.realtime import sqlite_notify, topics


@pytest.fixture(autouse=True)
def folder(settings, tmp_path):
    settings.DATA_FOLDER = tmp_path
    return tmp_path / "listeners"


def is_notified(listener):
    try:
        return listener._socket.recv(1, socket.MSG_PEEK) == b""
    except BlockingIOError:
        return False


def test_every_process_is_notified_and_two_notices_count_as_one():
    first, second = sqlite_notify.Receiver(), sqlite_notify.Receiver()
    sqlite_notify.notify()
    sqlite_notify.notify()
    first.wait(60)
    assert (is_notified(first), is_notified(second)) == (False, True)


def test_the_file_of_a_process_that_has_gone_is_deleted(folder):
    sqlite_notify.Receiver()._socket.close()
    (folder / ".DS_Store").touch()
    living = [sqlite_notify.Receiver(), sqlite_notify.Receiver()]
    ports = {str(each._socket.getsockname()[1]) for each in living}
    assert {each.name for each in folder.iterdir()} == {".DS_Store", *ports}


@pytest.mark.postgres
def test_a_change_is_notified_only_once_it_is_committed(db, django_capture_on_commit_callbacks):
    listener = sqlite_notify.Receiver()
    with django_capture_on_commit_callbacks(execute=True):
        topics.announce("anything")
        assert not is_notified(listener)
    assert is_notified(listener) == (topics.connection.vendor == "sqlite")
