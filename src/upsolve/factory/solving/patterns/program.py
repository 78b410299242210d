"""The linear program over outlines, and the bound that its prices prove.

It has a row for each shape, and a *tally*, a row to branch on, for each number in the outline. The
groups of one pattern share a *block*: a column for each shape that they can use, a column for each
size that they can have, and rows that make the two agree. So members can be blends of shapes.
Patterns with few members can instead be made *real*, and then get a column for each group.
Patterns, sizes and groups are added only when they prove useful.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import ceil, fsum, inf
from typing import NamedTuple

import numpy as np
from highspy import HighsBasis, HighsBasisStatus, HighsModelStatus

from upsolve.factory.model import Shape
from upsolve.factory.solving.columns.highs import Option, new_model, run
from upsolve.factory.solving.columns.knapsack import MAX_ENTRIES
from upsolve.factory.solving.columns.lp import COST_BITS, DUAL_SIMPLEX, PRIMAL_SIMPLEX
from upsolve.factory.solving.columns.pricing import Prices
from upsolve.factory.solving.patterns.cuts import Cut, deepest_cut
from upsolve.factory.solving.patterns.listing import Classes, Pattern
from upsolve.factory.solving.patterns.pricing import Floats, blended_costs, real_costs
from upsolve.factory.solving.plans import Bounds, GiveUp, Group, imbalance, size_of

Limits = Mapping[int, tuple[int, int]]  # the least and the most that each tally may be, by its row
Entries = Mapping[int, int]  # a column's coefficient in each row

# What a tally counts, from the last to be branched on to the first: a host's members of one shape,
# a pattern's groups, a host's members, the other groups, and a host's giants. Hosts are settled one
# at a time, from the first, and a host's members are counted by side before they are by class.
SHAPE, PATTERN, MEMBERS, NUMBER, GIANT = range(5)
CLASS, SIDE = range(2)
Rank = tuple[int, ...]

MAX_COLUMNS = 100_000
MAX_CUTS = 100
MAX_PENALTY = 1000  # times the cost of a plan
NEW_PATTERNS = 4  # in one round
SPREAD = (0, 1, -1, 3, -3, 9, -9, 27, -27)  # A useful size brings these neighbours with it.
TOLERANCE = 1e-5  # A smaller saving is rounding error.
# A bound is lowered by this share of the magnitudes in it. A float's own error is 8000 times less.
MARGIN = 2.0**-40
OPTIONS: dict[str, Option] = {
    "presolve": "off",
    # Most columns cost nothing. On such a program, these settings need a third of the pivots.
    "dual_simplex_cost_perturbation_multiplier": 0.0,
    "simplex_scale_strategy": 0,
    "simplex_dual_edge_weight_strategy": 1,
}


class Block(NamedTuple):
    number: int  # the row that counts its groups
    size: int  # the row that equates its members' workers with its groups' sizes
    entries: Entries  # of a group of any size
    sizes: dict[int, int]  # each size's column


class Host(NamedTuple):
    block: Block
    tallies: list[int]  # of each class
    columns: dict[Shape, tuple[int, dict[int, int]]]  # each shape's column and its entries


class Outline(NamedTuple):
    """The linear program's best outline within some limits. Its tallies may be fractions."""

    bound: int  # No plan within the limits costs less.
    tallies: dict[int, float]
    slopes: Floats  # For a block's size row, what one more worker would cost.
    basis: HighsBasis


class Program:
    def __init__(self, bounds: Bounds, classes: Classes, patterns: Sequence[Pattern]) -> None:
        if len(patterns) * len(bounds.counts) > MAX_ENTRIES:
            raise GiveUp
        self.bounds, self.classes = bounds, classes.shapes
        self.patterns = np.array(patterns, np.int64).reshape(-1, len(self.classes))
        self.available = [sum(bounds.counts[s] for s in shapes) for shapes in self.classes]
        room = np.array(self.available) // np.maximum(self.patterns, 1)
        self.most = room.min(axis=1, where=self.patterns > 0, initial=bounds.size)
        self.real = np.zeros(len(patterns), bool)
        self.model = new_model(**OPTIONS)
        self.unit = 1 << max(0, (bounds.size**2).bit_length() - COST_BITS)
        self.widest: dict[int, tuple[int, int]] = {}  # each tally's limits before any branching
        self.urgency: dict[int, tuple[Rank, int]] = {}  # each tally's rank and weight
        self.penalties: dict[int, int] = {}  # by column
        self.rows = {shape: self._row(count, count) for shape, count in bounds.counts.items()}
        for row in self.rows.values():
            self._allow_misses(row)
        self.number = self._tally(0, sum(self.available), (NUMBER,))
        self.hosts = [self._host(classes, index) for index in range(len(classes.giants))]
        self.blocks: dict[int, Block] = {}  # by the pattern's index
        self.groups: set[Group] = set()
        self.cuts = 0

    def relax(self, limits: Limits, start: HighsBasis | None) -> Outline:
        """Add columns until the bound cannot rise, or shows that these limits are of no use."""
        model, bounds = self.model, self.bounds
        limits = {**self.widest, **limits}
        for row, (low, high) in limits.items():
            model.changeRowBounds(row, low, high)
        if start is not None:
            self._start_from(start)
        model.setOptionValue("simplex_strategy", DUAL_SIMPLEX)
        bound = 0
        while True:
            if run(model, bounds.check_time()) != HighsModelStatus.kOptimal:
                model.clearSolver()  # An old basis can lead HiGHS into numerical trouble.
                if run(model, bounds.check_time()) != HighsModelStatus.kOptimal:
                    raise GiveUp
            solution, columns = model.getSolution(), model.getNumCol()
            cost, amounts = model.getObjectiveValue() * self.unit, solution.row_value
            duals = np.array(solution.row_dual) * self.unit
            tallies = {row: amounts[row] for row in self.urgency}
            bound = max(bound, self._price(duals, {**self.widest, **limits}))
            finished = bound >= cost - TOLERANCE or model.getNumCol() == columns
            if bound >= bounds.upper or (
                finished and not (self._raise_penalties(solution.col_value) or self._cut(tallies))
            ):
                return Outline(bound, tallies, -duals, model.getBasis())
            if model.getNumCol() > MAX_COLUMNS:
                raise GiveUp
            model.setOptionValue("simplex_strategy", PRIMAL_SIMPLEX)

    def make_real(self, members: int, groups: Iterable[Group]) -> None:
        """Forbid blends in patterns of up to this many members, and start with these groups."""
        self.real = self.patterns.sum(axis=1) <= members
        class_of = {shape: index for index, shapes in enumerate(self.classes) for shape in shapes}
        blocks = {}
        for index, block in self.blocks.items():
            if self.real[index]:
                blocks[tuple(np.repeat(range(len(self.classes)), self.patterns[index]))] = block
                for column in block.sizes.values():
                    self.model.changeColBounds(column, 0, 0)
        for group in groups:
            if own := blocks.get(tuple(sorted(map(class_of.__getitem__, group)))):
                self._add_group(own, group)

    def tally_blends(self) -> None:
        """Give a tally to each shape of which a host took a fraction in the last solution."""
        amounts = self.model.getSolution().col_value
        for host in self.hosts:
            for shape, (column, entries) in host.columns.items():
                if abs(amounts[column] - round(amounts[column])) > TOLERANCE:
                    row = self._tally(0, self.bounds.counts[shape], (SHAPE,))
                    entries[row] = 1
                    self.model.changeCoeff(row, column, 1)

    def _cut(self, tallies: Mapping[int, float]) -> bool:
        """Add a cut for each host that balances only with fractions, and say if there was one."""
        excesses, before = [shapes[0][0] - shapes[0][1] for shapes in self.classes], self.cuts
        for host in self.hosts if self.cuts < MAX_CUTS else ():
            most = [self.widest[row][1] for row in host.tallies]
            if cut := deepest_cut(excesses, most, [tallies[row] for row in host.tallies]):
                self._require(host, cut)
                self.cuts += 1
        return self.cuts > before

    def _require(self, host: Host, cut: Cut) -> None:
        most = [self.widest[row][1] for row in host.tallies]
        highest = sum(max(weight, 0) * top for weight, top in zip(cut.weights, most, strict=True))
        limits = cut.least, max(highest, cut.least)
        row = self._row(*limits)
        self.widest[row] = limits
        self._allow_misses(row)
        for shapes, weight in zip(self.classes, cut.weights, strict=True):
            for column, entries in (host.columns[shape] for shape in shapes if weight):
                entries[row] = weight
                self.model.changeCoeff(row, column, weight)

    def _start_from(self, basis: HighsBasis) -> None:
        """Go back to an earlier basis. Newer columns start unused, and newer rows start slack."""
        columns, rows = basis.col_status, basis.row_status
        if missing := self.model.getNumCol() - len(columns):
            basis.col_status = columns + [HighsBasisStatus.kLower] * missing
            basis.row_status = rows + [HighsBasisStatus.kBasic] * (
                self.model.getNumRow() - len(rows)
            )
        self.model.setBasis(basis)

    def _price(self, duals: Floats, limits: Limits) -> int:
        """The bound that these prices prove, whatever they are. Useful columns are added too.

        A plan costs the prices of its components, plus the fees of its tallies, plus its groups'
        reduced costs. Each term here is the least that one such part can be.
        """
        counts = self.bounds.counts
        prices = Prices.near({shape: duals[row] for shape, row in self.rows.items()}, 0, counts)
        duals[: len(counts)] = [prices.of_shape[shape] / prices.scale for shape in counts]
        terms = [duals[row] * counts[shape] for shape, row in self.rows.items()]
        terms += [min(duals[row] * low, duals[row] * high) for row, (low, high) in limits.items()]
        magnitude = self.bounds.size**2 + fsum(map(abs, terms))
        for host in self.hosts:
            slope = -duals[host.block.size]
            size = min(max(round(slope / 2), 0), self.bounds.size)
            terms.append(size**2 - slope * size)
            if terms[-1] < duals[host.block.number] - TOLERANCE:
                self._add_sizes(host.block, size)
            magnitude += abs(slope) * self.bounds.size
            for shape, (_, entries) in host.columns.items():
                paid = [duals[row] * entry * counts[shape] for row, entry in entries.items()]
                terms.append(min(0, -fsum(paid)))
                magnitude += fsum(map(abs, paid))
        if len(self.patterns):
            terms.append(self._price_patterns(duals, prices))
        return self.bounds.round_up(ceil(fsum(terms) - MARGIN * magnitude), 1)

    def _price_patterns(self, duals: Floats, prices: Prices) -> float:
        """The least that the reduced costs of the groups with no giant can add up to."""
        fees = np.full(len(self.patterns), duals[self.number])
        fees[list(self.blocks)] += duals[[block.number for block in self.blocks.values()]]
        costs, sizes = blended_costs(self.patterns, self.classes, prices)
        useful = np.flatnonzero(costs < fees - TOLERANCE)
        groups: dict[int, list[Group]] = {}
        if len(real := useful[self.real[useful]]):
            costs[real], found = real_costs(
                self.bounds, self.patterns[real], self.classes, prices, fees[real] - TOLERANCE
            )
            groups = dict(zip(real.tolist(), found, strict=True))
        reduced = costs - fees
        useful = np.flatnonzero(reduced < -TOLERANCE)
        room = len(self.blocks) + NEW_PATTERNS
        for index in useful[(reduced / sizes**2)[useful].argsort(kind="stable")].tolist():
            if index not in self.blocks and len(self.blocks) < room:
                self.blocks[index] = self._pattern_block(index, int(sizes[index]))
            if block := self.blocks.get(index):
                if self.real[index]:
                    for group in groups[index]:
                        self._add_group(block, group)
                else:
                    self._add_sizes(block, int(sizes[index]))
        return float(np.minimum(reduced, 0) @ self.most)

    def _pattern_block(self, index: int, usual_size: int) -> Block:
        count = self._tally(0, int(self.most[index]), (PATTERN,), usual_size**2)
        entries = {count: 1, self.number: 1}
        if self.real[index]:
            return Block(count, count, entries, {})  # It needs no rows but its tally.
        size = self._row(0, 0)
        for shapes, members in zip(self.classes, self.patterns[index].tolist(), strict=True):
            if members:
                row = self._row(0, 0)
                entries[row] = -members
                for shape in shapes:
                    self._column(0, {self.rows[shape]: 1, row: 1, size: shape[0]})
        return Block(count, size, entries, {})

    def _host(self, classes: Classes, index: int) -> Host:
        """The group whose first giant is the one at this index. Any but the first may be empty."""
        count, size = self._row(1, 1), self._row(0, 0)
        balance = self._tally(0, 0, (MEMBERS,), 0)
        sides = [self._tally(0, sum(self.available), (MEMBERS, -index, SIDE)) for _ in range(2)]
        host = Host(Block(count, size, {count: 1}, {}), [], {})
        for shapes, available in zip(self.classes, self.available, strict=True):
            if shapes[0] in classes.giants:
                least = int(index == 0 and shapes[0] == classes.giants[0])
                tally = self._tally(least, classes.giants[index:].count(shapes[0]), (GIANT,))
            else:
                tally = self._tally(0, available, (MEMBERS, -index, CLASS), imbalance(shapes[0]))
            host.tallies.append(tally)
            for p, q in shapes:
                entries = {self.rows[p, q]: 1, tally: 1, sides[p < q]: 1, balance: p - q, size: p}
                host.columns[p, q] = self._column(0, entries), entries
        for end in (0, self.bounds.size):
            self._add_sizes(host.block, end)
        own = self.classes.index([classes.giants[index]])
        for other, row in enumerate(host.tallies if index else ()):
            if other != own:  # With no giant of its own, it has no other member.
                weights = [0] * len(self.classes)
                weights[own], weights[other] = self.widest[row][1], -1
                self._require(host, Cut(tuple(weights), 0))
        return host

    def _add_sizes(self, block: Block, middle: int) -> None:
        if middle not in block.sizes:
            for size in (middle + offset for offset in SPREAD):
                if size >= 0 and size not in block.sizes:
                    block.sizes[size] = self._column(size**2, {**block.entries, block.size: -size})

    def _add_group(self, block: Block, group: Group) -> None:
        if group not in self.groups:
            self.groups.add(group)
            entries = Counter([block.number, self.number, *map(self.rows.__getitem__, group)])
            self._column(size_of(group) ** 2, entries)

    def _tally(self, low: int, high: int, rank: Rank, weight: int = 1) -> int:
        row = self._row(low, high)
        self.widest[row], self.urgency[row] = (low, high), (rank, weight)
        self._allow_misses(row)
        return row

    def _allow_misses(self, row: int) -> None:
        """Keep the program feasible: a row may be missed, at a penalty for each unit."""
        for sign in (1, -1):
            self.penalties[self._column(self.bounds.upper, {row: sign})] = self.bounds.upper

    def _raise_penalties(self, amounts: Sequence[float]) -> bool:
        """Make each miss that was worth its penalty dearer, and say if there was one."""
        highest = MAX_PENALTY * self.bounds.upper
        missed = [
            c
            for c, p in self.penalties.items()
            if c < len(amounts) and amounts[c] > TOLERANCE and p < highest
        ]
        for column in missed:
            self.penalties[column] *= 8
            self.model.changeColCost(column, self.penalties[column] / self.unit)
        return bool(missed)

    def _row(self, low: int, high: int) -> int:
        self.model.addRow(low, high, 0, np.zeros(0, np.int32), np.zeros(0))
        return self.model.getNumRow() - 1

    def _column(self, cost: int, entries: Entries) -> int:
        rows, values = np.array(list(entries), np.int32), np.array(list(entries.values()), float)
        self.model.addCol(cost / self.unit, 0, inf, len(rows), rows, values)
        return self.model.getNumCol() - 1
