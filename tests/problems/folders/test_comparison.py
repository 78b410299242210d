import random
import subprocess

import pytest

from tests.support import ROOT
from upsolve.core.errors import InputError
from upsolve.core.labels import count_cases
from upsolve.problems.folders.comparison import Comparison


def check(output, answer, flags=""):
    return Comparison.of(flags.split()).check(output.encode(), answer.encode())


@pytest.mark.parametrize(
    ("output", "answer", "flags", "right"),
    [
        ("\ufeff YES\r\n\n1\t2", "yes 1\v2\f", "", True),
        ("YES", "yes", "case_sensitive", False),
        ("É", "é", "", False),
        ("1\xa02", "1 2", "", False),
        ("1 2", "1 2\n", "space_change_sensitive", False),
        ("A 1.0\n", "a 1\n", "space_change_sensitive float_tolerance 0", True),
        ("1.0", "1", "", False),
        ("3.14000000e-2", "0.0314", "float_tolerance 1e-9", True),
        ("1.5", "1", "float_absolute_tolerance 0.5", True),
        ("150", "100", "float_absolute_tolerance 0.5", False),
        ("150", "100", "float_relative_tolerance 0.5", True),
        ("100", "150", "float_relative_tolerance 0.3", False),
        ("0.1", "0", "float_relative_tolerance 0.5", False),
        ("10000001", "10000000", "float_tolerance 1e-6", True),
        ("nan", "1", "float_tolerance 1e9", False),
        ("1e999", "1e998", "float_tolerance 1", False),
        ("0.5_0", "0.5", "float_tolerance 1", False),
        ("", "\n", "", True),
    ],
)
def test_the_specification(output, answer, flags, right):
    assert bool(check(output, answer, flags)) == right


@pytest.mark.parametrize(
    ("output", "answer", "right"),
    [
        ("10000001", "10000000", False),
        ("10000001.0", "10000000", False),
        ("1e+18", "1000000000000000001", False),
        ("1000000000000000000", "1000000000000000001", False),
        ("11", "0011", False),
        ("-5", "5", False),
        ("-0", "0", True),
        ("2.0000001", "2", True),
        ("10000001", "10000000.5", True),
    ],
)
def test_a_tolerance_of_our_own_keeps_whole_numbers_exact(output, answer, right):
    assert bool(Comparison().within(1e-6).check(output.encode(), answer.encode())) == right


@pytest.mark.parametrize(
    ("output", "answer", "reason"),
    [
        ("1\n\n2 4\n", "1\n2 3\n", "line 3: expected '3', found '4'"),
        ("1\n", "1\n2\n", "the output ends too soon: expected '2'"),
        ("", "1\n", "the output is empty: expected '1'"),
        ("1\n\x1b", "1", "line 2: the answer has ended, but the output goes on with '\\x1b'"),
        ("0.33333", "0.3333", "line 1: expected '0.3333', found '0.33333'"),
        ("a" * 50, "a" * 49 + "b", "line 1: after 49 right characters of a word, expected 'b', "),
        ("7 " * 200_000 + "\n8", "7 " * 200_001, "line 2: expected '7', found '8'"),
    ],
    ids=range(7),
)
def test_the_reason_is_plain(output, answer, reason):
    assert str(check(output, answer)).startswith(reason)


def test_labelled_answers_are_checked_case_by_case():
    answer = "Case #1: 1\nCase #2:\n2\n2\nCase #3: 3\nCase #4: 4\nCase #5: 5\n"
    checked = check("case #1: 1\nCase #2:\n2\nCase #3: 3\nCase #4: 0\n", answer)
    assert checked.cases == 5
    assert [case for case, _ in checked.faults] == [1, 3, 4]
    assert checked.faults[1].reason == "line 5: expected '4', found '0'"
    assert [case for case, _ in check(answer + "Case #6: 6\n", answer).faults] == [4]
    assert count_cases(b"Case #1: 1\nCase #3: 1\n") is None


@pytest.mark.parametrize("flags", ["float_tolerance", "float_tolerance x", "ignore_case"])
def test_bad_flags_are_refused(flags):
    with pytest.raises(InputError, match=flags.split()[0]):
        Comparison.of(flags.split())


def test_it_agrees_with_problemtools(tmp_path):
    theirs = next((ROOT / ".venv").glob("contest/lib/*/*/*/support/default_validator"), None)
    if not theirs:
        pytest.skip("problemtools is not installed in .venv/contest")
    rng = random.Random(0)
    alike = [["1", "1.0", "+1", "1.", "1.01", "1e0", "1x"], ["100", "101", "1E2"], ["Case", "case"]]
    alike += [["0", "-0", ".001"], ["#1:", "#2:"], ["no", "NO", ""]]
    options = ["case_sensitive", "space_change_sensitive", "float_absolute_tolerance 0.02"]
    options += ["float_relative_tolerance 0.02"]
    verdicts = set()
    for _ in range(200):
        kinds = rng.choices(alike, k=rng.randint(0, 3))
        output, answer = (
            "".join(rng.choice(kind) + rng.choice([" "] * 9 + ["\n", "\t "]) for kind in kinds)
            for _ in range(2)
        )
        flags = " ".join(rng.sample(options, rng.randint(0, 3)))
        (tmp_path / "answer").write_text(answer)
        command = [theirs, tmp_path / "answer", tmp_path / "answer", tmp_path, *flags.split()]
        status = subprocess.run(command, input=output.encode()).returncode
        assert status == (42 if check(output, answer, flags) else 43), (output, answer, flags)
        verdicts.add(status)
    assert verdicts == {42, 43}
