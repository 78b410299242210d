"""Cuts a file of many cases, and its answer, into single cases, and puts cases together again."""

import re
from collections.abc import Sequence
from dataclasses import replace
from io import BytesIO
from itertools import islice, pairwise, takewhile, zip_longest

from upsolve.core.errors import InputError
from upsolve.core.labels import count_cases, cut_at_labels
from upsolve.formats.grammar import Newline, Repeat, Until, has_lines, names_in, walk
from upsolve.formats.parsing import parse_cases
from upsolve.formats.plans import Plan, count_of_cases
from upsolve.formats.tables import Column, Table

_MOST_PIECES = 400_000


class NoSplit(Exception):
    """The message says why a file cannot be split."""


class Answers:
    """An output, in pieces: at labels such as "Case #2:", or else at each line."""

    def __init__(self, data: bytes) -> None:
        self.labelled = bool(count_cases(data))
        if self.labelled:
            self.pieces = list(cut_at_labels(data.lstrip()))
        else:
            lines = islice(re.finditer(rb"(?m)^.*\S.*\n?", data), _MOST_PIECES + 1)
            pieces = [line[0] for line in lines]
            self.pieces = pieces if len(pieces) <= _MOST_PIECES else [data]

    def among(self, cases: int) -> list[bytes]:
        """One answer for each case, if all have the same number of pieces."""
        each = len(self.pieces) // cases
        return [b"".join(self.pieces[i * each : (i + 1) * each]) for i in range(cases)]


def first_wrong_case(output: bytes, answer: bytes, cases: int) -> int:
    """Where no label says which case is wrong, the first line that differs is a fair guess."""
    right = Answers(answer).pieces
    pairs = enumerate(zip_longest(right, Answers(output).pieces, fillvalue=b""))
    line = next((line for line, (a, b) in pairs if a.split() != b.split()), 0)
    return min(line * cases // max(1, len(right)), cases - 1)


def with_queries_as_cases(plan: Plan) -> Plan:
    """The last lines may be queries on what comes before, which can then be cut out with it."""
    *before, last = plan.grammar.nodes
    if count_of_cases(plan) or len(before) <= 2 or not isinstance(last, Repeat):
        return plan
    nodes = (*before, replace(last, cases=has_lines(last.body)))
    return Plan(replace(plan.grammar, nodes=nodes))


class CaseFile:
    """A file as its cases, with the lines before and after them."""

    def __init__(self, plan: Plan, data: bytes) -> None:
        self._plan = plan
        self._before = tuple(takewhile(lambda n: not getattr(n, "cases", False), plan.nodes))
        if len(self._before) == len(plan.nodes):
            raise NoSplit("no layout of cases fits all the tests and their answers")
        loop = plan.nodes[len(self._before)]
        assert isinstance(loop, Repeat | Until)
        self._count = loop.count if isinstance(loop, Repeat) else None
        counts = [node.count for node in walk(plan.nodes) if isinstance(node, Repeat)]
        uses = sum(names_in(count).count(str(self._count)) for count in counts)
        if self._count is not None and (uses != 1 or not isinstance(self._count, str)):
            raise NoSplit("the number of cases cannot be changed alone")
        try:
            table, starts = parse_cases(plan, data)
        except InputError as error:
            raise NoSplit(f"it does not fit the format, at {error}") from None
        names = (getattr(node, "name", "") for node in walk(loop.body))
        self._columns: dict[str, Column] = table.columns | {name: [] for name in names if name}
        lines = list(BytesIO(data.removesuffix(b"\n") + b"\n"))
        lines += [b"\n"] * (starts[-1] - len(lines))
        self.cases = [b"".join(lines[start:stop]) for start, stop in pairwise(starts)]
        self._ending, self._height = b"".join(lines[starts[-1] :]).rstrip(), starts[0]
        self._ending += b"\n" * bool(self._ending)
        self.has_preamble = len(self._before) > 2  # The cases share more than their number.
        # Such cases could as well be the items of a single case.
        has_block = any(isinstance(n, Repeat | Until) and has_lines(n.body) for n in loop.body)
        is_one_line = not has_block and sum(isinstance(n, Newline) for n in loop.body) == 1
        self.is_plain_list = is_one_line or (
            isinstance(loop, Until) and not loop.mark and not has_block
        )
        if not self.cases:
            raise NoSplit("it has no case")

    def of(self, cases: Sequence[bytes]) -> bytes:
        """A file like this one that holds other cases."""
        columns = self._columns | {str(self._count): [len(cases)]}
        return b"".join([Table(self._plan, columns).text(self._before), *cases, self._ending])

    def only_case(self, data: bytes) -> bytes:
        """The reverse of ``of``, for one case."""
        return data[: len(data) - len(self._ending)].split(b"\n", self._height)[-1]
