"""This checkout against an earlier commit, on the same inputs in the same run."""

import compileall
import io
import subprocess
import sys
import tarfile
from pathlib import Path

from benchmarks import workloads
from benchmarks.judging import solutions
from benchmarks.measure import NOTHING, print_header, print_row, quickest, run
from benchmarks.speed import require_agreement
from upsolve import PUZZLES

ROOT = Path(__file__).parent.parent
_START = "import sys; sys.path.insert(0, {!r}); from upsolve.cli import main; main()"


def report(folder: Path, only: str, repeats: int, commit: str) -> None:
    sides = commands(folder, commit)

    def compare(name: str, arguments: list[str], input: Path = NOTHING, times: int = 1) -> None:
        # The sides take turns, so that a busy spell slows both alike.
        pairs = [[run(side + arguments, input) for side in sides] for _ in range(repeats * times)]
        now, then = (quickest(costs) for costs in zip(*pairs, strict=True))
        cells = (f"{cost.seconds:.3f} s, {cost.mib:.0f} MiB" for cost in (now, then))
        share = now.seconds / then.seconds
        print_row(name, *cells, f"{share:.2f}")

    print_header("workload", "now", commit, "share of its CPU")
    for puzzle in PUZZLES:
        if only in (name := f"{puzzle}, start-up"):
            compare(name, ["solve", puzzle], ROOT / "examples" / f"{puzzle}.in", times=4)
        if only in (name := f"{puzzle}, judging a right program"):
            compare(name, ["judge", puzzle, str(solutions(puzzle, "accepted")[0])])
    input, outputs = folder / "input", [folder / "now", folder / "then"]
    for row in (*workloads.usual_shapes(), *workloads.awkward_shapes()):
        if only in (name := f"{row.puzzle}, {row.name}") and not row.to_file:
            input.write_text(row.make())
            for side, output in zip(sides, outputs, strict=True):
                run([*side, "solve", row.puzzle], input, output)
            require_agreement(row.puzzle, input, *outputs)
            compare(name, ["solve", row.puzzle], input)


def commands(folder: Path, commit: str) -> list[list[str]]:
    """The upsolve command of this checkout, and that of the commit."""
    sources = ROOT / "src", _check_out(commit, folder)
    return [[sys.executable, "-c", _START.format(str(source))] for source in sources]


def _check_out(commit: str, folder: Path) -> Path:
    archive = subprocess.check_output(["git", "archive", commit, "src"], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(folder / "release", filter="data")
    compileall.compile_dir(folder / "release", quiet=1)
    return folder / "release" / "src"
