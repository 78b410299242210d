"""Choose the tally to branch on.

A *tier* is all the groups from some size up, hosts included. Groups of one size can trade members
for nothing, so a branch on one pattern's count seldom raises the bound: a tied pattern takes its
place. The cost depends on how many groups each tier has, and how many members of each class, so
those are made whole before any single pattern's count is.
"""

import numpy as np

from upsolve.factory.solving.columns.knapsack import Ints
from upsolve.factory.solving.columns.lp import ROUNDING
from upsolve.factory.solving.patterns.program import Outline, Program

# A fraction's urgency is its distance from a whole number, times a weight for where it is counted
# and one for what is counted. A tier weighs its lead over the next size, and a class its imbalance.
ALL_GROUPS, FIRST_HOST, ONE_PATTERN = 1e8, 1e4, 1e-9
NEXT_HOST = 0.03  # times the weight of the one before, so that hosts are settled one at a time
GIANTS, GROUPS, SIDE = 1e15, 1000, 100


def urgent_tally(program: Program, outline: Outline) -> Ints | None:
    """The weights of the tally with the most urgent fraction, or None if the outline is whole."""
    members, excesses, sizes = program.members, program.excesses, outline.sizes.round()
    used = np.flatnonzero(outline.counts)
    levels = np.unique(sizes[used])
    places = [(sizes >= 0, ALL_GROUPS)]
    for level, lead in zip(levels[1:], np.diff(levels), strict=True):
        if lead > 1:  # Two sizes in a row can be equally good for one pattern.
            places.append((sizes >= level - lead // 2, lead))
    index = np.arange(len(members))
    for host in range(len(program.hosts)):
        places.append((index // len(excesses) == host, FIRST_HOST * NEXT_HOST**host))
    places += [(index == i, ONE_PATTERN * sizes[i]) for i in used[used >= program.hosted]]
    masks, place_weights = map(np.array, zip(*places, strict=True))

    sides = members @ (excesses > 0), members @ (excesses < 0)
    things = np.column_stack([members, *sides, index >= program.hosted])
    thing_weights = np.array([*abs(excesses), SIDE, SIDE, GROUPS], float)
    thing_weights[[program.class_of[giant] for giant in program.giants]] = GIANTS

    tallies = (masks[:, used] * outline.counts[used]) @ things[used]
    fractions = abs(tallies - tallies.round())
    urgencies = np.outer(place_weights, thing_weights) * fractions * (fractions > ROUNDING)
    place, thing = np.unravel_index(urgencies.argmax(), urgencies.shape)
    return masks[place] * things[:, thing] if urgencies.any() else None
