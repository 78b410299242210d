"""Random tests from a generator of the user's, for a problem of any kind."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

from upsolve.core.notes import Note, Severity, Topic
from upsolve.problems.interface import RandomTests, Standing, Test
from upsolve.problems.tools import Tool, ToolError, Tools
from upsolve.running.programs import Given
from upsolve.running.system.runner import Runner

_SEEDS = 1 << 31  # Every seed fits a C int.
_SEEDS_TO_TELL_APART = 8


class Generator:
    """A program that gets a seed as its last argument, and prints an input."""

    def __init__(self, given: Given, runner: Runner, tools: Tools | None = None) -> None:
        self._tool = Tool.of("generator", given, runner, lambda make, seed: make(int(seed)), tools)
        self.title = self._tool.title

    def input(self, seed: int) -> bytes:
        word, place = str(seed), f"seed {seed}"
        if self._tool.is_function:
            input = self._tool.output(word.encode(), place)
        else:
            input = self._tool.output(b"", place, [word])
        if not input.strip():
            raise ToolError(f"{self.title} printed nothing for {place}")
        return input

    @cached_property
    def warnings(self) -> list[Note]:
        fault = ""
        with suppress(ToolError):  # A failure is reported for the seeds that the user asked for.
            first = self.input(1)
            if self.input(1) != first:
                fault = "different inputs for the same seed, so a seed does not repeat a failure"
            elif all(self.input(1 + more) == first for more in range(1, _SEEDS_TO_TELL_APART)):
                fault = f"the same input for seeds 1 to {_SEEDS_TO_TELL_APART}"
        advice = "It should seed its random numbers with its last argument."
        note = Note(Topic.TOOLS, f"The generator prints {fault}. {advice}", Severity.WARNING)
        return [note] if fault else []


class GeneratedTests(RandomTests):
    """Seeds count up from the stress test's own, so ``--seed`` with a failing one repeats it."""

    def __init__(
        self, generator: Generator, own: RandomTests, make: Callable[[bytes, str], Test]
    ) -> None:
        """``make`` takes an input and its name. The problem's ``own`` tests do the rest."""
        self.limits = own.limits
        self._generator, self._own, self._make = generator, own, make

    def test(self, seed: int, number: int) -> Test | None:
        seed = (seed + number) % _SEEDS
        return self._make(self._generator.input(seed), f"seed {seed}")

    def restore(self, input: bytes, answer: bytes | None, standing: Standing) -> Test:
        return self._own.restore(input, answer, standing)
