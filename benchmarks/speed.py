"""Races upsolve against a peer, on the same inputs."""

import filecmp
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks import workloads
from benchmarks.measure import (
    NOTHING,
    UPSOLVE,
    Cost,
    print_header,
    print_row,
    quickest,
    run,
    typical,
)
from benchmarks.workloads import Workload
from upsolve import judging
from upsolve.core.contest import load_contest

HERE = Path(__file__).parent


def report(folder: Path, only: str, repeats: int, peers: dict[str, list[str]]) -> None:
    for rows in (workloads.usual_shapes(), workloads.awkward_shapes()):
        chosen = [row for row in rows if only in f"{row.puzzle}, {row.name}"]
        if chosen:
            print_header("workload", "CPU", "peak", "speed-up")
            for row in chosen:
                if row.puzzle not in peers:
                    peers[row.puzzle] = _build_baseline(folder, row.puzzle)
                _race(folder, row, peers[row.puzzle], repeats)
            print()
    _large_factories(folder, only, repeats)


def _build_baseline(folder: Path, puzzle: str) -> list[str]:
    source, binary = HERE / "baselines" / f"{puzzle}.cpp", folder / puzzle
    subprocess.run(["g++", "-O3", "-march=native", "-std=c++20", source, "-o", binary], check=True)
    return [str(binary)]


def _race(folder: Path, row: Workload, peer: Sequence[str], repeats: int) -> None:
    ours_in, peer_in, ours_out, peer_out = (folder / n for n in ("a.in", "b.in", "a.out", "b.out"))
    ours_in.write_text(row.make())
    if row.peer_input:
        peer_in.write_text(row.peer_input())
    else:
        peer_in = ours_in
    solve = [*UPSOLVE, "solve", row.puzzle]
    if row.has_peer:
        run(solve, peer_in, ours_out)
        run(peer, peer_in, peer_out)
        require_agreement(row.puzzle, peer_in, ours_out, peer_out)
    sink = ours_out if row.to_file else NOTHING
    ours, theirs = [], []
    for _ in range(repeats):  # in turn, so that a busy spell slows every side alike
        ours.append(run(solve, ours_in, sink))
        theirs += [run(peer, peer_in, sink)] if row.has_peer else []
    best = quickest(ours)
    speed_up = f"{quickest(theirs).seconds / best.seconds:.2g}×" if theirs else ""
    print_row(f"{row.puzzle}, {row.name}", f"{best.seconds:.2f} s", f"{best.mib:.0f} MiB", speed_up)


def require_agreement(puzzle: str, input: Path, ours: Path, theirs: Path) -> None:
    """Outputs that differ, as mazes and decimals may, must both pass the checker."""
    if not filecmp.cmp(ours, theirs, shallow=False):
        for side, output in ("upsolve", ours), ("the peer", theirs):
            if not (checked := judging.check(puzzle, input, output)):
                sys.exit(f"{side} is wrong on {puzzle}: {checked}")


def _large_factories(folder: Path, only: str, seeds: int) -> None:
    """No peer gets this far. Each row is the worst of several instances, all proven optimal."""
    input = folder / "factory.in"

    def solve_family(family: str, size: int, seed: int) -> Cost:
        input.write_text(judging.generate("factory", size=size, family=family, seed=seed))
        return run([*UPSOLVE, "solve", "factory"], input)

    def print_worst(name: str, costs: dict[str, Cost]) -> None:
        worst, usual = max(costs.values()), typical(list(costs.values()))
        times = (f"{cost.seconds:.2f} s" for cost in (usual, worst))
        print_row(f"{name} ({len(costs)} instances)", *times, f"{usual.mib:.0f} MiB")

    if only not in "factory, every family; factory, sparse, in the library":
        return
    print_header("workload", "median CPU", "worst CPU", "peak")
    families = [family.name for family in load_contest("factory").families]
    for size in 500, 1000:
        costs = {
            f"{family}, seed {seed}": solve_family(family, size, seed)
            for family in families
            for seed in range(seeds)
        }
        print_worst(f"factory, every family, N={size}", costs)
    script = [sys.executable, str(HERE / "sparse_factory.py"), "100000"]
    densities = (0.3, 0.6, 0.8, 0.9, 0.95, 1, 1.05, 1.1, 1.2, 1.5, 2, 3)
    costs = {f"{skills} skills a worker": run([*script, str(skills)]) for skills in densities}
    print_worst("factory, N=100000, in the library", costs)
