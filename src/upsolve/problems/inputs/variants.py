"""Chooses which smaller inputs to try, and in what order: the surest to be legal come first."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, count, groupby, islice, pairwise
from random import Random
from typing import NamedTuple

from upsolve.core.errors import InputError
from upsolve.formats.generation import generate, is_explained
from upsolve.formats.grammar import Call, Grammar, Int, Real, Rule, Source, Word, call
from upsolve.formats.learning import fitted, is_certain, is_guess, lowered, seen_in, widened
from upsolve.formats.parsing import parse
from upsolve.formats.plans import Plan, count_of_cases
from upsolve.formats.reduction import Reducer
from upsolve.formats.tables import Table
from upsolve.formats.validation import is_legal

HANDY_BYTES = 100  # An input of this size can be worked by hand, and is worth no further risk.
_MODEST_STAGE = 2  # At this stage of widening, no size or single number falls below 2.
_PLAIN = 100  # A rule that holds for this many items is taken to be meant.
_LISTS = ("permutation", "increasing", "decreasing", "nondecreasing", "nonincreasing", "distinct")
_FRESH_VALUES = 5000  # A longer fresh input costs more than a cut.
_FRESH_SIZES = (1, 2, 2, 3, 3, 3, 4, 4, 5, 5, 6, 7, 8, 10, 12, 16, 24, 40, 64, 100, 300, 1000)
_SECOND_LOOK = (
    _FRESH_SIZES[3:15] * 2
)  # These sizes come again, since a rare fault needs more tries.


class Place(NamedTuple):
    """Where a variant was found. The search goes on from there, and so tries each edit once."""

    level: int = 0
    pass_number: int = 0
    edit: int = 0


class _Level(NamedTuple):
    grammar: Grammar
    fixed: frozenset[str] = frozenset()  # These values are not lowered.
    is_risky: bool = False


class Variants:
    def __init__(
        self, grammar: Grammar, failing: bytes | None, is_validated: bool, is_known: bool
    ) -> None:
        """``is_known`` says that the failing input is surely legal, so there is much to lose.

        The variants keep the rules that ``failing`` plainly keeps.
        """
        self.plan = Plan(grammar)
        self._is_opaque = not is_explained(grammar)
        self._is_validated, self._has_unread = is_validated, bool(grammar.unread)
        self._is_safe = is_validated or is_certain(grammar)
        self._is_known = is_known
        self._levels = self._levels_of(grammar, failing)

    def _levels_of(self, grammar: Grammar, failing: bytes | None) -> list[_Level]:
        tight = widened(grammar, 0)
        if self._is_validated:
            kept = (rule for rule in grammar.rules if seen_in(rule) or not is_guess(rule))
            bare = replace(tight, rules=tuple(kept))
            bold = (lowered(tight, 1), lowered(bare, 1), lowered(bare, 0))
            return list(map(_Level, dict.fromkeys(bold)))
        if failing and self._is_known and grammar.source is not Source.FORMAT:
            with suppress(InputError):
                plain = _plainly_kept(parse(self.plan, failing))
                tight = replace(tight, rules=(*tight.rules, *plain))
        loose = lowered(tight if self._is_known else widened(grammar, _MODEST_STAGE, doubt=0), 2)
        levels = [_Level(_without_chance_bounds(tight)), _Level(loose, is_risky=True)]
        if grammar.source is Source.GENERATOR:
            levels = [_Level(loose)]  # A generator's least size is seldom the problem's.
        if grammar.unread and not self._is_safe:
            names = frozenset(chain(*(each.names or self.plan.keys for each in grammar.unread)))
            risky = (level._replace(is_risky=True) for level in levels)
            levels = [levels[0]._replace(fixed=names), *risky]
        return levels

    def of(self, input: bytes, start: Place) -> Iterator[tuple[bytes, Place]]:
        """Variants of an input, or the input itself where an edit comes to nothing.

        It raises InputError if the input is not understood.
        """
        if self._is_opaque and not self._is_validated:
            raise InputError("some of its lines are not explained")
        table, tried = parse(self.plan, input), set()
        is_careful = len(input) <= HANDY_BYTES and self._has_much_to_lose(table)
        levels = [level for level in self._levels if not (level.is_risky and is_careful)]
        # While an input is long, any cut comes before the many edits of its values.
        is_long = len(input) > 3 * HANDY_BYTES
        start = start if start.level < len(levels) else Place()
        for number, level in islice(enumerate(levels), start.level, None):
            only_cuts = is_long and level is not levels[-1]
            reducer = Reducer(fitted(level.grammar, table), level.fixed)
            if (rules := (reducer.plan.grammar.rules, level.fixed, only_cuts)) in tried:
                continue
            tried.add(rules)
            _, first, skipped = start if number == start.level else Place()
            passes = list(enumerate(reducer.cuts if only_cuts else reducer.passes))
            first %= len(passes)
            turns = [(*each, 0, None) for each in passes[first + 1 :] + passes[:first]]
            rest, done = (*passes[first], skipped, None), (*passes[first], 0, skipped)
            for at, edits, begin, end in (rest, *turns, done):
                for index, edit in zip(count(begin), islice(edits(), begin, end)):
                    variant = reducer.apply(edit)
                    yield variant.text() if variant else input, Place(number, at, index)

    def _has_much_to_lose(self, table: Table) -> bool:
        """A made-up input has not, if its only risk is that it has left the ranges seen."""
        tight = Table(Plan(self._levels[0].grammar), table.columns)
        return self._is_known or self._has_unread or is_legal(tight)

    def fresh(self, rng: Random, length: int, each: int, is_first: bool) -> Iterator[list[bytes]]:
        """Batches of random inputs of rising size, to replace one of this length.

        ``is_first`` says that cuts have not been tried yet. They are less likely to break a rule.
        """
        is_worth_it = length > (20 * HANDY_BYTES if is_first else HANDY_BYTES)
        if not (self._is_safe or is_worth_it) or (
            is_first and self._has_unread and not self._is_safe
        ):
            return
        plans = [Plan(level.grammar) for level in self._levels]
        for size in _FRESH_SIZES + _SECOND_LOOK * (length > HANDY_BYTES):
            for plan in plans:
                # Where the safer rules allow no input of about this size, the next ones are used.
                room = _FRESH_VALUES if plan is plans[-1] else 50 + 10 * size
                room = min(room, _FRESH_VALUES, length // 2)
                tables = filter(None, (generate(plan, rng, size, room=room) for _ in range(each)))
                if batch := [text for table in tables if len(text := table.text()) < length]:
                    break
            if batch:
                yield sorted(batch, key=len)
            elif size > 3 and length <= HANDY_BYTES:
                return


def _plainly_kept(table: Table) -> Iterator[Rule]:
    """The rules of long lists that the input keeps, though the grammar may not have them.

    Even one that holds by chance costs little, since the program is seen to fail under it.
    """
    plan = table.plan
    known = {rule.condition for rule in plan.grammar.rules}
    fields = [
        slot
        for key, slot in plan.slots.items()
        if isinstance(slot.node, Int | Real | Word) and key == slot.name == slot.node.name
        if len(table.columns[key]) >= _PLAIN and slot.scope.count != count_of_cases(plan)
    ]
    choices = [[call(op, field.name) for op in _LISTS] for field in fields]
    for _, row in groupby(fields, lambda field: field.scope):
        for u, v in islice(pairwise(field.name for field in row), 2):
            limits = [c.args[1] for c in known if c.op in ("<", "<=") and c.args[0] == v]
            sizes = sorted(str(s) for s in limits if s in plan.keys and s != u)
            graphs = [call(op, size, u, v) for op in ("tree", "simple") for size in sizes]
            choices += [[*graphs, call("distinct", u, v)], [*graphs, call("!=", u, v)]]
            choices += [
                [call(op, size, u, v) for op in ("tree", "connected")] for size in sizes[:1]
            ]

    def is_kept(rule: Call) -> bool:
        try:
            return rule in known or False not in table.evaluate(rule)
        except InputError:
            return False  # It means nothing for these fields.

    for rule in dict.fromkeys(next(filter(is_kept, rules), None) for rules in choices):
        if rule and rule not in known:
            yield Rule(rule, Source.ASSUMED)


def _without_chance_bounds(grammar: Grammar) -> Grammar:
    """The least of many large values, such as 1765, is no sign that 1 is ruled out."""
    bounds = {rule: seen for rule in grammar.rules if (seen := seen_in(rule))}
    greatest = {seen.subject: seen.value for seen in bounds.values() if seen.is_upper}
    rules = [
        seen.moved(rule, 1)
        if (seen := bounds.get(rule))
        and seen.value % 10
        and 10 < seen.value < greatest.get(seen.subject, 0) / 100
        else rule
        for rule in grammar.rules
    ]
    return replace(grammar, rules=tuple(rules))
