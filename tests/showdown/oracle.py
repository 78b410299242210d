"""Small tournaments, and a verifier that shares no code with the solvers."""

from hypothesis import strategies as st

from upsolve.showdown import Tournament

WINNER = {"PR": "P", "RP": "P", "RS": "R", "SR": "R", "PS": "S", "SP": "S"}


def exhaustive():
    """Cases that the brute force solves in a few seconds altogether."""
    return [
        Tournament(n, r, p, 2**n - r - p)
        for n in (1, 2, 3)
        for r in range(2**n + 1)
        for p in range(2**n + 1 - r)
    ]


@st.composite
def cases(draw):
    """Random cases. Those past the brute force's limit test the other methods on each other."""
    n = draw(st.integers(1, 9))
    r, p = (max(0, min(2 ** (n - 1), 2**n // 3 + draw(st.integers(-1, 2)))) for _ in "rp")
    return Tournament(n, r, p, 2**n - r - p)


def same_answer(one, other):
    """Whether two JSON answers to one case agree."""
    return one == other


def verify(case, record):
    """Assert that the JSON record's witness proves its answer, or that its reason is true."""
    if record["answer"] is None:
        return verify_reason(case, record["reason"])
    lineup, rounds = record["answer"], []
    while True:
        rounds.append([lineup.count(move) for move in "RPS"])
        if len(lineup) == 1:
            break
        lineup = "".join(WINNER[lineup[i : i + 2]] for i in range(0, len(lineup), 2))
    assert rounds[0] == [case.rock, case.paper, case.scissors]
    assert record["witness"] == {"champion": lineup, "rounds": rounds}
    return None


def verify_reason(case, reason):
    assert reason["kind"] == "forced-tie"
    r, p, s = case.rock, case.paper, case.scissors
    for _ in range(reason["round"] - 1):
        r, p, s = (r + s - p) // 2, (p + r - s) // 2, (s + p - r) // 2
        assert min(r, p, s) >= 0
    assert reason["counts"] == [r, p, s]
    assert 2 * reason["counts"]["RPS".index(reason["move"])] > r + p + s > 1
    possible = [(1, 0, 0), (0, 1, 0), (0, 0, 1)]
    for _ in range(case.rounds):
        possible = [(r + p, p + s, s + r) for r, p, s in possible]
    assert sorted(map(tuple, reason["possible"])) == sorted(possible)
