"""A puzzle's tests: its built-in sets, a folder of its input files, and random files."""

import io
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from random import Random
from typing import Any

from upsolve.core.contest import MEMORY_LIMIT_MB, Contest
from upsolve.core.strict import ContestSet
from upsolve.core.wording import printable
from upsolve.problems.builtin import outputs
from upsolve.problems.builtin.checking import OutputChecker, validate
from upsolve.problems.builtin.generation import deal, seeded, sizes_up_to
from upsolve.problems.interface import (
    Basis,
    Case,
    Cases,
    CaseSpace,
    Checked,
    Group,
    Problem,
    RandomTests,
    Scale,
    Standing,
    Test,
)
from upsolve.running.runs import MB, OUTPUT_LIMIT, Limits

_FILES_IN_A_SET = 3
_FRESH_SIZES = 12
_FRESH_CASES = 50  # of each size


class PuzzleProblem(Problem):
    """One of the five puzzles, on its built-in sets or on the ``.in`` files below ``data``.

    With a ``seed``, the built-in sets get other files, which nobody can make without that seed.
    """

    has_secret_tests = True

    def __init__(
        self, contest: Contest[Any], data: Path | None = None, seed: int | None = None
    ) -> None:
        self.contest = contest
        self.name, self.title = contest.puzzle.name, contest.puzzle.title
        self._data, self._seed = data, seed

    def groups(self) -> list[Group]:
        return list(self._built_in() if self._data is None else self._read(self._data))

    def random_tests(self, set: str) -> RandomTests:
        return _RandomFiles(self.contest, self.contest.set(set))

    def _built_in(self) -> Iterator[Group]:
        """The sample, and for each set the files that ``gen`` makes from seeds 0, 1 and 2."""
        contest, small = self.contest, self.contest.sets[0]
        yield Group("sample", [PuzzleTest(contest, small, lambda: contest.sample)], _limits(small))
        for contest_set in contest.sets:
            secret = () if self._seed is None else ("secret", self._seed, contest_set.name)
            tests = [
                _dealt(
                    contest, contest_set, contest_set.size, contest_set.cases, seeded(*secret, n)
                )
                for n in range(_FILES_IN_A_SET)
            ]
            yield Group(contest_set.name, tests, _limits(contest_set), contest_set.points)

    def _read(self, folder: Path) -> Iterator[Group]:
        """One set for each subtask, and one for each other file. A bad file is refused at once."""
        from upsolve.problems.folders.contents import Root
        from upsolve.problems.folders.layouts import read_plain

        found = [test for each in read_plain(Root(folder, folder)).sets for test in each.tests]
        # Google's archive keeps each of the contest's sets in a folder of its own.
        subtasks = {f"subtask{number}": s for number, s in enumerate(self.contest.sets, 1)}
        members: dict[ContestSet | Path, list[Sequence[Path]]] = {}
        for pieces in (test.input for test in found):
            key = subtasks.get(pieces[0].absolute().parent.name, pieces[0])
            members.setdefault(key, []).append(pieces)
        for key, files in members.items():
            contest_set = self.contest.sets[-1] if isinstance(key, Path) else key
            tests = [self._read_test(folder, pieces, contest_set) for pieces in files]
            # The user's own cases may need far more output than the contest's do.
            output = OUTPUT_LIMIT + 2 * max(len(test.answer) for test in tests)
            name = (
                os.path.commonpath([test.name for test in tests])
                or files[0][0].absolute().parent.name
            )
            points = 0 if isinstance(key, Path) else key.points
            yield Group(name, tests, _limits(contest_set)._replace(output=output), points)

    def _read_test(self, folder: Path, pieces: Sequence[Path], contest_set: ContestSet) -> Test:
        whole = pieces[0] if len(pieces) == 1 else b"".join(map(Path.read_bytes, pieces))
        test = PuzzleTest(self.contest, contest_set, partial(self.contest.puzzle.read, whole))
        test.name = printable(str(pieces[0].relative_to(folder)))
        return test


class PuzzleTest(Test):
    """Cases in the contest's exact layout. They are made on first use, and solved on demand."""

    def __init__(
        self,
        contest: Contest[Any],
        contest_set: ContestSet,
        make: Callable[[], Iterable[Case]],
        *,
        is_full: bool = False,
    ) -> None:
        """``is_full`` says that there is a case of every family at the set's largest size."""
        self._is_full = is_full
        self._contest = contest
        self._set = contest_set
        self._make = make
        self._results: dict[int, Any] = {}

    @cached_property
    def cases(self) -> Cases:
        return tuple(self._make())

    @cached_property
    def input(self) -> bytes:
        return self._contest.puzzle.write(self.cases).encode()

    @cached_property
    def answer(self) -> bytes:
        write = self._contest.puzzle.write_result
        return b"".join(p for i in range(len(self.cases)) for p in write(i + 1, self._result(i)))

    def check(self, output: bytes) -> Checked:
        checker = OutputChecker(self._contest, io.BytesIO(output))
        for index, case in enumerate(self.cases):
            checker.check_next(case, partial(self._result, index))
        return checker.finish()

    @property
    def standing(self) -> Standing:
        is_valid = validate(self._contest.puzzle.name, self.input) is None
        return Standing(Basis.VALIDATOR if is_valid else Basis.GENERATOR)

    @property
    def case_count(self) -> int:
        return len(self.cases)

    def answered(self, output: bytes) -> int:
        return sum(1 for _ in outputs.answers(io.BytesIO(output), self._contest.labelled))

    def space(self) -> CaseSpace:
        return _PuzzleSpace(self._contest, self._set, self.cases)

    def scale(self) -> Scale:
        return _FamilyScale(self._contest, self._set, self._is_full)

    def _result(self, index: int) -> Any:
        if index not in self._results:
            self._results[index] = self._contest.puzzle.solve(self.cases[index])
        return self._results[index]


class _PuzzleSpace(CaseSpace):
    """Cases are typed values, so every variant of a valid case is valid."""

    def __init__(self, contest: Contest[Any], contest_set: ContestSet, cases: Cases) -> None:
        self._contest = contest
        self._set = contest_set
        self.cases, self.most_cases = cases, contest_set.cases

    def test(self, cases: Cases) -> Test:
        return PuzzleTest(self._contest, self._set, lambda: cases)

    def length(self, case: Case) -> int:
        return len(self._contest.puzzle.write_case(case))

    def weight(self, case: Case) -> tuple[int, ...]:
        return self._contest.weight(case)

    def tiny(self) -> Iterable[Case]:
        return self._contest.tiny()

    def smaller(self, case: Case) -> Iterable[Case]:
        return self._contest.smaller(case)

    def fresh(self, rng: Random) -> Iterator[Sequence[Case]]:
        families = self._contest.families * (_FRESH_CASES // len(self._contest.families))
        for size in sizes_up_to(self._contest, self._set.size)[:_FRESH_SIZES]:
            yield [family.make(rng, size) for family in families]


@dataclass(unsafe_hash=True)
class _FamilyScale(Scale):
    contest: Contest[Any]
    set: ContestSet
    reached: bool = field(compare=False)

    def __post_init__(self) -> None:
        self.means, self.sizes = self.contest.size_means, sizes_up_to(self.contest, self.set.size)
        self.kinds, self.most_cases = len(self.contest.families), self.set.cases

    def cases(self, size: int) -> Cases:
        # Each family gets the same random numbers at every size, so its cases differ less by luck.
        return tuple(family.make(seeded(family.name), size) for family in self.contest.families)

    def test(self, cases: Cases) -> Test:
        return PuzzleTest(self.contest, self.set, lambda: cases)


class _RandomFiles(RandomTests):
    """Most files hold small cases, which are cheap and show most bugs. Every fifth is large."""

    def __init__(self, contest: Contest[Any], contest_set: ContestSet) -> None:
        self._contest = contest
        self._set = contest_set
        self.limits = _limits(contest_set)

    def test(self, seed: int, number: int) -> Test:
        contest, small = self._contest, self._contest.sets[0]
        match number % 5:
            case 0 | 1:
                size, count = small.size, small.cases
            case 2 | 3:
                size, count = min(self._set.size, 3 * small.size), small.cases
            case _:
                size, count = self._set.size, min(self._set.cases, 3 * len(contest.families))
        return _dealt(contest, self._set, size, count, seeded(seed, number))

    def restore(self, input: bytes, answer: bytes | None, standing: Standing) -> Test:
        return PuzzleTest(self._contest, self._set, partial(self._contest.puzzle.read, input))


def _dealt(
    contest: Contest[Any], contest_set: ContestSet, size: int, count: int, rng: Random
) -> PuzzleTest:
    sizes = sizes_up_to(contest, size)
    make = partial(deal, contest.families, sizes, count, rng)
    is_full = size == contest_set.size and count >= len(contest.families)
    return PuzzleTest(contest, contest_set, make, is_full=is_full)


def _limits(contest_set: ContestSet) -> Limits:
    return Limits(contest_set.seconds, MEMORY_LIMIT_MB * MB)
