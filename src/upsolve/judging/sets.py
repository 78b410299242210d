"""The sets of files that a program is judged on: the built-in ones, or a folder's."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from upsolve.core.contest import Contest
from upsolve.core.errors import InputError
from upsolve.core.strict import ContestSet
from upsolve.core.wording import printable
from upsolve.problems.generation import deal, seeded, sizes_up_to

FILES_IN_A_SET = 3


class InputFile(NamedTuple):
    """Cases, and the bytes in which a program gets them."""

    cases: Sequence[Any]
    text: bytes


class JudgedSet(NamedTuple):
    name: str
    limits: ContestSet
    points: int
    files: Iterator[InputFile]  # made on demand, since judging stops at a set's first failure
    output_bytes: int = 0  # of a right answer, where it may be larger than the contest's


def input_file(contest: Contest[Any], cases: Sequence[Any]) -> InputFile:
    return InputFile(cases, contest.puzzle.write(cases).encode())


def right_output(contest: Contest[Any], cases: Sequence[Any]) -> Iterator[bytes]:
    for number, case in enumerate(cases, 1):
        yield from contest.puzzle.write_result(number, contest.puzzle.solve(case))


def built_in_sets(contest: Contest[Any]) -> list[JudgedSet]:
    """The sample, then for each of the contest's sets what ``gen`` makes from seeds 0, 1 and 2."""
    sample = JudgedSet("sample", contest.sets[0], 0, iter([input_file(contest, contest.sample)]))
    return [sample] + [
        JudgedSet(limits.name, limits, limits.points, _generated(contest, limits))
        for limits in contest.sets
    ]


def _generated(contest: Contest[Any], limits: ContestSet) -> Iterator[InputFile]:
    sizes = sizes_up_to(contest, limits.size)
    for seed in range(FILES_IN_A_SET):
        yield input_file(contest, list(deal(contest.families, sizes, limits.cases, seeded(seed))))


def folder_sets(contest: Contest[Any], folder: Path) -> list[JudgedSet]:
    """One set for each ``.in`` file below a folder. All are read now, to refuse bad ones early."""
    if not folder.is_dir():
        raise InputError(f"{printable(str(folder))} is not a folder")
    # Hidden files include the "._1.in" that macOS leaves in archives.
    paths = [p for p in folder.rglob("[!.]*.[iI][nN]") if p.is_file()]
    if not paths:
        raise InputError(f"there are no .in files in {printable(str(folder))}")
    # Google's archive keeps each set in a folder of its own.
    subtasks = {f"subtask{number}": limits for number, limits in enumerate(contest.sets, 1)}
    sets = []
    for path in sorted(paths, key=_natural_order):
        limits = subtasks.get(path.absolute().parent.name)
        points = limits.points if limits and path.stem == "1" else 0
        name = printable(str(path.relative_to(folder)))
        # Laid out afresh: a right program need not cope with CRLF or a title.
        file = input_file(contest, contest.puzzle.read(path))
        size = sum(map(len, right_output(contest, file.cases)))
        sets.append(JudgedSet(name, limits or contest.sets[-1], points, iter([file]), size))
    return sets


def _natural_order(path: Path) -> str:
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), str(path))
