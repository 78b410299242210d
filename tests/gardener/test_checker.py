"""The checker's reasons, and the stand-alone validator's verdicts."""

import subprocess
import sys
from itertools import product
from random import Random

import pytest

from tests.gardener import oracle
from tests.support import ROOT, check_answer
from upsolve.core.contest import WrongAnswer
from upsolve.gardener import Garden, solve, write
from upsolve.gardener.judging import CONTEST
from upsolve.gardener.judging.package import output_validator

POSSIBLE = Garden(2, 2, [(2, 3), (0, 7), (1, 6), (4, 5)])
CROSSED = Garden(1, 1, [(0, 2), (1, 3)])


def fault(case, lines):
    try:
        check_answer(CONTEST, case, lines)
    except WrongAnswer as wrong:
        return str(wrong)
    return None


@pytest.mark.parametrize(("rows", "columns"), [(1, 3), (2, 2), (3, 2)])
def test_exactly_the_mazes_that_join_the_pairs_are_accepted(rows, columns):
    mazes = list(product(map("".join, product("/\\", repeat=columns)), repeat=rows))
    for pairs in oracle.nested_pairings(0, 2 * (rows + columns)):
        case = Garden(rows, columns, pairs)
        order = [courtier + 1 for pair in pairs for courtier in pair]
        right = [maze for maze in mazes if oracle.joined(maze) == pairs]
        assert [maze for maze in mazes if not fault(case, ["", *maze])] == right
        assert [
            m for m in mazes if not output_validator.find_fault(rows, columns, order, m)
        ] == right
        assert bool(fault(case, ["", "IMPOSSIBLE"])) == bool(right)


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        (["", "//", "//"], "courtier 3 reaches 6, not 4"),
        (["", "IMPOSSIBLE"], "it is possible: the maze with rows // /\\ joins every pair"),
        (["//", "/\\"], "'Case #x:' must be alone on its line, but '//' follows it"),
        (["IMPOSSIBLE"], "'Case #x:' must be alone on its line, but 'IMPOSSIBLE' follows it"),
        ([""], "expected IMPOSSIBLE or a maze below 'Case #x:', found nothing"),
        (["", "None"], "expected IMPOSSIBLE or a row of / and \\, found 'None'"),
        (["", "IMPOSSIBLE", "//"], "IMPOSSIBLE is a whole answer, but '//' follows it"),
        (["", "//"], "the maze has 1 row, not 2"),
        (["", "//", "/\\", "done"], "the maze has 3 rows, not 2"),
        (["", "//", "/\\/"], "row 2 has 3 hedges, not 2"),
        (["", "/ /", "/ \\"], "row 1 has ' ' in column 2, but a hedge is / or \\"),
        (["", "//", "/\x1b"], "row 2 has '\\x1b' in column 2, but a hedge is / or \\"),
    ],
)
def test_reasons(lines, reason):
    assert fault(POSSIBLE, lines) == reason


def test_a_maze_for_an_impossible_garden_is_told_the_answer_but_not_why():
    assert fault(CROSSED, ["", "/"]) == "courtier 1 reaches 4, not 3; the answer is IMPOSSIBLE"


def test_a_large_maze_with_one_wrong_hedge():
    case = CONTEST.family("long-paths").make(Random(0), 601)
    maze = list(solve(case).answer)
    assert fault(case, ["", *maze]) is None
    assert fault(case, ["", "IMPOSSIBLE"]).startswith("it is possible: there is a maze")
    maze[300] = maze[300][:77] + {"/": "\\", "\\": "/"}[maze[300][77]] + maze[300][78:]
    assert " reaches " in fault(case, ["", *maze])


RIGHT = b"Case #1:\n//\n/\\\nCase #2:\nIMPOSSIBLE\n"


@pytest.mark.parametrize(
    ("output", "message"),
    [
        (RIGHT, None),
        (
            b"\xef\xbb\xbf\r\n  " + RIGHT.replace(b"\n", b" \r\n\r\n\t").replace(b"Case", b"cASE"),
            None,
        ),
        (RIGHT.rstrip(), None),
        (b"", "the number of answers is 0, not 2"),
        (RIGHT + b"Case #3:\n/\n", "the number of answers is 3, not 2"),
        (RIGHT.replace(b"#2", b"#3"), "expected 'Case #2:', found 'Case #3:'"),
        (RIGHT.replace(b":\nI", b": I"), "expected 'Case #2:', found 'Case #2: IMPOSSIBLE'"),
        (b"\xff\0\n" + RIGHT, "expected 'Case #1:', found '\\ufffd\\x00'"),
        (RIGHT + b"done\n", "case 2: expected a 1x1 maze of / and \\"),
        (RIGHT.replace(b"\\", b"/"), "case 1: courtier 3 reaches 6, not 4"),
        (RIGHT.replace(b"//\n/\\", b"IMPOSSIBLE"), "case 1: it is possible"),
        (RIGHT.replace(b"//\n/\\", b"Impossible"), "case 1: it is possible"),
        (RIGHT.replace(b"IMPOSSIBLE", b"/"), "case 2: courtier 1 reaches 4, not 3"),
    ],
)
def test_the_stand_alone_validator(output, message, tmp_path):
    (tmp_path / "in").write_text(write([POSSIBLE, CROSSED]))
    (tmp_path / "ans").write_bytes(RIGHT)
    script = ROOT / "src/upsolve/gardener/judging/package/output_validator.py"
    command = [sys.executable, "-I", "-S", script, "in", "ans", "."]
    done = subprocess.run(command, input=output, cwd=tmp_path)
    assert done.returncode == (43 if message else 42)
    if message:
        assert (tmp_path / "judgemessage.txt").read_text() == message + "\n"
