"""Who is in a class, from the names that Moodle, Canvas and GitHub Classroom give a download."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from upsolve.core.errors import InputError
from upsolve.core.files import natural_order
from upsolve.core.notes import Note, Severity, Topic
from upsolve.core.wording import printable, series, some
from upsolve.judging.grading.matching import key
from upsolve.running.building import is_source

# "Ann Lee_123_assignsubmission_file" is a folder, or the start of a file's name. The number is
# absent for the default group. See mod/assign/classes/downloader.php in Moodle.
_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z\d]+(?:_(?P<file>.*))?")
# "leeann_LATE_123_4567_sum.py" has the student's number, then the file's. Anonymous marking leaves
# the name out. See lib/content_zipper.rb in Canvas.
_CANVAS = re.compile(
    r"(?:(?P<name>[\w-]*?)_)??(?P<late>(?:LATE|late)_)?(?P<id>\d+|anon_[^\W_]+)_"
    r"(?:\d+_|(?=(?:text|link)\.html$))(?P<file>.+)"
)
_SIGNS_OF_A_REPOSITORY = (".git", ".github", ".gitignore", "README.md", "src")
_ARCHIVES = {".zip", ".rar", ".7z", ".tar", ".gz", ".tgz"}
_LITTER = {"__macosx", "__pycache__", "node_modules", "venv"}


@dataclass
class Student:
    name: str
    late: bool = False
    # Each file or folder, with the name that the student gave it. A folder of their files has none.
    parts: dict[Path, str] = field(default_factory=dict)


class _Label(NamedTuple):
    """What an entry's name says about it."""

    name: str
    id: str = ""
    file: str = ""
    late: bool = False


def read_roster(
    folder: Path, shown: Path, problems: Collection[str], skipped: Collection[Path]
) -> tuple[list[Student], list[Note]]:
    """The students in the order of their names, and notes on the class as a whole.

    ``shown`` is what the coach calls the folder, which is the zip if it was unpacked from one. An
    entry that holds any of the ``skipped`` paths is the coach's own.
    """
    listed = entries(folder)
    # A scoreboard that was written here, as X.html, has its large files in X_files.
    of_pages = {f"{entry.stem}_files" for entry in listed if entry.suffix in (".html", ".htm")}
    listed = [entry for entry in listed if entry.name not in of_pages]
    if len(listed) == 1 and _is_whole_class(listed[0], problems, folder != shown):
        folder, listed = listed[0], entries(listed[0])
    own = [e for e in listed if any(path.is_relative_to(e.resolve()) for path in skipped)]
    labels = _labels([entry for entry in listed if entry not in own], folder)
    if not labels:
        raise InputError(
            f"{printable(str(shown))} has no folders; it needs one for each student, as in "
            "STUDENT/PROBLEM.EXT, or the files as Moodle or Canvas names them"
        )
    namesakes = Counter(name for name, _ in {label[:2] for label in labels.values()})
    found: dict[tuple[str, str], Student] = {}
    for entry, (name, id, file, late) in labels.items():
        full = f"{name} ({id})" if id and namesakes[name] > 1 else name
        student = found.setdefault((name, id), Student(unicodedata.normalize("NFC", full)))
        student.parts[entry] = file
        student.late |= late
    students = sorted(found.values(), key=lambda student: _order(student.name))

    warnings = []
    if loose := [e.name for e in listed if e not in labels and e not in own and _is_work(e)]:
        names = some(loose, len(loose))
        warnings.append(f"Files that are in no student's folder are not graded: {names}.")
    if own:
        names = series(entry.name for entry in own)
        warnings.append(f"What holds a problem is not graded as a student: {names}.")
    first, *others = labels
    if not others and first.is_dir() and sum(entry.is_dir() for entry in entries(first)) > 1:
        warnings.append(f"There is one student. If {first.name} is the class, grade that folder.")
    notes = [Note(Topic.FILES, printable(text), Severity.WARNING) for text in warnings]
    if late_ones := [student.name for student in students if student.late]:
        text = f"Canvas marks the work of {series(late_ones)} as late. No points are taken off."
        notes.append(Note(Topic.FILES, printable(text)))
    return students, notes


def entries(folder: Path) -> list[Path]:
    """What a folder holds, in order, without hidden files or installed packages."""
    kept = (e for e in folder.iterdir() if e.name[0] != "." and e.name.lower() not in _LITTER)
    return sorted(kept, key=lambda entry: _order(entry.name))


def _labels(listed: Sequence[Path], folder: Path) -> dict[Path, _Label]:
    """A label for each entry that is some student's work."""
    labels = _platform_labels(listed)
    is_download = bool(labels)  # Then a zip with a plain name is most likely the download itself.
    folders = [entry for entry in listed if entry not in labels and entry.is_dir()]
    prefix = _assignment_prefix(folders, folder)
    labels |= {entry: _Label(entry.name.removeprefix(prefix)) for entry in folders}
    for entry in listed:
        if not is_download and entry.suffix.lower() == ".zip" and entry not in labels:
            labels[entry] = _Label(entry.stem, file=entry.name)
    return labels


def _platform_labels(listed: Sequence[Path]) -> dict[Path, _Label]:
    labels = {}
    # Canvas makes only files. A folder with such a name counts if it was unpacked from one of them.
    stems = {entry.stem for entry in listed if not entry.is_dir()}
    for entry in listed:
        name = unicodedata.normalize("NFC", entry.name)
        if found := _MOODLE.fullmatch(name):
            file = found["file"] or ("" if entry.is_dir() else name)
            labels[entry] = _Label(found["name"], found["id"] or "", file)
        elif (found := _CANVAS.fullmatch(name)) and (not entry.is_dir() or entry.name in stems):
            student = found["name"] or found["id"]
            labels[entry] = _Label(student, found["id"], found["file"], bool(found["late"]))
    return labels


def _assignment_prefix(repositories: Sequence[Path], folder: Path) -> str:
    """GitHub Classroom clones each repository as ASSIGNMENT-submissions/ASSIGNMENT-LOGIN."""
    names = [repository.name for repository in repositories]
    stated = os.path.basename(os.path.abspath(folder)).removesuffix("submissions")
    prefixes = [
        name[: hyphen.end()]
        for name in names[:1]
        for hyphen in re.finditer("-", name)
        if all(other[:-1].startswith(name[: hyphen.end()]) for other in names)
    ]
    if stated in prefixes:
        return stated
    prefix = max(prefixes, default="")
    signs = (repository / sign for repository in repositories for sign in _SIGNS_OF_A_REPOSITORY)
    are_numbered = all(name.removeprefix(prefix).isdigit() for name in names)
    return prefix if len(names) > 1 and not are_numbered and any(map(os.path.exists, signs)) else ""


def _is_whole_class(entry: Path, problems: Collection[str], is_zipped: bool) -> bool:
    """Whether the only entry of the class's folder is a wrapper, and not its one student."""
    if entry.is_symlink() or not entry.is_dir() or _platform_labels([entry]):
        return False
    inside = entries(entry)
    if _platform_labels(inside) or entry.name.endswith("-submissions"):
        return True
    of_a_student = {*map(key, problems), "src"}
    folders = [key(path.name) for path in inside if path.is_dir()]
    return is_zipped and len(folders) > 1 and of_a_student.isdisjoint(folders)


def _is_work(entry: Path) -> bool:
    return entry.suffix.lower() in _ARCHIVES or (entry.is_file() and is_source(entry))


def _order(name: str) -> tuple[str, str]:
    letters = unicodedata.normalize("NFD", name.strip().casefold())
    return natural_order("".join(c for c in letters if not unicodedata.combining(c))), name
