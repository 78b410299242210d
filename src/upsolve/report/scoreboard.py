"""The page of a class's scores."""

from upsolve.judging import Scoreboard
from upsolve.report.pages import render


def scoreboard_html(board: Scoreboard) -> str:
    """One self-contained page for what ``judging.grade`` returns. Each failure opens on it.

    It has the failing cases only if the class was graded with ``shrink=True``.
    """
    return render("scoreboard.html", board=board, rows=list(enumerate(board.rows, 1)))
