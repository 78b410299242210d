"""Factories with a giant component: how many are proven in time, now and by an earlier commit."""

import subprocess
import sys
from pathlib import Path
from time import monotonic

from benchmarks.measure import print_header, print_row
from benchmarks.release import commands
from upsolve import judging
from upsolve.core.contest import load_contest

_LIMITS = {2000: 15, 5000: 30}  # N -> seconds
_UNPROVEN = 3


def report(folder: Path, only: str, seeds: int, commit: str) -> None:
    sides, input = commands(folder, commit), folder / "giant.in"
    print_header("family", "N", "limit", "proven", "slowest", f"proven by {commit}")
    for family in load_contest("factory").extra_families:
        for size, limit in _LIMITS.items():
            if only not in f"{family.name}, {size}":
                continue
            proven, slowest = [0, 0], 0.0
            for seed in range(seeds):
                text = judging.generate("factory", size=size, family=family.name, seed=seed)
                input.write_text(text)
                (now, seconds), (then, _) = (_solve(side, input, limit) for side in sides)
                if now and then and now != then:
                    sys.exit(f"The answers differ on {family.name}, N={size}, seed {seed}.")
                proven = [proven[0] + bool(now), proven[1] + bool(then)]
                slowest = max(slowest, seconds)
            ours, theirs = (f"{count} of {seeds}" for count in proven)
            print_row(family.name, size, f"{limit} s", ours, f"{slowest:.1f} s", theirs)


def _solve(command: list[str], input: Path, limit: int) -> tuple[str | None, float]:
    """The output if it is proven, and the wall time."""
    start = monotonic()
    arguments = ["solve", "factory", str(input), "--time-limit", str(limit)]
    done = subprocess.run(command + arguments, capture_output=True, text=True)
    if done.returncode not in (0, _UNPROVEN):
        sys.exit(done.stderr)
    return None if done.returncode else done.stdout, monotonic() - start
