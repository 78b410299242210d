"""Committee's side of the judging contract."""

from upsolve.committee import checker, families, limits, shrinking
from upsolve.committee.chances import MAX_MEMBERS
from upsolve.committee.model import Department
from upsolve.committee.puzzle import PUZZLE
from upsolve.contest import Contest

CONTEST = Contest(
    puzzle=PUZZLE,
    sets=limits.SETS,
    validate_case=limits.validate_case,
    sample=(
        Department([0.9, 0.5, 0.2, 0.6], 2),
        Department([0.1, 0.2, 0.5, 1], 4),
        Department([1, 1, 1], 2),
    ),
    size_means="N",
    sizes=range(2, MAX_MEMBERS + 1),
    families=families.FAMILIES,
    check=checker.check,
    answer_pattern=r" [0-9](\.[0-9]+)?(e-[0-9]+)?",
    tolerance=checker.TOLERANCE,
    tiny=shrinking.tiny,
    smaller=shrinking.smaller,
    weight=shrinking.weight,
)
