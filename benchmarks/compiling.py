"""What judging a C++ program costs, as a share of compiling it with plain ``g++ -O2``.

The precompiled header is made in the background after the first judgement. That is waited for
before the edit, as a contestant's reading and typing would, and has a row of its own.
"""

import os
import resource
import shutil
import subprocess
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from benchmarks.measure import UPSOLVE, print_header, print_row

_PROGRAM = """#include <bits/stdc++.h>
using namespace std;

string lineup(char winner, int rounds) {
  if (rounds == 0) return string(1, winner);
  char loser = winner == 'R' ? 'S' : winner == 'S' ? 'P' : 'R';
  string a = lineup(winner, rounds - 1), b = lineup(loser, rounds - 1);
  return a < b ? a + b : b + a;
}

int main() {
  int cases;
  cin >> cases;
  for (int t = 1; t <= cases; t++) {
    int n, r, p, s;
    cin >> n >> r >> p >> s;
    string best = "IMPOSSIBLE";
    for (char winner : {'R', 'P', 'S'}) {
      string line = lineup(winner, n);
      if (count(line.begin(), line.end(), 'R') == r && count(line.begin(), line.end(), 'P') == p)
        best = line;
    }
    cout << "Case #" << t << ": " << best << "\\n";
  }
}
"""
# Each standard has the flags with which plain g++ compiles it, and a line that needs it.
_STANDARDS = {
    "C++": ([], ""),
    "C++23": (["-std=c++23"], "int swapped = std::byteswap(1);\n"),
}
_MOST_WAIT_SECONDS = 300


def report(folder: Path, repeats: int) -> None:
    source, cache = folder / "showdown.cpp", folder / "cache"
    (folder / "1.in").write_text("1\n1 1 1 0\n")
    (folder / "1.ans").write_text("Case #1: PR\n")
    os.environ["XDG_CACHE_HOME"] = str(cache)
    judge = [*UPSOLVE, "judge", str(folder), str(source)]
    print_header("language", "step", "wall time", "CPU time", "share of wall", "of CPU")
    for language, (flags, line) in _STANDARDS.items():
        plain = ["g++", "-O2", *flags, str(source), "-o", str(folder / "plain")]
        times, waits = defaultdict(list), []
        for _ in range(repeats):  # The rows take turns, so that a drift in speed affects all alike.
            source.write_text(_PROGRAM + line)
            shutil.rmtree(cache, ignore_errors=True)
            times["plain `g++ -O2`"].append(_time(plain))
            times["first, with an empty cache"].append(_time(judge))
            waits.append(_wait_for_header(cache))
            source.write_text(_PROGRAM + line + "int edited;\n")
            times["after an edit"].append(_time(judge))
            times["unchanged"].append(_time(judge))
        rows = {name: [*map(median, zip(*runs, strict=True))] for name, runs in times.items()}
        plain_wall, plain_cpu = next(iter(rows.values()))
        for name, (wall, cpu) in rows.items():
            figures = f"{wall:.2f} s", f"{cpu:.2f} s"
            shares = f"{wall / plain_wall:.2f}", f"{cpu / plain_cpu:.2f}"
            print_row(language, name, *figures, *shares)
        print_row(language, "the header, in the background", f"{median(waits):.2f} s", *[""] * 3)


def _wait_for_header(cache: Path) -> float:
    start = time.monotonic()
    while not any(cache.rglob("*.gch")) or any(cache.rglob("*.lock")):
        if time.monotonic() > start + _MOST_WAIT_SECONDS:
            raise SystemExit("No precompiled header was made. This benchmark needs GCC.")
        time.sleep(0.05)
    return time.monotonic() - start


def _time(command: Sequence[str]) -> tuple[float, float]:
    start, cpu = time.monotonic(), _cpu_of_children()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.monotonic() - start, _cpu_of_children() - cpu


def _cpu_of_children() -> float:
    use = resource.getrusage(resource.RUSAGE_CHILDREN)
    return use.ru_utime + use.ru_stime
