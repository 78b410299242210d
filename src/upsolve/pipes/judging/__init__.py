"""The record of what the judge needs for pipes: limits, tests, checker and smaller boards."""

from math import isqrt

from upsolve.core.contest import Contest
from upsolve.pipes.board import MAX_CELLS
from upsolve.pipes.judging import checker, families, limits, shrinking
from upsolve.pipes.solving import PUZZLE

CONTEST = Contest(
    puzzle=PUZZLE,
    sets=limits.SETS,
    validate_case=limits.validate_case,
    size_means="the longer side",
    sizes=range(1, isqrt(MAX_CELLS) + 1),
    families=families.FAMILIES,
    spoiling_families=("misaligned", "blocked", "crossing"),
    sample_plan=(("near-miss", 4), ("single-line", 4), ("crossing", 3)),
    labelled=False,
    check=checker.check,
    answer_pattern="F|0|[1-9][0-9]*",
    tiny=shrinking.tiny,
    smaller=shrinking.smaller,
    weight=shrinking.weight,
)
