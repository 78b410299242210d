"""Finds each student's program in folders as a class really hands them in."""

import os
import shutil
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from upsolve.core.errors import InputError
from upsolve.core.files import natural_order
from upsolve.core.notes import Note, Severity, Topic
from upsolve.core.wording import printable, series
from upsolve.running.building import is_source

_LITTER = {"__macosx", "__pycache__", "node_modules", "venv"}
_ARCHIVES = {".zip", ".rar", ".7z", ".tar", ".gz", ".tgz"}
_MOST_WRAPPERS = 3  # Unpacking an archive leaves the files this many folders deep at most.
_MOST_MB = 100


class HandIn(NamedTuple):
    """A student's folder, and the copy of it from which the programs are built."""

    folder: Path
    copy: Path
    refused: Sequence[str]  # These clauses say what was left out of the copy, and why.

    def as_handed_in(self, message: str) -> str:
        return message.replace(str(self.copy), str(self.folder))


def copy(student: Path, place: Path) -> HandIn:
    """Copy a hand-in before anything runs. No link out of it is followed."""
    home, refused, room = student.resolve(), [], _MOST_MB << 20
    if student.is_symlink():
        return HandIn(student, place, ["the folder is a link, which is not followed"])
    pending = [student]
    for folder in pending:
        for entry in _entries(folder):
            name = entry.relative_to(student)
            if not Path(os.path.realpath(entry)).is_relative_to(home):
                refused.append(printable(f"{name} is a link that leads out of the hand-in"))
            elif entry.is_dir() and not entry.is_symlink():
                (place / name).mkdir()
                pending.append(entry)
            elif entry.is_file() and entry.stat().st_size > room:
                refused.append(printable(f"{name} takes the hand-in past {_MOST_MB} MB"))
            elif entry.is_file() and os.access(entry, os.R_OK):
                room -= os.path.getsize(shutil.copyfile(entry, place / name))
    return HandIn(student, place, refused)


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


def near_misses(student: Path, problem: str, known: Collection[str]) -> list[Path]:
    """Files that may be meant for the problem. They are named, but never guessed at.

    Such a file is like "pipes.py.txt", or is a source or archive named for no ``known`` problem.
    """
    entries = _entries(student)
    named = [entry for entry in entries if plain(problem) in plain(entry.name)]
    others = [e for e in entries if not any(plain(name) in plain(e.name) for name in known)]
    return named or _work(others)


def warnings(folder: Path, copies: Sequence[HandIn]) -> Iterator[Note]:
    """Signs that some work in the class's folder is not where it is looked for."""
    texts = [
        f"Left out of {work.folder.name}'s work: {c}." for work in copies for c in work.refused
    ]
    if loose := _work(_entries(folder)):
        names = series(printable(path.name) for path in loose)
        texts.append(f"Files that are in no student's folder are not graded: {names}.")
    first, *others = students(folder)
    if not others and sum(entry.is_dir() for entry in _entries(first)) > 1:
        texts.append(f"There is one student. If {first} is the class, grade that folder.")
    return (Note(Topic.FILES, printable(text), Severity.WARNING) for text in texts)


def plain(name: str) -> str:
    """A name without what people and systems vary: case, outer spaces, and how accents are kept."""
    return unicodedata.normalize("NFC", name).strip().casefold()


def _entries(folder: Path) -> list[Path]:
    kept = (e for e in folder.iterdir() if e.name[0] != "." and plain(e.name) not in _LITTER)
    return sorted(kept, key=lambda entry: (natural_order(_unaccented(entry.name)), entry.name))


def _unaccented(name: str) -> str:
    letters = unicodedata.normalize("NFD", plain(name))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _work(entries: list[Path]) -> list[Path]:
    return _sources(entries) + [entry for entry in entries if entry.suffix.lower() in _ARCHIVES]


def _sources(entries: list[Path]) -> list[Path]:
    return [entry for entry in entries if entry.is_file() and is_source(entry)]
