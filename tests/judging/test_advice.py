"""Advice names the cause where there is evidence, and says nothing where there is none."""

from pathlib import Path

import pytest

from tests.judging.programs import quirky
from tests.support import tool
from upsolve.diagnosis.crashes import trace
from upsolve.judging import judge


def advice(program, puzzle="showdown", **options):
    judgement = judge(puzzle, program, set="sample", shrink=False, **options)
    return judgement.verdict, " ".join(judgement.counterexample.advice)


def compiled(folder, code, name="q.cpp"):
    tool("g++")
    (folder / name).write_text(f"#include <stdio.h>\n{code}")
    return folder / name


def test_an_exception_is_placed_in_the_users_own_code(tmp_path):
    (tmp_path / "mine.py").write_text("import json\njson.loads('x')")
    verdict, words = advice(tmp_path / "mine.py")
    assert verdict == "RTE"
    assert words.startswith("The program crashed at mine.py:2: json.decoder.JSONDecodeError")


def test_a_crash_in_a_thread_is_named(tmp_path):
    (tmp_path / "mine.py").write_text("import threading\nthreading.Timer(0, lambda: 1 / 0).start()")
    verdict, words = advice(tmp_path / "mine.py")
    assert (verdict, "crashed at mine.py:2: ZeroDivisionError" in words) == ("WA", True)
    assert "input" not in words


def test_a_caught_exception_is_no_crash(tmp_path):
    start = "import traceback\ntry: 1 / 0\nexcept Exception: traceback.print_exc()"
    assert advice(quirky(tmp_path, start, each="answer = 'R'")) == ("WA", "")


@pytest.mark.parametrize(
    ("start", "words"),
    [
        ("sys.exit()", "ended without reading its input"),
        ("input(); sys.exit()", "Nothing was printed, though"),
        ("sys.stdout = sys.stderr", "The right answer went to standard error"),
    ],
)
def test_an_empty_output_is_explained_as_far_as_is_known(tmp_path, start, words):
    assert words in advice(quirky(tmp_path, start))[1]


@pytest.mark.parametrize(
    ("printed", "is_wrong"),
    [("Case #1: RRRR\n", True), ("Case #1: PS\nCase #2: IMP", False), ("Case #1:\n", False)],
)
def test_only_a_finished_answer_is_wrong_before_a_hang(printed, is_wrong):
    def program(text):
        print(printed, end="", flush=True)
        while True:
            pass

    verdict, words = advice(program, time_limit=0.1)
    assert (verdict, "case 1 was already wrong" in words, bool(words)) == (
        "TLE",
        is_wrong,
        is_wrong,
    )


def test_half_a_maze_is_not_a_wrong_answer():
    def program(text):
        print("Case #1:\n/", flush=True)
        raise SystemExit(3)

    assert advice(program, "gardener") == ("RTE", "")


def test_a_wrong_answer_is_run_again_under_the_sanitizers(tmp_path):
    code = 'int main() { int n; scanf("%d", &n);\nprintf("%d", n * 2000000000); }'
    verdict, words = advice(compiled(tmp_path, code))
    assert (verdict, "at q.cpp:3: signed integer overflow" in words) == ("WA", True)


def test_only_the_warning_that_bears_on_the_failure_is_passed_on(tmp_path):
    code = 'int idle(int t) { puts(""); }\nint solve() { puts("x"); }\nint main() { solve(); }'
    _, words = advice(compiled(tmp_path, code), time_limit=0.3)
    assert "The compiler warns at q.cpp:3: no return statement" in words
    assert "q.cpp:2" not in words


def test_a_plain_wrong_answer_gets_no_advice(tmp_path):
    code = 'int sign(int n) { if (n > 0) return 1; }\nint main() { int n; scanf("%d", &n);\n'
    assert advice(compiled(tmp_path, code + 'printf("%d %d", sign(n), sizeof n); }')) == ("WA", "")


def test_a_sanitized_program_shrinks_to_the_first_size_that_overruns(tmp_path):
    code = """int p[2];
    int main() { int t, n, x; scanf("%d", &t);
      while (t--) { scanf("%d%d%d%d", &n, &x, &x, &x); p[n] = x; } return p[0] & 0; }"""
    example = judge(
        "showdown", compiled(tmp_path, code), set="sample", sanitize=True
    ).counterexample
    assert example.input.startswith("1\n2 ")
    assert "at q.cpp:4: index 2 out of bounds" in example.advice[0]


def test_the_sanitizers_own_memory_gives_no_mle(tmp_path):
    # The sanitizer holds on to freed blocks, so this takes far more than 30 MB under it.
    code = """#include <stdlib.h>
    #include <string.h>
    int main() { for (int i = 0; i < 80; i++) {
      char *volatile p = (char *)malloc(1 << 20); memset(p, 1, 1 << 20); free(p); } }"""
    assert advice(compiled(tmp_path, code), sanitize=True, memory_limit=30)[0] == "WA"


@pytest.mark.parametrize(
    ("source", "stderr", "cause"),
    [
        (
            "q.java",
            'Exception in thread "main" java.lang.Error\n\tat M.main(q.java:9)'
            "\nCaused by: java.lang.ArithmeticException: / by zero\n\tat M.<clinit>(q.java:2)\n",
            "java.lang.ArithmeticException: / by zero",
        ),
        ("my_a.go", "panic: oh\n\ngoroutine 1 [running]:\nmain.main()\n\t/t/mya.go:2 +0x1\n", "oh"),
        ("a.rs", "thread 'main' panicked at /t/a.rs:2:16:\nout of bounds\n", "out of bounds"),
        (
            "a.js",
            "/t/a.js:2\nf(a.b)\n    ^\n\nTypeError: no\n    at x (/t/a.js:2:5)\n",
            "TypeError: no",
        ),
        ("a.rb", "/t/a.rb:2:in `/': by 0 (ZeroDivisionError)\n", "by 0 (ZeroDivisionError)"),
    ],
)
def test_other_languages_traces(source, stderr, cause):
    crash = trace(f"debug at {source}:7\n{stderr}", [Path(source)], has_failed=True)
    assert (crash.cause, crash.place) == (cause, f"{source}:2")
