"""What a problem's folder holds, and how its test files are found and read."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from upsolve.core.errors import InputError
from upsolve.core.files import natural_order
from upsolve.core.notes import Note
from upsolve.core.text import without_mark
from upsolve.core.wording import printable
from upsolve.problems.folders.comparison import Comparison

# Google's archive stores a large file in pieces: 1.in.part00, 1.in.part01 and so on.
_TEST_FILE = re.compile(r"(.+)\.(in|ans|out)(?:\.part(\d+))?", re.IGNORECASE | re.DOTALL)
_UTF_16 = re.compile(rb"\xff\xfe(?:[\t\n\r -~]\0)+")


class Root(NamedTuple):
    """Where a problem's files are, and what the user calls that place. The two differ for a zip."""

    path: Path
    shown: Path

    def show(self, path: Path) -> str:
        inside = path.is_relative_to(self.path)  # The files of --data lie elsewhere.
        return str(self.shown / path.relative_to(self.path) if inside else path)

    def error(self, path: Path, cause: str, line: int | None = None) -> InputError:
        error = InputError(cause, line=line)
        error.source = self.show(path)
        return error


@dataclass(frozen=True, kw_only=True)
class Rules:
    """How a test's input is validated and its output is checked."""

    # A bare folder does not say that letter case is free, and a fault in it must not go unseen.
    comparison: Comparison = field(
        default_factory=lambda: Comparison(case_sensitive=True, yes_in_any_case=True)
    )
    output_arguments: Sequence[str] = ()
    input_arguments: Sequence[str] | Mapping[str, Sequence[str]] = ()  # The keys are validators.

    def arguments_for(self, validator: str) -> Sequence[str]:
        given = self.input_arguments
        if isinstance(given, Mapping):
            return given.get(validator) or given.get(Path(validator).stem, ())
        return given


class TestFiles(NamedTuple):
    """One test on disk. Each file is given as its pieces, of which there is nearly always one."""

    name: str
    input: Sequence[Path]
    answer: Sequence[Path]  # This is empty if the answer is missing.
    rules: Rules


class TestSet(NamedTuple):
    name: str
    tests: Sequence[TestFiles]
    points: float = 0
    seconds: float | None = None


class TimeRule(NamedTuple):
    """A package with no time limit derives one from its slowest accepted solution."""

    multiplier: float
    resolution: float


@dataclass(frozen=True, kw_only=True)
class Contents:
    """All that was read from a folder. A problem of loose programs has the defaults."""

    root: Root = field(default_factory=lambda: Root(Path(), Path()))
    title: str = ""
    sets: Sequence[TestSet] = ()
    memory_mb: float | None = None
    output_mb: float | None = None
    time_rule: TimeRule | None = None
    input_validators: Sequence[Path] = ()
    output_validators: Sequence[Path] = ()
    solutions: Sequence[Path] = ()  # These are the accepted ones.
    constants: Mapping[str, str] = field(default_factory=dict)
    has_foreign_judge: bool = False  # Many outputs are right, but nothing here can tell which.
    include: Path | None = None
    notes: Sequence[Note] = ()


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


def entries(folder: Path) -> list[Path]:
    """A folder's files and folders in order, without the hidden ones that systems leave about."""
    paths = folder.iterdir() if folder.is_dir() else ()
    shown = (p for p in paths if p.name[0] != "." and p.name not in ("__MACOSX", "__pycache__"))
    return sorted(shown, key=lambda path: (natural_order(path.name), path.name))


def subfolders(folder: Path) -> list[Path]:
    """A link to a folder is followed, unless it leads back to one that is being listed."""
    above = {path.resolve() for path in (folder, *folder.parents)} | {*folder.resolve().parents}
    return [path for path in entries(folder) if path.is_dir() and path.resolve() not in above]


def folders_below(folder: Path) -> Iterator[Path]:
    yield folder
    for subfolder in subfolders(folder):
        yield from folders_below(subfolder)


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


def size(pieces: Sequence[Path]) -> int:
    return sum(map(os.path.getsize, pieces))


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
