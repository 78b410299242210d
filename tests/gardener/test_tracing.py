"""The ways of tracing a maze, tested on each other and on the oracle."""

from collections import Counter
from itertools import pairwise, product
from random import Random

import pytest

from tests.gardener import oracle
from upsolve import InputError, LimitError
from upsolve.gardener import Garden, path, trace
from upsolve.gardener.tracing import beam, tiles, triangles


def random_maze(rng, rows, columns):
    return ["".join(rng.choices("/\\", k=columns)) for _ in range(rows)]


def snake(side):
    """A maze of even side in which one path passes nearly every cell twice."""

    def hedge(i, j):
        if {i, j} & {0, side - 1}:
            return "\\" if (i + j) % 2 or i == j == 0 else "/"
        return "/" if i + j == side - 1 else "\\"

    return ["".join(hedge(i, j) for j in range(side)) for i in range(side)]


def assert_tracers_agree(maze):
    expected = Garden(len(maze), len(maze[0]), oracle.joined(maze)).partners
    for method in ("auto", "beam", "triangles", "tiles"):
        assert trace(maze, method) == expected, method


@pytest.mark.parametrize(("rows", "columns"), oracle.shapes(6))
def test_every_small_maze(rows, columns):
    for maze in product(map("".join, product("/\\", repeat=columns)), repeat=rows):
        assert_tracers_agree(maze)


@pytest.mark.parametrize("station_gap", [1, 2, 3, 64])
def test_every_remainder_of_a_tile_with_stations_near_and_far(station_gap, monkeypatch):
    monkeypatch.setattr(tiles, "STATION_GAP", station_gap)
    rng = Random(station_gap)
    for rows, columns in product([1, 2, 7, 8, 13, 26], repeat=2):
        assert_tracers_agree(random_maze(rng, rows, columns))


def test_one_very_long_path_is_relayed_through_the_stations():
    maze = snake(530)
    assert max(len(path(maze, courtier)) for courtier in (0, 1, 2)) > 1.9 * 530**2
    assert trace(maze) == trace(maze, "tiles") == trace(maze, "beam")


def test_a_maze_that_is_packed_in_several_bands(monkeypatch):
    monkeypatch.setattr(tiles, "_CELLS_AT_ONCE", 200)
    assert_tracers_agree(random_maze(Random(0), 43, 19))


def test_a_path_is_a_chain_of_neighbouring_cells_that_its_partner_walks_backwards():
    maze = random_maze(Random(0), 9, 13)
    visits = Counter()
    for courtier, partner in enumerate(trace(maze)):
        cells = path(maze, courtier)
        y, x = oracle.places(9, 13)[courtier]
        assert abs(2 * cells[0][0] + 1 - y) + abs(2 * cells[0][1] + 1 - x) == 1
        assert all(abs(a - c) + abs(b - d) == 1 for (a, b), (c, d) in pairwise(cells))
        assert cells[::-1] == path(maze, partner)
        visits.update(cells)
    assert set(visits.values()) == {2, 4}


@pytest.mark.parametrize(
    ("maze", "message"),
    [
        ("//", "a maze must be a sequence of rows, not str"),
        (None, "a maze must be a sequence of rows, not NoneType"),
        ([], "a maze must have at least one row, and each must be a string"),
        ([b"/"], "a maze must have at least one row, and each must be a string"),
        ([""], "R and C must be at least 1, not 1 and 0"),
        (["//", "/"], "row 2 has 1 hedge, not 2"),
        (["//", "/\ud800"], "row 2 has '\\ud800' in column 2, but a hedge is / or \\"),
    ],
)
def test_a_malformed_maze_is_refused(maze, message):
    for call in (trace, lambda rows: path(rows, 0)):
        with pytest.raises(InputError) as caught:
            call(maze)
        assert str(caught.value) == message


@pytest.mark.parametrize("courtier", [-1, 4])
def test_a_path_needs_a_courtier_who_exists(courtier):
    with pytest.raises(InputError, match=f"courtiers are numbered 0 to 3, not {courtier}"):
        path(["/"], courtier)


def test_a_mistyped_or_slow_tracer_is_refused():
    with pytest.raises(InputError, match="choose from auto, beam, triangles, tiles"):
        trace(["/"], "bean")
    with pytest.raises(LimitError, match="use the method tiles"):
        trace(["/" * 1000] * 1001, "triangles")
    with pytest.raises(LimitError, match="use the method tiles"):
        trace(["/" * 10_000] * 1001, "beam")


@pytest.mark.parametrize(
    ("method", "rows", "tracer"),
    [
        ("beam", 500, beam),
        ("triangles", 1, triangles),
        ("tiles", 1, tiles),
        ("auto", 499, beam),
        ("auto", 500, tiles),
    ],
)
def test_the_tracer_that_is_asked_for_is_the_one_that_runs(method, rows, tracer, monkeypatch):
    monkeypatch.setattr(tracer, "trace", lambda maze: ["this one"])
    assert trace(["/" * 500] * rows, method) == ("this one",)
