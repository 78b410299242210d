"""Where two outputs differ, as the terminal shows it."""

from random import Random

import click
import pytest

from tests.display.examples import REJECTED, example
from upsolve import judging
from upsolve.cli.failure import counterexample
from upsolve.display.excerpts import outputs
from upsolve.problems.folders.comparison import Comparison


def shown(*texts, **fields):
    return click.unstyle("\n".join(counterexample(example(*texts, **fields))))


def marks(*texts, **fields):
    """The marked words of the output, and then of the right one."""
    parts = outputs(example(*texts, **fields), width=80, reach=24)
    return [row.alike + row.unlike for part in parts for row in part.rows if row.unlike]


def test_the_mark_is_on_the_word_that_was_changed_wherever_it_is():
    rng = Random(1)
    for _ in range(200):
        sizes = rng.choices([1, 2, 9, 150], k=rng.choice([1, 3, 50]))
        lines = [[str(rng.randrange(999)) for _ in range(size)] for size in sizes]
        right = "".join(" ".join(words) + "\n" for words in lines)
        line = rng.randrange(len(lines))
        word = rng.randrange(sizes[line])
        old, lines[line][word] = lines[line][word], "-1"
        gap, end = rng.choice([" ", "\t", "   "]), rng.choice(["\n", " \r\n"])
        wrong = rng.choice(["", "\ufeff"]) + "".join(gap.join(words) + end for words in lines)
        place = example(wrong, right).difference.output
        assert (place.line, place.word) == (line + 1, word + 1)
        assert marks(wrong, right) == ["-1", old]


def test_both_outputs_are_centred_on_a_late_difference():
    right = "".join(f"{line} 0\n" for line in range(1, 101))
    text = shown(right.replace("72 0", "72 15"), right)
    assert "your output (lines 67 to 77 of 100)" in text
    assert "  72 | 72 15\n     |    ^^\n" in text
    assert "  72 | 72 0\n     |    ^\n" in text
    assert "line 72, word 2" in text
    assert "--report and --json have the outputs whole" in text


@pytest.mark.parametrize(
    ("output", "answer", "comparison", "marked"),
    [
        ("0.3333334 7.5", "0.333333 7.0", Comparison().within(1e-6), ["7.5", "7.0"]),
        ("yes 5", "YES 6", Comparison(), ["5", "6"]),
        ("yes 5", "YES 6", Comparison(case_sensitive=True), ["yes", "YES"]),
        ("1\n2\n\n9", "1 2 3", Comparison(), ["9", "3"]),
        ("1  2", "1 2", Comparison(space_change_sensitive=True), ["  ", " "]),
        ("1 2\n", "1 2 3\n", Comparison(), [" ", "3"]),
        ("1 2 3\n", "1 2\n", Comparison(), ["3", " "]),
        ("", "1\n", Comparison(), ["1"]),
        ("Case #1: 1\nCase #2: 5\n", "Case #1: 1 2\nCase #2: 5\n", Comparison(), [" ", "2"]),
        ("Case #1: 1\n", "Case #1: 1\nCase #2: 5\n", Comparison(), [" ", "Case"]),
        ("\udcff é\x1b 8", "\udcff é\x1b 9", Comparison(), ["8", "9"]),
    ],
)
def test_only_the_word_that_the_comparison_rejects_is_marked(output, answer, comparison, marked):
    assert marks(output, answer, comparison.check) == marked


def test_a_checker_s_rejection_marks_a_word_only_if_nothing_else_differs():
    assert marks("3 1 2 2\n", "1 2 3 4\n", lambda *_: REJECTED) == []
    assert "need not be the fault" in shown("3 1 2 2\n", "1 2 3 4\n", lambda *_: REJECTED)
    assert marks("1 2 3 3\n", "1 2 3 4\n", lambda *_: REJECTED) == ["3", "4"]


def test_a_puzzle_s_right_answers_are_passed_over_though_they_differ():
    def check(output, _):
        return judging.check("committee", "2\n" + "2 2\n0.50 0.50\n" * 2, output)

    right = "Case #1: 0.5\nCase #2: 0.5\n"
    assert marks("CASE #1: 0.50000001\nCase #2: 0.7\n", right, check) == ["0.7", "0.5"]


def test_the_caret_is_under_the_first_wrong_letter_of_a_long_word():
    text = shown("ab" * 200 + "x\n", "AB" * 200 + "y\n")
    row, carets = text.partition("your output\n")[2].splitlines()[:2]
    assert row[carets.index("^")] == "x"
    assert len(row) < 100
    assert "character 401" in text


def test_a_crash_marks_nothing_and_shows_no_answer_that_is_unknown():
    text = shown("1 2", "", difference=None, case=None)
    assert "^" not in text
    assert "right output" not in text
