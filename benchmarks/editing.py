"""What judging a C++ program again costs, as a share of compiling it with plain ``g++ -O2``."""

import os
import resource
import shutil
import subprocess
import time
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
_TARGETS = {"after an edit": "0.45", "unchanged": "0.2"}


def report(folder: Path, repeats: int) -> None:
    source, cache = folder / "showdown.cpp", folder / "cache"
    os.environ["XDG_CACHE_HOME"] = str(cache)
    judge = [*UPSOLVE, "judge", "showdown", str(source)]
    times: dict[str, list[tuple[float, float]]] = {}
    for _ in range(repeats):  # The rows take turns, so that a drift in speed affects all alike.
        source.write_text(_PROGRAM)
        shutil.rmtree(cache, ignore_errors=True)
        plain = ["g++", "-O2", str(source), "-o", str(folder / "plain")]
        times.setdefault("plain `g++ -O2`", []).append(_time(plain))
        times.setdefault("with an empty cache", []).append(_time(judge))
        source.write_text(_PROGRAM + "int edited;\n")
        times.setdefault("after an edit", []).append(_time(judge))
        times.setdefault("unchanged", []).append(_time(judge))
    print_header(
        "`upsolve judge showdown`", "wall time", "CPU time", "share of wall time", "target"
    )
    rows = {name: [*map(median, zip(*runs, strict=True))] for name, runs in times.items()}
    compiling = next(iter(rows.values()))[0]
    for name, (wall, cpu) in rows.items():
        share = f"{wall / compiling:.2f}"
        print_row(name, f"{wall:.2f} s", f"{cpu:.2f} s", share, _TARGETS.get(name, ""))


def _time(command: Sequence[str]) -> tuple[float, float]:
    start, cpu = time.monotonic(), _cpu_of_children()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.monotonic() - start, _cpu_of_children() - cpu


def _cpu_of_children() -> float:
    use = resource.getrusage(resource.RUSAGE_CHILDREN)
    return use.ru_utime + use.ru_stime
