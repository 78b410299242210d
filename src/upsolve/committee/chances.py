"""Everyone's chances, packed: 16 bytes a member."""

from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, SupportsFloat, overload

from upsolve.committee import decimals
from upsolve.core.errors import InputError, LimitError
from upsolve.core.wording import quote

MAX_MEMBERS = 10**7
MANY = 50_000  # members: from here on, NumPy repays its import
_SHOWN = 200  # members, in a repr

Values = Iterable[SupportsFloat | str]


class Chances(Sequence[float]):
    """An immutable sequence of chances of a yes, which also knows each chance of a no.

    >>> chances = Chances.of([0.25, "0.99999999999999999999"])
    >>> list(chances), list(chances.no)
    ([0.25, 1.0], [0.75, 1e-20])
    """

    __slots__ = ("_no", "_yes")

    def __init__(self, yes: "array[float]", no: "array[float]") -> None:
        self._yes, self._no = yes, no

    @staticmethod
    def of(values: Values) -> "Chances":
        """Check and pack numbers, decimal strings or a NumPy array."""
        if isinstance(values, Chances):
            return values
        if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
            raise _not_a_list(values)
        packer = Packer()
        if hasattr(values, "__array__"):
            from upsolve.committee import bulk

            column = values = bulk.flat(values)
            if len(column) > MAX_MEMBERS:
                raise too_many_members(len(column))
            if floats := bulk.read_array(column):
                packer.extend(floats)
                return packer.chances()
        for value in values:
            packer.append(value)
        return packer.chances()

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

    def __reduce__(self) -> tuple[Any, ...]:
        return Chances, (self._yes, self._no)

    def __repr__(self) -> str:
        if len(self) > _SHOWN:
            return f"{repr(self[:_SHOWN])[:-1]}, ...]"
        pairs = zip(self._yes, self._no, strict=True)
        return repr([p if q == decimals.complement(p) else decimals.spell(p, q) for p, q in pairs])


class Packer:
    """Collects chances, and works out the chances of a no in bulk at the end."""

    def __init__(self) -> None:
        self._yes = array("d")
        # The members whose float does not tell their chance of a no, and those chances.
        self._fine_members, self._fine_no = array("i"), array("d")

    def __len__(self) -> int:
        return len(self._yes)

    def extend(self, values: "array[float]") -> None:
        """Add floats unchecked. The caller must `reread` those that may be wrong."""
        self._yes += values

    def append(self, value: SupportsFloat | str) -> None:
        if isinstance(value, (float, int)) and (decimals.SMALLEST <= value <= 1 or value == 0):
            self._yes.append(abs(value))  # -0.0 becomes 0.0
        else:
            self._yes.append(0)
            self.reread(len(self) - 1, _as_word(value))
        if len(self._yes) > MAX_MEMBERS:
            raise too_many_members(f"over {MAX_MEMBERS}")

    def reread(self, member: int, word: str) -> None:
        """Set one member's chance with full care."""
        yes, no = decimals.parse(word)
        self._yes[member] = yes
        if no != decimals.complement(yes):
            self._fine_members.append(member)
            self._fine_no.append(no)

    def chances(self) -> Chances:
        if len(self._yes) < MANY:
            complement = decimals.complement
            no = array("d", [1 - p if p <= 0.5 else complement(p) for p in self._yes])
        else:
            from upsolve.committee import bulk

            no = bulk.complements(self._yes)
        for member, chance in zip(self._fine_members, self._fine_no, strict=True):
            no[member] = chance
        return Chances(self._yes, no)


def too_many_members(count: object) -> LimitError:
    return LimitError(f"N is {count}, past the limit of {MAX_MEMBERS}")


def _not_a_list(values: object) -> InputError:
    return InputError(f"the chances must be a list of numbers, not {quote(repr(values))}")


def _as_word(value: Any) -> str:
    if hasattr(value, "denominator"):  # an int or a Fraction
        return decimals.quotient(int(value.numerator), int(value.denominator))
    return str(value)
