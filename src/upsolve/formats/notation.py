"""Reads the notation of format.txt, which docs/stress.md describes.

Indentation gives the loops, and lark reads each line.
"""

import json
import re
from collections.abc import Callable
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from upsolve.core.errors import InputError, LimitError
from upsolve.core.text import unmarked
from upsolve.core.wording import quote
from upsolve.formats.expressions import FUNCTIONS
from upsolve.formats.grammar import (
    NEWLINE,
    Call,
    Choice,
    Expr,
    Grammar,
    Int,
    Literal,
    Node,
    Nodes,
    Opaque,
    Quoted,
    Real,
    Repeat,
    Rule,
    Source,
    Text,
    Unread,
    Until,
    Word,
    call,
)
from upsolve.formats.plans import NodeError, Plan

MOST_CHARACTERS = 50_000
_MOST_DEPTH = 12  # Loops nest this deep at most,
_MOST_SIGNS = 100  # and a line has this many operators and brackets, so that recursion is safe.

_SYNTAX = r"""
items: item*
item: unit | item "[" sum ["as" NAME] ["," NUMBER "per" "line"] "]" -> repeat
    | item "[" "until" mark "]" -> until
?unit: NAME [TYPE] -> field | STRING -> literal | "(" item+ ")" -> items
mark: STRING | "end"
constraint: either
?either: both ("or" both)*
?both: test ("and" test)*
?test: sums (COMPARE sums)+ -> chain | sums "in" "{" sums "}" -> among | sums -> lone
sums: sum ("," sum)*
?sum: product | sum (PLUS | MINUS) product -> binary
?product: signed | product TIMES signed -> binary
?signed: power | MINUS signed -> negative
?power: atom | atom POWER signed -> binary
?atom: NUMBER -> number | NAME -> name | STRING -> string | NAME "(" sums ")" -> function
     | "|" sum "|" -> absolute | "(" either ")" -> bracketed | TALLY "(" either ")" -> tally
TYPE: /:(word|text|opaque|int|real(\([0-9]{1,2}(, ?[0-9]{1,2})?\))?)(?!\w)/
TALLY.2: /(how_many|so_far)(?=\()/
NAME: /[^\W\d]\w*/
NUMBER: /[0-9]{1,1000}(\.[0-9]{1,30})?([eE]-?[0-9]{1,3})?/
STRING: /"([^"\\]|\\.)*"/
COMPARE: /<=|>=|!=|==|[<>=]/
TIMES: /[*\/%]/
PLUS: "+"
MINUS: "-"
POWER: "^"
%ignore /\s+/
"""
_STRING = r'"(?:[^"\\]|\\.)*"'
_SIGNS = {"\u2264": "<=", "\u2265": ">=", "\u2260": "!=", "\u2212": "-", "\xd7": "*", "\xb7": "*"}
_SIGNS |= {"**": "^", "\u201c": '"', "\u201d": '"'}
_COMMENT_OR_SIGN = re.compile(rf"({_STRING})|#.*|{'|'.join(map(re.escape, _SIGNS))}")
_LOOP = re.compile(r"(.+) (times|cases)(?: as (\w+))? ?:")
_UNTIL = re.compile(rf"(cases )?until (?:end|({_STRING})) ?:")
_CHOICE = re.compile(r"(.*?)\bone of (\w+) ?:")
_BRANCH = re.compile(rf"({_STRING}|[^\s:\"]+) ?:(.*)")
_UNREAD = re.compile(rf"unread ({_STRING})(?: about (.+))?")
_FIELDS: dict[str, Callable[[str], Node]] = {
    ":int": Int,
    ":word": Word,
    ":text": Text,
    ":opaque": Opaque,
    ":real": Real,
}


class _Line(NamedTuple):
    number: int
    text: str
    indent: int
    under: list["_Line"]


def read_notation(text: str, source: Source = Source.FORMAT) -> Grammar:
    """The grammar that the text describes. A mistake is an InputError with its line."""
    if len(text) > MOST_CHARACTERS:
        raise LimitError(f"a format may have {MOST_CHARACTERS} characters at most")
    layout, constraints = _sections(unmarked(text))
    places: dict[int, int] = {}
    nodes, rules, unread = _block(layout, places), [], []
    for line in constraints:
        if match := _UNREAD.fullmatch(line.text):
            names = tuple(re.findall(r"\w+", match[2] or ""))
            unread.append(Unread(_on(line, _unquoted, match[1]), names))
        else:
            parts = _on(line, read_rules, line.text)
            rules += [Rule(rule.condition, source, line.number) for rule in parts]
    grammar = Grammar(nodes, tuple(rules), source, tuple(unread))
    try:
        Plan(grammar)
    except NodeError as error:
        raise InputError(error.cause, line=places.get(id(error.node))) from None
    return grammar


def read_rules(text: str, source: Source = Source.FORMAT) -> list[Rule]:
    """One line of constraints, as single comparisons and properties."""
    condition = _read(text, "constraint")
    if not isinstance(condition, Call):
        raise InputError("a constraint must be a comparison or a property")
    return [Rule(part, source) for part in _conjuncts(condition)]


def read_expression(text: str) -> Expr:
    expr: Expr = _read(text, "constraint")
    return expr


def _conjuncts(condition: Expr) -> list[Call]:
    if not isinstance(condition, Call):
        raise InputError("a constraint must be a comparison or a property")
    if condition.op != "and":
        return [condition]
    return [part for arg in condition.args for part in _conjuncts(arg)]


def _sections(text: str) -> tuple[list[_Line], list[_Line]]:
    """The outermost lines of the layout, and all the lines of constraints."""
    open_lines = [_Line(0, "", -1, [])]
    constraints: list[_Line] | None = None
    for number, raw in enumerate(re.split(r"\r\n?|\n", text), 1):
        raw = _COMMENT_OR_SIGN.sub(lambda match: match[1] or _SIGNS.get(match[0], ""), raw)
        indent = len(raw.expandtabs(4)) - len(raw.expandtabs(4).lstrip())
        line = _Line(number, raw.strip(), indent, [])
        heading = line.text.lower().removesuffix(":")
        if heading == "constraints":
            constraints = constraints or []
        elif not line.text or (heading == "input" and not open_lines[0].under):
            continue
        elif constraints is not None:
            constraints.append(line)
        else:
            while open_lines[-1].indent >= indent:
                open_lines.pop()
            if len(open_lines) > _MOST_DEPTH:
                raise LimitError(f"loops may nest {_MOST_DEPTH} deep at most", line=number)
            open_lines[-1].under.append(line)
            open_lines.append(line)
    if not open_lines[0].under:
        raise InputError("it describes no input")
    return open_lines[0].under, constraints or []


def _block(lines: list[_Line], places: dict[int, int]) -> Nodes:
    nodes: list[Node] = []
    for line in lines:
        made = _on(line, _nodes, line, places)
        waiting = list(made)
        while waiting:
            places.setdefault(id(node := waiting.pop()), line.number)
            waiting += node.body if isinstance(node, Repeat | Until) else ()
        nodes += made
    return tuple(nodes)


def _nodes(line: _Line, places: dict[int, int]) -> Nodes:
    if match := _UNTIL.fullmatch(line.text):
        mark = tuple(_unquoted(match[2] or '""').split())
        return (Until(mark, _block(line.under, places), cases=bool(match[1])),)
    if match := _CHOICE.fullmatch(line.text):
        branches = tuple(_on(each, _branch, each, places) for each in line.under)
        return (*_read(match[1], "items"), Choice(match[2], branches))
    if match := _LOOP.fullmatch(line.text):
        body = _block(line.under, places)
        return (Repeat(read_expression(match[1]), body, match[3] or "", match[2] == "cases"),)
    if line.under:
        raise InputError(
            "the next line is indented, so this one must start a loop, as `N times:` does"
        )
    return (*_read("" if line.text == "blank" else line.text, "items"), NEWLINE)


def _branch(line: _Line, places: dict[int, int]) -> tuple[str, Nodes]:
    if not (match := _BRANCH.fullmatch(line.text)):
        raise InputError("expected a tag and its fields, as in `1: a b`")
    tag = _unquoted(match[1]) if match[1].startswith('"') else match[1]
    first = line._replace(text=match[2].strip(), under=[])
    if first.text.endswith(":"):
        return _word(tag), _block([first._replace(under=line.under)], places)
    return _word(tag), _block([first, *line.under], places)


def _on(line: _Line, read: Callable[..., Any], *arguments: Any) -> Any:
    """Call a reader, and give its error this line."""
    try:
        return read(*arguments)
    except InputError as error:
        error.line = error.line or line.number
        raise


def _unquoted(text: str) -> str:
    try:
        return str(json.loads(text, strict=False)).encode(errors="replace").decode()
    except ValueError:
        raise InputError("a backslash in quotes must be doubled") from None


def _word(text: str) -> str:
    if text.split() != [text]:
        raise InputError(f"expected one word, and found {quote(text)}")
    return text


def _read(text: str, start: str) -> Any:
    if len(re.findall(r"[-+*/%^(\[|]", re.sub(_STRING, "", text))) > _MOST_SIGNS:
        raise LimitError(f"a line may have {_MOST_SIGNS} operators and brackets at most")
    try:
        return _parser().parse(text, start)
    except UnexpectedInput as error:
        at_end = getattr(error, "token", None) == ""
        rest = text[error.pos_in_stream or 0 :]
        raise InputError(
            "the line ends too soon" if at_end else f"cannot read {quote(rest)}"
        ) from None


@cache
def _parser() -> Lark:
    return Lark(_SYNTAX, parser="lalr", start=["items", "constraint"], transformer=_Builder())


def _joined(op: str, parts: list[Expr]) -> Expr:
    return Call(op, tuple(parts)) if len(parts) > 1 else parts[0]


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    """Makes the records, with one method for each name in ``_SYNTAX``."""

    def items(self, *items: Nodes) -> Nodes:
        return sum(items, ())

    def item(self, only: Any) -> Any:
        return only

    constraint = bracketed = item

    def field(self, name: str, kind: str | None) -> Nodes:
        kind, _, decimals = (kind or ":int").removesuffix(")").partition("(")
        if not decimals:
            return (_FIELDS[kind](str(name)),)
        counts = list(map(int, decimals.split(",")))
        return (Real(str(name), max(counts), min(counts)),)

    def literal(self, text: str) -> Nodes:
        return tuple(map(Literal, _unquoted(text).split())) or (Literal(_word("")),)

    def repeat(self, body: Nodes, count: Expr, index: str | None, wrap: str | None) -> Nodes:
        return (Repeat(count, body, str(index or ""), wrap=int(Decimal(wrap or 0))),)

    def until(self, body: Nodes, mark: tuple[str, ...]) -> Nodes:
        return (Until(mark, body),)

    def mark(self, text: str = '""') -> tuple[str, ...]:
        return tuple(_unquoted(text).split())

    def either(self, *parts: Expr) -> Expr:
        return Call("or", parts)

    def both(self, *parts: Expr) -> Expr:
        return Call("and", parts)

    def chain(self, *parts: Any) -> Expr:
        links: list[Expr] = []
        for lefts, sign, rights in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
            op = str(sign).replace(">", "<").replace("==", "=")
            pairs = [(left, right) for left in lefts for right in rights]
            links += [Call(op, pair[:: -1 if ">" in sign else 1]) for pair in pairs]
        return _joined("and", links)

    def among(self, values: list[Expr], options: list[Expr]) -> Expr:
        return _joined("and", [call("in", value, *options) for value in values])

    def lone(self, values: list[Expr]) -> Expr:
        return _joined("and", values)

    def sums(self, *values: Expr) -> list[Expr]:
        return list(values)

    def binary(self, left: Expr, op: str, right: Expr) -> Expr:
        """A round constant such as 2*10^5 becomes one number."""
        is_round = (op, left) == ("^", 10) or (
            op == "*" and isinstance(left, int) and abs(left) < 100
        )
        if is_round and isinstance(right, int) and abs(right) < (1000 if op == "^" else 10**1000):
            value: Expr = FUNCTIONS[op].apply(left, right)
            return value
        return call(str(op), left, right)

    def negative(self, _: str, value: Expr) -> Expr:
        return -value if isinstance(value, int | Decimal) else call("-", 0, value)

    def number(self, text: str) -> Expr:
        value = Decimal(text)
        is_whole = value == int(value) and ("." not in text or "e" in text.lower())
        return int(value) if is_whole else value

    def name(self, text: str) -> Expr:
        return str(text)

    def string(self, text: str) -> Expr:
        return Quoted(_unquoted(text))

    def function(self, name: str, args: list[Expr]) -> Expr:
        return Call(str(name), tuple(args))

    def tally(self, name: str, condition: Expr) -> Expr:
        return call(str(name), condition)

    def absolute(self, value: Expr) -> Expr:
        return call("abs", value)
