"""Running programs, with the faults that other judges' runners have."""

import os
import resource
import signal
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from tests.judging.programs import quirky
from tests.support import UPSOLVE, tool, upsolve
from upsolve.judging import judge
from upsolve.running.runs import MB, Limits, Request
from upsolve.running.system import processes
from upsolve.running.system.runner import Runner

needs_proc = pytest.mark.skipif(sys.platform != "linux", reason="it needs /proc")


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


def python(code, limits=None):
    with Runner() as runner:
        return runner.run(
            Request([sys.executable, "-S", "-c", code], limits or Limits(20, 400 * MB))
        )


def test_only_the_end_of_standard_error_is_kept():
    run = python("import sys; sys.stderr.write('x' * (3 << 20) + 'end')")
    assert run.stderr.endswith("xend")
    assert len(run.stderr) < len(run.long_stderr) < MB


def test_opening_standard_output_again_loses_nothing():
    assert python("for n in 1, 2: print(n, file=open('/dev/stdout', 'w'))").output == b"1\n2\n"


def test_threads_start_where_address_space_is_limited(tmp_path):
    threads = "import threading\nfor _ in range(8): threading.Timer(0.05, int).start()"
    done = upsolve(
        *("judge", "showdown", quirky(tmp_path, threads), "--set", "sample"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (4000 * MB, 4000 * MB)),
    )
    assert done.returncode == 0, done.stdout


@needs_proc
@pytest.mark.parametrize(("table", "least", "most"), [("shared", 40, 80), ("own", 120, 200)])
def test_memory_is_summed_over_processes_and_shared_pages_count_once(table, least, most):
    run = python(
        "import os, time\nshared = b'x' * (40 << 20)\n(r, w), (done, go) = os.pipe(), os.pipe()\n"
        "for _ in range(3):\n"
        "  if not os.fork():\n"
        f"    own = b'y' * (40 << 20) if {table == 'own'} else 0\n"
        "    os.write(w, b'.'); os.read(done, 1); os._exit(0)\n"
        "  os.read(r, 1)\n"
        "time.sleep(0.5); os.write(go, b'...')"
    )
    assert least < run.memory / MB < most


@needs_proc
def test_the_child_of_a_thread_is_counted():
    child = [sys.executable, "-c", "import time; x = b'a' * (80 << 20); time.sleep(100)"]
    code = (
        f"import subprocess, threading as t; t.Thread(None, subprocess.run, '', [{child}]).start()"
    )
    assert python(code, Limits(20, 60 * MB)).memory > 60 * MB


@needs_proc
@pytest.mark.parametrize("end", ["", "time.sleep(600)"])
def test_a_child_in_a_session_of_its_own_dies_with_the_run(end):
    start = "subprocess.Popen(['sleep', '600'], start_new_session=True)"
    run = python(
        f"import subprocess, time; print({start}.pid, flush=True); {end}", Limits(0.5, 99 * MB)
    )
    assert is_gone(run.output.decode().strip())


@needs_proc
def test_waiting_for_a_core_does_not_count_against_the_wall_limit():
    core, limits = [min(os.sched_getaffinity(0))], Limits(0.4, 99 * MB)
    # Each rival has a session of its own, as the program has, since Linux may share by session.
    loop = ["sh", "-c", "while :; do :; done"]
    with ExitStack() as stack:
        for _ in range(9):
            rival = stack.enter_context(subprocess.Popen(loop, start_new_session=True))
            stack.callback(rival.kill)
            os.sched_setaffinity(rival.pid, core)
        run = python(
            f"import os, time; os.sched_setaffinity(0, {core}); end = time.time() + 1.4\n"
            "while time.time() < end: pass",
            limits,
        )
    assert run.status == 0
    assert run.wall_seconds < limits.wall_seconds


def test_without_proc_a_sleeping_program_is_timed_by_the_load(monkeypatch):
    monkeypatch.setattr(processes, "read", lambda path: b"")
    monkeypatch.setattr(os, "getloadavg", lambda: (0, 0, 0))
    judgement = judge(
        "showdown", lambda: time.sleep(600), time_limit=0.05, shrink=False, set="sample"
    )
    assert "asleep" in judgement.sets[0].reason


@pytest.mark.parametrize("own", [None, "3"])
def test_the_program_gets_the_users_settings_and_none_of_ours(tmp_path, own):
    check = (
        f"assert os.environ.get('OPENBLAS_NUM_THREADS') == {own!r}\n"
        "assert 'UPSOLVE_OWN_VARIABLES' not in os.environ"
    )
    environment = {name: value for name, value in os.environ.items() if "OPENBLAS" not in name}
    environment |= {"OPENBLAS_NUM_THREADS": own} if own else {}
    done = upsolve("judge", "showdown", quirky(tmp_path, check), "--set", "sample", env=environment)
    assert done.returncode == 0, done.stdout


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
    verdict, reason = verdict_of(program, time_limit=0.5, set="sample")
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
    if stop != signal.SIGKILL:
        assert (process.returncode, os.listdir(scratch)) == (128 + stop, [])


def test_a_busy_program_is_stopped(tmp_path):
    assert (
        verdict_of(quirky(tmp_path, "while True: pass"), time_limit=0.3, set="sample")[0] == "TLE"
    )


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
        runs = [
            runner.run(Request(["/bin/cat"], Limits(10, 100 * MB), text))
            for text in (b"long", b"a")
        ]
    assert [run.output for run in runs] == [b"long", b"a"]
    assert not runner.folder.exists()
