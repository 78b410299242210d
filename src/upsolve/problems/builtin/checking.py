"""Whether an input keeps to a puzzle's rules, and whether an output answers it."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any, BinaryIO

from upsolve.core.contents import Contents, name_of, opened
from upsolve.core.contest import Contest, WrongAnswer, load_contest
from upsolve.core.errors import InputError
from upsolve.core.reader import Reader
from upsolve.core.strict import StrictFile, Violation
from upsolve.core.wording import quote
from upsolve.problems.builtin import outputs
from upsolve.problems.interface import Checked, Fault


def validate(puzzle: str, input: Contents, *, set: str = "large") -> Violation | None:
    """The first rule that the input breaks, or None. It holds one line in memory at a time.

    >>> print(validate("showdown", "1\\n4 5 5 6\\n", set="small"))
    line 2, case 1: N must be from 1 to 3, not 4
    """
    contest = load_contest(puzzle)
    limits = contest.set(set)
    with opened(input) as stream:
        try:
            StrictFile(stream).validate(limits, contest.validate_case)
        except Violation as violation:
            return violation
    return None


def check(
    puzzle: str, input: Contents, output: Contents, answer: Contents | None = None
) -> Checked:
    """Check an output against its input alone. Any valid answer is accepted.

    ``answer`` is a file that claims to be right. It decides nothing, but it is checked too, and
    InputError is raised if it is wrong. It holds one case in memory at a time.

    >>> check("pipes", "1 3\\nA|A\\n", "0\\n").faults
    (Fault(case=0, reason='it takes 1 click (row 1, column 2), not 0'),)
    """
    contest = load_contest(puzzle)
    with opened(input) as cases, opened(output) as claims, opened(answer or b"") as reference:
        reader = Reader(cases, name_of(cases))
        streams = [claims] if answer is None else [claims, reference]
        checkers = [OutputChecker(contest, stream) for stream in streams]
        for case in reader.cases(contest.puzzle.header, contest.puzzle.read_case):
            solve = partial(contest.puzzle.solve, case)
            shared = solve if answer is None else cache(solve)
            for checker in checkers:
                checker.check_next(case, shared)
        checked, *others = [checker.finish() for checker in checkers]
        if not all(others):
            error = InputError(f"the answer file is itself wrong: {others[0]}")
            error.source = name_of(reference)
            raise error
    return checked


class OutputChecker:
    """Checks one output, answer by answer."""

    def __init__(self, contest: Contest[Any], output: BinaryIO) -> None:
        self._contest = contest
        self._answers: Iterator[list[str]] = outputs.answers(output, contest.labelled)
        self._count = 0
        self._faults: dict[int, str] = {}

    def check_next(self, case: Any, solve: Callable[[], Any]) -> None:
        self._count += 1
        try:
            answer = next(self._answers, None)
            if answer is None:
                raise WrongAnswer("the output ends before this case's answer")
            if self._contest.labelled:
                answer = outputs.without_label(answer, self._count)
            self._contest.check(case, answer, solve)
        except WrongAnswer as wrong:
            self._faults[self._count - 1] = str(wrong)

    def finish(self) -> Checked:
        if extra := next(self._answers, None):
            reason = f"this is the last case, but the output goes on with {quote(extra[0])}"
            self._faults.setdefault(self._count - 1, reason)
        return Checked(self._count, tuple(Fault(*fault) for fault in self._faults.items()))
