"""Sort components into giants and classes, and list the patterns. This needs no NumPy."""

from collections import Counter
from heapq import nlargest
from typing import NamedTuple

from upsolve.factory.model import Shape
from upsolve.factory.solving.plans import Bounds, Counts, GiveUp

Pattern = tuple[int, ...]

MAX_GIANTS = 4
GIANT_RATIO = 2  # The shortest giant is over this many times as long as any other component.
FEW_CLASSES = 14  # With more than this, column generation is usually quicker.
MAX_CLASSES = 24  # With more than this, there is no hope of listing the patterns.
MAX_PATTERNS = 20_000
MAX_STEPS = 500_000  # of the listing, at about a microsecond each


class Classes(NamedTuple):
    """Each class's shapes, the smallest first. The giants' classes come last."""

    shapes: list[list[Shape]]
    giants: list[Shape]  # the longest first, with repeats

    @property
    def ordinary(self) -> list[list[Shape]]:
        return self.shapes[: len(self.shapes) - len(set(self.giants))]

    @property
    def are_few(self) -> bool:
        return len(self.ordinary) <= FEW_CLASSES


def classify(counts: Counts) -> Classes:
    longest = nlargest(MAX_GIANTS + 1, Counter(counts).elements(), key=max)
    drops = [k for k in range(1, len(longest)) if _dwarfs(longest[k - 1], longest[k])]
    giants = longest[: max(drops, default=0)]
    by_excess: dict[int, list[Shape]] = {}
    for shape in sorted(counts.keys() - giants):
        by_excess.setdefault(shape[0] - shape[1], []).append(shape)
    return Classes([*by_excess.values(), *([giant] for giant in dict.fromkeys(giants))], giants)


def _dwarfs(shape: Shape, other: Shape) -> bool:
    return max(shape) > GIANT_RATIO * max(other)  # so copies of a shape are never parted


def list_patterns(bounds: Bounds, classes: Classes) -> list[Pattern]:
    """The pattern of every minimal group that has no giant, or give up if there are too many.

    A pattern grows by a surplus while its running total of p - q is at most 0, and by a deficit
    otherwise. Each side takes its classes in order, so each pattern is reached once. Each side
    also keeps a bit for every imbalance that a subset has. A shared bit is a balanced part.
    """
    sides: tuple[list[tuple[int, int, int]], ...] = [], []
    for index, shapes in enumerate(classes.ordinary):
        excess = shapes[0][0] - shapes[0][1]
        sides[excess < 0].append((index, excess, sum(bounds.counts[s] for s in shapes)))
    patterns: list[Pattern] = []
    stack = [((0,) * len(classes.shapes), 0, (0, 0), (1, 1))]
    steps = 0
    while stack:
        pattern, total, firsts, sums = stack.pop()
        side = total > 0
        own, opposite = sums[side], sums[not side]
        steps += (len(sides[side]) - firsts[side]) * (1 + own.bit_length() // 10_000)
        if steps > MAX_STEPS or len(patterns) > MAX_PATTERNS:
            raise GiveUp
        for first in range(firsts[side], len(sides[side])):
            index, excess, available = sides[side][first]
            grown = own | own << abs(excess)
            shared = (grown & opposite).bit_count() - 1  # Both sides have the empty subset.
            if pattern[index] == available or shared > (total + excess == 0):
                continue
            larger = (*pattern[:index], pattern[index] + 1, *pattern[index + 1 :])
            if shared:
                patterns.append(larger)
            elif side:
                stack.append((larger, total + excess, (firsts[0], first), (opposite, grown)))
            else:
                stack.append((larger, total + excess, (first, firsts[1]), (grown, opposite)))
    return patterns
