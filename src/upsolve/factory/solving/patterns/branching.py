"""Branch on the outline until it is whole, then fill it in with components.

The branch with the lowest bound is always worked on next, so its bound holds for all plans.
"""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count
from math import floor, inf

import numpy as np
from highspy import HighsBasis

from upsolve.factory.solving.columns.lp import ROUNDING
from upsolve.factory.solving.patterns.filling import Solved, fill, settle_hosts
from upsolve.factory.solving.patterns.listing import Classes, list_patterns
from upsolve.factory.solving.patterns.program import Limits, Outline, Program
from upsolve.factory.solving.patterns.tiers import urgent_tally
from upsolve.factory.solving.plans import Bounds, GiveUp

MAX_BRANCHES = 20_000
# Real patterns slow every branch, so a long search settles its hosts instead. With many classes,
# though, hosts can be filled in too many ways for that.
LONG_SEARCH, MANY_CLASSES = 30, 10
MISSES = 12  # whole outlines whose plans miss their bound, before any search settles its hosts
MAX_REAL_MEMBERS = 32
FIRST_DIVE = 100  # after this many branches, and again each time that the number has doubled


def branch_on_outlines(bounds: Bounds, classes: Classes) -> None:
    """Find and prove the optimum, or give up."""
    program = Program(bounds, classes, list_patterns(bounds, classes))
    newest_first = count(0, -1)
    branches: list[tuple[int, int, Limits, HighsBasis | None]] = [
        (bounds.lower, next(newest_first), {}, None)
    ]
    solved: Solved = {}
    done, misses, next_dive = 0, 0, FIRST_DIVE
    while not bounds.optimal:
        bound, _, limits, basis = heappop(branches)
        outline = program.relax(limits, basis)
        bound = max(bound, outline.bound)
        done += 1
        hosted = outline.counts[: program.hosted]
        # Once some hosts have had to be settled, others will, so do not wait for whole patterns.
        missed = solved and all(abs(hosted - hosted.round()) <= ROUNDING)
        if bound >= bounds.upper:
            parts = []
        elif missed and settle_hosts(program, outline, solved):
            parts = list(_other_hosts(program, limits, outline))
        elif parts := _split_at_fraction(program, limits, outline):
            if done >= next_dive:
                next_dive = 2 * done
                _dive(program, parts, outline)
        elif branches and bound > branches[0][0]:
            parts = [limits]  # Its turn has not come.
        else:
            bounds.prove(bound)
            bounds.offer(plan := fill(program, outline._replace(bound=bound), misses))
            misses += 1
            ready = misses > MISSES or (done > LONG_SEARCH and len(program.classes) < MANY_CLASSES)
            if bounds.optimal:
                parts = []
            elif ready and settle_hosts(program, outline, solved):
                parts = list(_other_hosts(program, limits, outline))
            elif misses > 2 * MISSES:
                raise GiveUp
            else:
                parts = [limits]
                used = outline.counts[program.hosted :] > ROUNDING
                fewest = min(program.patterns[used & ~program.real].sum(axis=1), default=inf)
                if fewest <= MAX_REAL_MEMBERS:
                    program.make_real(int(fewest), plan)
        for part in parts:
            heappush(branches, (bound, next(newest_first), part, outline.basis))
        bounds.prove(branches[0][0] if branches else bounds.upper)
        if len(branches) > MAX_BRANCHES:
            raise GiveUp


def _split_at_fraction(program: Program, limits: Limits, outline: Outline) -> list[Limits]:
    """Two branches that leave out the most urgent fraction, or none if the outline is whole."""
    if (weights := urgent_tally(program, outline)) is None:
        return []
    row, below = program.tally(weights), floor(weights @ outline.counts)
    low, high = program.range_of(row, limits)
    return [{**limits, row: (low, below)}, {**limits, row: (below + 1, high)}]


def _other_hosts(program: Program, limits: Limits, outline: Outline) -> Iterator[Limits]:
    """Branches for the plans whose hosts differ from these, by the first count that differs."""
    for index in np.argsort(-outline.counts[: program.hosted], kind="stable"):
        row = program.tally((np.arange(len(outline.counts)) == index).astype(np.int64))
        (low, high), own = program.range_of(row, limits), round(outline.counts[index])
        for part in (low, own - 1), (own + 1, high):
            if part[0] <= part[1]:
                yield {**limits, row: part}
        limits = {**limits, row: (own, own)}


def _dive(program: Program, parts: list[Limits], outline: Outline) -> None:
    """Follow the cheaper branch down to a whole outline, so that a long search has a good plan."""
    while parts:
        tried = [(program.relax(part, outline.basis), part) for part in parts]
        outline, limits = min(tried, key=lambda pair: pair[0].bound)
        if outline.bound >= program.bounds.upper:
            return
        parts = _split_at_fraction(program, limits, outline)
    program.bounds.offer(fill(program, outline, 0))
