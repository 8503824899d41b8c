"""Windows neither replaces nor deletes a file that something has open."""

from pathlib import Path

from getaway.backups import retention
from league.common import lan_address


def refuse_once(monkeypatch, method):
    def refuse(*arguments, **options):
        monkeypatch.setattr(Path, method, usual)
        raise PermissionError

    usual = getattr(Path, method)
    monkeypatch.setattr(Path, method, refuse)


def test_a_state_file_is_written_once_its_reader_has_finished(monkeypatch, settings, tmp_path):
    settings.DATA_FOLDER = tmp_path
    refuse_once(monkeypatch, "replace")
    lan_address.store(lan_address.LanAddress("http://10.0.0.2:8000"))
    assert lan_address.stored().address == "http://10.0.0.2:8000"


def test_an_old_backup_that_is_being_downloaded_is_deleted_later(monkeypatch, tmp_path):
    monkeypatch.setenv("GETAWAY_DATA", str(tmp_path))
    monkeypatch.setattr(retention, "surplus", list)
    (old := retention.new_path(f"{retention.Trigger.DAILY}.sqlite3.gz")).touch()
    refuse_once(monkeypatch, "unlink")
    retention.prune(sparing=tmp_path)
    assert old.exists()
    retention.prune(sparing=tmp_path)
    assert not old.exists()
