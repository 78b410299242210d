"""The steps that touch every member. ``lists`` and ``arrays`` (NumPy) each provide them all."""

from collections.abc import Sequence
from typing import Any, Protocol, Self

from upsolve.committee import lists
from upsolve.committee.chances import MANY, Chances
from upsolve.committee.scaled import Scaled

Odds = Any  # members' odds in increasing order, as the kit's own list or array


class Bloc(Protocol):
    """Some members, seen as one random number: their count of yes votes."""

    def moments(self) -> tuple[float, float]:
        """The count's mean and variance."""
        ...

    def spectrum(self, steps: Sequence[complex]) -> list[complex]:
        """For each step z - 1, the mean of z ** count: the product of 1 + chance * step."""
        ...

    def weight(self) -> Scaled:
        """The product of 1 + odds, which is 1 over the chance that all say no."""
        ...

    def tilted(self, factor: float) -> Self:
        """The same members with their odds multiplied."""
        ...

    def opposite(self) -> Self:
        """The same members with yes and no swapped. None may have odds of 0."""
        ...


class Kit(Protocol):
    def sorted_odds(self, chances: Chances) -> Odds: ...

    def members(self, chances: Chances, start: int, stop: int) -> list[int]:
        """Everyone's position, in order, except for those ranked from start to stop by odds."""
        ...

    def without(self, odds: Odds, start: int, stop: int) -> Odds: ...

    def running_means(self, odds: Odds) -> Any:
        """The mean count of the first 0, 1, ..., N members."""
        ...

    def bloc(self, odds: Odds) -> Bloc: ...


def kit_for(members: int) -> Kit:
    """The quicker kit for work on so many members, counting the time to import it."""
    if members < MANY:
        return lists
    from upsolve.committee import arrays

    return arrays
