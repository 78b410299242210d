"""The members' chances of a yes and of a no, packed into two arrays of floats."""

from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import inf
from typing import Any, SupportsFloat, overload

from upsolve.committee import decimals
from upsolve.core.errors import InputError, LimitError
from upsolve.core.wording import brief

MAX_MEMBERS = 10**7
MANY = 50_000  # From this many members on, NumPy saves more time than its import takes.
_SHOWN = 200  # A repr lists at most this many members.

Values = Iterable[SupportsFloat | str | Sequence[Any]] | Mapping[Any, SupportsFloat | str]


class Chances(Sequence[float]):
    """An immutable sequence of chances of a yes, which also knows each chance of a no.

    >>> chances = Chances.of([0.25, "0.99999999999999999999"])
    >>> list(chances), list(chances.no)
    ([0.25, 1.0], [0.75, 1e-20])
    """

    names: Sequence[Any] | None = None  # as the caller's table had them

    def __init__(self, yes: "array[float]", no: "array[float]") -> None:
        self._yes, self._no = yes, no

    @staticmethod
    def of(values: Values) -> "Chances":
        """Check and pack numbers or decimal strings, with their names if they come in a table."""
        if isinstance(values, Chances):
            return values
        if isinstance(values, str | bytes) or not isinstance(values, Iterable):
            raise InputError(f"the chances must be a list of numbers, not {type(values).__name__}")
        from upsolve.committee.tables import names_and_chances  # The command never needs it.

        (names, rest), packer = names_and_chances(values), Packer()
        if hasattr(rest, "__array__"):
            import numpy as np

            from upsolve.committee import bulk

            table = np.asanyarray(rest)
            if len(shape := table.shape) != 1 and not (len(shape) == 2 and 1 in shape):
                raise InputError(
                    f"the chances must be a flat array, not one of shape {shape}; "
                    "a table may have one column of names and one of chances"
                )
            check_count(table.size)
            flat = np.ravel(table)
            packer.yes += bulk.read_array(flat)
            rest = flat[len(packer.yes) :]
        for member, value in enumerate(rest, len(packer.yes)):
            try:
                packer.append(value)
            except InputError as error:
                if member >= MAX_MEMBERS:
                    raise
                who = f"member {member + 1}" if names is None else brief(list(names)[member])
                raise type(error)(f"the chance of {who}: {error.cause}") from None
        chances = packer.chances()
        chances.names = names
        return chances

    @property
    def yes(self) -> "memoryview[float]":
        return memoryview(self._yes).toreadonly()  # type: ignore[return-value]

    @property
    def no(self) -> "memoryview[float]":
        return memoryview(self._no).toreadonly()  # type: ignore[return-value]

    def take(self, members: Sequence[int]) -> "Chances":
        """The chances of some members, with no digit lost."""
        yes, no = (array("d", map(side.__getitem__, members)) for side in (self._yes, self._no))
        return Chances(yes, no)

    def odds(self) -> list[float]:
        return [yes / no if no else inf for yes, no in zip(self._yes, self._no, strict=True)]

    def outside_ranks(self, start: int, stop: int) -> list[int]:
        """Everyone's position, in order, except for those ranked from start to stop by odds."""
        if len(self) >= MANY:
            from upsolve.committee import bulk

            return bulk.outside_ranks(bulk.odds_of(self.yes, self.no), start, stop)
        ranking = sorted(range(len(self)), key=self.odds().__getitem__)
        return sorted(ranking[:start] + ranking[stop:])

    def words(self) -> Iterator[str]:
        """Each chance as a decimal that reads back as itself."""
        return map(decimals.spell, self._yes, self._no)

    @overload
    def __getitem__(self, index: int) -> float: ...
    @overload
    def __getitem__(self, index: slice) -> "Chances": ...
    def __getitem__(self, index: int | slice) -> "float | Chances":
        if isinstance(index, slice):
            return Chances(self._yes[index], self._no[index])
        return self._yes[index]

    def __iter__(self) -> Iterator[float]:
        return iter(self._yes)

    def __len__(self) -> int:
        return len(self._yes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Chances) and self._yes == other._yes and self._no == other._no

    def __hash__(self) -> int:
        return hash(self._yes.tobytes())

    def __repr__(self) -> str:
        if len(self) > _SHOWN:
            return f"{repr(self[:_SHOWN])[:-1]}, ...]"
        pairs = zip(self._yes, self._no, strict=True)
        return repr([p if q == decimals.complement(p) else decimals.spell(p, q) for p, q in pairs])


class Packer:
    """Collects chances, and works out the chances of a no in bulk at the end."""

    def __init__(self) -> None:
        self.yes = array("d")  # Whoever adds floats directly must `reread` any doubtful ones.
        # These members have more digits than a float, so their chance of a no is kept apart.
        self._fine_members, self._fine_no = array("i"), array("d")

    def append(self, value: SupportsFloat | str) -> None:
        if isinstance(value, (float, int)) and (decimals.SMALLEST <= value <= 1 or value == 0):
            self.yes.append(abs(value))  # This turns -0.0 into 0.0.
        else:
            self.yes.append(0)
            self.reread(len(self.yes) - 1, _as_word(value))
        if len(self.yes) > MAX_MEMBERS:
            raise LimitError(f"N is over {MAX_MEMBERS}, past the limit of {MAX_MEMBERS}")

    def reread(self, member: int, word: str) -> None:
        """Check one member's chance, and set it from all the digits of its word."""
        yes, no = decimals.parse(word)
        self.yes[member] = yes
        if no != decimals.complement(yes):
            self._fine_members.append(member)
            self._fine_no.append(no)

    def chances(self) -> Chances:
        no = complements(self.yes)
        for member, chance in zip(self._fine_members, self._fine_no, strict=True):
            no[member] = chance
        return Chances(self.yes, no)


def complements(yes: "array[float]") -> "array[float]":
    """The chances of a no, for chances of a yes that have no more digits than a float."""
    if len(yes) < MANY:
        return array("d", [1 - p if p <= 0.5 else decimals.complement(p) for p in yes])
    from upsolve.committee import bulk

    return bulk.complements(yes)


def check_count(members: int) -> None:
    if members > MAX_MEMBERS:
        raise LimitError(f"N is {members}, past the limit of {MAX_MEMBERS}")


def _as_word(value: Any) -> str:
    if hasattr(value, "denominator"):  # It is an int or a Fraction.
        return decimals.quotient(int(value.numerator), int(value.denominator))
    if isinstance(value, list | tuple | set | dict):
        raise InputError(f"expected a probability, found a {type(value).__name__}")
    return str(value)
