"""A made-up input that the reference seems to find illegal is not held against a program."""

import shutil
from functools import partial

import pytest

from tests.problems.folders.making import write
from upsolve import judging
from upsolve.problems.inputs.answers import contradicts

stress = partial(judging.stress, seed=1, seconds=300, shrink_seconds=300)
RANGE = "Input\nOne line has a and b (1 ≤ a, b ≤ 9). It is guaranteed that the walk can be made.\n"
RANGE += "Output\nPrint its length.\n"
ANY = "Input\nOne line has n (1 ≤ n ≤ 9).\nOutput\nIf there are several answers, print any.\n"


def numbers(text):
    return list(map(int, text.split()))


@pytest.fixture(autouse=True)
def few_repeats(monkeypatch):
    """There are few inputs, so a search that finds nothing may soon give up."""
    monkeypatch.setattr("upsolve.judging.stressing._MOST_IDLE", 250)


@pytest.fixture
def walk(tmp_path):
    write(tmp_path, {"statement.txt": RANGE, "1.in": "2 7\n", "1.ans": "5\n"})
    return tmp_path


def distance(text):
    a, b = numbers(text)
    return f"{abs(b - a)}\n"


@pytest.mark.parametrize("excuse", ["", "-7", "-1", "nan", "2147483647"])
def test_an_answer_that_stands_for_none_is_not_believed(walk, excuse):
    def reference(text):
        return excuse if numbers(text)[0] > numbers(text)[1] else distance(text)

    judgement = stress(walk, distance, reference=reference)
    assert judgement.ok
    assert any("may be illegal" in note for note in judgement.notes)
    wrong = stress(walk, lambda text: distance(text).replace("8", "9"), reference=reference)
    assert wrong.counterexample.input == "1 9\n"


def test_minus_one_is_believed_if_the_statement_speaks_of_it(walk):
    write(walk, {"statement.txt": RANGE + "If there is no way back, print -1.\n"})
    judgement = stress(walk, distance, reference=lambda t: "-1" if t > "5" else distance(t))
    assert judgement.counterexample.expected.strip() == "-1"


def test_a_negative_answer_is_believed_if_every_rule_was_understood(walk):
    write(walk, {"statement.txt": RANGE.partition(" It is")[0]})
    judgement = stress(walk, distance, reference=lambda t: str(numbers(t)[1] - numbers(t)[0]))
    assert judgement.verdict == "WA"


@pytest.mark.skipif(not shutil.which("gcc"), reason="it needs gcc")
def test_an_input_that_takes_the_reference_past_an_array_is_dropped(walk):
    source = """#include <stdio.h>
        int steps[9] = {0, 1, 2, 3, 4, 5, 6, 7, 8}, a, b;
        int main() { scanf("%d %d", &a, &b); printf("%d\\n", 1 + (steps[b - a] - 1 & 15)
            - 16 * (a == b)); }"""
    write(walk, {"accepted.c": source})
    judgement = stress(walk, distance, reference=walk / "accepted.c")
    assert judgement.ok
    assert any("a sanitizer stops" in note for note in judgement.notes)
    wrong = stress(walk, lambda t: distance(t).replace("8", "9"), reference=walk / "accepted.c")
    assert wrong.counterexample.input == "1 9\n"


def test_another_answer_is_no_failure_where_any_is_accepted(tmp_path):
    def split(text, first=1, least=2):
        (n,) = numbers(text)
        return f"YES\n{min(first, n - 1)} {max(n - first, 1)}\n" if n >= least else "NO\n"

    write(tmp_path, {"statement.txt": ANY, "1.in": "2\n", "1.ans": "YES\n1 1\n"})
    judgement = stress(tmp_path, partial(split, first=2), reference=split)
    assert judgement.ok
    assert any("--checker can tell" in note for note in judgement.notes)
    wrong = stress(tmp_path, partial(split, first=2, least=1), reference=split)
    assert wrong.counterexample.input == "1\n"


def test_a_negative_answer_is_believed_if_the_statement_speaks_of_one(walk):
    write(walk, {"statement.txt": RANGE + "It may be negative.\n"})
    judgement = stress(walk, distance, reference=lambda t: str(numbers(t)[1] - numbers(t)[0]))
    assert judgement.verdict == "WA"


def test_letter_case_is_no_disagreement_on_whether_there_is_a_solution():
    assert not contradicts(b"No\nYes\n1 2\n", b"NO\nYES\n2 1\n")
    assert contradicts(b"Yes\n1 2\n", b"NO\n")


def test_a_search_that_finds_nothing_names_the_guesses_that_it_kept(tmp_path):
    text = "Input\nOne line has a, b and c (1 ≤ a, b, c ≤ 3). "
    text += "You may assume that they form a triangle."
    write(tmp_path, {"statement.txt": text, "1.in": "2 2 3\n", "1.ans": "2 2 3\n"})
    notes = stress(tmp_path, lambda t: t, reference=lambda t: t).notes
    assert any("only guessed" in note and "`a < b + c`" in note for note in notes)
