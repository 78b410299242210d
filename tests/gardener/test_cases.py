"""The families do what their names say, and shrinking ends at small gardens."""

import io
from itertools import pairwise
from random import Random

import pytest

from tests.gardener import oracle
from upsolve.core.strict import StrictFile, Violation
from upsolve.gardener import Garden, path, solve, trace, write
from upsolve.gardener.judging import CONTEST
from upsolve.gardener.judging.families import SYMMETRIES, transformed


def made(family, sizes=(2, 3, 4, 10, 25)):
    rng = Random(family)
    return [CONTEST.family(family).make(rng, size) for size in sizes for _ in range(8)]


def spare_room(case):
    """For each grid line, its length less the pairs that it separates."""
    places = oracle.places(case.rows, case.columns)
    return [
        room - sum((places[a][axis] < 2 * k) != (places[b][axis] < 2 * k) for a, b in case.pairs)
        for axis, lines, room in [(0, case.rows, case.columns), (1, case.columns, case.rows)]
        for k in range(1, lines)
    ]


def validate(text, name):
    return StrictFile(io.BytesIO(text.encode())).validate(CONTEST.set(name), CONTEST.validate_case)


@pytest.mark.parametrize(
    ("family", "kind"),
    [
        ("solvable", None),
        ("long-paths", None),
        ("short-paths", None),
        ("barely-possible", None),
        ("full-lines", None),
        ("single-lane", None),
        ("barely-impossible", "overfull-line"),
        ("one-crossing", "crossing"),
    ],
)
def test_a_family_has_the_outcome_that_it_promises(family, kind):
    assert {getattr(solve(case).reason, "kind", None) for case in made(family)} == {kind}


def test_the_barely_families_are_at_the_boundary():
    assert {min(spare_room(case)) for case in made("barely-possible")} == {0}
    assert {min(spare_room(case)) for case in made("barely-impossible")} == {-2}


def test_full_lines_fills_every_line_across_the_garden():
    for case in made("full-lines"):
        spare = spare_room(case)
        horizontal, vertical = spare[: case.rows - 1], spare[case.rows - 1 :]
        assert not any(horizontal) or not any(vertical)


def test_the_pairs_are_listed_in_no_order():
    for case in made("short-paths", [25]):
        gaps = [abs(min(one) - min(other)) for one, other in pairwise(case.pairs)]
        assert gaps.count(2) < len(gaps) / 2


def test_long_paths_pass_every_cell_twice_and_short_paths_keep_to_the_edge():
    def steps(case):
        maze = solve(case, "walk").answer
        return [len(path(maze, courtier)) for courtier, _ in case.pairs]

    assert {sum(steps(case)) for case in made("long-paths", [12])} == {2 * 12 * 12}
    assert {max(steps(case)) for case in made("short-paths", [12])} == {2}


def test_the_families_reach_both_thinnest_shapes():
    assert {(c.rows, c.columns) for c in made("single-lane", [10])} == {(1, 100), (100, 1)}


def test_symmetries_match_turning_and_mirroring_the_maze():
    (case, *_) = [c for c in made("solvable", [6]) if c.rows != c.columns]
    swapped = str.maketrans("/\\", "\\/")
    for symmetry in SYMMETRIES:
        maze = solve(case).answer
        if symmetry % 2:
            maze = [row[::-1].translate(swapped) for row in maze]
        for _ in range(symmetry // 2):
            maze = ["".join(column).translate(swapped) for column in zip(*maze, strict=True)][::-1]
        assert trace(maze) == transformed(case, symmetry).partners


@pytest.mark.parametrize(
    ("case", "rule"),
    [
        ("1 17\n1", "line 2, case 1: R*C must be from 1 to 16, not 17"),
        ("0 1\n1 2", "line 2, case 1: R*C must be from 1 to 16, not 0"),
        ("1 1\n1 2 3 5", "line 3, case 1: a courtier must be from 1 to 4, not 5"),
        ("1 1\n1 2 3 3", "line 3, case 1: courtier 3 must appear only once"),
    ],
)
def test_the_limits_name_the_rule(case, rule):
    with pytest.raises(Violation) as caught:
        validate(f"1\n{case}\n", "small")
    assert str(caught.value) == rule


@pytest.mark.parametrize(
    ("family", "fails", "most_cells"),
    [
        ("barely-impossible", lambda c: getattr(solve(c).reason, "kind", "") == "overfull-line", 2),
        ("one-crossing", lambda c: getattr(solve(c).reason, "kind", "") == "crossing", 1),
        ("long-paths", lambda c: min(c.rows, c.columns) > 2 and not solve(c).reason, 9),
        ("single-lane", lambda c: max(c.rows, c.columns) > 10, 11),
        ("solvable", lambda c: c.pairs[0][0] > c.pairs[0][1] and not solve(c).reason, 1),
    ],
)
def test_greedy_descent_ends_at_the_smallest_garden(family, fails, most_cells):
    for case in filter(fails, made(family, [10])[:4]):
        while lighter := next(filter(fails, CONTEST.smaller(case)), None):
            assert CONTEST.weight(lighter) < CONTEST.weight(case)
            assert validate(write([lighter]), "large") == 1
            case = lighter
        assert case.rows * case.columns == most_cells


def test_the_tiny_cases_have_every_small_pairing_and_backward_listings():
    tiny = CONTEST.tiny()
    assert set(oracle.exhaustive()) < set(tiny)
    assert Garden(1, 1, [(3, 2), (1, 0)]) in tiny


def test_the_first_cut_is_half_of_the_maze():
    case = Garden(4, 2, oracle.joined(["//"] * 4))
    half = Garden(2, 2, oracle.joined(solve(case).answer[2:]))
    assert next(iter(CONTEST.smaller(case))) == half


def test_a_long_pair_is_shortened_where_it_stands():
    case = Garden(1, 4, [(0, 9), (1, 8), (2, 7), (3, 6), (4, 5)])
    assert Garden(1, 4, [(0, 9), (1, 8), (2, 3), (7, 6), (4, 5)]) in CONTEST.smaller(case)
