"""Ranks lines by what their changes did, and by which runs reach them."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from upsolve.core.wording import plural
from upsolve.diagnosis.locating.experiments import FRESH, Example, Row
from upsolve.diagnosis.locating.source import Change, Family, Source, readable
from upsolve.diagnosis.suspects import Suspect

# About this many in 1,000 changes of a family are the fix that a wrong program's author then made.
_RATES = {Family.WORD: 20, Family.BOUND: 8, Family.DELETION: 2, Family.CONSTANT: 0.7}
_RATES |= dict.fromkeys((Family.FORMAT, Family.OPERAND, Family.SIZE, Family.WIDTH), 1.5)
_RATES |= dict.fromkeys((Family.VALUE, Family.RESET, Family.CLAUSE, Family.FORCE), 0.08)
PRIORS = {family: math.log(_RATES.get(family, 0.3)) for family in Family}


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
        mends, breaks = self.mended / self.failing, self.broken / (self.passing or 1)
        return PRIORS[self.change.family] + 4 * mends - 4 * breaks + 4 * self.is_clean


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


def promise(change: Change, coverage: Sequence[float]) -> float:
    """How early a change should be tried, given each site's Ochiai score."""
    return PRIORS[change.family] + (0 if change.site is None else 3 * coverage[change.site])


def suspects(
    source: Source,
    name: str,
    rows: Mapping[Change, Row],
    examples: Sequence[Example],
    fix: Change | None,
) -> list[Suspect]:
    """The three likeliest of the lines at which a change mended a failure. A fix's comes first."""
    lines: dict[int, list[Tally]] = defaultdict(list)
    for tally in tallies(rows, examples):
        lines[source.line(tally.change.edits[0].start)].append(tally)

    def likelihood(line: int) -> float:
        return sum(math.inf if t.change == fix else math.exp(t.weight) for t in lines[line])

    found = []
    for line in sorted(lines, key=likelihood, reverse=True)[:3]:
        change, mended, failing, broken, passing = lines[line][0]
        new, old = source.changed_line(change.edits[0]), source.code.split("\n")[line - 1]
        evidence = f"Changing it to `{new}`" if new else "Leaving it out"
        evidence += f" mended {mended} of {plural(failing, 'failing input')}"
        evidence += f", and broke {broken} of {plural(passing, 'passing one')}." if passing else "."
        found.append(Suspect(file=name, line=line, text=readable(old).strip(), evidence=evidence))
    return found
