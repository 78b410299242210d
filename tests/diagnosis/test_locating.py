"""--locate names the faulty line, and shows a fix only after the patched source has passed."""

import random
import subprocess

import pytest

from tests.support import needs_confinement, tool
from upsolve.diagnosis.locating import braces, python, schemata
from upsolve.diagnosis.locating.changes import all_changes
from upsolve.diagnosis.locating.source import BYTES
from upsolve.judging import judge, locating
from upsolve.running.programs import Program
from upsolve.running.runs import MB, Limits
from upsolve.running.system.runner import Runner

pytestmark = pytest.mark.shortcuts("direct_calls")

# The problem: count the numbers that are at least k.
WRONG = """k, *values = map(int, input().split())
count = 0
for value in values:
    if value > k:
        count += 1
print(count)
"""
INPUTS = ["3 1 5 7", "2 2 2 9", "4 1 1", "5 5 4 6", "1 4"]


def reference(text):
    k, *values = map(int, text.split())
    return f"{sum(value >= k for value in values)}\n"


def generator(seed):
    rng = random.Random(seed)
    return " ".join(str(rng.randint(1, 6)) for _ in range(rng.randint(2, 6))) + "\n"


TOOLS = {"reference": reference, "gen": generator}


@pytest.fixture
def located(tmp_path, monkeypatch):
    """Judges some code with --locate. The searches end by their counts, and never by the clock."""
    monkeypatch.setattr(locating, "_NEW_TESTS", 3)
    monkeypatch.setattr(locating, "_ENOUGH_FAILURES", 0)
    monkeypatch.setattr(locating, "_MOST_STRESS", 32)

    def run(code, name="a.py", inputs=INPUTS, answer=reference, **options):
        (tmp_path / "tests").mkdir(exist_ok=True)
        for number, text in enumerate(inputs):
            (tmp_path / f"tests/{number}.in").write_text(text + "\n")
            (tmp_path / f"tests/{number}.ans").write_text(answer(text))
        (path := tmp_path / name).write_bytes(data := code.encode())
        path.chmod(0o755 if name.endswith(".sh") else 0o644)
        options = {"locate": True, "locate_seconds": 900, "shrink": False, "seed": 1, **options}
        example = judge(tmp_path / "tests", path, **options).counterexample
        assert path.read_bytes() == data
        return example

    return run


def test_a_fix_is_a_diff_that_applies_to_the_file_as_it_was_saved(located, tmp_path):
    example = located(WRONG.replace("= 0", "= len('é') - 1").replace("\n", "\r\n"), **TOOLS)
    first, *others = example.suspects
    assert (first.file, first.line, first.text) == ("a.py", 4, "if value > k:")
    assert "5 tests" in first.evidence
    assert len(others) <= 2
    assert not any(other.fix for other in others)
    subprocess.run([tool("patch"), "--binary", "a.py"], input=first.fix.encode(), cwd=tmp_path)
    assert b"\r\n    if value >= k:\r\n" in (tmp_path / "a.py").read_bytes()


def test_with_no_reference_the_tests_alone_give_a_line_and_no_diff(located):
    first = located("\ufeff" + WRONG).suspects[0]
    assert (first.line, first.fix) == (4, None)
    assert "`if value >= k:` mended 2 of 2 failing inputs" in first.evidence


def test_a_change_that_only_suits_the_known_inputs_is_not_shown_as_a_fix(located, monkeypatch):
    monkeypatch.setattr(locating, "_NEW_TESTS", 0)
    assert located("input()\nprint(1)\n", inputs=["3 4 5"]).suspects[0].line == 2
    (suspect,) = located("input()\nprint(1)\n", inputs=["3 4 5"], **TOOLS).suspects
    assert (suspect.fix, suspect.evidence.endswith("That is weak evidence.")) == (None, True)


def test_it_says_so_when_nothing_stands_out(located):
    example = located("input()\nprint()\n")
    assert example.suspects == ()
    assert example.suspects_note.startswith("No line stands out.")


def test_a_change_that_breaks_as_much_as_it_mends_is_weak_evidence(located):
    example = located("input()\nprint(1)\n", inputs=["1 0", "2 0", "1 1", "2 2"])
    (suspect,) = example.suspects
    assert suspect.evidence.endswith("broke 2 of 2 passing ones. That is weak evidence.")
    assert "Time ran out" not in example.suspects_note


def test_it_says_when_time_ran_out(located):
    assert "--locate-seconds" in located(WRONG, locate_seconds=1e-6).suspects_note


def test_a_line_that_only_failures_reach_stands_out_though_no_change_mends_them(located):
    code = "n = input()\nif n > '4':\n    n = '?'\nprint(n)\n"
    example = located(code, inputs="123567", answer=lambda n: n if n < "5" else f"{n}th")
    (suspect,) = example.suspects
    assert suspect.line == 3
    assert "3 of 3 failing inputs, and 0 of 3 passing" in suspect.evidence


def test_the_line_of_a_crash_is_a_suspect(located):
    (suspect,) = located("n = input()\nprint(int(n))\n", inputs=["2 9 9 9 9"]).suspects
    assert (suspect.line, suspect.evidence) == (2, "The program crashed here.")


@pytest.mark.parametrize(
    ("line", "is_harmful"),
    [
        ("if count < 0: __import__('os').unlink('notes')", True),
        ("if count < 0: shutil.rmtree('notes')", True),
        ("[1].remove(1)  # in the number system", False),
    ],
)
def test_unconfined_a_program_that_can_do_harm_is_not_changed(
    located, monkeypatch, line, is_harmful
):
    monkeypatch.setattr(locating, "confinement_obstacle", lambda: "there is none")
    note = located(WRONG + line, locate_seconds=1e-6).suspects_note
    assert ("could do harm" in note) == is_harmful


def test_it_names_the_languages_that_it_serves(located):
    example = located("#!/bin/sh\necho 0\n", "a.sh")
    assert example.suspects == ()
    assert "C, C++, Java or Python" in example.suspects_note


def test_a_program_with_named_files_and_a_module_beside_it(located, tmp_path):
    (tmp_path / "mine.py").write_text("def numbers(text):\n    return map(int, text.split())\n")
    code = "import mine\nk, v = mine.numbers(open('input.txt').read())\nprint(+(v > k))\n"
    assert located(code, inputs=["1 1", "1 2", "2 1"]).suspects[0].line == 3


@needs_confinement
def test_a_changed_program_cannot_touch_the_users_files(located, tmp_path):
    (kept := tmp_path / "kept").write_text("notes")
    code = f"import os\nn = int(input())\nif n > 1: os.truncate({str(kept)!r}, 0)\nprint(n)\n"
    located(code, inputs=["1"], answer=lambda _: "2\n")
    assert kept.read_text() == "notes"


def test_an_endless_loop_is_found_among_changes_that_loop_crash_and_flood(located):
    code = """#include <stdio.h>
int main(void) {
    int n;
    scanf("%d", &n);
    while (n != 0) {
        printf("%d\\n", n);
        n -= 2;
    }
}"""
    tool("gcc")
    example = located(
        code,
        "a.c",
        inputs=["4", "2", "3", "7"],
        answer=lambda text: "".join(f"{n}\n" for n in range(int(text), 0, -2)),
    )
    assert "`while (n > 0) {`" in example.suspects[0].evidence


def test_a_type_is_widened_together_with_its_format(located):
    tool("gcc")
    code = '#include <stdio.h>\nint main() {\n int n;\n scanf("%d", &n);\n printf("%d", n);\n}\n'
    tools = {"reference": lambda text: text, "gen": lambda seed: f"{seed + 10**10}\n"}
    first = located(code, "a.c", ["1", "10000000000"], lambda text: text, **tools).suspects[0]
    assert '+ long long n;\n+ scanf("%lld", &n);\n+ printf("%lld", n);' in first.fix


PROGRAMS = {
    "a.c": """#include <stdio.h>
        int read, wait; /* The library has functions of these names. */
        int main() { int k, v, n = 0; scanf("%d", &k);
            while (scanf("%d", &v) == 1) if (v > k) n++; else read = wait;
            printf("%d", n); }""",
    "a.cpp": """#include <cstdio>
        #define rep(i, n) for (int i = 0; i < (n); i++)
        struct Box { int v; bool operator<(Box b) const { return v < b.v; } };
        int main() { Box k, b; int n = 0; scanf("%d", &k.v);
            rep(i, 3) { scanf("%d", &b.v); const int &v = b.v; if (k < b || v > k.v) n++; }
            printf("%d", n); }""",
    "A.java": """public class A { static int n;
        static java.util.Scanner in = new java.util.Scanner(System.in);
        public static void main(String[] args) { int k; k = in.nextInt();
            for (int i = 0; i < 3; i++) if (in.nextInt() > k) n++;
            System.out.print(n); System.out.close(); System.exit(0); } }""",
    "a.py": WRONG.replace("count)", "count, end='')"),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_one_process_runs_many_changes_each_from_a_fresh_start(name, tmp_path):
    code, language = PROGRAMS[name], name[2:]
    tool({"c": "gcc", "cpp": "g++", "java": "javac", "py": "python3"}[language])
    (tmp_path / name).write_text(code)
    source = python.read(code) if language == "py" else braces.read(language, code)
    changes = [change for change in all_changes(source, {}) if change.site is not None]
    with Runner() as runner:
        program, numbers = schemata.build(Program(tmp_path / name, runner), source, changes)
        by_code = {source.patched(change.edits): number for change, number in numbers.items()}
        chosen = [by_code[code.replace("> k", f"{new} k")] for new in (">=", "<", "==", ">=")]
        runs = "".join(f"{number} 0 9000000\n" for number in [schemata.TRACE, *chosen])
        program.files = {"upsolve.0": b"5 5 5 6\n", "upsolve.runs": runs.encode()}
        run = program.run(b"", Limits(60, 1024 * MB))
    parts = schemata.MARK.split(run.output)
    assert parts[:-1:3] == [b"1", b"3", b"1" if language == "cpp" else b"0", *parts[9:10], b"3"]
    assert parts[9] == (b"3" if language == "cpp" else b"2")
    assert set(parts[1::3]) == {b"0"}
    assert run.files["upsolve.log"].count(b"\n") >= 5


@pytest.mark.parametrize(
    ("language", "code", "old", "new"),
    [
        ("c", "int a[100];", "100", "1000"),
        ("c", "#define N 50 // most\nint a[N];", "50", "500"),
        ("c", "int f(int n) { int s; return s + n; }", "s;", "s = 0;"),
        ("c", "int f(int a, int b) { if (a = b) return 1; }", "a = b", "a == b"),
        ("c", "int f(int a, int b) { return a * b; }", "* b", "* (b - 1)"),
        ("c", 'void f() { puts("N0"); }', "N0", "NO"),
        ("cpp", "typedef int T; T f(vector<T> a) { return a[0] + a[1]; }", "+", "-"),
        ("cpp", "set<int> s; void f() { s.insert(1); }", "{ s", "{ s.clear(); s"),
        ("java", "class A { int[] a = new int[9]; }", "int[] a = new int", "long[] a = new long"),
        ("cpp", "#define rep(i, n) for (int i = 0; i <= n; i++)\n", "<=", "<"),
        ("python", "if a[i] and i < n: pass", "a[i] and i < n", "i < n and a[i]"),
        ("python", "if 0 < a < b: pass", "a < b", "a <= b"),
        ("python", "s = 0\nfor x in a:\n    s += x\n", "    s +=", "    s = 0\n    s +="),
        ("python", "x = (a  # or more\n  ) // 2", "//", "/"),
    ],
)
def test_the_usual_fixes_are_among_the_changes(language, code, old, new):
    code = code.encode().decode(BYTES)
    source = python.read(code) if language == "python" else braces.read(language, code)
    patched = {source.patched(change.edits) for change in all_changes(source, {"N0": "NO"})}
    assert code.replace(old, new) in patched
    assert code not in patched
