"""How long it takes to learn a grammar from large inputs, and how often files of cases are split.

Run it as ``python -m benchmarks.inference [FOLDER]``, where the folder holds problem packages.
"""

import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

from benchmarks.measure import print_header, print_row
from upsolve.formats.inference import infer


def _large_inputs() -> Iterator[tuple[str, list[str]]]:
    draw, n = Random(0).randint, 200_000
    values = " ".join(str(draw(1, 10**9)) for _ in range(n))
    yield "a list", [str(n), values]
    yield "a tree", [str(n), *(f"{draw(1, v - 1)} {v} {draw(1, 10**9)}" for v in range(2, n + 1))]
    asked = (f"{draw(1, n // 2)} {draw(n // 2, n)}" for _ in range(n))
    yield "queries", [f"{n} {n}", values, *(f"1 {q} 7" if draw(0, 1) else f"2 {q}" for q in asked)]
    yield "a grid", ["2000 2000", *(f"{draw(0, 2**2000):02000b}" for _ in range(2000))]
    cases = ([str(draw(1, 10**6)) for _ in range(draw(1, 20))] for _ in range(50_000))
    yield "many cases", ["50000", *(f"{len(case)}\n{' '.join(case)}" for case in cases)]


def large() -> None:
    print_header("input", "MB", "CPU")
    for name, lines in _large_inputs():
        data, start = "\n".join(lines).encode(), time.process_time()
        infer([data])
        print_row(name, f"{len(data) / 1e6:.1f}", f"{time.process_time() - start:.2f} s")


def splitting(data: Path) -> None:
    seconds, misses = [], []
    for folder in (path.parent for path in sorted(data.rglob("problem.yaml"))):
        if paths := sorted(folder.glob("data/**/*.in")):
            answers, start = (
                [p.with_suffix(".ans").read_bytes() for p in paths],
                time.process_time(),
            )
            grammar = infer([path.read_bytes() for path in paths], answers)
            seconds.append(time.process_time() - start)
            if not (grammar and getattr(grammar.nodes[-1], "cases", False)):
                misses.append(f"- {folder.relative_to(data)}")
    print_header("problems with tests", "split", "median CPU", "most CPU")
    times = (f"{1000 * each:.0f} ms" for each in (statistics.median(seconds), max(seconds)))
    print_row(len(seconds), len(seconds) - len(misses), *times)
    print("", *misses, sep="\n")


if __name__ == "__main__":
    splitting(Path(sys.argv[1])) if sys.argv[1:] else large()
