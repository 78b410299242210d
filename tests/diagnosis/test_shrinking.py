"""The search alone, on whole numbers, with plain functions and a fake clock."""

import pytest

from upsolve.diagnosis.shrinking import Outcome, Probe, Shrinker
from upsolve.problems.interface import CaseSpace


class Numbers(CaseSpace):
    def __init__(self, cases, most_cases=50):
        self.cases, self.most_cases = tuple(cases), most_cases

    def test(self, cases):
        raise AssertionError("the search must go through its predicate")

    def length(self, case):
        return len(str(case))

    def weight(self, case):
        return (case,)

    def tiny(self):
        return range(10)

    def smaller(self, case):
        return (case - (case >> shift) for shift in range(case.bit_length()))

    def fresh(self, rng):
        return ([rng.randrange(10**digits) for _ in range(30)] for digits in range(2, 7))


def test_a_suspect_beyond_the_cases_of_an_unsplit_file_is_ignored():
    search = Search([700], lambda cases: [2] if cases[0] >= 13 else [], most_cases=1)
    assert search.cases == (13,)


class Search:
    """`wrong(cases)` lists the indices at fault. Each probe takes one second of a fake clock."""

    def __init__(self, cases, wrong, seconds=1e6, most_cases=50, other=None, **options):
        self.now, self.tried = 0, []
        self.wrong, self.other = wrong, other or (lambda cases: False)
        space = Numbers(cases, most_cases)
        first = Probe(Outcome.FAILS, space.cases, wrong(space.cases))
        shrinker = Shrinker(space, first, self.predicate, clock=lambda: self.now, **options)
        self.finished = shrinker.shrink(seconds)
        self.cases = shrinker.cases
        assert shrinker.best.evidence == self.cases

    def predicate(self, cases):
        self.now += 1
        self.tried.append(cases)
        if self.other(cases):
            return Probe(Outcome.OTHER, cases)
        suspects = self.wrong(cases)
        return Probe(Outcome.FAILS if suspects else Outcome.PASSES, cases, suspects)


def each(is_wrong):
    return lambda cases: [i for i, case in enumerate(cases) if is_wrong(case)]


def test_a_threshold_is_found_exactly_and_batches_save_probes():
    together, alone = (
        Search([3, 987654, 5][:most], each(lambda n: n >= 4321), most_cases=most)
        for most in (50, 2)
    )
    assert together.cases == alone.cases == (4321,)
    assert together.finished
    assert len(together.tried) < len(alone.tried) / 2


def test_one_case_to_a_file_is_never_batched():
    search = Search([987654], each(lambda n: n >= 4321), most_cases=1)
    assert search.cases == (4321,)
    assert set(map(len, search.tried)) == {1}


def test_a_tiny_case_is_found_far_from_the_failing_one():
    assert Search([1001], each(lambda n: n in (7, 1001))).cases == (7,)


@pytest.mark.parametrize(
    ("wrong", "smallest"),
    [
        (lambda cs: [i for i in range(1, len(cs)) if cs[i - 1] > cs[i]], (1, 0)),
        (lambda cs: [i for i in range(1, len(cs)) if cs[i - 1] >= cs[i] + 50], (50, 0)),
        (lambda cs: [2] if len(cs) > 2 else [], (0, 0, 0)),
    ],
)
def test_cases_that_only_fail_together_are_kept(wrong, smallest):
    assert Search([40, 900, 77, 500, 20, 310], wrong).cases == smallest


def test_wrong_suspects_are_not_believed():
    assert Search([1, 2, 500, 3], lambda cases: [0] if max(cases) >= 100 else []).cases == (100,)


def test_another_kind_of_failure_is_never_adopted():
    search = Search([900], each(lambda n: n >= 2), other=lambda cases: min(cases) < 30)
    assert search.cases == (30,)


def test_few_probes_fail_when_failing_is_slow():
    wrong = each(lambda n: n >= 5000)
    search = Search([*range(40), 5003], lambda cs: wrong(cs) and [0], failing_is_slow=True)
    assert search.cases == (5000,)
    assert sum(bool(wrong(cases)) for cases in search.tried) <= 6


@pytest.mark.parametrize("seconds", [0, 3, 10])
def test_the_search_stops_on_time_with_a_case_that_fails(seconds):
    search = Search([10**60], each(lambda n: n >= 10**30), seconds, most_cases=1)
    assert (search.finished, search.now <= seconds) == (False, True)
    assert search.cases[0] >= 10**30


def test_the_search_gives_up_early_when_nothing_gets_shorter():
    search = Search([10**600], each(lambda n: n == 10**600), 300, most_cases=1)
    assert not search.finished
    assert search.now < 150


def test_the_seed_decides_the_random_candidates():
    first, again, other = (
        Search([999_983], each(lambda n: n % 97 == 10 and n > 10), seed=seed) for seed in (1, 1, 2)
    )
    assert first.tried == again.tried != other.tried
