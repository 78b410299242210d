"""The methods that solve pipes, and the record that lists them with the file format."""

from upsolve.core.puzzle import Method, Puzzle
from upsolve.pipes import text
from upsolve.pipes.board import Board
from upsolve.pipes.model import Result
from upsolve.pipes.solving import methods, solver

PUZZLE: Puzzle[Board, Result] = Puzzle(
    name="pipes",
    title="Hey Gamers",
    source="Codeforces Gym 102687, problem A",
    limit="R*C <= 2*10^8",
    case_type=Board,
    methods=(
        Method("fast", "test routes as segments, and count with slices", solver.solve),
        Method(
            "grid",
            "mark what each route forces on each cell",
            methods.grid,
            limit="R*C <= 10^7",
            fits=lambda board: len(board.cells) <= 10**7,
        ),
        Method(
            "brute",
            "try every set of clicks",
            methods.brute,
            limit="at most 20 pipes",
            fits=lambda board: len(board.cells) - sum(map(len, board.ends.values())) <= 20,
        ),
    ),
    header=text.HEADER,
    read_case=text.read_case,
    skim_case=text.skim_case,
    write_case=text.write_case,
    write_result=text.write_result,
    write_json=text.write_json,
    from_csv="Board(rows)",
)
