"""Random tests from the grammar alone, or mixed in with those of the user's generator.

The tests start tiny and grow. Guessed limits widen in stages, so that a failure is first sought
among the inputs that are likeliest to be legal. For that reason, small changes to the samples come
first where a rule may be missing.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import islice
from math import inf
from random import Random

from upsolve.core.errors import InputError
from upsolve.formats.describing import show
from upsolve.formats.generation import FULL, generate, is_explained
from upsolve.formats.grammar import Grammar, Source
from upsolve.formats.learning import STAGES, is_certain, is_guess, ranges, seen_in, widened
from upsolve.formats.mutation import constants_in, mutate, relate
from upsolve.formats.plans import Plan, count_of_cases
from upsolve.formats.tables import Table
from upsolve.problems.inputs.knowledge import standing_of
from upsolve.problems.inputs.source import InputSource
from upsolve.problems.interface import Dropped, RandomTests, Standing, Test
from upsolve.running.runs import Limits

_FULL_SIZED = [120 * 2**turn for turn in range(25)]  # These are the numbers of full-size tests.
_FULL_STYLES = ((0, 1), (1, 1), (2, 1), (1, FULL), (None, 1))  # Each has its number of cases.
_FIRST_MUTANTS, _SHARE_OF_MUTANTS, _SHARE_OF_RELATED = 40, 0.2, 0.3
_SHARE_AT_LIMITS, _QUICK_VALUES = 0.05, 3000  # Sizes are often at their limits, if that is quick.
_TINY_TESTS = 30
_MOST_MODELS, _MODEL_BYTES = 20, 1000
_CASE_ITEMS = 300  # A file of small cases has about this many items in all.
_LIKELY = 1  # An assumed rule of this weight may well be true.
_EDGE_EVERY = 4
_MOST_REMEMBERED = 200_000
_MOST_MISSES = 200  # A suite ends after this many tries in a row have given nothing new.
_SUITE_SIZES = (1, 2, 3, 5, 10, 30, 100, 1000, FULL, 4, 8, 20, 50, 300, 3000)
_ADVICE = "Give --gen, or write format.txt; `upsolve format -o format.txt` starts one."


class GrammarTests(RandomTests):
    """Each input depends only on the seed and its number."""

    def __init__(
        self,
        source: InputSource,
        limits: Limits,
        samples: Sequence[Test] = (),
        texts: Sequence[str] = (),
    ) -> None:
        """The ``samples`` come first, since no failure is surer than one on them.

        ``texts`` are solutions' sources, whose words and numbers are likely to matter.
        """
        self.limits, self.source, self._samples = limits, source, samples
        self._seen: set[int] = set()
        self._constants = constants_in(texts)

    def require_grammar(self) -> Grammar:
        return usable(self.source.knowledge.grammar())

    @cached_property
    def _plans(self) -> list[Plan]:
        grammar = self.require_grammar()
        stages = len(STAGES) if any(map(is_guess, grammar.rules)) else 1
        # With no other program to fail on an illegal input, the user's would get the blame.
        doubt = inf if self.source.can_validate or self.source.has_reference else _LIKELY
        return [Plan(widened(grammar, stage, doubt=doubt)) for stage in range(stages)]

    @cached_property
    def _may_lack_rule(self) -> bool:
        grammar = self.require_grammar()
        return bool(grammar.unread) or grammar.source is Source.SAMPLES

    @cached_property
    def _models(self) -> list[Table]:
        """The short examples, to change a little. They show answers that chance seldom gives."""
        knowledge = self.source.knowledge
        inputs = (each.input for each in knowledge.examples if len(each.input) <= _MODEL_BYTES)
        return list(filter(None, map(knowledge.parsed, islice(inputs, _MOST_MODELS))))

    def test(self, seed: int, number: int) -> Test | None:
        if number < len(self._samples):
            return self._samples[number]
        number -= len(self._samples)
        if test := self.of(self._input(Random(f"{seed} {number}"), number)):
            test.name = f"random test {number + 1}"
        return test

    def assumed(self, number: int) -> list[str]:
        grammar = self._plans_at(number - len(self._samples) - self._first_mutants)[-1].grammar
        kept = (rule for rule in grammar.rules if is_guess(rule) and not seen_in(rule))
        return [show(rule.condition) for rule in kept]

    @cached_property
    def _first_mutants(self) -> int:
        return _FIRST_MUTANTS if self._models and self._may_lack_rule else 0

    def _plans_at(self, number: int) -> list[Plan]:
        pace = 4 if self.source.can_validate else 1  # With a validator, widening risks nothing.
        return self._plans[: sum(max(0, number) * pace >= stage.start for stage in STAGES)]

    def _input(self, rng: Random, number: int) -> Table | None:
        number -= self._first_mutants
        plans = self._plans_at(number)
        plan = plans[-1] if rng.random() < 0.6 else rng.choice(plans)
        if number in _FULL_SIZED:
            style, cases = _FULL_STYLES[_FULL_SIZED.index(number) % len(_FULL_STYLES)]
            return generate(plans[-1], rng, FULL, cases, style)
        if self._models and (number < 0 or rng.random() < _SHARE_OF_MUTANTS):
            model = Table(plan, rng.choice(self._models).columns)
            is_bold = number > _TINY_TESTS and rng.random() < _SHARE_OF_RELATED
            return relate(model, rng, self._constants) if is_bold else mutate(model, rng)
        if number > _TINY_TESTS and rng.random() < _SHARE_AT_LIMITS:
            return generate(plan, rng, FULL, room=_QUICK_VALUES)
        size = _size(number, rng)
        table = generate(plan, rng, size, min(1 + number, _CASE_ITEMS // size + 1))
        while table and number > _TINY_TESTS and rng.random() < _SHARE_OF_RELATED:
            table = relate(table, rng, self._constants) or table
        return table

    def of(self, table: Table | None) -> Test | None:
        """The test of an input that has not been seen before."""
        if table is None or hash(input := table.text()) in self._seen:
            return None
        if len(self._seen) < _MOST_REMEMBERED:
            self._seen.add(hash(input))
        count, standing = (
            count_of_cases(table.plan),
            partial(standing_of, self.require_grammar(), input),
        )
        test = self.source.new(input, standing, table.column(count)[0] if count else None)
        test.ranges = ranges(table)
        return test

    def restore(self, input: bytes, answer: bytes | None, standing: Standing) -> Test:
        return self.source.restored(input, answer, lambda: standing)


def usable(grammar: Grammar | None) -> Grammar:
    if grammar is None:
        raise InputError(f"learning the input takes a sample, and there is none. {_ADVICE}")
    if not is_explained(grammar):
        raise InputError(f"some lines of the input are not understood. {_ADVICE}")
    return grammar


def _size(number: int, rng: Random) -> int:
    if number > _TINY_TESTS and rng.random() < 0.15:
        return int(10 ** rng.uniform(1, 3.3 if rng.random() < 0.15 and number > 200 else 2))
    return rng.randint(1 + (number > 8), min(10, 1 + number // 3))


class WithEdges(RandomTests):
    """The generator's tests. Where the limits are known, every fourth is the grammar's."""

    def __init__(self, generated: RandomTests, own: GrammarTests) -> None:
        self.limits, self._generated, self._own = own.limits, generated, own
        grammar = own.source.knowledge.grammar()
        is_known = grammar and (is_certain(grammar) or own.source.can_validate)
        self._has_edges = bool(is_known) and own.source.knowledge.can_generate

    def test(self, seed: int, number: int) -> Test | None:
        edges, turn = divmod(number, _EDGE_EVERY) if self._has_edges else (0, 0)
        if turn == _EDGE_EVERY - 1:
            return self._own.test(seed, edges)
        test = self._generated.test(seed, number - edges)
        if test and (table := test.parsed()):
            test.ranges = ranges(table)
        return test

    def restore(self, input: bytes, answer: bytes | None, standing: Standing) -> Test:
        return self._own.restore(input, answer, standing)


def suite(
    source: InputSource, generated: RandomTests | None, seed: int, size: int | None
) -> Iterator[Test]:
    """Tests to keep: the generator's, or else the grammar's, of one size or of all by turns."""
    own, number, last, cause = GrammarTests(source, Limits(0, 0, 0)), 0, 0, ""
    plan = None if generated else Plan(widened(own.require_grammar(), 0, size or 0))
    while number - last < _MOST_MISSES:
        try:
            if plan:
                wanted = size or _SUITE_SIZES[(seed + number) % len(_SUITE_SIZES)]
                cases, style = 1 if size else _CASE_ITEMS // wanted + 1, 1 if size else None
                test = own.of(generate(plan, Random(f"{seed} {number}"), wanted, cases, style))
            else:
                test = generated.test(seed, number) if generated else None
        except Dropped as error:
            test, cause = None, cause or f": {error}"
        number += 1
        if test:
            last = number
            yield test
    if not last:
        raise InputError(f"no legal input was found{cause}. {_ADVICE}")
