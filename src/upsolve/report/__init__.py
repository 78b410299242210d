"""Results in words and pictures, and a judge's verdict as a page.

``text``, ``svg`` and ``html`` take what a puzzle's ``solve`` returns, the ``Unproven`` that it
raises, or the ``Walkthrough`` that ``steps`` gives. A case of any size gives a small string: what
is cropped or summarised has a note.

>>> from upsolve import showdown
>>> print(text(showdown.solve(showdown.Tournament(rounds=1, rock=0, paper=2, scissors=0))))
1 round; 0 rock, 2 paper and 0 scissors: impossible
<BLANKLINE>
2 of the 2 players in round 1 play paper, so two of them must meet and tie.
(R, P, S) would have to be (1, 1, 0), (0, 1, 1) or (1, 0, 1).
<BLANKLINE>
              rock  paper  scissors
     round 1     0      2         0  <- over half play one move
  would work     1      1         0
  would work     0      1         1
  would work     1      0         1
"""

from upsolve.canvas.explainer import Walkthrough, steps
from upsolve.canvas.steps import Step
from upsolve.report.cases import html, svg, text
from upsolve.report.failures import judgement_html, write_report
from upsolve.report.scoreboard import scoreboard_html, write_scoreboard
from upsolve.report.starting import start
from upsolve.report.teaching import (
    editorial,
    editorial_html,
    hints,
    statement,
    statement_html,
    statement_latex,
)

__all__ = [
    "Step",
    "Walkthrough",
    "editorial",
    "editorial_html",
    "hints",
    "html",
    "judgement_html",
    "scoreboard_html",
    "start",
    "statement",
    "statement_html",
    "statement_latex",
    "steps",
    "svg",
    "text",
    "write_report",
    "write_scoreboard",
]
