"""The tests of a folder's problem, stored or new, and how the jury makes a new one."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from upsolve.core.labels import count_cases, count_labels
from upsolve.problems.folders.checkers import Comparer
from upsolve.problems.folders.contents import Rules
from upsolve.problems.folders.jury import Jury, TooSlow
from upsolve.problems.inputs.answers import contradicts, odd_signs
from upsolve.problems.inputs.source import InputSource
from upsolve.problems.interface import Basis, CaseSpace, Checked, Dropped, Result, Standing, Test
from upsolve.problems.tools import ToolError
from upsolve.running.programs import Launch
from upsolve.running.runs import Run

if TYPE_CHECKING:
    from upsolve.formats.tables import Table
    from upsolve.problems.inputs.knowledge import Knowledge

_SMALL_BYTES = 100  # Even a brute force should answer an input of this size.
_FEW_DIGITS = 6  # It should also cope with a number of this length.
_MOST_PARSED_BYTES = 50_000


@dataclass(eq=False)
class FolderTest(Test):
    """Its input and answer are read when they are needed. None stands for no answer."""

    source: "JurySource"
    read_input: Callable[[], bytes]
    read_answer: Callable[[], bytes | None]
    find_standing: Callable[[], Standing]
    name: str = ""
    known_cases: int | None = None
    is_new: bool = False  # The reference has answered it, and may be wrong.
    is_tentative: bool = False  # If a tool fails on it, it is dropped and no error is shown.
    original: Test | None = None

    @property
    def input(self) -> bytes:
        return self.read_input()

    @property
    def answer(self) -> bytes:
        return self.read_answer() or b""

    @cached_property
    def has_answer(self) -> bool:
        return self.read_answer() is not None

    @property
    def is_checked(self) -> bool:
        return self.has_answer or (self.is_new and self.source.jury.checks_alone)

    @property
    def is_interactive(self) -> bool:
        return self.source.jury.checker.is_interactive

    @cached_property
    def standing(self) -> Standing:
        return self.find_standing()

    @cached_property
    def case_count(self) -> int | None:
        return self.known_cases or count_cases(self.answer)

    def answered(self, output: bytes) -> int:
        return count_labels(output)

    def check(self, output: bytes) -> Checked:
        with self._dropping():
            return self._confirmed(
                self.source.jury.checker.check(self, output, self.source.rules), output
            )

    def _run(self, launch: Launch) -> Result:
        if not self.is_checked:
            return super()._run(launch)
        with self._dropping():
            run, checked = self.source.jury.checker.run(self, self.source.rules, launch)
            return Result(run, None if checked is None else self._confirmed(checked, run.output))

    def doubt_about(self, run: Run) -> str | None:
        if not (self.is_new and self.is_tentative and self.has_answer) or self.is_interactive:
            return None
        jury, knowledge = self.source.jury, self.source.knowledge
        outline = knowledge.outline
        is_open = run.ok and isinstance(jury.checker, Comparer) and outline.has_many_answers
        if is_open and not contradicts(run.output, self.answer):
            return "the output may be another right answer, which only a --checker can tell"
        if not self.standing.assumptions:
            return None
        if signs := odd_signs(self.input, self.answer, outline) - knowledge.usual_signs:
            return f"the reference printed {min(signs)}, so the input may be illegal"
        if jury.misbehaves_on(self.input):
            return "a sanitizer stops the reference, so the input may be illegal"
        return None

    def doubts(self, output: bytes) -> Iterable[str]:
        return self.source.jury.checker.doubts(self, output, self.source.rules)

    def space(self) -> CaseSpace:
        from upsolve.problems.inputs.spaces import space_of  # Only a failure needs a grammar.

        return space_of(self, replace(self.source, needs_answers=self.has_answer))

    def parsed(self) -> "Table | None":
        is_short = len(self.input) <= _MOST_PARSED_BYTES
        return self.source.knowledge.parsed(self.input) if is_short else None

    @contextmanager
    def _dropping(self) -> Iterator[None]:
        try:
            yield
        except ToolError as error:
            raise Dropped(str(error)) if self.is_tentative else error from None

    def _confirmed(self, checked: Checked, output: bytes) -> Checked:
        """A rejection stands only if the jury's own side is in order."""
        if checked or self.is_interactive:
            return checked
        if not self.has_answer:
            self.source.jury.require_no_need_of_answer(self, output, self.source.rules)
        elif self.is_new:
            self.source.jury.require_right_answer(self, self.source.rules)
        if (count := self.known_cases or 1) == 1 or checked.cases == count:
            return checked
        from upsolve.problems.inputs.splitting import first_wrong_case

        fault = checked.faults[0]._replace(case=first_wrong_case(output, self.answer, count))
        return replace(checked, cases=count, faults=(fault,))


def _long_numbers(input: bytes) -> set[tuple[int, int]]:
    """The place of each long number in a small input, with each length that it reaches."""
    words = input.split() if len(input) <= _SMALL_BYTES else []
    lengths = ((at, len(word)) for at, word in enumerate(words) if word.isdigit())
    return {(at, digits) for at, length in lengths for digits in range(_FEW_DIGITS, length)}


@dataclass
class _Reach:
    """The long numbers that a brute force has met, so that no time is spent on hopeless ones."""

    answered: set[tuple[int, int]] = field(default_factory=set)
    timed_out: list[set[tuple[int, int]]] = field(default_factory=list)

    def is_passed_by(self, numbers: set[tuple[int, int]]) -> bool:
        suspects = (each - self.answered for each in self.timed_out)
        return any(each and each <= numbers for each in suspects)


@dataclass
class JurySource(InputSource):
    """It makes tests under one set of rules. Without ``needs_answers``, a test may have none."""

    jury: Jury
    rules: Rules
    learn: Callable[[], "Knowledge"]
    needs_answers: bool = True
    _time_outs: list[int] = field(default_factory=list)  # These are the lengths of the inputs.
    _reach: _Reach = field(default_factory=_Reach)

    @property
    def knowledge(self) -> "Knowledge":
        return self.learn()

    @property
    def can_judge(self) -> bool:
        return not self.needs_answers or self.jury.can_answer

    @property
    def can_validate(self) -> bool:
        return bool(self.jury.validators)

    @property
    def has_reference(self) -> bool:
        return self.jury.reference is not None

    def official(self, input: bytes, answer: bytes, case_count: int) -> Test:
        return self.restored(input, answer, lambda: Standing(Basis.OFFICIAL), case_count)

    def new(
        self, input: bytes, standing: Callable[[], Standing], case_count: int | None = None
    ) -> Test:
        place = "a new input"
        try:
            if objection := self.jury.objection(input, place, self.rules):
                raise Dropped(objection)
            answer = self._answer(input, place, standing)
        except ToolError as error:
            raise Dropped(str(error)) from None
        standing = (lambda: Standing(Basis.VALIDATOR)) if self.can_validate else standing
        return self.restored(input, answer, standing, case_count)

    def restored(
        self,
        input: bytes,
        answer: bytes | None,
        standing: Callable[[], Standing],
        case_count: int | None = None,
    ) -> FolderTest:
        test = FolderTest(self, lambda: input, lambda: answer, standing, known_cases=case_count)
        test.is_new = test.is_tentative = True
        return test

    def _answer(self, input: bytes, place: str, standing: Callable[[], Standing]) -> bytes | None:
        """A brute force cannot answer a large input, on which a crash or a time-out still shows.

        But it may hang because the input is illegal, so that must be beyond doubt.
        """
        if not self.jury.can_answer:
            return None
        may_go_without = not self.needs_answers and len(input) > _SMALL_BYTES
        numbers = _long_numbers(input)
        if self._reach.is_passed_by(numbers):
            raise ToolError("the reference is too slow for large numbers")
        if not (may_go_without and sum(length <= len(input) for length in self._time_outs) >= 2):
            try:
                answer = self.jury.answer(input, place, quickly=True, rules=self.rules)
                self._reach.answered |= numbers
                return answer
            except TooSlow:
                if not may_go_without:
                    self._reach.timed_out.append(numbers)
                    raise
                self._time_outs.append(len(input))
        if standing().assumptions and not self.can_validate:
            raise ToolError("the reference is too slow for large inputs")
        return None
