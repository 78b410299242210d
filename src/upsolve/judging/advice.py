"""Sentences on the cause of a failure. Each needs evidence."""

from upsolve.judging.attempts import Attempt, Submission
from upsolve.running.runner import Limits


def advise(submission: Submission, failure: Attempt, limits: Limits) -> list[str]:
    """``failure`` is the shrunk one, and ``limits`` are those that it ran under."""
    if not failure.run.output.strip() and failure.verdict == "WA":
        return ["Nothing was printed: the program must use standard input and output."]
    return []
