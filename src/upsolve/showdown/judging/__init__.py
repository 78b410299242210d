"""The record of what the judge needs for showdown: limits, tests, checker and smaller cases."""

from upsolve.core.contest import Contest
from upsolve.showdown.judging import checker, families, limits, shrinking
from upsolve.showdown.model import MAX_ROUNDS
from upsolve.showdown.solving import PUZZLE

CONTEST = Contest(
    puzzle=PUZZLE,
    sets=limits.SETS,
    validate_case=limits.validate_case,
    size_means="N",
    sizes=range(1, MAX_ROUNDS + 1),
    families=families.FAMILIES,
    spoiling_families=("first-lineup", "second-lineup", "third-lineup"),
    sample_plan=(("second-lineup", 1), ("missing-move", 2), ("third-lineup", 2)),
    check=checker.check,
    answer_pattern=" (IMPOSSIBLE|[PRS]+)",
    tiny=shrinking.tiny,
    smaller=shrinking.smaller,
    weight=shrinking.weight,
)
