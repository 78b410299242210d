"""The daily loop beside what a contestant would otherwise use: a shell loop, oj and bare pipes."""

import json
import os
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from benchmarks.measure import UPSOLVE, print_header, print_row

_SECONDS, _TESTS, _EXCHANGES = 5, 200, 100_000
_FILES = {
    "make.py": """import random, sys
random.seed(int(sys.argv[1]))
n = random.randint(1, 8)
print(n)
print(*(random.randint(1, 99) for _ in range(n)))
""",
    "a.py": "input()\nprint(sum(map(int, input().split())))\n",
    "a.cpp": """#include <cstdio>
int main() {
  int n, x, sum = 0;
  for (scanf("%d", &n); n--; sum += x) scanf("%d", &x);
  printf("%d\\n", sum);
}
""",
    "ask.cpp": """#include <cstdio>
int main(int, char** words) {
  int n, x;
  fscanf(fopen(words[1], "r"), "%d", &n);
  for (int i = 1; i <= n; i++) {
    printf("%d\\n", i), fflush(stdout);
    if (scanf("%d", &x) != 1 || x != i) return 1;
  }
}
""",
    "echo.cpp": """#include <cstdio>
int main() {
  for (int x; scanf("%d", &x) == 1;) printf("%d\\n", x), fflush(stdout);
}
""",
}
_LOOP = """end=$((SECONDS + {seconds})); i=0
while ((SECONDS < end)); do
  {python} make.py $((++i)) > in; {program} < in > ours; {program} < in > theirs
  cmp -s ours theirs || exit 1
done; echo $i"""


def report(folder: Path, only: str, repeats: int) -> None:
    os.chdir(folder)
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for name, text in _FILES.items():
        Path(name).write_text(text)
        if name.endswith(".cpp"):
            subprocess.run(["g++", "-O2", "-w", name, "-o", name[:-4]], check=True)
    rows = {
        "stress, C++ and a Python generator, against a shell loop": lambda: _stress("a.cpp", "./a"),
        "stress, all Python, against a shell loop": lambda: _stress("a.py", "python3 a.py"),
        f"judge on {_TESTS} small tests, C++, against oj test": lambda: _judge("a.cpp", "./a"),
        f"judge on {_TESTS} small tests, Python": lambda: _judge("a.py", "python3 a.py"),
        f"{_EXCHANGES:,} exchanges, against two bare pipes": _exchanges,
    }
    print_header("workload", "upsolve, a second", "the other, a second", "speed-up")
    for name, race in rows.items():
        if only in name and ("judge" not in name or shutil.which("oj")):
            race()  # This fills the cache of builds.
            ours, theirs = map(median, zip(*(race() for _ in range(repeats)), strict=True))
            print_row(name, f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.2f}")


def _timed(*command: str) -> tuple[float, bytes]:
    start = time.monotonic()
    output = subprocess.run(command, capture_output=True, check=True).stdout
    return time.monotonic() - start, output


def _stress(source: str, command: str) -> tuple[float, float]:
    tools = "--gen", "make.py", "--reference", source
    seconds, output = _timed(*UPSOLVE, "stress", source, *tools, f"--seconds={_SECONDS}", "--json")
    loop = _LOOP.format(seconds=_SECONDS, python="python3", program=command)
    theirs, count = _timed("bash", "-c", loop)
    return json.loads(output)["sets"][0]["cases"] / seconds, int(count) / theirs


def _judge(source: str, command: str) -> tuple[float, float]:
    (tests := Path("small")).mkdir(exist_ok=True)
    for seed in range(_TESTS):
        values = random.Random(seed).choices(range(1, 100), k=8)
        (tests / f"{seed}.in").write_text(f"8\n{' '.join(map(str, values))}\n")
        (tests / f"{seed}.out").write_text(f"{sum(values)}\n")
    ours, _ = _timed(*UPSOLVE, "judge", str(tests), source)
    theirs, _ = _timed("oj", "test", "-d", str(tests), "-c", command)
    return _TESTS / ours, _TESTS / theirs


def _exchanges() -> tuple[float, float]:
    (tests := Path("talk")).mkdir(exist_ok=True)
    (tests / "1.in").write_text(f"{_EXCHANGES}\n")
    ours, _ = _timed(*UPSOLVE, "judge", str(tests), "echo.cpp", "--interactor", "ask.cpp")
    pipes = "rm -f back; mkfifo back; ./ask talk/1.in < back | ./echo > back"
    return _EXCHANGES / ours, _EXCHANGES / _timed("bash", "-c", pipes)[0]
