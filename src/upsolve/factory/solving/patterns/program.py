"""The linear program over outlines, and the bound that its prices prove.

An outline is a vector of *counts*: each host's members of each class, then each pattern's groups.
A *tally* is a weighted sum of counts. The program has a row for each shape and for each tally.

A host, or the groups of one pattern, make a *block*: a column for each shape that it can use, a
column for each size that it can have, and rows that make the two agree. So members can be blends of
shapes. Patterns with few members can instead be made *real*, and then get a column for each group.
Patterns, sizes and groups are added only when they prove useful.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import ceil, fsum, inf
from typing import Any, NamedTuple

import numpy as np
from highspy import HighsBasis, HighsBasisStatus, HighsModelStatus
from numpy.typing import NDArray

from upsolve.factory.solving.columns.highs import Option, new_model, run
from upsolve.factory.solving.columns.knapsack import Ints
from upsolve.factory.solving.columns.lp import COST_BITS, DUAL_SIMPLEX, PRIMAL_SIMPLEX
from upsolve.factory.solving.columns.pricing import Prices
from upsolve.factory.solving.patterns.cuts import deepest_cut
from upsolve.factory.solving.patterns.listing import Classes, Pattern
from upsolve.factory.solving.patterns.pricing import Floats, blended_costs, real_costs
from upsolve.factory.solving.plans import Bounds, GiveUp, Group, size_of

Limits = Mapping[int, tuple[int, int]]  # the least and the most that each tally may be, by its row
Entries = Mapping[int, int]  # a column's coefficient in each row

MAX_COLUMNS = 100_000
MAX_WEIGHTS = 10_000_000  # over all tallies, at 16 bytes each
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


class Outline(NamedTuple):
    """The linear program's best outline within some limits. Its counts may be fractions."""

    bound: int  # No plan within the limits costs less.
    counts: Floats
    sizes: Floats  # for each count, the size that suits its groups at the last prices
    basis: HighsBasis


class Program:
    def __init__(self, bounds: Bounds, classes: Classes, patterns: Sequence[Pattern]) -> None:
        self.bounds, self.classes, self.giants = bounds, classes.shapes, classes.giants
        self.class_of = {s: index for index, shapes in enumerate(self.classes) for s in shapes}
        self.excesses = np.array([shapes[0][0] - shapes[0][1] for shapes in self.classes])
        self.available = np.array([sum(map(bounds.counts.__getitem__, c)) for c in self.classes])
        self.components = sum(bounds.counts.values())
        self.patterns = np.array(patterns, np.int64).reshape(-1, len(self.classes))
        room = self.available // np.maximum(self.patterns, 1)
        self.most = room.min(axis=1, where=self.patterns > 0, initial=bounds.size)
        self.real = np.zeros(len(patterns), bool)
        singles = np.tile(np.eye(len(self.classes), dtype=np.int64), (len(self.giants), 1))
        self.members = np.vstack([singles, self.patterns])  # what each count counts, by class
        self.hosted = len(singles)  # how many of the counts belong to hosts
        self.model = new_model(**OPTIONS)
        self.unit = 1 << max(0, (bounds.size**2).bit_length() - COST_BITS)
        self.columns: dict[int, int] = {}  # of the counts that the program has so far
        self.tallies: dict[bytes, int] = {}  # each tally's row, by its weights
        self.weights: dict[int, Ints] = {}  # the reverse
        self.rules: dict[int, tuple[int, int]] = {}  # the limits that every plan keeps
        self.applied: Limits = {}
        self.penalties: dict[int, int] = {}  # by column
        self.rows = {shape: self._missable_row({}, n, n) for shape, n in bounds.counts.items()}
        self.hosts = [self._host(index) for index in range(len(self.giants))]
        self.blocks: dict[int, Block] = {}  # by the pattern's index
        self.groups: set[Group] = set()
        self.cuts = 0

    def relax(self, limits: Limits, start: HighsBasis | None) -> Outline:
        """Add columns until the bound cannot rise, or shows that these limits are of no use."""
        model, bounds = self.model, self.bounds
        self._apply(limits)
        if start is not None:
            self._start_from(start)
        model.setOptionValue("simplex_strategy", DUAL_SIMPLEX)
        bound = 0
        while True:
            if run(model, bounds.check_time()) != HighsModelStatus.kOptimal:
                model.clearSolver()  # An old basis can lead HiGHS into numerical trouble.
                if run(model, bounds.check_time()) != HighsModelStatus.kOptimal:
                    raise GiveUp
            solution, cost = model.getSolution(), model.getObjectiveValue() * self.unit
            amounts, counts = solution.col_value, np.zeros(len(self.members))
            counts[list(self.columns)] = [amounts[column] for column in self.columns.values()]
            priced, sizes = self._price(np.array(solution.row_dual) * self.unit)
            bound = max(bound, priced)
            finished = bound >= cost - TOLERANCE or model.getNumCol() == len(amounts)
            if bound >= bounds.upper or (
                finished and not (self._raise_penalties(amounts) or self._cut(counts))
            ):
                return Outline(bound, counts, sizes, model.getBasis())
            if model.getNumCol() > MAX_COLUMNS:
                raise GiveUp
            self._apply(limits)
            model.setOptionValue("simplex_strategy", PRIMAL_SIMPLEX)

    def tally(self, weights: Ints) -> int:
        """The row for this weighted sum of the counts. It binds only where limits name it."""
        if (key := weights.tobytes()) not in self.tallies:
            if len(self.tallies) * len(weights) > MAX_WEIGHTS:
                raise GiveUp
            entries = {column: weights[i] for i, column in self.columns.items() if weights[i]}
            self.tallies[key] = row = self._missable_row(entries, -inf, inf)
            self.weights[row] = weights
        return self.tallies[key]

    def make_real(self, members: int, groups: Iterable[Group]) -> None:
        """Forbid blends in patterns of up to this many members, and start with these groups."""
        self.real = self.patterns.sum(axis=1) <= members
        blocks = {}
        for index, block in self.blocks.items():
            if self.real[index]:
                blocks[tuple(np.repeat(range(len(self.classes)), self.patterns[index]))] = block
                for column in block.sizes.values():
                    self.model.changeColBounds(column, 0, 0)
        for group in groups:
            if own := blocks.get(tuple(sorted(map(self.class_of.__getitem__, group)))):
                self._add_group(own, group)

    def range_of(self, row: int, limits: Limits) -> tuple[int, int]:
        """The least and the most that a tally of groups or members can be."""
        return limits.get(row) or self.rules.get(row, (0, self.components))

    def of_hosts(self, counts: NDArray[Any]) -> NDArray[Any]:
        """The hosts' part of a vector over the counts: a row for each host, by class."""
        return counts[: self.hosted].reshape(-1, len(self.classes))

    def _apply(self, limits: Limits) -> None:
        wanted = {**self.rules, **limits}
        for row, _ in wanted.items() ^ self.applied.items():
            self.model.changeRowBounds(row, *wanted.get(row, (-inf, inf)))
        self.applied = wanted

    def _cut(self, counts: Floats) -> bool:
        """Add a cut for each host that balances only with fractions, and say if there was one."""
        before, excesses, most = self.cuts, self.excesses.tolist(), self.available.tolist()
        for host, members in enumerate(self.of_hosts(counts) if self.cuts < MAX_CUTS else ()):
            if cut := deepest_cut(excesses, most, members.tolist()):
                self._require(host, np.array(cut.weights), cut.least)
                self.cuts += 1
        return self.cuts > before

    def _require(self, host: int, by_class: Ints, least: int, most: int | None = None) -> None:
        """Make it a rule that a weighted sum of a host's members is in this range."""
        weights = np.zeros(len(self.members), np.int64)
        weights[host * len(by_class) : (host + 1) * len(by_class)] = by_class
        highest = int(np.maximum(by_class, 0) @ self.available) if most is None else most
        self.rules[self.tally(weights)] = least, highest

    def _start_from(self, basis: HighsBasis) -> None:
        """Go back to an earlier basis. Newer columns start unused, and newer rows start slack."""
        columns, rows = basis.col_status, basis.row_status
        if new_columns := self.model.getNumCol() - len(columns):
            new_rows = self.model.getNumRow() - len(rows)
            basis.col_status = columns + [HighsBasisStatus.kLower] * new_columns
            basis.row_status = rows + [HighsBasisStatus.kBasic] * new_rows
        self.model.setBasis(basis)

    def _price(self, duals: Floats) -> tuple[int, Floats]:
        """The bound that these prices prove, whatever they are, and the sizes that suit them.

        A plan costs the prices of its components, plus the fees of its tallies, plus its groups'
        reduced costs. Each term here is the least that one such part can be. Useful columns are
        added too.
        """
        counts, size = self.bounds.counts, self.bounds.size
        prices = Prices.near({shape: duals[row] for shape, row in self.rows.items()}, 0, counts)
        copies, workers = np.array([(count, p) for (p, _), count in counts.items()]).T
        values = np.array(list(prices.of_shape.values())) / prices.scale
        terms, fees = (values * copies).tolist(), np.zeros(len(self.members))
        magnitude = size**2 + fsum(map(abs, terms))
        for row, (low, high) in self.applied.items():
            if duals[row]:
                terms.append(min(duals[row] * low, duals[row] * high))
                fees += duals[row] * self.weights[row]
                heaviest = abs(self.weights[row]).max() * self.components
                magnitude += abs(terms[-1]) + abs(duals[row]) * heaviest
        sizes = np.zeros(len(fees))
        classes = [self.class_of[shape] for shape in counts]
        for index, host in enumerate(self.hosts):
            slope = -duals[host.size]
            self.of_hosts(sizes)[index] = ideal = min(max(slope / 2, 0), size)
            best = round(ideal)
            terms.append(best**2 - slope * best)
            if terms[-1] < duals[host.number] - TOLERANCE:
                self._add_sizes(host, best)
            reduced = slope * workers - values - self.of_hosts(fees)[index, classes]
            terms.append(np.minimum(reduced, 0) @ copies)
            magnitude += 2 * abs(slope) * size
        if len(self.patterns):
            reduced, sizes[self.hosted :] = self._price_patterns(prices, fees[self.hosted :])
            terms.append(np.minimum(reduced, 0) @ self.most)
        return self.bounds.round_up(ceil(fsum(terms) - MARGIN * magnitude), 1), sizes

    def _price_patterns(self, prices: Prices, fees: Floats) -> tuple[Floats, Ints]:
        """Each pattern's least reduced cost, and the size at which blends have theirs."""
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
                self.blocks[index] = self._pattern_block(index)
            if block := self.blocks.get(index):
                if self.real[index]:
                    for group in groups[index]:
                        self._add_group(block, group)
                else:
                    self._add_sizes(block, int(sizes[index]))
        return reduced, sizes

    def _pattern_block(self, index: int) -> Block:
        number, size = self._row(), self._row()
        self._add_count(self.hosted + index, number)
        entries = {number: 1}
        for kind, members in enumerate(self.patterns[index].tolist()):
            if members and not self.real[index]:
                entries[self._blend(kind, size)] = -members
        return Block(number, size, entries, {})

    def _host(self, index: int) -> Block:
        """The group whose first giant is the one at this index. Any but the first may be empty."""
        number, size = self._row(1, 1), self._row()
        host, singles = Block(number, size, {number: 1}, {}), self.members[: len(self.classes)]
        own = singles[self.class_of[self.giants[index]]]
        for kind, (single, (shape, *_)) in enumerate(zip(singles, self.classes, strict=True)):
            self._add_count(index * len(singles) + kind, self._blend(kind, size))
            if shape in self.giants:
                least = int(index == 0 and shape == self.giants[0])
                self._require(index, single, least, self.giants[index:].count(shape))
            if index and shape != self.giants[index]:  # With no giant of its own, it is empty.
                self._require(index, own * self.available[kind] - single, 0)
        self._require(index, self.excesses, 0, 0)
        for end in (0, self.bounds.size):
            self._add_sizes(host, end)
        return host

    def _blend(self, kind: int, size: int) -> int:
        """Let a block use the shapes of one class, and return the row that counts them."""
        row = self._row()
        for shape in self.classes[kind]:
            self._column(0, {self.rows[shape]: 1, row: 1, size: shape[0]})
        return row

    def _add_count(self, index: int, row: int) -> None:
        entries = {tally: w[index] for tally, w in self.weights.items() if w[index]}
        self.columns[index] = self._column(0, {row: -1, **entries})

    def _add_sizes(self, block: Block, middle: int) -> None:
        if middle not in block.sizes:
            for size in (middle + offset for offset in SPREAD):
                if size >= 0 and size not in block.sizes:
                    block.sizes[size] = self._column(size**2, {**block.entries, block.size: -size})

    def _add_group(self, block: Block, group: Group) -> None:
        if group not in self.groups:
            self.groups.add(group)
            entries = Counter([block.number, *map(self.rows.__getitem__, group)])
            self._column(size_of(group) ** 2, entries)

    def _missable_row(self, entries: Entries, low: float, high: float) -> int:
        """Keep the program feasible: the row may be missed, at a penalty for each unit."""
        row = self._row(low, high, entries)
        for sign in (1, -1):
            self.penalties[self._column(self.bounds.upper, {row: sign})] = self.bounds.upper
        return row

    def _raise_penalties(self, amounts: Sequence[float]) -> bool:
        """Make each miss that was worth its penalty dearer, and say if there was one."""
        highest = MAX_PENALTY * self.bounds.upper
        used = [c for c in self.penalties if c < len(amounts) and amounts[c] > TOLERANCE]
        missed = [column for column in used if self.penalties[column] < highest]
        for column in missed:
            self.penalties[column] *= 8
            self.model.changeColCost(column, self.penalties[column] / self.unit)
        return bool(missed)

    def _row(self, low: float = 0, high: float = 0, entries: Entries | None = None) -> int:
        self.model.addRow(low, high, *_sparse(entries or {}))
        return self.model.getNumRow() - 1

    def _column(self, cost: int, entries: Entries) -> int:
        self.model.addCol(cost / self.unit, 0, inf, *_sparse(entries))
        return self.model.getNumCol() - 1


def _sparse(entries: Entries) -> tuple[int, NDArray[np.int32], Floats]:
    return len(entries), np.array(list(entries), np.int32), np.array(list(entries.values()), float)
