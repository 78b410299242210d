"""Copies a student's work to a private folder, with its zips unpacked, before anything runs."""

import os
import re
import shutil
import tempfile
from collections import Counter
from itertools import count
from pathlib import Path

from upsolve.core.errors import InputError
from upsolve.judging.grading.matching import original_stem
from upsolve.judging.grading.roster import Student, entries
from upsolve.running.building import is_source
from upsolve.running.runs import MB

_MOST_MB = 100
_BLOCK = 4096  # Even an empty file takes this much of the allowance.
_MOST_DEPTH = 40
_MOST_NESTED_ZIPS = 2
# Cargo, CMake and venv mark the folders that they fill. The sources there are not the student's.
_SIGNS_OF_A_BUILD = ("CACHEDIR.TAG", "CMakeCache.txt", "pyvenv.cfg")


class HandIn:
    """The copy from which a student's programs are built. A zip is a folder of the same name.

    The student's files lie below ``root``, which the coach knows as ``shown``.
    """

    def __init__(self, student: Student, folder: Path, root: Path, shown: Path) -> None:
        self.folder = folder
        self.files: dict[Path, Path] = {}  # Each file's name in the hand-in leads to its copy.
        self.refused: list[str] = []  # These clauses say what was left out of the copy, and why.
        self._room = _MOST_MB * MB
        self._origins: dict[str, str] = {}
        for part, name in student.parts.items():
            if part.is_symlink():
                self.refused.append(f"{part.name} is a link, which is not followed")
                continue
            named = {part: name} if name else {entry: entry.name for entry in self._listed(part)}
            for entry, own_name in named.items():
                place = _unused(folder, own_name)
                self._origins[str(place)] = str(shown / entry.relative_to(root))
                self._copy(entry, place, part.resolve())
        self._restore_names()

    def as_handed_in(self, message: str) -> str:
        """The message, with the paths that the coach knows in place of the copy's."""
        places = "|".join(map(re.escape, sorted(self._origins, key=len, reverse=True)))
        return re.sub(places, lambda found: self._origins[found[0]], message) if places else message

    def _listed(self, folder: Path) -> list[Path]:
        try:
            return entries(folder)
        except OSError as error:
            self.refused.append(f"{folder.name} cannot be read ({error.strerror})")
            return []

    def _copy(self, entry: Path, place: Path, home: Path, zips: int = 0) -> None:
        """No link that leads out of ``home`` is followed. ``zips`` counts those round the entry."""
        name = place.relative_to(self.folder)
        try:
            if not Path(os.path.realpath(entry)).is_relative_to(home):
                self.refused.append(f"{name} is a link that leads out of the hand-in")
            elif len(name.parts) > _MOST_DEPTH:
                self.refused.append(f"{name} lies more than {_MOST_DEPTH} folders deep")
            elif entry.is_dir() and not entry.is_symlink():
                if not any(os.path.exists(entry / sign) for sign in _SIGNS_OF_A_BUILD):
                    self._copy_folder(entry, place, home, zips)
            elif entry.is_file() and entry.suffix.lower() == ".zip" and zips < _MOST_NESTED_ZIPS:
                self._unpack(entry, place, zips)
            elif entry.is_file() and (size := entry.stat().st_size + _BLOCK) > self._room:
                self.refused.append(f"{name} takes the hand-in past {_MOST_MB} MB")
            elif entry.is_file():
                self._room -= size
                shutil.copyfile(entry, place)
                self.files[name] = place
        except OSError as error:
            self.refused.append(f"{name} cannot be read ({error.strerror})")

    def _copy_folder(self, folder: Path, place: Path, home: Path, zips: int) -> None:
        place.mkdir()
        for entry in entries(folder):
            self._copy(entry, place / entry.name, home, zips)

    def _unpack(self, archive: Path, place: Path, zips: int) -> None:
        from upsolve.problems.packages.zips import unpack  # `judge` need not load zipfile.

        name = place.relative_to(self.folder)
        try:
            with tempfile.TemporaryDirectory(dir=self.folder.parent) as scratch:
                unpack(archive, Path(scratch), most_mb=round(self._room / MB))
                self._copy_folder(Path(scratch), place, Path(scratch).resolve(), zips + 1)
        except InputError as error:
            cause = error.cause.replace(str(archive), "it")
            self.refused.append(f"{name} was not unpacked, since {cause}")

    def _restore_names(self) -> None:
        """Let a program import ``helper`` where a second upload has made that ``helper-1.py``."""
        originals = {
            name: copy.with_name(original_stem(copy.stem) + copy.suffix)
            for name, copy in self.files.items()
        }
        claims = Counter(originals.values())
        for name, original in originals.items():
            if claims[original] > 1 or original.exists():
                continue
            copy = self.files[name]
            self._origins[str(original)] = self.as_handed_in(str(copy))
            if is_source(copy):  # Under both names, it might be compiled twice.
                self.files[name] = copy.rename(original)
            else:
                os.link(copy, original)


def _unused(folder: Path, name: str) -> Path:
    """A place for a file. One whose name is taken is numbered, as a browser would number it."""
    own = Path(name.lstrip(".") or "unnamed")
    numbered = (folder / f"{own.stem} ({n}){own.suffix}" if n else folder / own for n in count())
    return next(place for place in numbered if not os.path.lexists(place))
