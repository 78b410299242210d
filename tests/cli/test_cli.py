"""The command as a whole: help, exit codes, streams and signals."""

import json
import os
import pty
import re
import shlex
import shutil
import signal
import subprocess
import sys

import pytest

from tests.support import FORKED, ROOT, UPSOLVE, every_puzzle, example, upsolve
from upsolve import PUZZLES, __version__, judging
from upsolve.cli.group import COMMANDS
from upsolve.core.contest import load_contest

WITNESS_KEYS = {
    "pipes": {"clicks"},
    "showdown": {"champion", "rounds"},
    "committee": {"members", "log10", "split"},
    "gardener": set(),
    "factory": {"groups", "lessons"},
}


def test_version():
    assert upsolve("--version").stdout == f"upsolve {__version__}\n"


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_shows_an_example_that_works(command, tmp_path, monkeypatch):
    done = upsolve(*command.split(), "--help")
    assert done.returncode == 0
    assert f"upsolve {command}" in done.stdout.partition("Example")[2]
    if command in ("judge", "stress"):
        assert "not a sandbox" in done.stdout
        assert "POSIX" in done.stdout
    elif command != "receive":  # It would listen on the user's port until it is stopped.
        script = re.search(r"Examples?:\n(.*?)\n\n", done.stdout, re.S)[1]
        monkeypatch.setenv("PATH", str(FORKED.parent), prepend=os.pathsep)
        for folder in tmp_path, tmp_path / "average":
            shutil.copytree(ROOT / "examples/talks", folder, dirs_exist_ok=True)
        shutil.copy(tmp_path / "reference.py", tmp_path / "mine.py")
        (tmp_path / "class/ann").mkdir(parents=True)
        shutil.copy(tmp_path / "main.py", tmp_path / "class/ann")
        shutil.make_archive(tmp_path / "submissions", "zip", tmp_path / "class")
        script = re.sub(r"(main|accepted)\.cpp", "mine.py", script).replace("count 50", "count 2")
        script = script.replace("upsolve grade", "upsolve grade --unconfined")
        script = script.replace("upsolve stress", "upsolve stress --seconds 0.1")
        subprocess.run(["bash", "-ec", script], cwd=tmp_path, check=True)


def test_list_names_every_puzzle_method_and_family():
    words = upsolve("list", "--spoilers").stdout.replace(":", " ").split()
    for name in PUZZLES:
        contest = load_contest(name)
        assert {name, *(x.name for x in contest.puzzle.methods + contest.families)} <= set(words)


@every_puzzle
def test_solve_imports_nothing_that_is_slow_to_load(name):
    log = upsolve("solve", name, example(name), env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    own = log.stderr.partition("| site\n")[2]  # What comes before that is the environment's doing.
    loaded = {line.split()[-1] for line in own.splitlines()}
    assert "upsolve.core.reader" in loaded
    assert not loaded & {"click", "numpy", "pathlib", "unicodedata"}


@every_puzzle
def test_json_has_the_promised_keys(name):
    lines = upsolve("solve", name, example(name), "--json").stdout.splitlines()
    assert len(lines) == int(example(name).read_text().split()[0])
    for number, record in enumerate(map(json.loads, lines), 1):
        assert record["case"] == number
        if record["answer"] is None:
            assert {"kind", "message"} < set(record["reason"])
        else:
            assert set(record["witness"]) == WITNESS_KEYS[name]


@pytest.mark.parametrize("file", [[], ["-"]])
def test_standard_input_is_the_default(file):
    assert upsolve("solve", "showdown", *file, stdin="2 1 1 2").stdout == "Case #1: PSRS\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["solve", "pipe"], "pipes, showdown, committee, gardener, factory"),
        (["solve", "showdown", "--method", "fwd"], "choose from fast, forward, backward, brute"),
        (["solve", "showdown", "missing.in"], "missing.in: No such file"),
        (["solve", "showdown", "."], "Is a directory"),
        (["solve", "factory", "--time-limit", "nan"], "not a number of seconds"),
        (["solve", "factory", "--time-limit", "0"], "not a number of seconds"),
        (["gen", "pipes", "--family", "x"], "choose from solvable"),
        (["gen", "pipes", "--set", "huge"], "choose from small, large"),
        (["gen", "pipes", "--size", "0"], "must be from 1 to"),
        (["gen", "pipes", "--cases", "0"], "must be from 1 to"),
        (["gen", ROOT / "examples/talks", "--set", "huge"], "there is no set 'huge'"),
        (["validate", ROOT / "examples/talks", "--set", "huge"], "there is no set 'huge'"),
        (["export", "pipes", "x", "--format", "x"], "choose from legacy"),
        (["check", "pipes", "-", "-"], "only one file"),
    ],
)
def test_bad_usage_is_exit_2_with_a_message(arguments, message):
    done = upsolve(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_bad_input_is_one_line_after_the_answers_so_far(tmp_path):
    (tmp_path / "a\x1b.in").write_text("2\n1 1 1 0\n1 1 1 x\n")
    done = upsolve("solve", "showdown", "a\x1b.in", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "Case #1: PR\n")
    assert done.stderr == (
        "upsolve: a\\x1b.in, line 3, case 2: expected a whole number, found 'x'\n"
    )


def test_a_slow_method_refuses_a_large_case_and_names_another():
    done = upsolve("solve", "showdown", "--method", "brute", stdin="1\n4 5 5 6\n")
    assert done.returncode == 2
    assert "line 2, case 1: the brute method needs N <= 3; use the method fast" in done.stderr


@pytest.mark.parametrize("as_json", [False, True])
def test_an_unproven_number_is_never_printed_as_the_answer(as_json):
    hard = judging.generate("factory", size=600, family="distinct-shapes")
    done = upsolve("solve", "factory", "--time-limit", "1e-9", *["--json"] * as_json, stdin=hard)
    assert done.returncode == 3
    assert "case 1: unproven" in done.stderr
    if as_json:
        record = json.loads(done.stdout)
        assert (record["answer"], record["proven"]) == (None, False)
        assert record["lower_bound"] < record["best"] == len(record["witness"]["lessons"])
    else:
        assert done.stdout == "Case #1: UNPROVEN\n"


def test_an_unproven_plan_that_is_too_long_for_json_still_gives_its_bounds():
    hard = judging.generate("factory", size=3000, family="few-large-components", cases=2)
    done = upsolve("solve", "factory", "--time-limit", "1e-9", "--json", stdin=hard)
    records = list(map(json.loads, done.stdout.splitlines()))
    assert done.returncode == 3
    assert [r["lower_bound"] < r["best"] for r in records] == [True] * 2
    for witness in (record["witness"] for record in records):
        assert witness["lessons"] is None
        assert sum(len(group["workers"]) for group in witness["groups"]) == 3000


def test_running_out_of_room_is_not_blamed_on_time():
    hard = judging.generate("factory", size=1500, family="no-opposite-differences")
    assert "not of time" in upsolve("solve", "factory", "--method", "search", stdin=hard).stderr


@pytest.mark.parametrize(
    ("redirect", "status", "output"), [("<&-", 2, ""), (">&-", 0, ""), ("2>&-", 0, "0\n")]
)
def test_a_closed_stream_is_no_crash(redirect, status, output):
    command = f"{shlex.join(UPSOLVE)} solve pipes {redirect}"
    done = subprocess.run(["bash", "-c", command], input="1 1\n-", capture_output=True, text=True)
    assert (done.returncode, done.stdout, "Traceback" in done.stderr) == (status, output, False)


def start_a_long_lineup(*options, **streams):
    process = subprocess.Popen(
        [*UPSOLVE, "solve", "showdown", *options],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        **streams,
    )
    process.stdin.write(judging.generate("showdown", size=30, family="first-lineup").encode())
    process.stdin.close()
    assert process.stdout.read(9) == b"Case #1: "
    return process


@pytest.mark.parametrize("options", [[], ["--method", "fast"]])
def test_a_closed_pipe_ends_quietly(options):
    with start_a_long_lineup(*options, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.parametrize("options", [[], ["--method", "fast"]])
def test_ctrl_c_ends_quietly(options):
    with start_a_long_lineup(*options, stderr=subprocess.PIPE) as process:
        process.send_signal(signal.SIGINT)
        process.stdout.read()
        assert (process.stderr.read(), process.wait()) == (b"", 130)


def test_a_long_run_shows_progress_on_a_terminal():
    screen, terminal = pty.openpty()
    with start_a_long_lineup(stderr=terminal) as process:  # it stalls, since nobody reads
        os.close(terminal)
        assert b"solving case 1 of 1" in os.read(screen, 100)
        process.stdout.close()
    os.close(screen)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")
def test_a_full_disk_is_a_message():
    with open("/dev/full", "wb") as full:
        command = [*UPSOLVE, "solve", "pipes", example("pipes")]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "upsolve: No space left on device\n")


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_no_color_is_honoured(no_color, coloured):
    screen, terminal = pty.openpty()
    command = [*UPSOLVE, "validate", "pipes", example("pipes")]
    subprocess.run(command, stdout=terminal, env={**os.environ, "NO_COLOR": no_color}, check=True)
    assert (b"\x1b[" in os.read(screen, 1000)) == coloured
    os.close(screen)
    os.close(terminal)


@every_puzzle
def test_solving_a_contest_file_loads_nothing_heavy(name):
    done = subprocess.run(
        [sys.executable, "-v", "-m", "upsolve", "solve", name],
        input=judging.generate(name, set="large", cases=40),
        capture_output=True,
        text=True,
        check=True,
    )
    modules = {line.split("'")[1] for line in done.stderr.splitlines() if line[:8] == "import '"}
    assert f"upsolve.{name}.solving" in modules
    unwanted = {"numpy", "highspy", "drawsvg", "jinja2", "judging", "report", "export", "teaching"}
    unwanted |= {"click", "draw", "explain", "canvas", "families", *PUZZLES} - {name}
    assert [module for module in modules if unwanted & set(module.split("."))] == []


def test_a_bug_in_upsolve_exits_4_with_one_line():
    broken = "import upsolve.cli as c, upsolve.judging as j; j.judge = None; c.main()"
    done = subprocess.run(
        [sys.executable, "-c", broken, "judge", "pipes", "true"], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr.count("\n")) == (4, 1)
    assert "a failure of upsolve, not of your program: TypeError" in done.stderr


def test_start_gives_a_wrong_solution_to_debug(tmp_path):
    words = "start", "pipes", "--mistake", "zero_is_failure"
    assert upsolve(*words, "--language", "cpp", cwd=tmp_path).returncode == 2
    assert "find the mistake in main.py" in upsolve(*words, cwd=tmp_path).stdout
    assert upsolve("judge", "pipes", "pipes/main.py", "--no-shrink", cwd=tmp_path).returncode == 1
    assert "never_clears" in upsolve("start", "pipes", "--mistake", "x", cwd=tmp_path).stderr


def test_a_started_folder_stands_for_its_puzzle(tmp_path):
    assert "main.cpp" in upsolve("start", "showdown", tmp_path, "--language", "c++").stdout
    assert upsolve("gen", tmp_path).stdout == judging.generate("showdown")
    assert "R+P+S must be" in upsolve("validate", tmp_path, stdin="1\n1 1 1 1\n").stdout
    assert "showdown has a fixed format" in upsolve("format", cwd=tmp_path).stderr


def test_a_puzzle_says_that_it_does_not_use_a_given_tool():
    assert "not used" in upsolve("gen", "showdown", "--gen", "true").stderr
    assert upsolve("gen", "showdown").stderr == ""


@pytest.mark.parametrize(
    ("words", "ending"),
    [
        (["judge"], "1 test has no answer to check"),
        (["stress", "--gen", "sh -c 'echo 1'", "--seconds", "0.01"], "no answer to check"),
    ],
)
def test_an_acceptance_says_how_many_tests_had_no_answer(tmp_path, words, ending):
    for name in "1.in", "1.ans", "2.in":
        (tmp_path / name).write_text("1\n" if name[0] == "1" else "2\n")
    lines = upsolve(*words, tmp_path, "cat").stdout.splitlines()
    assert [line for line in lines if line.startswith("AC: accepted; ") and line.endswith(ending)]
