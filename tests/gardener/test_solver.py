"""The three methods, and the theorem behind the fast one."""

import subprocess
import sys
import tracemalloc
from itertools import product
from random import Random
from unittest.mock import Mock

import pytest

from tests.gardener import oracle
from tests.support import ROOT, check_answer, record, shared
from upsolve import LimitError
from upsolve.gardener import Garden, OverfullLine, read, solve, streamed_maze, trace
from upsolve.gardener.judging import CONTEST
from upsolve.gardener.solving import PUZZLE


def neighbours(rows, columns):
    return Garden(rows, columns, [(2 * k, 2 * k + 1) for k in range(rows + columns)])


def random_garden(rng, rows, columns):
    maze = ["".join(rng.choices("/\\", k=columns)) for _ in range(rows)]
    return Garden(rows, columns, oracle.joined(maze))


@pytest.mark.parametrize(("rows", "columns"), [s for s in oracle.shapes(12) if sum(s) <= 9])
def test_the_cut_conditions_hold_exactly_for_the_pairings_that_some_maze_makes(rows, columns):
    lines = map("".join, product("/\\", repeat=columns))
    made = {tuple(oracle.joined(maze)) for maze in product(lines, repeat=rows)}
    solved = set()
    for pairs in oracle.nested_pairings(0, 2 * (rows + columns)):
        if maze := solve(Garden(rows, columns, pairs)).answer:
            assert oracle.joined(maze) == pairs
            solved.add(tuple(pairs))
    assert solved == made


def by_the_formula(case):
    r, c = case.rows, case.columns
    depth = [sum(a <= k <= b for a, b in oracle.sorted_pairs(case)) for k in range(2 * (r + c))]

    def hedge(i, j):
        top, right, bottom, left = depth[j], depth[c + i], depth[2 * c + r - 1 - j], depth[-1 - i]
        height = max(top - i, bottom - (r - 1 - i), left - j, right - (c - 1 - j))
        return "/\\"[(height + i + j) % 2]

    return tuple("".join(hedge(i, j) for j in range(c)) for i in range(r))


@pytest.mark.parametrize("family", ["solvable", "long-paths", "barely-possible", "full-lines"])
def test_streamed_rows_are_the_formula_and_the_walk_agrees(family):
    rng = Random(family)
    for size in [*range(1, 20), 33, 40, 50]:
        case = CONTEST.family(family).make(rng, size)
        assert solve(case).answer == by_the_formula(case)
        for method in ("fast", "walk"):
            assert trace(solve(case, method).maze) == case.partners


@pytest.mark.parametrize("shape", [(2, 9000), (9000, 2), (40, 32), (2100, 33), (1, 70000)])
def test_thin_gardens_and_those_of_several_chunks(shape):
    case = random_garden(Random(1), *shape)
    assert trace(solve(case).maze) == case.partners


def test_a_large_maze_is_streamed_in_little_memory():
    case = CONTEST.family("long-paths").make(Random(1), 5000)
    tracemalloc.start()
    written = sum(map(len, PUZZLE.write_result(1, solve(case))))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert written == len("Case #1:\n") + 5000 * 5001
    assert peak < written / 8


def test_the_most_cells_are_solved_without_spelling_the_maze_out():
    result = solve(neighbours(25_000, 40_000))
    assert next(iter(result.maze)) == result.maze[0] == "\\/" * 20_000
    assert (len(result.maze), result.maze[-1]) == (25_000, "/\\" * 20_000)
    with pytest.raises(LimitError, match="the limit for a maze in JSON is 100000000"):
        record("gardener", result)


@pytest.mark.parametrize("block_rows", [1, 3, 2048])
@pytest.mark.parametrize("family", ["solvable", "long-paths", "full-lines"])
def test_a_streamed_maze_indexes_and_slices_as_a_tuple_does(family, block_rows, monkeypatch):
    monkeypatch.setattr(streamed_maze, "_BLOCK_ROWS", block_rows)
    rng = Random(family)
    for size in range(1, 14):
        case = CONTEST.family(family).make(rng, size)
        maze, rows = solve(case).maze, by_the_formula(case)
        assert len(maze) == case.rows
        for index in rng.sample(range(-case.rows, case.rows), 2 * case.rows):
            assert maze[index] == rows[index]
        for part in (slice(2), slice(-3, None), slice(None, None, -2), slice(5, 2), slice(1, 999)):
            assert maze[part] == rows[part]
        for index in (case.rows, -case.rows - 1):
            with pytest.raises(IndexError):
                maze[index]


def test_indexing_makes_each_block_once_and_keeps_it_small(monkeypatch):
    maze = solve(neighbours(3000, 5000)).maze
    monkeypatch.setattr(streamed_maze, "_text", spy := Mock(wraps=streamed_maze._text))
    assert list(reversed(maze)) == list(maze)[::-1]
    *blocks, _ = [call.args[-1] for call in spy.call_args_list]
    assert sum(map(len, blocks)) == 3000
    assert max(map(len, blocks)) * 5000 < 5 * 10**6


def test_the_rows_can_be_read_twice():
    result = solve(neighbours(3, 5))
    assert tuple(result.maze) == tuple(result.maze) == result.answer


def test_a_crossing_is_explained():
    reason = solve(Garden(1, 2, [(4, 0), (5, 2), (1, 3)])).reason
    assert reason.message == (
        "the paths of pairs 2-4 and 3-6 would have to cross, "
        "since courtiers 2, 3, 4 and 6 stand in that order round the garden"
    )


def test_an_overfull_line_is_explained():
    reason = solve(Garden(2, 2, [(0, 5), (1, 4), (2, 3), (6, 7)])).reason
    assert reason == OverfullLine("horizontal", 1, 2, ((0, 5), (1, 4), (2, 3), (6, 7)))
    assert reason.message == (
        "the line between rows 1 and 2 has room for 2 of the 4 pairs that must cross it: "
        "1-6, 2-5, 3-4 and 7-8"
    )


def test_a_long_reason_is_cut_short_in_its_message_but_not_in_its_facts():
    case = CONTEST.family("barely-impossible").make(Random(0), 300)
    found = record("gardener", solve(case))
    oracle.verify(case, found)
    assert found["reason"]["message"].endswith(
        f" and {len(found['reason']['pairs']) - 8} more pairs"
    )


@pytest.mark.parametrize(
    ("method", "shape", "advice"),
    [("brute", (1, 17), "fast or walk"), ("walk", (2001, 2000), "fast")],
)
def test_a_slow_method_refuses_a_large_garden(method, shape, advice):
    with pytest.raises(LimitError, match=f"use the method {advice}$"):
        solve(neighbours(*shape), method)


@pytest.mark.parametrize("method", ["fast", "walk"])
@pytest.mark.parametrize("name", ["sample", "small"])
def test_official_files(name, method):
    cases = read(shared(f"official/gardener/{name}.in").read_bytes())
    answers = shared(f"official/gardener/{name}.ans").read_text().split("Case")[1:]
    for case, official in zip(cases, answers, strict=True):
        found = record("gardener", solve(case, method))
        assert (found["answer"] is None) == ("IMPOSSIBLE" in official)
        oracle.verify(case, found)
        check_answer(CONTEST, case, ["", *official.split()[1:]])


def test_tracing_a_small_maze_needs_no_numpy():
    script = (
        "import sys; from upsolve import gardener as g;"
        "g.trace(g.solve(g.read(sys.stdin.read())[1]).maze); print('numpy' in sys.modules)"
    )
    example = (ROOT / "examples" / "gardener.in").read_bytes()
    assert subprocess.check_output([sys.executable, "-c", script], input=example) == b"False\n"
