"""Makes one grammar of a statement and example inputs, and says what an input takes on trust.

A *guess* is a rule that was only seen to hold in the examples. A guessed constant bound is the
least or greatest value seen. The real limit is most likely wider, so it can be widened in stages.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import filterfalse, product
from math import inf, prod
from string import ascii_lowercase, ascii_uppercase, digits
from typing import NamedTuple

from upsolve.core.errors import InputError
from upsolve.core.wording import abridge
from upsolve.formats.bounds import Bound, bounds_of, parts_of, size_keys
from upsolve.formats.describing import show
from upsolve.formats.expressions import alphabet
from upsolve.formats.grammar import (
    Call,
    Expr,
    Grammar,
    Quoted,
    Rule,
    Source,
    Unread,
    call,
    names_in,
)
from upsolve.formats.inference import infer, learn_rules
from upsolve.formats.parsing import LARGE_BYTES, parse
from upsolve.formats.plans import Kind, Plan, count_of_cases
from upsolve.formats.tables import Table
from upsolve.formats.validation import broken

Number = int | Decimal
_LARGE_SIZE, _LARGE_OFFICIAL_SIZE = 10, 100
_MOST_WORDS = 2000


class Stage(NamedTuple):
    """How far guesses are widened."""

    start: int  # A stress test comes to this stage at the test of this number.
    size: int  # Sizes go up to this at least,
    value: int  # and other numbers up to this.
    least: int  # A size or a single number goes down to this.
    letters: int  # This many letters stand for the whole alphabet.
    doubt: float = 0  # It drops the assumed rules that weigh less than this.


STAGES = (
    Stage(0, 0, 0, 0, 12),
    Stage(30, 10, 10, 3, 6),
    Stage(70, 100, 100, 2, 4, 0.5),
    Stage(150, 100, 100, 1, 3, 1),
    Stage(260, 100, 1000, 1, 3, 2.5),
    Stage(450, 100, 10**5, 1, 3, inf),
    Stage(700, 1000, 10**9, 1, 3, inf),
)


class Example(NamedTuple):
    input: bytes
    answer: bytes | None
    name: str
    is_official: bool


class Seen(NamedTuple):
    """A guessed constant bound."""

    subject: Expr
    is_upper: bool
    value: Number

    def moved(self, rule: Rule, value: Number) -> Rule:
        ends = (self.subject, value) if self.is_upper else (value, self.subject)
        return replace(rule, condition=call("<=", *ends))


def is_guess(rule: Rule) -> bool:
    return rule.source in (Source.SAMPLES, Source.GENERATOR, Source.ASSUMED)


def seen_in(rule: Rule) -> Seen | None:
    if is_guess(rule) and rule.condition.op == "<=":
        low, high = rule.condition.args
        if isinstance(high, int | Decimal):
            return Seen(low, True, high)
        if isinstance(low, int | Decimal):
            return Seen(high, False, low)
    return None


def is_certain(grammar: Grammar) -> bool:
    """Whether the user or the statement gave the layout and every limit, with nothing left over."""
    is_stated = grammar.source in (Source.FORMAT, Source.STATEMENT)
    return is_stated and not grammar.unread and not any(map(is_guess, grammar.rules))


def learn(
    stated: Grammar | None, unread: Sequence[Unread], examples: Sequence[Example]
) -> Grammar | None:
    """A statement's grammar if every example fits it, and else one inferred from the examples."""
    inputs = [example.input for example in examples]
    source = Source.SAMPLES if all(e.is_official for e in examples) else Source.GENERATOR
    if stated and (believed := _believed(stated, examples)):
        guesses = _credited(learn_rules(stated.nodes, inputs), source)
        rules = (*believed.rules, *_with_topics(_lacking(believed, guesses), believed.unread))
        source = source if stated.source is Source.SAMPLES else stated.source
        # Each held by itself, but a guessed bound can change where a graph's vertices count from.
        short = [example for example in examples if len(example.input) < LARGE_BYTES][:5]
        return _believed(replace(believed, rules=rules, source=source), short)
    if not examples or not (inferred := infer(inputs, [e.answer for e in examples])):
        return None
    if stated:
        unread = [*stated.unread, *map(_given_up, stated.rules)]
    unread = tuple(replace(each, names=()) for each in unread)
    rules = _with_topics(_credited(inferred.rules, source), unread)
    return Grammar(inferred.nodes, rules, source, unread)


def _given_up(rule: Rule) -> Unread:
    condition = rule.condition
    return Unread(show(condition), tuple(names_in(condition)), largest=_largest([rule]))


def _largest(rules: Iterable[Rule]) -> int:
    parts = (part for rule in rules for part in parts_of(rule.condition))
    return max((abs(int(part)) for part in parts if isinstance(part, Number)), default=0)


def _with_topics(guesses: Iterable[Rule], unread: Sequence[Unread]) -> tuple[Rule, ...]:
    """The guess that is likeliest to be what an unread sentence says is never given up."""
    rules = list(guesses)
    for sentence, ops in ((each, ops) for each in unread for ops in each.topics):
        fitting = [rule for rule in rules if rule.condition.op in ops]
        named = [rule for rule in fitting if set(names_in(rule.condition)) & set(sentence.names)]
        if best := max(named or fitting, key=lambda rule: rule.weight, default=None):
            rules[rules.index(best)] = replace(best, weight=inf)
    return tuple(rules)


def _credited(rules: Sequence[Rule], source: Source) -> tuple[Rule, ...]:
    return tuple(replace(r, source=source) if r.source is Source.SAMPLES else r for r in rules)


def _believed(stated: Grammar, examples: Sequence[Example]) -> Grammar | None:
    """A rule that an official test breaks was misread. A generator may simply ignore it."""
    plan, wrong = Plan(stated), list[Rule]()
    for example in examples:
        try:
            table = parse(plan, example.input)
        except InputError:
            return None
        wrong += broken(table) if example.is_official else ()
    unread = map(_given_up, filterfalse(is_guess, dict.fromkeys(wrong)))
    rules = tuple(rule for rule in stated.rules if rule not in wrong)
    return replace(stated, rules=rules, unread=(*stated.unread, *unread))


def _lacking(stated: Grammar, guesses: Sequence[Rule]) -> Iterator[Rule]:
    """The guesses that fill a gap in what was read.

    One that may be what an unread sentence says is only assumed. Statements give their comparisons
    as formulas, so a guess of that kind is chance, unless the sentence names its fields.
    """
    plan = Plan(stated)
    bounds, known = bounds_of(plan, look_ahead=True), [rule.condition for rule in stated.rules]
    closed = {condition.args[0] for condition in known if condition.op == "in"}
    closed |= {
        condition.args[0] for condition in known if condition.op in ("permutation", "brackets")
    }
    closed |= {name for condition in known if condition.op == "or" for name in names_in(condition)}
    spelt = {condition.args[0] for condition in known if condition.op == "letters"}
    doubted = {name for unread in stated.unread for name in unread.names or plan.keys}
    named = {name for unread in stated.unread for name in unread.names}
    may_be_large = any(unread.largest > _LARGE_OFFICIAL_SIZE for unread in stated.unread)

    def lacks(subject: Expr, is_upper: bool) -> bool:
        # A count cannot be negative, but that does not say that it may be 0.
        unsaid = () if call("<=", 0, subject) in known else [Bound(False, 0)]
        each = (bounds.get(str(key), ()) for key in plan.resolve(subject))
        sides = ([b.is_upper for b in own if b not in unsaid] for own in each)
        return subject not in closed and any(is_upper not in side for side in sides)

    for rule in guesses:
        op, subject, names = rule.condition.op, rule.condition.args[0], names_in(rule.condition)
        if rule.condition in known or (len(set(names)) == 1 and names[0] in closed):
            continue
        is_spelling = (
            op in ("letters", "in") and plan.slots[plan.keys[names[0]][0]].kind is Kind.STRING
        )
        if seen := seen_in(rule):
            is_needed = lacks(seen.subject, seen.is_upper)
        elif is_spelling:
            is_needed = names[0] not in spelt or (isinstance(subject, Call) and names[0] in doubted)
        elif op == "among":
            is_needed = True
        elif op in ("in", "=", "permutation") and len(names) == 1:
            is_needed = isinstance(plan.resolve(subject)[0], str) and lacks(subject, True)
        else:
            is_needed = op in ("<", "<=") and subject in plan.keys and lacks(subject, True)
        is_in_row = plan.scope_of(plan.keys[names[0]][0]).count not in (1, count_of_cases(plan))
        is_formula = op in ("<", "<=", "in") or (op == "!=" and not is_in_row)
        is_chance = is_formula and not named.issuperset(names)
        is_on_values = not (seen or is_spelling)
        if is_needed and (op == "among" or not (is_spelling or may_be_large)):
            yield replace(rule, weight=inf)  # The statement must limit it somehow.
        elif is_needed or (is_on_values and stated.source is Source.SAMPLES):
            yield rule
        elif is_on_values and doubted.intersection(names) and not is_chance:
            # Unless the sentence hints at it, weak evidence is even likelier to be chance.
            weight = rule.weight / 10 if rule.source is Source.ASSUMED else rule.weight
            yield replace(rule, source=Source.ASSUMED, weight=weight)


def widened(grammar: Grammar, stage: int, size: int = 0, doubt: float = inf) -> Grammar:
    """The grammar at one of the ``STAGES``. A guessed limit on a size gives way to ``size``.

    An assumed rule that weighs ``doubt`` or more is kept at every stage.
    """
    reach, limit_of, rules = STAGES[stage], _limits_at(grammar, stage, size), []
    for rule in grammar.rules:
        subject, *others = rule.condition.args
        if seen := seen_in(rule):
            rule = seen.moved(rule, limit_of(seen))
        elif rule.source is Source.ASSUMED and rule.weight < min(reach.doubt, doubt):
            continue
        elif is_guess(rule) and rule.condition.op == "letters" and rule.weight < inf:
            assert isinstance(others[0], Quoted)
            letters = _with_whole_classes(alphabet(others[0].text), reach.letters)
            rule = replace(rule, condition=call("letters", subject, Quoted(letters)))
        elif stage and rule.source is Source.SAMPLES and (words := _alike(rule.condition)):
            rule = replace(rule, condition=call("in", subject, *words))
        rules.append(rule)
    return replace(grammar, rules=tuple(rules))


def _limits_at(grammar: Grammar, stage: int, size: int) -> Callable[[Seen], Number]:
    """It gives the value of each guessed bound at this stage."""
    plan, reach = Plan(grammar), STAGES[stage]
    sizes, cases = size_keys(plan), count_of_cases(plan)
    unclear = {name for each in grammar.unread for name in each.names}  # They widen last.
    # Where one number has been seen to be 0, those beside it may be too, unless they limit others.
    zeros = (s for s in map(seen_in, grammar.rules) if s and not s.is_upper and s.value <= 0)
    with_zeros = {plan.scope_of(plan.resolve(seen.subject)[0]) for seen in zeros}
    limits = {rule.condition.args[1] for rule in grammar.rules if rule.condition.op == "<"}
    # No limit is larger than every number that the statement has.
    stated = _largest(filterfalse(is_guess, grammar.rules))
    ceiling = max([stated, *(each.largest for each in grammar.unread)])

    def limit_of(seen: Seen) -> Number:
        key = plan.resolve(seen.subject)[0]
        scope, is_size = plan.scope_of(key), key in sizes
        if key == cases:
            return seen.value if seen.is_upper else min(seen.value, 1)
        if is_size and seen.is_upper and size > seen.value:
            return size
        if not stage or (seen.subject in unclear and not is_size and reach.doubt < inf):
            return seen.value
        least = reach.least if is_size or scope.count in (1, cases) else 1
        if reach.doubt > 1 and not is_size and scope in with_zeros and seen.subject not in limits:
            least = 0
        wider = _wider(seen, least, reach.size if is_size else reach.value)
        if max(-wider, wider) > ceiling >= _LARGE_SIZE:
            return max(seen.value, ceiling) if wider > 0 else min(seen.value, -ceiling)
        return wider

    return limit_of


def _wider(seen: Seen, least: int, most: int) -> Number:
    """A magnitude is at least rounded up to a power of 10."""
    if not seen.is_upper and seen.value >= 0:
        return min(seen.value, least)
    if seen.is_upper and seen.value < 0:
        return max(seen.value, -1)
    size: Number = seen.value if seen.is_upper else -seen.value
    size = max(most, 10 ** len(str(int(size) - 1)) if size <= 10**9 else size)
    return size if seen.is_upper else -size


def _alike(condition: Call) -> list[Quoted]:
    """For a set of words such as "G3" or "12:21", all whose numbers are in the same ranges."""
    words = [re.split(r"(\d+)", arg.text) for arg in condition.args if isinstance(arg, Quoted)]
    if condition.op != "in" or len({tuple(map(len, word)) for word in words}) != 1:
        return []
    places = [sorted(set(place)) for place in zip(*words, strict=True)]
    for place in places[1::2]:
        low, high = int(place[0]), int(place[-1])
        numbers = range(low if low > 99 else min(low, 1), high + 1)[: _MOST_WORDS + 1]
        place[:] = (f"{number:0{len(place[0])}}" for number in numbers)
    is_few = len(places) > 1 and prod(map(len, places)) <= _MOST_WORDS
    return [Quoted("".join(word)) for word in product(*places)] if is_few else []


def _with_whole_classes(letters: str, enough: int) -> str:
    """Capitals are more often a closed set, such as LRUD, so it takes more of them."""
    for kind, extra in ((ascii_lowercase, 0), (digits, 1), (ascii_uppercase, 3)):
        if len(set(kind) & set(letters)) >= enough + extra:
            letters += kind
    return "".join(sorted(set(letters)))


def lowered(grammar: Grammar, floor: int) -> Grammar:
    """Guessed lower bounds fall to ``floor``, or for the values of a list to 1 at most.

    A size that is large and fixed is taken for the test maker's choice. Other constants stay.
    """
    plan = Plan(grammar)
    conditions = [rule.condition for rule in grammar.rules]
    sizes: set[Expr] = {*size_keys(plan)}
    limits = [c.args for c in conditions if c.op in ("<", "<=") and set(c.args) <= {*plan.keys}]
    sizes |= {high for low, high in limits if plan.scope_of(high) is not plan.scope_of(low)}
    rules = []
    for rule in grammar.rules:
        op, (subject, *others) = rule.condition.op, rule.condition.args
        if (seen := seen_in(rule)) and not seen.is_upper:
            key = plan.resolve(seen.subject)[0]
            is_constant = floor > 1 and call("<=", seen.subject, seen.value) in conditions
            if key in sizes or (plan.scope_of(key) is plan.root and not is_constant):
                is_meant = floor > 1 and seen.value <= floor + 1  # As in N >= 3.
                rule = rule if is_meant else seen.moved(rule, min(seen.value, floor))
            elif not is_constant:
                rule = seen.moved(rule, min(seen.value, floor, 1))
        elif is_guess(rule) and op in ("=", "in") and plan.resolve(subject)[0] in sizes:
            large = _LARGE_OFFICIAL_SIZE if grammar.source is Source.SAMPLES else _LARGE_SIZE
            if all(isinstance(value, int) and value >= large for value in others):
                continue
        rules.append(rule)
    return replace(grammar, rules=tuple(rules))


def fitted(grammar: Grammar, table: Table) -> Table:
    """The same values under rules that they keep: a guessed range stretches, and others go."""
    table = Table(Plan(grammar), table.columns)
    wrong, rules = broken(table), []
    for rule in grammar.rules:
        if rule not in wrong:
            rules.append(rule)
        elif seen := seen_in(rule):
            rules.append(seen.moved(rule, _furthest(seen, table)))
        elif is_guess(rule) and (words := _alike(rule.condition)):
            subject = rule.condition.args[0]
            words += map(Quoted, table.evaluate(subject))
            rules.append(replace(rule, condition=call("in", subject, *dict.fromkeys(words))))
    return Table(Plan(replace(grammar, rules=tuple(rules))), table.columns) if wrong else table


def _furthest(seen: Seen, table: Table) -> Number:
    value: Number = (max if seen.is_upper else min)(table.evaluate(seen.subject))
    return value


def assumptions(table: Table) -> list[str]:
    """Sentences on why a new input might not be legal after all."""
    grammar, sentences = table.plan.grammar, []
    sources = {grammar.source, *(rule.source for rule in grammar.rules)}
    examples = "the generator's outputs" if Source.GENERATOR in sources else "the tests"
    if grammar.source in (Source.GENERATOR, Source.SAMPLES):
        sentences.append(f"The format was learnt from {examples}, which may hide a rule.")
    elif open_names := [
        name for r in grammar.rules if is_guess(r) for name in names_in(r.condition)
    ]:
        names = ", ".join(dict.fromkeys(open_names))
        sentences.append(f"The rules for {names} were partly guessed from {examples}.")
    wrong = broken(table)
    weaker = {call("<", *rule.condition.args) for rule in wrong if rule.condition.op == "<="}
    for rule in (rule for rule in wrong if rule.condition not in weaker):
        if is_guess(rule) and rule.condition.op == "letters":
            sentences.append(
                f"It assumes that {show(rule.condition.args[0])} may have other letters."
            )
        elif (seen := seen_in(rule)) is None:
            sentences.append(f"It assumes that `{show(rule.condition)}` need not hold.")
        elif table.plan.resolve(seen.subject)[0] != count_of_cases(table.plan):
            value, end = _furthest(seen, table), "greatest" if seen.is_upper else "least"
            shown = [abridge(n) if isinstance(n, int) else show(n) for n in (value, seen.value)]
            sentences.append(
                f"It assumes that {show(seen.subject)} may be {shown[0]}. "
                f"The {end} seen is {shown[1]}."
            )
    return sentences + [f"This rule was not understood: {each.text}" for each in grammar.unread]


def ranges(table: Table) -> dict[str, tuple[Number, Number]]:
    """The least and greatest of each size and number."""
    found: dict[str, list[Number]] = {}
    for key, values in table.columns.items():
        if values and table.plan.slots[key].kind is not Kind.STRING:
            found.setdefault(table.plan.slots[key].name, []).extend((min(values), max(values)))
    return {name: (min(ends), max(ends)) for name, ends in found.items()}
