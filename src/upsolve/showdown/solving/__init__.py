"""The methods that solve showdown, and the record that lists them with the file format."""

from upsolve.core.puzzle import Method, Puzzle
from upsolve.showdown import text
from upsolve.showdown.lineup import MAX_SPELLED_ROUNDS
from upsolve.showdown.model import MAX_ROUNDS, Result, Tournament
from upsolve.showdown.solving import methods, solver


def _up_to(rounds: int, method: Method) -> Method:
    return method._replace(limit=f"N <= {rounds}", fits=lambda case: case.rounds <= rounds)


PUZZLE: Puzzle[Tournament, Result] = Puzzle(
    name="showdown",
    title="Rather Perplexing Showdown",
    source="Google Code Jam 2016, Round 2, problem A",
    limit=f"N <= {MAX_SPELLED_ROUNDS} to print a line-up, N <= {MAX_ROUNDS} to decide it",
    case_type=Tournament,
    methods=(
        Method("fast", "stream the three blocks that each level has", solver.solve),
        _up_to(22, Method("forward", "follow the forced counts to the champion", methods.forward)),
        _up_to(22, Method("backward", "expand each champion and compare counts", methods.backward)),
        _up_to(3, Method("brute", "try every line-up", methods.brute)),
    ),
    header=text.HEADER,
    read_case=text.read_case,
    write_case=text.write_case,
    write_result=text.write_result,
    write_json=text.write_json,
    from_csv="Tournament(*map(int, next(rows)))",
)
