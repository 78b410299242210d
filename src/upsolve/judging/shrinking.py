"""From a failing file to a tiny one that fails in the same way.

1. Drop cases until one is left, or the few that only fail together.
2. Try the puzzle's tiny cases, which often ends the search at once.
3. Replace a case by a lighter variant for as long as one still fails.
4. Try lighter cases from every family, to leave a local minimum, and descend again.

Starting the program is the main cost, so candidates share one file. That run only points at
suspects: a candidate is believed once it has failed on its own.
"""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, chain, islice
from typing import Any

from upsolve.core.strict import ContestSet
from upsolve.judging.probing import Prober
from upsolve.judging.sets import input_file
from upsolve.judging.trials import Trial
from upsolve.judging.verdicts import Verdict
from upsolve.problems.generation import seeded, sizes_up_to

Cases = tuple[Any, ...]  # a candidate: the cases of one file

_BATCH_BYTES = 1 << 17
_FIRST_BATCH = 12  # bold cuts come first and often work, and large ones are slow to run
_HANGING_BATCH = 8
_RUNS_FOR_A_BATCH = 16
_TRUSTED_SUSPECTS = 2
_FAMILY_CASES = 50  # of each size


class _OutOfTime(Exception):
    pass


class Shrinker:
    """Holds the lightest failure so far in ``best``."""

    def __init__(self, prober: Prober, failure: Trial, contest_set: ContestSet) -> None:
        self._prober = prober
        self._contest = prober.contestant.contest
        self._set = contest_set
        # A run that hangs is dear and names no suspect, while one that passes is cheap.
        self._hangs = failure.verdict == Verdict.TLE
        self._cleared: set[Cases] = set()  # candidates that are known not to fail
        self._deadline = self._last_gain = self._patience = 0.0
        self.best = failure

    def shrink(self, seconds: float) -> bool:
        """Return whether the search ended before its time did."""
        end = time.monotonic() + seconds
        # Each step gets a share of the time left, so that none can starve the descent. That one
        # may go on while it shortens the input, but not while it only tidies a large one.
        for step, share, patience in (
            (self._drop_cases, 0.5, seconds),
            (self._try_tiny, 0.4, seconds),
            (self._descend, 1, seconds / 3),
        ):
            now = time.monotonic()
            self._deadline = now + share * (end - now)
            self._last_gain, self._patience = now, patience
            finished = False
            with suppress(_OutOfTime):
                step()
                finished = True
        return finished

    @property
    def _cases(self) -> Cases:
        return tuple(self.best.file.cases)

    def _weight(self, cases: Cases) -> list[tuple[int, ...]]:
        return sorted(map(self._contest.weight, cases), reverse=True)

    def _drop_cases(self) -> None:
        cases = self._cases
        if self._hangs and self._search(((c,) for c in sorted(cases, key=self._contest.weight)), 1):
            return
        suspects = sorted(self.best.suspects, key=lambda i: self._contest.weight(cases[i]))[:3]
        guesses = [cases[i : i + 1] for i in suspects]
        guesses += [cases[i - 1 : i + 1] for i in suspects[:2] if i]
        guesses += [cases[: i + 1] for i in self.best.suspects[:1]]
        for guess in guesses:
            if len(guess) < len(cases) and self._adopt(guess):
                break
        run = len(self._cases) // 2
        while run:  # delta debugging: cut out runs of cases, from the end, in halving lengths
            stop = len(self._cases)
            while stop > 0:
                rest = self._cases[: max(0, stop - run)] + self._cases[stop:]
                if rest:
                    self._adopt(rest)
                stop -= run
            run = min((run + 1) // 2, len(self._cases) // 2) if run > 1 else 0

    def _try_tiny(self) -> None:
        if len(self._cases) == 1:
            self._search(((case,) for case in self._contest.tiny()), self._set.cases)
            return
        # State left over from one case shows when unlike cases follow each other.
        heaviest = self._weight(self._cases)[0]
        pool = [case for case in self._contest.tiny() if self._contest.weight(case) < heaviest]
        rng = seeded("tiny")
        for reach in (8, 30, 100, 300, len(pool)) if pool else ():
            if self._adopt(tuple(rng.choices(pool[:reach], k=self._set.cases))):
                self._drop_cases()
                return

    def _descend(self) -> None:
        while True:
            while self._search(self._variants(), 1 if self._hangs else _FIRST_BATCH):
                pass
            if not self._search(self._family_cases(), self._set.cases):
                return

    def _variants(self) -> Iterator[Cases]:
        cases = self._cases
        for i in range(len(cases) if len(cases) > 1 else 0):
            yield cases[:i] + cases[i + 1 :]
        for i in sorted(range(len(cases)), key=lambda i: self._contest.weight(cases[i]))[::-1]:
            for variant in self._contest.smaller(cases[i]):
                yield (*cases[:i], variant, *cases[i + 1 :])

    def _family_cases(self) -> Iterator[Cases]:
        """Fresh cases of rising size, up to the size at which none is lighter than the best."""
        rng, heaviest = seeded("families"), self._weight(self._cases)[0]
        families = self._contest.families
        for size in sizes_up_to(self._contest, self._set.size)[:12]:
            cases = [f.make(rng, size) for f in families * (_FAMILY_CASES // len(families))]
            lighter = [(case,) for case in cases if self._contest.weight(case) < heaviest]
            if not lighter:
                return
            yield from lighter

    def _search(self, candidates: Iterable[Cases], batch_size: int) -> bool:
        """Adopt a lighter candidate that fails, if there is one."""
        bound = self._weight(self._cases)
        fresh = (c for c in self._in_time(candidates) if c not in self._cleared)
        lighter = (c for c in fresh if self._weight(c) < bound)
        most = _HANGING_BATCH if self._hangs else self._set.cases
        while batch := self._take(lighter, min(batch_size, most)):
            if self._sift(sorted(batch, key=self._weight), self._prober.runs + _RUNS_FOR_A_BATCH):
                return True
            batch_size *= 3
        return False

    def _take(self, candidates: Iterator[Cases], most: int) -> list[Cases]:
        """As many as go into one file within the contest's limits."""
        batch: dict[Cases, None] = {}
        size = 0
        for candidate in islice(candidates, min(most, max(1, self._set.cases // len(self._cases)))):
            batch[candidate] = None
            size += sum(len(self._contest.puzzle.write_case(case)) for case in candidate)
            if size > _BATCH_BYTES:
                break
        return list(batch)

    def _sift(self, batch: Sequence[Cases], last_run: int) -> bool:
        """Adopt a candidate of the batch that fails alone, the lightest if suspicion allows."""
        if len(batch) <= 1 or self._prober.runs >= last_run:
            return len(batch) == 1 and self._adopt(batch[0])
        trial = self._run(tuple(chain.from_iterable(batch)))
        if not trial.failed:
            self._cleared.update(batch)
            return False
        if self._hangs:
            return any(map(self._adopt, batch))
        if trial.kind == self.best.kind:
            ends = list(accumulate(map(len, batch)))
            for suspect in trial.suspects[:_TRUSTED_SUSPECTS]:
                if self._adopt(batch[sum(end <= suspect for end in ends)]):
                    return True
        half = len(batch) // 2
        return self._sift(batch[:half], last_run) or self._sift(batch[half:], last_run)

    def _adopt(self, cases: Cases) -> bool:
        """Run a candidate alone, and keep it if it fails in the same way."""
        if cases in self._cleared:
            return False
        trial = self._run(cases)
        if trial.kind != self.best.kind:
            self._cleared.add(cases)
            return False
        if len(trial.file.text) < len(self.best.file.text):
            self._last_gain = time.monotonic()
        self.best = trial
        return True

    def _run(self, cases: Cases) -> Trial:
        self._require_time()
        return self._prober.probe(input_file(self._contest, cases))

    def _in_time(self, candidates: Iterable[Cases]) -> Iterator[Cases]:
        for candidate in candidates:
            self._require_time()
            yield candidate

    def _require_time(self) -> None:
        if time.monotonic() >= min(self._deadline, self._last_gain + self._patience):
            raise _OutOfTime
