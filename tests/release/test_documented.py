"""The commands, flags, exit codes, JSON keys and library names that the user docs have shown."""

import csv
import json
import pickle
import re
import shlex
from operator import attrgetter
from pathlib import Path

import pytest

import upsolve as library
from tests.support import solutions, upsolve
from upsolve import committee, factory, gardener, judging, pipes, report, showdown

FILES = {
    "one.in": "1\n2 1 1 2\n",
    "tie.in": "1\n2 2 0 2\n",
    "bad.in": "1\nx\n",
    "right.out": "Case #1: PSRS\n",
    "wrong.out": "Case #1: RSPS\n",
    "pipes.in": "4\n1 3\nA|A\n2 2\nA-\n-A\n1 4\nABAB\n3 3\n-A-\nB-B\n-A-\n",
    "committee.in": "1\n2 2\n0.5 0.5\n",
    "gardener.in": "3\n1 2\n1 6 2 5 3 4\n1 2\n1 4 2 5 3 6\n2 2\n1 2 3 8 4 7 5 6\n",
    "factory.in": "1\n2\n11\n01\n",
    "broken.py": "oops oops (\n",
    "data/1.in": "1\n2 1 1 2\n",
    # These make a problem of the user's own, which is to double a number.
    "double/1.in": "7\n",
    "double/1.ans": "14\n",
    "gen.py": "import sys\nprint(int(sys.argv[-1]) % 100 + 3)\n",
    "right.py": "print(2 * int(input()))\n",
    "wrong.py": "print(2 + int(input()))\n",
    "named.py": "open('b.txt', 'w').write(str(2 * int(open('a.txt').read())))\n",
    "valid.py": "assert int(input()) >= 0\n",
    "same.py": "import sys\nassert open(sys.argv[2]).read() == open(sys.argv[3]).read()\n",
    "class/ann/double.py": "print(2 * int(input()))\n",
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


JUDGING = """--set --seed --data --time-limit --memory-limit --no-early --json --language --flags
    --sanitize --input-file --output-file --reference --validator --checker --tolerance
    --shrink-seconds --no-shrink --save --report"""
FLAGS = {
    "list": "--spoilers",
    "statement": "-o",
    "start": "--language",
    "hint": "",
    "editorial": "-o",
    "solve": "--json --time-limit",
    "explain": "--case --method -o --time-limit",
    "check": "--json",
    "validate": "--set",
    "gen": "--seed --set --size",
    "judge": JUDGING,
    "stress": f"{JUDGING} --seconds --gen",
    "languages": "--json",
    "export": "--format --zip --scoring --seed",
    "grade": "-o --json --seed --set --time-limit --memory-limit",
}


@pytest.mark.parametrize("command", FLAGS)
def test_flags(command):
    offered = re.findall(r"-[\w-]+", upsolve(command, "--help").stdout)
    assert [flag for flag in FLAGS[command].split() if flag not in offered] == []


TOOLS = "--reference right.py --validator valid.py --checker same.py"
EXIT_CODES = {
    "list showdown --spoilers": 0,
    "start showdown mine --language cpp": 0,
    "hint showdown 2": 0,
    "solve showdown tie.in": 0,
    "solve showdown bad.in": 2,
    "solve showdown absent.in": 2,
    "explain showdown one.in --case 1 --method backward -o one.svg": 0,
    "check showdown one.in right.out": 0,
    "check showdown one.in right.out wrong.out": 2,
    "validate showdown one.in --set small": 0,
    "validate showdown bad.in": 1,
    "export showdown package --zip --format 2025-09": 0,
    "export showdown data": 2,
    "judge showdown absent.py": 2,
    "judge double named.py --input-file a.txt --output-file b.txt --tolerance 1e-6": 0,
    f"judge double wrong.py {TOOLS} --no-shrink --save failures --report failure.html": 1,
    "stress right.py --gen gen.py --reference right.py --seconds 0.2": 0,
    "stress right.py --gen broken.py --reference right.py": 2,
}


@pytest.mark.parametrize(("command", "code"), EXIT_CODES.items())
def test_exit_codes(command, code):
    done = upsolve(*shlex.split(command))
    assert done.returncode == code, done.stdout + done.stderr


def misfits(value, shape, path=""):
    """Each place where a JSON value lacks a key of the shape, or has another type or value."""
    if isinstance(shape, dict) and isinstance(value, dict):
        for key, part in shape.items():
            yield from misfits(value.get(key, ...), part, f"{path}.{key}")
    elif isinstance(shape, list) and isinstance(value, list) and value:
        for item in value:
            yield from misfits(item, shape[0], f"{path}[]")
    elif not (isinstance(value, shape) if isinstance(shape, type | tuple) else value == shape):
        yield f"{path} is {'missing' if value is ... else repr(value)}"


def solved(answer, **witness):
    return {"case": int, "answer": answer, "witness": witness}


def impossible(kind, **facts):
    reason = {"kind": kind, "message": str, **facts}
    return {"case": int, "answer": None, "witness": None, "reason": reason}


def judged(verdict, **more):
    return {"puzzle": str, "program": str, "verdict": verdict, "points": NUMBER, **more}


NUMBER = (int, float)
ROUTE = {"letter": str, "ends": [[int]]}
PLAN = {"groups": [{"workers": [int], "machines": [int]}], "lessons": [[int]]}
SET = {"name": str, "verdict": (str, type(None)), "cases": int, "reason": str, "stderr": str}
SET |= dict.fromkeys(["seconds", "memory_mb", "points", "max_points"], NUMBER)
FAILURE = dict.fromkeys(["input", "output", "expected", "reason", "stderr", "note"], str)
FAILURE |= {"case": int, "repeats": bool, "runs": int, "validated": bool, "advice": list}

# Each command has its exit code, and then the shape of each line that it prints.
JSON = {
    "solve pipes pipes.in --json": (
        0,
        solved(1, clicks=[[int]]),
        impossible("misaligned", **ROUTE),
        impossible("blocked", **ROUTE, blocker=str, cell=[int]),
        impossible("crossing", pairs=[ROUTE], cell=[int]),
    ),
    "solve showdown one.in --json": (0, solved("PSRS", champion="R", rounds=[[int]])),
    "solve showdown tie.in --json": (
        0,
        impossible("forced-tie", round=int, move=str, counts=[int], possible=[[int]]),
    ),
    "solve committee committee.in --json": (0, solved(0.5, members=[int], log10=float, split=int)),
    "solve gardener gardener.in --json": (
        0,
        solved([str]),
        impossible("crossing", pairs=[[int]]),
        impossible("overfull-line", direction=str, between=[int], room=int, pairs=[[int]]),
    ),
    "solve factory factory.in --json": (0, solved(1, **PLAN)),
    "check showdown one.in wrong.out --json": (
        1,
        {"verdict": "WA", "cases": 1, "faults": [{"case": 1, "reason": str}]},
    ),
    "judge showdown --data data --json -- cat right.out": (0, judged("AC", sets=[SET])),
    "judge showdown --data data --json -- cat wrong.out": (
        1,
        judged("WA", sets=[SET], counterexample=FAILURE),
    ),
    "judge showdown broken.py --seed 5 --json": (1, judged("CE", compiler_errors=str, seed=5)),
    "judge double right.py --json": (0, judged("AC", notes=[str])),
    "stress showdown --seed 1 --json -- cat wrong.out": (
        1,
        judged("WA", sets=[SET], counterexample=FAILURE, seed=1),
    ),
    "languages --json": (0, {"languages": list, "user_file": str, "cache": str}),
}


def assert_prints(words, code, *shapes):
    done = upsolve(*words)
    assert done.returncode == code, done.stdout + done.stderr
    for line, shape in zip(done.stdout.splitlines(), shapes, strict=True):
        assert list(misfits(json.loads(line), shape)) == []


@pytest.mark.parametrize("command", JSON)
def test_json(command):
    assert_prints(command.split(), *JSON[command])


def test_an_unproven_factory():
    hard = judging.generate("factory", size=600, family="distinct-shapes", cases=1)
    Path("hard.in").write_text(hard)
    shape = solved(None, **PLAN) | {"proven": False, "best": int, "lower_bound": int}
    assert_prints(["solve", "factory", "hard.in", "--time-limit", "1e-9", "--json"], 3, shape)
    with pytest.raises(library.Unproven) as raised:
        factory.solve(*factory.read(hard), time_limit=1e-9)
    unproven = pickle.loads(pickle.dumps(raised.value))
    assert unproven.lower_bound < unproven.best.answer


@pytest.mark.shortcuts("fast_clock")
def test_the_json_of_a_slow_program():
    (slow,) = solutions("showdown", "time_limit_exceeded")
    growth = [{"size": int, "seconds": NUMBER, "finished": bool}]
    shape = judged("TLE", counterexample={"growth": growth, "forecast": str})
    words = ["judge", "showdown", slow, "--set", "large", "--time-limit", 0.5, "--json"]
    assert_prints(words, 1, shape)


METHODS = {
    pipes: "fast grid brute",
    showdown: "fast forward backward brute",
    committee: "fast search scan brute",
    gardener: "fast walk brute",
    factory: "fast search columns subsets brute",
}


@pytest.mark.parametrize("puzzle", METHODS, ids=attrgetter("__name__"))
def test_what_every_puzzle_has(puzzle):
    name = puzzle.__name__.removeprefix("upsolve.")
    case = puzzle.read(Path("one.in" if puzzle is showdown else f"{name}.in"))[0]
    assert puzzle.read(puzzle.write([case])) == [case]
    for method in METHODS[puzzle].split():
        assert puzzle.solve(case, method=method).answer


def test_errors():
    with pytest.raises(library.InputError) as raised:
        showdown.read(b"1\n5000 1 1 1\n")
    assert isinstance(error := raised.value, library.LimitError)
    assert (error.line, error.case, type(error.cause)) == (2, 1, str)


def test_pipes():
    board = pipes.Board(["A|-A", "b||-", "--|-", "b-||"])
    assert list(pipes.solve(board).clicks()) == [(0, 1), (2, 0)]
    assert attrgetter("letter", "start", "end")(pipes.routes(board)[1]) == ("b", (1, 0), (3, 0))
    reason = pipes.solve(pipes.Board(["ABAB"])).reason
    assert (reason.route.letter, reason.blocker, reason.cell) == ("A", "B", (0, 1))


def test_showdown():
    case = showdown.Tournament(rounds=2, rock=1, paper=1, scissors=2)
    assert showdown.solve(case).lineup[:4] == showdown.order("RSSP") == "PSRS"
    assert showdown.player_at(case, 2) == "R"
    assert attrgetter("round", "players")(showdown.play("PRRP").tie) == (1, (0, 3))


def test_committee():
    case = committee.Department({"Ada": 1, "Bo": 0.5, "Cy": 0}, seats=2)
    result = committee.solve(case)
    assert (result.answer, result.chance, result.log10, result.split) == (1, 1, 0, 1)
    assert (result.members, result.names, case.names[1]) == ((0, 2), ("Ada", "Cy"), "Bo")
    chosen = case.chances.take(result.members)
    assert (committee.tie_chance(chosen), committee.log10_tie_chance(chosen)) == (1, 0)
    assert list(committee.yes_distribution(chosen)) == [0, 1, 0]
    assert list(committee.tie_curve(case, splits=[1], log10=True)) == [0]


def test_gardener():
    garden = gardener.Garden(rows=2, columns=2, pairs=[(0, 7), (1, 6), (2, 3), (4, 5)])
    maze = gardener.solve(garden).maze
    for method in ("auto", "beam", "triangles", "tiles"):
        assert gardener.trace(maze, method=method) == garden.partners
    assert gardener.path(maze, 1) == ((0, 1), (0, 0), (1, 0))
    reason = gardener.solve(gardener.Garden(1, 2, [(0, 1), (2, 5), (3, 4)])).reason
    assert (reason.direction, reason.line, reason.room, len(reason.pairs)) == ("vertical", 1, 1, 3)


def test_factory():
    rows = csv.reader(["name,lathe,drill", "Ann,1,1", "Bo,0,1"])
    case = factory.Factory(["11", "01"], workers=["Ann", "Bo"], machines=["lathe", "drill"])
    assert case == factory.Factory(rows) == factory.Factory.from_pairs(2, case.pairs())
    assert (case.size, case.skill_count, case.rows, case.knows(1, 0)) == (2, 3, ("11", "01"), False)
    assert (case.workers[1], case.machines[1]) == ("Bo", "drill")
    day = factory.bad_day(case)
    assert (day.choices, day.stuck, day.idle) == (((0, 1),), (1,), (0,))
    result = factory.solve(case)
    assert list(result.groups) == factory.components(case)
    assert (len(result.grouping), len(result.named_groups)) == (1, 1)
    assert list(result.named_lessons()) == [("Bo", "lathe")]
    assert factory.is_safe(case.taught(result.lessons()))


def test_report():
    walkthrough = report.steps(showdown.Tournament(2, 1, 1, 2), method="backward", time_limit=60)
    result, step = walkthrough.outcome, walkthrough.steps[1]
    assert all([walkthrough.method, step.words, step.sketch, walkthrough._repr_svg_()])
    assert "PSRS" in report.text(result)
    assert "<svg" in report.svg(result)
    assert "one.in" in report.html([result], source="one.in", first=0)
    for text in ("statement", "editorial", "statement_html", "editorial_html", "hints"):
        assert getattr(report, text)("showdown")
    assert report.statement_latex("showdown", scoring=False)
    assert report.start("showdown", "mine", language="python")


def test_check_validate_and_generate():
    assert judging.check("showdown", Path("one.in"), FILES["right.out"])
    assert not judging.check("showdown", FILES["one.in"], Path("wrong.out"))
    text = judging.generate("showdown", seed=1, set="large", size=4)
    assert judging.validate("showdown", text, set="large") is None
    assert judging.validate("showdown", text, set="small") is not None


def test_judge():
    limits = {"time_limit": 5, "memory_limit": 512, "early": False, "shrink_seconds": 0.1}
    judgement = judging.judge("showdown", lambda text: 1 // 0, set="sample", seed=1, **limits)
    assert (judgement.verdict, judgement.ok) == ("RTE", False)
    assert "ZeroDivisionError" in judgement.counterexample.reason
    assert showdown.read(judgement.counterexample.input)
    assert "RTE" in report.judgement_html(judgement)
    files = {"input_file": "a.txt", "output_file": "b.txt"}
    building = {"language": "py", "flags": "-B", "sanitize": False}
    assert judging.judge("double", "named.py", data="double", tolerance=0.1, **files, **building).ok


def test_stress():
    judgement = judging.stress(
        None,
        lambda text: int(text) ** 2 % 100,
        gen=lambda seed: f"{seed}\n",
        reference=lambda text: int(text) ** 2,
        validator=lambda text: int(text) >= 0,
        checker=lambda text, output, answer: output.split() == answer.split(),
        seed=10,
        seconds=5,
        shrink=False,
    )
    assert (judgement.verdict, judgement.counterexample.input) == ("WA", "10\n")
    assert judgement.sets[0].reason.startswith("seed 10")


def test_grade():
    board = judging.grade(["double"], "class", set="tests", time_limit=5, memory_limit=512)
    assert isinstance(board, judging.Scoreboard)
    assert "ann" in report.scoreboard_html(board)
