"""From failing cases to tiny ones that fail in the same way.

The search knows no process and no puzzle. Its candidates come from a ``CaseSpace``, a predicate
says how each one fares, and a clock says when to stop. It takes four steps:

1. Drop cases until one is left, or the few that only fail together.
2. Try the tiny cases, which often ends the search at once.
3. Replace a case by a lighter variant for as long as one still fails.
4. Try fresh random cases, to leave a local minimum, and go back to step 3 if one fails.

The predicate costs about the same for one case as for many, so candidates are tried in batches. A
failing batch only points at suspects: a candidate is believed once it has failed on its own. Where
a file holds one case, a few candidates are screened at once, and the first in order that fails is
taken. So the result does not depend on the number of cores.
"""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from enum import Enum, auto
from itertools import accumulate, chain, islice
from math import inf
from random import Random
from typing import Generic, NamedTuple, TypeVar

from upsolve.problems.interface import Cases, CaseSpace

EvidenceT = TypeVar("EvidenceT")

_BATCH_BYTES = 1 << 17
_FIRST_BATCH = 12  # Bold cuts come first and often work, so the first batch is a small one.
_MOST_IN_A_SLOW_BATCH = 8
_MOST_PROBES_FOR_A_BATCH = 16
_MOST_SUSPECTS = 2
_SCREENED_AT_ONCE = 8


class Outcome(Enum):
    PASSES = auto()
    FAILS = auto()  # It fails in the same way as the input that is being shrunk.
    OTHER = auto()  # It fails in another way, or it cannot be tried.


class Probe(NamedTuple, Generic[EvidenceT]):
    """What the predicate says of some cases. The search keeps ``evidence`` without reading it."""

    outcome: Outcome
    evidence: EvidenceT
    suspects: Sequence[int] = ()  # These are the indices of the cases that seem to be at fault.


Screen = Callable[[Sequence[Cases]], Iterable[Outcome | None]]


class OutOfTime(BaseException):
    """It ends a step of the search, and may be raised by whatever makes the candidates."""


class Shrinker(Generic[EvidenceT]):
    """Holds the lightest failing cases so far in ``cases``, and their probe in ``best``.

    ``failing_is_slow`` is for a time-out, which is slow and does not show which case caused it.
    ``screen`` gives the predicate's outcome for each of some candidates, or None where it leaves
    that to the predicate.
    """

    def __init__(
        self,
        space: CaseSpace,
        failure: Probe[EvidenceT],
        predicate: Callable[[Cases], Probe[EvidenceT]],
        *,
        screen: Screen = lambda candidates: [None] * len(candidates),
        failing_is_slow: bool = False,
        seed: int | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.cases, self.best = space.cases, failure
        self._space = space
        self._predicate, self._screen = predicate, screen
        self._failing_is_slow = failing_is_slow
        self._rng = Random(f"shrinking {seed}")
        self._clock = clock
        self._probes = 0
        self._ruled_out: set[Cases] = set()  # These do not fail in the same way.
        self._deadline = self._last_gain = self._patience = 0.0

    def shrink(self, seconds: float) -> bool:
        """Search for this long at most, and return whether the search ran to its end."""
        end = self._clock() + seconds
        # The first two steps get only a share of the time, so that the descent has some left. The
        # descent gives up early if it has long failed to make the input any shorter.
        for step, share, patience in (
            (self._drop_cases, 0.5, seconds),
            (self._try_tiny, 0.4, seconds),
            (self._descend, 1, seconds / 3),
        ):
            now = self._clock()
            self._deadline = now + share * (end - now)
            self._last_gain, self._patience = inf, patience
            finished = False
            with suppress(OutOfTime):
                step()
                finished = True
        return finished

    def _drop_cases(self) -> None:
        cases, weight = self.cases, self._space.weight
        if self._failing_is_slow and self._search(((c,) for c in sorted(cases, key=weight)), 1):
            return
        # First guess at a suspect alone, then with the case before it, then with all before it.
        known = [i for i in self.best.suspects if i < len(cases)]  # The file may not have split.
        suspects = sorted(known, key=lambda i: weight(cases[i]))[:3]
        guesses = [cases[i : i + 1] for i in suspects]
        guesses += [cases[i - 1 : i + 1] for i in suspects[:2] if i]
        guesses += [cases[: i + 1] for i in known[:1]]
        for guess in guesses:
            if len(guess) < len(cases) and self._adopt(guess):
                break
        # Then use delta debugging: cut out runs of cases, from the end, in halving lengths.
        run = len(self.cases) // 2
        while run:
            for stop in range(len(self.cases), 0, -run):
                if rest := self.cases[: max(0, stop - run)] + self.cases[stop:]:
                    self._adopt(rest)
            run = min((run + 1) // 2, len(self.cases) // 2) if run > 1 else 0

    def _try_tiny(self) -> None:
        space = self._space
        if len(self.cases) == 1:
            self._search(((case,) for case in space.tiny()), space.most_cases)
            return
        # State that is left over from one case shows when unlike cases follow each other.
        heaviest = self._weight(self.cases)[0]
        pool = [case for case in space.tiny() if space.weight(case) < heaviest]
        for reach in (8, 30, 100, 300, len(pool)) if pool else ():
            if self._adopt(tuple(self._rng.choices(pool[:reach], k=space.most_cases))):
                self._drop_cases()
                return

    def _descend(self) -> None:
        while True:
            while self._search(self._variants(), 1 if self._failing_is_slow else _FIRST_BATCH):
                pass
            if not self._search(self._fresh(), self._space.most_cases):
                return

    def _variants(self) -> Iterator[Cases]:
        cases = self.cases
        for i in range(len(cases) if len(cases) > 1 else 0):
            yield cases[:i] + cases[i + 1 :]
        for i in sorted(range(len(cases)), key=lambda i: self._space.weight(cases[i]))[::-1]:
            for variant in self._space.smaller(cases[i]):
                yield (*cases[:i], variant, *cases[i + 1 :])

    def _fresh(self) -> Iterator[Cases]:
        """Random cases of rising size, up to the size at which none is lighter than the best."""
        heaviest = self._weight(self.cases)[0]
        for batch in self._space.fresh(self._rng):
            lighter = [(case,) for case in batch if self._space.weight(case) < heaviest]
            if not lighter:
                return
            yield from lighter

    def _search(self, candidates: Iterable[Cases], batch_size: int) -> bool:
        """Adopt a lighter candidate that fails, if there is one. Batches grow as it goes on."""
        bound = self._weight(self.cases)
        untried = (c for c in self._in_time(candidates) if c not in self._ruled_out)
        lighter = (c for c in untried if self._weight(c) < bound)
        most = max(1, self._space.most_cases // len(self.cases))
        if self._failing_is_slow:
            most = min(most, _MOST_IN_A_SLOW_BATCH)
        elif most == 1:
            return any(
                map(self._adopt_first, iter(lambda: self._take(lighter, _SCREENED_AT_ONCE), []))
            )
        while batch := self._take(lighter, min(batch_size, most)):
            if self._sift(sorted(batch, key=self._weight), self._probes + _MOST_PROBES_FOR_A_BATCH):
                return True
            batch_size = min(3 * batch_size, most)
        return False

    def _adopt_first(self, candidates: Sequence[Cases]) -> bool:
        self._last_gain = min(self._last_gain, self._clock())
        for cases, outcome in zip(candidates, self._screen(candidates), strict=True):
            if outcome in (None, Outcome.FAILS) and self._adopt(cases):
                return True
            self._ruled_out.add(cases)
        return False

    def _take(self, candidates: Iterator[Cases], most: int) -> list[Cases]:
        """Up to ``most`` different candidates, or fewer if they are long."""
        batch: dict[Cases, None] = {}
        length = 0
        for candidate in islice(candidates, most):
            batch[candidate] = None
            length += self._length(candidate)
            if length > _BATCH_BYTES:
                break
        return list(batch)

    def _sift(self, batch: Sequence[Cases], last_probe: int) -> bool:
        """Adopt a candidate of the batch that fails alone: a suspect, or else one by bisection."""
        if len(batch) <= 1 or self._probes >= last_probe:
            return len(batch) == 1 and self._adopt(batch[0])
        probe = self._probe(tuple(chain.from_iterable(batch)))
        if probe.outcome is Outcome.PASSES:
            self._ruled_out.update(batch)
            return False
        if self._failing_is_slow:
            return any(map(self._adopt, batch))
        if probe.outcome is Outcome.FAILS:
            ends = list(accumulate(map(len, batch)))
            for suspect in probe.suspects[:_MOST_SUSPECTS]:
                if self._adopt(batch[sum(end <= suspect for end in ends)]):
                    return True
        half = len(batch) // 2
        return self._sift(batch[:half], last_probe) or self._sift(batch[half:], last_probe)

    def _adopt(self, cases: Cases) -> bool:
        """Try a candidate alone, and keep it if it fails in the same way."""
        if cases in self._ruled_out:
            return False
        probe = self._probe(cases)
        if probe.outcome is not Outcome.FAILS:
            self._ruled_out.add(cases)
            return False
        if self._length(cases) < self._length(self.cases):
            self._last_gain = self._clock()
        self.cases, self.best = cases, probe
        return True

    def _probe(self, cases: Cases) -> Probe[EvidenceT]:
        self._require_time()
        self._probes += 1
        # Patience starts with the first probe, since a large case takes long to prepare.
        self._last_gain = min(self._last_gain, self._clock())
        return self._predicate(cases)

    def _weight(self, cases: Cases) -> list[tuple[int, ...]]:
        return sorted(map(self._space.weight, cases), reverse=True)

    def _length(self, cases: Cases) -> int:
        return sum(map(self._space.length, cases))

    def _in_time(self, candidates: Iterable[Cases]) -> Iterator[Cases]:
        for candidate in candidates:
            self._require_time()
            yield candidate

    def _require_time(self) -> None:
        # Each cut of a large input takes long, so a while with no gain says little.
        is_large = not self._failing_is_slow and self._length(self.cases[:1]) > _BATCH_BYTES
        patience = inf if is_large else self._patience
        if self._clock() >= min(self._deadline, self._last_gain + patience):
            raise OutOfTime
