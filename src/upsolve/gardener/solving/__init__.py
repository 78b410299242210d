"""What it takes to solve a garden: the methods, their limits and the contest format."""

from upsolve.core.puzzle import Method, Puzzle
from upsolve.gardener import text
from upsolve.gardener.model import Garden, Result
from upsolve.gardener.solving import methods, solver

PUZZLE: Puzzle[Garden, Result] = Puzzle(
    name="gardener",
    title="The Gardener of Seville",
    source="Google Code Jam 2016, Round 2, problem C",
    limit="R*C <= 10^9 and R+C <= 2*10^6",
    case_type=Garden,
    methods=(
        Method("fast", "a closed form in the nesting depths, row by row", solver.solve),
        Method(
            "walk",
            "join the nearest pairs first, hugging the earlier paths",
            methods.walk,
            limit="R*C <= 4*10^6",
            fits=lambda case: case.rows * case.columns <= 4_000_000,
        ),
        Method(
            "brute",
            "try every maze",
            methods.brute,
            limit="R*C <= 16",
            fits=lambda case: case.rows * case.columns <= 16,
        ),
    ),
    header=text.HEADER,
    read_case=text.read_case,
    write_case=text.write_case,
    write_result=text.write_result,
    write_json=text.write_json,
    from_csv="Garden(R, C, rows)",
)
