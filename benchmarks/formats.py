"""Splitting files of unknown format, shrinking wrong answers, and the rate of a stress test."""

import json
import os
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from benchmarks.measure import UPSOLVE, print_header, print_row, run
from upsolve import InputError
from upsolve.formats.inference import infer
from upsolve.formats.plans import Plan
from upsolve.judging import judge
from upsolve.problems.inputs.splitting import CaseFile, NoSplit

_SUM = """#include <stdio.h>
int main() {
    int n, x; long long sum = 0;
    for (scanf("%d", &n); n-- && scanf("%d", &x);) sum += VALUE;
    printf("%lld\\n", sum);
}
"""
_FORMAT = "N\nA[N]\nConstraints\n1 <= N <= MOST\n1 <= A <= 10^9\n"
_SECONDS = 5


def _problem(folder: Path, most: int) -> Path:
    """Sum a list. The wrong program skips each multiple of 7."""
    (folder := folder / f"sum-{most}").mkdir()
    (folder / "format.txt").write_text(_FORMAT.replace("MOST", str(most)))
    for name, value in (("right", "x"), ("wrong", "x % 7 ? x : 0")):
        (folder / f"{name}.c").write_text(_SUM.replace("VALUE", f"({value})"))
        subprocess.run(["gcc", "-O2", "-w", f"{name}.c", "-o", name], cwd=folder, check=True)
    return folder


def stress_rate(folder: Path) -> None:
    """Tests a second with no generator, against only starting both programs on every core."""
    right = (folder := _problem(folder, 1000)) / "right"
    loop = f'while [ $SECONDS -lt {_SECONDS} ]; do "$0" <<<"1 1"; "$0" <<<"1 1"; done'
    command, cores = ["bash", "-c", loop, right], len(os.sched_getaffinity(0))
    with ThreadPoolExecutor(cores) as pool:
        outputs = list(pool.map(subprocess.check_output, [command] * cores))
    bare = sum(output.count(b"\n") for output in outputs) / 2 / _SECONDS
    options = ["--reference", right, "--seconds", str(_SECONDS), "--json"]
    judgement = json.loads(subprocess.check_output([*UPSOLVE, "stress", folder, right, *options]))
    rate = judgement["sets"][0]["cases"] / _SECONDS
    print_header("tests a second", "bare pairs a second", "ratio")
    print_row(f"{rate:.0f}", f"{bare:.0f}", f"{rate / bare:.2f}")


def large_test(folder: Path) -> None:
    """Shrinking a failing test of 5 MB, with format.txt and without it."""
    folder, values = _problem(folder, 500_000), Random(1).choices(range(1, 10**9), k=500_000)
    for name, case in (("1", [3, 1, 2]), ("2", values)):
        (folder / f"{name}.in").write_text(f"{len(case)}\n{' '.join(map(str, case))}\n")
        (folder / f"{name}.ans").write_text(f"{sum(case)}\n")
    words = [*UPSOLVE, "judge", folder, folder / "wrong", "--reference", folder / "right", "--json"]
    print_header("format", "bytes", "CPU", "peak memory")
    for source in ("format.txt", "inferred"):
        # The exit status of a rejection is no failure of the benchmark.
        cost = run(["sh", "-c", '"$@"; [ $? = 1 ]', "sh", *map(str, words)], output=folder / "json")
        shrunk = json.loads((folder / "json").read_text())["counterexample"]["input"]
        print_row(source, len(shrunk), f"{cost.seconds:.1f} s", f"{cost.mib:.0f} MB")
        (folder / "format.txt").unlink(missing_ok=True)


def splitting(data: Path, only: str) -> None:
    """Split each problem's files from the data alone, with no reference."""
    seconds, misses = [], []
    for folder in (path.parent for path in sorted(data.rglob("problem.yaml")) if only in str(path)):
        inputs = sorted(folder.glob("data/**/*.in"), key=lambda path: path.stat().st_size)
        if not inputs:
            continue  # It is interactive.
        start = time.process_time()
        files = [path.read_bytes() for path in inputs]
        answers = [path.with_suffix(".ans").read_bytes() for path in inputs]
        try:
            if not (grammar := infer(files, answers)):
                raise NoSplit("no layout fits")
            CaseFile(Plan(grammar), files[-1])
        except NoSplit as reason:
            misses.append(f"- {folder.relative_to(data)}: {reason}")
        seconds.append(time.process_time() - start)
    if not seconds:
        raise SystemExit(f"{data} holds no problem with tests")
    split = len(seconds) - len(misses)
    print_header("problems with tests", "split", "share", "median CPU", "most CPU")
    median, most = (f"{1000 * each:.0f} ms" for each in (statistics.median(seconds), max(seconds)))
    print_row(len(seconds), split, f"{split / len(seconds):.1%}", median, most)
    print("", *misses, sep="\n")


def shrinking(data: Path, only: str) -> None:
    """Judge each wrong-answer submission, with the default time for shrinking."""
    sizes, skipped = [], []
    print_header("problem", "submission", "bytes", "runs", "counterexample")
    for path in sorted(data.rglob("submissions/wrong_answer/*")):
        if only not in str(path):
            continue
        folder = path.parents[2]
        try:
            judgement = judge(folder, path)
        except InputError as error:
            skipped.append(f"- {folder.name}, {path.name}: {str(error).splitlines()[0]}")
            continue
        if not (found := judgement.counterexample):
            skipped.append(f"- {folder.name}, {path.name}: the verdict is {judgement.verdict}")
            continue
        sizes.append(len(found.input.encode(errors="surrogateescape")))
        shown = f"`{' / '.join(found.input.splitlines())}`" if sizes[-1] <= 70 else ""
        print_row(folder.name, path.name, sizes[-1], found.runs, shown)
    if sizes:
        print(f"\nThe median of these {len(sizes)} is {statistics.median(sizes):g} bytes.")
    print("", *skipped, sep="\n")
