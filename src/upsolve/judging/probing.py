"""Runs for the shrinker, on a short leash: one endless loop must not take all of its time."""

from upsolve.judging.sets import InputFile
from upsolve.judging.trials import Contestant, Trial
from upsolve.judging.verdicts import Verdict
from upsolve.running.runner import Limits

_LEAST_SECONDS = 0.1
_MARGIN = 4  # times the slowest run that has ended


class Prober:
    """Counts runs, and lets the leash out as it learns how long the program takes."""

    def __init__(self, contestant: Contestant, failure: Trial, limits: Limits) -> None:
        self.contestant = contestant
        self.runs = 0
        self._limits = limits
        self._leash = min(_LEAST_SECONDS, limits.seconds)
        self.allow_for(failure)

    def probe(self, file: InputFile) -> Trial:
        """A run whose TLE means only that it was unusually slow."""
        self.runs += 1
        trial = self.contestant.attempt(file, self._limits._replace(seconds=self._leash))
        self.allow_for(trial)
        return trial

    def attempt(self, file: InputFile) -> Trial:
        """A run under the real limits."""
        self.runs += 1
        return self.contestant.attempt(file, self._limits)

    def allow_for(self, trial: Trial) -> None:
        if trial.verdict != Verdict.TLE:
            needed = _LEAST_SECONDS + _MARGIN * max(trial.run.seconds, trial.run.wall_seconds / 2)
            self._leash = min(max(self._leash, needed), self._limits.seconds)

    def was_cut_short(self, trial: Trial) -> bool:
        """Whether a run was stopped by the leash, and not by a real limit."""
        run, limits = trial.run, self._limits
        within = run.seconds <= limits.seconds and run.wall_seconds <= limits.wall_seconds
        return trial.verdict == Verdict.TLE and within
