"""The memoised search, which finds a best plan as a shortest path.

A state is the multiset of components that are left. A move removes a minimal group that holds the
largest of them, and costs r^2. Every plan of minimal groups is a path to the empty state.

Give each component a *price*: (p + q) / 2 times the size of the smallest group that can hold it.
The members' (p + q) / 2 add up to r, so a group's *excess*, r^2 less its members' prices, is never
negative. Every plan pays the same prices in total, so Dijkstra's algorithm on the excesses finds
the optimum, and each state that it expands gives a lower bound. Prices are doubled to stay whole.

A multiset is stored as one integer, a *bag*, with a bit field for each shape's count and the
largest shape in the top field. A guard bit above each field shows when a subtraction goes below 0.
"""

from collections import Counter
from heapq import heappop, heappush
from math import inf

from upsolve.factory.model import Shape
from upsolve.factory.solving.plans import Bounds, GiveUp, Group, imbalance, sides_of

# A half's bag, its workers, its number of members, and a bit for the imbalance of each subset.
Half = tuple[int, int, int, int]

MAX_STORED = 600_000  # This many halves, groups or states take about 200 MB.
MAX_SHAPES = 1000
STEPS_PER_CHECK = 2000


def memoised_search(bounds: Bounds, budget: float = inf) -> None:
    """Find and prove the optimum, or give up after ``budget`` steps of about 0.1 microseconds."""
    if len(bounds.counts) > MAX_SHAPES:
        raise GiveUp
    _Search(bounds, budget).run()


class _Search:
    def __init__(self, bounds: Bounds, budget: float) -> None:
        self.bounds = bounds
        self.budget = budget
        self.steps = self.next_check = 0
        self.shapes = sorted(bounds.counts, key=max)
        self.width = max(bounds.counts.values()).bit_length() + 1
        self.unit = {shape: 1 << self.width * i for i, shape in enumerate(self.shapes)}
        self.guards = sum(self.unit.values()) << self.width - 1
        # Long bags take more time and memory, so each step and each entry counts this many times.
        self.weight = 1 + self.guards.bit_length() // 500

    def run(self) -> None:
        """Dijkstra's algorithm, from the bag of all the components to the empty bag."""
        bounds, guards, width = self.bounds, self.guards, self.width
        moves, total_price = self.priced_moves(self.minimal_groups())
        start = sum([self.unit[shape] * count for shape, count in bounds.counts.items()])
        best = {start: (total_price, 0)}  # each bag's distance, and the move that led to it
        queue = [(total_price, start)]
        while True:
            bound, bag = heappop(queue)
            if not bag:
                break
            if bound > best[bag][0]:
                continue
            if self.steps >= self.next_check:
                bounds.prove(bounds.round_up(bound, 2))
            choices = moves[(bag.bit_length() - 1) // width]
            self.spend(20 + len(choices), len(best) + len(queue))
            guarded = bag | guards
            for group, excess in choices:
                if (guarded - group) & guards == guards:
                    rest, total = bag - group, bound + excess
                    if rest not in best or total < best[rest][0]:
                        best[rest] = total, group
                        heappush(queue, (total, rest))
                        self.steps += 10
        groups = []
        while bag != start:
            groups.append(self.unpack(best[bag][1]))
            bag += best[bag][1]
        bounds.offer(Counter(groups))
        bounds.prove(bound // 2)

    def priced_moves(
        self, groups: list[tuple[int, int]]
    ) -> tuple[list[list[tuple[int, int]]], int]:
        """The moves as (group, excess), listed under their largest shape, and the total price."""
        counts, width = self.bounds.counts, self.width
        prices = [0] * len(self.shapes)
        moves: list[list[tuple[int, int]]] = [[] for _ in self.shapes]
        for size, group in sorted(groups):
            self.spend(20, 0)
            excess, bag = 2 * size * size, group
            while bag:
                index = (bag.bit_length() - 1) // width
                count = bag >> width * index
                bag -= count << width * index
                if not prices[index]:
                    prices[index] = size * sum(self.shapes[index])
                excess -= count * prices[index]
            moves[(group.bit_length() - 1) // width].append((group, excess))
        return moves, sum([counts[shape] * prices[i] for i, shape in enumerate(self.shapes)])

    def minimal_groups(self) -> list[tuple[int, int]]:
        """Each minimal group as (size, bag): no proper parts of its halves balance each other."""
        surplus, deficit = sides_of(self.shapes)
        partners = self.halves(deficit, surplus)
        groups: list[tuple[int, int]] = []
        for gap, halves in self.halves(surplus, deficit).items():
            if gap and gap in partners:
                others, ends = partners[gap], 1 << gap | 1
                for bag, workers, _, sums in halves:
                    self.spend(len(others) * (1 + gap // 500), len(groups))
                    groups += [(workers + w, bag + b) for b, w, _, s in others if sums & s == ends]
        return groups

    def halves(self, side: list[Shape], opposite: list[Shape]) -> dict[int, list[Half]]:
        """One side's halves, by their imbalance.

        A half of a minimal group has no more members than the largest opposite imbalance.
        """
        most = max(map(imbalance, opposite))
        found: list[Half] = [(0, 0, 0, 1)]
        bits = 0
        for shape in side:
            unit, gap, workers = self.unit[shape], imbalance(shape), shape[0]
            grown = found
            for _ in range(self.bounds.counts[shape]):
                grown = [
                    (bag + unit, w + workers, members + 1, sums | sums << gap)
                    for bag, w, members, sums in grown
                    if members < most
                ]
                if not grown:
                    break
                found += grown
                bits += len(grown) * (grown[-1][3].bit_length() + gap)
                self.spend(5 * len(grown), 2 * len(found) + bits // 1000)
        by_gap: dict[int, list[Half]] = {}
        for half in found:
            by_gap.setdefault(half[3].bit_length() - 1, []).append(half)
        return by_gap

    def unpack(self, bag: int) -> Group:
        members: list[Shape] = []
        while bag:
            index = (bag.bit_length() - 1) // self.width
            count, bag = divmod(bag, 1 << self.width * index)
            members += [self.shapes[index]] * count
        return tuple(sorted(members))

    def spend(self, steps: int, stored: int) -> None:
        """Count the work done, and give up when time, steps or memory have run out."""
        if self.steps >= self.next_check:
            self.next_check = self.steps + STEPS_PER_CHECK
            self.bounds.check_time()
        self.steps += steps
        if self.steps * self.weight > self.budget or stored * self.weight > MAX_STORED:
            raise GiveUp
