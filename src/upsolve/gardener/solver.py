"""The fast method: look for an obstacle, and if there is none, use the closed form. O(R+C)."""

from collections.abc import Sequence

from upsolve.gardener.contours import StreamedMaze
from upsolve.gardener.model import Crossing, Garden, OverfullLine, Pair, Result


def solve(case: Garden) -> Result:
    depths = _nesting_depths(case.partners)
    if isinstance(depths, Crossing):
        return Result(case, None, depths)
    if line := _overfull_line(case):
        return Result(case, None, line)
    columns, half = case.columns, case.rows + case.columns
    maze = StreamedMaze(
        top=tuple(depths[:columns]),
        right=tuple(depths[columns:half]),
        bottom=tuple(reversed(depths[half : half + columns])),
        left=tuple(reversed(depths[half + columns :])),
    )
    return Result(case, maze)


def _nesting_depths(partners: Sequence[int]) -> list[int] | Crossing:
    """Read the pairs as brackets. Give each courtier's depth from 1, or two pairs that cross."""
    depths = [0] * len(partners)
    awaited: list[int] = []  # the closing courtier of each open pair
    for courtier, partner in enumerate(partners):
        if courtier < partner:
            awaited.append(partner)
            depths[courtier] = depths[partner] = len(awaited)
        elif (due := awaited.pop()) != courtier:
            return Crossing(((partner, courtier), (partners[due], due)))
    return depths


def _overfull_line(case: Garden) -> OverfullLine | None:
    """A line that separates more pairs than its length, if there is one."""
    rows, columns = case.rows, case.columns
    if found := _sweep(case.partners, columns, length=rows, lines=columns - 1):
        return OverfullLine("vertical", found[0], rows, found[1])
    if found := _sweep(case.partners, columns + rows, length=columns, lines=rows - 1):
        return OverfullLine("horizontal", found[0], columns, found[1])
    return None


def _sweep(
    partners: Sequence[int], first: int, length: int, lines: int
) -> tuple[int, tuple[Pair, ...]] | None:
    """Move a line in from the side that starts at courtier ``first``, until it is overfull.

    The courtiers behind the line are ``first .. last``, and each step adds one at either end.
    """
    last = first + length - 1
    if not lines:
        return None
    separated = len([other for other in partners[first : last + 1] if not first <= other <= last])
    for line in range(lines, 0, -1):
        first -= 1
        separated += -1 if first < partners[first] <= last else 1
        last += 1
        separated += -1 if first <= partners[last] < last else 1
        if separated > length:
            behind = range(first, last + 1)
            return line, tuple(
                (one, other)
                for one, other in enumerate(partners)
                if one < other and (one in behind) != (other in behind)
            )
    return None


def impossible(case: Garden) -> Result:
    """The result for a case in which another method has found no maze."""
    reason = solve(case).reason
    assert reason, "a garden with no obstacle has a maze"
    return Result(case, None, reason)
