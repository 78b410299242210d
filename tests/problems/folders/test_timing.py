"""The time limit of a package that states none."""

import pytest

from tests.problems.folders.making import MODERN, judge, opened, package, pairs, write
from tests.problems.packages.random_packages import read
from upsolve.problems.folders.timing import DerivedLimit

LEGACY = "limits: {time_multiplier: 1000}"
FINE = MODERN + "limits: {time_resolution: 0.1, time_multipliers: {ac_to_time_limit: 20}}"


def burns(seconds, on="1"):
    """It echoes its input, and takes this long on one of them."""
    return (
        f"import time\nn = input()\nwhile n == '{on}' and time.process_time() < {seconds}: pass\n"
        "print(n)\n"
    )


def derived(folder):
    with opened(folder) as problem:
        return problem.derive_time_limit(lambda: None), " ".join(
            problem.assumed_limits(True, False)
        )


def test_the_limit_comes_from_every_test_and_is_measured_once(tmp_path, monkeypatch):
    tests = {"data/secret/2.in": "22222\n", "data/secret/2.ans": "22222\n"}
    solutions = {"submissions/accepted/slow.py": burns(0.15), "submissions/accepted/broken.c": "?"}
    for copy in "ab":
        package(tmp_path / copy, LEGACY, tests | solutions)
    seconds, note = derived(tmp_path / "a")
    assert seconds >= 150
    assert "of accepted/slow.py, rounded up. It could not time accepted/broken.c." in note
    monkeypatch.setattr(DerivedLimit, "_time", lambda *_: 0.001)
    assert derived(tmp_path / "b")[0] == seconds
    write(tmp_path / "b", pairs("data/secret/3", input="3\n"))
    assert derived(tmp_path / "b")[0] == 1


def test_a_run_past_the_least_limit_is_judged_under_the_derived_one(tmp_path):
    files = {"submissions/wrong_answer/w.py": burns(0.1) + "print(0)", "mine.py": burns(0.3)}
    package(tmp_path, FINE, files)
    assert judge(tmp_path, tmp_path / "mine.py").ok
    assert judge(tmp_path, tmp_path / "mine.py", time_limit=0.1).verdict == "TLE"


def test_nothing_is_timed_for_a_quick_program(tmp_path, monkeypatch):
    monkeypatch.delattr(DerivedLimit, "_slowest")
    assert judge(package(tmp_path, LEGACY, {"submissions/accepted/a.py": burns(0)})).ok


def test_a_solution_that_crashes_sets_no_limit(tmp_path):
    assert derived(package(tmp_path, "", {"submissions/accepted/a.py": "1 / 0"}))[0] == 10


@pytest.mark.parametrize(
    ("yaml", "rules", "expected"),
    [
        ("", "", {"a": "01"}),
        (MODERN, "", {"a": "01", "w": "01", "r": "01"}),
        (
            MODERN,
            "{wrong_answer: {use_for_time_limit: false}, run_time_error: {permitted: [RTE, TLE]}}",
            {"a": "01"},
        ),
        (
            MODERN,
            "'*/{x, t}.py': {sample: {permitted: [AC]}, secret/*: {required: [TLE]}}\n"
            "brute_force/*: {use_for_time_limit: lower}",
            {"a": "01", "w": "01", "r": "01", "t": "0", "b": "01"},
        ),
    ],
)
def test_which_submissions_bound_the_limit_on_which_tests(tmp_path, yaml, rules, expected):
    folders = ["accepted", "wrong_answer", "run_time_error", "time_limit_exceeded", "brute_force"]
    files = {f"submissions/{folder}/{folder[0]}.py": "" for folder in folders}
    files |= pairs("data/sample/0") | {"submissions/submissions.yaml": rules}
    bounds = read(package(tmp_path, yaml, files)).time_rule.bounds
    found = {b.program.stem: "".join(test.input[0].stem for test in b.tests) for b in bounds}
    assert found == expected
