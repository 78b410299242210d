import stat
import zipfile

import pytest

from tests.problems.folders.making import judge, pairs
from upsolve.core.errors import InputError
from upsolve.problems.packages import zips

PACKAGE = {
    "problem.yaml": "validator_flags: float_absolute_tolerance 1",
    **pairs("data/secret/1", input="2"),
}


def pack(path, files, links=None):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, target in (links or {}).items():
            member = zipfile.ZipInfo(name)
            member.external_attr = (stat.S_IFLNK | 0o777) << 16
            archive.writestr(member, target)
        for name, text in files.items():
            archive.writestr(name, text)
    return path


@pytest.mark.parametrize("top", ["", "hello/", "hello\\"])
def test_a_package_at_the_root_or_in_one_folder(tmp_path, top):
    files = {top + name: text for name, text in PACKAGE.items()} | {"__MACOSX/._x": ""}
    assert judge(pack(tmp_path / "p.zip", files)).ok
    assert [path.name for path in tmp_path.iterdir()] == ["p.zip"]


def test_a_link_inside_the_zip_works_and_files_are_named_by_the_zip(tmp_path):
    path = pack(tmp_path / "p.zip", {"a": "2", "t/1.out": "1"}, {"t/1.in": "../a"})
    assert judge(path).sets[0].reason == f"{path}/t/1.in: line 1: expected '1', found '2'"


def test_nothing_is_written_or_read_outside(tmp_path):
    (outside := tmp_path / "outside").mkdir()
    for files, links in [
        ({f"{outside}/x": ""}, {}),
        ({"../" * 20 + f"{outside}/x": ""}, {}),
        ({"..\\x": ""}, {}),
        ({"link/x": ""}, {"link": str(outside)}),
        ({}, {"link": str(outside), "link/x": "y"}),
        ({}, {"a/b": "..", "c": "a/b/.."}),
    ]:
        with pytest.raises(InputError, match=r"p\.zip"):
            judge(pack(tmp_path / "p.zip", PACKAGE | files, links))
        assert not any(outside.iterdir())


def test_a_name_from_a_unix_tool_keeps_its_accents(tmp_path):
    path = pack(tmp_path / "p.zip", {"Jos??": ""})
    path.write_bytes(path.read_bytes().replace(b"Jos??", "José".encode()))
    zips.unpack(path, tmp_path / "out")
    assert (tmp_path / "out/José").is_file()


def test_limits(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "big.zip", "w") as archive:
        archive.writestr("1.in", "")
        archive.infolist()[0].file_size = 3 << 30
    with pytest.raises(InputError, match="limit of 2048 MB"):
        judge(tmp_path / "big.zip")
    monkeypatch.setattr(zips, "MOST_ENTRIES", 2)
    with pytest.raises(InputError, match="3 entries"):
        judge(pack(tmp_path / "p.zip", PACKAGE))


def test_a_damaged_zip(tmp_path):
    path = pack(tmp_path / "p.zip", PACKAGE)
    whole = path.read_bytes()
    for damaged in (whole[:100], whole[:50] + bytes(8) + whole[58:]):
        path.write_bytes(damaged)
        with pytest.raises(InputError, match="damaged zip"):
            judge(path)
