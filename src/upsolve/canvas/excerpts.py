"""Chooses the rows or columns to show when there are too many, and words the note on it."""

from collections.abc import Iterable, Sequence
from itertools import islice, pairwise

from upsolve.core.wording import series


def excerpt(length: int, wanted: Iterable[int], most: int) -> list[int]:
    """At most ``most`` of ``range(length)``: the first of those wanted, then their neighbours.

    >>> excerpt(1000, [500, 0], 5), excerpt(3, [], 5)
    ([0, 1, 499, 500, 501], [0, 1, 2])
    """
    if length <= most:
        return list(range(length))
    seeds = list(dict.fromkeys(islice(wanted, 8 * most)))[:most] or [0]
    near = (seed + side * step for step in range(most) for seed in seeds for side in (1, -1))
    return sorted(list(dict.fromkeys(index for index in near if 0 <= index < length))[:most])


def gaps(shown: Sequence[int]) -> list[int]:
    """The places in an excerpt that come just after something left out.

    >>> gaps([0, 1, 499, 500])
    [2]
    """
    return [place for place, (a, b) in enumerate(pairwise(shown), 1) if b != a + 1]


def spread(length: int, most: int) -> list[int]:
    """At most ``most`` of ``range(length)``, evenly spaced from the first to the last.

    >>> spread(101, 5), spread(3, 5)
    ([0, 25, 50, 75, 100], [0, 1, 2])
    """
    if length <= most:
        return list(range(length))
    return [step * (length - 1) // (most - 1) for step in range(most)]


def cropped(**sides: tuple[int, int]) -> str:
    """A sentence on what is shown, or nothing if all is. Each value is (shown, total).

    >>> cropped(rows=(16, 500), columns=(3, 3))
    'Cropped to 16 of 500 rows.'
    """
    cuts = [f"{shown} of {whole} {name}" for name, (shown, whole) in sides.items() if shown < whole]
    return f"Cropped to {series(cuts)}." if cuts else ""


def capitalised(words: str) -> str:
    """Unlike ``str.capitalize``, this leaves the later letters alone."""
    return words[:1].upper() + words[1:]
