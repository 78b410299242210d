"""The linear and the integer program: a column for each group, and a row for each shape.

One more row keeps the number of groups within a range.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import inf
from typing import NamedTuple

import numpy as np
from highspy import Highs, HighsModelStatus

from upsolve.factory.model import Shape
from upsolve.factory.solving.columns.highs import Option, new_model, run
from upsolve.factory.solving.columns.pricing import Prices
from upsolve.factory.solving.plans import (
    Bounds,
    Counts,
    GiveUp,
    Group,
    Plan,
    cost_of,
    members_of,
    one_group,
    size_of,
)

PRIMAL_SIMPLEX, DUAL_SIMPLEX = 4, 1
MAX_COLUMNS, MAX_MEMBERS = 200_000, 15_000_000  # in the linear program, to bound its memory
COLUMN_STEPS = 30  # what each column costs a solve, in the steps of a budget
ROOT_NODES = 30  # An integer program's first node costs as much as this many others.
COST_BITS = 26
ROUNDING = 1e-5  # amounts this close are equal
MIP_OPTIONS: dict[str, Option] = {
    # On a large pool, these steps run for a long time without checking the clock or Ctrl-C.
    "presolve": "off",
    "mip_detect_symmetry": False,
    "mip_heuristic_run_feasibility_jump": False,
    "mip_heuristic_run_rens": False,
    "mip_heuristic_run_rins": False,
    "mip_heuristic_run_root_reduced_cost": False,
    "mip_pool_soft_limit": 10,  # keeping more cuts costs more than it saves
}


class Solution(NamedTuple):
    """A plan that may use fractions of groups, with the dual values as prices."""

    amounts: dict[Group, float]
    cost: float
    prices: Prices


class LinearProgram:
    """Columns only accumulate, and each solve starts from the basis of the one before."""

    def __init__(self, bounds: Bounds) -> None:
        self.bounds = bounds
        self.counts = bounds.counts
        self.model = new_model(presolve="off")
        self.rows = _add_rows(self.model, bounds.counts, range(1))
        self.columns: dict[Group, None] = {}
        self.members = 0
        # The simplex method fails on costs near 10 ** 12, so it counts them in larger units.
        self.unit = 1 << max(0, (bounds.size**2).bit_length() - COST_BITS)
        # Two artificial columns adjust the number of groups at a penalty, to keep it feasible.
        penalty = (bounds.upper - bounds.lower) / self.unit
        last_row = np.array([len(self.rows)], np.int32)
        for sign in (1.0, -1.0):
            self.model.addCol(penalty, 0, inf, 1, last_row, np.array([sign]))

    def add(self, groups: Iterable[Group]) -> bool:
        """Add the groups that are new, and say if there were any."""
        new = [group for group in dict.fromkeys(groups) if group not in self.columns]
        self.columns.update(dict.fromkeys(new))
        self.members += sum(map(len, new))
        if self.members > MAX_MEMBERS or len(self.columns) > MAX_COLUMNS:
            raise GiveUp
        _add_columns(self.model, self.rows, new, [size_of(g) ** 2 / self.unit for g in new])
        self.model.setOptionValue("simplex_strategy", PRIMAL_SIMPLEX)
        return bool(new)

    def require(self, counts: Counts, numbers: range) -> None:
        """Ask for a plan of these components, with a number of groups in this range."""
        self.counts = counts
        self.add(one_group(counts))  # This column alone is a valid plan.
        for shape, row in self.rows.items():
            self.model.changeRowBounds(row, counts.get(shape, 0), counts.get(shape, 0))
        self.model.changeRowBounds(len(self.rows), numbers[0], numbers[-1])
        self.model.setOptionValue("simplex_strategy", DUAL_SIMPLEX)

    def solve(self) -> Solution:
        seconds = self.bounds.check_time(COLUMN_STEPS * len(self.columns))
        if run(self.model, seconds) != HighsModelStatus.kOptimal:
            raise GiveUp
        solution = self.model.getSolution()
        amounts = zip(self.columns, solution.col_value[2:], strict=True)
        *duals, per_group = (dual * self.unit for dual in solution.row_dual)
        return Solution(
            {group: amount for group, amount in amounts if amount > ROUNDING},
            self.model.getObjectiveValue() * self.unit,
            Prices.near(dict(zip(self.rows, duals, strict=True)), per_group, self.counts),
        )


def best_plan(
    bounds: Bounds,
    counts: Counts,
    numbers: range,
    pool: Sequence[Group],
    prices: Prices,
    target: int,
    gap: float = 0.0,
) -> Plan | None:
    """The cheapest plan made from the pool, to within a relative gap.

    If it costs more than ``target``, the result may be None or any other plan.
    """
    if len({shape for group in pool for shape in group}) < len(counts):
        return None
    # Every plan pays the same for its members, so subtracting that keeps the numbers small. Each
    # amount has the parity of its shape's workers, so what is left is even and can be halved.
    paid = {s: prices.of_shape[s] // prices.scale // 2 * 2 + s[0] % 2 for s in counts}
    costs = [(size_of(group) ** 2 - sum([paid[s] for s in group])) // 2 for group in pool]
    offset = sum(paid[shape] * count for shape, count in counts.items())
    model = new_model(mip_rel_gap=gap, objective_bound=(target - offset) // 2 + 0.5, **MIP_OPTIONS)
    _add_columns(model, _add_rows(model, counts, numbers), pool, costs)
    model.changeColsIntegrality(
        len(pool), np.arange(len(pool), dtype=np.int32), np.ones(len(pool), np.uint8)
    )
    node_steps = COLUMN_STEPS * (len(pool) + 10 * len(counts))
    seconds = bounds.check_time(ROOT_NODES * node_steps)
    if bounds.budget < inf:
        model.setOptionValue("mip_max_nodes", 1 + int(bounds.budget // node_steps))
    status = run(model, seconds)
    bounds.budget -= node_steps * max(model.getInfo().mip_node_count, 0)
    if status == HighsModelStatus.kInfeasible:
        return None
    if status != HighsModelStatus.kOptimal:
        raise GiveUp
    amounts = map(round, model.getSolution().col_value)
    plan = +Counter(dict(zip(pool, amounts, strict=True)))
    # HiGHS works to a tolerance, so believe it only if the rounded plan is what it claims.
    claimed = offset + 2 * model.getObjectiveValue()
    if members_of(plan) != counts or abs(cost_of(plan) - claimed) > 0.5:
        raise GiveUp
    return plan


def _add_rows(model: Highs, counts: Counts, numbers: range) -> dict[Shape, int]:
    nothing = np.zeros(0, np.int32)
    for low, high in [*((count, count) for count in counts.values()), (numbers[0], numbers[-1])]:
        model.addRow(low, high, 0, nothing, np.zeros(0))
    return {shape: row for row, shape in enumerate(counts)}


def _add_columns(
    model: Highs, rows: dict[Shape, int], groups: Sequence[Group], costs: Sequence[float]
) -> None:
    starts: list[int] = []
    indices: list[int] = []
    values: list[int] = []
    for group in groups:
        members = Counter(group)
        starts.append(len(indices))
        indices += [*map(rows.__getitem__, members), len(rows)]
        values += [*members.values(), 1]
    model.addCols(
        len(groups),
        np.array(costs, float),
        np.zeros(len(groups)),
        np.full(len(groups), inf),
        len(indices),
        np.array(starts, np.int32),
        np.array(indices, np.int32),
        np.array(values, float),
    )
