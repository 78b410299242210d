"""CPU time and peak memory of whole processes, and tables of them."""

import compileall
import os
import platform
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

import upsolve

UPSOLVE = [str(Path(sys.executable).with_name("upsolve"))]
NOTHING = Path(os.devnull)

# A child's peak memory starts at its parent's, so a bare interpreter does the starting.
_METER = """
import os, sys
_, status, use = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
code = os.waitstatus_to_exitcode(status)
print(code, use.ru_utime + use.ru_stime, use.ru_maxrss, file=sys.stderr)
"""
_MAXRSS_IN_A_MIB = 1 << (20 if sys.platform == "darwin" else 10)


class Cost(NamedTuple):
    seconds: float
    mib: float


def prepare() -> None:
    """Make the conditions those of an ordinary installation, whatever this shell has set."""
    for name in ("PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE"):
        os.environ.pop(name, None)
    compileall.compile_dir(Path(upsolve.__file__).parent, quiet=1)
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores\n")


def run(command: Sequence[str], input: Path = NOTHING, output: Path = NOTHING) -> Cost:
    with input.open("rb") as stdin, output.open("wb") as stdout:
        meter = [sys.executable, "-I", "-S", "-c", _METER, *command]
        done = subprocess.run(meter, stdin=stdin, stdout=stdout, stderr=subprocess.PIPE, text=True)
    if done.returncode or (last := done.stderr.split()[-3:])[0] != "0":
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
    return Cost(float(last[1]), int(last[2]) / _MAXRSS_IN_A_MIB)


def typical(costs: Sequence[Cost]) -> Cost:
    """The median time, and the highest peak."""
    return Cost(median(cost.seconds for cost in costs), max(cost.mib for cost in costs))


def quickest(costs: Sequence[Cost]) -> Cost:
    """The least time of one command's runs, since noise only adds to it, and the highest peak."""
    return Cost(min(cost.seconds for cost in costs), max(cost.mib for cost in costs))


def print_header(*titles: str) -> None:
    print_row(*titles)
    print_row(*["---"] * len(titles))


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
