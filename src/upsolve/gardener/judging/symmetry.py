"""The eight ways to turn or mirror a garden. None changes whether it has a maze."""

from upsolve.gardener.model import Garden

SYMMETRIES = range(8)


def transformed(case: Garden, symmetry: int) -> Garden:
    """Mirror left to right if ``symmetry`` is odd, then make ``symmetry // 2`` quarter turns."""
    rows, columns, ring = case.rows, case.columns, len(case.partners)
    turns, mirrored = divmod(symmetry, 2)
    sign, shift = (-1, columns - 1) if mirrored else (1, 0)
    for _ in range(turns):  # the right side becomes the top
        rows, columns, shift = columns, rows, shift - columns
    pairs = (((sign * a + shift) % ring, (sign * b + shift) % ring) for a, b in case.pairs)
    return Garden(rows, columns, pairs)
