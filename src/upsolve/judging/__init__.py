"""Generate tests, validate inputs, check outputs, and judge programs.

Puzzles go by name here. Files are paths, and contents are ``str`` or ``bytes``.

>>> print(check("showdown", "1\\n2 1 1 2\\n", "Case #1: RSPS\\n"))
case 1: valid, but PSRS comes earlier
>>> validate("showdown", generate("showdown", seed=7), set="small") is None
True
"""

from upsolve.core.strict import Violation
from upsolve.judging.grading import grade
from upsolve.judging.grading.scoreboard import Cell, Row, Scoreboard
from upsolve.judging.options import Options
from upsolve.judging.session import Session, judge, stress
from upsolve.judging.verdicts import Counterexample, Judgement, SetResult, Timing, Verdict
from upsolve.problems.builtin.checking import check, validate
from upsolve.problems.builtin.generation import generate
from upsolve.problems.interface import Checked, Fault

__all__ = [
    "Cell",
    "Checked",
    "Counterexample",
    "Fault",
    "Judgement",
    "Options",
    "Row",
    "Scoreboard",
    "Session",
    "SetResult",
    "Timing",
    "Verdict",
    "Violation",
    "check",
    "generate",
    "grade",
    "judge",
    "stress",
    "validate",
]
