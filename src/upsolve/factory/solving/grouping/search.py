"""The memoised search: place the largest component next, and try the best-looking state first.

A multiset of components is one integer, a *bag*, with a bit field for each shape's count and the
largest shape in the top field. A guard bit above each field shows when a subtraction overdraws it.
"""

from collections import Counter
from heapq import heappop, heappush

from upsolve.factory.solving.grouping.bracket import Bracket, GiveUp
from upsolve.factory.solving.grouping.model import Group, Shape, imbalance, sides_of

# A half's bag, its workers, its number of members, and a bit for the imbalance of each subset.
Half = tuple[int, int, int, int]

MAX_STORED = 600_000  # halves, groups or states; keeps the memory to about 200 MB
MAX_SHAPES = 1000
STEPS_PER_CHECK = 2000


def search(bracket: Bracket, budget: float) -> None:
    """Close the bracket, or give up after `budget` steps of roughly 0.1 microseconds."""
    if len(bracket.counts) > MAX_SHAPES:
        raise GiveUp
    _Search(bracket, budget).run()


class _Search:
    def __init__(self, bracket: Bracket, budget: float) -> None:
        self.bracket = bracket
        self.budget = budget
        self.steps = self.next_check = 0
        self.shapes = sorted(bracket.counts, key=max)
        self.width = max(bracket.counts.values()).bit_length() + 1
        self.unit = {shape: 1 << self.width * i for i, shape in enumerate(self.shapes)}
        self.guards = sum(self.unit.values()) << self.width - 1
        # A long integer takes more time and room than a short one.
        self.weight = 1 + self.guards.bit_length() // 500

    def run(self) -> None:
        """Dijkstra's algorithm from all the components to none, by excess over the prices."""
        bracket, guards, width = self.bracket, self.guards, self.width
        moves, floor = self.priced_moves(self.minimal_groups())
        start = sum([self.unit[shape] * count for shape, count in bracket.counts.items()])
        best = {start: (floor, 0)}  # for each bag left: twice a bound, and the last group placed
        queue = [(floor, start)]
        while True:
            bound, bag = heappop(queue)
            if not bag:
                break
            if bound > best[bag][0]:
                continue
            if self.steps >= self.next_check:
                bracket.prove(bracket.round_up(bound, 2))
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
        bracket.offer(Counter(groups))
        bracket.prove(bound // 2)

    def priced_moves(
        self, groups: list[tuple[int, int]]
    ) -> tuple[list[list[tuple[int, int]]], int]:
        """Each shape's moves as (group, excess), and the total price. Both are doubled.

        A component's price is its share of the smallest group that could hold it.
        """
        counts, width = self.bracket.counts, self.width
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
        """Every (size, bag) whose two halves have no smaller imbalance in common."""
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
        """By imbalance, the halves with no more members than the largest opposite imbalance."""
        most = max(map(imbalance, opposite))
        found: list[Half] = [(0, 0, 0, 1)]
        bits = 0
        for shape in side:
            unit, gap, workers = self.unit[shape], imbalance(shape), shape[0]
            grown = found
            for _ in range(self.bracket.counts[shape]):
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
        """Count work done, and give up when time, budget or room has run out."""
        if self.steps >= self.next_check:
            self.next_check = self.steps + STEPS_PER_CHECK
            self.bracket.check_time()
        self.steps += steps
        if self.steps * self.weight > self.budget or stored * self.weight > MAX_STORED:
            raise GiveUp
