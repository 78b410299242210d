"""Cases that are awkward to draw: the smallest, the contest's largest, and the very large."""

import runpy
from functools import cache
from random import Random

from tests.support import ROOT
from upsolve import committee, factory, gardener, judging, pipes, report, showdown
from upsolve.core.contest import load_contest
from upsolve.core.puzzle import load_puzzle
from upsolve.diagnosis.differences import find_difference
from upsolve.judging import Counterexample, Judgement, SetResult, Verdict
from upsolve.judging.verdicts import Timing
from upsolve.showdown.solving.solver import possible_counts


@cache
def from_families(name):
    """A result for the smallest and the contest's largest case of each family."""
    contest = load_contest(name)
    sizes = contest.sizes[0], contest.sets[0].size, contest.sets[-1].size
    cases = [family.make(Random(1), size) for size in sizes for family in contest.families]
    return [contest.puzzle.solve(case) for case in dict.fromkeys(cases)]


@cache
def extremes(name):
    """Results at the edges of what each picture has to fit."""
    return [load_puzzle(name).solve(case) for case in _EXTREMES[name]()]


@cache
def walkthroughs(name):
    """Each method's steps on a few cases of every size, where that is quick."""
    puzzle, quick = load_puzzle(name), {"brute": 36, "scan": 200, "search": 1500}
    results = from_families(name)[::7] + extremes(name)[:-2][:5]
    return [
        report.steps(result.case, method.name)
        for result in results
        for method in puzzle.methods
        if method.fits(result.case)
        if len(puzzle.write_case(result.case)) < quick.get(method.name, 20_000)
    ]


@cache
def documented():
    """The result that each puzzle's page in the docs shows."""
    return runpy.run_path(str(ROOT / "docs" / "pictures" / "regenerate.py"))["results"]()


def failure(name, given, output, verdict=Verdict.WA, stderr="", program="mine.py"):
    """The judgement on a program that printed `output`, with no program run."""
    puzzle = load_puzzle(name)
    results = enumerate(map(puzzle.solve, puzzle.read(given)), 1)
    expected = b"".join(b"".join(puzzle.write_result(*result)) for result in results).decode()
    case, reason, checked = None, verdict.meaning, None
    if verdict == Verdict.WA:
        checked = judging.check(name, given, output)
        case, reason = checked.faults[0]
    difference = find_difference(output.encode(), expected.encode(), checked)
    texts = {"input": given, "output": output, "expected": expected, "stderr": stderr}
    example = Counterexample(
        **texts, reason=reason, case=case, repeats=True, note="", runs=1, difference=difference
    )
    sets = (
        SetResult(name=program, verdict=verdict, reason=reason),
        SetResult(name="b", verdict=None),
    )
    return Judgement(
        puzzle=name, program=program, verdict=verdict, sets=sets, counterexample=example
    )


def loose_failure(puzzle="a-plus-b", **fields):
    """The judgement on a problem that is none of the puzzles, with every optional part."""
    texts = {
        "input": "1 2\n",
        "output": "4\n",
        "expected": "3\n",
        "reason": "expected 3",
        "stderr": "",
    }
    found = {
        "note": "Shrunk in 9 runs.",
        "advice": ("q.cpp:8: a signed overflow",),
        "growth": (Timing(10, 0.25), Timing(20, 2, finished=False)),
        "forecast": "About an hour, as an estimate.",
    }
    example = Counterexample(**texts | found | fields, case=0, repeats=True, runs=9)
    notes = ("No time limit is given, so it is 2 s.",)
    return Judgement(
        puzzle=puzzle, program="q.cpp", verdict=Verdict.WA, counterexample=example, notes=notes
    )


def board(side, letters):
    cells = bytearray(b"-||" * (side * side // 3 + 1))
    for (row, column), letter in letters.items():
        cells[row * side + column] = ord(letter)
    return pipes.Board(cells[top : top + side].decode() for top in range(0, side * side, side))


def garden(rows, columns, turn=0, swap=None):
    """Neighbours in pairs, from courtier `turn` on. Swapping two makes pairs cross."""
    count = 2 * (rows + columns)
    order = [(courtier + turn) % count for courtier in range(count)]
    if swap:
        order[swap[0]], order[swap[1]] = order[swap[1]], order[swap[0]]
    return gardener.Garden(rows, columns, zip(order[::2], order[1::2], strict=True))


def nested_garden(rows, columns, turn=0):
    """Every pair inside the last."""
    count = 2 * (rows + columns)
    pairs = [((one + turn) % count, (turn - 1 - one) % count) for one in range(count // 2)]
    return gardener.Garden(rows, columns, pairs)


def sparse_factory(size, skills):
    rng = Random(size)
    pairs = [(rng.randrange(size), rng.randrange(size)) for _ in range(skills)]
    return factory.Factory.from_pairs(size, pairs)


def _boards():
    yield pipes.Board(["-"])
    yield pipes.Board(["ABA"])
    yield pipes.Board(["A-B", "B|A"])
    yield pipes.Board(["A" + "|" * 99_998 + "A"])
    yield board(3000, {(5, 9): "A", (5, 2900): "A", (40, 1500): "b", (2999, 1500): "b"})
    yield board(3000, {(1700, 9): "A", (1700, 2900): "A", (40, 1500): "b", (2999, 1500): "b"})


def _tournaments():
    for rounds in (1, 4, 12, 4096):
        rock, paper, scissors = possible_counts(rounds)[0]
        yield showdown.Tournament(rounds, rock, paper, scissors)
        moved = min(paper, 2)
        yield showdown.Tournament(rounds, rock + moved, paper - moved, scissors)


def _departments():
    rng = Random(1)
    yield committee.Department([0, 0], 2)
    yield committee.Department([0.01] * 1500 + [0.02] * 1500, 2000)
    yield committee.Department([rng.randrange(101) / 100 for _ in range(200)], 120)
    yield committee.Department([rng.random() for _ in range(150_000)], 110_000)


def _gardens():
    for shape in (1, 1), (10, 10), (1, 100), (100, 1), (3, 33), (25, 4), (10_000, 10_000):
        yield nested_garden(*shape)
    yield garden(2, 100_000, turn=1)
    yield garden(100_000, 2, turn=1)
    yield garden(10, 10, swap=(5, 26))
    yield garden(10_000, 10_000, swap=(15_001, 27_000))
    yield nested_garden(10, 10, turn=5)
    yield nested_garden(10_000, 10_000, turn=15_000)


def _factories():
    yield factory.Factory(["0"])
    yield factory.Factory(["1" * 25] * 24 + ["1" * 24 + "0"])
    yield sparse_factory(25, 22)
    yield sparse_factory(10_000, 3000)


_EXTREMES = {
    "pipes": _boards,
    "showdown": _tournaments,
    "committee": _departments,
    "gardener": _gardens,
    "factory": _factories,
}
