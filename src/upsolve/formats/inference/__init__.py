"""Learns the grammar of an input, and its likely rules, from example inputs alone.

The layout is the one with the shortest description that fits every example: ``search`` arranges the
lines, and ``rows`` takes each kind of line apart. Then ``rules`` weighs what the values suggest.
The work is bounded by counting steps, so the result is the same on every machine.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from math import inf
from operator import itemgetter

from upsolve.core.errors import InputError
from upsolve.formats.grammar import Grammar, Nodes, Repeat, Rule, Source, Until, names_in, walk
from upsolve.formats.inference.layouts import Block, Example, Layout, answers_agree, cuts, describe
from upsolve.formats.inference.naming import named
from upsolve.formats.inference.rules import SURE, Learner
from upsolve.formats.inference.search import Search
from upsolve.formats.parsing import parse
from upsolve.formats.plans import Plan
from upsolve.formats.tables import Table

_ROWS = 600  # The final description reads this many lines of each place.
_MOST_ATTEMPTS, _MOST_RIVALS, _QUICK_BYTES = 8, 4, 100_000
_CLOSE = 2  # A layout that costs at most this many bits more than the best is as good.


def infer(inputs: Sequence[bytes], answers: Sequence[bytes | None] = ()) -> Grammar | None:
    r"""A grammar that parses all the inputs, or None. Their answers tell how many cases they hold.

    >>> infer([b"2\n7 9\n", b"3\n5 1 4\n"]).nodes[2]
    Repeat(count='N', body=(Int(name='A'),), index='', cases=False, wrap=0)
    """
    known = dict(zip(inputs, [*answers, *[None] * len(inputs)], strict=False))
    inputs = sorted(filter(bytes.strip, known), key=len)
    if not inputs:
        return None
    examples = [Example(data, known[data] or b"") for data in inputs]
    fits = Search(examples).fits()
    best, *others = sorted(fits, key=fits.__getitem__)
    rivals = [best, *(layout for layout in others if fits[layout] <= fits[best] + _CLOSE)]
    found = []
    for layout in rivals[: _MOST_RIVALS if sum(map(len, inputs)) < _QUICK_BYTES else 1]:
        if learner := _learnt(layout, _has_cases(layout, rivals, examples), examples, inputs):
            # Rules shorten a description too. Lines that are misread keep fewer of them.
            saved = sum(w >= SURE for rule, w in learner.weights.items() if rule.op != "<=")
            found.append((fits[layout] - _CLOSE * saved, learner))
    if not found:
        return None
    learner = min(found, key=itemgetter(0))[1]
    nodes = learner.plan.grammar.nodes
    exprs = [*(node.count for node in walk(nodes) if isinstance(node, Repeat)), *learner.weights]
    used = {name for expr in exprs for name in names_in(expr)}
    return Grammar(named(nodes, used), learner.rules, Source.SAMPLES)


def learn_rules(nodes: Nodes, inputs: Sequence[bytes]) -> tuple[Rule, ...]:
    """The rules that the inputs suggest for a known layout. Those that misfit it are left out."""
    plan, tables = Plan(Grammar(nodes)), []
    for data in sorted(dict.fromkeys(inputs), key=len):
        with suppress(InputError):
            tables.append(parse(plan, data))
    return Learner(plan, tables).rules


def _learnt(
    layout: Layout, has_cases: bool, examples: list[Example], inputs: list[bytes]
) -> Learner | None:
    """Parse the inputs by the layout's description, and learn its rules."""
    for _ in range(_MOST_ATTEMPTS):
        shape = describe(layout, examples, _ROWS)
        if not shape or shape.cost == inf:
            break
        *nodes, last = shape.nodes
        if has_cases and isinstance(last, Repeat | Until):
            last = replace(last, cases=True)
        plan, tables = Plan(Grammar(named((*nodes, last)))), list[Table]()
        try:
            for data in inputs:
                tables.append(parse(plan, data))
        except InputError as error:  # A rare kind of line was not among those that were read.
            examples[len(tables)].telling.add((error.line or 1) - 1)
        else:
            return Learner(plan, tables)
    return None


def _has_cases(layout: Layout, rivals: list[Layout], examples: list[Example]) -> bool:
    """Whether the passes of the last block are cases, with no doubt about where they begin."""
    *preamble, last = layout
    own, *others = (list(cuts(each, examples[-1])) for each in (layout, *rivals))
    if not isinstance(last, Block) or any(len(each) == len(own) and each != own for each in others):
        return False
    if answers_agree(layout, examples):
        return True
    # Passes of several lines that follow only their number are cases, though answers vary in size.
    is_bare = not preamble or (len(preamble) == 1 and all(e.widths[0] == 1 for e in examples))
    is_answered = (
        not each.answers or (not each.is_labelled and each.answers >= len(cuts(layout, each)) - 1)
        for each in examples
    )
    return is_bare and len(last.body) > 1 and all(is_answered)
