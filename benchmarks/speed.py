"""Races upsolve against a peer, and holds the results to their targets."""

import filecmp
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmarks import workloads
from benchmarks.measure import (
    NOTHING,
    START_UP,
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

_FACTORY_TARGETS = {500: 150, 1000: 600}  # N -> start-ups
_SPARSE_TARGET = 150
_FACTORY_MIB = 512


def report(folder: Path, only: str, repeats: int, peers: dict[str, list[str]]) -> None:
    for rows in (workloads.targets(), workloads.awkward_shapes()):
        chosen = [row for row in rows if only in f"{row.puzzle}, {row.name}"]
        if chosen:
            print_header(
                "workload", "CPU", "start-ups", "peak", "peer's CPU", "speed-up", "target", "met"
            )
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
    start_ups, ours, theirs = [], [], []
    for _ in range(repeats):  # in turn, so that a busy spell slows every side alike
        start_ups.append(run(START_UP))
        ours.append(run(solve, ours_in, sink))
        theirs += [run(peer, peer_in, sink)] if row.has_peer else []
    _print(row, quickest(ours), quickest(start_ups), quickest(theirs) if theirs else None)


def require_agreement(puzzle: str, input: Path, ours: Path, theirs: Path) -> None:
    """Outputs that differ, as mazes and decimals may, must both pass the checker."""
    if not filecmp.cmp(ours, theirs, shallow=False):
        for side, output in ("upsolve", ours), ("the peer", theirs):
            if not (checked := judging.check(puzzle, input, output)):
                sys.exit(f"{side} is wrong on {puzzle}: {checked}")


def _print(row: Workload, ours: Cost, start_up: Cost, peer: Cost | None) -> None:
    start_ups = ours.seconds / start_up.seconds
    speed_up = peer.seconds / ours.seconds if peer else 0
    targets = {}
    if row.start_ups:
        targets[f"{row.start_ups} start-ups"] = start_ups <= row.start_ups
    if row.speed_up:
        targets[f"{row.speed_up}×"] = speed_up >= row.speed_up
    if row.mib:
        targets[f"{row.mib} MiB"] = ours.mib <= row.mib
    print_row(
        f"{row.puzzle}, {row.name}",
        f"{ours.seconds:.3f} s",
        f"{start_ups:.1f}",
        f"{ours.mib:.0f} MiB",
        f"{peer.seconds:.3f} s" if peer else "",
        f"{speed_up:.2g}×" if peer else "",
        ", ".join(targets),
        met(targets.values()) if targets else "",
    )


def met(outcomes: Iterable[bool]) -> str:
    return "yes" if all(outcomes) else "**no**"


def _large_factories(folder: Path, only: str, seeds: int) -> None:
    """No peer gets this far. Each row is the worst of several instances, all proven optimal."""
    input = folder / "factory.in"

    def solve_family(family: str, size: int, seed: int) -> Cost:
        input.write_text(judging.generate("factory", size=size, family=family, seed=seed))
        return run([*UPSOLVE, "solve", "factory"], input)

    def print_worst(name: str, target: int, costs: dict[str, Cost]) -> None:
        start_up = typical([run(START_UP) for _ in range(15)]).seconds
        worst = max(costs, key=costs.__getitem__)
        start_ups, peak = costs[worst].seconds / start_up, typical(list(costs.values())).mib
        print_row(
            f"{name} ({len(costs)} instances)",
            f"{typical(list(costs.values())).seconds:.2f} s",
            f"{costs[worst].seconds:.2f} s: {worst}",
            f"{start_ups:.0f}",
            f"{peak:.0f} MiB",
            f"{target} start-ups, {_FACTORY_MIB} MiB",
            met([start_ups <= target, peak <= _FACTORY_MIB]),
        )

    if only not in "factory, every family; factory, sparse, in the library":
        return
    print_header("workload", "median CPU", "worst CPU", "start-ups", "peak", "target", "met")
    families = [family.name for family in load_contest("factory").families]
    for size, target in _FACTORY_TARGETS.items():
        costs = {
            f"{family}, seed {seed}": solve_family(family, size, seed)
            for family in families
            for seed in range(seeds)
        }
        print_worst(f"factory, every family, N={size}", target, costs)
    script = [sys.executable, str(HERE / "sparse_factory.py"), "100000"]
    densities = (0.3, 0.6, 0.8, 0.9, 0.95, 1, 1.05, 1.1, 1.2, 1.5, 2, 3)
    costs = {f"{skills} skills a worker": run([*script, str(skills)]) for skills in densities}
    print_worst("factory, N=100000, in the library", _SPARSE_TARGET, costs)
