"""What is known of a problem's inputs, from format.txt, its statement, tests and generator."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

from upsolve.core.errors import InputError
from upsolve.core.labels import count_cases
from upsolve.core.wording import printable
from upsolve.formats.generation import is_explained
from upsolve.formats.grammar import Grammar, Opaque, Source, Statement, Text, Until, walk
from upsolve.formats.learning import Example, assumptions, is_certain, is_guess, learn
from upsolve.formats.parsing import parse
from upsolve.formats.plans import Plan, count_of_cases
from upsolve.formats.tables import Table
from upsolve.formats.validation import BrokenRule, validate
from upsolve.problems.inputs.answers import signs_of_no_answer
from upsolve.problems.inputs.papers import Papers
from upsolve.problems.interface import Basis, Standing, Test

_MOST_BYTES = 2 << 20  # A format is learnt from this much, besides a failing input.
_MOST_OFFICIAL = 200
_MOST_GENERATED = 30
_GENERATING_SECONDS = 4  # Only a slow generator runs out of this time, and then gives fewer.


class Knowledge:
    def __init__(
        self, papers: Papers, tests: Sequence[Test], generate: Callable[[int], bytes | None]
    ) -> None:
        """``tests`` come shortest first. ``generate`` gives the generator's input for a seed."""
        self._papers, self.tests, self._generate = papers, tests, generate
        self._grammars: dict[bytes | None, Grammar | None] = {}

    @cached_property
    def examples(self) -> list[Example]:
        """A bounded number of inputs that are known to be legal, the shortest first."""
        official = (
            Example(test.input, test.answer or None, test.name, True)
            for test in self.tests[:_MOST_OFFICIAL]
        )
        found: dict[bytes, Example] = {}
        for examples in (official, self._generated()):
            room = _MOST_BYTES
            for example in examples:
                if (room := room - len(example.input) - len(example.answer or b"")) < 0 and found:
                    break
                found.setdefault(example.input, example)
        return sorted(found.values(), key=lambda example: len(example.input))

    def _generated(self) -> Iterator[Example]:
        deadline = time.monotonic() + _GENERATING_SECONDS
        for seed in range(1, _MOST_GENERATED + 1):
            if time.monotonic() > deadline or (input := self._generate(seed)) is None:
                return
            yield Example(input, None, f"seed {seed}", False)

    @cached_property
    def usual_signs(self) -> set[str]:
        """The ways to say "there is no answer" that legal inputs are known to get."""
        return {sign for e in self.examples if e.answer for sign in signs_of_no_answer(e.answer)}

    @property
    def outline(self) -> Statement:
        return self._papers.outline

    @cached_property
    def written(self) -> Grammar | None:
        """The user's format.txt. A test that contradicts it is an error."""
        if grammar := self._papers.format:
            plan = _plan_of(grammar)
            for example in (example for example in self.examples if example.is_official):
                try:
                    validate(plan, example.input)
                except InputError as error:
                    name = printable(example.name)
                    if isinstance(error, BrokenRule) and error.rule:
                        raise self._papers.error(f"{name}: {error}", error.rule.line) from None
                    raise self._papers.error(f"it does not fit {name}, {error}") from None
        return grammar

    def grammar(self, failing: Example | None = None) -> Grammar | None:
        """The best grammar. ``failing`` is one more legal input, which may be large."""
        if failing and any(example.input == failing.input for example in self.examples):
            failing = None
        if (key := failing and failing.input) not in self._grammars:
            self._grammars[key] = self.written or self._learn(failing)
        return self._grammars[key]

    @cached_property
    def _statement(self) -> Statement:
        """The generator's outputs are shown to the reader only if the layout needs them."""
        official = [example.input for example in self.examples if example.is_official]
        statement = self._papers.statement(official)
        is_stated = statement.grammar and statement.grammar.source is Source.STATEMENT
        if is_stated or len(official) == len(self.examples):
            return statement
        return self._papers.statement([example.input for example in self.examples])

    def _learn(self, failing: Example | None) -> Grammar | None:
        statement, examples = self._statement, [*self.examples]
        if failing:
            if statement.grammar and (known := self.grammar()) and is_certain(known):
                return known
            examples.append(failing)
        grammar = learn(statement.grammar, statement.unread, examples or _samples(statement))
        if not (grammar and statement.grammar):
            return grammar
        is_labelled = any((count_cases(example.answer or b"") or 0) > 1 for example in examples)
        if is_labelled and count_of_cases(_plan_of(grammar)) is None:
            return learn(None, grammar.unread, examples) or grammar  # The answers show cases.
        return grammar

    @property
    def can_generate(self) -> bool:
        return (grammar := self.grammar()) is not None and is_explained(grammar)

    def parsed(self, input: bytes) -> Table | None:
        return _parsed(self.grammar(), input)

    def validate(self, input: bytes) -> Standing:
        """It raises InputError if the input breaks the layout or a stated rule."""
        grammar = self.grammar()
        assert grammar
        validate(_plan_of(_without_guesses(grammar)), input)
        return standing_of(grammar, input)

    def fits_papers(self) -> bool:
        """Whether the layout is a stated one. It raises InputError if an example breaks a rule."""
        grammar = self.grammar()
        if not grammar or grammar.source not in (Source.FORMAT, Source.STATEMENT):
            return False
        for example in self.examples:
            self.validate(example.input)
        return True

    def misfit_of_generator(self) -> str | None:
        """Why the generator does not seem to be for the same problem as the tests."""
        if not (outputs := [example for example in self.examples if not example.is_official]):
            return None if self._generate(1) else "prints no input"
        if not (own := Knowledge(self._papers, self.tests, lambda _: None).grammar()):
            return None
        try:
            for example in outputs:
                parse(_plan_of(own), example.input)
        except InputError as error:
            # A few tests may hide the true layout, which is then plain enough to see in both.
            both = self.grammar() if own.source is Source.SAMPLES else None
            if not both or any(isinstance(n, Opaque | Text | Until) for n in walk(both.nodes)):
                return f"does not keep to the tests' format for {example.name}, {error}"
        return None

    def standing_of_generated(self, input: bytes, is_validated: bool = False) -> Standing:
        """The user's generator is believed, but for the stated rules that it breaks."""
        if is_validated:
            return Standing(Basis.VALIDATOR)
        table = None
        if self._papers.path and (grammar := self.grammar()):
            stated = replace(_without_guesses(grammar), source=Source.FORMAT, unread=())
            table = _parsed(stated, input)
        return Standing(Basis.GENERATOR, tuple(assumptions(table)) if table else ())


def standing_of(grammar: Grammar, input: bytes) -> Standing:
    """Why an input that was made by this grammar should be legal."""
    table = _parsed(grammar, input)
    return Standing(Basis(grammar.source), tuple(assumptions(table)) if table else ())


_plan_of = lru_cache(maxsize=4)(Plan)


def _without_guesses(grammar: Grammar) -> Grammar:
    return replace(grammar, rules=tuple(rule for rule in grammar.rules if not is_guess(rule)))


def _parsed(grammar: Grammar | None, input: bytes) -> Table | None:
    try:
        return parse(_plan_of(grammar), input) if grammar else None
    except InputError:
        return None


def _samples(statement: Statement) -> list[Example]:
    return [Example(each.input, each.answer, "a sample", True) for each in statement.samples]
