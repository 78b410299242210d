"""Programs and tools that have been given false verdicts, each with the right one."""

import json
import os
import resource
import sys
from pathlib import Path

import pytest

from tests.problems.folders.making import MODERN, judge, package, pairs, prints, write
from tests.support import tool, upsolve
from upsolve import InputError, judging
from upsolve.core.notes import Topic

SUM = "print(sum(map(int, input().split())))"
TESTS = pairs("t/1", input="1 2\n", answer="3\n") | pairs("t/2", input="5 6\n", answer="11\n")
WORDS = "import sys; a, b = (open(p).read().split() for p in sys.argv[2:4])\n"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, TESTS))


def program(name, code):
    return write(Path(), {name: code}) / name


def test_a_scratch_file_is_mentioned_and_never_judged():
    code = "n = sum(map(int, input().split())); print(n, file=open('x.txt', 'w')); print('n is', n)"
    judgement = judge("t", program("a.py", code))
    (advice,) = judgement.counterexample.advice
    assert (judgement.verdict, advice.topic) == ("WA", Topic.FILES)
    assert "--output-file x.txt" in advice
    assert judge("t", "a.py", output_file="x.txt").ok


def test_a_helper_that_opens_files_leaves_the_users_own_alone(tmp_path):
    helper = "import sys; sys.stdin = open('input.txt'); sys.stdout = open('output.txt', 'w')"
    write(
        tmp_path, {"io2.py": "import io3", "io3.py": helper, "input.txt": "9 9", "output.txt": "x"}
    )
    assert judge("t", program("a.py", f"import io2\n{SUM}")).ok
    assert (tmp_path / "output.txt").read_text() == "x"


@pytest.mark.parametrize(
    "place", ["'HERE/output.txt'", "os.path.dirname(__file__) + '/output.txt'"]
)
def test_a_helper_that_names_the_users_folder_leaves_it_alone_too(tmp_path, place):
    helper = f"import os, sys; sys.stdout = open({place}, 'w')".replace("HERE", str(tmp_path))
    write(tmp_path, {"io2.py": helper, "output.txt": "x"})
    assert judge("t", program("a.py", f"import io2\n{SUM}")).ok
    assert (tmp_path / "output.txt").read_text() == "x"


@pytest.mark.parametrize(
    "start",
    [
        "print(end='HOME' * 0)  # open('input.txt')",
        "import sys; sys.stdin, sys.stdout = open('trace.in'), open('trace.out', 'w')",
        "import os; os.path.exists('flag.txt') and print('debug')",
        "import os\nfor _ in range(1500): os.mkdir('d'); os.chdir('d')",
    ],
)
def test_these_habits_do_not_spoil_a_right_program(start):
    program("flag.txt", "")
    assert judge("t", program("a.py", f"{start}\n{SUM}")).ok


def test_a_packages_relative_tolerance_of_one_or_more_is_refused(tmp_path):
    with pytest.raises(InputError, match="must be below 1"):
        judge(package(tmp_path / "p", "validator_flags: float_tolerance 1e6"))


def test_a_file_that_only_turns_on_debugging_is_not_supplied():
    code = "import os, sys\nif os.path.exists('in.txt'): sys.stdin = open('in.txt'); print('debug')"
    assert judge("t", program("a.py", f"{code}\n{SUM}")).ok


def test_a_crash_before_any_reading_is_rte():
    tool("gcc")
    code = '#include <stdio.h>\nint main(int n, char **v) { if (n > 1) freopen(v[1], "r", stdin);'
    assert judge("t", program("a.c", code + "__builtin_trap(); }")).verdict == "RTE"


@pytest.mark.parametrize(
    ("name", "code", "missing"),
    [
        ("a.py", "import not_installed_here", "not_installed_here"),
        ("a.c", "#include <atcoder/absent>", "atcoder/absent"),
        ("a.js", "require('not-installed-here')", "not-installed-here"),
        ("a", "#!/usr/bin/env not-installed-here", "not-installed-here"),
    ],
)
def test_what_is_not_installed_is_named_and_gets_no_verdict(name, code, missing):
    tool({"a.c": "gcc", "a.js": "node"}.get(name, "sh"))
    program(name, code).chmod(0o755)
    with pytest.raises(InputError, match=f"needs {missing}, which"):
        judge("t", name)


def test_a_mistyped_header_is_the_programs_fault():
    tool("gcc")
    assert judge("t", program("a.c", "#include <stdoi.h>")).verdict == "CE"


def test_a_source_is_built_by_its_language_if_its_first_line_cannot_run():
    tool("perl")
    program("a.pl", "#!/no/such/perl\n@x = split ' ', <>; print $x[0] + $x[1];").chmod(0o755)
    assert judge("t", "a.pl").ok


@pytest.mark.parametrize(
    "checker",
    [
        "sys.exit(a != b)",
        "print(float(a == b))",
        "print(1 if a == b else 0.5)",
        "int(a[0]); print(int(a == b))",  # As in CMS, it trusts its second file.
        "print('points', 100 * (a == b), file=sys.stderr); sys.exit(7)",
        "print('points', 2 + (a == b), file=sys.stderr); sys.exit(7)",
        "assert b[0].isdigit(); print(int(a == b))",
        "print(1); sys.exit(a != b)",
    ],
)
def test_each_convention_of_checkers_tells_right_from_wrong(checker):
    program("c.py", WORDS + checker)
    verdicts = [judge("t", program("a.py", c), checker="c.py").verdict for c in (SUM, "print(4)")]
    assert verdicts == ["AC", "WA"]


@pytest.mark.parametrize(
    ("checker", "output"),
    [
        ("pass", "4"),
        ("print('OK' if a == b else 'WA')", "4"),
        ("print('OK' if int(a[0]) == int(b[0]) else 'WA')", "4"),
        ("print(100 * (a == b))", "4"),
        ("print(1)", "4"),
        ("sys.exit(len(a) != len(b))", "4"),
        ("assert a[0].isdigit(); print('OK' if a == b else 'WA')", "4"),
        ("print(int(int(a[0]) >= int(b[0])))", "1"),  # It prints a score, but not in CMS's order.
        ("sys.exit(any(x != y for x, y in zip(a, b)))", ""),
    ],
)
def test_a_checker_that_passes_a_plainly_wrong_output_is_refused(checker, output):
    with pytest.raises(InputError, match="cannot be trusted: it passes the wrong output"):
        judge("t", prints(output), checker=program("c.py", WORDS + checker))


def test_a_packages_validator_that_passes_anything_is_refused(tmp_path):
    package(tmp_path / "p", "validation: custom", {"output_validators/v.py": "exit(42)"})
    with pytest.raises(InputError, match="cannot be trusted"):
        judge("p")


@pytest.mark.parametrize("tolerance", [1, 1e6])
def test_a_tolerance_of_one_or_more_is_refused(tolerance):
    with pytest.raises(InputError, match="was 1e-6 meant" if tolerance > 1 else "below 1"):
        judge("t", tolerance=tolerance)


# Each keeps as many megabytes alive as its input says, and makes far more garbage.
HOARDERS = {
    ("javac", "Main.java"): """public class Main { public static void main(String[] x) {
        int[][] keep = new int[new java.util.Scanner(System.in).nextInt() * 4][1 << 16];
        long[][] ring = new long[999][];
        for (int i = 0; i < 200000; i++) ring[i % 999] = new long[999];
        System.out.println(keep[5][5] + 1); } }""",
    ("go", "a.go"): """package main
        import "fmt"
        var ring [999][]int64
        func main() { var n int; fmt.Scan(&n); keep := make([]int64, n << 17)
          for i := range keep { keep[i] = 1 }
          for i := 0; i < 100000; i++ { ring[i % 999] = make([]int64, 999); ring[i % 999][600] = 1 }
          fmt.Println(keep[n]) }""",
    ("node", "a.js"): """const n = +require('fs').readFileSync(0), ring = [];
        const keep = Array.from({length: n * 128}, () => new Array(1024).fill(1));
        for (let i = 0; i < 100000; i++) ring[i % 999] = new Array(999).fill(i);
        console.log(keep[5][5]);""",
}


@pytest.mark.parametrize(("command", "name"), HOARDERS)
def test_a_collected_heap_has_room_within_the_limit_and_no_more(tmp_path, command, name):
    tool(command)
    write(tmp_path, pairs("m/fits/1", input="150") | pairs("m/over/1", input="270"))
    judgement = judge("m", program(name, HOARDERS[command, name]), memory_limit=256, time_limit=60)
    assert [result.verdict for result in judgement.sets] == ["AC", "MLE"]


@pytest.mark.parametrize(
    ("command", "name", "code"),
    [
        ("sh", "a.py", "print('é')"),
        (
            "javac",
            "A.java",
            'class A { public static void main(String[] x) { System.out.print("é"); }}',
        ),
    ],
)
def test_output_is_utf8_in_any_locale(tmp_path, monkeypatch, command, name, code):
    tool(command)
    monkeypatch.setenv("LC_ALL", "C")
    monkeypatch.setenv("PYTHONIOENCODING", "latin-1")
    assert judge(write(tmp_path / "u", pairs("1", answer="é")), program(name, code)).ok


def test_a_system_that_refuses_a_larger_stack_still_runs_programs(monkeypatch):
    """So it is for CPython on macOS. A function's launcher is a fork, which has this mock."""

    def setrlimit(which, limits):
        raise ValueError("current limit exceeds maximum limit")

    monkeypatch.setattr(resource, "setrlimit", setrlimit)
    assert judge("t", lambda text: sum(map(int, text.split()))).ok


def test_on_macos_cpp_gets_a_large_stack_and_a_header_that_its_library_lacks(tmp_path, monkeypatch):
    real = tool("g++")
    fake = f"""#!/bin/sh
        [ "$1" = --version ] && echo Apple clang && exit
        echo "$*" > {tmp_path}/words
        for w; do shift; case $w in -Wl,-stack_size*) ;; *) set -- "$@" "$w";; esac; done
        for w; do [ "$last" = -idirafter ] && set -- "-I$w" "$@"; last=$w; done
        exec {real} "$@" """
    program("bin/g++", fake).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    monkeypatch.setattr(sys, "platform", "darwin")
    code = (
        "#include <bits/stdc++.h>\nint main() { int a, b; std::cin >> a >> b; std::cout << a + b; }"
    )
    assert judge("t", program("a.cpp", code)).ok
    assert {"-idirafter", "-Wl,-stack_size,0x20000000"} <= {
        *(tmp_path / "words").read_text().split()
    }


@pytest.mark.parametrize(
    ("name", "code", "included"),
    [
        ("f.py", "def f(): return 1", {"python3/main.py": "import f; print(f.f())"}),
        ("a.py", "def f(): return 1", {"python3/main.py": "import sys, n; print(n.f())"}),
        ("a.py", "import n; print(n.N)", {"default/n.py": "N = 1"}),
        ("main.c", "int f() { return 1; }", {"c/main.c": 'int main() { printf("%d", f()); }'}),
    ],
)
def test_a_packages_include_folder_is_built_in(tmp_path, name, code, included):
    tool("gcc")
    head = "#include <stdio.h>\nint f();\n" * name.endswith(".c")
    package(tmp_path / "p", MODERN, {f"include/{n}": head + text for n, text in included.items()})
    program("n.py", "N = 2")
    assert judge("p", program(name, code)).ok
    assert (tmp_path / "n.py").read_text() == "N = 2"


def test_notes_are_shown_after_a_compile_error(tmp_path):
    package(tmp_path / "p", MODERN, {"include/default/n.py": ""})
    assert "include folder" in upsolve("judge", "p", program("a.py", "oops oops")).stdout


def test_the_test_that_is_shown_is_named_and_not_called_shrunk(tmp_path):
    write(tmp_path, pairs("t/0", input="1000 1000\n", answer="2000\n"))
    program("a.py", "print(3)")
    text = upsolve("judge", "t", "a.py").stdout
    assert "wrong answer on t/2.in" in text
    assert "shrunk" not in text.lower()
    example = json.loads(upsolve("judge", "t", "a.py", "--json").stdout)["counterexample"]
    assert (example["test"], example["input"], example["shrunk"]) == ("t/2.in", "5 6\n", False)


@pytest.mark.parametrize("words", [["--save", "t/1.in/x"], ["--report", "/proc/r.html"]])
def test_a_place_that_cannot_be_written_is_refused_before_any_run(tmp_path, words):
    done = upsolve("judge", "t", *words, "--", "touch", "ran")
    assert (done.returncode, "cannot write" in done.stderr) == (2, True)
    assert not (tmp_path / "ran").exists()


def test_opening_a_problem_runs_nothing(tmp_path):
    tools = dict.fromkeys(("gen", "reference", "validator", "checker"), ("touch", "ran"))
    with judging.Session("t", judging.Options(**tools)) as session:
        assert [group.name for group in session.groups] == ["tests"]
    assert not (tmp_path / "ran").exists()


def test_many_quick_tests_run_ahead_and_the_first_failure_is_still_the_one_named():
    write(Path("many"), {f"{n}.{kind}": f"{n}\n" for n in range(1, 61) for kind in ("in", "ans")})
    # State must not carry over from one warm run to the next.
    source = "import math\nn = int(input())\nprint(n + hasattr(math, 'seen') + (n in (%s,)))\n"
    for wrong, verdict, count in ("0", "AC", 60), ("37, 38, 55", "WA", 37):
        mine = program("a.py", source % wrong + "math.seen = 1\n")
        (result,) = judge("many", mine, shrink=False).sets
        assert (result.verdict, len(result.tests)) == (verdict, count)
