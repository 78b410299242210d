"""Reading in bulk gives the same cases, or the same message, as reading line by line."""

import io
from random import Random

import pytest

from tests.support import record
from upsolve import InputError, judging
from upsolve.committee import text as committee_text
from upsolve.core import numerals
from upsolve.core.puzzle import load_puzzle
from upsolve.core.reader import Reader
from upsolve.pipes import scanning
from upsolve.pipes import text as pipes_text

INSERTS = [*" \t\n\r\0+-|AaZ019.e,\xe9\u2013\ufeff", "\r\n", "\n\n", " \n"]


def damaged(text, rng):
    if rng.random() < 0.4:
        text = text.replace("\n", rng.choice(["\r\n", "\r\n", "\r", " \n", "\n\n"]))
    for _ in range(rng.choice([0, 1, 1, 1, 2])):
        at = rng.randrange(len(text))
        text = text[:at] + rng.choice(["", *INSERTS]) + text[at + rng.randrange(2) :]
    if rng.random() < 0.1:
        text = text[: rng.randrange(len(text))]
    return (rng.choice(["", "", "\ufeff"]) + text).encode()


def outcome(name, data, skim=False):
    """Every record, warning and error, in order."""
    puzzle, seen = load_puzzle(name), []
    read_case = puzzle.skim_case if skim and puzzle.skim_case else puzzle.read_case
    try:
        for case in Reader(io.BytesIO(data), None, seen.append).cases(puzzle.header, read_case):
            seen.append(record(name, puzzle.solve(case)))
    except InputError as error:
        seen.append(str(error))
    return seen


def files(name):
    rng = Random(name)
    texts = [judging.generate(name, cases=2, size=rng.randint(2, 9), seed=n) for n in range(30)]
    return [damaged(text, rng) for text in texts for _ in range(15)]


@pytest.mark.parametrize("name", ["pipes", "showdown", "committee", "gardener"])
def test_fast_paths_agree_with_the_plain_path(name, monkeypatch):
    inputs = files(name)
    with monkeypatch.context() as plain:
        plain.setattr(Reader, "block", lambda *_: None)
        plain.setattr(numerals, "_SHORT_LINE", 0)
        plain.setattr(committee_text, "_FEW_CHARACTERS", 0)
        expected = [outcome(name, data) for data in inputs]
    assert 50 < sum(isinstance(seen[-1], dict) for seen in expected) < 400
    assert [outcome(name, data, skim=True) for data in inputs] == expected
    # Now make these small files take the paths of large ones.
    monkeypatch.setattr(pipes_text, "CELLS_AT_ONCE", 12)
    monkeypatch.setattr(scanning, "_MANY_CELLS", 0)
    monkeypatch.setattr(numerals, "_SHORT_LINE", 0)
    monkeypatch.setattr(numerals, "_LONG_LINE", 0)
    for skim in (False, True):
        assert [outcome(name, data, skim) for data in inputs] == expected


def test_letters_are_found_without_the_c_library(monkeypatch):
    cells = bytearray(b"-|" * 50_000 + b"a\0" + b"|" * 99 + b"B")
    assert scanning.not_pipes(cells) == b"a\0B"
    monkeypatch.setattr(scanning, "_c_search", lambda: None)
    assert scanning.not_pipes(cells) == b"a\0B"
