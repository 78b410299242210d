"""Chooses which smaller inputs to try, and in what order: the surest to be legal come first."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, count, islice
from random import Random
from typing import NamedTuple

from upsolve.core.errors import InputError
from upsolve.formats.generation import generate, is_explained
from upsolve.formats.grammar import Grammar, Source
from upsolve.formats.learning import fitted, is_certain, is_guess, lowered, seen_in, widened
from upsolve.formats.parsing import parse
from upsolve.formats.plans import Plan
from upsolve.formats.reduction import Reducer
from upsolve.formats.tables import Table
from upsolve.formats.validation import is_legal

HANDY_BYTES = 100  # An input of this size can be worked by hand, and is worth no further risk.
_MODEST_STAGE = 2  # At this stage of widening, no size or single number falls below 2.
_FRESH_VALUES = 5000  # A longer fresh input costs more than a cut.
_FRESH_SIZES = (1, 2, 2, 3, 3, 3, 4, 4, 5, 5, 6, 7, 8, 10, 12, 16, 24, 40, 64, 100, 300, 1000)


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
    def __init__(self, grammar: Grammar, is_validated: bool, is_known: bool) -> None:
        """``is_known`` says that the failing input is surely legal, so there is much to lose."""
        self.plan = Plan(grammar)
        self._is_opaque = not is_explained(grammar)
        self._is_validated, self._has_unread = is_validated, bool(grammar.unread)
        self._is_safe = is_validated or is_certain(grammar)
        self._is_known = is_known
        tight = widened(grammar, 0)
        loose = lowered(tight if is_known else widened(grammar, _MODEST_STAGE, doubt=0), 2)
        self._levels = [_Level(tight), _Level(loose, is_risky=True)]
        if is_validated:
            kept = (rule for rule in grammar.rules if seen_in(rule) or not is_guess(rule))
            bare = replace(tight, rules=tuple(kept))
            self._levels = [
                _Level(g) for g in (lowered(tight, 1), lowered(bare, 1), lowered(bare, 0))
            ]
        elif grammar.source is Source.GENERATOR:
            self._levels = [_Level(loose)]  # A generator's least size is seldom the problem's.
        if grammar.unread and not self._is_safe:
            names = frozenset(chain(*(each.names or self.plan.keys for each in grammar.unread)))
            risky = (level._replace(is_risky=True) for level in self._levels)
            self._levels = [self._levels[0]._replace(fixed=names), *risky]
        self._levels = list(dict.fromkeys(self._levels))

    def of(self, input: bytes, start: Place) -> Iterator[tuple[bytes, Place]]:
        """Variants of an input, or the input itself where an edit comes to nothing.

        It raises InputError if the input is not understood.
        """
        if self._is_opaque and not self._is_validated:
            raise InputError("some of its lines are not explained")
        table, tried = parse(self.plan, input), set()
        for number, level in islice(enumerate(self._levels), start.level, None):
            if level.is_risky and len(input) <= HANDY_BYTES and self._has_much_to_lose(table):
                return
            reducer = Reducer(fitted(level.grammar, table), level.fixed)
            if (rules := (reducer.plan.grammar.rules, level.fixed)) in tried:
                continue
            tried.add(rules)
            _, first, skipped = start if number == start.level else Place()
            passes = list(enumerate(reducer.passes))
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
        for size in _FRESH_SIZES:
            for plan in plans:
                room = min(length // 2, _FRESH_VALUES)
                tables = filter(None, (generate(plan, rng, size, room=room) for _ in range(each)))
                if batch := [text for table in tables if len(text := table.text()) < length]:
                    break
            if batch:
                yield sorted(batch, key=len)
            elif size > 3:
                return
