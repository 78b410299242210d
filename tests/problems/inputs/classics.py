"""Classic problems, each with a generator of about 50 items, its rules, and a typical bug.

A solver takes ``bug``, so that the wrong program differs from the right one in just that place.
"""

from collections import namedtuple
from itertools import accumulate, combinations, pairwise

Classic = namedtuple("Classic", "generate is_valid solve")


def rows(text):
    return [[int(word) for word in line.split()] for line in text.splitlines()]


def printed(*lines):
    return "".join(f"{x if isinstance(x, str | int) else ' '.join(map(str, x))}\n" for x in lines)


def distances(n, edges, start=1):
    found = {start: 0}
    for _ in range(n):
        for a, b, w in [*edges, *((b, a, w) for a, b, w in edges)]:
            if a in found and found[a] + w < found.get(b, 10**18):
                found[b] = found[a] + w
    return found


def random_tree(rng, n):
    names = rng.sample(range(1, n + 1), n)
    return rng.sample([(names[rng.randrange(i)], names[i]) for i in range(1, n)], n - 1)


def intervals():
    def solve(text, bug):
        end, taken = 0, 0
        for a, b in sorted(rows(text)[1:], key=lambda row: row[0 if bug else 1]):
            if a >= end:
                end, taken = b, taken + 1
        return taken

    def is_valid(text):
        [n], *rest = rows(text)
        return n == len(rest) and all(1 <= a < b for a, b in rest)

    def generate(rng):
        return printed(50, *(sorted(rng.sample(range(1, 10**9), 2)) for _ in range(50)))

    return Classic(generate, is_valid, solve)


def permutation():
    def solve(text, bug):
        best = []
        for value in (values := rows(text)[1]):
            lower = [length for length, other in zip(best, values, strict=False) if other < value]
            best.append(1 + max(lower[-1:] if bug else lower, default=0))
        return max(best)

    def is_valid(text):
        [n], values = rows(text)
        return sorted(values) == list(range(1, n + 1))

    return Classic(lambda rng: printed(50, rng.sample(range(1, 51), 50)), is_valid, solve)


def tree():
    def solve(text, bug):
        [n], *edges = rows(text)
        edges = [(a, b, 1) for a, b in edges]
        first = distances(n, edges)
        return max(distances(n, edges, 1 if bug else max(first, key=first.get)).values())

    def is_valid(text):
        [n], *edges = rows(text)
        reached = distances(n, [(a, b, 1) for a, b in edges])
        return len(edges) == n - 1 and set(reached) == set(range(1, n + 1))

    return Classic(lambda rng: printed(50, *random_tree(rng, 50)), is_valid, solve)


def parents():
    def solve(text, bug):
        _, above, weights = rows(text)
        for child, parent in list(enumerate(above, 2))[:: 1 if bug else -1]:
            weights[parent - 1] += weights[child - 1]
        return weights[0]

    def is_valid(text):
        [n], above, weights = rows(text)
        return len(above) + 1 == len(weights) == n and all(
            0 < p < c for c, p in enumerate(above, 2)
        )

    def generate(rng):
        return printed(
            50, [rng.randint(1, i) for i in range(1, 50)], rng.choices(range(1000), k=50)
        )

    return Classic(generate, is_valid, solve)


def graph():
    def solve(text, bug):
        (n, _), *edges = rows(text)
        if not bug:
            return distances(n, edges)[n]
        found, queue = {1: 0}, [1]
        for at in queue:
            for a, b, w in [*edges, *((b, a, w) for a, b, w in edges)]:
                if a == at and b not in found:
                    found[b] = found[a] + w
                    queue.append(b)
        return found[n]

    def is_valid(text):
        (n, m), *edges = rows(text)
        pairs = {frozenset(edge[:2]) for edge in edges if edge[0] != edge[1] and edge[2] > 0}
        return len(pairs) == len(edges) == m and set(distances(n, edges)) == set(range(1, n + 1))

    def generate(rng):
        pairs = {frozenset(edge) for edge in random_tree(rng, 30)}
        while len(pairs) < 50:
            pairs.add(frozenset(rng.sample(range(1, 31), 2)))
        return printed((30, 50), *((*pair, rng.randint(1, 1000)) for pair in pairs))

    return Classic(generate, is_valid, solve)


def maze():
    def solve(text, bug):
        lines = text.split()[2:]
        grid = {(r, c): x for r, line in enumerate(lines) for c, x in enumerate(line)}
        queue = [at for at in grid if grid[at] == "S"]
        steps = {queue[0]: 0}
        for r, c in queue:
            for at in [(r + 1, c), (r, c + 1), (r, c - 1), (r - 1, c)]:
                if grid.get(at, "#") != "#" and at not in steps:
                    steps[at] = steps[r, c] + 1
                    queue.append(at)
        end = next(at for at in grid if grid[at] == "T")
        direct = abs(end[0] - queue[0][0]) + abs(end[1] - queue[0][1])
        return direct if bug and end in steps else steps.get(end, -1)

    def is_valid(text):
        height, width, *lines = text.split()
        marked = text.count("S") == text.count("T") == 1
        return marked and [len(line) for line in lines] == [int(width)] * int(height)

    def generate(rng):
        cells = "".join(rng.sample(["S", "T", *rng.choices("...#", k=98)], 100))
        return printed((10, 10), *(cells[i : i + 10] for i in range(0, 100, 10)))

    return Classic(generate, is_valid, solve)


def strings():
    def solve(text, bug):
        haystack, needle = text.split()
        starts = range(len(haystack))
        return (
            haystack.count(needle) if bug else sum(haystack.startswith(needle, i) for i in starts)
        )

    def generate(rng):
        return printed(*("".join(rng.choices("abc", k=k)) for k in (50, rng.randint(1, 6))))

    return Classic(generate, lambda text: len(text.split()) == 2, solve)


def sorted_array():
    def solve(text, bug):
        (_, k), values = rows(text)
        gaps = [b - a for a, b in pairwise(values)]
        return values[-1] - values[0] - sum((gaps if bug else sorted(gaps))[len(gaps) - k + 1 :])

    def is_valid(text):
        (n, k), values = rows(text)
        return 1 <= k <= n == len(values) and values == sorted(set(values))

    def generate(rng):
        return printed((50, rng.randint(1, 50)), sorted(rng.sample(range(-(10**6), 10**6), 50)))

    return Classic(generate, is_valid, solve)


def queries():
    def solve(text, bug):
        _, values, *asked = rows(text)
        first, sums = values[:], []
        for kind, a, b in asked:
            if kind == 1:
                values[a - 1] += b - (first if bug else values)[a - 1]
            else:
                sums.append(sum(values[a - 1 : b]))
        return printed(*sums)

    def is_valid(text):
        (n, q), values, *asked = rows(text)
        within = all(1 <= a <= (b if kind == 2 else n) <= n for kind, a, b in asked)
        return within and (len(values), len(asked)) == (n, q)

    def generate(rng):
        updates = [(1, rng.randint(1, 50), rng.randint(1, 10**9)) for _ in range(25)]
        sums = [(2, *sorted(rng.choices(range(1, 51), k=2))) for _ in range(25)]
        return printed((50, 50), rng.sample(range(1, 10**9), 50), *rng.sample(updates + sums, 50))

    return Classic(generate, is_valid, solve)


def multitest():
    def best(values, bug):
        sums = [0, *accumulate(values)]
        return max(b - a for a, b in combinations(sums[1:] + sums[-1:] if bug else sums, 2))

    def is_valid(text):
        [t], *rest = rows(text)
        return len(rest) == 2 * t and [[len(row)] for row in rest[1::2]] == rest[::2]

    def generate(rng):
        arrays = [rng.choices(range(-100, 101), k=rng.randint(20, 50)) for _ in range(5)]
        return printed(5, *(line for array in arrays for line in (len(array), array)))

    return Classic(
        generate, is_valid, lambda text, bug: printed(*(best(a, bug) for a in rows(text)[2::2]))
    )


def reals():
    def solve(text, bug):
        points = sorted(tuple(map(float, line.split())) for line in text.splitlines()[1:])
        pairs = pairwise(points) if bug else combinations(points, 2)
        return f"{min(abs(complex(*a) - complex(*b)) for a, b in pairs):.6f}"

    def is_valid(text):
        n, *points = text.splitlines()
        return len(set(points)) == int(n) >= 2

    def generate(rng):
        return printed(50, *([f"{rng.uniform(-100, 100):.3f}" for _ in "xy"] for _ in range(50)))

    return Classic(generate, is_valid, solve)


def matrix():
    def solve(text, bug):
        _, *d = rows(text)
        return min(d[0][k] + d[k][-1] for k in range(1 if bug else len(d)))

    def is_valid(text):
        [n], *d = rows(text)
        mirrored = [list(column) for column in zip(*d, strict=True)] == d
        return (
            mirrored
            and len(d) == n
            and all(row[i] == 0 < row.count(0) == 1 for i, row in enumerate(d))
        )

    def generate(rng):
        d = {frozenset(pair): rng.randint(1, 99) for pair in combinations(range(12), 2)}
        return printed(12, *([d.get(frozenset((r, c)), 0) for c in range(12)] for r in range(12)))

    return Classic(generate, is_valid, solve)


def knapsack():
    def solve(text, bug):
        (_, room), weights, values = rows(text)
        best = [0] * (room + 1)
        for weight, value in zip(weights, values, strict=True):
            for used in range(weight, room + 1)[:: 1 if bug else -1]:
                best[used] = max(best[used], best[used - weight] + value)
        return best[room]

    def is_valid(text):
        (n, room), weights, values = rows(text)
        return len(weights) == len(values) == n and 1 <= min(weights) <= max(weights) <= room

    def generate(rng):
        room = rng.randint(60, 300)
        return printed(
            (50, room), rng.choices(range(1, room + 1), k=50), rng.sample(range(1, 999), 50)
        )

    return Classic(generate, is_valid, solve)


def brackets():
    def solve(text, bug):
        depths = list(accumulate(1 if letter == "(" else -1 for letter in text.strip()))
        return max(map(len, text.strip().split(")"))) if bug else max(depths)

    def is_valid(text):
        depths = list(accumulate(1 if letter == "(" else -1 for letter in text.strip()))
        return min(depths) == depths[-1] == 0

    def generate(rng):
        text = ""
        for _ in range(25):
            at = rng.randint(0, len(text))
            text = f"{text[:at]}(){text[at:]}"
        return printed(text)

    return Classic(generate, is_valid, solve)


def path_with_ends():
    def solve(text, bug):
        [n, _], *edges, [start, end] = rows(text)
        edges = [(a, b, 1) for a, b in edges]
        hops = distances(n, edges, 1 if bug else start)
        return hops[start] + hops[end]

    def is_valid(text):
        [n, m], *edges, ends = rows(text)
        pairs_fit = all(1 <= a <= n and 1 <= b <= n and a != b for a, b in [*edges, ends])
        return m == len(edges) and pairs_fit and len(distances(n, [(*e, 1) for e in edges])) == n

    def generate(rng):
        n = rng.randint(20, 25)
        edges = random_tree(rng, n) + [rng.sample(range(1, n + 1), 2) for _ in range(25)]
        return printed((n, len(edges)), *edges, rng.sample(range(1, n + 1), 2))

    return Classic(generate, is_valid, solve)


def even_count():
    def solve(text, bug):
        values = sorted(rows(text)[1])
        return values[-1] - values[0] if bug else sum(values[1::2]) - sum(values[::2])

    def is_valid(text):
        [n], values = rows(text)
        return n == len(values) and n % 2 == 0

    def generate(rng):
        n = 2 * rng.randint(20, 25)
        return printed(n, rng.choices(range(1, 100), k=n))

    return Classic(generate, is_valid, solve)


CLASSICS = {
    make.__name__: make()
    for make in (
        *(intervals, permutation, tree, parents, graph, maze, strings, sorted_array),
        *(queries, multitest, reals, matrix, knapsack, brackets, path_with_ends, even_count),
    )
}
