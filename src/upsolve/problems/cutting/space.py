"""The smaller inputs of a test whose format is unknown.

If the failing file splits into cases, the search moves among cases. If not, it moves among whole
files. Either way, a reference lets it go on inside a case. A wrong split would blame a program for
garbage, so a split that only the data speaks for is first tried on the reference or the program.
"""

import re
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from random import Random

from upsolve.core.labels import join_answers, without_numbers
from upsolve.problems.cutting.evidence import Sample, gather
from upsolve.problems.cutting.layout import Layout, Lines, readings, skip
from upsolve.problems.cutting.search import layout_of
from upsolve.problems.cutting.source import Source
from upsolve.problems.cutting.splitting import (
    Answers,
    File,
    NoSplit,
    Split,
    find_split,
)
from upsolve.problems.cutting.variants import Variant, Variants, weight
from upsolve.problems.interface import Cases, CaseSpace, Checked, Fault, Test

_MOST_CELLS = 1 << 20  # Taking a case apart needs up to 800 bytes for each cell.
_KNOWN_BYTES = 30_000  # Habits are learnt from about this much, besides the failing case.
_FRESH_CASES = 20
_FILES_MIRRORED = 3


def space_of(failing: Test, source: Source) -> CaseSpace:
    samples = gather(failing, source)
    files = [Lines(sample.input) for sample in samples]
    answers = [None if sample.answer is None else Answers(sample.answer) for sample in samples]
    whole = _WholeFiles(failing, source, samples)
    needs = "" if source.can_answer else "To shrink it further, give --reference PROGRAM."
    whole.note = needs
    if max(len(each.pieces) for each in answers if each) < 2:
        return whole
    try:
        return _SplitFiles(whole, find_split(files, answers, source.can_answer), files, answers)
    except NoSplit as reason:
        if not source.can_answer or (failing.case_count or 1) > 1:
            whole.note = f"The file was not split into cases: {reason}. {needs}".strip()
        return whole


@dataclass(frozen=True)
class _Piece:
    """A case or a whole file. A stored test is not kept in memory, but read when it is needed."""

    weight: tuple[int, ...]
    digest: int
    origin: Variant | Test = field(compare=False)
    answer: bytes | None = field(default=None, compare=False)  # This is an official one.
    test: str = field(default="", compare=False)  # It comes from the test of this name.

    @staticmethod
    def of(origin: Variant | Test, answer: bytes | None = None, test: str = "") -> "_Piece":
        text = origin.input if isinstance(origin, Test) else origin.text
        return _Piece(
            weight(text),
            hash(text),
            origin,
            answer,
            origin.name if isinstance(origin, Test) else test,
        )

    @property
    def variant(self) -> Variant:
        return Variant(self.origin.input) if isinstance(self.origin, Test) else self.origin


class _Space(CaseSpace):
    """What both kinds of space share: the variants of a case, where there is a reference."""

    def __init__(self, source: Source, samples: Sequence[Sample]) -> None:
        self.source, self.samples = source, samples
        self._variants: Variants | None = None
        self._latest = b""

    def length(self, case: _Piece) -> int:
        return case.weight[0]

    def weight(self, case: _Piece) -> tuple[int, ...]:
        return case.weight

    def smaller(self, case: _Piece) -> Iterator[_Piece]:
        if not self.source.can_answer:
            return
        text, rank, _ = case.variant
        if _is_too_large(text):
            self.note = (
                "It is too large to take apart, at over a million numbers, letters and gaps."
            )
            return
        self._latest = text
        self._variants = self._variants or self._learn(text)
        for variant in self._variants.of(text, rank) if self._variants else ():
            yield _Piece.of(variant, test=case.test) if variant else case

    def fresh(self, rng: Random) -> Iterator[list[_Piece]]:
        for _ in range(_FRESH_CASES):
            if self._variants and (found := self._variants.random(rng, len(self._latest))):
                yield [_Piece.of(found)]

    @abstractmethod
    def known(self) -> Iterable[bytes]:
        """The known cases, the shortest first."""

    @abstractmethod
    def layout(self) -> Layout | None:
        """The layout of one case."""

    def new(self, input: bytes, cases: Cases, count: int | None) -> Test | None:
        if test := self.source.new(input, count):
            test.origin = cases[0].test
        if len(cases) == 1 and self._variants:
            self._variants.record(cases[0].variant, is_valid=test is not None)
        return test

    def _learn(self, text: bytes) -> Variants | None:
        validated = self.source.can_validate
        if layout := self.layout():
            known = [*_spread(list(self.known())), text]
            fits = len(text) < _KNOWN_BYTES and skip(layout, lines := Lines(text), 0, {}) >= 0
            layouts = readings(layout, lines) if fits else [layout]
            each = (Variants(layout, known, validated) for layout in layouts)
            variants = max(each, key=lambda variants: variants.regularity)
            if validated or variants.understands(text):
                return variants
        self.note = self.note or "Its layout was not understood, so nothing inside it was changed."
        return None


class _WholeFiles(_Space):
    def __init__(self, failing: Test, source: Source, samples: Sequence[Sample]) -> None:
        super().__init__(source, samples)
        self.cases = (_Piece.of(failing),)

    def test(self, cases: Cases) -> Test | None:
        origin: Variant | Test = cases[0].origin
        return origin if isinstance(origin, Test) else self.new(origin.text, cases, None)

    def tiny(self) -> Iterator[_Piece]:
        longest = self.length(self.cases[0])
        seeds = (s for s in self.samples if not s.official and 2 * len(s.input) < longest)
        yield from (_Piece.of(Variant(seed.input), test=seed.name) for seed in seeds)
        for piece in map(_Piece.of, self.source.official_tests()):
            if self.length(piece) > longest:
                return
            yield piece

    def known(self) -> Iterable[bytes]:
        return (sample.input for sample in self.samples)

    def layout(self) -> Layout | None:
        return layout_of([Lines(text) for text in dict.fromkeys([*self.known(), self._latest])])


class _SplitFiles(_Space):
    def __init__(
        self,
        whole: _WholeFiles,
        split: Split,
        lines: Sequence[Lines],
        answers: Sequence[Answers | None],
    ) -> None:
        super().__init__(whole.source, whole.samples)
        self._whole, self._split = whole, split
        self._files = [split.file(each) for each in lines]
        self._file = self._files[-1]
        self._labelled = all(each.labelled for each in answers if each)
        self._lines_each = max(
            len(a.pieces) // len(f.cases) for a, f in zip(answers, self._files, strict=True) if a
        )
        trusted = self._labelled or not self.source.can_answer
        self._pieces = [
            _pieces(file, each if each and trusted and sample.official else None, sample.name)
            for file, each, sample in zip(self._files, answers, self.samples, strict=True)
        ]
        self.cases = tuple(self._pieces[-1])
        self.most_cases = max(len(file.cases) for file in self._files)
        if not self._labelled:
            self._require_independence()

    def test(self, cases: Cases) -> Test | None:
        input = self._file.of([case.variant.text for case in cases])
        if any(case.answer is None for case in cases):
            test = self.new(input, cases, len(cases))
        else:
            test = self.source.official(input, join_answers(c.answer for c in cases), len(cases))
            test.origin = cases[0].test
        return _Unlabelled(test, len(cases)) if test and len(cases) > 1 else test

    def tiny(self) -> list[_Piece]:
        """The cases of all files, but none with a number larger than the failing file has."""
        largest = max(_largest_number(text) for text in self._file.cases)
        others = [
            piece
            for file, pieces in zip(self._files[:-1], self._pieces, strict=False)
            if (file.before, file.after.split()) == (self._file.before, self._file.after.split())
            for piece in pieces
            if _largest_number(piece.variant.text) <= largest
        ]
        return sorted(dict.fromkeys([*self.cases, *others]), key=self.weight)

    def verify_split(self, run: Callable[[Test], bytes | None]) -> CaseSpace:
        """Without labels or a reference, the program must answer a reversed file in reverse."""
        sure = self._lines_each == 1 and not (self._split.is_plain_list or self._split.has_preamble)
        if self._labelled or self.source.can_answer or sure:
            return self
        files = [*zip(self._files, self._pieces, strict=True)]
        tried = [*files[:-1][:_FILES_MIRRORED], files[-1]]
        outcomes = {self._cases_are_independent(file, pieces, run) for file, pieces in tried}
        if outcomes - {None} == {True}:
            return self
        self._whole.note = "The file was not split into cases: they may depend on each other."
        return self._whole

    def known(self) -> Iterable[bytes]:
        return sorted((text for file in self._files for text in file.cases), key=len)

    def layout(self) -> Layout | None:
        return None if self._split.has_preamble or self._file.after.strip() else self._split.case

    def _require_independence(self) -> None:
        """Raise NoSplit if a case's answer is seen to depend on the cases before it."""
        if self.source.can_answer:
            texts = list(dict.fromkeys(self.known()))[:6]
            parts = [texts, texts[: len(texts) // 2], texts[len(texts) // 2 :]]
            if self._split.has_preamble or self.most_cases == 1 or len(texts) < 2:
                raise NoSplit("it is shrunk as a whole")
            both, first, second = (self.source.new(self._file.of(part)) for part in parts)
            if not (both and first and second) or without_numbers(both.answer) != without_numbers(
                first.answer + b"\n" + second.answer
            ):
                raise NoSplit("the reference does not answer them one by one")
        answers: dict[_Piece, list[bytes]] = {}
        for piece in self.cases if self._split.is_plain_list or self._split.has_preamble else ():
            words = (piece.answer or b"").split()
            if answers.setdefault(piece, words) != words:
                raise NoSplit("equal cases have different answers")

    def _cases_are_independent(
        self, file: File, pieces: list[_Piece], run: Callable[[Test], bytes | None]
    ) -> bool | None:
        """Whether the program treats these cases apart, or None if its outputs do not show."""
        outputs = []
        for order in (pieces, pieces[::-1]):
            input = file.of([piece.variant.text for piece in order])
            answer = join_answers(piece.answer or b"" for piece in order)
            if (output := run(self.source.official(input, answer, len(order)))) is None:
                return None if order is pieces else False
            outputs.append([each.split() for each in Answers(output).among(len(order))])
        if outputs[0] != outputs[1][::-1]:
            return False
        right = (
            self._is_right(file, p, out)
            for p, out in zip(pieces[1:50], outputs[0][1:], strict=False)
        )
        return any(right) or None

    def _is_right(self, file: File, piece: _Piece, words: list[bytes]) -> bool:
        test = self.source.official(file.of([piece.variant.text]), piece.answer or b"", 1)
        return bool(test.check(b" ".join(words) + b"\n"))


class _Unlabelled(Test):
    """A test of several cases. If no label says which one is wrong, it counts lines."""

    def __init__(self, test: Test, count: int) -> None:
        self._test, self._count, self.origin = test, count, test.origin

    input = property(lambda self: self._test.input)
    answer = property(lambda self: self._test.answer)
    validated = property(lambda self: self._test.validated)
    case_count = property(lambda self: self._count)

    def answered(self, output: bytes) -> int:
        return self._test.answered(output)

    def check(self, output: bytes) -> Checked:
        checked = self._test.check(output)
        if checked or checked.cases == self._count:
            return checked
        right = Answers(self.answer).pieces
        pairs = enumerate(zip_longest(right, Answers(output).pieces, fillvalue=b""))
        line = next((line for line, (a, b) in pairs if a.split() != b.split()), 0)
        case = min(line * self._count // max(1, len(right)), self._count - 1)
        return Checked(self._count, (Fault(case, checked.faults[0].reason),))


def _pieces(file: File, answers: Answers | None, test: str) -> list[_Piece]:
    each = answers.among(len(file.cases)) if answers else [None for _ in file.cases]
    return [
        _Piece.of(Variant(text), answer, test)
        for text, answer in zip(file.cases, each, strict=True)
    ]


def _is_too_large(text: bytes) -> bool:
    if not _MOST_CELLS < len(text) < 10 * _MOST_CELLS:
        return len(text) > _MOST_CELLS
    return len(re.sub(rb"\b\d{1,19}\b", b"0", text)) > _MOST_CELLS


def _largest_number(text: bytes) -> tuple[int, bytes]:
    """A sort key for the largest number near the start of a case."""
    return max(((len(d), d) for d in re.findall(rb"(?<![\d.])\d+", text[:2000])), default=(0, b""))


def _spread(texts: Sequence[bytes]) -> Iterator[bytes]:
    """Some of the texts, of all lengths that there is room for."""
    room = _KNOWN_BYTES
    for text in Random(0).sample(texts, min(len(texts), 400)):
        if len(text) <= max(room // 4, 0):
            room -= len(text)
            yield text
