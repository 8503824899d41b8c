import socket

import pytest

from league.news import bell, topics


@pytest.fixture(autouse=True)
def folder(settings, tmp_path):
    settings.DATA_FOLDER = tmp_path
    return tmp_path / "bells"


def has_rung(listener):
    try:
        return listener._socket.recv(1, socket.MSG_PEEK) == b""
    except BlockingIOError:
        return False


def test_every_process_hears_and_two_rings_count_as_one():
    first, second = bell.Bell(), bell.Bell()
    bell.ring()
    bell.ring()
    first.wait(60)
    assert (has_rung(first), has_rung(second)) == (False, True)


def test_the_bell_of_a_process_that_has_gone_is_taken_down(folder):
    bell.Bell()._socket.close()
    (folder / ".DS_Store").touch()
    living = [bell.Bell(), bell.Bell()]
    ports = {str(each._socket.getsockname()[1]) for each in living}
    assert {each.name for each in folder.iterdir()} == {".DS_Store", *ports}


def test_news_rings_only_once_it_is_committed(db, django_capture_on_commit_callbacks):
    listener = bell.Bell()
    with django_capture_on_commit_callbacks(execute=True):
        topics.announce("anything")
        assert not has_rung(listener)
    assert has_rung(listener) == (topics.connection.vendor == "sqlite")
