"""How often files of unknown format are split, and how small real wrong answers become."""

import statistics
import time
from pathlib import Path

from benchmarks.measure import print_header, print_row
from upsolve import InputError
from upsolve.judging import judge
from upsolve.problems.cutting.layout import Lines
from upsolve.problems.cutting.splitting import Answers, NoSplit, find_split


def splitting(data: Path, only: str) -> None:
    """Split each problem's files from the data alone, with no reference."""
    seconds, misses = [], []
    for folder in (path.parent for path in sorted(data.rglob("problem.yaml")) if only in str(path)):
        inputs = sorted(folder.glob("data/**/*.in"), key=lambda path: path.stat().st_size)
        if not inputs:
            continue  # It is interactive.
        start = time.process_time()
        files = [Lines(path.read_bytes()) for path in inputs]
        answers = [Answers(path.with_suffix(".ans").read_bytes()) for path in inputs]
        try:
            find_split(files, answers, checked=False)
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
