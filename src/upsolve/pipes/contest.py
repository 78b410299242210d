"""Pipes' side of the judging contract."""

from math import isqrt

from upsolve.contest import Contest
from upsolve.pipes import checker, families, limits, shrinking
from upsolve.pipes.board import MAX_CELLS, Board
from upsolve.pipes.puzzle import PUZZLE

CONTEST = Contest(
    puzzle=PUZZLE,
    sets=limits.SETS,
    validate_case=limits.validate_case,
    sample=(
        Board(["A|-A", "b||-", "--|-", "b-||"]),
        Board(["-x-", "Y|Y", "|x|"]),
        Board(["QQ|"]),
    ),
    size_means="the longer side",
    sizes=range(1, isqrt(MAX_CELLS) + 1),
    families=families.FAMILIES,
    labelled=False,
    check=checker.check,
    answer_pattern="F|0|[1-9][0-9]*",
    tiny=shrinking.tiny,
    smaller=shrinking.smaller,
    weight=shrinking.weight,
)
