"""The fast method: look for an obstacle, and if there is none, use the closed form. O(R+C)."""

from collections.abc import Sequence

from upsolve.gardener.contours import Depths, StreamedMaze
from upsolve.gardener.model import Crossing, Garden, OverfullLine, Pair, Result


def solve(case: Garden) -> Result:
    depths = _nesting_depths(case.partners)
    if isinstance(depths, Crossing):
        return Result(case, None, depths)
    if line := _overfull_line(case):
        return Result(case, None, line)
    columns, half = case.columns, case.rows + case.columns
    maze = StreamedMaze(
        top=depths[:columns],
        right=depths[columns:half],
        bottom=depths[half : half + columns][::-1],
        left=depths[half + columns :][::-1],
    )
    return Result(case, maze)


def _nesting_depths(partners: Sequence[int]) -> Depths | Crossing:
    """Read the pairs as brackets. Give each courtier's depth from 1, or two pairs that cross."""
    depths = [0] * len(partners)
    awaited: list[int] = []  # the closing courtier of each open pair
    for courtier, partner in enumerate(partners):
        if courtier < partner:
            awaited.append(partner)
            depths[courtier] = depths[partner] = len(awaited)
        elif (due := awaited.pop()) != courtier:
            return Crossing(((partner, courtier), (partners[due], due)))
    return tuple(depths)


def _overfull_line(case: Garden) -> OverfullLine | None:
    """A grid line that separates more pairs than its length, if there is one."""
    rows, columns, partners = case.rows, case.columns, case.partners
    if columns > 1 and (behind := _sweep(partners, columns, length=rows, steps=columns - 1)):
        return OverfullLine("vertical", behind.start, rows, _separated(partners, behind))
    if rows > 1 and (behind := _sweep(partners, columns + rows, length=columns, steps=rows - 1)):
        line = behind.start - columns
        return OverfullLine("horizontal", line, columns, _separated(partners, behind))
    return None


def _sweep(partners: Sequence[int], start: int, length: int, steps: int) -> range | None:
    """Move a line in from the side that begins at courtier ``start``, until it is overfull.

    Give the courtiers that are then behind it. Each step adds one at either end, so the line has
    room as long as there are at least as many pairs wholly behind it as it has taken steps.
    """
    first, last = start, start + length - 1
    spare = len([one for one in range(first, last) if one < partners[one] <= last])
    for first in range(start - 1, start - 1 - steps, -1):
        last += 1
        if first < partners[first] <= last:
            spare += 1
        if first < partners[last] < last:
            spare += 1
        if not spare:
            return range(first, last + 1)
        spare -= 1
    return None


def _separated(partners: Sequence[int], behind: range) -> tuple[Pair, ...]:
    return tuple(
        (one, other)
        for one, other in enumerate(partners)
        if one < other and (one in behind) != (other in behind)
    )


def impossible(case: Garden) -> Result:
    """The result for a case in which another method has found no maze."""
    reason = solve(case).reason
    assert reason, "a garden with no obstacle has a maze"
    return Result(case, None, reason)
