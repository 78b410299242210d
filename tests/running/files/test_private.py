"""Programs that add up numbers, and use files in every way that they can."""

import subprocess
import sys

import pytest

from tests.judging.programs import quirky
from tests.support import tool
from upsolve.core.errors import InputError
from upsolve.judging import judge
from upsolve.running.programs import prepare
from upsolve.running.runner import MB, Limits, Runner
from upsolve.running.setup import Setup

LIMITS = Limits(20, 300 * MB, output=MB)
USERS_FILES = {"A-large.in": "70 7", "A-large.out": "mine", "data.txt": "500", "zero.txt": "0"}
START = "import os, sys\nfrom helper import add\n"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """The current folder. The user's files in it and above it must come through unchanged."""
    (folder := tmp_path / "home").mkdir()
    files = {place / n: text for place in (folder, tmp_path) for n, text in USERS_FILES.items()}
    for path, text in files.items():
        path.write_text(text)
    (folder / "helper.py").write_text("def add(f): return sum(map(int, f.read().split()))")
    monkeypatch.chdir(folder)
    monkeypatch.setenv("PWD", str(folder))
    yield folder
    assert {path: path.read_text() for path in files} == files


def runs(program, inputs=(b"1 2\n", b"10 20\n"), **setup):
    with Runner() as runner:
        executable = prepare(program, runner, Setup(**setup))
        return [executable.run(input, LIMITS) for input in inputs], " ".join(executable.notes)


def script(home, code):
    (home / "mine.py").write_text(START + code.replace("HOME/", f"{home}/"))
    return [sys.executable, "mine.py"]


@pytest.mark.parametrize(
    ("code", "note"),
    [
        ("print(add(open('A-large.in')), file=open('A-large.out', 'w'))", "to A-large.out"),
        ("print(add(open('data.txt')))", "read its input from data.txt."),
        ("print(add(sys.stdin), file=open('data.txt', 'a'))", "where it wrote its output to data"),
        ("def go(n): return open(n, 'x')\nprint(add(sys.stdin), file=go('b.txt'))", "to b.txt"),
        ("print(add(open('../A-large.in')), file=open('../A-large.out', 'w'))", "from ../A-large"),
        ("print(add(open('HOME/A-large.in')), file=open('HOME/A-large.out', 'w'))", "A copy"),
        ("os.chdir('HOME/')\nprint(add(open('A-large.in')))", "A copy"),
        ("print(add(open(os.path.dirname(__file__) + '/A-large.in')))", "from A-large.in"),
        ("print(add(open(os.environ['PWD'] + '/A-large.in')))", "from A-large.in"),
        ("print(add(open(os.path.join('a', 'b', chr(120) + '.in'))))", "from a/b/x.in"),
        ("print(add(open('in.txt') if os.path.exists('in.txt') else sys.stdin))", "from in.txt"),
        ("print('working'); print(add(sys.stdin), file=open('out/1.out', 'w'))", "to out/1.out"),
        ("open('debug.log', 'w').write('x' * 2**21); print(add(sys.stdin))", ""),
        ("print(add(open('zero.txt')) + add(sys.stdin))", "read a copy of your zero.txt"),
        ("print(add(open('data.txt'))); input()", "read its input from data.txt."),
        ("print(add(open(sys.argv[1])))", "given as its argument"),
        ("print(add(open(sys.argv[1])), file=open(sys.argv[2], 'w'))", "to output.out"),
        ("print(add(open(sys.argv[1]) if sys.argv[1:] else sys.stdin))", ""),
        ("print(add(sys.stdin), file=open(os.environ['OUTPUT_PATH'], 'w'))", "to output.txt"),
    ],
)
def test_its_input_and_output_are_found(home, code, note):
    done, notes = runs(script(home, code))
    assert [run.output for run in done] == [b"3\n", b"30\n"], done[0].stderr
    assert note in notes if note else not notes
    assert {path.name for path in home.iterdir()} <= {
        *USERS_FILES,
        "mine.py",
        "helper.py",
        "__pycache__",
    }


def test_a_program_that_opens_nothing_runs_in_the_current_folder(home):
    done, notes = runs(script(home, "print(os.getcwd())  # open('A-large.in')"))
    assert (done[0].output.decode().strip(), notes) == (str(home), "")


def test_the_checker_tells_an_answer_from_a_file_that_only_looks_like_one(home):
    judgement = judge("showdown", quirky(home, "open('a.out', 'w').write('Case #1: x')"))
    assert (judgement.verdict, judgement.notes) == ("AC", ())


def test_an_output_file_obeys_the_output_limit(home):
    code = "f = open('a.out', 'w')\nwhile True: f.write('x' * 999)"
    (run,), _ = runs(script(home, code), [b"1"])
    assert len(run.output) == LIMITS.output + 1
    assert run.seconds < LIMITS.seconds


@pytest.mark.parametrize("is_compiled", [False, True])
def test_a_name_that_cannot_be_found_is_asked_for(home, is_compiled):
    (program := home / "a.c").write_text(
        "#include <stdio.h>\nint main() { char name[2] = {0}; int a, b; name[0] = 113;\n"
        'freopen(name, "r", stdin); scanf("%d%d", &a, &b); printf("%d", a + b); }'
    )
    compiler = tool("gcc")
    if is_compiled:
        subprocess.run([compiler, "-w", program, "-o", program := home / "a"], check=True)
    with pytest.raises(InputError, match="give that name with --input-file"):
        runs(program)
    with pytest.raises(InputError, match="read neither other nor standard input"):
        runs(program, input_file="other")
    assert runs(program, input_file="q")[0][1].output == b"30"


def test_a_path_that_cannot_be_led_elsewhere_is_refused(home):
    with pytest.raises(InputError, match="home folder"):
        runs(script(home, "print(add(open(os.path.expanduser('~') + '/A-large.in')))"))
    with pytest.raises(InputError, match="relative name"):
        runs(script(home, "pass"), output_file=str(home / "A-large.out"))


def test_a_script_that_cuts_its_own_path_as_on_windows_is_started_by_its_bare_name(home):
    code = "print(add(open(sys.argv[0].split('\\\\')[-1][0] + '-small.in')), __file__[:0])"
    results, notes = runs(script(home, code))
    assert [run.output.split() for run in results] == [[b"3"], [b"30"]]
    assert "m-small.in" in notes
