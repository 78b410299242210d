"""Ranks lines by what their changes did, and by which runs reach them."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from upsolve.diagnosis.locating.experiments import Example, Row
from upsolve.diagnosis.locating.source import Change, Family, Source

FRESH = -1  # In a row, this stands for a later test, on which the patched source failed.
PRIORS = dict.fromkeys(Family, 0.0)


class Tally(NamedTuple):
    """What a change did, on the tests that it was tried on."""

    change: Change
    mended: int
    failing: int
    broken: int
    passing: int

    @property
    def is_clean(self) -> bool:
        return self.mended == self.failing and not self.broken

    @property
    def weight(self) -> float:
        """The logarithm of how strongly it points at its line."""
        mends, breaks = self.mended / self.failing, (self.broken + 0.2) / (self.passing + 1)
        return PRIORS[self.change.family] + 4 * mends - 6 * breaks + 3 * self.is_clean


def tallies(rows: Mapping[Change, Row], examples: Sequence[Example]) -> list[Tally]:
    """The changes that mended a failure, the most telling first."""
    found = []
    for change, row in rows.items():
        failing = [ok for at, ok in row.items() if at != FRESH and examples[at].fails]
        passing = [ok for at, ok in row.items() if at == FRESH or not examples[at].fails]
        if any(failing):
            found.append(
                Tally(change, sum(failing), len(failing), passing.count(False), len(passing))
            )
    return sorted(found, key=lambda tally: -tally.weight)


def ochiai(probe: int, examples: Sequence[Example]) -> float:
    """From 0 if no failing run reaches the site, to 1 if just the failing runs do."""
    runs = [example.fails for example in examples if probe in example.reached]
    return sum(runs) / math.sqrt(len(runs) * sum(e.fails for e in examples)) if any(runs) else 0


def rank(source: Source, examples: Sequence[Example], found: Sequence[Tally]) -> list[int]:
    """The lines that anything points at, the likeliest first."""
    coverage: dict[int, float] = defaultdict(float)
    for site in source.sites:
        line = source.line(site.start)
        coverage[line] = max(coverage[line], ochiai(site.probe, examples))
    weights: dict[int, float] = defaultdict(float)
    for tally in found:
        weights[source.line(tally.change.edits[0].start)] += math.exp(tally.weight)
    return sorted(weights, key=lambda line: -math.log(weights[line]) - coverage[line])
