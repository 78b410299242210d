"""What every puzzle's families, validator, checker, shrinker and solutions must satisfy."""

import hashlib
import re
from functools import cache
from itertools import islice
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.puzzles.test_solving_contract import damaged
from tests.support import every_puzzle, example, oracle, record, solutions
from upsolve import PUZZLES, judging
from upsolve.core.contest import load_contest
from upsolve.problems.builtin.problem import PuzzleProblem, PuzzleTest

# A change to a family changes what programs are judged on, so it must change these on purpose.
SET_HASHES = {
    "pipes": "6bf0c042a553e0ba",
    "showdown": "704da33c6b19f3f8",
    "committee": "0980af24ba5b52ab",
    "gardener": "b5340680f47f149b",
    "factory": "064876540207a727",
}
VERDICTS = {
    "accepted": "AC",
    "wrong_answer": "WA",
    "run_time_error": "RTE",
    "time_limit_exceeded": "TLE",
}
BY_HAND = 130  # bytes of input; a factory of ten workers is the largest


def is_valid(contest, cases, set="large"):
    return judging.validate(contest.puzzle.name, contest.puzzle.write(cases), set=set) is None


def solved(contest, cases):
    return PuzzleTest(contest, contest.sets[-1], lambda: cases).answer


@every_puzzle
def test_the_built_in_sets_are_valid_and_pinned(name):
    contest, digest = load_contest(name), hashlib.sha256()
    for group, limits in zip(
        PuzzleProblem(contest).groups(), ["small", "small", "large"], strict=True
    ):
        for test in group.tests:
            assert judging.validate(name, test.input, set=limits) is None
            digest.update(test.input)
    assert digest.hexdigest()[:16] == SET_HASHES[name]


@every_puzzle
def test_gen_is_deterministic_and_makes_the_built_in_sets(name):
    files = [test.input.decode() for test in PuzzleProblem(load_contest(name)).groups()[1].tests]
    assert files == [judging.generate(name, seed=seed) for seed in range(3)]
    assert len({*files, judging.generate(name, seed=-1)}) == 4


@every_puzzle
def test_every_family_makes_valid_cases_of_every_size(name):
    contest, rng = load_contest(name), Random(1)
    small, large = contest.sets
    for family in contest.families:
        assert family.aim.endswith(".")
        for size in range(contest.sizes[0], small.size + 1):
            case = family.make(rng, size)
            assert is_valid(contest, [case], "small"), (family.name, size)
            oracle(name).verify(case, record(name, contest.puzzle.solve(case)))
        assert is_valid(contest, [family.make(rng, large.size)]), family.name


@every_puzzle
def test_every_family_scales_past_the_contest(name):
    contest = load_contest(name)
    for family in contest.families:
        text = judging.generate(name, size=2 * contest.sets[-1].size, family=family.name)
        assert len(contest.puzzle.read(text)) == 1
        assert judging.validate(name, text), family.name


@every_puzzle
def test_a_good_share_of_the_cases_are_possible(name):
    puzzle = load_contest(name).puzzle
    cases = puzzle.read(judging.generate(name, set="large"))
    assert sum(not puzzle.solve(case).reason for case in cases) > len(cases) / 3


@every_puzzle
def test_tiny_and_smaller_cases_stay_within_the_limits(name):
    contest, rng = load_contest(name), Random(2)
    assert all(is_valid(contest, [case]) for case in contest.tiny())
    for family in contest.families:
        for limits in contest.sets:
            case = family.make(rng, limits.size)
            for variant in islice(contest.smaller(case), 0, 40, 2):
                assert is_valid(contest, [variant]), (family.name, variant)


@every_puzzle
def test_our_own_answers_pass_and_fit_the_declared_pattern(name):
    contest = load_contest(name)
    text = judging.generate(name, set="large", seed=5)
    output = solved(contest, contest.puzzle.read(text))
    assert judging.check(name, text, output)
    label = r"Case #\d+:" if contest.labelled else ""
    assert re.fullmatch(f"(?>{label}(?:{contest.answer_pattern})\n)+", output.decode())


@every_puzzle
def test_answers_to_other_cases_do_not_pass(name):
    contest = load_contest(name)
    cases = contest.puzzle.read(judging.generate(name))
    checked = judging.check(name, contest.puzzle.write(cases), solved(contest, cases[::-1]))
    assert len(checked.faults) > len(cases) / 3


@cache
def solved_example(name):
    contest, text = load_contest(name), example(name).read_bytes()
    return contest, text, solved(contest, contest.puzzle.read(text))


@every_puzzle
@given(data=st.data())
def test_junk_never_crashes_the_checker_or_the_validator(name, data):
    contest, text, answer = solved_example(name)
    output = data.draw(st.binary() | damaged(answer))
    assert str(judging.check(name, text, output)).isprintable()
    junk = data.draw(damaged(text))
    if violation := judging.validate(name, junk):
        assert str(violation).isprintable()
    else:  # the exact format has one spelling for each file
        assert contest.puzzle.write(contest.puzzle.read(junk)).encode() == junk


@every_puzzle
def test_enough_solutions_ship(name):
    assert len(solutions(name, "accepted")) == 1
    assert len(solutions(name, "wrong_answer")) >= 4


def to_judge(name, program):
    marks = [pytest.mark.shortcuts("fast_clock")] * (VERDICTS[program.parent.name] == "TLE")
    return pytest.param(name, program, id=f"{name}-{program.stem}", marks=marks)


@pytest.mark.shortcuts("shared_tests")
@pytest.mark.parametrize(
    ("name", "program"), [to_judge(name, path) for name in PUZZLES for path in solutions(name)]
)
def test_each_solution_gets_its_verdict_and_a_case_to_work_by_hand(name, program):
    verdict = VERDICTS[program.parent.name]
    terms = {"time_limit": 1, "shrink_seconds": 0} if verdict == "TLE" else {"shrink_seconds": 1000}
    judgement = judging.judge(name, program, **terms)
    assert judgement.verdict == verdict
    if verdict == "AC":
        assert judgement.points == sum(limits.points for limits in load_contest(name).sets)
        return
    example = judgement.counterexample
    assert judging.validate(name, example.input) is None
    assert judging.check(name, example.input, example.expected)
    if verdict != "TLE":
        assert example.repeats
        assert len(example.input) <= BY_HAND
        assert not judging.check(name, example.input, example.output)
