"""Python functions as programs."""

import builtins
import os
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from upsolve.judging import judge
from upsolve.judging.workers import in_parallel
from upsolve.running.programs import Program
from upsolve.running.runs import MB, Limits
from upsolve.running.setup import Setup
from upsolve.running.system.runner import Runner

LIMITS = Limits(10, 200 * MB)


def run(function, input=b"1 2\n", limits=LIMITS, arguments=(), **options):
    with Runner() as runner:
        return Program(function, runner, Setup()).run(input, limits, arguments, **options)


@pytest.mark.parametrize(
    ("function", "output"),
    [
        (lambda text: text[::-1], b"\n2 1"),
        (lambda text: b"\xff", b"\xff"),
        (lambda text: 0, b"0\n"),
        (lambda text: ["YES", (1, 2), "a\n"], b"YES\n1 2\na\n"),
        (lambda text: (word for word in text.split()), b"1\n2\n"),
        (lambda text: print(text, end=""), b"1 2\n"),
        (lambda text: print("debug") or "answer", b"answer"),
        (lambda: print(input()), b"1 2\n"),
        (lambda: sys.stdin.buffer.read(), b"1 2\n"),
        (lambda text, n=5: n, b"5\n"),
        (lambda: print(3) or sys.exit(), b"3\n"),
        (lambda: threading.Timer(0.05, print, [3]).start(), b"3\n"),
        (lambda pool=ThreadPoolExecutor(): pool.submit(abs, -3).result(), b"3\n"),  # noqa: B008
        (str.split, b"1\n2\n"),
    ],
)
def test_what_it_returns_or_else_prints_is_its_output(function, output):
    done = run(function)
    assert (done.status, done.output) == (0, output)


def test_arguments_and_the_environment_reach_it():
    assert run(lambda text, seed: seed, arguments=["7", "8"]).output == b"7"
    assert run(lambda text, *words: words, arguments=["7", "8"]).output == b"7\n8\n"
    assert run(lambda: sys.argv[1:], arguments=["7"]).output == b"7\n"
    assert run(lambda: os.environ["X"], environment={"X": "y"}).output == b"y"


def test_input_works_where_a_notebook_has_replaced_it(monkeypatch):
    monkeypatch.setattr(builtins, "input", lambda: "from the browser")
    assert run(lambda: input()).output == b"1 2"


def test_runs_share_no_state_and_work_in_forked_workers():
    seen = []
    with Runner() as runner:
        program = Program(lambda text: seen.append(text) or seen, runner, Setup())
        assert program.run(b"a", LIMITS).output == b"a\n"
        with in_parallel(lambda text: program.run(text, LIMITS).output, [b"b", b"c"] * 3) as got:
            assert list(got) == [b"b\n", b"c\n"] * 3
        assert program.run(b"d", LIMITS).output == b"d\n"
    assert seen == []


def test_the_callers_memory_is_not_the_functions():
    ballast = b"x" * (150 * MB)
    assert run(lambda: len(ballast)).memory < 30 * MB
    assert run(lambda: len(b"x" * (60 * MB + len(ballast) % 2))).memory > 55 * MB


def spin():
    while True:
        pass


@pytest.mark.parametrize(
    ("function", "verdict"),
    [
        (spin, "TLE"),
        (lambda: time.sleep(600), "TLE"),
        (lambda: [b"x" * (n + MB) for n in range(120)], "MLE"),
        (lambda: "x" * (9 * MB), "OLE"),
        (lambda: os.abort(), "RTE"),
    ],
)
def test_it_is_held_to_the_limits(function, verdict):
    seconds = 0.1 if verdict == "TLE" else 10
    terms = {"time_limit": seconds, "memory_limit": 60, "set": "sample", "shrink_seconds": 0}
    judgement = judge("showdown", function, **terms)
    assert judgement.verdict == verdict


def test_an_exception_comes_with_a_traceback_of_the_users_frames_alone():
    done = run(lambda text: 1 // 0)
    assert done.status == 1
    assert done.stderr.count("File ") == 1
    assert "test_functions.py" in done.stderr
    assert done.stderr.splitlines()[-1].startswith("ZeroDivisionError")
