"""Whether an input file keeps to the contest's exact format and limits."""

from upsolve.core.contents import Contents, opened
from upsolve.core.contest import load_contest
from upsolve.core.strict import StrictFile, Violation


def validate(puzzle: str, input: Contents, *, set: str = "large") -> Violation | None:
    """The first rule that the input breaks, or None. One pass, in memory for one line.

    >>> print(validate("showdown", "1\\n4 5 5 6\\n", set="small"))
    line 2, case 1: N must be from 1 to 3, not 4
    """
    contest = load_contest(puzzle)
    limits = contest.set(set)
    with opened(input) as stream:
        try:
            StrictFile(stream).validate(limits, contest.validate_case)
        except Violation as violation:
            return violation
    return None
