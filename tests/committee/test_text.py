"""Probabilities as people write them, and chances as upsolve prints them."""

import json
from decimal import Decimal
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import upsolve
from upsolve import InputError
from upsolve.committee import Department, chances, read, solve, text, write


@pytest.mark.parametrize(
    "words",
    ["0 .5 1", "-0.0 5e-1 1.", "0e-999999999999999999999 +0.50\t10E-1", "0.0\n0.5\n\n1.0"],
)
def test_every_spelling_is_the_same_case(words):
    assert write(read(f"3 2\n{words}")) == "1\n3 2\n0.00 0.50 1.00\n"


@pytest.mark.parametrize(
    ("word", "message"),
    [
        ("nan", "expected a probability, found 'nan'"),
        ("inf", "expected a probability, found 'inf'"),
        ("0.5.1", "expected a probability, found '0.5.1'"),
        ("\u0660.\u0665", "expected a probability"),
        ("1_0", "without underscores"),
        ("50%", "write a percentage as a fraction of 1"),
        ("0,5", "write a decimal comma as a point"),
        ("5e\u22121", "typographic dash"),
        ("50", "must be from 0 to 1, not '50'"),
        ("-0.1", "must be from 0 to 1"),
        ("-1e-400", "must be from 0 to 1"),
        ("1e99999999999999999999", "must be from 0 to 1"),
        ("1.00000000000000000001", "must be from 0 to 1"),
        ("1e-320", "too close to 0: it must be exactly 0, or at least 1e-300 away"),
        ("1e-400", "too close to 0"),
        ("0." + "0" * 400 + "1", "too close to 0"),
        ("0." + "9" * 5000, "too close to 1"),
    ],
    ids=lambda value: ascii(value[:24]),
)
def test_a_bad_probability_is_named_with_its_place(word, message):
    with pytest.raises(InputError, match=f"^line 4, case 1: .*{message}"):
        read(f"1\n3 2\n0.5\n0.5 {word}\n")


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ("10000001 2\nx", "line 2, case 1: N is 10000001, past the limit of 10000000"),
        ("4 3\nx", "line 2, case 1: K must be even, not 3"),
        ("10000000 2\n0.5 0.5", "expected 10000000 probabilities, but the file ends after 2"),
        ("2 2\n0.5 0.5 0.5", "line 3, case 1: expected 2 probabilities, found 3"),
    ],
)
def test_bad_counts_are_refused(case, message):
    with pytest.raises(InputError, match=message):
        read(f"1\n{case}\n")


@given(st.integers(0, 250), st.integers(1, 10**25))
def test_a_chance_near_one_keeps_its_distance_from_one(nines, tail):
    word = f"0.{'9' * nines}{tail}"
    (case,) = read(f"2 2\n1 {word}")
    places = len(word) - 2
    assert solve(case).answer == pytest.approx(
        (10**places - int(word[2:])) / 10**places, rel=2e-15, abs=0
    )
    assert read(write([case])) == [case] == [Department([1, word], 2)]


@pytest.mark.parametrize("form", [".1f", ".6f", ".15f", ".16f", ".20f", ".6g", ".18e", ""])
@pytest.mark.parametrize("gap", [" ", "\t", "  ", "\n"])
def test_reading_in_bulk_gives_the_same_floats_as_word_by_word(form, gap, monkeypatch):
    rng = Random(form)
    words = [format(p, form) for p in [0.0, 1.0] + [rng.random() ** 0.2 for _ in range(1500)]]
    expected = Department(words, 2)
    monkeypatch.setattr(text, "MANY", 0)
    monkeypatch.setattr(chances, "MANY", 0)
    monkeypatch.setattr(text, "_PIECE", 2500)
    assert read(f"{len(words)} 2\n{gap.join(words)}") == [expected]


@pytest.mark.parametrize("word", ["1.01", "2.00", "0,50", "0.5x", "-.50", "0./0", "0.5\u00e9"])
def test_a_bad_word_of_the_right_width_is_found_in_a_large_case(word):
    with pytest.raises(InputError, match="probability"):
        read(f"100000 2\n{'0.25 ' * 700}{word}{' 0.25' * 99_299}")


def test_a_positive_chance_never_prints_as_zero():
    cases = write([Department([0.01] * 2000, 2000), Department([1e-160] * 4, 4)])
    plain = upsolve("solve", "committee", stdin=cases).stdout
    first, second = (line.split()[-1] for line in plain.splitlines())
    assert round(Decimal(first).log10(), 3) == Decimal("-1404.053")
    assert second == "6e-320"
    records = upsolve("solve", "committee", "--json", stdin=cases).stdout.splitlines()
    answers = [json.loads(line, parse_float=Decimal)["answer"] for line in records]
    assert answers == [Decimal(first), Decimal(second)]
