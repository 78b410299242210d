"""What it takes to judge a factory program: limits, checker, test families and smaller cases."""

from upsolve.core.contest import Contest
from upsolve.factory.judging import checker, families, limits, shrinking
from upsolve.factory.skills import MAX_MATRIX
from upsolve.factory.solving import PUZZLE

CONTEST = Contest(
    puzzle=PUZZLE,
    sets=limits.SETS,
    validate_case=limits.validate_case,
    size_means="N",
    sizes=range(1, MAX_MATRIX + 1),
    families=families.FAMILIES,
    spoiling_families=(
        "unbalanced",
        "most-subsets",
        "one-large-group",
        "lone-pair-trap",
        "mirror-trap",
        "padding-trap",
        "smallest-partner-trap",
        "distinct-shapes",
        "distinct-shapes-with-fillers",
        "no-opposite-differences",
        "three-partition",
        "weighted-three-partition",
        "few-large-components",
    ),
    extra_families=families.EXTRA_FAMILIES,
    sample_plan=(("safe", 2), ("barely-unsafe", 3), ("unbalanced", 4)),
    check=checker.check,
    answer_pattern=" (0|[1-9][0-9]*)",
    tiny=shrinking.tiny,
    smaller=shrinking.smaller,
    weight=shrinking.weight,
)
