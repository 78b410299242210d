"""Small factories, and verifiers that share no code with the solvers."""

from collections import Counter
from itertools import combinations_with_replacement, permutations, product

from hypothesis import strategies as st

from upsolve.factory import Factory


def every_factory(size):
    return map(Factory, product(product((0, 1), repeat=size), repeat=size))


def exhaustive():
    """Every factory with N <= 3, up to the order of its workers, and a spread of N = 4."""
    cases = []
    for size, step in ((1, 1), (2, 1), (3, 1), (4, 37)):
        rows = product((0, 1), repeat=size)
        cases += map(Factory, list(combinations_with_replacement(rows, size))[::step])
    return cases


@st.composite
def cases(draw):
    """Sparse factories, since dense ones are a single component."""
    size = draw(st.integers(1, 12))
    anyone = st.integers(0, size - 1)
    pairs = st.lists(st.tuples(anyone, anyone), min_size=size // 2, max_size=2 * size)
    return Factory.from_pairs(size, draw(pairs))


def same_answer(one, other):
    return one == other


def with_shapes(shapes):
    """A factory whose components are double stars of these shapes, along the diagonal."""
    pairs, workers, machines = [], 0, 0
    for p, q in shapes:
        if p and q:
            pairs += [(workers + i, machines) for i in range(p)]
            pairs += [(workers, machines + j) for j in range(q)]
        workers, machines = workers + p, machines + q
    assert workers == machines
    return Factory.from_pairs(workers, pairs)


def safe_by_definition(rows):
    """Play every order of arrival, with every choice."""

    def goes_well(order, free):
        if not order:
            return True
        options = [m for m in free if rows[order[0]][m] == "1"]
        return bool(options) and all(goes_well(order[1:], free - {m}) for m in options)

    return all(goes_well(order, set(range(len(rows)))) for order in permutations(range(len(rows))))


def verify(case, record):
    """Assert that the lessons, as many as the answer, fill in square groups that cover everyone."""
    groups, lessons = record["witness"]["groups"], record["witness"]["lessons"]
    everyone = list(range(1, case.size + 1))
    for side in ("workers", "machines"):
        assert sorted(member for group in groups for member in group[side]) == everyone
    assert all(len(group["workers"]) == len(group["machines"]) > 0 for group in groups)
    assert len(lessons) == record["answer"]
    rows = case.rows
    skills = Counter((w, m) for w in everyone for m in everyone if rows[w - 1][m - 1] == "1")
    skills.update(map(tuple, lessons))
    assert skills == Counter(p for g in groups for p in product(g["workers"], g["machines"]))
    if case.size <= 4:
        trained = ["".join(str(skills[w, m]) for m in everyone) for w in everyone]
        assert safe_by_definition(trained)


def verify_bad_day(case, day):
    """Assert that the day keeps the rules and leaves a machine idle."""
    known = [set() for _ in range(case.size)]
    for worker, machine in case.pairs():
        known[worker].add(machine)
    free = set(range(case.size))
    for worker, machine in day.choices:
        assert machine in known[worker]
        free.remove(machine)
    assert all(free.isdisjoint(known[worker]) for worker in day.stuck)
    assert sorted([*(w for w, _ in day.choices), *day.stuck]) == list(range(case.size))
    assert sorted(free) == list(day.idle) != []
