"""Finds the tests in a folder, pairs each input with its answer, and reads them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from upsolve.core.errors import InputError
from upsolve.core.text import without_mark
from upsolve.core.wording import printable
from upsolve.problems.folders.contents import (
    Contents,
    Root,
    Rules,
    TestFiles,
    TestSet,
    entries,
    folders_below,
)

# Google's archive stores a large file in pieces: 1.in.part00, 1.in.part01 and so on.
_TEST_FILE = re.compile(r"(.+)\.(in|ans|out)(?:\.part(\d+))?", re.IGNORECASE | re.DOTALL)
_UTF_16 = re.compile(rb"\xff\xfe(?:[\t\n\r -~]\0)+")


def read_plain(root: Root) -> Contents:
    """A folder of tests. Each folder in it that has tests is a set."""
    if not root.path.is_dir():
        raise InputError(f"{printable(str(root.shown))} is not a folder")
    sets = [
        TestSet(str(folder.relative_to(root.path)) if folder != root.path else "tests", tests)
        for folder in folders_below(root.path)
        if (tests := tests_in(folder, root, Rules()))
    ]
    if not sets:
        raise root.error(root.path, "it has no problem.yaml, and no .in file in or below it")
    sets.sort(key=lambda test_set: not test_set.name.lower().endswith(("sample", "samples")))
    return Contents(root=root, sets=sets)


def tests_in(folder: Path, root: Root, rules: Rules) -> list[TestFiles]:
    """The tests that lie directly in a folder. An ``.ans`` file goes before an ``.out`` file."""
    files: dict[tuple[str, str], list[Path]] = defaultdict(list)
    for path in entries(folder):
        if (match := _TEST_FILE.fullmatch(path.name)) and not path.is_dir():
            if not path.is_file():
                raise root.error(path, "it is a broken link, or not a regular file")
            pieces = files[match[1], match[2].lower()]
            if pieces and not pieces[0].suffix.lower().startswith(".part"):
                continue  # The whole file is here too.
            if match[3] and int(match[3]) != len(pieces):
                raise root.error(path, "the piece before this one is missing")
            pieces.append(path)
    in_any_case = {(stem.lower(), kind): pieces for (stem, kind), pieces in files.items()}

    def find(stem: str, kind: str) -> list[Path]:
        return files.get((stem, kind)) or in_any_case.get((stem.lower(), kind), [])

    return [
        TestFiles(root.show(pieces[0]), pieces, find(stem, "ans") or find(stem, "out"), rules)
        for (stem, kind), pieces in files.items()
        if kind == "in"
    ]


def read(pieces: Sequence[Path], root: Root) -> bytes:
    data = b"".join(piece.read_bytes() for piece in pieces)
    if _UTF_16.fullmatch(data, 0, 1000):
        raise root.error(pieces[0], "the file is UTF-16; save it as UTF-8")
    return as_unix_text(data)


def as_unix_text(data: bytes) -> bytes:
    r"""Text as a contest would give it, whichever system saved it. Binary data stays as it is.

    >>> as_unix_text(b"\xef\xbb\xbf1 \xe9\r\n"), as_unix_text(b"\0\r\n")
    (b'1 \xe9\n', b'\x00\r\n')
    """
    return data if b"\0" in data else without_mark(data).replace(b"\r\n", b"\n")
