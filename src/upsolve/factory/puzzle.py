"""Factory's side of the solving contract."""

from upsolve.factory import methods, solver, text
from upsolve.factory.model import MAX_SPARSE, Factory, Result
from upsolve.factory.skills import MAX_MATRIX
from upsolve.puzzle import Method, Puzzle

PUZZLE: Puzzle[Factory, Result] = Puzzle(
    name="factory",
    title="Freeform Factory",
    source="Google Code Jam 2016, Round 2, problem D",
    limit=f"N <= {MAX_MATRIX} as a matrix, N <= {MAX_SPARSE} as skill pairs in the library",
    methods=(
        Method("fast", "search or columns, whichever suits the case", solver.solve, timed=True),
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
)
