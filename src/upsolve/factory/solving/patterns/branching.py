"""Branch on the outline until it is whole, then fill it in with components.

The branch with the lowest bound is always worked on next, so its bound holds for all plans.
"""

from collections import Counter
from heapq import heappop, heappush
from itertools import chain, count, islice
from math import floor

import numpy as np
from highspy import HighsBasis

from upsolve.factory.solving.columns.lp import ROUNDING
from upsolve.factory.solving.patterns.balancing import balance
from upsolve.factory.solving.patterns.listing import Classes, list_patterns
from upsolve.factory.solving.patterns.program import Limits, Outline, Program
from upsolve.factory.solving.patterns.tiers import urgent_tally
from upsolve.factory.solving.plans import Bounds, GiveUp, Plan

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
    if (weights := urgent_tally(program, outline)) is None:
        return []
    row, below = program.tally(weights), floor(weights @ outline.counts)
    low, high = limits.get(row) or program.rules.get(row, (0, program.components))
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
    _deal(program, outline, 0)


def _fill(program: Program, limits: Limits, outline: Outline, misses: int) -> list[Limits]:
    """Look for a plan that meets a whole outline's bound, and return the branches that are left."""
    plan = _deal(program, outline, misses)
    if program.bounds.upper <= outline.bound:
        return []
    used = outline.counts[program.hosted :] > ROUNDING
    blended = program.patterns[used & ~program.real].sum(axis=1).tolist()
    if blended and min(blended) <= MAX_REAL_MEMBERS:
        program.make_real(min(blended), plan)
    return [limits]


def _deal(program: Program, outline: Outline, misses: int) -> Plan:
    """Offer a plan with this whole outline, and try harder after each miss."""
    bounds, hosted, whole = program.bounds, program.hosted, outline.counts.round().astype(int)
    wanted = np.vstack([program.of_hosts(whole), program.patterns.repeat(whole[hosted:], axis=0)])
    if any(wanted.sum(axis=0) != program.available) or any(wanted @ program.excesses):
        raise GiveUp
    # The largest groups get the smallest members.
    sizes = [*program.of_hosts(outline.sizes)[:, 0], *outline.sizes[hosted:].repeat(whole[hosted:])]
    piles = [Counter({s: bounds.counts[s] for s in own}).elements() for own in program.classes]
    groups = [
        tuple(chain.from_iterable(map(islice, piles, pattern)))
        for pattern in wanted[np.argsort(np.negative(sizes), kind="stable")].tolist()
    ]
    swaps = SWAPS_PER_MEMBER * program.components * (1 + misses)
    plan = balance(bounds, groups, outline.bound, swaps, misses)
    bounds.offer(plan)
    return plan
