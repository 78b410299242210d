"""The smaller inputs of a test whose format is unknown."""

from collections.abc import Iterable

from upsolve.problems.cutting.source import Source
from upsolve.problems.interface import Case, Cases, CaseSpace, Test


def space_of(failing: Test, source: Source) -> CaseSpace:
    return _WholeFiles(failing, source)


class _WholeFiles(CaseSpace):
    """Each case is a whole official test."""

    def __init__(self, failing: Test, source: Source) -> None:
        self.cases = (failing,)
        self._source = source

    def test(self, cases: Cases) -> Test:
        test: Test = cases[0]
        return test

    def length(self, case: Case) -> int:
        return len(case.input)

    def tiny(self) -> Iterable[Case]:
        return self._source.official_tests()
