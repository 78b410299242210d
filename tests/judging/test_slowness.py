"""Slow programs. Most tests use a model of a program, so that no real time passes."""

import json

import pytest

from tests.judging.programs import quirky
from tests.support import upsolve
from upsolve import InputError, judging
from upsolve.core.contest import load_contest
from upsolve.judging import Timing
from upsolve.judging.attempts import Submission
from upsolve.judging.growth import forecast
from upsolve.judging.options import Options
from upsolve.judging.trial import Trial
from upsolve.problems.builtin.problem import PuzzleProblem
from upsolve.running.runs import Run, Stop
from upsolve.running.setup import Setup

GROUPS = PuzzleProblem(load_contest("showdown")).groups()  # The limit is 20 s, and N <= 12.


class Model:
    """A right program whose time is `seconds(sizes of the file's cases)`."""

    setup = Setup()

    def __init__(self, seconds):
        self.seconds, self.spent = seconds, 0

    def run(self, input, limits, *_, **__):
        puzzle = load_contest("showdown").puzzle
        cases = puzzle.read(input)
        seconds = min(0.02 + self.seconds([case.rounds for case in cases]), limits.seconds + 0.01)
        self.spent += seconds
        pieces = (puzzle.write_result(n, puzzle.solve(case)) for n, case in enumerate(cases, 1))
        stop = Stop.CPU if seconds > limits.seconds else Stop.EXITED
        return Run(
            stop, 0, limits, seconds, seconds, 0, b"".join(b"".join(piece) for piece in pieces), ""
        )


@pytest.fixture(autouse=True)
def no_advice(monkeypatch):
    monkeypatch.setattr("upsolve.judging.trial.advise", lambda *_: [])


def judged(seconds, **options):
    model = Model(seconds)
    trial = Trial(Submission(model), Options(shrink_seconds=1000, **options))
    trial.run_groups(GROUPS)
    example = trial.counterexample(trial.failure) if trial.failure else None
    return trial.results[-1], example, model.spent


def each(seconds):
    return lambda sizes: sum(map(seconds, sizes))


@pytest.mark.parametrize(
    "seconds",
    [
        lambda n: 1e-6 * 8**n,
        lambda n: 2e-7 * n**9,
        lambda n: [0, 0, 0.005, 9][n - 1] if n < 5 else 1e9,
    ],
    ids=["exponential", "steep polynomial", "leap"],
)
def test_a_hopeless_program_is_diagnosed_early_with_one_slow_case(seconds):
    result, example, spent = judged(each(seconds))
    assert (result.verdict, "stopped early" in result.reason, spent < 12) == ("TLE", True, True)
    (case,) = load_contest("showdown").puzzle.read(example.input)
    assert seconds(case.rounds) > 20
    sizes = [row.size for row in example.growth]
    assert sizes == sorted(set(sizes))
    assert len(sizes) >= 3
    assert "This is an estimate" in example.forecast


@pytest.mark.parametrize(
    "seconds",
    [
        lambda sizes: 15,
        lambda sizes: 15 * (max(sizes) >= 6),
        lambda sizes: 0.4 * (max(sizes) >= 4) + 15 * (max(sizes) >= 11),
        each(lambda n: 0.25 * (n >= 4)),
        each(lambda n: 0.04 * max(0, n - 3)),
        each(lambda n: 2 ** (n - 12)),
        each(lambda n: 1e-6 * 10**n if n <= 5 else 0.2),
        lambda sizes: 18 * 5 ** (max(sizes) - 12),
    ],
    ids=["slow start", "table", "two tables", "step", "ramp", "doubling", "two methods", "memo"],
)
def test_a_slow_program_within_the_limit_is_accepted(seconds):
    assert 5 < seconds([case.rounds for case in GROUPS[-1].tests[0].cases]) < 20
    assert judged(seconds)[0].verdict == "AC"


def test_a_program_that_is_only_too_slow_for_a_whole_file_gets_its_slowest_case():
    result, example, spent = judged(each(lambda n: (n / 12) ** 3))
    assert (result.verdict, "early" in result.reason, spent < 40) == ("TLE", False, True)
    assert example.slow_case.startswith("1\n12 ")
    assert "The slow case takes 1 s alone" in example.note
    assert (example.input.encode(), example.shrunk) == (GROUPS[-1].tests[0].input, False)


def test_an_endless_loop_is_shrunk_to_a_case_that_fails_alone():
    result, example, spent = judged(each(lambda n: 1e9 * (n == 9)))
    assert (result.verdict, "early" in result.reason, 40 < spent < 55) == ("TLE", False, True)
    assert example.input.startswith("1\n9 ")
    assert example.original.encode() == GROUPS[-1].tests[0].input


@pytest.mark.shortcuts("fast_clock")
def test_a_sleeping_run_is_listed_with_the_time_that_it_waited():
    judgement = judging.judge("showdown", ["sleep", "600"], time_limit=0.1, shrink_seconds=0.1)
    assert judgement.counterexample.growth[-1].seconds > 0.6


def test_no_early_waits_for_the_limit():
    result, _, _ = judged(each(lambda n: 1e-6 * 8**n), early=False)
    assert (result.seconds, result.reason) == (20.01, "it used more than 20 s of CPU time")


def test_a_wrong_answer_leaves_later_sets_their_full_limit(tmp_path):
    class WrongAtFirst(Model):
        def run(self, input, limits, *_, **__):
            run = super().run(input, limits)
            return run._replace(output=b"") if input == GROUPS[0].tests[0].input else run

    trial = Trial(Submission(WrongAtFirst(lambda sizes: 10)), Options())
    trial.run_groups(GROUPS)
    assert [(r.verdict, r.points) for r in trial.results] == [("WA", 0), ("AC", 4), ("AC", 14)]


@pytest.mark.shortcuts("fast_clock")
def test_a_real_slow_program_gets_growth_and_a_forecast_in_json(tmp_path):
    program = quirky(tmp_path, each="for _ in range(12**n): pass")
    done = upsolve("judge", "showdown", program, "--set", "large", "--json")
    result = json.loads(done.stdout)
    assert [(s["name"], s["verdict"]) for s in result["sets"]] == [("large", "TLE")]
    example = result["counterexample"]
    assert example.get("slow_case", example["input"]).startswith("1\n")
    assert {"size", "seconds"} <= set(example["growth"][0])
    assert "estimate" in example["forecast"]


def test_one_set_alone_and_no_shrinking(tmp_path):
    program = quirky(tmp_path, each="if n > 3: answer = 'R'")
    assert judging.judge("showdown", program, set="small").points == 4
    example = judging.judge("showdown", program, shrink=False).counterexample
    assert (example.input, example.runs) == (judging.generate("showdown", set="large"), 0)
    with pytest.raises(InputError, match="choose from sample, small, large"):
        judging.judge("showdown", program, set="huge")


def test_a_case_that_is_quick_is_never_shown_as_the_slow_one():
    _, example, _ = judged(each(lambda n: 0 if n > 8 else 3e-5 * n**7))
    (case,) = load_contest("showdown").puzzle.read(example.slow_case or example.input)
    assert 5 <= case.rounds <= 8


def test_a_run_that_was_stopped_steepens_the_forecast():
    timings = [Timing(2, 0.04), Timing(3, 0.12), Timing(4, 1.12, finished=False)]
    assert "hours. From size 3 to 4, the time grew faster than" in forecast(timings, 12, "it")
