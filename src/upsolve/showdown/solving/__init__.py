"""Showdown's side of the solving contract."""

from upsolve.core.puzzle import Method, Puzzle
from upsolve.showdown import text
from upsolve.showdown.lineup import MAX_SPELLED_ROUNDS
from upsolve.showdown.model import MAX_ROUNDS, Result, Tournament
from upsolve.showdown.solving import methods, solver

PUZZLE: Puzzle[Tournament, Result] = Puzzle(
    name="showdown",
    title="Rather Perplexing Showdown",
    source="Google Code Jam 2016, Round 2, problem A",
    limit=f"N <= {MAX_SPELLED_ROUNDS} to print a line-up, N <= {MAX_ROUNDS} to decide it",
    case_type=Tournament,
    methods=(
        Method("fast", "stream the three blocks that each level has", solver.solve),
        Method(
            "forward",
            "follow the forced counts to the champion",
            methods.forward,
            limit="N <= 22",
            fits=lambda case: case.rounds <= 22,
        ),
        Method(
            "backward",
            "expand each champion and compare counts",
            methods.backward,
            limit="N <= 22",
            fits=lambda case: case.rounds <= 22,
        ),
        Method(
            "brute",
            "try every line-up",
            methods.brute,
            limit="N <= 3",
            fits=lambda case: case.rounds <= 3,
        ),
    ),
    header=text.HEADER,
    read_case=text.read_case,
    write_case=text.write_case,
    write_result=text.write_result,
    write_json=text.write_json,
)
