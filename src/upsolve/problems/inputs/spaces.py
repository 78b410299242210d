"""The smaller inputs of a failing test, for a problem of any kind.

If the failing file splits into cases, the search moves among cases. If not, it moves among whole
files. Either way, it goes on inside a case if a new input can be judged. A wrong split would blame
a program for garbage, so one with no labels is first tried on the reference or the program.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain, islice, takewhile, zip_longest
from random import Random

from upsolve.core.errors import InputError
from upsolve.core.labels import join_answers, without_numbers
from upsolve.formats.grammar import Source
from upsolve.formats.learning import Example
from upsolve.formats.parsing import LARGE_BYTES
from upsolve.formats.plans import Plan, count_of_cases
from upsolve.problems.inputs.answers import signs_of_no_answer
from upsolve.problems.inputs.knowledge import standing_of
from upsolve.problems.inputs.source import InputSource
from upsolve.problems.inputs.splitting import Answers, CaseFile, NoSplit, with_queries_as_cases
from upsolve.problems.inputs.variants import HANDY_BYTES, SHORT_BYTES, Place, Variants
from upsolve.problems.interface import Basis, Cases, CaseSpace, Dropped, Standing, Test

_MOST_BYTES = 12 << 20  # A longer case is not taken apart, since that needs 40 times its size.
_KNOWN = (Basis.OFFICIAL, Basis.VALIDATOR, Basis.GENERATOR)
_FILES_MIRRORED, _FIRST_CUTS = 3, 12


def space_of(failing: Test, source: InputSource) -> CaseSpace:
    whole = _WholeFiles(failing, source)
    needs = "" if source.can_judge else "To shrink it further, give --reference PROGRAM."
    whole.note = needs
    try:
        return _SplitFiles(whole)
    except NoSplit as reason:
        has_answers = len(Answers(failing.answer).pieces) > 1
        if (failing.case_count or 1) > 1 or (has_answers and not source.can_judge):
            whole.note = f"The file was not split into cases: {reason}. {needs}".strip()
        return whole


@dataclass(frozen=True)
class _Piece:
    """A case or a whole file. A stored test has no text here, and is read when it is needed."""

    weight: tuple[int, ...]
    text: bytes = b""
    stored: int | None = None  # This is its place among the tests, or -1 for the failing one.
    basis: Basis | None = field(default=None, compare=False)  # It has one if it is unchanged.
    test: str = field(default="", compare=False)  # It comes from the test of this name.
    answer: bytes | None = field(default=None, compare=False)  # This is an official one.
    place: Place = field(default=Place(), compare=False)


def _weight(text: bytes) -> tuple[int, ...]:
    return len(text), sum(text[:100_000]), int.from_bytes(text[:HANDY_BYTES])


class _Pieces(CaseSpace):
    def length(self, case: _Piece) -> int:
        return case.weight[0]

    def weight(self, case: _Piece) -> tuple[int, ...]:
        return case.weight


class _WholeFiles(_Pieces):
    def __init__(self, failing: Test, source: InputSource) -> None:
        self.failing, self.source, input = failing, source, failing.input
        self.is_known = failing.standing.basis in _KNOWN and not failing.standing.assumptions
        is_official = failing.standing.basis is Basis.OFFICIAL
        self.example = Example(input, failing.answer or None, failing.name, is_official)
        self.grammar = source.knowledge.grammar(self.example if self.is_known else None)
        is_model = self.is_known and source.can_judge and len(input) <= _MOST_BYTES
        models = [*(each.input for each in source.knowledge.examples), input] * is_model
        self.variants = self.grammar and Variants(
            self.grammar, models, source.can_judge and source.can_validate, self.is_known
        )
        self.cases = (_Piece(_weight(input), stored=-1, test=failing.name),)
        self._length = len(input)  # This is the length of the latest case to be taken apart.

    def test(self, cases: Cases) -> Test | None:
        return self._stored(cases[0]) or self.new(cases[0].text, cases, None)

    def new(self, input: bytes, cases: Cases, count: int | None) -> Test | None:
        standing: Callable[[], Standing] = partial(Standing, Basis.OFFICIAL)
        if None in (bases := {case.basis for case in cases}):
            assert self.grammar
            standing = partial(standing_of, self.grammar, input)
        elif Basis.GENERATOR in bases:
            standing = partial(self.source.knowledge.standing_of_generated, input)
        try:
            test = self.source.new(input, standing, count)
        except Dropped:
            return None
        # A reference often answers an illegal input with 0, -1 or nothing.
        if not signs_of_no_answer(test.answer) <= self._usual_words and test.standing.assumptions:
            return None
        test.origin = cases[0].test
        return test

    @cached_property
    def _usual_words(self) -> set[str]:
        return signs_of_no_answer(self.failing.answer) | self.source.knowledge.usual_signs

    def tiny(self) -> Iterator[_Piece]:
        """Handy inputs that are known to be legal, then fresh ones, and then the longer tests."""
        knowledge, longest = self.source.knowledge, self._length
        for example in knowledge.examples:
            if not example.is_official and len(example.input) < min(longest // 2, SHORT_BYTES):
                yield _Piece(
                    _weight(example.input), example.input, None, Basis.GENERATOR, example.name
                )
        fresh: Iterator[_Piece] = chain.from_iterable(self.random(Random(0), is_first=True))
        if self.variants and self.variants.needs_cuts_first and longest > LARGE_BYTES:
            # A short cut is likelier to keep a rule that was not understood, and is quickly made.
            cuts = islice(self.smaller(self.cases[0]), _FIRST_CUTS)
            changed = (cut for cut in cuts if self.length(cut) < longest)
            fresh = chain(takewhile(lambda c: self.length(c) < SHORT_BYTES, changed), fresh)
        for number, test in enumerate(knowledge.tests):
            piece = _Piece(_weight(test.input), stored=number, test=test.name)
            if self.length(piece) > SHORT_BYTES:
                yield from fresh
            if self.length(piece) > longest:
                break
            yield piece
        yield from fresh

    def smaller(self, case: _Piece) -> Iterator[_Piece]:
        stored = self._stored(case)
        return self.variants_of(case, stored.input if stored else case.text, bytes)

    def fresh(self, rng: Random) -> Iterator[list[_Piece]]:
        return self.random(rng, is_first=False)

    def variants_of(
        self, case: _Piece, input: bytes, cut: Callable[[bytes], bytes]
    ) -> Iterator[_Piece]:
        """``input`` is a file of this case alone, and ``cut`` gets the case out of such a file."""
        self._length = len(input)
        if not self.source.can_judge:
            return
        if len(input) > _MOST_BYTES:
            self.note = f"It is too large to take apart, at over {_MOST_BYTES >> 20} MB."
            return
        if self.variants:
            with suppress(InputError):
                for text, place in self.variants.of(input, case.place):
                    text = cut(text)
                    yield _Piece(_weight(text), text, test=case.test, place=place)
                return
        self.note = self.note or "Its layout was not understood, so nothing inside it was changed."

    def random(
        self, rng: Random, is_first: bool, cut: Callable[[bytes], bytes] = bytes
    ) -> Iterator[list[_Piece]]:
        if self.variants and self.source.can_judge:
            for batch in self.variants.fresh(rng, self._length, is_first, is_whole=cut is bytes):
                yield [_Piece(_weight(text), text) for text in map(cut, batch)]

    def _stored(self, case: _Piece) -> Test | None:
        if case.stored is None:
            return None
        return self.failing if case.stored < 0 else self.source.knowledge.tests[case.stored]


class _SplitFiles(_Pieces):
    def __init__(self, whole: _WholeFiles) -> None:
        if not whole.variants:
            raise NoSplit("no layout of cases fits all the tests and their answers")
        self._whole, self._source, plan = whole, whole.source, whole.variants.plan
        plan = plan if self._source.can_judge else with_queries_as_cases(plan)
        if self._source.can_judge and _names_cases(plan):
            raise NoSplit("it is shrunk as a whole")
        self._file = CaseFile(plan, whole.example.input)
        others = [e for e in self._source.knowledge.examples if e.input != whole.example.input]
        examples = [*others, whole.example]
        self._files = [*(CaseFile(plan, example.input) for example in others), self._file]
        answers = [Answers(example.answer) if example.answer else None for example in examples]
        known = [
            (each, len(file.cases)) for each, file in zip(answers, self._files, strict=True) if each
        ]
        shares = {divmod(len(each.pieces), count) for each, count in known}
        self._labelled = shares == {(1, 0)} and all(each.labelled for each, _ in known)
        self._has_one_line_each = shares == {(1, 0)}
        if not self._source.can_judge and (
            len(shares) != 1 or min(shares)[1] or not min(shares)[0]
        ):
            raise NoSplit("its answer cannot be shared out among them")
        self._pieces = [*map(self._cut, examples, self._files, answers)]
        if not whole.is_known:
            self._pieces[-1] = [replace(piece, basis=None) for piece in self._pieces[-1]]
        self.cases = tuple(self._pieces[-1])
        self.most_cases = max(len(file.cases) for file in self._files)
        if self._source.can_judge and (self._file.has_preamble or self.most_cases == 1):
            raise NoSplit("it is shrunk as a whole")
        if not self._labelled:
            self._require_independence()

    @property
    def note(self) -> str:  # type: ignore[override]
        return self._whole.note

    def _cut(self, example: Example, file: CaseFile, answers: Answers | None) -> list[_Piece]:
        is_trusted = example.is_official and (self._labelled or not self._source.can_judge)
        shares = answers.among(len(file.cases)) if answers and is_trusted else ()
        basis = Basis.OFFICIAL if example.is_official else Basis.GENERATOR
        return [
            _Piece(_weight(text), text, None, basis, example.name, answer)
            for text, answer in zip_longest(file.cases, shares)
        ]

    def test(self, cases: Cases) -> Test | None:
        input = self._file.of([case.text for case in cases])
        if any(case.answer is None for case in cases):
            return self._whole.new(input, cases, len(cases))
        test = self._source.official(input, join_answers(c.answer for c in cases), len(cases))
        test.origin = cases[0].test
        return test

    def tiny(self) -> Iterator[_Piece]:
        """The cases of all files, but none with a number larger than the failing file has."""
        largest, frame = max(map(_largest_number, self._file.cases)), self._file.of([])
        others = [
            piece
            for file, pieces in zip(self._files[:-1], self._pieces, strict=False)
            if file.of([]) == frame
            for piece in pieces
            if _largest_number(piece.text) <= largest
        ]
        yield from sorted(dict.fromkeys([*self.cases, *others]), key=self.weight)
        yield from chain.from_iterable(self._whole.random(Random(0), True, self._file.only_case))

    def smaller(self, case: _Piece) -> Iterator[_Piece]:
        return self._whole.variants_of(case, self._file.of([case.text]), self._file.only_case)

    def fresh(self, rng: Random) -> Iterator[list[_Piece]]:
        return self._whole.random(rng, False, self._file.only_case)

    def verify_split(self, run: Callable[[Test], bytes | None]) -> CaseSpace:
        """Without labels or a reference, the program must answer a reversed file in reverse."""
        is_sure = self._has_one_line_each and not (
            self._file.is_plain_list or self._file.has_preamble
        )
        if self._labelled or self._source.can_judge or is_sure:
            return self
        files = [*zip(self._files, self._pieces, strict=True)]
        tried = [*files[:-1][:_FILES_MIRRORED], files[-1]]
        outcomes = {self._cases_are_independent(file, pieces, run) for file, pieces in tried}
        if outcomes - {None} == {True}:
            return self
        self._whole.note = "The file was not split into cases: they may depend on each other."
        return self._whole

    def _require_independence(self) -> None:
        """Raise NoSplit if a case's answer is seen to depend on the cases before it."""
        if self._source.can_judge:
            known = sorted(dict.fromkeys(chain(*self._pieces)), key=self.weight)[:6]
            parts = [known, known[: len(known) // 2], known[len(known) // 2 :]]
            both, first, second = (self.test(tuple(part)) if part else None for part in parts)
            if not (both and first and second) or without_numbers(both.answer) != without_numbers(
                first.answer + b"\n" + second.answer
            ):
                raise NoSplit("the reference does not answer them one by one")
        answers: dict[_Piece, list[bytes]] = {}
        for piece in self.cases if self._file.is_plain_list or self._file.has_preamble else ():
            words = (piece.answer or b"").split()
            if answers.setdefault(piece, words) != words:
                raise NoSplit("equal cases have different answers")

    def _cases_are_independent(
        self, file: CaseFile, pieces: Sequence[_Piece], run: Callable[[Test], bytes | None]
    ) -> bool | None:
        """Whether the program treats these cases apart, or None if its outputs do not show."""
        outputs = []
        for order in (pieces, pieces[::-1]):
            input = file.of([piece.text for piece in order])
            answer = join_answers(piece.answer or b"" for piece in order)
            if (output := run(self._source.official(input, answer, len(order)))) is None:
                return None if order is pieces else False
            outputs.append([each.split() for each in Answers(output).among(len(order))])
        if outputs[0] != outputs[1][::-1]:
            return False
        right = (
            self._source.official(file.of([piece.text]), piece.answer or b"", 1).check(
                b" ".join(words) + b"\n"
            )
            for piece, words in zip(pieces[1:50], outputs[0][1:], strict=False)
        )
        return any(right) or None


def _names_cases(plan: Plan) -> bool:
    """Whether a value surely keeps within the number of cases, which are then items of one list."""
    rules = (rule for rule in plan.grammar.rules if rule.source is not Source.ASSUMED)
    limits = (rule.condition.args for rule in rules if rule.condition.op in ("<", "<="))
    return any(low in plan.keys and high == count_of_cases(plan) for low, high in limits)


def _largest_number(text: bytes) -> tuple[int, bytes]:
    """A sort key for the largest number near the start of a case."""
    return max(((len(d), d) for d in re.findall(rb"(?<![\d.])\d+", text[:2000])), default=(0, b""))
