"""Formats in the notation, each with a check of its inputs that shares no code with the grammar."""

import re
from fractions import Fraction
from itertools import accumulate, chain, combinations, pairwise
from typing import NamedTuple


class Format(NamedTuple):
    notation: str
    is_legal: object  # It takes the lines, each as a list of numbers and words.


def rows_of(text):
    def value(word):
        return int(word) if word.lstrip("-").isdigit() else word

    assert text.endswith(b"\n")
    return [[value(word) for word in line.split()] for line in text.decode().split("\n")[:-1]]


def within(values, low, high):
    return all(low <= value <= high for value in values)


def spans(n, edges, first=1):
    reached = {first}
    for _ in range(n):
        reached |= {v for edge in edges if reached & set(edge) for v in edge}
    return reached == set(range(first, first + n))


def is_simple(edges):
    return len({frozenset(edge) for edge in edges if edge[0] != edge[1]}) == len(edges)


def is_acyclic(edges):
    while sinks := {v for _, v in edges} - {u for u, _ in edges}:
        edges = [edge for edge in edges if edge[1] not in sinks]
    return not edges


def is_convex(points):
    return all(
        (b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0])
        for i, (a, b) in enumerate(pairwise(points + points[:1]))
        for j, c in enumerate(points)
        if j not in (i, (i + 1) % len(points))
    )


def reached(edges):
    found = {1}
    for _ in edges:
        found |= {v for u, v in edges if u in found}
    return found


def cross(a, b, c):
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def touch(a, b, c, d):
    def lies_on(p, q, r):
        return not cross(p, q, r) and all((p[i] - r[i]) * (q[i] - r[i]) <= 0 for i in (0, 1))

    if slant := cross(a, b, d) - cross(a, b, c):
        share = Fraction(-cross(a, b, c), slant)
        return 0 <= share <= 1 and lies_on(a, b, [c[i] + share * (d[i] - c[i]) for i in (0, 1)])
    return lies_on(a, b, c) or lies_on(a, b, d) or lies_on(c, d, a)


def is_polygon(points):
    sides = list(enumerate(pairwise(points + points[:1])))
    apart = (s + t for (i, s), (j, t) in combinations(sides, 2) if j - i not in (1, len(sides) - 1))
    area = sum(cross(points[0], *side) for _, side in sides)
    return area > 0 and not any(touch(*ends) for ends in apart)


def cells(box):
    return {(x, y) for x in range(box[0], box[2]) for y in range(box[1], box[3])}


def is_balanced(text):
    while "()" in text:
        text = text.replace("()", "")
    return not text


def are_queries(rows):
    (n, q), values, *queries = rows
    shapes = all((row[0], len(row)) in ((1, 4), (2, 3)) for row in queries)
    ranges = all(1 <= row[1] <= row[2] <= n for row in queries)
    return (len(values), len(queries)) == (n, q) and shapes and ranges and within(values, 1, 10**6)


def are_cases(rows):
    ((count,), *rest) = rows
    sizes = [n for (n,) in rest[::2]]
    lists = [len(row) for row in rest[1::2]]
    return count == len(sizes) and sizes == lists and min(sizes) >= 2 and sum(sizes) <= 50


FORMATS = {
    "cases": Format(
        "T\nT cases:\n N\n A[N]\nConstraints\n1 <= T <= 20\n2 <= N\nsum(N) <= 50\n|A| <= 10^9",
        are_cases,
    ),
    "queries": Format(
        "N Q\nx[N]\nQ times:\n one of t:\n  1: a b u\n  2: a b\nConstraints\n"
        "1 <= N, Q <= 2*10^5\n1 <= x, u <= 10^6\n1 <= a <= b <= N",
        are_queries,
    ),
    "product": Format(
        "N M\nA[N*M]\nConstraints\n1 <= N, M\nN*M <= 1000\n0 <= A <= 9",
        lambda r: len(r) == 2 and 0 < len(r[1]) == r[0][0] * r[0][1] <= 1000,
    ),
    "triangle": Format(
        "N\nN times as i:\n A[i]\nConstraints\n1 <= N <= 100\n0 <= A <= 99",
        lambda r: [len(row) for row in r[1:]] == list(range(1, r[0][0] + 1)),
    ),
    "wrapped": Format(
        "N\nA[N, 3 per line]\nConstraints\n1 <= N <= 100\n1 <= A <= 99",
        lambda r: sum(map(len, r[1:])) == r[0][0] and all(len(row) == 3 for row in r[1:-1]),
    ),
    "marked rows": Format(
        'N\nN times:\n A[until "0"]\nConstraints\n1 <= N <= 99\n1 <= A <= N\ndistinct(A)',
        lambda r: (
            len(r) == r[0][0] + 1
            and all(row[-1] == 0 and within(row[:-1], 1, r[0][0]) for row in r[1:])
            and all(len(set(row)) == len(row) for row in r[1:])
        ),
    ),
    "marked cases": Format(
        'cases until "0 0":\n a b\nConstraints\n1 <= size(a) <= 30\n1 <= a < b <= 50',
        lambda r: r[-1] == [0, 0] and len(r) > 1 and all(1 <= a < b <= 50 for a, b in r[:-1]),
    ),
    "lists in queries": Format(
        'Q\nQ times:\n one of t:\n  "add": k v[k]\n  "pop":\nConstraints\n1 <= Q, k, v <= 50',
        lambda r: (
            len(r) == r[0][0] + 1
            and all(row == ["pop"] or (row[0], row[1]) == ("add", len(row) - 2) for row in r[1:])
        ),
    ),
    "side by side": Format(
        "N\nk[N]\nN times:\n v[k]\nConstraints\n1 <= N, k <= 30\n1 <= v <= 1000\nincreasing(v)",
        lambda r: r[1] == [len(set(row)) for row in r[2:]] and all(sorted(v) == v for v in r[2:]),
    ),
    "sum": Format(
        "N S\nA[N]\nConstraints\n1 <= N <= 100\n1 <= A <= 1000\n1 <= S <= 10^5\nsum(A) = S",
        lambda r: r[0] == [len(r[1]), sum(r[1])] and within(r[1], 1, 1000),
    ),
    "parity": Format(
        "N K\nA[N]\nConstraints\n2 <= K <= N <= 100\nN % 2 = 0\nA = -1 or 1 <= A <= N",
        lambda r: (
            len(r[1]) == r[0][0] >= r[0][1] >= 2
            and r[0][0] % 2 == 0
            and all(a == -1 or 1 <= a <= r[0][0] for a in r[1])
        ),
    ),
    "permutation": Format(
        "N\nP[N]\nConstraints\n1 <= N <= 10^5\n0 <= P < N\npermutation(P)",
        lambda r: sorted(r[1]) == list(range(r[0][0])),
    ),
    "tree": Format(
        "N\nN-1 times:\n u v w\nConstraints\n2 <= N <= 10^5\n1 <= u < v <= N\n"
        "1 <= w <= 9\ntree(N, u, v)",
        lambda r: (
            len(r) == r[0][0]
            and spans(len(r), [e[:2] for e in r[1:]])
            and all(u < v for u, v, _ in r[1:])
        ),
    ),
    "parents": Format(
        "N\np[N-1 as i]\nConstraints\n1 <= N <= 10^5\n1 <= p <= i\ntree(N, p)",
        lambda r: len(r[1]) == r[0][0] - 1 and all(1 <= p <= i for i, p in enumerate(r[1], 1)),
    ),
    "rooted parents": Format(
        "N\np[N]\nConstraints\n1 <= N <= 10^5\n0 <= p <= N\ntree(N, p)",
        lambda r: r[1].count(0) == 1 and spans(r[0][0] + 1, list(enumerate(r[1], 1)), 0),
    ),
    "graph": Format(
        "N M\nM times:\n u v\nConstraints\n1 <= N <= 10^5\n0 <= M <= 10^5\n0 <= u, v < N\n"
        "simple(N, u, v)\nconnected(N, u, v)",
        lambda r: len(r) == r[0][1] + 1 and is_simple(r[1:]) and spans(r[0][0], r[1:], 0),
    ),
    "acyclic": Format(
        "N M\nM times:\n u v\nConstraints\n2 <= N <= 999\n1 <= M <= 999\nacyclic(N, u, v)",
        lambda r: len(r) == r[0][1] + 1 and is_acyclic(r[1:]) and within(chain(*r[1:]), 1, r[0][0]),
    ),
    "grid": Format(
        'H W\nH times:\n S:word\nConstraints\n1 <= H, W <= 1000\nlen(S) = W\nletters(S, ".#SG")\n'
        'sum(count(S, "S")) = 1\nsum(count(S, "G")) = 1',
        lambda r: (
            [len(row) for (row,) in r[1:]] == [r[0][1]] * r[0][0]
            and sorted("".join(row for (row,) in r[1:]).replace(".", "").replace("#", ""))
            == ["G", "S"]
        ),
    ),
    "matrix": Format(
        "N\nN times as i:\n g[N as j]\nConstraints\n1 <= N <= 99\n0 <= g <= 9\n"
        "i != j or g = 0\nsymmetric(g)",
        lambda r: (
            r[1:] == [list(c) for c in zip(*r[1:], strict=True)]
            and not any(row[i] for i, row in enumerate(r[1:]))
        ),
    ),
    "brackets": Format(
        "S:word\nConstraints\nlen(S) <= 10^5\nbrackets(S)", lambda r: is_balanced(r[0][0])
    ),
    "points": Format(
        "N\nN times:\n x y\nConstraints\n1 <= N <= 100\n|x|, |y| <= 10\ndistinct(x, y)",
        lambda r: len(r) == r[0][0] + 1 and all(a != b for a, b in combinations(r[1:], 2)),
    ),
    "polygon": Format(
        "N\nN times:\n x y\nConstraints\n3 <= N <= 1000\n|x|, |y| <= 10^4\nconvex(x, y)",
        lambda r: len(r) == r[0][0] + 1 > 3 and is_convex(r[1:]),
    ),
    "intervals": Format(
        "N\nN times:\n L R\nConstraints\n1 <= N <= 100\n1 <= L < R <= 10^4\nprev(R) < L",
        lambda r: len(r) == r[0][0] + 1 and all(a < b for a, b in pairwise(chain(*r[1:]))),
    ),
    "simple polygon": Format(
        "N\nN times:\n x y\nConstraints\n3 <= N <= 1000\n|x|, |y| <= 99\npolygon(x, y)",
        lambda r: len(r) == r[0][0] + 1 > 3 and is_polygon(r[1:]),
    ),
    "general position": Format(
        "N\nN times:\n x y\nConstraints\n1 <= N <= 99\n|x|, |y| <= 99\nnoncollinear(x, y)",
        lambda r: all(cross(*three) for three in combinations(r[1:], 3)),
    ),
    "segments": Format(
        "N\nN times:\n L R\nConstraints\n1 <= N <= 99\n1 <= L <= R <= 500\ndisjoint(L, R)",
        lambda r: all(a < b for (_, a), (b, _) in pairwise(sorted(r[1:]))),
    ),
    "circles": Format(
        "N\nN times:\n x y r\nConstraints\n1 <= N, r <= 99\n|x|, |y| <= 99\ndisjoint(x, y, r)",
        lambda r: all(
            abs(complex(a - x, b - y)) > c + z for (a, b, c), (x, y, z) in combinations(r[1:], 2)
        ),
    ),
    "boxes": Format(
        "N\nN times:\n a b c d\nConstraints\n1 <= N <= 99\n0 <= a < c <= 20\n0 <= b < d <= 20\n"
        "nonoverlapping(a, b, c, d)",
        lambda r: (
            all(map(cells, r[1:]))
            and not any(cells(a) & cells(b) for a, b in combinations(r[1:], 2))
        ),
    ),
    "route": Format(
        "N M\nM times:\n u v\nConstraints\n2 <= N <= 99\n1 <= M <= 99\nroute(N, u, v)",
        lambda r: r[0][0] in reached(r[1:]),
    ),
    "strongly connected": Format(
        "N M\nM times:\n u v\nConstraints\n2 <= N <= M <= 99\nstrongly_connected(N, u, v)",
        lambda r: len(reached(r[1:])) == len(reached([e[::-1] for e in r[1:]])) == r[0][0],
    ),
    "one root": Format(
        "N\nA[N]\nConstraints\n1 <= N <= 99\nA = -1 or 1 <= A <= N\nhow_many(A = -1) = 1",
        lambda r: r[1].count(-1) == 1 and 0 not in r[1] and within(r[1], -1, r[0][0]),
    ),
    "two sets": Format(
        "N M\nA[N]\nB[M]\nConstraints\n1 <= N, M, A, B <= 99\ndistinct(A)\ndistinct(B)\n"
        "outside(B, values(A))",
        lambda r: len({*r[1], *r[2]}) == sum(r[0]),
    ),
    "mark within the limits": Format(
        'cases until "0 0":\n a b\nConstraints\n0 <= a, b <= 2',
        lambda r: r.index([0, 0]) == len(r) - 1,
    ),
    "first letters": Format(
        'K\nS:word\nConstraints\n1 <= K <= 26\nlen(S) <= 99\nletters(S, "A-Z")\nlatest(S) <= K',
        lambda r: within(map(ord, r[1][0]), 65, 64 + r[0][0]),
    ),
    "every colour": Format(
        "N K\nA[N]\nConstraints\n1 <= N, K <= 99\n1 <= A <= K\ncovering(K, A)",
        lambda r: {*r[1]} == {*range(1, r[0][1] + 1)},
    ),
    "pairs": Format(
        "N\nA[2*N]\nConstraints\n1 <= N <= 99\npairing(A)",
        lambda r: sorted(r[1]) == sorted([*range(1, r[0][0] + 1)] * 2),
    ),
    "free cell": Format(
        "H W r c\nH times:\n S:word\nConstraints\n1 <= r <= H <= 99\n1 <= c <= W <= 99\n"
        'len(S) = W\nletters(S, ".#")\ncell(rows(S), r, c) = "."',
        lambda r: r[r[0][2]][0][r[0][3] - 1] == ".",
    ),
    "stack": Format(
        "Q\nQ times:\n one of t:\n  1: x\n  2:\nConstraints\n1 <= Q, x <= 99\n"
        "so_far(t = 2) <= so_far(t = 1)",
        lambda r: min(accumulate(3 - 2 * row[0] for row in r[1:])) >= 0,
    ),
    "walled grid": Format(
        'H W\nH times:\n S:word\nConstraints\n3 <= H, W <= 99\nlen(S) = W\nletters(S, ".#")\n'
        'letters(part(S, 1, 1), "#")\nletters(part(last(S), 1, -1), "#")',
        lambda r: re.fullmatch(r"(#[.#]+ )+#+", " ".join(row for (row,) in r[1:])),
    ),
    "names": Format(
        "N M\nN times:\n s:word\nM times:\n a:word\nConstraints\n1 <= N, M, len(s), len(a) <= 20\n"
        "distinct(s)\namong(a, values(s))",
        lambda r: all(r[1 : r[0][0] + 1].count(row) == 1 for row in r[1:]),
    ),
    "pairs of names": Format(
        "N M\nN times:\n s:word\nM times:\n a:word b:word\nConstraints\n1 <= M <= N <= 20\n"
        "1 <= len(s), len(a), len(b) <= 5\ndistinct(s)\namong(a, values(s))\n"
        "among(b, values(s))\ndistinct_pairs(a, b)",
        lambda r: is_simple(edges := r[r[0][0] + 1 :]) and all([v] in r for v in chain(*edges)),
    ),
    "counted letters": Format(
        'N\nS:word\nConstraints\n1 <= N <= 10^5\nletters(S, "AB")\n'
        'count(S, "A") = N\ncount(S, "B") = N',
        lambda r: sorted(r[1][0]) == sorted("AB" * r[0][0]),
    ),
    "reals": Format(
        "N\nx:real(3)[N]\nConstraints\n1 <= N <= 99\n0 < x < 1.5",
        lambda r: len(r[1]) == r[0][0] and all(0 < float(x) < 1.5 for x in r[1]),
    ),
}
