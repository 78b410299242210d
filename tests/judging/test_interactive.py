import shutil
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from upsolve import InputError
from upsolve.judging import Options, Session, grade, judge, stress
from upsolve.running.runs import Sender
from upsolve.running.system import processes

EXAMPLE = Path(__file__).parents[2] / "examples/guess"
RIGHT = (EXAMPLE / "main.py").read_text().replace("int(input())", "int(input()) + 1")
linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs /proc")


@pytest.fixture
def guess(tmp_path):
    return Path(shutil.copytree(EXAMPLE, tmp_path / "guess"))


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def judged(folder, source, name="mine.py", **options):
    return judge(None, write(folder / name, source), shrink=False, **options)


def said(judgement):
    return [(line.sender, line.text) for line in judgement.counterexample.transcript]


@pytest.mark.parametrize(
    ("source", "verdict", "words"),
    [
        (RIGHT, "AC", ""),
        ("input(); print('! 3')", "WA", "the number was 7"),
        ("input(); print('! 3', flush=True); 1 / 0", "WA", "the number was 7"),
        ("while True: print('nonsense', flush=True)", "WA", "ValueError"),
        ("while True: input(); print('? 1')", "WA", "too many queries"),
        ("input()", "WA", "the program ended while the interactor was waiting"),
        ("input(); print('? 5'); input(); 1 / 0", "RTE", "ZeroDivisionError"),
        ("1 / 0", "RTE", "ZeroDivisionError"),
        (RIGHT + "raise SystemExit(3)", "RTE", "status 3"),
        ("input()\nwhile True: pass", "TLE", "CPU time"),
        pytest.param("import time; time.sleep(99)", "TLE", "asleep", marks=linux),
    ],
)
def test_the_verdict_goes_to_whoever_failed_first(guess, source, verdict, words):
    judgement = judged(guess, source, time_limit=0.3)
    assert judgement.verdict == verdict
    assert words in judgement.sets[0].reason


def test_a_crash_just_after_a_wrong_answer_is_always_a_wrong_answer(guess):
    with Session(guess, Options(shrink=False)) as session:
        program = ["sh", "-c", "echo '! 3'; exit 1"]
        assert {session.judge(program, diagnose=False).verdict for _ in range(20)} == {"WA"}


def test_the_transcript_has_both_sides_and_the_debug_output(guess):
    source = "import sys; n = input(); print('n is', n, file=sys.stderr); print('! 3')"
    assert said(judged(guess, source)) == [
        (Sender.INTERACTOR, "10"),
        (Sender.DEBUG, "n is 10"),
        (Sender.PROGRAM, "! 3"),
    ]


@linux
@pytest.mark.parametrize(
    ("source", "last", "must_flush"),
    [
        ("input(); print('? 5'); input(); input()", "interactor spoke last, and said '>='", False),
        ("from sys import stdin as s; next(s); print('? 5'); next(s)", "said '10'", True),
        ("input(); print('? 5', end=''); print(input())", "a line break is missing", False),
        ("from sys import stdin as s; next(s); print('? 5'); s.readline()  # flush", "'10'", True),
    ],
)
def test_a_deadlock_is_explained_and_flushing_needs_evidence(guess, source, last, must_flush):
    example = judged(guess, source, time_limit=600).counterexample
    assert last in example.reason
    assert any("Flush" in advice for advice in example.advice) == must_flush
    assert not example.forecast


@linux
def test_a_side_gets_its_turn_after_a_deadlock_but_may_not_spin(guess, monkeypatch):
    # A busy machine is played by a clock that runs a hundred times as fast as the two sides.
    clock = SimpleNamespace(monotonic=lambda: 100 * time.monotonic())
    monkeypatch.setattr("upsolve.running.system.conversation.time", clock)
    held = "from sys import stdin as s; next(s); print('? 5'); s.readline()\n"
    example = judged(guess, held + "sum(range(3 * 10**6))").counterexample
    assert any("Flush" in advice for advice in example.advice)
    example = judged(guess, held + "while True: pass", time_limit=600).counterexample
    assert "waiting for each other" in example.reason


@linux
def test_a_python_interactor_is_never_blamed_for_not_flushing(guess):
    source = "import sys; sys.stdout.buffer.write(b'10\\n'); sys.exit(next(sys.stdin) != '! 7\\n')"
    write(guess / "interactor.py", source)
    assert judged(guess, "input(); print('! 7')").ok
    write(guess / "interactor.py", "print(10)\ntry: int(input())\nexcept EOFError: print(-1)")
    assert judged(guess, "input(); input()").verdict == "TLE"


@linux
def test_a_slow_interactor_costs_the_program_nothing(guess):
    slow = "import time; time.sleep(1); held = b'x' * 2**27\n"
    write(guess / "interactor.py", slow + (EXAMPLE / "interactor.py").read_text())
    assert judge(guess, ["sh", "-c", "read n; echo ! 7"], time_limit=0.1, memory_limit=64).ok


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("print(10); input(); undefined", "NameError"),
        ("import sys; int('no number')", "before it had read anything"),
        ("print(10); input(); print('WA')", "accepts a program that prints nonsense"),
        ("import sys; print(10); sys.stdin.read()", "ends without giving an answer"),
        pytest.param("print(input()); exit(1)", "waits on standard input", marks=linux),
    ],
)
def test_a_broken_interactor_is_named(guess, source, words):
    write(guess / "interactor.py", source)
    with pytest.raises(InputError, match=f"the interactor .*interactor.py.*{words}"):
        judged(guess, "input(); print('! 3')")


# PyPy sleeps in select, Ruby in poll, and Go and Node in epoll, where readers may be waiting too.
PAUSES = [
    "import time; time.sleep({})",
    "import select; p = select.epoll(); p.register(0); p.poll({})",
    "import select; select.select([], [], [], {})",
    "import select; p = select.poll(); p.register(2, select.POLLPRI); p.poll(1000 * {})",
    "import _thread, os, time; _thread.start_new_thread(os.read, (0, 1)); time.sleep({})",
    "import os; os.popen('sleep {}').read()",
]


@linux
@pytest.mark.parametrize("pause", [*PAUSES, "print('.' * 10**6, file=sys.stderr)"])
def test_an_interactor_that_pauses_is_not_waiting_for_more(guess, pause):
    source = f"import os, sys; print(10); said = input(); {pause.format(0.1)}\n"
    write(guess / "interactor.py", source + "os._exit(said != '! 7')")
    for ending in "", "; exit 1":
        judgement = judge(guess, ["sh", "-c", f"echo ! 3{ending}"], shrink=False)
        assert judgement.verdict == "WA"
        assert "waiting for more" not in judgement.sets[0].reason


@linux
@pytest.mark.parametrize("kind", ["Select", "Poll", "Epoll"])
def test_an_interactor_may_wait_for_more_in_any_usual_way(guess, kind):
    source = f"from selectors import *; s = {kind}Selector(); s.register(0, EVENT_READ); s.select()"
    write(guess / "interactor.py", source + "; exit(1)")
    assert judged(guess, "1 / 0").verdict == "RTE"
    assert "waiting for more" in judged(guess, "pass").sets[0].reason


@linux
def test_an_interactor_that_accepts_silence_still_judges_a_whole_conversation(guess):
    loop = "for line in sys.stdin: time.sleep(0.1); exit(line != '! 7\\n')"
    write(guess / "interactor.py", f"import sys, time; print(10)\n{loop}")
    assert [judged(guess, f"print('! {x}')").verdict for x in (7, 3)] == ["AC", "WA"]
    with pytest.raises(InputError, match="ends without giving an answer"):
        judged(guess, "pass")


@linux
def test_a_last_line_needs_no_line_break_but_must_be_an_answer(guess):
    loop = "for line in sys.stdin:\n  if line[0] == '!': exit(int(line[1:]) != 7)\n  int(line[1:])"
    write(guess / "interactor.py", f"import sys\n{loop}")
    right, wrong = (judged(guess, f"print('! {x}', end='')") for x in (7, 3))
    assert (right.verdict, wrong.verdict) == ("AC", "WA")
    assert "waiting for more" not in wrong.sets[0].reason
    with pytest.raises(InputError, match="ends without giving an answer"):
        judged(guess, "print('? 7', end='')")


def test_a_crash_on_a_missing_value_is_a_bug_unless_nonsense_causes_it_too(guess):
    source = "import re, sys; x = re.fullmatch(r'! (.)', sys.stdin.readline().strip())[1]\n"
    write(guess / "interactor.py", source + "exit(x != '7')")
    sources = "print('! 7')", "print('hello')", "pass"
    assert [judged(guess, source).verdict for source in sources] == ["AC", "WA", "WA"]
    write(guess / "interactor.py", source + "None.lower()")
    with pytest.raises(InputError, match="AttributeError"):
        judged(guess, "print('! 7')")


@pytest.mark.parametrize(
    "trace",
    [
        "a.rb:4:in `<main>': undefined local variable or method `x' (NameError)\n\tfrom a.rb:4",
        'Exception in thread "main" java.lang.NullPointerException\n\tat A.main(A.java:3)',
        "panic: runtime error: invalid memory address or nil pointer dereference\n\ngoroutine 1",
    ],
)
def test_a_bug_is_named_in_any_language(guess, trace):
    write(guess / "interactor.py", f"exit({trace!r} if input() == '! 7' else 1)")
    with pytest.raises(InputError, match=r"NameError|NullPointer|nil pointer"):
        judged(guess, "print('! 7')")


@linux
@pytest.mark.parametrize("chunks", [1, 2000])
def test_recording_does_not_change_how_much_may_be_left_unread(guess, monkeypatch, chunks):
    monkeypatch.setattr("upsolve.running.system.runner._RECORDED_CHUNKS", chunks)
    write(guess / "interactor.py", "while (line := input()) != 'done': print(line)")
    source = "for _ in range({0}): print('x' * 9999)\nfor _ in range({0}): input()\nprint('done')"
    assert judged(guess, source.format(40)).ok
    example = judged(guess, source.format(400)).counterexample
    assert "does not read the replies" in example.reason
    assert not example.advice


JAVA = """import java.io.*;
public class Main { public static void main(String[] a) { var in = new java.util.Scanner(System.in);
  var out = %s; in.next(); %s } }"""


@linux
@pytest.mark.skipif(not shutil.which("javac"), reason="it needs Java")
@pytest.mark.parametrize(
    ("out", "rest", "must_flush"),
    [
        ("new PrintWriter(System.out)", 'out.println("? 5"); in.next();', True),
        ("System.out", 'in.hasNext(); out.println("? 5");', False),
    ],
)
def test_flushing_is_advised_only_where_there_is_a_buffer(guess, out, rest, must_flush):
    example = judged(guess, JAVA % (out, rest), "Main.java").counterexample
    assert any("Flush" in advice for advice in example.advice) == must_flush


@linux
def test_an_interactor_with_a_writer_of_its_own_is_suspected_of_not_flushing(guess):
    source = """import io, sys
out = io.BufferedWriter(io.FileIO(1, "w"))
out.write(b"10\\n"); out.flush()
for line in sys.stdin: out.write(b">=\\n")
out.flush(); exit(1)"""
    write(guess / "interactor.py", source)
    assert "the interactor must flush" in judged(guess, RIGHT).counterexample.advice[0]


CODEFORCES = """This is an interactive problem.
Input
The first line contains two integers n and q (1 ≤ n ≤ 1000, 1 ≤ q ≤ 30).
Interaction
Print "? k" (1 ≤ k ≤ n) to ask.
Hacks
{}
Example
Input
10 30
<
Output
? 5
! 4
"""


def test_the_hidden_input_is_read_from_the_section_on_hacks(guess):
    hacks = "The only line contains two integers n and x (1 ≤ x ≤ n ≤ 1000)."
    write(guess / "statement.md", CODEFORCES.format(hacks))
    example = stress(guess, guess / "main.py", seed=1).counterexample
    assert (example.input, example.assumptions) == ("2 2\n", ())


def test_the_samples_of_an_interactive_statement_are_no_tests(guess):
    write(guess / "statement.md", CODEFORCES.format(""))
    (guess / "tests/1.in").unlink()
    with pytest.raises(InputError, match="no tests, such as a hidden input"):
        judged(guess, RIGHT)
    (guess / "interactor.py").unlink()
    write(guess / "tests/1.in", "10 30\n<\n")
    write(guess / "tests/1.ans", "? 5\n! 4\n")
    with pytest.raises(InputError, match="has no interactor"):
        judged(guess, RIGHT)
    assert judged(guess, "print('? 5\\n! 4')", interactive=False).ok
    write(guess / "statement.md", "This is not an interactive problem, unlike its hard version.")
    assert judged(guess, "print('? 5\\n! 4')").ok


def test_what_the_program_is_told_is_not_taken_for_the_hidden_input(guess):
    write(guess / "statement.md", CODEFORCES.format("Hacks are disabled in this problem."))
    assert stress(guess, write(guess / "right.py", RIGHT), seed=1, seconds=1).ok


@linux
@pytest.mark.parametrize("pause", PAUSES[:2])
def test_a_long_pause_is_no_deadlock(guess, monkeypatch, pause):
    monkeypatch.setattr("upsolve.running.system.conversation._DOUBT_SECONDS", 0.1)
    pause = pause.format(0.4)
    source = f"assert input() == '?'; {pause}\nprint(7); exit(input() != '7')"
    write(guess / "interactor.py", source)
    assert judged(guess, f"print('?'); secret = input(); {pause}; print(secret)").ok


@linux
def test_a_long_sleep_does_not_turn_a_wrong_answer_into_a_crash(guess, monkeypatch):
    monkeypatch.setattr("upsolve.running.system.conversation._DOUBT_SECONDS", 0.1)
    write(guess / "interactor.py", "import time; input(); time.sleep(0.4); exit(1)")
    assert judged(guess, "print(3, flush=True); 1 / 0").verdict == "WA"


@linux
def test_a_program_that_pauses_again_and_again_runs_out_of_time(guess):
    source = "import select\nwhile True: select.select([], [], [], 0.2)"
    assert "asleep" in judged(guess, source, time_limit=0.2).sets[0].reason


@linux
@pytest.mark.parametrize(("work", "seconds"), [("Event().wait()", 600), ("sleep(999)", 0.2)])
def test_a_deadlock_is_seen_in_a_program_that_has_a_second_thread(guess, work, seconds):
    thread = f"from threading import *; from time import *; Thread(None, lambda: {work}).start()\n"
    example = judged(guess, thread + "input(); input()", time_limit=seconds).counterexample
    assert "waiting for each other" in example.reason


@pytest.mark.parametrize(
    "hidden", [(), "syscall", "wchan", ""], ids=["none", "call", "place", "all"]
)
def test_no_verdict_is_false_whatever_the_system_hides_of_its_processes(guess, monkeypatch, hidden):
    real = processes.read
    monkeypatch.setattr(processes, "read", lambda at: b"" if at.endswith(hidden) else real(at))
    sources = RIGHT, "input()", "1 / 0"
    assert [judged(guess, source).verdict for source in sources] == ["AC", "WA", "RTE"]
    # This one accepts anything, and is slow only on the nonsense with which it is tried out.
    source = "import time; print(10)\nif not input().startswith('!'): time.sleep(0.1)"
    write(guess / "interactor.py", source)
    with pytest.raises(InputError, match="accepts a program that prints nonsense"):
        judged(guess, "input(); print('! 3')")


def test_a_marked_problem_without_an_interactor_shows_how_to_write_one(guess):
    (guess / "interactor.py").unlink()
    write(guess / "upsolve.toml", "interactive = true")
    write(guess / "received/upsolve.toml", "interactive = true")  # It has no tests either.
    with pytest.raises(InputError, match="has no interactor") as error:
        judged(guess / "received", RIGHT)
    script = "\n".join(line[4:] for line in str(error.value).partition("\n\n")[2].splitlines())
    write(guess / "interactor.py", script)
    assert judged(guess, RIGHT).ok


def test_an_interactor_beside_ordinary_tests_gives_no_false_verdict(guess):
    write(guess / "tests/1.ans", "17\n")
    assert judged(guess, "print(17)").ok
    with pytest.raises(InputError, match="--no-interactive"):
        judged(guess, RIGHT)
    assert judged(guess, RIGHT, interactive=True).ok
    assert judged(guess, "print(3)", interactive=False).verdict == "WA"


@pytest.mark.parametrize(("answer", "verdict"), [(7, "AC"), (3, "WA"), (4, "WA"), (5, "WA")])
def test_a_function_accepts_only_by_returning_true(guess, answer, verdict):
    def interactor(hidden):
        print(hidden.split()[0])
        return {"7": True, "3": "too low", "4": False}.get(input())

    def program():
        input()
        print(answer)

    assert judge(guess, program, interactor=interactor, shrink=False).verdict == verdict


def test_a_long_conversation_is_bounded_and_shown_at_its_end(guess):
    source = "for i in range(6000): print(i); int(input())\nraise SystemExit('enough')"
    write(guess / "interactor.py", source)
    lines = said(judge(guess, ["cat"], shrink=False))
    assert len(lines) == 10_001
    assert (Sender.JUDGE, "2,000 lines are left out here.") in lines
    assert lines[-1] == (Sender.PROGRAM, "5999")


def test_a_conversation_that_fails_late_is_not_run_a_third_time(guess, monkeypatch):
    monkeypatch.setattr("upsolve.running.system.runner._RECORDED_SECONDS", 0)
    source = "for i in range(2000): print(i); int(input())\nraise SystemExit('enough')"
    write(guess / "interactor.py", source)
    judgement = judge(guess, ["cat"], shrink=False)
    assert judgement.verdict == "WA"
    assert "enough" in judgement.counterexample.reason
    assert "The rest was not recorded" in said(judgement)[-1][1]


def test_a_checker_reads_the_log_of_a_testlib_interactor(guess):
    source = "import sys  # registerInteraction\nprint(10); open(sys.argv[2], 'w').write(input())"
    write(guess / "interactor.py", source)
    write(guess / "checker.py", "import sys; sys.exit(open(sys.argv[2]).read() != '! 7')")
    assert [judged(guess, f"print('! {x}')").verdict for x in (7, 3)] == ["AC", "WA"]


TWO_PASSES = """import sys
step, n = open(sys.argv[1]).read().split()
print(step, n, flush=True)
reply = sys.stdin.readline().strip()
if step == "encode":
    open(sys.argv[3] + "secret", "w").write(n)
    open(sys.argv[3] + "nextpass.in", "w").write("decode " + reply + "\\n")
    sys.exit(42 if reply and set(reply) <= set("01") else 43)
sys.exit(42 if reply == open(sys.argv[3] + "secret").read() else 43)
"""


@pytest.mark.parametrize("kind", ["[multi-pass]", "[multi-pass, interactive]"])
def test_a_package_may_run_the_program_twice(tmp_path, kind):
    settings = (
        f"problem_format_version: 2025-09\nname: Code\ntype: {kind}\nlimits: {{time_limit: 2}}"
    )
    write(tmp_path / "p/problem.yaml", settings)
    write(tmp_path / "p/output_validator/validate.py", TWO_PASSES)
    write(tmp_path / "p/data/secret/1.in", "encode 6\n")
    write(tmp_path / "p/data/secret/1.ans", "")
    source = "step, n = input().split(); print(f'{int(n):b}' if step == 'encode' else int(n, %d))"
    programs = [write(tmp_path / f"base{base}.py", source % base) for base in (2, 3)]
    assert [judge(tmp_path / "p", p, shrink=False).verdict for p in programs] == ["AC", "WA"]


def test_a_class_is_graded_and_cannot_read_the_hidden_input(guess, tmp_path):
    from upsolve.running.system.runner import confinement_obstacle

    if obstacle := confinement_obstacle():
        pytest.skip(obstacle)
    write(tmp_path / "class/ann/guess.py", RIGHT)
    peek = f"input(); print('!', open({str(guess / 'tests/1.in')!r}).read().split()[1])"
    write(tmp_path / "class/bo/guess.py", peek)
    rows = grade(guess, tmp_path / "class").rows
    assert [row.cells["guess"].verdict for row in rows] == ["AC", "RTE"]
