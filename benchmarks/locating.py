"""Plants one fault at a time in the programs of benchmarks/faulty, and sees what --locate says."""

import random
import tempfile
import time
from pathlib import Path

from upsolve.judging import stress

PROGRAMS = Path(__file__).parent / "faulty"
# Each fault replaces the first text with the second. No small change undoes the last of each file.
FAULTS = {
    "windows.c": [
        ("sum > most", "sum >= most"),
        ("long long sum", "int sum"),
        ('"NONE"', '"None"'),
        ("sum -= a[left]", "sum -= a[right]"),
        ("while (sum > most)", "if (sum > most && left % 5 < 4)"),
    ],
    "windows.py": [
        ("right - left + 1", "right - left"),
        ("in range(n)", "in range(n - 1)"),
        ("total > most", "total > n"),
        ("total -= a[left]", "total -= min(a[left:]) + 1"),
    ],
    "Windows.java": [
        ("        best = 0;\n", ""),
        ("long sum", "int sum"),
        ("int right = 0", "int right = 1"),
        ("best == 0 ?", "a[0] > most ?"),
    ],
    "roads.cpp": [
        ("rep(i, n) roads", "rep(i, n - 1) roads"),
        ("ll next =", "int next ="),
        ("{u, w}", "{v, w}"),
        ("d > dist[u]", "d >= dist[u]"),
        ("max(farthest, dist[i])", "dist[i]"),
    ],
    "roads.py": [
        ("10**18", "10**9"),
        ("(u - 1, w)", "(u, w)"),
        ("d + w < dist[v]", "dist[v] == INF"),
    ],
    "Roads.java": [
        ("int k = 0", "int k = 2"),
        ("dist[k][j]", "dist[k][i]"),
        ("Math.min(dist[u][v], next())", "next()"),
    ],
}


def windows(seed):
    """Lists, in each of which the longest run with at most a given sum is wanted."""
    rng = random.Random(seed)
    lines = [cases := rng.randint(1, 3)]
    for _ in range(cases):
        n, top = rng.randint(1, rng.choice([4, 60])), rng.choice([5, 20, 2 * 10**9])
        lines += f"{n} {rng.randint(1, top)}", " ".join(str(rng.randint(1, top)) for _ in range(n))
    return "".join(f"{line}\n" for line in lines)


def roads(seed):
    """Graphs, in which the farthest distance from town 1 and the towns out of reach are wanted."""
    rng = random.Random(seed)
    lines = [cases := rng.randint(1, 3)]
    for _ in range(cases):
        n, m, top = rng.randint(2, 7), rng.randint(0, 8), rng.choice([9, 9, 10**9])
        ends = [rng.sample(range(1, n + 1), 2) for _ in range(m)]
        lines += f"{n} {m}", *(f"{u} {v} {rng.randint(1, top)}" for u, v in ends)
    return "".join(f"{line}\n" for line in lines)


def measure(name, right, wrong, folder):
    """The faulty line's place among the suspects or None, and whether a fix was shown."""
    code = (PROGRAMS / name).read_text()
    (folder / name).write_text(code.replace(right, wrong, 1))
    line = code.partition(right)[0].count("\n") + 1
    problem = Path(name).stem.lower()
    tools = {"gen": globals()[problem], "reference": PROGRAMS / f"{problem}.py"}
    options = {"seed": 1, "locate": True, **tools}
    example = stress(None, folder / name, **options).counterexample
    suspects = example.suspects if example else ()
    lines = [suspect.line for suspect in suspects]
    return lines.index(line) + 1 if line in lines else None, any(s.fix for s in suspects)


def report(part):
    places = []
    print("| program | fault | place | fix | seconds |\n| --- | --- | --- | --- | --- |")
    for name in (name for name in FAULTS if part in name):
        for right, wrong in FAULTS[name]:
            started = time.monotonic()
            with tempfile.TemporaryDirectory() as folder:
                place, fixed = measure(name, right, wrong, Path(folder))
            places.append(place)
            fault = f"`{wrong}`" if wrong else f"no `{right.strip()}`"
            cells = name, fault, place or "none", "yes" if fixed else "no"
            print("", *cells, f"{time.monotonic() - started:.0f} |", sep=" | ", flush=True)
    among = len(places) - places.count(None)
    print(f"\nOf {len(places)} faults, {places.count(1)} are first and {among} among the three.")
