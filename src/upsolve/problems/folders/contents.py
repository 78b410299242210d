"""What a problem's folder holds."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from upsolve.core.errors import InputError
from upsolve.core.files import natural_order
from upsolve.core.notes import Note
from upsolve.problems.folders.comparison import Comparison
from upsolve.problems.interface import Scoring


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


class Bound(NamedTuple):
    """A submission that must keep within the time limit on these tests."""

    program: Path
    tests: Sequence[TestFiles]
    is_accepted: bool = True


class TimeRule(NamedTuple):
    """A package with no time limit derives one from the slowest run of its bounds."""

    multiplier: float
    resolution: float
    bounds: Sequence[Bound]


@dataclass(frozen=True, kw_only=True)
class Contents:
    """All that was read from a folder. A problem of loose programs has the defaults."""

    root: Root = field(default_factory=lambda: Root(Path(), Path()))
    title: str = ""
    sets: Sequence[TestSet] = ()
    memory_mb: float | None = None
    output_mb: float | None = None
    input_file: str | None = None  # A program reads this file, and not its standard input.
    output_file: str | None = None
    time_rule: TimeRule | None = None
    input_validators: Sequence[Path] = ()
    output_validators: Sequence[Path] = ()
    solutions: Sequence[Path] = ()  # These are the accepted ones.
    constants: Mapping[str, str] = field(default_factory=dict)
    has_foreign_judge: bool = False  # Many outputs are right, but nothing here can tell which.
    include: Path | None = None
    scoring: Scoring | None = None  # Without it, a set earns its points if all its tests pass.
    is_interactive: bool = False  # The output validator, or else the interactor, is talked to.
    passes: int = 1  # The output validator may ask for this many runs on one test.
    # These follow testlib's conventions, as do the input validators if there is a checker.
    checker: Path | None = None
    interactor: Path | None = None
    notes: Sequence[Note] = ()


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


def size(pieces: Sequence[Path]) -> int:
    return sum(map(os.path.getsize, pieces))
