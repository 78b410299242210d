"""Running programs, with the faults that other judges' runners have."""

import os
import signal
import subprocess
import time

import pytest

from tests.judging.programs import quirky
from tests.support import UPSOLVE, tool, upsolve
from upsolve.judging import judge
from upsolve.running.runner import MB, Limits, Runner


def verdict_of(program, **terms):
    judgement = judge("showdown", program, shrink_seconds=0, **terms)
    return judgement.verdict, judgement.sets[0].reason


def eventually(condition):
    for _ in range(3000):
        if condition():
            return True
        time.sleep(0.01)
    return False


def is_gone(pid):
    state = subprocess.run(
        [tool("ps"), "-o", "stat=", "-p", pid], capture_output=True, text=True
    ).stdout
    return state.strip()[:1] in ("", "Z")


def family_that_sleeps(folder, parent_too=True):
    """A program that starts a sleeping child. Both note their process ids in a folder."""
    (pids := folder / "pids").mkdir()
    note = f"open(os.path.join({str(pids)!r}, str(os.getpid())), 'w').close()"
    start = (
        f"ready, go = os.pipe()\nchild = os.fork() == 0\n{note}\n"
        "os.write(go, b'.') if child else os.read(ready, 1)\n"
        f"if child or {parent_too}: time.sleep(600); os._exit(0)"
    )
    return quirky(folder, start), lambda: os.listdir(pids)


def test_debug_text_is_shown_and_never_affects_the_verdict(tmp_path):
    flood = "sys.stderr.write('MemoryError: x\\n' * 2_000_000)"
    done = upsolve("judge", "showdown", quirky(tmp_path, flood, end="sys.stderr.write('\\x1bbye')"))
    assert done.returncode == 0
    assert "\\x1bbye" in done.stdout
    assert len(done.stdout) < 2000


def test_standard_error_is_capped_on_disk_while_the_program_runs(tmp_path):
    # The program itself waits until its 3 MB have been cut, so nothing depends on timing.
    flood = "os.write(2, b'x' * (3 << 20))\nwhile os.fstat(2).st_size > 1 << 20: time.sleep(0.01)"
    assert verdict_of(quirky(tmp_path, flood), time_limit=10)[0] == "AC"


def test_a_failure_of_the_judge_has_an_exit_code_of_its_own(tmp_path):
    done = upsolve("judge", "showdown", quirky(tmp_path, "os.kill(os.getppid(), 9)"))
    assert (done.returncode, done.stdout) == (4, "")
    assert "a failure of upsolve, not of your program" in done.stderr


def test_terminal_escapes_in_the_output_are_never_passed_through(tmp_path):
    program = quirky(tmp_path, "sys.stdout.buffer.write(b'\\x1b]0;x\\x07\\xff\\x9b\\r')")
    done = upsolve("judge", "showdown", program)
    assert (done.returncode, done.stderr) == (1, "")
    assert "\\x1b]0;x\\x07\\xff" in done.stdout
    assert done.stdout.replace("\n", "").isprintable()


def test_a_sleeping_program_and_its_children_die_at_the_wall_limit(tmp_path):
    program, pids = family_that_sleeps(tmp_path)
    verdict, reason = verdict_of(program, time_limit=0.5)
    assert (verdict, "asleep" in reason) == ("TLE", True)
    assert len(pids()) >= 2
    assert eventually(lambda: all(map(is_gone, pids())))


def test_children_do_not_outlive_an_accepted_program(tmp_path):
    program, pids = family_that_sleeps(tmp_path, parent_too=False)
    assert verdict_of(program)[0] == "AC"
    assert eventually(lambda: all(map(is_gone, pids())))


@pytest.mark.parametrize("command", ["judge", "stress"])
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_the_program_dies_with_the_judge(tmp_path, command, stop):
    program, pids = family_that_sleeps(tmp_path)
    (scratch := tmp_path / "scratch").mkdir()
    with subprocess.Popen(
        [*UPSOLVE, command, "showdown", program, "--time-limit", "1000"],
        stderr=subprocess.PIPE,
        env={**os.environ, "TMPDIR": str(scratch)},
    ) as process:
        assert eventually(lambda: len(pids()) >= 2)
        process.send_signal(stop)
        # The program would sleep for far longer than this waits, within its time limit.
        assert eventually(lambda: all(map(is_gone, pids())))
        assert process.stderr.read() == b""
    if stop == signal.SIGINT:
        assert (process.returncode, os.listdir(scratch)) == (130, [])


def test_a_busy_program_is_stopped(tmp_path):
    assert verdict_of(quirky(tmp_path, "while True: pass"), time_limit=0.3)[0] == "TLE"


def test_endless_output_is_ole(tmp_path):
    assert verdict_of(quirky(tmp_path, "while True: print('x' * 9999)"))[0] == "OLE"


def test_a_program_may_write_a_lot_before_it_reads(tmp_path):
    assert verdict_of(quirky(tmp_path, "print(' ' * 10**6, flush=True)"))[0] == "AC"


@pytest.mark.parametrize(
    "greed",
    [
        "kept = b'x' * (200 << 20)",
        "kept = []\nwhile True: kept.append(b'x' * 10**6)",
        "kept = bytearray(1 << 60)",
    ],
)
def test_too_much_memory_is_mle(tmp_path, greed):
    assert verdict_of(quirky(tmp_path, greed), memory_limit=100)[0] == "MLE"


def test_memory_figures_are_the_programs_own(tmp_path):
    ballast = b"x" * (300 * MB)
    small, large = (
        judge("showdown", quirky(tmp_path, f"kept = b'x' * ({mb} << 20)")).sets[0].memory_mb
        for mb in (0, 50)
    )
    assert small < 40
    assert large - small == pytest.approx(50, abs=5)
    assert len(ballast) > large * MB


@pytest.mark.parametrize(
    ("crash", "reason"),
    [
        ("os.kill(os.getpid(), 11)", "it was killed by SIGSEGV"),
        ("os.abort()", "it was killed by SIGABRT"),
        ("sys.exit(7)", "it exited with status 7"),
        ("1 // 0", "it exited with status 1 after ZeroDivisionError"),
    ],
)
def test_a_crash_is_named_even_after_right_answers(tmp_path, crash, reason):
    verdict, found = verdict_of(quirky(tmp_path, end=f"sys.stdout.flush()\n{crash}"))
    assert (verdict, found[: len(reason)]) == ("RTE", reason)


def test_each_run_starts_with_empty_streams():
    with Runner() as runner:
        runs = [runner.run(["/bin/cat"], text, Limits(10, 100 * MB)) for text in (b"long", b"a")]
    assert [run.output for run in runs] == [b"long", b"a"]
    assert not runner.folder.exists()
