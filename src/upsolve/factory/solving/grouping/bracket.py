"""The best plan and the best lower bound so far, which every phase works to bring together."""

from time import monotonic

from upsolve.factory.solving.grouping.model import Counts, Plan, cost_of, one_group


class GiveUp(Exception):
    """A phase has run out of time or room. Its bracket is still true."""


class Bracket:
    """Holds bound <= optimum <= cost at all times, for components that are all unbalanced."""

    def __init__(self, counts: Counts, deadline: float) -> None:
        self.counts = counts
        self.deadline = deadline
        self.size = sum([workers * count for (workers, _), count in counts.items()])
        self.plan = one_group(counts)
        self.cost = self.size**2
        self.bound = 0
        # A component makes up (p + q) / 2 of its group's size, which is at least max(p, q).
        shares = sum([(p + q) * max(p, q) * count for (p, q), count in counts.items()])
        self.prove(self.round_up(shares, 2))

    @property
    def closed(self) -> bool:
        return self.bound >= self.cost

    def offer(self, plan: Plan) -> None:
        """Keep the plan if it is the cheapest yet."""
        cost = cost_of(plan)
        if cost < self.cost:
            self.plan, self.cost = plan, cost

    def prove(self, bound: int) -> None:
        """Record that any plan cheaper than ours costs at least this much."""
        self.bound = max(self.bound, min(bound, self.cost))

    def round_up(self, numerator: int, denominator: int) -> int:
        """The first possible cost from this fraction up: r * r has the parity of r."""
        cost = -(-numerator // denominator)
        return cost + (cost - self.size) % 2

    def check_time(self) -> float:
        """Give up if the deadline has come. Otherwise return the seconds left."""
        seconds = self.deadline - monotonic()
        if seconds <= 0:
            raise GiveUp
        return seconds
