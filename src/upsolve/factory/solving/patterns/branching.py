"""Branch on the outline until it is whole, then fill it in with components.

The branch with the lowest bound is always worked on next, so its bound holds for all plans.
"""

from collections import Counter
from heapq import heappop, heappush
from itertools import count
from math import floor

from highspy import HighsBasis

from upsolve.factory.solving.columns.lp import ROUNDING
from upsolve.factory.solving.patterns.balancing import balance
from upsolve.factory.solving.patterns.listing import Classes, list_patterns
from upsolve.factory.solving.patterns.program import Limits, Outline, Program
from upsolve.factory.solving.plans import Bounds, GiveUp, Group

MAX_BRANCHES = 20_000
MAX_MISSES = 20  # whole outlines whose plans miss their bound
SWAPS_PER_MEMBER = 300
MAX_REAL_MEMBERS = 32
FIRST_DIVE = 100  # after this many branches, and again each time that the number has doubled


def branch_on_outlines(bounds: Bounds, classes: Classes) -> None:
    """Find and prove the optimum, or give up."""
    program = Program(bounds, classes, list_patterns(bounds, classes))
    newest_first = count(0, -1)
    branches: list[tuple[int, int, Limits, HighsBasis | None]] = [
        (bounds.lower, next(newest_first), {}, None)
    ]
    misses, done, next_dive = 0, 0, FIRST_DIVE
    while not bounds.optimal:
        bound, _, limits, basis = heappop(branches)
        outline = program.relax(limits, basis)
        bound = max(bound, outline.bound)
        done += 1
        if bound >= bounds.upper:
            parts = []
        elif not (parts := _split_at_fraction(program, limits, outline)):
            if branches and bound > branches[0][0]:
                parts = [limits]  # Its turn has not come.
            else:
                bounds.prove(bound)
                parts = _fill(program, limits, outline._replace(bound=bound), misses)
                misses += 1
        elif done >= next_dive:
            next_dive = 2 * done
            _dive(program, parts, outline)
        for part in parts:
            heappush(branches, (bound, next(newest_first), part, outline.basis))
        bounds.prove(branches[0][0] if branches else bounds.upper)
        if misses > MAX_MISSES or len(branches) > MAX_BRANCHES:
            raise GiveUp


def _split_at_fraction(program: Program, limits: Limits, outline: Outline) -> list[Limits]:
    """Two branches that leave out the most urgent fraction, or none if the outline is whole."""
    ranked = []
    for row, tally in outline.tallies.items():
        if (fraction := abs(tally - round(tally))) > ROUNDING:
            rank, weight = program.urgency[row]
            ranked.append((rank, weight * fraction, row))
    if not ranked:
        return []
    row = max(ranked)[-1]
    low, high = limits.get(row, program.widest[row])
    below = floor(outline.tallies[row])
    return [{**limits, row: (low, below)}, {**limits, row: (below + 1, high)}]


def _dive(program: Program, parts: list[Limits], outline: Outline) -> None:
    """Follow the cheaper branch down to a whole outline, so that a long search has a good plan."""
    bounds = program.bounds
    while parts:
        tried = [(program.relax(part, outline.basis), part) for part in parts]
        outline, limits = min(tried, key=lambda pair: pair[0].bound)
        if outline.bound >= bounds.upper:
            return
        parts = _split_at_fraction(program, limits, outline)
    swaps = SWAPS_PER_MEMBER * sum(program.available)
    bounds.offer(balance(bounds, _deal(program, outline), outline.bound, swaps, 0))


def _fill(program: Program, limits: Limits, outline: Outline, misses: int) -> list[Limits]:
    """Look for a plan that meets a whole outline's bound, and return the branches that are left."""
    bounds = program.bounds
    groups = _deal(program, outline)
    swaps = SWAPS_PER_MEMBER * sum(program.available) * (1 + misses)
    plan = balance(bounds, groups, outline.bound, swaps, misses)
    bounds.offer(plan)
    if bounds.upper <= outline.bound:
        return []
    blended = [
        int(program.patterns[index].sum())
        for index, block in program.blocks.items()
        if outline.tallies.get(block.number, 0) > ROUNDING and not program.real[index]
    ]
    program.tally_blends()
    if blended and min(blended) <= MAX_REAL_MEMBERS:
        program.make_real(min(blended), plan)
    return [limits]


def _deal(program: Program, outline: Outline) -> list[Group]:
    """A plan with this outline. Groups where a worker costs most get the smallest members."""
    tallies, counts = outline.tallies, program.bounds.counts
    wanted = [(h.block, [round(tallies[row]) for row in h.tallies]) for h in program.hosts]
    for index, block in program.blocks.items():
        wanted += [(block, program.patterns[index].tolist())] * round(tallies.get(block.number, 0))
    wanted.sort(key=lambda item: -outline.slopes[item[0].size])
    if list(map(sum, zip(*(pattern for _, pattern in wanted), strict=True))) != program.available:
        raise GiveUp
    piles = [Counter({s: counts[s] for s in shapes}).elements() for shapes in program.classes]
    groups = [
        tuple(
            next(pile) for pile, members in zip(piles, pattern, strict=True) for _ in range(members)
        )
        for _, pattern in wanted
    ]
    if any(sum(p - q for p, q in group) for group in groups):
        raise GiveUp
    return groups
