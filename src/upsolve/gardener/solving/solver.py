r"""The fast method: a formula for each hedge. It takes O(R+C) steps. The editorial proves it.

Paths never cross, and each side of a cell carries one path. So a maze can exist only if no two
pairs cross and no grid line separates more pairs than it is long. That is also enough.

Read the pairs clockwise as brackets, and let a courtier's depth be the number of pairs that
enclose it, its own included. Take the depths as heights round the edge, and let the ground fall
by 1 with each step inward. The highest corner of cell (i, j) is then at

    M = max(top[j] - i,  bottom[j] - (R-1-i),  left[i] - j,  right[i] - (C-1-j)),

and its hedge is "\" if M + i + j is odd, and "/" if it is even. This makes each path a contour
line. Every grid line has room, so the hills under two pairs of one depth never touch, and the
contour that starts at a courtier can end only at the partner.
"""

from collections.abc import Sequence

from upsolve.gardener.model import Crossing, Garden, OverfullLine, Pair, Result
from upsolve.gardener.streamed_maze import Depths, StreamedMaze


def solve(case: Garden) -> Result:
    depths = _nesting_depths(case.partners)
    if isinstance(depths, Crossing):
        return Result(case, None, depths)
    if line := _overfull_line(case):
        return Result(case, None, line)
    columns, half = case.columns, case.rows + case.columns
    top, right = depths[:columns], depths[columns:half]
    bottom, left = depths[half + columns - 1 : half - 1 : -1], depths[: half + columns - 1 : -1]
    return Result(case, StreamedMaze(top, bottom, left, right))


def _nesting_depths(partners: Sequence[int]) -> Depths | Crossing:
    """Each courtier's depth, or two pairs that cross if the brackets do not match."""
    depths = []
    closers = []  # the second courtier of each pair that is open
    depth = 0
    for courtier, partner in enumerate(partners):
        if courtier < partner:
            closers.append(partner)
            depth += 1
            depths.append(depth)
        elif (expected := closers.pop()) == courtier:
            depths.append(depth)
            depth -= 1
        else:
            return Crossing(((partner, courtier), (partners[expected], expected)))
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
    """The courtiers behind the first overfull line, going in from the side that ``start`` begins.

    After k steps, ``length`` + 2k courtiers are behind the line, so it has room if at least k
    pairs are wholly behind it. ``spare`` is the number of those pairs less the steps taken.
    """
    first, last = start, start + length - 1
    spare = 0
    for one in range(first, last):
        if one < partners[one] <= last:
            spare += 1
            if spare >= steps:
                return None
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
    """The pairs with just one courtier behind a line."""
    first, last, pairs = behind[0], behind[-1], []
    for one in behind:
        if (other := partners[one]) < first:
            pairs.append((other, one))
        elif other > last:
            pairs.append((one, other))
    pairs.sort()
    return tuple(pairs)
