"""The figures and the worked numbers that the statement and the editorial of showdown call for."""

from functools import reduce
from math import comb

from upsolve.canvas.figure import Figure
from upsolve.canvas.panel import Panel
from upsolve.canvas.sketch import beside
from upsolve.showdown.model import Tournament, count_moves, play
from upsolve.showdown.solving import PUZZLE
from upsolve.showdown.solving.solver import possible_counts
from upsolve.showdown.teaching import draw


def brackets(*lineups: str) -> Figure:
    """Line-ups of at most 16 players, each played out as far as its first tie."""
    return Figure(reduce(beside, map(_rounds, lineups)), list(map(_bracket, lineups)))


def _rounds(lineup: str) -> list[str]:
    playout = play(lineup)
    lines = [
        "".join(move.center(2 << level) for move in players).rstrip()
        for level, players in enumerate(playout.rounds)
    ]
    lines[-1] += "  <- a tie" if playout.tie else "  <- the champion"
    return lines


def _bracket(lineup: str) -> Panel:
    case = Tournament(len(lineup).bit_length() - 1, *count_moves(lineup))
    panel = next(draw.compare(PUZZLE.solve(case), [lineup]))
    panel.title = lineup
    panel.note = "Each match's winner moves up."
    panel.note += " The cross is a tie." if play(lineup).tie else ""
    return panel


def most_lineups(rounds: int) -> int:
    """The most line-ups that a case can have. The most even counts have them."""
    rock, paper, scissors = possible_counts(rounds)[0]
    return comb(rock + paper + scissors, rock) * comb(paper + scissors, paper)


HELPERS = brackets, most_lineups, possible_counts
