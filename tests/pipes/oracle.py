"""Small boards, and a verifier that shares no code with the solvers."""

from itertools import product

from hypothesis import strategies as st

from upsolve.pipes import Board


def board(cells, width):
    return Board(["".join(cells[i : i + width]) for i in range(0, len(cells), width)])


def exhaustive():
    """Every board of up to six cells with at most two letters, lone ones included."""
    return [
        board(cells, width)
        for height, width in [(1, 1), (1, 5), (4, 1), (2, 2), (2, 3), (3, 2)]
        for cells in product("-|Aa", repeat=height * width)
        if cells.count("a") <= cells.count("A") <= 2
    ]


@st.composite
def cases(draw):
    height, width = draw(st.sampled_from([(3, 3), (3, 4), (4, 3), (2, 5), (6, 6), (5, 9)]))
    cells = draw(st.lists(st.sampled_from("-|"), min_size=height * width, max_size=height * width))
    for letter in "AaZ"[: draw(st.integers(1, 3))]:
        row, column = draw(st.integers(0, height - 1)), draw(st.integers(0, width - 1))
        cells[row * width + column] = letter
        if draw(st.booleans()):
            row = draw(st.integers(0, height - 1))
        else:
            column = draw(st.integers(0, width - 1))
        cells[row * width + column] = letter
    return board(cells, width)


def same_answer(one, other):
    return one == other


def between(one, other):
    """The cells strictly between two cells of one row or column, or None."""
    (top, left), (bottom, right) = sorted([one, other])
    if top == bottom:
        return [(top, c) for c in range(left + 1, right)]
    return [(r, left) for r in range(top + 1, bottom)] if left == right else None


def verify(case, record):
    grid = {(r, c): x for r, row in enumerate(case.rows, 1) for c, x in enumerate(row, 1)}
    if record["answer"] is None:
        verify_reason(grid, record["reason"])
        return
    clicks = set(map(tuple, record["witness"]["clicks"]))
    assert len(clicks) == record["answer"] == len(record["witness"]["clicks"])
    for cell in clicks:
        grid[cell] = {"-": "|", "|": "-"}[grid[cell]]
    for letter in set(grid.values()) - set("-|"):
        ends = [cell for cell in grid if grid[cell] == letter]
        if len(ends) == 2:
            route = between(*ends)
            assert all(grid[cell] == ("-" if ends[0][0] == ends[1][0] else "|") for cell in route)
            clicks -= set(route)
    assert not clicks, "a click off every route is wasted"


def verify_reason(grid, reason):
    pairs = reason.get("pairs", [reason])
    for pair in pairs:
        assert [list(cell) for cell in grid if grid[cell] == pair["letter"]] == pair["ends"]
    routes = [between(*pair["ends"]) for pair in pairs]
    if reason["kind"] == "misaligned":
        assert routes == [None]
        return
    assert all(tuple(reason["cell"]) in route for route in routes)
    if reason["kind"] == "blocked":
        assert grid[tuple(reason["cell"])] == reason["blocker"] not in "-|"
    else:
        assert reason["kind"] == "crossing"
        assert [pair["ends"][0][0] == pair["ends"][1][0] for pair in pairs] == [True, False]
