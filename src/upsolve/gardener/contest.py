"""The gardener's side of the judging contract."""

from math import isqrt

from upsolve.contest import Contest
from upsolve.gardener import checker, families, limits, shrinking
from upsolve.gardener.model import MAX_CELLS, Garden
from upsolve.gardener.puzzle import PUZZLE

CONTEST = Contest(
    puzzle=PUZZLE,
    sets=limits.SETS,
    validate_case=limits.validate_case,
    sample=(
        Garden(1, 2, [(0, 5), (1, 4), (2, 3)]),
        Garden(3, 4, [(0, 13), (1, 10), (2, 3), (4, 9), (5, 6), (7, 8), (11, 12)]),
        Garden(1, 2, [(0, 3), (1, 4), (2, 5)]),
        Garden(2, 2, [(0, 1), (2, 7), (3, 6), (4, 5)]),
    ),
    size_means="the side: R*C is at most its square",
    sizes=range(1, isqrt(MAX_CELLS) + 1),
    families=families.FAMILIES,
    check=checker.check,
    answer_pattern=r"\nIMPOSSIBLE|(\n[/\\]+)+",
    tiny=shrinking.tiny,
    smaller=shrinking.smaller,
    weight=shrinking.weight,
)
