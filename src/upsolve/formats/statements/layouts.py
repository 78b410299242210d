"""Choose among the readings of a layout by trying them on the samples."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from upsolve.core.errors import InputError
from upsolve.formats.grammar import (
    NEWLINE,
    Call,
    Choice,
    Expr,
    Field,
    Grammar,
    Int,
    Node,
    Nodes,
    Repeat,
    Text,
    Until,
    call,
    names_in,
    walk,
)
from upsolve.formats.parsing import parse
from upsolve.formats.plans import Plan

_MOST_TRIALS = 400
_MOST_STEPS = 40
_REST: Nodes = (Until((), (Text("rest_"), NEWLINE)),)


@dataclass(frozen=True)
class Group:
    """The steps after this one are repeated."""

    count: Expr | tuple[str, ...]  # It may be the mark that ends them.
    cases: bool


Step = list[Nodes] | Group  # A list has the readings of some lines, the likeliest first.


def repeated(count: Expr, bodies: Sequence[Nodes]) -> list[Nodes]:
    """The readings of a loop: down the page, or else along one line."""
    down: list[Nodes] = [(Repeat(count, body),) for body in bodies]
    flat = [body[:-1] for body in bodies if all(isinstance(node, Field) for node in body[:-1])]
    return down + [(Repeat(count, body), NEWLINE) for body in flat if body]


def fit(steps: Sequence[Step], inputs: Sequence[bytes]) -> Nodes | None:
    """The likeliest reading that every input fits. Counts are integers, and the rest are words."""
    trials = iter(range(_MOST_TRIALS))
    has_gaps = any(re.search(rb"\n\s*\n\s*\S", data) for data in inputs)

    def extend(chosen: list[Nodes | Group]) -> Nodes | None:
        is_whole = len(chosen) == len(steps)
        nodes = _assemble(chosen, is_whole)
        if next(trials, None) is None or not fits(nodes + _REST * (not is_whole), inputs):
            return None
        if is_whole:
            # A line of text may be empty, so one that is not there at all fits too.
            is_spare = any(isinstance(n, Text) for n in nodes[-2:]) and fits(nodes[:-2], inputs)
            nodes = nodes[:-2] if is_spare else nodes
            return nodes if nodes and not _has_unseen_text(nodes, inputs) else None
        step = steps[len(chosen)]
        options = (step, ()) if isinstance(step, Group) else _variants(step, has_gaps)
        return next(filter(None, (extend([*chosen, option]) for option in options)), None)

    return extend([]) if len(steps) <= _MOST_STEPS else None


def fits(nodes: Nodes, inputs: Sequence[bytes]) -> bool:
    try:
        plan = Plan(Grammar(nodes))
        for data in inputs:
            parse(plan, data)
    except InputError:
        return False
    return True


def _has_unseen_text(nodes: Nodes, inputs: Sequence[bytes]) -> bool:
    if not (names := [node.name for node in walk(nodes) if isinstance(node, Text)]):
        return False
    plan = Plan(Grammar(nodes))
    tables = [parse(plan, data) for data in inputs]
    return any(not any("".join(table.values(name)) for table in tables) for name in names)


def _variants(options: list[Nodes], has_gaps: bool) -> Iterator[Nodes]:
    yield from options[:1]
    yield from filter(None, options[1:])
    for option in options:
        match option:
            case (Repeat(count, body) as items, _):
                yield (Repeat(count, (*body, NEWLINE)),)
                yield replace(items, wrap=10), NEWLINE
    yield from ((NEWLINE, *option) for option in options if has_gaps and option)
    yield from (option for option in options[1:] if not option)


def _assemble(chosen: list[Nodes | Group], is_whole: bool) -> Nodes:
    """The layout so far. Until it is whole, only the first pass of a group can be read."""
    nodes: Nodes = ()
    for part in reversed(chosen):
        if not isinstance(part, Group):
            nodes = part + nodes
        elif isinstance(part.count, tuple):
            nodes = (Until(part.count, nodes, part.cases),) if is_whole and nodes else nodes
        elif nodes:
            count = part.count if is_whole else call("min", part.count, 1)
            nodes = (Repeat(count, nodes, cases=part.cases),)
    counts = {n for node in walk(nodes) if isinstance(node, Repeat) for n in names_in(node.count)}
    return rewritten(nodes, lambda field: Int(field.name) if field.name in counts else field)


def rewritten(
    nodes: Nodes,
    change: Callable[[Field], Field] = lambda field: field,
    rename: Callable[[str], str] = str,
) -> Nodes:
    """A layout with each field changed, and then with each name replaced."""

    def each(body: Nodes) -> Iterator[Node]:
        for node in body:
            if isinstance(node, Field):
                node = replace(change(node), name=rename(node.name))
            elif isinstance(node, Choice):
                branches = tuple((tag, rewritten(b, change, rename)) for tag, b in node.branches)
                node = Choice(rename(node.name), branches)
            elif isinstance(node, Repeat | Until):
                node = replace(node, body=rewritten(node.body, change, rename))
            if isinstance(node, Repeat):
                index = node.index and rename(node.index)
                node = replace(node, count=renamed(node.count, rename), index=index)
            yield node

    return tuple(each(nodes))


def renamed(expr: Expr, rename: Callable[[str], Expr]) -> Expr:
    if isinstance(expr, Call):
        return call(expr.op, *(renamed(arg, rename) for arg in expr.args))
    return rename(expr) if isinstance(expr, str) else expr
