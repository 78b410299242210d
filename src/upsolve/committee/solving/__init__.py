"""How a committee case is read, solved and printed."""

from upsolve.committee import text
from upsolve.committee.model import Department, Result
from upsolve.committee.solving import methods, solver
from upsolve.core.puzzle import Method, Puzzle

PUZZLE: Puzzle[Department, Result] = Puzzle(
    name="committee",
    title="Red Tape Committee",
    source="Google Code Jam 2016, Round 2, problem B",
    limit="N <= 10^7",
    case_type=Department,
    methods=(
        Method("fast", "bracket the split by its mean, then invert a spectrum", solver.solve),
        Method(
            "search",
            "bisect on the slope of the tie chance, safely on plateaus",
            methods.search,
            limit="N <= 10^6 and K <= 2000",
            fits=lambda case: len(case.chances) <= 10**6 and case.seats <= 2000,
        ),
        Method(
            "scan",
            "fill a table of yes counts for every split",
            methods.scan,
            limit="N <= 10^6 and K <= 400",
            fits=lambda case: len(case.chances) <= 10**6 and case.seats <= 400,
        ),
        Method(
            "brute",
            "try every committee and every vote",
            methods.brute,
            limit="N <= 16",
            fits=lambda case: len(case.chances) <= 16,
        ),
    ),
    header=("N", "K"),
    read_case=text.read_case,
    write_case=text.write_case,
    write_result=text.write_result,
    write_json=text.write_json,
    from_csv="Department(rows, seats=K)",
)
