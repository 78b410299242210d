"""A failed write leaves an existing file whole."""

import os

import pytest

from upsolve.core.files import write_whole


def test_a_file_is_replaced_through_a_link_and_keeps_its_mode(tmp_path):
    (file := tmp_path / "file").write_text("old")
    file.chmod(0o640)
    (link := tmp_path / "link").symlink_to(file)
    write_whole(link, "new")
    assert (file.read_text(), file.stat().st_mode & 0o777, link.is_symlink()) == (
        "new",
        0o640,
        True,
    )


def test_a_failed_write_changes_nothing(tmp_path, monkeypatch):
    def disk_full(*_):
        raise OSError(28, "No space left on device")

    (file := tmp_path / "file").write_text("old")
    monkeypatch.setattr(os, "replace", disk_full)
    with pytest.raises(OSError, match="No space") as caught:
        write_whole(file, "new")
    assert caught.value.filename == str(file)
    assert (os.listdir(tmp_path), file.read_text()) == (["file"], "old")
