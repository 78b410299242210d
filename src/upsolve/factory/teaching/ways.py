"""The cheapest few ways to make square blocks, which show why no plan beats the answer.

It leaves out any way with a block that could be parted in two, since parting it saves lessons.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import product
from math import prod
from operator import mul, sub

from upsolve.factory.model import Shape

Sizes = tuple[int, ...]  # the sides of a way's blocks, the largest first
Counts = tuple[int, ...]  # how many components there are of each shape

MOST_WAYS = 6
_MOST_SUBSETS = 50_000  # No factory of the contest has more.
_MOST_WORKERS = 100


def skills(sizes: Sizes) -> int:
    return sum(size * size for size in sizes)


@lru_cache(maxsize=1)  # The words and the pictures of a case ask in turn.
def cheapest_ways(shapes: tuple[Shape, ...]) -> list[Sizes]:
    """Up to ``MOST_WAYS`` ways to group these components, or none if they are too many to search.

    >>> cheapest_ways(((2, 1), (1, 2), (1, 0), (0, 1)))
    [(2, 2), (3, 1)]
    """
    over, under = (
        Counter(s for s in shapes if s[0] > s[1]),
        Counter(s for s in shapes if s[0] < s[1]),
    )
    counts = (*over.values(), *under.values())
    workers = [p for p, _ in (*over, *under)]
    if (
        sum(map(mul, counts, workers)) > _MOST_WORKERS
        or prod(n + 1 for n in counts) > _MOST_SUBSETS
    ):
        return []
    # A group can be parted if a part of its spare workers matches a part of its spare machines.
    partners, groups = _subsets(under), defaultdict(list)
    for spare, subsets in _subsets(over).items():
        for (some, sums), (others, more) in product(subsets, partners[spare] if spare else ()):
            if sums & more == 1 | 1 << spare:
                groups[_first(some)].append(some + others)

    @cache
    def ways(left: Counts) -> list[Sizes]:
        if not any(left):
            return [()]
        found: set[Sizes] = set()
        for group in groups[_first(left)]:
            if min(rest := tuple(map(sub, left, group))) >= 0:
                size = sum(map(mul, group, workers))
                found.update(_in_order((size, *way)) for way in ways(rest))
        return sorted(found, key=lambda way: (skills(way), way))[:MOST_WAYS]

    return [_in_order((*way, *(p for p, q in shapes if p == q))) for way in ways(counts)]


def _subsets(shapes: Counter[Shape]) -> defaultdict[int, list[tuple[Counts, int]]]:
    """Each subset by its imbalance, with a bit for the imbalance of each of its own subsets."""
    found: list[tuple[Counts, int]] = [((), 1)]
    for (p, q), count in shapes.items():
        shorter, found = found, []
        for chosen, sums in shorter:
            for copies in range(count + 1):
                found.append(((*chosen, copies), sums))
                sums |= sums << abs(p - q)
    by_imbalance = defaultdict(list)
    for chosen, sums in found:
        by_imbalance[sums.bit_length() - 1].append((chosen, sums))
    return by_imbalance


def _first(counts: Counts) -> int:
    return next(place for place, count in enumerate(counts) if count)


def _in_order(sizes: Iterable[int]) -> Sizes:
    return tuple(sorted(sizes, reverse=True))
