"""Whether an output is right, and if not, where and why."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO, NamedTuple

from upsolve.core.contents import Contents, name_of, opened
from upsolve.core.contest import Contest, WrongAnswer, load_contest
from upsolve.core.errors import InputError
from upsolve.core.reader import Reader
from upsolve.core.wording import plural, quote
from upsolve.problems import outputs


class Fault(NamedTuple):
    """A wrong answer. ``case`` indexes from 0."""

    case: int
    reason: str


@dataclass(frozen=True)
class Checked:
    """The outcome of checking an output. It is true if every answer is right."""

    cases: int
    faults: tuple[Fault, ...]

    def __bool__(self) -> bool:
        return not self.faults

    def __str__(self) -> str:
        if not self.faults:
            return f"{plural(self.cases, 'case')} right"
        (case, reason), more = self.faults[0], len(self.faults) - 1
        rest = f" ({plural(more, 'more case is', 'more cases are')} wrong)" if more else ""
        return f"case {case + 1}: {reason}{rest}"


def check(
    puzzle: str, input: Contents, output: Contents, answer: Contents | None = None
) -> Checked:
    """Check an output against its input alone. Any valid answer is accepted.

    ``answer`` is a file that claims to be right. It decides nothing, but it is checked too, and
    InputError is raised if it is wrong. Memory follows the largest case.

    >>> check("pipes", "1 3\\nA|A\\n", "0\\n").faults
    (Fault(case=0, reason='it takes 1 click (row 1, column 2), not 0'),)
    """
    contest = load_contest(puzzle)
    with opened(input) as cases, opened(output) as claims, opened(answer or b"") as reference:
        reader = Reader(cases, name_of(cases))
        marks = [_Marking(contest, claims)] + [_Marking(contest, reference)] * (answer is not None)
        for case in reader.cases(contest.puzzle.header, contest.puzzle.read_case):
            for marking in marks:
                marking.mark(case)
        checked, *others = [marking.finish() for marking in marks]
        if not all(others):
            error = InputError(f"the answer file is itself wrong: {others[0]}")
            error.source = name_of(reference)
            raise error
    return checked


def check_cases(contest: Contest[Any], cases: Iterable[Any], output: BinaryIO) -> Checked:
    """``check``, for cases that are already read."""
    marking = _Marking(contest, output)
    for case in cases:
        marking.mark(case)
    return marking.finish()


class _Marking:
    """One output, marked answer by answer."""

    def __init__(self, contest: Contest[Any], output: BinaryIO) -> None:
        self._contest = contest
        self._answers: Iterator[list[str]] = outputs.answers(output, contest.labelled)
        self._marked = 0
        self._faults: dict[int, str] = {}

    def mark(self, case: Any) -> None:
        self._marked += 1
        try:
            answer = next(self._answers, None)
            if answer is None:
                raise WrongAnswer("the output ends before this case's answer")
            if self._contest.labelled:
                answer = outputs.without_label(answer, self._marked)
            self._contest.check(case, answer, lambda: self._contest.puzzle.solve(case))
        except WrongAnswer as wrong:
            self._faults[self._marked - 1] = str(wrong)

    def finish(self) -> Checked:
        if extra := next(self._answers, None):
            reason = f"this is the last case, but the output goes on with {quote(extra[0])}"
            self._faults.setdefault(self._marked - 1, reason)
        return Checked(self._marked, tuple(Fault(*fault) for fault in self._faults.items()))
