"""Programs that add up numbers, and use files in every way that they can."""

import subprocess

import pytest

from tests.judging.programs import quirky
from tests.support import tool
from upsolve.core.errors import InputError
from upsolve.judging import judge
from upsolve.running.programs import Program
from upsolve.running.runs import MB, Limits
from upsolve.running.setup import Setup
from upsolve.running.system.runner import Runner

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
        executable = Program(program, runner, Setup(**setup))
        return [executable.run(input, LIMITS) for input in inputs], " ".join(executable.notes)


def script(home, code):
    (home / "mine.py").write_text(START + code.replace("HOME/", f"{home}/"))
    return "mine.py"


@pytest.mark.parametrize(
    ("code", "note"),
    [
        ("print(add(open('A-large.in')), file=open('A-large.out', 'w'))", "from A-large.out"),
        ("print(add(open('data.txt')))", "its input in data.txt."),
        ("print(add(sys.stdin), file=open('data.txt', 'a'))", "taken from data"),
        ("def go(n): return open(n, 'x')\nprint(add(sys.stdin), file=go('b.txt'))", "from b.txt"),
        ("print(add(open('../A-large.in')), file=open('../A-large.out', 'w'))", "in ../A-large"),
        ("print(add(open('HOME/A-large.in')), file=open('HOME/A-large.out', 'w'))", "A-large.in"),
        ("os.chdir('HOME/')\nprint(add(open('A-large.in')))", "A-large.in"),
        ("print(add(open(os.path.dirname(__file__) + '/A-large.in')))", "in A-large.in"),
        ("print(add(open(os.environ['PWD'] + '/A-large.in')))", "in A-large.in"),
        ("print(add(open(os.path.join('a', 'b', chr(120) + '.in'))))", "in a/b/x.in"),
        ("print(add(open('in.txt') if os.path.exists('in.txt') else sys.stdin))", ""),
        ("print(add(sys.stdin), file=open('out/1.out', 'w'))", "from out/1.out"),
        ("open('debug.log', 'w').write('x' * 2**21); print(add(sys.stdin))", ""),
        ("print(add(open('zero.txt')) + add(sys.stdin))", "read a copy of your zero.txt"),
        ("print(add(open('A-large.in'))); input()", "in A-large.in"),
        ("os.chdir('sub'); print(add(open('b.in')))", "in sub/b.in"),
        ("print(add(open(sys.argv[1])))", "given as its argument"),
        ("print(add(open(sys.argv[1])), file=open(sys.argv[2], 'w'))", "from output.out"),
        ("print(add(open(sys.argv[1]) if sys.argv[1:] else sys.stdin))", ""),
        ("print(add(sys.stdin), file=open(os.environ['OUTPUT_PATH'], 'w'))", "from output.txt"),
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


def test_only_a_command_runs_in_the_current_folder(home):
    source = script(home, "print(os.getcwd())")
    places = [runs(given)[0][0].output.decode().strip() for given in (source, ["python3", source])]
    assert [place == str(home) for place in places] == [False, True]


def test_a_command_with_named_files_leaves_the_users_own_alone(home):
    code = "print(add(open('A-large.in')), file=open('A-large.out', 'w'))"
    done, _ = runs(
        ["python3", script(home, code)], input_file="A-large.in", output_file="A-large.out"
    )
    assert done[1].output == b"30\n"


def test_what_it_prints_is_its_output_whatever_it_writes(home):
    done, _ = runs(script(home, "print(add(sys.stdin), file=open('a.out', 'w')); print('working')"))
    assert (done[0].output, done[0].files) == (b"working\n", {"a.out": b"3\n"})


def test_the_first_output_settles_where_all_others_are(home):
    code = "n = add(sys.stdin); print(n, file=sys.stdout if n < 9 else open('a.out', 'w'))"
    assert [run.output for run in runs(script(home, code))[0]] == [b"3\n", b""]


def test_of_several_files_none_is_chosen(home):
    code = "for n, word in enumerate(['YES', 'NO']): print(word, file=open(f'{n}.txt', 'w'))"
    with pytest.raises(InputError, match=r"wrote 0\.txt and 1\.txt; name .* --output-file"):
        runs(script(home, code))


def test_a_link_is_never_taken_for_the_output(home):
    code = "sys.stdin.read(); os.symlink(sys.path[0] + '/A-large.' + 'o' + 'ut', 'a.out')"
    assert runs(script(home, code), output_file="a.out")[0][0].output == b""


def test_the_users_answers_are_not_copied_in(home):
    (run, _), _ = runs(script(home, "sys.stdin.read(); print(open('A-large.out').read())"))
    assert (run.status, run.output) == (1, b"")


def test_a_stray_file_does_not_spoil_a_right_answer(home):
    judgement = judge("showdown", quirky(home, "open('a.out', 'w').write('Case #1: x')"))
    assert (judgement.verdict, judgement.notes) == ("AC", ())


def test_an_output_file_obeys_the_output_limit(home):
    code = "f = open('a.out', 'w')\nwhile True: f.write('x' * 999)"
    (run,), _ = runs(script(home, code), [b"1"])
    assert run.stop == "output"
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
