"""Tiny gardens, and smaller variants of any garden."""

from collections.abc import Iterator, Sequence
from itertools import chain

from upsolve.gardener.judging.families import SYMMETRIES, swapped, transformed
from upsolve.gardener.model import Garden, Pair
from upsolve.gardener.solving import solver
from upsolve.gardener.tracing import trace_valid

_MOST_CROPPED_CELLS = 10**4  # Each cropped maze must be traced, so larger gardens are not cropped.
_SHORT_SIDES = (1, 2, 3, 4, 6, 8, 11, 16, 24, 32, 48, 64)


def weight(case: Garden) -> tuple[int, ...]:
    """Order gardens by cells, courtiers, distance within pairs, rows, and last by their listing."""
    ring = len(case.partners)
    length = sum(min((a - b) % ring, (b - a) % ring) for a, b in case.pairs)
    return case.rows * case.columns, ring, length, case.rows, *chain(*case.pairs)


def tiny() -> list[Garden]:
    """Every pairing for R+C <= 4, and every one with no crossing for R+C <= 6.

    Up to R+C = 5, those with no crossing also come with their courtiers listed backwards.
    """
    cases = []
    for half in range(2, 7):
        courtiers = range(2 * half)
        listings = list(_pairings(courtiers, crossing=half <= 4))
        if half <= 5:
            listings += [[(b, a) for a, b in pairs[::-1]] for pairs in _pairings(courtiers, False)]
        cases += [Garden(rows, half - rows, pairs) for rows in range(1, half) for pairs in listings]
    return sorted(cases, key=weight)


def _pairings(courtiers: Sequence[int], crossing: bool) -> Iterator[list[Pair]]:
    if not courtiers:
        yield []
    for k in range(1, len(courtiers), 1 if crossing else 2):
        inside, outside = courtiers[1:k], courtiers[k + 1 :]
        if crossing:
            inside, outside = [], [*inside, *outside]
        for inner in _pairings(inside, crossing):
            for outer in _pairings(outside, crossing):
                yield [(courtiers[0], courtiers[k]), *inner, *outer]


def smaller(case: Garden) -> Iterator[Garden]:
    """Lighter gardens. None has more cells, so each stays within any limits that the case meets."""
    moves = (_crops, _neighbours_only, _fewer_pairs, _reshaped, _sorted, _moved, _shortened)
    limit, seen = weight(case), set()
    for variant in chain.from_iterable(move(case) for move in moves):
        if variant not in seen and weight(variant) < limit:
            seen.add(variant)
            yield variant


def _cuts(length: int) -> Iterator[tuple[int, int]]:
    """The start and stop of each part to remove from a list: halves, then quarters, and so on."""
    width = length
    while width > 1:
        width = (width + 1) // 2
        for start in range(0, length, width):
            yield start, min(start + width, length)


def _crops(case: Garden) -> Iterator[Garden]:
    """Cut rows or columns out of a right maze, and take the pairs that the rest of it joins."""
    if case.rows * case.columns > _MOST_CROPPED_CELLS or not (maze := solver.solve(case).answer):
        return
    cuts = [(False, *cut) for cut in _cuts(case.rows)]
    cuts += [(True, *cut) for cut in _cuts(case.columns)]
    for of_columns, start, stop in sorted(cuts, key=lambda cut: cut[1] - cut[2]):
        if of_columns:
            rest = tuple(row[:start] + row[stop:] for row in maze)
        else:
            rest = maze[:start] + maze[stop:]
        pairs = [(one, other) for one, other in enumerate(trace_valid(rest)) if one < other]
        yield Garden(len(rest), len(rest[0]), pairs)


def _neighbours_only(case: Garden) -> Iterator[Garden]:
    """Pair only neighbours, and cut one side short. This finds bugs that depend on size alone."""
    shapes = [(side, case.columns) for side in _SHORT_SIDES if side < case.rows]
    shapes += [(case.rows, side) for side in _SHORT_SIDES if side < case.columns]
    for rows, columns in [*shapes, (case.rows, case.columns)]:
        yield Garden(rows, columns, [(2 * k, 2 * k + 1) for k in range(rows + columns)])


def _fewer_pairs(case: Garden) -> Iterator[Garden]:
    """Remove some pairs and as many rows or columns. The rest keep their order and nesting."""
    along_edge = sorted(case.pairs, key=min)
    for start, stop in _cuts(len(along_edge)):
        count, gone = stop - start, set(along_edge[start:stop])
        kept = [pair for pair in case.pairs if pair not in gone]
        number = {courtier: k for k, courtier in enumerate(sorted(chain(*kept)))}
        pairs = [(number[one], number[other]) for one, other in kept]
        for lost_rows in sorted({0, count // 2, count}):
            rows, columns = case.rows - lost_rows, case.columns - (count - lost_rows)
            if rows > 0 and columns > 0:
                yield Garden(rows, columns, pairs)
                if count == 1:  # Also close the gap by moving the courtiers before it.
                    yield _shifted(Garden(rows, columns, pairs), 1)


def _reshaped(case: Garden) -> Iterator[Garden]:
    """The same pairs round a thinner garden."""
    for side in range(1, min(case.rows, case.columns)):
        yield Garden(side, len(case.pairs) - side, case.pairs)
        yield Garden(len(case.pairs) - side, side, case.pairs)


def _sorted(case: Garden) -> Iterator[Garden]:
    """The same pairs listed in order, wholly or in part."""
    pairs = list(case.pairs)
    rising = [(min(pair), max(pair)) for pair in pairs]
    listings = [sorted(rising), rising, sorted(pairs, key=min)]
    singles = ([*pairs[:k], rising[k], *pairs[k + 1 :]] for k in range(len(pairs)))
    for listing in chain(listings, singles):
        yield Garden(case.rows, case.columns, listing)


def _moved(case: Garden) -> Iterator[Garden]:
    """Turn or mirror the garden, or move everyone one place, to escape a local minimum."""
    variants = [transformed(case, symmetry) for symmetry in SYMMETRIES[1:]]
    for variant in [*variants, _shifted(case, 1), _shifted(case, -1)]:
        yield Garden(variant.rows, variant.columns, sorted(map(sorted, variant.pairs)))


def _shifted(case: Garden, places: int) -> Garden:
    ring = len(case.partners)
    pairs = [((one + places) % ring, (other + places) % ring) for one, other in case.pairs]
    return Garden(case.rows, case.columns, pairs)


def _shortened(case: Garden) -> Iterator[Garden]:
    """Pair two neighbours, and their old partners with each other. It adds no crossing."""
    for one, partner in enumerate(case.partners):
        if (neighbour := (one + 1) % len(case.partners)) != partner:
            yield swapped(case, partner, neighbour)
