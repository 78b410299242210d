"""Finds each student's program in folders as a class really hands them in."""

import unicodedata
from pathlib import Path

from upsolve.core.errors import InputError
from upsolve.core.files import natural_order
from upsolve.core.wording import printable
from upsolve.running.building import is_source

_LITTER = {"__macosx", "__pycache__", "node_modules", "venv"}
_MOST_WRAPPERS = 3  # Unpacking an archive leaves the files this many folders deep at most.


def students(folder: Path) -> list[Path]:
    """Every folder in the class's folder, in the order of their names."""
    if not folder.is_dir():
        raise InputError(f"{printable(str(folder))} is not a folder")
    if found := [entry for entry in _entries(folder) if entry.is_dir()]:
        return found
    raise InputError(
        f"{printable(str(folder))} has no folders; it needs one for each student, "
        "as in STUDENT/PROBLEM.EXT"
    )


def programs(student: Path, problem: str) -> list[Path]:
    """The files that could be the student's program: PROBLEM.EXT, or PROBLEM/main.EXT.

    Deeper folders count only if those above them have none.
    """
    folders = [student]
    for _ in range(1 + _MOST_WRAPPERS):
        entries = [entry for folder in folders for entry in _entries(folder)]
        found = [entry for entry in _sources(entries) if plain(entry.stem) == plain(problem)]
        folders = [entry for entry in entries if entry.is_dir()]
        for folder in (folder for folder in folders if plain(folder.name) == plain(problem)):
            sources = _sources(_entries(folder))
            mains = [path for path in sources if plain(path.stem) in ("main", plain(problem))]
            found += mains or sources
        if found:
            return found
    return []


def near_misses(student: Path, problem: str) -> list[Path]:
    """Files such as "pipes (1).py" or "pipes.py.txt", which are named but never guessed at."""
    return [entry for entry in _entries(student) if plain(problem) in plain(entry.name)]


def plain(name: str) -> str:
    """A name without what people and systems vary: case, outer spaces, and how accents are kept."""
    return unicodedata.normalize("NFC", name).strip().casefold()


def _entries(folder: Path) -> list[Path]:
    kept = (e for e in folder.iterdir() if e.name[0] != "." and plain(e.name) not in _LITTER)
    return sorted(kept, key=lambda entry: (natural_order(plain(entry.name)), entry.name))


def _sources(entries: list[Path]) -> list[Path]:
    return [entry for entry in entries if entry.is_file() and is_source(entry)]
