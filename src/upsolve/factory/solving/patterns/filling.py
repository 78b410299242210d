"""Fill in an outline with components. The largest groups get the smallest members of each class."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain, islice
from math import ceil, isqrt

import numpy as np

from upsolve.factory.solving.columns.branching import branch_and_price
from upsolve.factory.solving.columns.knapsack import Ints
from upsolve.factory.solving.greedy import greedy
from upsolve.factory.solving.patterns.balancing import balance
from upsolve.factory.solving.patterns.program import MARGIN, Outline, Program
from upsolve.factory.solving.plans import Bounds, GiveUp, Group, Plan, size_of

Solved = dict[tuple[int, ...], Bounds]  # of the other components, by the hosts' members in all


def fill(program: Program, outline: Outline, seed: int) -> Plan:
    """A plan with this whole outline."""
    hosted, whole = program.hosted, outline.counts.round().astype(int)
    wanted = np.vstack([program.of_hosts(whole), program.patterns.repeat(whole[hosted:], axis=0)])
    if any(wanted.sum(axis=0) != program.available):
        raise GiveUp
    sizes = [*program.of_hosts(outline.sizes)[:, 0], *outline.sizes[hosted:].repeat(whole[hosted:])]
    groups = _deal(program, wanted[np.argsort(np.negative(sizes), kind="stable")])
    return balance(program.bounds, groups, outline.bound, seed)


def settle_hosts(program: Program, outline: Outline, solved: Solved) -> bool:
    """True only if no plan whose hosts have these whole counts beats the best so far.

    Suppose that each host, however it is filled, is larger than any other group can be. Then the
    hosts have the smallest members of each class, or a swap would save something. So the other
    components are known, and column generation groups them. That leaves the hosts' own cost. For
    any t, r^2 is 2tr plus r^2 - 2tr. The second term is least at the whole number nearest to t.
    The first terms have their least sum when the hosts take the smallest members in order of t.
    """
    bounds, ideals = program.bounds, program.of_hosts(outline.sizes)[:, 0]
    order = np.argsort(-ideals, kind="stable")
    wanted, ideals = program.of_hosts(outline.counts).round().astype(int)[order], ideals[order]
    hosts = _deal(program, wanted)
    nearest, sizes = ideals.round(), np.array([size_of(host) for host in hosts])
    least = ceil((nearest**2 + 2 * ideals * (sizes - nearest)).sum() - MARGIN * bounds.size**2)
    largest_other = min(
        (program.patterns @ [shapes[-1][0] for shapes in program.classes]).max(initial=0),
        isqrt(max(bounds.upper - least, 0)),
    )
    smallest = [size_of(*_deal(program, [members])) for members in wanted if members.any()]
    if min(smallest, default=0) <= largest_other:
        return False
    if (key := tuple(wanted.sum(axis=0))) not in solved:
        solved[key] = Bounds(Counter(bounds.counts) - Counter(chain(*hosts)), bounds.deadline)
        greedy(solved[key])
    others = solved[key]
    branch_and_price(others, enough=bounds.upper - least)
    bound = bounds.round_up(least + others.lower, 1)
    if bound < bounds.upper:
        bounds.offer(balance(bounds, hosts, bound - others.lower, 0) + others.plan)
    return bound >= bounds.upper


def _deal(program: Program, wanted: Iterable[Ints]) -> list[Group]:
    """Groups with these members of each class. The earlier groups get the smaller members."""
    counts = program.bounds.counts
    piles = [Counter({s: counts[s] for s in shapes}).elements() for shapes in program.classes]
    groups = [tuple(chain(*map(islice, piles, members.tolist()))) for members in wanted]
    if any(sum(p - q for p, q in group) for group in groups):
        raise GiveUp
    return groups
