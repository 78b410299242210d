"""What the judge needs of committee: its sets, test families, checker and smaller cases."""

from upsolve.committee.chances import MAX_MEMBERS
from upsolve.committee.judging import checker, families, limits, shrinking
from upsolve.committee.solving import PUZZLE
from upsolve.core.contest import Contest

CONTEST = Contest(
    puzzle=PUZZLE,
    sets=limits.SETS,
    validate_case=limits.validate_case,
    size_means="N",
    sizes=range(2, MAX_MEMBERS + 1),
    families=families.FAMILIES,
    spoiling_families=("lowest-only", "highest-only", "one-from-an-end", "plateau"),
    sample_plan=(("two-seats", 4), ("everyone", 4), ("barely-impossible", 3)),
    check=checker.check,
    answer_pattern=r" [0-9](\.[0-9]+)?(e-[0-9]+)?",
    tolerance=checker.TOLERANCE,
    tiny=shrinking.tiny,
    smaller=shrinking.smaller,
    weight=shrinking.weight,
)
