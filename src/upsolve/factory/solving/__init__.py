"""The factory's methods, and the record through which generic code solves it."""

from upsolve.core.puzzle import Method, Puzzle
from upsolve.factory import text
from upsolve.factory.model import Factory, Result
from upsolve.factory.solving import methods, solver

PUZZLE: Puzzle[Factory, Result] = Puzzle(
    name="factory",
    title="Freeform Factory",
    source="Google Code Jam 2016, Round 2, problem D",
    limit="N <= 10^4 as a matrix, N <= 10^6 as pairs in the library; 60 s by default",
    case_type=Factory,
    methods=(
        Method("fast", "search or columns, whichever suits the case", solver.fast, timed=True),
        Method("search", "memoised search over minimal groups", solver.search, timed=True),
        Method("columns", "column generation with HiGHS", solver.columns, timed=True),
        Method(
            "subsets",
            "dynamic programming over subsets of components",
            methods.subsets,
            limit=f"N <= {methods.MAX_SUBSETS_SIZE} and at most {methods.MAX_SUBSETS} subsets",
            fits=methods.subsets_fit,
        ),
        Method(
            "brute",
            "try every set of lessons on every day",
            methods.brute,
            limit=f"N <= {methods.MAX_BRUTE_SIZE}",
            fits=lambda case: case.size <= methods.MAX_BRUTE_SIZE,
        ),
    ),
    header=text.HEADER,
    read_case=text.read_case,
    write_case=text.write_case,
    write_result=text.write_result,
    write_json=text.write_json,
    from_csv="Factory(rows)",
)
