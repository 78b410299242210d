"""What it takes to judge a program on gardens: the limits, tests, checker and smaller cases."""

from math import isqrt

from upsolve.core.contest import Contest
from upsolve.gardener.judging import checker, families, limits, shrinking
from upsolve.gardener.model import MAX_CELLS
from upsolve.gardener.solving import PUZZLE

CONTEST = Contest(
    puzzle=PUZZLE,
    sets=limits.SETS,
    validate_case=limits.validate_case,
    size_means="the side: R*C is at most its square",
    sizes=range(1, isqrt(MAX_CELLS) + 1),
    families=families.FAMILIES,
    spoiling_families=("full-lines", "one-crossing", "uncrossed"),
    sample_plan=(
        ("short-paths", 1),
        ("single-lane", 2),
        ("barely-possible", 3),
        ("one-crossing", 2),
    ),
    check=checker.check,
    answer_pattern=r"\nIMPOSSIBLE|(\n[/\\]+)+",
    tiny=shrinking.tiny,
    smaller=shrinking.smaller,
    weight=shrinking.weight,
)
