"""Ranks lines by what their changes did, and by which runs reach them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from upsolve.core.wording import plural
from upsolve.diagnosis.locating.experiments import FRESH, Example, Row
from upsolve.diagnosis.locating.source import Change, Family, Site, Source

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
    def breaks(self) -> float:
        return self.broken / (self.passing or 1)

    @property
    def weight(self) -> float:
        """The logarithm of how strongly it points at its line. Coverage alone has a weight of 0."""
        mends = self.mended / self.failing
        return 0.8 * PRIORS[self.change.family] + 6 * mends - 2 * self.breaks + 4 * self.is_clean


def tallies(rows: Mapping[Change, Row], examples: Sequence[Example]) -> list[Tally]:
    """The changes that mended a failure, the most telling first."""
    found = []
    for change, row in rows.items():
        failing = [ok for at, ok in row.items() if at != FRESH and examples[at].fails]
        passing = [ok for at, ok in row.items() if at == FRESH or not examples[at].fails]
        if any(failing):
            counts = sum(failing), len(failing), passing.count(False), len(passing)
            found.append(Tally(change, *counts))
    return sorted(found, key=lambda tally: -tally.weight)


def ochiai(site: Site | None, examples: Sequence[Example]) -> float:
    """From 0 if no failing run reaches the site, to 1 if just they do. All reach None."""
    runs = [example.fails for example in examples if not site or site.probe in example.reached]
    return sum(runs) / math.sqrt(len(runs) * sum(e.fails for e in examples)) if any(runs) else 0


def suspects(
    source: Source, found: Sequence[Tally], examples: Sequence[Example], crash: int, has_fix: bool
) -> Iterator[tuple[int, str]]:
    """The lines that stand out, the likeliest first, with evidence. A run crashed at ``crash``.

    A change that breaks most passing inputs is weak evidence, and none at all beside a fix.
    """
    changes: dict[int, list[Tally]] = defaultdict(list)
    for tally in found:
        changes[source.line(tally.change.edits[0].start)].append(tally)
    sites = sorted((s for s in source.sites if s.start < s.end), key=lambda s: ochiai(s, examples))
    rarest = {source.line(site.start): site for site in sites}
    failing, passing = (sum(e.fails == fails for e in examples) for fails in (True, False))

    def likelihood(line: int) -> float:
        bonus = 4 * ochiai(rarest.get(line), examples) + 2 * (line == crash)
        return math.exp(bonus) * (1 + sum(math.exp(tally.weight) for tally in changes[line]))

    weak = []
    for line in sorted({*changes, *rarest, crash} - {0}, key=likelihood, reverse=True):
        evidence = ["The program crashed here."] * (line == crash)
        evidence += [_effect(t, source) for t in changes[line] if t.breaks < 0.5][:1]
        if line in rarest and passing > 2:
            runs = Counter(e.fails for e in examples if rarest[line].probe in e.reached)
            if runs[True] / failing - runs[False] / passing >= 0.75:
                reach = f"{runs[True]} of {plural(failing, 'failing input')}, and {runs[False]}"
                evidence.append(f"It is reached by {reach} of {passing} passing ones.")
        if evidence:
            yield line, " ".join(evidence)
        elif changes[line] and not has_fix:
            weak.append((line, f"{_effect(changes[line][0], source)} That is weak evidence."))
    yield from weak


def _effect(tally: Tally, source: Source) -> str:
    change, mended, failing, broken, passing = tally
    new = source.changed_line(change.edits[0])
    lead = f"Changing it to `{new}`" if new else "Leaving it out"
    harm = f", and broke {broken} of {plural(passing, 'passing one')}" * bool(passing)
    return f"{lead} mended {mended} of {plural(failing, 'failing input')}{harm}."
