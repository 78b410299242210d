"""What the speed benchmark runs."""

from collections.abc import Iterator
from typing import NamedTuple

from benchmarks.inputs import Maker, department, generated, lineup, repeated, thin_garden
from upsolve import PUZZLES


class Workload(NamedTuple):
    puzzle: str
    name: str
    make: Maker
    to_file: bool = False  # time it with its output written to a file, not discarded
    peer_input: Maker | None = None  # a smaller job, where the peer cannot do this one
    has_peer: bool = True


def _full_file(puzzle: str, cases: int, size: int, family: str | None = None) -> Workload:
    name = f"contest file, {cases} cases of size {size}" + (f", {family}" if family else "")
    return Workload(puzzle, name, generated(puzzle, cases=cases, size=size, family=family))


def usual_shapes() -> Iterator[Workload]:
    yield _full_file("showdown", 75, 12, "second-lineup")
    for family in (None, "uniform", "few-left-out", "nearly-equal"):
        yield _full_file("committee", 100, 200, family)
    for family in (None, "single-lane"):
        yield _full_file("gardener", 500, 10, family)
    for family in (None, "most-subsets"):
        yield _full_file("factory", 100, 25, family)

    boards = generated("pipes", cases=100, size=500, family="every-letter")
    yield Workload("pipes", "100 boards of 500×500", boards)
    for family in ("every-letter", "edge-to-edge", "crossing"):
        board = generated("pipes", size=10000, family=family)
        yield Workload("pipes", f"10000×10000, {family}", board)

    garden = generated("gardener", size=10000, family="long-paths")
    for row in (
        Workload("showdown", "N=28", lineup(28)),
        Workload("gardener", "10000×10000, long paths", garden),
    ):
        yield row
        yield row._replace(name=f"{row.name}, written to a file", to_file=True)

    large, huge = department(40_000, 20_000), department(2_000_000, 1_000_000)
    yield Workload("committee", "N=40000, K=20000", large)
    name = "N=2×10⁶, K=10⁶; the peer at K=20000"
    yield Workload("committee", name, huge, peer_input=large)


def awkward_shapes() -> Iterator[Workload]:
    for name, chance in {
        "all equal": lambda rng: 0.37,
        "nearly equal": lambda rng: 0.5 + rng.uniform(-1e-4, 1e-4),
        "close to 0 or 1": lambda rng: abs(rng.getrandbits(1) - rng.uniform(0, 1e-3)),
        "all close to 0": lambda rng: rng.uniform(0, 1e-3),
    }.items():
        make = department(2_000_000, 1_000_000, chance)
        yield Workload("committee", f"N=2×10⁶, K=10⁶, {name}", make, has_peer=False)
    yield Workload("gardener", "2×100000", thin_garden(2, 100_000))
    yield Workload("gardener", "100000×2", thin_garden(100_000, 2))
    short_paths = generated("gardener", size=10000, family="short-paths")
    yield Workload("gardener", "10000×10000, short paths", short_paths)
    for puzzle in PUZZLES:
        tiny = repeated(generated(puzzle, cases=5000, size=3), 10)
        yield Workload(puzzle, "50000 cases of size 3", tiny)
    yield Workload("factory", "5000×5000, dense", generated("factory", size=5000, family="dense"))
