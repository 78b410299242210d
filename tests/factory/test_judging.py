"""The checker's reasons, what the families promise, and how far failures shrink."""

import io
import runpy
from random import Random

import pytest

from benchmarks.shipped import written_solutions
from tests.factory.oracle import with_shapes
from tests.support import check_answer
from upsolve import Unproven, factory
from upsolve.core.contest import WrongAnswer
from upsolve.core.strict import StrictFile, Violation
from upsolve.factory import Factory
from upsolve.factory.judging import CONTEST
from upsolve.factory.judging.building import scattered, tidy
from upsolve.factory.model import component_shapes
from upsolve.factory.solving import solver
from upsolve.factory.solving.methods import subset_count
from upsolve.factory.solving.solver import Grouping

SOLUTIONS = written_solutions("factory")
CASE = Factory(["110", "000", "010"])
PLAN = "teach machine 3 to worker 2 and machine 1 to worker 3"


def reason(case, claim):
    with pytest.raises(WrongAnswer) as raised:
        check_answer(CONTEST, case, [claim])
    return str(raised.value)


def test_the_checker_explains_itself():
    check_answer(CONTEST, CASE, ["2"])
    assert reason(CASE, "3") == f"2 lessons suffice, so 3 is too many: {PLAN}"
    assert reason(CASE, "1") == f"1 lesson cannot make it safe; it takes 2: {PLAN}"
    assert reason(CASE, "-1") == "the number of lessons cannot be negative, but it is -1"
    assert reason(CASE, "2.0") == "expected a whole number of lessons, found '2.0'"
    assert "safe already" in reason(Factory(["1"]), "1")
    assert reason(Factory.from_pairs(13, []), "14") == "13 lessons suffice, so 14 is too many"


def test_without_a_proof_the_checker_rejects_only_what_is_out_of_bounds(monkeypatch):
    shapes = [(1, 0), (1, 3), (3, 2)] * 2
    case = with_shapes(shapes)
    monkeypatch.setattr(solver, "best_grouping", lambda *_: Grouping((tuple(shapes),), 100, 40))
    assert reason(case, "87").startswith("86 lessons suffice")
    assert reason(case, "25") == "25 lessons cannot make it safe; it takes at least 26"
    for claim in ("26", "86"):
        with pytest.raises(Unproven):
            check_answer(CONTEST, case, [claim])


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("1\n5\n", "line 2, case 1: N must be from 1 to 4, not 5"),
        ("1\n2\n1 0\n01\n", "line 3, case 1: a row holds only 0 and 1"),
        ("1\n3\n121\n", "line 3, case 1: a row holds only 0 and 1"),
        ("1\n2\n10\n011\n", "line 4, case 1: a row's length must be N = 2, not 3"),
    ],
)
def test_the_validator_names_the_rule(text, rule):
    with pytest.raises(Violation, match=rule):
        StrictFile(io.BytesIO(text.encode())).validate(CONTEST.set("small"), CONTEST.validate_case)


@pytest.mark.parametrize("fill", ["path", "tree", "half", "full"])
def test_built_factories_have_the_shapes_asked_for(fill):
    shapes = [(0, 1), (1, 0), (1, 1), (1, 4), (2, 6), (3, 3), (4, 1), (6, 2)]
    assert component_shapes(tidy(shapes)) == shapes
    for seed in range(20):
        assert component_shapes(scattered(Random(seed), shapes, fill)) == shapes


def made(family, size=25):
    return [CONTEST.family(family).make(Random(seed), size) for seed in range(10)]


def test_families_keep_their_promises():
    assert all(map(factory.is_safe, made("safe")))
    assert not any(map(factory.is_safe, made("barely-unsafe")))
    assert set(map(subset_count, made("most-subsets"))) == {43008}
    for family in CONTEST.families:
        assert all(family.make(Random(size), size).size == size for size in [*range(1, 30), 300])


def failure_test(solution):
    """Whether a shipped solution gets a case wrong, with no process to start."""
    main = runpy.run_path(str(SOLUTIONS / f"{solution}.py"))["main"]

    def fails(case):
        printed = []
        lines = iter(factory.write([case]).split())
        main.__globals__.update(input=lines.__next__, print=printed.append)
        main()
        return printed != [f"Case #1: {factory.solve(case).answer}"]

    return fails


def test_the_accepted_solution_passes_every_family_and_tiny_case():
    cases = [case for family in CONTEST.families for case in made(family.name)]
    assert not any(map(failure_test("accepted/memoised_search"), [*cases, *CONTEST.tiny()]))


@pytest.mark.parametrize(
    ("solution", "family", "shrunk_size"),
    [
        ("pairs_lone_ones", "lone-pair-trap", 4),
        ("pads_largest", "most-subsets", 8),
        ("smallest_partner", "smallest-partner-trap", 8),
        ("squares_each_component", "padding-trap", 3),
        ("joins_one_component", "long-path", 3),
    ],
)
def test_a_mistake_is_caught_by_its_family_and_shrinks(solution, family, shrunk_size):
    fails = failure_test(f"wrong_answer/{solution}")
    case = next(filter(fails, made(family)))
    while lighter := next(filter(fails, CONTEST.smaller(case)), None):
        assert CONTEST.weight(lighter) < CONTEST.weight(case)
        case = lighter
    assert case.size <= shrunk_size
    assert any(map(fails, CONTEST.tiny()))
