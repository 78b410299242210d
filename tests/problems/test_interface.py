"""The judge on a toy problem with one case to a file: print the largest of some numbers."""

import pickle
from collections import Counter
from dataclasses import asdict, replace
from functools import cached_property
from random import Random

import pytest

from upsolve import InputError, judging
from upsolve.core.contest import load_contest
from upsolve.judging import Options, Session
from upsolve.problems import interface
from upsolve.problems.builtin.problem import PuzzleProblem
from upsolve.problems.interface import CaseSpace, Checked, Fault, Group, Problem, RandomTests
from upsolve.report import judgement_html
from upsolve.running.runs import MB, Limits

LIMITS = Limits(20, 256 * MB)
RIGHT = ["sh", "-c", "sort -n | tail -1"]
SORTS_AS_TEXT = ["sh", "-c", "LC_ALL=C sort | tail -1"]
PATIENT = Options(shrink_seconds=1000, seed=1)


def judge_problem(problem, program, options):
    with Session(problem, options) as session:
        return session.judge(program)


class Numbers(interface.Test, CaseSpace):
    def __init__(self, numbers):
        self.cases = (tuple(numbers),)

    @property
    def input(self):
        return b"".join(b"%d\n" % number for number in self.cases[0])

    @cached_property
    def answer(self):
        return b"%d\n" % max(self.cases[0])

    def check(self, output):
        return Checked(1, () if output == self.answer else (Fault(0, "that is not the largest"),))

    def space(self):
        return self

    def test(self, cases):
        (numbers,) = cases
        return Numbers(numbers) if numbers and min(numbers) >= 1 else None

    def length(self, case):
        return len(case)

    def weight(self, case):
        return len(case), sum(case)

    def smaller(self, case):
        for i, number in enumerate(case):
            for rest in ((), (number // 2,), (number - 1,)):
                yield case[:i] + rest + case[i + 1 :]


class Unshrinkable(Numbers):
    space = interface.Test.space


class Largest(Problem, RandomTests):
    name, title, limits = "largest", "The Largest <Number>", LIMITS

    def __init__(self, kind=Numbers):
        self.kept = [
            Group("digits", [kind([3, 1]), kind([9, 4, 7])], LIMITS, 1),
            Group("more", [kind([5, 17, 3, 12])], LIMITS, 2),
        ]

    def groups(self):
        return self.kept

    def random_tests(self, set):
        return self

    def test(self, seed, number):
        return Numbers(Random(seed + number).choices(range(1, 2 + number), k=5))

    def restore(self, input, answer, standing):
        return Numbers(map(int, input.split()))


def test_a_problem_can_be_judged_again_and_again():
    with Session(Largest(), PATIENT) as session:
        judgements = [session.judge(program) for program in (RIGHT, "false", RIGHT)]
    assert [(j.ok, j.points) for j in judgements] == [(True, 3), (False, 0), (True, 3)]


def test_a_failure_is_shrunk_among_valid_inputs_and_reported():
    judgement = judge_problem(Largest(), SORTS_AS_TEXT, PATIENT)
    example = judgement.counterexample
    assert (judgement.verdict, judgement.points) == ("WA", 1)
    assert (example.input, example.expected) == ("2\n10\n", "10\n")
    assert example.reason == "that is not the largest"
    assert "The Largest &lt;Number&gt;" in judgement_html(judgement)
    assert pickle.loads(pickle.dumps(judgement)) == judgement
    assert "problem" not in asdict(judgement)


def test_a_problem_need_not_offer_smaller_inputs():
    example = judge_problem(Largest(Unshrinkable), SORTS_AS_TEXT, PATIENT).counterexample
    assert (example.input, example.repeats) == ("5\n17\n3\n12\n", True)


def test_workers_are_handed_the_problem():
    with Session(Largest(), replace(PATIENT, seconds=1000)) as session:
        judgement = session.stress(SORTS_AS_TEXT)
    assert sorted(judgement.counterexample.input.split()) == ["10", "2"]


def test_a_group_with_no_test_is_an_error():
    with pytest.raises(InputError, match="the set empty has no test"):
        Group("empty", iter([]), LIMITS)


def test_a_puzzle_solves_each_case_of_a_test_once(monkeypatch):
    contest, calls = load_contest("showdown"), Counter()
    solve = type(contest.puzzle).solve
    monkeypatch.setattr(
        type(contest.puzzle), "solve", lambda self, case: calls.update([case]) or solve(self, case)
    )
    test = PuzzleProblem(contest).groups()[1].tests[0]
    assert test.check(test.answer)
    assert not test.check(test.answer.replace(b"P", b"R"))
    assert calls == Counter(test.cases)


def test_the_seed_of_a_stress_test_reaches_the_shrinker(monkeypatch):
    from upsolve.judging import counterexamples

    seeds, shrinker = [], counterexamples.Shrinker
    monkeypatch.setattr(
        counterexamples, "Shrinker", lambda *a, **k: seeds.append(k["seed"]) or shrinker(*a, **k)
    )
    judging.stress("showdown", ["echo", "Case #1: PR"], seed=77)
    assert seeds == [77]
