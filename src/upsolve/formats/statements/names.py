"""The variables that a statement declares, and what each of its symbols stands for."""

import re
from dataclasses import dataclass, field

from upsolve.formats.grammar import Call, Expr, call, names_in
from upsolve.formats.statements.formulas import chains, operate, read_expression, split_symbol


def symbols_in(sentence: str) -> list[str]:
    """The symbols that a sentence's formulas compare, in order."""
    found = (names_in(each) for chain in chains(sentence) for each in chain.comparisons)
    return list(dict.fromkeys(symbol for symbols in found for symbol in symbols if symbol != "all"))


@dataclass
class Variable:
    name: str  # the name of its field, which no other has
    symbol: str  # as the statement writes it, with no subscript that is an index
    place: int = 0  # the number of the sentence that declares it
    first: int = 1  # its first subscript
    length: Expr | None = None  # if it is a string of a stated length
    is_string: bool = False
    is_real: bool = False


@dataclass
class Names:
    variables: dict[str, Variable] = field(default_factory=dict)
    compared: set[str] = field(default_factory=set)  # the symbols of its formulas
    lengths: dict[str, str] = field(default_factory=dict)  # the string whose length a symbol is

    def declare(self, symbol: str, place: int = 0, first: int = 1, stem: str = "x") -> Variable:
        name = stem = re.sub(r"^[^A-Za-z]+|[^A-Za-z0-9]", "", symbol) or stem
        while name in self.variables:
            name = f"{stem}_{int(name.partition('_')[2] or 1) + 1}"
        self.variables[name] = Variable(name, symbol, place, first)
        return self.variables[name]

    def find(self, symbol: str, is_exact: bool = False) -> list[Variable]:
        """The variables that a symbol may stand for, in the order of their declarations."""
        base, subscript = split_symbol(symbol)
        whole = base + subscript.replace(",", "")
        flat = re.sub(r"(?<=.)(ij|i|j)$", "", base)  # A paste may write cost_i as "costi".
        others = () if is_exact else (whole.swapcase(), base.swapcase())
        for spelling in (whole, base, flat, *others):
            if found := [each for each in self.variables.values() if each.symbol == spelling]:
                return found
            if spelling == base and not subscript.isdigit():
                # Such as x_i, where the input names x_1, x_2 and x_3 one by one.
                family = re.compile(rf"{re.escape(base)}(\d+|[A-Z])")
                if found := [v for v in self.variables.values() if family.fullmatch(v.symbol)]:
                    return found
        return []

    def is_one_item(self, symbol: str) -> bool:
        """Whether a symbol picks one item of a field, as ``a_1`` does of the list ``a``."""
        base, subscript = split_symbol(symbol)
        is_field = any(each.symbol == base + subscript for each in self.variables.values())
        return not is_field and not re.fullmatch(r"[ijk,]*|[ij][-+]1", subscript)

    def indices(self) -> set[str]:
        """The letters that only run through lists."""
        return {"i", "j", "i'", "j'"} | {s[-1] for s in self.compared if s.endswith(("_k", "_l"))}

    def count(self, text: str) -> Expr | None:
        """An expression in the variables that have been declared so far, if the text is one."""
        expr = read_expression(text)
        return None if expr is None else self._known(expr)

    def _known(self, expr: Expr) -> Expr | None:
        if isinstance(expr, Call):
            args = [known for arg in expr.args if (known := self._known(arg)) is not None]
            return call(expr.op, *args) if len(args) == len(expr.args) else None
        if not isinstance(expr, str):
            return expr if isinstance(expr, int) else None
        if found := self.find(expr):
            return found[-1].name
        if len(expr) == 2 and all(map(self.find, expr)):
            return call("*", *(self.find(letter)[-1].name for letter in expr))
        return None

    def span(self, first: str, last: str) -> tuple[int, Expr] | None:
        """The first index and the number of items, from the subscripts at the ends of a list."""
        first = ",".join(first) if first.isdigit() and "," in last else first
        pairs = list(zip(first.split(","), last.split(","), strict=False))
        if "," not in first and len(first) > 1:  # Two subscripts may have no comma between them.
            if last.startswith(first[:-1]):
                pairs = [(first[-1], last[len(first) - 1 :])]
            elif last.endswith(first[1:]):
                pairs = [(first[0], last[: 1 - len(first)])]
        for start, end in pairs:
            if start != end and re.fullmatch("[0-9]", start):
                size = self.count(end)
                return None if size is None else (int(start), operate("-", size, int(start) - 1))
        return None
