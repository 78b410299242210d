"""What a problem offers to the code that makes new inputs for it."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING

from upsolve.problems.interface import Standing, Test

if TYPE_CHECKING:
    from upsolve.problems.inputs.knowledge import Knowledge


class InputSource(ABC):
    @property
    @abstractmethod
    def knowledge(self) -> "Knowledge": ...

    @property
    @abstractmethod
    def can_judge(self) -> bool:
        """Whether a failure can be seen on a new input. Asking may build the reference."""

    @property
    @abstractmethod
    def can_validate(self) -> bool:
        """Whether there is a validator that works."""

    @property
    def has_reference(self) -> bool:
        return self.can_judge

    @abstractmethod
    def official(self, input: bytes, answer: bytes, case_count: int) -> Test:
        """A test of cases that were cut unchanged from the official tests, with their answers."""

    @abstractmethod
    def new(
        self, input: bytes, standing: Callable[[], Standing], case_count: int | None = None
    ) -> Test:
        """A test of any input. It raises Dropped if the validator or a reference fails on it."""

    @abstractmethod
    def restored(
        self, input: bytes, answer: bytes | None, standing: Callable[[], Standing]
    ) -> Test:
        """A test that was answered before."""
