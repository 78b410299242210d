"""Even out the sizes of a plan's groups by simulated annealing. No lower bound depends on it."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from upsolve.factory.solving.plans import Bounds, Group, Plan, size_of

SWAPS_PER_MEMBER = 1000
BATCH = 10_000  # swaps between looks at the clock
HOT, COLD = 0.4, 0.1  # A swap that adds 2x to the cost is made with the chance exp(-x / this).


def balance(bounds: Bounds, groups: Sequence[Group], target: int, seed: int) -> Plan:
    """Swap members of the same class between groups, until the cost is down to the target."""
    ranked = sorted((p - q, p, owner) for owner, group in enumerate(groups) for p, q in group)
    excesses, workers, _ = np.array(ranked).T
    owners = [owner for _, _, owner in ranked]
    sizes = list(map(size_of, groups))
    cost = least = sum(size**2 for size in sizes)
    best = owners.copy()
    # A member is swapped with a larger one of its class, and mostly with one that is near in size.
    keys = excesses * (bounds.size + 1) + workers
    starts, ends = keys.searchsorted(keys, "right"), excesses.searchsorted(excesses, "right")
    movable = np.flatnonzero(starts < ends)
    rng = np.random.default_rng(seed)
    swaps = SWAPS_PER_MEMBER * len(ranked)
    for heat in np.geomspace(HOT, COLD, 2 + swaps // BATCH):
        if least <= target or not len(movable):
            break
        bounds.check_time()
        batch = min(BATCH, swaps)
        small = rng.choice(movable, batch)
        large = starts[small] + ((ends - starts)[small] * rng.random(batch) ** 2).astype(np.int64)
        steps, allowed = workers[large] - workers[small], rng.exponential(heat, batch).astype(int)
        moves = small.tolist(), large.tolist(), steps.tolist(), allowed.tolist()
        for a, b, step, allowance in zip(*moves, strict=True):
            grows, shrinks = owners[a], owners[b]
            rise = step * (sizes[grows] + step - sizes[shrinks])
            if rise <= allowance and grows != shrinks:
                if rise > 0 and cost < least:
                    least, best = cost, owners.copy()
                owners[a], owners[b] = shrinks, grows
                sizes[grows] += step
                sizes[shrinks] -= step
                cost += 2 * rise
        if cost < least:
            least, best = cost, owners.copy()
    members: list[list[tuple[int, int]]] = [[] for _ in groups]
    for (excess, p, _), owner in zip(ranked, best, strict=True):
        members[owner].append((p, p - excess))
    return Counter(tuple(sorted(group)) for group in members if group)
