"""Writes a grammar in the notation that ``notation.py`` reads."""

import json
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from upsolve.formats.grammar import (
    Call,
    Choice,
    Expr,
    Grammar,
    Int,
    Literal,
    Newline,
    Node,
    Nodes,
    Quoted,
    Real,
    Repeat,
    Rule,
    Source,
    Until,
    has_lines,
    names_in,
    walk,
)

_LEVELS = {"or": 1, "and": 2, "+": 4, "-": 4, "*": 5, "/": 5, "%": 5, "^": 7}
_LEVELS |= dict.fromkeys(("<", "<=", "=", "!=", "in"), 3)
_ORIGINS = {
    Source.FORMAT: "from format.txt",
    Source.STATEMENT: "from the statement",
    Source.GENERATOR: "seen in the generator's outputs",
    Source.SAMPLES: "seen in the tests",
    Source.ASSUMED: "assumed",
}
_COMMENT_COLUMN = 36


def describe(grammar: Grammar) -> str:
    """The notation, with comments that say where each fact came from."""
    lines = [_commented("Input", grammar.source), *_indented(_lines(grammar.nodes)), "Constraints"]
    order = {getattr(node, "name", ""): at for at, node in enumerate(walk(grammar.nodes))}

    def place(rule: Rule) -> int:
        return max((order.get(name, 0) for name in names_in(rule.condition)), default=0)

    lines += [
        _commented(f"  {text}", source) for text, source in chains(sorted(grammar.rules, key=place))
    ]
    for unread in grammar.unread:
        about = f" about {', '.join(unread.names)}" if unread.names else ""
        lines.append(f"  unread {_quoted(unread.text)}{about}")
    return "\n".join(lines) + "\n"


def chains(rules: Sequence[Rule]) -> Iterator[tuple[str, Source]]:
    """The rules as text, where ``1 <= N`` and ``N <= 9`` from one source make ``1 <= N <= 9``."""
    waiting = list(dict.fromkeys(rules))
    while waiting:
        links = [waiting.pop(0)]
        while links[0].condition.op in ("<", "<="):
            peers = [r for r in waiting if r.source == links[0].source]
            peers = [r for r in peers if r.condition.op in ("<", "<=")]
            if after := next((r for r in peers if _follows(links[-1], r)), None):
                links.append(after)
            elif after := next((r for r in peers if _follows(r, links[0])), None):
                links.insert(0, after)
            else:
                break
            waiting.remove(after)
        rest = (f" {r.condition.op} {show(r.condition.args[1], 4)}" for r in links[1:])
        yield show(links[0].condition) + "".join(rest), links[0].source


def _follows(rule: Rule, other: Rule) -> bool:
    shared = rule.condition.args[1]
    return shared == other.condition.args[0] and bool(names_in(shared))


def show(expr: Expr, level: int = 0) -> str:
    """An expression, in brackets if it binds less tightly than ``level``."""
    own = 9
    if isinstance(expr, Call):
        own = _LEVELS.get(expr.op, own)
        first, *rest = expr.args
        if expr.op == "in":
            text = f"{show(first, 4)} in {{{', '.join(map(show, rest))}}}"
        elif expr.op == "^":
            text = f"{show(first, 8)}^{show(rest[0], 8)}"
        elif expr.op in _LEVELS:
            parts = [show(first, own + (own < 4)), *(show(arg, own + 1) for arg in rest)]
            text = f" {expr.op} ".join(parts)
        else:
            text = f"{expr.op}({', '.join(map(show, expr.args))})"
    elif isinstance(expr, Quoted):
        text = _quoted(expr.text)
    elif isinstance(expr, str):
        text = expr
    else:
        text = f"{expr:f}" if isinstance(expr, Decimal) else str(expr)
        if round := re.fullmatch(r"(-?)([1-9])(0{5,})", text):
            sign, digit, zeros = round.groups()
            text = f"{sign}{digit}*10^{len(zeros)}".replace("1*", "")
            own = 7 if digit == "1" else 5
        own = min(own, 6) if expr < 0 else own
    return f"({text})" if own < level else text


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=not text.isprintable())


def _commented(line: str, source: Source) -> str:
    return f"{line:{_COMMENT_COLUMN}}  # {_ORIGINS[source]}"


def _indented(lines: Iterator[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def _lines(nodes: Nodes) -> Iterator[str]:
    words: list[str] = []
    for node in nodes:
        if isinstance(node, Newline):
            yield " ".join(words) or "blank"
        elif isinstance(node, Choice):
            yield " ".join([*words, f"one of {node.name}:"])
            for tag, body in node.branches:
                first, *rest = [*_lines(body)] or ["blank"]
                label = tag if tag.isascii() and tag.isdigit() else _quoted(tag)
                yield f"  {label}: {first}".removesuffix(" blank")
                yield from (f"    {line}" for line in rest)
        elif isinstance(node, Repeat | Until) and has_lines(node.body):
            if isinstance(node, Until):
                yield f"{'cases ' * node.cases}{_ending(node)}:"
            else:
                yield f"{show(node.count)} {'cases' if node.cases else 'times'}{_index(node)}:"
            yield from _indented(_lines(node.body))
        else:
            words.append(_item(node))
            continue
        words = []


def _item(node: Node) -> str:
    if isinstance(node, Repeat | Until):
        body = " ".join(map(_item, node.body))
        body = (
            f"({body})" if len(node.body) > 1 or isinstance(node.body[0], Repeat | Until) else body
        )
        if isinstance(node, Until):
            return f"{body}[{_ending(node)}]"
        wrap = f", {node.wrap} per line" if node.wrap else ""
        return f"{body}[{show(node.count)}{_index(node)}{wrap}]"
    if isinstance(node, Literal):
        return _quoted(node.text)
    if isinstance(node, Real):
        least = f"{node.least}, " * (node.least < node.decimals)
        return f"{node.name}:real({least}{node.decimals})"
    assert not isinstance(node, Newline | Choice), "a list lies within one line"
    return node.name if isinstance(node, Int) else f"{node.name}:{type(node).__name__.lower()}"


def _ending(loop: Until) -> str:
    return f"until {_quoted(' '.join(loop.mark)) if loop.mark else 'end'}"


def _index(loop: Repeat) -> str:
    return f" as {loop.index}" if loop.index else ""
