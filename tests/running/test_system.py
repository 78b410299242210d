"""What the boundary to the system offers besides a plain run: pairs, files and a warm Python."""

import pytest

from upsolve.running.programs import Program
from upsolve.running.runs import MB, Limits, Request
from upsolve.running.system.runner import Runner

LIMITS = Limits(60, 400 * MB)


@pytest.fixture
def runner():
    with Runner() as runner:
        yield runner


def shell(script, **fields):
    return Request(["/bin/sh", "-c", script], LIMITS, **fields)


def test_files_go_in_and_come_back_and_the_next_run_sees_none(runner):
    run = runner.run(shell("cat a/x > ../y", files={"a/x": b"1", "unread": b"2"}))
    assert (run.files, run.read_files) == ({"../y": b"1"}, ["a/x"])
    assert runner.run(shell("ls -A . ..")).output.split() == [b".:", b"..:", b"work"]


@pytest.mark.parametrize(
    "code",
    [
        "import sys; print(__name__, sys.argv[1:], sys.stdin.read(), sys.path[0] in __file__)",
        "import math; math.seen = getattr(math, 'seen', 0) + 1; print(math.seen)",
        "import random; random.seed(5); print(random.random())",
        "import string; print(string.MINE)",
        "import atexit; atexit.register(print, 'last'); exit(3)",
        "import threading; threading.Timer(0.05, print, ['late']).start()",
        "out = open(1, 'w'); out.write('never closed')",
        "out = open(1, 'w'); out.write('in a cycle'); f = lambda: 0",
        "import sys\nclass Out:\n def __del__(self): sys.stdout.write('last')\nout = Out()",
        "import string; string.out.write('through a module')",
        "import sys; sys.setrecursionlimit(50); f = lambda n: n and f(n - 1); print(f(47))",
        "def f(n):\n try: return f(n + 1)\n except RecursionError: return n // 100\nprint(f(50))",
        "print('é'); 1 // 0",
        "import sys; sys.exit('message')",
    ],
)
def test_a_warm_interpreter_behaves_as_a_fresh_one(runner, tmp_path, code):
    (tmp_path / "string.py").write_text("MINE = 1; out = open(1, 'w', closefd=False)")
    (script := tmp_path / "a.py").write_text(code)
    program = Program(script, runner)
    runs = [program.run(b"in", LIMITS, ["7"], warm=warm) for warm in (False, True, True)]
    assert len({(run.status, run.output, run.stderr) for run in runs}) == 1


def test_a_script_that_is_saved_half_written_fails_its_run_and_not_the_judge(runner, tmp_path):
    (script := tmp_path / "a.py").write_text("print(1)")
    assert (program := Program(script, runner)).run(b"", LIMITS, warm=True).ok
    script.write_text("print(")
    assert "SyntaxError" in program.run(b"", LIMITS, warm=True).stderr


def test_warm_runs_share_a_parent_but_no_random_numbers(runner, tmp_path):
    (script := tmp_path / "a.py").write_text(
        "import sys; print('heapq' in sys.modules); import random; print(random.random())"
    )
    first, second = (Program(script, runner).run(b"", LIMITS, warm=True).output for _ in "12")
    assert (first.split()[0], first != second) == (b"True", True)
