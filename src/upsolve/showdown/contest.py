"""Showdown's side of the judging contract."""

from upsolve.contest import Contest
from upsolve.showdown import checker, families, limits, shrinking
from upsolve.showdown.model import MAX_ROUNDS, Tournament
from upsolve.showdown.puzzle import PUZZLE

CONTEST = Contest(
    puzzle=PUZZLE,
    sets=limits.SETS,
    validate_case=limits.validate_case,
    sample=(Tournament(1, 0, 1, 1), Tournament(2, 0, 2, 2), Tournament(2, 2, 1, 1)),
    size_means="N",
    sizes=range(1, MAX_ROUNDS + 1),
    families=families.FAMILIES,
    check=checker.check,
    answer_pattern=" (IMPOSSIBLE|[PRS]+)",
    tiny=shrinking.tiny,
    smaller=shrinking.smaller,
    weight=shrinking.weight,
)
