"""Small gardens, and a verifier that shares no code with the solvers."""

from collections import defaultdict

from hypothesis import strategies as st

from upsolve.gardener import Garden


def shapes(most_cells):
    return [(r, c) for r in range(1, most_cells + 1) for c in range(1, most_cells // r + 1)]


def pairings(courtiers):
    """Every way to pair a list of courtiers."""
    if not courtiers:
        yield []
    for k in range(1, len(courtiers)):
        for rest in pairings(courtiers[1:k] + courtiers[k + 1 :]):
            yield [(courtiers[0], courtiers[k]), *rest]


def nested_pairings(start, stop):
    """Every way to pair a range of courtiers with no crossing."""
    if start == stop:
        yield []
    for partner in range(start + 1, stop, 2):
        for inside in nested_pairings(start + 1, partner):
            for after in nested_pairings(partner + 1, stop):
                yield [(start, partner), *inside, *after]


def places(rows, columns):
    """Where each courtier stands, as (y, x) in half cells."""
    return [
        *((0, 2 * j + 1) for j in range(columns)),
        *((2 * i + 1, 2 * columns) for i in range(rows)),
        *((2 * rows, 2 * j + 1) for j in reversed(range(columns))),
        *((2 * i + 1, 0) for i in reversed(range(rows))),
    ]


def joined(maze):
    """A maze's pairs, sorted, from the graph on the midpoints of the cells' sides."""
    links = defaultdict(set)
    for i, row in enumerate(maze):
        for j, hedge in enumerate(row):
            y, x, lean = 2 * i + 1, 2 * j + 1, {"/": -1, "\\": 1}[hedge]
            for one, other in ((y - 1, x), (y, x + lean)), ((y + 1, x), (y, x - lean)):
                links[one].add(other)
                links[other].add(one)
    courtiers = {place: k for k, place in enumerate(places(len(maze), len(maze[0])))}
    pairs = []
    for place, courtier in courtiers.items():
        if links[place]:
            while links[place]:
                before, place = place, links[place].pop()
                links[place].remove(before)
            pairs.append((courtier, courtiers[place]))
    return pairs


def sorted_pairs(case):
    return sorted(tuple(sorted(pair)) for pair in case.pairs)


def exhaustive():
    """Every pairing for R+C <= 4, and every one with no crossing for R+C <= 6."""
    return [
        Garden(r, n - r, pairs)
        for n in range(2, 7)
        for r in range(1, n)
        for pairs in (pairings(list(range(2 * n))) if n <= 4 else nested_pairings(0, 2 * n))
    ]


@st.composite
def mazes(draw, rows, columns):
    bits = [draw(st.integers(0, 2**columns - 1)) for _ in range(rows)]
    return ["".join("/\\"[row >> j & 1] for j in range(columns)) for row in bits]


@st.composite
def cases(draw):
    """A maze's own pairs, perhaps moved round the edge or with two courtiers swapped."""
    slow_for_brute = range(11, 17)
    side = st.integers(1, 12)
    r, c = draw(st.tuples(side, side).filter(lambda s: s[0] * s[1] not in slow_for_brute))
    ring = 2 * (r + c)
    turn = draw(st.just(0) | st.integers(0, ring - 1))
    order = [(k + turn) % ring for pair in joined(draw(mazes(r, c))) for k in pair]
    if draw(st.integers(0, 4)) == 4:
        a, b = (draw(st.integers(0, ring - 1)) for _ in "ab")
        order[a], order[b] = order[b], order[a]
    return Garden(r, c, zip(order[0::2], order[1::2], strict=True))


def same_answer(one, other):
    """Any maze that passes `verify` is right."""
    return (one is None) == (other is None)


def verify(case, record):
    """Assert that the JSON record's maze joins the pairs, or that its reason is true."""
    if record["answer"] is None:
        return verify_reason(case, record["reason"])
    assert [len(row) for row in record["answer"]] == [case.columns] * case.rows
    assert joined(record["answer"]) == sorted_pairs(case)
    assert record["witness"] == {}
    return None


def verify_reason(case, reason):
    pairs = [(one - 1, other - 1) for one, other in reason["pairs"]]
    if reason["kind"] == "crossing":
        (a, c), (b, d) = pairs
        assert a < b < c < d
        assert set(pairs) <= set(sorted_pairs(case))
        return
    assert reason["kind"] == "overfull-line"
    axis, room = {"vertical": (1, case.rows), "horizontal": (0, case.columns)}[reason["direction"]]
    line, following = reason["between"]
    before = [place[axis] < 2 * line for place in places(case.rows, case.columns)]
    assert following == line + 1
    assert pairs == [(a, b) for a, b in sorted_pairs(case) if before[a] != before[b]]
    assert len(pairs) > room == reason["room"]
