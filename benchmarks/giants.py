"""Factories with a giant component: how many are proven in time."""

import subprocess
import sys
from pathlib import Path
from time import monotonic

from benchmarks.measure import UPSOLVE, print_header, print_row
from upsolve import judging
from upsolve.core.contest import load_contest

_LIMITS = {2000: 15, 5000: 30, 10000: 60}  # N -> seconds
_UNPROVEN = 3


def report(folder: Path, only: str, seeds: int) -> None:
    input = folder / "giant.in"
    print_header("family", "N", "limit", "proven", "slowest")
    for family in load_contest("factory").extra_families:
        for size, limit in _LIMITS.items():
            if only not in f"{family.name}, {size}":
                continue
            proven, slowest = 0, 0.0
            for seed in range(seeds):
                text = judging.generate("factory", size=size, family=family.name, seed=seed)
                input.write_text(text)
                command = [*UPSOLVE, "solve", "factory", str(input), f"--time-limit={limit}"]
                start = monotonic()
                done = subprocess.run(command, capture_output=True, text=True)
                if done.returncode not in (0, _UNPROVEN):
                    sys.exit(done.stderr)
                proven, slowest = proven + (not done.returncode), max(slowest, monotonic() - start)
            print_row(family.name, size, f"{limit} s", f"{proven} of {seeds}", f"{slowest:.1f} s")
