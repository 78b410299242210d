"""Reading in bulk gives what reading value by value gives."""

from random import Random

from upsolve.core.errors import InputError
from upsolve.formats import parsing
from upsolve.formats.grammar import NEWLINE, Choice, Grammar, Int, Real, Repeat, Word
from upsolve.formats.plans import Plan

_BRANCHES = (
    ("1", (Int("a"), Real("b", 1), NEWLINE)),
    ("12", (NEWLINE,)),
    ("+", (Word("c"), NEWLINE)),
)
_LINES = ["1 2 3.5", "12", "+ ab", " 1\t-4  7 ", "+ 1"] * 9
_LINES += ["1 02 3", "1 2", "12 1", "+ab", "", "1 2 3x", "1 2 3 4", "2", "12 3"]


def outcome(plan, data):
    try:
        return parsing.parse(plan, data).columns
    except InputError as error:
        return str(error)


def test_typed_and_plain_lines_are_read_alike_either_way(monkeypatch):
    rng, kinds = Random(1), set()
    for body in ((Choice("t", _BRANCHES),), (Word("s"), Int("a"), Real("b", 1), NEWLINE)):
        plan = Plan(Grammar((Int("N"), NEWLINE, Repeat("N", body))))
        lines = _LINES if len(body) == 1 else [x for x in _LINES if len(x.split()) > 2]
        for _ in range(150):
            data = "\n".join(["6", *rng.choices(lines, k=6)]).encode()
            monkeypatch.setattr(parsing, "_FEWEST_ROWS", 1)
            bulk = outcome(plan, data)
            monkeypatch.setattr(parsing, "_FEWEST_ROWS", 99)
            assert bulk == outcome(plan, data)
            kinds.add((len(body), type(bulk)))
    assert len(kinds) == 4
