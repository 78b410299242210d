"""Chooses which smaller inputs to try, and in what order: the surest to be legal come first."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, count, groupby, islice, pairwise, permutations
from random import Random
from typing import NamedTuple

from upsolve.core.errors import InputError
from upsolve.formats.bounds import size_keys
from upsolve.formats.generation import generate, is_explained
from upsolve.formats.grammar import Call, Expr, Grammar, Int, Real, Rule, Source, Word, call
from upsolve.formats.learning import (
    Number,
    Seen,
    fitted,
    is_certain,
    is_guess,
    lowered,
    seen_in,
    widened,
)
from upsolve.formats.parsing import LARGE_BYTES, parse
from upsolve.formats.plans import Kind, Plan, count_of_cases
from upsolve.formats.reduction import Reducer
from upsolve.formats.tables import Table, in_runs
from upsolve.formats.validation import is_legal

HANDY_BYTES = 100  # An input of this size can be worked by hand, and is worth no further risk.
SHORT_BYTES = 20 * HANDY_BYTES  # A known input of this size comes before any fresh one.
_MODEST_STAGE = 2  # At this stage of widening, no size or single number falls below 2.
_PLAIN = 100  # A rule that holds for this many items is taken to be meant.
_LISTS = ("permutation", "increasing", "decreasing", "nondecreasing", "nonincreasing", "distinct")
_MOST_MODELS, _MOST_NUMBERS = 10, 8
_MIXED = ""  # It stands for the signs on a grid's edge, unless they make a wall.
_FRESH_VALUES = 5000  # A longer fresh input costs more than a cut.
_FRESH_OF_A_SIZE = 8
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
    is_modest: bool = False  # It adds little risk once the input has left the ranges seen.


class Variants:
    def __init__(
        self, grammar: Grammar, models: Sequence[bytes], is_validated: bool, is_known: bool
    ) -> None:
        """``is_known`` says that the failing input is surely legal, so there is much to lose.

        ``models`` are legal inputs, the failing one last. Variants keep what it plainly keeps.
        """
        self.plan = Plan(grammar)
        self._is_opaque = not is_explained(grammar)
        self._is_validated, self._has_unread = is_validated, bool(grammar.unread)
        self._is_safe = is_validated or is_certain(grammar)
        self._is_known = is_known
        self.needs_cuts_first = self._has_unread and not self._is_safe
        self._ends: set[tuple[str, str, str]] = set()
        self._levels = self._levels_of(grammar, models)

    def _levels_of(self, grammar: Grammar, models: Sequence[bytes]) -> list[_Level]:
        tight = widened(grammar, 0)
        if self._is_validated:
            kept = (rule for rule in grammar.rules if seen_in(rule) or not is_guess(rule))
            bare = replace(tight, rules=tuple(kept))
            bold = (lowered(tight, 1), lowered(bare, 1), lowered(bare, 0))
            return list(map(_Level, dict.fromkeys(bold)))
        ordered: set[Expr] = set()
        if models and len(models[-1]) > 3 * HANDY_BYTES and grammar.source is not Source.FORMAT:
            with suppress(InputError):
                short = (text for text in models[:_MOST_MODELS] if len(text) <= _FRESH_VALUES)
                tables = [parse(self.plan, text) for text in (*short, models[-1])]
                self._ends = set() if self._is_safe else set(chain(*map(_ends_of_words, tables)))
                choices = [*_rules_of_lists(tables[-1])]
                orders = [] if self._is_safe else _kept(_orders_of_numbers(self.plan), tables)
                ordered = {rule.args[0] for rule in orders}
                plain = (Rule(rule, Source.ASSUMED) for rule in (*orders, *_kept(choices, tables)))
                tight = replace(tight, rules=tuple(dict.fromkeys((*tight.rules, *plain))))
        wide = tight if self._is_known else widened(grammar, _MODEST_STAGE, doubt=0)
        modest, loose = (
            _from_one(lowered(wide, floor), lambda seen, _: seen.subject in ordered)
            for floor in (3, 2)
        )
        levels = [_Level(_from_one(tight, _is_chance)), _Level(loose, is_risky=True)]
        levels[1:1] = [_Level(modest, is_risky=True, is_modest=True)] * self._is_known
        if grammar.source is Source.GENERATOR:
            levels = [_Level(loose)]  # A generator's least size is seldom the problem's.
        if self.needs_cuts_first:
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
        levels = self._levels
        if len(input) <= HANDY_BYTES:
            is_usual = is_legal(Table(Plan(levels[0].grammar), table.columns))
            # A made-up input has little to lose, if its only risk is that it has left the ranges.
            if self._is_known or self._has_unread or is_usual:
                is_free = not (is_usual or self._has_unread)
                levels = [
                    each for each in levels if not each.is_risky or (each.is_modest and is_free)
                ]
        # While an input is long, any cut comes before the many edits of its values.
        is_long = len(input) > 3 * HANDY_BYTES
        start = start if start.level < len(levels) else Place()
        for number, level in islice(enumerate(levels), start.level, None):
            only_cuts = is_long and level is not levels[-1]
            is_fit = self._is_known and len(input) > LARGE_BYTES  # Checking is slow.
            table = Table(Plan(level.grammar), table.columns)
            reducer = Reducer(table if is_fit else fitted(level.grammar, table), level.fixed)
            if (rules := (reducer.plan.grammar.rules, level.fixed, only_cuts)) in tried:
                continue
            if only_cuts and reducer.is_stuck:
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
                    is_usable = variant and self._ends_as_usual(variant)
                    yield (
                        variant.text() if variant and is_usable else input,
                        Place(number, at, index),
                    )

    def _ends_as_usual(self, table: Table) -> bool:
        return not self._ends or all(
            end in self._ends or (*end[:2], _MIXED) in self._ends for end in _ends_of_words(table)
        )

    def fresh(
        self, rng: Random, length: int, is_first: bool, is_whole: bool
    ) -> Iterator[list[bytes]]:
        """Batches of random inputs of rising size, to replace one of this length.

        ``is_first`` says that cuts have not been tried yet. They are less likely to break a rule.
        An input has one case, unless it ``is_whole``.
        """
        is_worth_it = length > (SHORT_BYTES if is_first else HANDY_BYTES)
        must_wait = is_first and self.needs_cuts_first and length < LARGE_BYTES
        if must_wait or not (self._is_safe or is_worth_it):
            return
        plans = [Plan(level.grammar) for level in self._levels]
        for size in _FRESH_SIZES + _SECOND_LOOK * (length > HANDY_BYTES):
            for plan in plans:
                # Where the safer rules allow no input of about this size, the next ones are used.
                room = _FRESH_VALUES if plan is plans[-1] else 50 + 10 * size
                room = min(room, _FRESH_VALUES, length // 2)
                cases = (rng.randint(1, size) if is_whole else 1 for _ in range(_FRESH_OF_A_SIZE))
                draws = (generate(plan, rng, size, each, room=room) for each in cases)
                first = list(filter(None, islice(draws, 2)))  # Draws that fail are slow.
                tables = filter(None, chain(first, draws if first else ()))
                if batch := [(t, text) for t in tables if len(text := t.text()) < length]:
                    break
            if texts := [text for table, text in batch if self._ends_as_usual(table)]:
                yield sorted(texts, key=len)
            elif size > 3 and not batch:
                return


def _kept(choices: Iterable[list[Call]], tables: list[Table]) -> list[Call]:
    """The first rule of each choice that all the inputs keep.

    Even one that holds by chance costs little, since the program is seen to fail under it.
    """
    known = {rule.condition for rule in tables[0].plan.grammar.rules}

    def is_kept(rule: Call) -> bool:
        try:
            return rule in known or all(False not in table.evaluate(rule) for table in tables)
        except InputError:
            return False  # It means nothing for these fields.

    return [rule for rules in choices for rule in islice(filter(is_kept, rules), 1)]


def _orders_of_numbers(plan: Plan) -> Iterator[list[Call]]:
    """A single number, such as K or a start, may have to stay below a size or its neighbour."""
    scopes = (plan.root, plan.root.children.get(count_of_cases(plan) or 0))
    names = [
        key
        for key, slot in plan.slots.items()
        if isinstance(slot.node, Int) and slot.scope in scopes and key != count_of_cases(plan)
    ][:_MOST_NUMBERS]
    limits = (r.condition.args for r in plan.grammar.rules if r.condition.op in ("<", "<="))
    sizes = {*size_keys(plan)}
    sizes |= {b for a, b in limits if a in plan.slots and a not in names and isinstance(b, str)}
    for (at, name), (place, other) in permutations(enumerate(names), 2):
        if name not in sizes and (other in sizes or place == at + 1):
            yield [call(op, name, other) for op in ("<", "<=", "!=")[: 3 - (other in sizes)]]


def _rules_of_lists(table: Table) -> Iterator[list[Call]]:
    """What a long list may keep, though the grammar does not say so. The strongest come first."""
    plan = table.plan
    known = {rule.condition for rule in plan.grammar.rules}
    fields = [
        slot
        for key, slot in plan.slots.items()
        if isinstance(slot.node, Int | Real | Word) and key == slot.name == slot.node.name
        if len(table.columns[key]) >= _PLAIN and slot.scope.count != count_of_cases(plan)
    ]
    yield from ([call(op, field.name) for op in _LISTS] for field in fields)
    for _, row in groupby(fields, lambda field: field.scope):
        for u, v in islice(pairwise(field.name for field in row), 2):
            limits = [c.args[1] for c in known if c.op in ("<", "<=") and c.args[0] == v]
            sizes = sorted(str(s) for s in limits if s in plan.keys and s != u)
            graphs = [call(op, size, u, v) for op in ("tree", "simple") for size in sizes]
            yield from ([*graphs, call(op, u, v)] for op in ("distinct", "!="))
            yield [call(op, size, u, v) for op in ("tree", "connected") for size in sizes]


def _ends_of_words(table: Table) -> Iterator[tuple[str, str, str]]:
    """The signs that start words, and a grid's corners and edges. A statement often fixes them."""
    for key, slot in table.plan.slots.items():
        if isinstance(slot.node, Word) and slot.kind is Kind.STRING and slot.scope.parent:
            for run in filter(None, in_runs(table.columns[key], table.sizes(slot.scope))):
                ends = [("first", run[0][0]), ("last", run[-1][-1])]
                starts = {word[0] for word in run}
                ends += (("start", sign) for sign in starts)
                wall, *others = starts.union(run[0], run[-1], (word[-1] for word in run))
                yield key, "edge", _MIXED if others or wall.isalnum() else wall
                yield from ((key, place, "a" if c.isalnum() else c) for place, c in ends)


def _is_chance(least: Seen, greatest: Number) -> bool:
    """The least of many large values, such as 1765, is no sign that 1 is ruled out."""
    return least.value % 10 > 0 and 10 < least.value < greatest // 100


def _from_one(grammar: Grammar, is_chosen: Callable[[Seen, Number], bool]) -> Grammar:
    """Some guessed lower bounds fall to 1. Each is chosen with the greatest value seen."""
    bounds = [seen_in(rule) for rule in grammar.rules]
    greatest = {seen.subject: seen.value for seen in bounds if seen and seen.is_upper}
    rules = (
        seen.moved(rule, min(seen.value, 1))
        if seen and not seen.is_upper and is_chosen(seen, greatest.get(seen.subject, 0))
        else rule
        for rule, seen in zip(grammar.rules, bounds, strict=True)
    )
    return replace(grammar, rules=tuple(rules))
