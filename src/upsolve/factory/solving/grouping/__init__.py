"""Split components into balanced groups with the least sum of squared sizes.

Internal to the factory package. docs/large-factories.md has the ideas and the proofs.
"""

from upsolve.factory.solving.grouping.model import Grouping, Shape
from upsolve.factory.solving.grouping.solver import best_grouping, by_columns, by_search

__all__ = ["Grouping", "Shape", "best_grouping", "by_columns", "by_search"]
