"""Google's own test files, where a copy lies beside the checkout."""

import pytest

from tests.support import oracle, record, shared, upsolve
from upsolve import judging
from upsolve.core.puzzle import load_puzzle

pytestmark = pytest.mark.parametrize("name", ["showdown", "committee", "gardener", "factory"])


def googles_answers(text):
    return [answer.split()[1:] for answer in text.split("Case")[1:]]


@pytest.mark.parametrize("stem", ["sample", "small"])
def test_the_command_gives_googles_answers(name, stem):
    input, answer = (shared(f"official/{name}/{stem}.{end}") for end in ("in", "ans"))
    done = upsolve("solve", name, input)
    assert (done.returncode, done.stderr) == (0, "")
    pairs = zip(googles_answers(done.stdout), googles_answers(answer.read_text()), strict=True)
    for ours, theirs in pairs:
        if name == "committee":
            assert float(ours[0]) == pytest.approx(float(theirs[0]), abs=1e-6)
        elif name == "gardener":  # any maze will do; the check below traces it
            assert (ours == ["IMPOSSIBLE"]) == (theirs == ["IMPOSSIBLE"])
        else:
            assert ours == theirs
    assert judging.check(name, input, done.stdout, answer)
    assert judging.validate(name, input, set="small") is None


def test_every_published_method_takes_the_small_set(name):
    puzzle = load_puzzle(name)
    for case in puzzle.read(shared(f"official/{name}/small.in").read_bytes()):
        fast = record(name, puzzle.solve(case))
        for method in puzzle.methods:
            assert method.fits(case)
            if method.name != "brute":
                found = record(name, puzzle.solve(case, method.name))
                assert oracle(name).same_answer(found["answer"], fast["answer"])
                oracle(name).verify(case, found)
