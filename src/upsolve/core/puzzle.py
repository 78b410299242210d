"""The contract for solving: what each puzzle provides, so that other code can treat all alike."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Protocol, TypeVar

from upsolve.core.errors import InputError, LimitError, Unproven, unknown_name
from upsolve.core.numerals import as_seconds
from upsolve.core.reader import Reader
from upsolve.core.registry import load_part
from upsolve.core.wording import series

if TYPE_CHECKING:
    from upsolve.core.contents import Contents

DEFAULT_METHOD = "fast"
DEFAULT_TIME_LIMIT = 60.0


class Reason(Protocol):
    """Why a case is impossible. Its fields count from 0, and its message and facts from 1."""

    @property
    def kind(self) -> str: ...

    @property
    def message(self) -> str: ...

    def facts(self) -> dict[str, Any]:
        """What a person needs to verify the message, ready for JSON."""


class Result(Protocol):
    """An answer with its witness, or else a reason."""

    @property
    def answer(self) -> object: ...

    @property
    def reason(self) -> Reason | None: ...


class Drawable:
    """Makes a result show as its picture in Jupyter. The drawing code loads only then."""

    def _repr_svg_(self: Any) -> str:
        return str(import_module("upsolve.canvas.explainer").Explanation.of(self).svg())


def on_demand(work_out: Callable[[Any], object]) -> Any:
    """Stands for a dataclass's field that, unless it is set, is worked out when first read."""
    return cached_property(work_out)


Outcome = Result | Unproven

CaseT = TypeVar("CaseT")
ResultT = TypeVar("ResultT", bound=Result)


class JsonNumber(str):
    """A number that no float can hold, as text that is written into JSON without quotes."""


class Method(NamedTuple):
    """One way to solve a puzzle."""

    name: str
    idea: str
    run: Callable[..., Any]
    limit: str = ""  # in words, such as "N <= 3"
    fits: Callable[[Any], bool] = lambda case: True
    timed: bool = False  # If true, `run` also takes a time limit, and may raise Unproven.


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Puzzle(Generic[CaseT, ResultT]):
    """A puzzle's text format and methods."""

    name: str
    title: str
    source: str
    limit: str  # the largest case, in words
    case_type: type[CaseT]
    methods: tuple[Method, ...]
    header: tuple[str, ...]  # the names of the integers that open a case
    read_case: Callable[..., CaseT]  # takes the Reader, then the header's values
    write_case: Callable[[CaseT], str]
    write_result: Callable[[int, ResultT], Iterable[bytes]]  # takes the case's number first
    write_json: Callable[[ResultT], tuple[object, dict[str, Any]]]  # the answer and the witness
    # Like `read_case`, but it may keep only what the default method and the two writers need.
    skim_case: Callable[..., CaseT] | None = None
    from_csv: str = ""  # Python that makes a case of `rows`, which come from csv.reader

    def __reduce__(self) -> tuple[Callable[[str], object], tuple[str]]:
        # Pickling by name lets ``read`` and ``write`` go to other processes.
        return load_puzzle, (self.name,)

    def method(self, name: str) -> Method:
        for method in self.methods:
            if method.name == name:
                return method
        raise unknown_name(f"{self.name} method", name, (m.name for m in self.methods))

    def solve(
        self, case: CaseT, method: str = DEFAULT_METHOD, time_limit: float = DEFAULT_TIME_LIMIT
    ) -> ResultT:
        chosen = self.method(method)
        if type(case) is not self.case_type:
            self._require_case(case)
        if chosen.limit and not chosen.fits(case):
            raise self._refusal(chosen, case)
        seconds = time_limit if time_limit is DEFAULT_TIME_LIMIT else as_seconds(time_limit)
        result: ResultT = chosen.run(case, seconds) if chosen.timed else chosen.run(case)
        return result

    def method_for(self, case: CaseT, name: str) -> Method:
        """The method of this name, if the case is within its limit."""
        chosen = self.method(name)
        if not chosen.fits(self._require_case(case)):
            raise self._refusal(chosen, case)
        return chosen

    def _refusal(self, method: Method, case: CaseT) -> LimitError:
        others = series((m.name for m in self.methods if m.fits(case)), "or")
        return LimitError(f"the {method.name} method needs {method.limit}; use the method {others}")

    def solver(self, method: str, time_limit: float) -> Callable[[CaseT], ResultT]:
        """``solve`` for many cases from the reader. What holds for all of them is checked once."""
        chosen, seconds = self.method(method), as_seconds(time_limit)
        if chosen.limit:
            return lambda case: self.solve(case, method, seconds)
        run: Callable[..., ResultT] = chosen.run
        return (lambda case: run(case, seconds)) if chosen.timed else run

    def read(self, contents: "Contents") -> list[CaseT]:
        """The cases in a contest input, given as text, bytes, a ``Path`` or an open file.

        It accepts the same layouts as ``upsolve solve``. Anything else raises InputError with the
        line and the case. Time and memory are linear.

        >>> from upsolve import showdown
        >>> showdown.read("1\\n2 1 1 2\\n")
        [Tournament(rounds=2, rock=1, paper=1, scissors=2)]
        """
        from upsolve.core.contents import name_of, opened  # The command starts faster without it.

        with opened(contents) as stream:
            return list(Reader(stream, name_of(stream)).cases(self.header, self.read_case))

    def write(self, cases: Iterable[CaseT]) -> str:
        """The cases as a contest input, which ``read`` turns back into them. Linear time.

        >>> from upsolve import showdown
        >>> showdown.write([showdown.Tournament(2, 1, 1, 2)])
        '1\\n2 1 1 2\\n'
        """
        texts = [self.write_case(self._require_case(case)) for case in cases]
        return f"{len(texts)}\n" + "".join(texts)

    def _require_case(self, case: CaseT) -> CaseT:
        if not isinstance(case, self.case_type):
            raise InputError(f"expected a {self.case_type.__name__}, not {type(case).__name__}")
        return case


def load_puzzle(name: str) -> Puzzle[Any, Any]:
    """What it takes to read, solve and print the puzzle with this name."""
    puzzle: Puzzle[Any, Any] = load_part(name, "solving", "PUZZLE")
    return puzzle
