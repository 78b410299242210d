"""Redraw every picture in this folder: python docs/pictures/regenerate.py"""

from pathlib import Path

from upsolve import committee, factory, gardener, pipes, report, showdown
from upsolve.core.files import write_whole
from upsolve.core.puzzle import Result

BOARD = """
    A|-||-A-C|-
    -|B--|--|-|
    D-|-E|-|--F
    |-|||-|||||
    --|-|G|G--|
    ||-|---|-|-
    -|B-E-|-C-|
    D|--|H|-|HF
    |-|--||-|--
    -I-|-|--|I|
"""
CHANCES = "0.62 0.08 0.91 0.35 0.77 0.55 0.2 0.84 0.68 0.47 0.95 0.73 0.58 0.8"
GARDEN = """
    5 13
    1 36 2 35 3 24 4 23 5 22 6 9 7 8 10 11 12 13
    14 15 16 21 17 20 18 19 25 26 27 28 29 34 30 33 31 32
"""
SKILLS = [(0, 3), (0, 7), (4, 7), (4, 1), (6, 1), (1, 0), (5, 0), (2, 2), (2, 5), (7, 4), (8, 4)]


def results() -> dict[str, Result]:
    return {
        "pipes": pipes.solve(pipes.Board(BOARD.split())),
        "showdown": showdown.solve(showdown.Tournament(4, rock=5, paper=6, scissors=5)),
        "committee": committee.solve(committee.Department(CHANCES.split(), seats=8)),
        "gardener": gardener.solve(*gardener.read(GARDEN)),
        "factory": factory.solve(factory.Factory.from_pairs(9, SKILLS)),
    }


if __name__ == "__main__":
    for name, result in results().items():
        write_whole(Path(__file__).with_name(f"{name}.svg"), report.svg(result))
