"""Counterexamples from real runs, of programs with one planted bug each."""

import json

import pytest

from tests.judging.programs import quirky
from tests.support import solutions, upsolve
from upsolve import judging, pipes, showdown


def shrunk(program, **terms):
    judgement = judging.judge("showdown", program, **{"shrink_seconds": 1000, **terms})
    example = judgement.counterexample
    assert judging.validate("showdown", example.input) is None
    return judgement.verdict, [case.rounds for case in showdown.read(example.input)], example


def test_a_bug_past_the_tiny_cases_shrinks_to_its_threshold(tmp_path):
    verdict, sizes, example = shrunk(quirky(tmp_path, each="if n >= 6: answer = 'R'"))
    assert (verdict, sizes, example.output, example.case) == ("WA", [6], "Case #1: R\n", 0)


def test_a_crash_that_loses_its_output_is_shrunk(tmp_path):
    start = "import io; sys.stdout = io.StringIO()"
    end = "sys.__stdout__.write(sys.stdout.getvalue())"
    verdict, sizes, _ = shrunk(quirky(tmp_path, start, "if n >= 5: os.abort()", end))
    assert (verdict, sizes) == ("RTE", [5])


@pytest.mark.parametrize("other_bug", ["answer = 'R'", "[][0]", "while True: pass"])
@pytest.mark.shortcuts("fast_clock")
def test_the_kind_of_failure_is_kept(tmp_path, other_bug):
    (tmp_path / "big.in").write_text("1\n9 171 171 170\n")
    program = quirky(tmp_path, each=f"if n >= 4: 1 // 0\nif (n, r, p) == (1, 1, 1):\n  {other_bug}")
    verdict, sizes, example = shrunk(program, data=tmp_path)
    assert (verdict, sizes) == ("RTE", [4])
    assert "ZeroDivisionError" in example.reason


def test_a_bug_that_needs_two_cases_is_called_stale_state(tmp_path):
    _, sizes, example = shrunk(quirky(tmp_path, "last = 0", "if last > n: answer = 'R'\nlast = n"))
    assert sizes == [2, 1]
    assert "state left over" in example.note


@pytest.mark.shortcuts("fast_clock")
def test_an_endless_loop_is_shrunk(tmp_path):
    program = quirky(tmp_path, each="while s == 0: pass")
    (tmp_path / "big.in").write_text("2\n1 1 0 1\n9 256 256 0\n")
    verdict, sizes, example = shrunk(program, data=tmp_path, time_limit=1)
    assert (verdict, sizes, example.repeats) == ("TLE", [1], True)


def test_a_slow_case_is_not_passed_off_as_a_too_slow_one(tmp_path):
    (tmp_path / "big.in").write_text("1\n5 32 0 0\n")
    busy = "while n >= 3 or n == 2 and time.process_time() < 0.6: pass"
    verdict, sizes, example = shrunk(quirky(tmp_path, each=busy), data=tmp_path, time_limit=1)
    assert (verdict, len(sizes), sizes[0] >= 3, example.repeats) == ("TLE", 1, True, True)


def test_counts_that_are_compared_as_bytes_are_caught(tmp_path):
    source = solutions("showdown", "accepted")[0].read_text()
    narrow = source.replace(" == rock", " % 256 == rock % 256").replace(
        " == paper", " % 256 == paper % 256"
    )
    (program := tmp_path / "mine.py").write_text(narrow)
    assert shrunk(program)[:2] == ("WA", [10])


def test_a_failure_that_does_not_repeat_is_reported_as_such(tmp_path):
    once = f"first = not os.path.exists(mark := {str(tmp_path / 'mark')!r}); open(mark, 'w')"
    verdict, _, example = shrunk(quirky(tmp_path, once, "if first: answer = 'R'"))
    assert (verdict, example.repeats) == ("WA", False)
    assert "does not repeat" in example.note


def test_shrinking_stops_when_its_time_is_up(tmp_path):
    _, sizes, example = shrunk(quirky(tmp_path, each="if n >= 6: answer = 'R'"), shrink_seconds=0)
    assert len(sizes) == 75
    assert "Time ran out" in example.note


def test_every_file_that_a_program_gets_is_within_the_limits(tmp_path):
    (seen := tmp_path / "seen").mkdir()
    start = (
        "import io; text = sys.stdin.read(); sys.stdin = io.StringIO(text)\n"
        f"open(os.path.join({str(seen)!r}, str(os.getpid())), 'w').write(text)"
    )
    shrunk(quirky(tmp_path, start, "if n >= 7 and r > p: answer = 'R'"))
    assert {judging.validate("showdown", path) for path in seen.iterdir()} == {None}


def test_a_large_board_shrinks_to_the_length_that_the_bug_needs(tmp_path):
    source = solutions("pipes", "accepted")[0].read_text()
    (program := tmp_path / "mine.py").write_text(source.replace("c in route:", "c in route[:20]:"))
    example = judging.judge("pipes", program, shrink_seconds=1000).counterexample
    (board,) = pipes.read(example.input)
    assert len(board.cells) == 23


def test_save_writes_the_case_and_spares_other_files(tmp_path):
    (folder := tmp_path / "saved").mkdir()
    (folder / "case.in").write_text("mine")
    program = solutions("showdown", "wrong_answer")[0]
    example = json.loads(upsolve("judge", "showdown", program, "--save", folder, "--json").stdout)
    answer, input = sorted(folder.glob("case-*"))
    assert input.read_text() == example["counterexample"]["input"]
    assert answer.read_text() == example["counterexample"]["expected"]
    assert (folder / "case.in").read_text() == "mine"


def test_stress_exits_1_with_a_shrunk_case_and_a_seed_that_repeats_it(tmp_path):
    program = quirky(tmp_path, each="if n >= 10: answer = 'R'")
    done = upsolve("stress", "showdown", program, "--seconds", 100, "--json")
    first = json.loads(done.stdout)
    assert (done.returncode, first["verdict"]) == (1, "WA")
    assert first["counterexample"]["input"].startswith("1\n10 ")
    again = judging.stress("showdown", program, seconds=100, seed=first["seed"])
    assert (again.sets[0].cases, again.sets[0].reason) == tuple(
        first["sets"][0][key] for key in ("cases", "reason")
    )


def test_stress_accepts_a_program_that_is_right_within_the_set(tmp_path):
    program = quirky(tmp_path, each="if n > 3: answer = 'R'")
    done = upsolve("stress", "showdown", program, "--seconds", 0.5, "--seed", 7, "--set", "small")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("seed 7\n")
