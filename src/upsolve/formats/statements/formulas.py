"""Find the comparisons in a respelt sentence.

In the expressions made here, a name is a symbol as it was written, with its subscript: ``a_{i,j}``.
Besides the grammar's operators there are ``tuple`` and ``set``, for lists in brackets,
and ``total``, for a sum over the whole file.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise, product
from operator import add, mul, sub
from typing import NamedTuple

from upsolve.formats.grammar import Call, Expr, call
from upsolve.formats.statements.vocabulary import pattern

_TOKEN = r"\d{1,40}(?:\.\d{1,40})?(?:e\d\d?\b)?|$symbol|\S"
_COMPARISONS = {"≤": "<=", "<": "<", "=": "=", "≠": "!=", "≥": ">=", ">": ">", "∈": "in"}
_FUNCTIONS = ("min", "max", "abs", "gcd", "sum", "total", "len")
_CLOSING = {"(": ")", "{": "}", "[": "]", "|": "|"}
_MOST_TOKENS = 60  # in one expression, which also limits its depth
_MOST_BITS = 4000  # in a constant that is worked out


class Chain(NamedTuple):
    """Comparisons in a row, such as ``1 ≤ a, b ≤ n``, and their place in the sentence."""

    comparisons: tuple[Call, ...]
    start: int
    end: int


def split_symbol(symbol: str) -> tuple[str, str]:
    """The base and the subscript: ``a_{(i, j)}`` gives ``a`` and ``i,j``."""
    base, _, subscript = symbol.partition("_")
    subscript = re.sub(r"\s", "", re.sub(r"(?<=^.)_", ",", subscript))
    subscript = re.sub(r"^\{(.*)\}$", r"\1", subscript)
    return base, re.sub(r"^\(([^()]*)\)$", r"\1", subscript)


def operate(op: str, left: Expr, right: Expr) -> Expr:
    """An operation, simplified where it is on constants."""
    if isinstance(left, int | Decimal) and isinstance(right, int | Decimal):
        if op in "+-*":
            worked: Expr = {"+": add, "-": sub, "*": mul}[op](left, right)
            return worked
        if op == "^" and isinstance(left, int) and isinstance(right, int) and left > 0:
            is_small = 0 <= right * left.bit_length() <= _MOST_BITS
            return int(left**right) if is_small else call(op, left, right)
    if op in "+-" and isinstance(right, int):
        shift = right if op == "+" else -right
        match left:
            case Call("+" | "-" as inner, (rest, int(more))):
                left, shift = rest, shift + (more if inner == "+" else -more)
        return call("+" if shift > 0 else "-", left, abs(shift)) if shift else left
    return call(op, left, right)


def read_expression(text: str) -> Expr | None:
    """The expression that is the whole of a text, if it is one."""
    parser = _Parser(text)
    terms = parser.terms()
    return terms[0][0] if len(terms) == 1 and not parser.peek() else None


def chains(sentence: str) -> Iterator[Chain]:
    parser = _Parser(sentence)
    while parser.peek():
        start = parser.at
        if chain := parser.chain():
            yield chain
        else:
            parser.at = start + 1


class _Parser:
    """Recursive descent through a sentence, which stops where the words begin again."""

    def __init__(self, text: str) -> None:
        self.tokens = list(pattern(_TOKEN).finditer(text))
        self.at = 0
        self.stop = 0

    def peek(self, ahead: int = 0) -> str:
        at = self.at + ahead
        return self.tokens[at][0] if at < len(self.tokens) else ""

    def take(self, *wanted: str) -> str:
        token = self.peek()
        self.at += token in wanted
        return token if token in wanted else ""

    def chain(self) -> Chain | None:
        if len(self.peek()) > 1 and self.peek().isalpha() and self.peek(1) in (",", "-"):
            return None  # It is a word, as in "the range -5 ≤ x".
        start, terms = self.at, self.terms()
        if any(isinstance(term, int | Decimal) for term, _ in terms[1:]):
            return None  # In "a and b, 1 ≤ a", the formula starts after the comma.
        sides, ops = [[term for term, _ in terms]], list[str]()
        while terms and self.peek() in _COMPARISONS and len(ops) < _MOST_TOKENS:
            before, op = self.at, _COMPARISONS[self.take(*_COMPARISONS)]
            if not (terms := self.terms()):
                self.at = before
                break
            # The comma of "1 ≤ a, b ≤ n" makes a list, but that of "a ≤ n, b ≤ m" ends a formula.
            is_list = not ops and op[0] in "<>" and not isinstance(sides[0][0], str)
            if not is_list or any(isinstance(term, int | Decimal) for term, _ in terms):
                terms = terms[:1]
            self.at = terms[-1][1]
            sides.append([term for term, _ in terms])
            ops.append(op)
        found = [
            call(op.replace(">", "<"), right, left) if ">" in op else call(op, left, right)
            for op, pair in zip(ops, pairwise(sides), strict=True)
            for left, right in product(*pair)
        ]
        if not found:
            return None
        return Chain(tuple(found), self.tokens[start].start(), self.tokens[self.at - 1].end())

    def terms(self) -> list[tuple[Expr, int]]:
        """Expressions between commas, each with the place where it ends."""
        found: list[tuple[Expr, int]] = []
        while not found or (len(found) < 12 and self.take(",") and not self._is_word()):
            self.stop = self.at + _MOST_TOKENS
            if (term := self._sum()) is None:
                break
            found.append((term, self.at))
        self.at = found[-1][1] if found else self.at
        return found

    def _is_word(self) -> bool:
        token, after = self.peek(), self.peek(1)
        is_long = len(token) > 2 and token.isalpha() and after not in ("(", ",", *_COMPARISONS)
        return is_long or (token.islower() and token.isalpha() and after.isalpha())

    def _sum(self) -> Expr | None:
        left = 0 if self.peek() == "-" else self._product()
        start = self.at
        while left is not None and (op := self.take("+", "-")):
            is_dash = self._is_word() and (len(self.peek()) > 1 or self.peek() == "a")
            if is_dash or (right := self._product()) is None:
                self.at = start
                return None if self.peek() == "-" and left == 0 else left
            left, start = operate(op, left, right), self.at
        return left

    def _product(self) -> Expr | None:
        left = self._power()
        while left is not None and self.peek():
            start, token = self.at, self.peek()
            is_touching = self.tokens[start].start() == self.tokens[start - 1].end()
            is_factor = token == "(" or (token.isascii() and token[0].isalpha() and token != "th")
            is_scaled = isinstance(left, int) and re.fullmatch("[k-nqK-NQ]", token)
            op = self.take("*", "/", "%") or "*" * bool((is_touching and is_factor) or is_scaled)
            if not op or (right := self._power()) is None:
                self.at = start
                break
            left = operate(op, left, right)
        return left

    def _power(self) -> Expr | None:
        base = self._atom()
        if base is None or not self.take("^"):
            return base
        exponent = self._power()
        return None if exponent is None else operate("^", base, exponent)

    def _atom(self) -> Expr | None:
        token = self.peek()
        if self.at >= self.stop or not token:
            return None
        self.at += 1
        if token[0] in "0123456789":
            return Decimal(token) if "." in token else int(Decimal(token))
        name = token if token in _FUNCTIONS and self.peek() in ("(", "{") else ""
        if not name and token not in _CLOSING:
            return token if pattern("$symbol").fullmatch(token) else None
        opening = self.take("(", "{") if name else token
        parts = [self._sum()]
        while parts[-1] is not None and self.take(","):
            parts.append(self._sum())
        items = [part for part in parts if part is not None]
        if len(items) < len(parts) or not self.take(_CLOSING[opening]):
            return None
        if name or opening == "|":
            return call(name or "abs", *items)
        return items[0] if len(items) == 1 else call("set" if opening == "{" else "tuple", *items)
