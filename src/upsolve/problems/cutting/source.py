"""What a problem of unknown format offers to the code that cuts up its inputs."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from upsolve.problems.interface import Test


class Source(ABC):
    @property
    @abstractmethod
    def can_answer(self) -> bool:
        """Whether there is a reference that works. Asking may build it and try it out."""

    @property
    @abstractmethod
    def can_validate(self) -> bool:
        """Whether there is a validator that works."""

    @abstractmethod
    def official_tests(self) -> Sequence[Test]:
        """The problem's own tests, the shortest input first. Each reads its files on demand."""

    @abstractmethod
    def generated(self, number: int) -> bytes | None:
        """The generator's input for this number, or None if there is no generator."""

    @abstractmethod
    def official(self, input: bytes, answer: bytes, case_count: int) -> Test:
        """A test of cases that were cut unchanged from the official tests, with their answers."""

    @abstractmethod
    def new(self, input: bytes, case_count: int | None = None) -> Test | None:
        """A test of any input, or None if the validator, reference or checker fails on it."""
