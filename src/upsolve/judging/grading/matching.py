"""Which of a student's files is the program for a problem. Two candidates are never chosen from."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from upsolve import PUZZLES
from upsolve.core.text import read_text
from upsolve.running.building import is_source

# A browser, Canvas, Windows and macOS each mark a second file of one name in one of these ways.
_COPY_MARK = re.compile(
    r"(?<=.)(?: ?\(\d+\)|-\d+|-[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?: -)? [Cc]opy(?: \d+)?)$"
)
_SEPARATOR = re.compile(r"(?<!\d)[\s_-]+|[\s_-]+(?!\d)")
_NO_PROGRAM = re.compile(
    r"(?:^|/)(?:tests?/|test_|(?:__init__|conftest|setup)\.py$|build\.rs$)|(?:_test|\wTests?)\.\w+$"
)


class Match(NamedTuple):
    programs: Sequence[Path]  # The program is known only if there is exactly one.
    is_named: bool  # It is false if they were taken for want of any that is named for the problem.
    others: Sequence[Path]  # These files belong to no problem, and so may be meant for this one.


def key(name: str) -> str:
    """A name without what people and systems vary: case, separators, and how accents are kept.

    >>> key("Two-Sum "), key("two_sum"), key("1-11")
    ('twosum', 'twosum', '1-11')
    """
    return _SEPARATOR.sub("", unicodedata.normalize("NFC", name).casefold())


def original_stem(stem: str) -> str:
    """A file's stem without the marks that copying and uploading have added.

    >>> original_stem("sum (1)-2")
    'sum'
    """
    return _stems(stem)[-1]


def match(files: Mapping[Path, Path], problem: str, problems: Collection[str]) -> Match:
    """Look for the problem's program among the files, whose names each lead to a copy.

    A source belongs to the problem that it is named for, or else to the nearest folder round it
    that is named for one. In a round of one problem, so does a source that belongs to no other.
    """
    known, wanted = {key(name) for name in (*problems, *PUZZLES)}, key(problem)
    named: list[Path] = []
    in_its_folder: list[Path] = []
    unclaimed: list[Path] = []
    others: list[Path] = []
    for file in files:
        owner = _named_for(file.stem, known)
        folders = (_named_for(re.sub(r"(?i)\.zip$", "", p.name), known) for p in file.parents)
        place = next(filter(None, folders), None)
        if (owner or place) not in (wanted, None):
            continue
        is_meant = owner or (place and _is_main(file))
        if not is_source(files[file]) or (not is_meant and _NO_PROGRAM.search(str(file))):
            others.append(file)
        elif owner:
            named.append(file)
        else:
            (in_its_folder if place else unclaimed).append(file)
    others.sort(key=lambda file: wanted not in key(file.name))
    # Beside a named source, or a main one, the other sources of the problem's folder are helpers.
    programs = [*named, *filter(_is_main, in_its_folder)] or in_its_folder
    if programs or len(problems) > 1:
        rest = [file for file in (*in_its_folder, *unclaimed) if file not in programs]
        return Match(programs, True, [*rest, *others])
    mains = [file for file in unclaimed if _is_main(file)]
    if len(mains) == 1 and not unused(files, mains[0], unclaimed):
        return Match(mains, False, others)
    return Match(unclaimed, False, others if unclaimed else others or [*files])


def unused(files: Mapping[Path, Path], program: Path, others: Iterable[Path]) -> list[Path]:
    """The sources among the others that the program does not mention, even through another."""
    sources = (file for file in others if file != program and not _NO_PROGRAM.search(str(file)))
    left = [file for file in sources if is_source(files[file])]
    reached = [program]
    for source in reached:
        words = set(re.findall(r"\w+", read_text(files[source]))) if left else set()
        reached += (used := [file for file in left if original_stem(file.stem) in words])
        left = [file for file in left if file not in used]
    return left


def _stems(stem: str) -> list[str]:
    stems = [stem]
    while (shorter := _COPY_MARK.sub("", stems[-1])) != stems[-1]:
        stems.append(shorter)
    return stems


def _named_for(stem: str, known: Collection[str]) -> str | None:
    """The problem with this name. So ``task-1`` is a copy of ``task`` unless it is a problem."""
    return next((name for name in map(key, _stems(stem)) if name in known), None)


def _is_main(file: Path) -> bool:
    return key(original_stem(file.stem)) == "main"
