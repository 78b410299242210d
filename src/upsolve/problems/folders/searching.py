"""Which files below a folder may be one problem's tests, and which belong to something else."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from upsolve.problems.folders.pairing import is_data, is_input, own_words, pair, role
from upsolve.running.languages.table import languages

# A program's own folder may be a home folder or a repository, so only this many files are listed:
_MOST_IN_A_TEST_FOLDER = 20_000
_FIRST_LOOK = 200  # This many show whether a folder with any other name holds tests.
_MOST_IN_VAIN = 4000

_TEST_FOLDER = re.compile(
    r"(?i)(?:(?:.*[-_ .])?(?:tests?|(?:test)?(?:cases?|data|sets?)|(?:s|ex)amples?)"
    r"|secret|subtasks?|groups?)(?:[-_ .0-9].*)?"
)
_TOOL = re.compile(
    r"(?i)(gen(erator)?|brute|naive|reference|check(er)?|validator|interactor|grader)(?![a-z])"
)
_NEVER_TESTS = ("__MACOSX", "__pycache__", "node_modules")
_MARKS_OF_BUILD_FOLDERS = frozenset(["CACHEDIR.TAG", "CMakeCache.txt", "pyvenv.cfg", "conda-meta"])
_PLAIN_TEST = re.compile(r"(?i)(\.(in|ans|out)(\.part[0-9]+)?|/[0-9]+(\.\w+)?)$")
_NUMBERED = re.compile(r"[0-9]/?[^/]*$")
_COMMON_TEST = re.compile(r"(?i)[0-9]{1,2}\b|(s|ex)ample|test|in(put)?[-_]?[0-9]")
_LETTER = re.compile(r"[A-Za-z][0-9]?")


class Listing(NamedTuple):
    """Paths, relative to the folder that was searched."""

    files: list[str]
    foreign: list[str]  # These folders seem to hold the tests of other problems.
    unsearched: list[str]  # These are named like folders of tests, but could not be listed in full.


def everything_below(folder: Path) -> list[str]:
    return [path for path in _walk(folder, "", ()) if os.path.basename(path)]


def beside_program(program: Path) -> Listing:
    """The files in a program's folder, and in those of its subfolders that are for its tests.

    A subfolder is for them if it is named for tests or after the program. Any other must hold
    mostly tests and no program, and counts only if the folder is not a place for many things.
    """
    home = program.parent
    entries = _entries(home)
    files = [entry.name for entry in entries if not entry.is_dir()]
    foreign, unsearched, others = list[str](), list[str](), list[str]()
    folders = sorted(entry.name for entry in entries if entry.is_dir())
    named = [f for f in folders if is_test_folder(f) or f.lower() == program.stem.lower()]
    is_shared, in_vain = home.resolve() == Path.home().resolve(), 0
    for name in sorted({*folders} - {*named}):
        seen = _files_in(home, name, _FIRST_LOOK)[0]
        tests = _tests(seen)
        others += [name] * bool(tests)
        if programs(seen) or 2 * len(tests) <= len(seen):
            in_vain += len(seen) + 1
            is_shared |= bool(tests) or in_vain > _MOST_IN_VAIN
        if in_vain > _MOST_IN_VAIN:
            break
    for name in named if is_shared else named + others:
        below, is_whole = _files_in(home, name, _MOST_IN_A_TEST_FOLDER)
        if is_whole:
            nested = _problems_within(below)
            files += [path for path in below if not path.startswith(nested)]
            foreign += [folder[:-1] for folder in nested if _tests(below, folder)]
        else:
            unsearched.append(name)
    return Listing(files, foreign + others * is_shared, unsearched)


def is_test_folder(name: str) -> bool:
    return bool(_TEST_FOLDER.fullmatch(name) or (role(name) and not own_words(name)))


def programs(paths: Sequence[str]) -> list[str]:
    """The stems of the sources among the paths, but for tools such as gen.py."""
    suffixes = {suffix for language in languages().values() for suffix in language.extensions}
    names = (os.path.splitext(os.path.basename(path)) for path in paths)
    return [stem for stem, suffix in names if suffix in suffixes and not _TOOL.match(stem)]


def of_other_problems(inputs: Sequence[str], program: Path) -> list[str]:
    """The inputs that are named after another problem than the program's.

    A problem's name is that of a program beside this one. Where the program has a letter for a
    name, and tests under it such as A_1.in, every other letter is a problem's name too.
    """
    neighbours = [entry.name for entry in _entries(program.parent)]
    names = {name.lower() for name in programs([program.name, *neighbours])}
    stem = program.stem.lower()
    if _LETTER.fullmatch(stem) and stem in map(_letter, inputs):
        names.update(filter(None, map(_letter, inputs)))
    owners = {path: _owner(path, names) for path in inputs}
    found = set(filter(None, owners.values()))
    own = _owner(stem, found)  # A_slow.py takes the tests of A.py.
    # Tests such as 1.in show one problem, whose other tests are named for the programs they catch.
    common = (os.path.basename(path) for path, owner in owners.items() if not owner)
    is_one_problem = any(map(_COMMON_TEST.match, common)) or (not own and len(found) == 1)
    if is_one_problem and not all(map(_LETTER.fullmatch, [own or stem, *found])):
        return []
    return [path for path, owner in owners.items() if owner not in (None, own)]


def _letter(path: str) -> str | None:
    found = re.search(r"(?i)(?:^|/)([a-z][0-9]?)[-_./]\D*[0-9]", path)
    return found[1].lower() if found else None


def _owner(path: str, names: set[str]) -> str | None:
    """The longest of the names with which a part of the path starts, as whole words."""
    for part in path.lower().split("/"):
        for word in reversed([*re.finditer(r"[0-9]+|[^\W\d_]+", part)]):
            name, rest = part[: word.end()], part[word.end() :]
            # 1.py and 2.py beside 1.in and 2.in are two tries at one problem.
            if name in names and not (name.isdigit() and len(name) < 3 and not own_words(rest)):
                return name
    return None


def _tests(paths: Sequence[str], folder: str = "") -> list[str]:
    """The paths in a folder that are plainly named as tests are, if one at least is an input."""
    data = [path for path in paths if path.startswith(folder) and is_data(path)]
    tests = [p for p in data if _PLAIN_TEST.search(p) or (_NUMBERED.search(p) and role(p))]
    return tests if any(map(is_input, tests)) or pair(tests).answers else []


def _problems_within(paths: Sequence[str]) -> tuple[str, ...]:
    """The folders below a folder of tests that hold programs, as each one in examples/ may."""
    folders = defaultdict(list)
    for path in paths:
        folders[os.path.dirname(path)].append(path)
    return tuple(
        f"{folder}/"
        for folder, files in folders.items()
        if "/" in folder and not is_test_folder(os.path.basename(folder)) and programs(files)
    )


def _files_in(home: Path, name: str, most: int) -> tuple[list[str], bool]:
    """The first files below a subfolder, and whether they are all that it has."""
    try:
        paths = [*islice(_walk(home / name, f"{name}/", [home]), most + 1)]
    except OSError:
        return [], False
    return [path for path in paths if not path.endswith("/")], len(paths) <= most


def _walk(folder: Path, prefix: str, above: Sequence[Path]) -> Iterator[str]:
    """Each folder, with a final slash, and then its files. No link is followed in a circle."""
    yield prefix
    if folder.is_symlink() and any(p.resolve().is_relative_to(folder.resolve()) for p in above):
        return
    entries = _entries(folder)
    if prefix and any(entry.name in _MARKS_OF_BUILD_FOLDERS for entry in entries):
        return
    yield from (prefix + entry.name for entry in entries if not entry.is_dir())
    for name in (entry.name for entry in entries if entry.is_dir()):
        yield from _walk(folder / name, f"{prefix}{name}/", [*above, folder])


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    """What is in a folder, but for hidden files and the NAME_files that go with a saved page."""
    with os.scandir(folder) as listed:
        entries = [e for e in listed if e.name[0] != "." and e.name not in _NEVER_TESTS]
    pages = {f"{Path(e.name).stem}_files" for e in entries if e.name.endswith((".html", ".htm"))}
    return [entry for entry in entries if entry.name not in pages]
