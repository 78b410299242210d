"""Learn an input's grammar, and take the samples, from a problem's statement.

The statement becomes plain text (``markup``, ``page``) with one spelling of its formulas
(``spelling``). Its format block (``blocks``) or its prose (``prose``) gives readings of the layout,
and the samples choose one (``layouts``). Then each constraint becomes rules that the samples bear
out, or is listed as unread (``constraints``).
"""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from upsolve.core.errors import LimitError
from upsolve.formats.grammar import (
    Grammar,
    Nodes,
    Rule,
    Sample,
    Source,
    Statement,
    call,
    names_in,
)
from upsolve.formats.statements.blocks import find_blocks, find_template, read_blocks
from upsolve.formats.statements.constraints import constraints_among, read_constraints
from upsolve.formats.statements.fields import with_names, with_types, without_idle_indices
from upsolve.formats.statements.layouts import fit
from upsolve.formats.statements.names import Names, symbols_in
from upsolve.formats.statements.page import Page, Part, read_page, sentences
from upsolve.formats.statements.prose import read_prose
from upsolve.formats.statements.scope import Scope
from upsolve.formats.statements.spelling import respell, restore_marks
from upsolve.formats.statements.wording import reword

__all__ = ["read_samples", "read_statement"]

MOST_CHARACTERS = 2_000_000  # in the file, with its markup and its samples
MOST_WORDING = 50_000  # in the story, the input, the output and the constraints together
_MOST_TRIED = 20_000  # The readings are tried on this many bytes of inputs.


def read_samples(text: str, suffix: str = "") -> tuple[Sample, ...]:
    """The statement's examples that have an answer."""
    return tuple(sample for sample in _page(text, suffix).samples() if sample.answer)


def read_statement(text: str, suffix: str = "", inputs: Sequence[bytes] = ()) -> Statement:
    """What a statement says. ``inputs`` are legal inputs, besides its own samples.

    A statement past the stated sizes is a LimitError. No other text is an error.
    """
    page = _page(text, suffix)
    parts = [page.text(Part.LEGEND), page.text(Part.INPUT), page.limits(), page.text(Part.OUTPUT)]
    if sum(map(len, parts)) > MOST_WORDING:
        raise LimitError(f"the statement has more than {MOST_WORDING:,} characters of wording")
    whole = respell("\n\0\n".join(part.replace("\0", "") for part in parts))
    whole = restore_marks(whole, has_powers="^" in whole)
    story, description, limits, output = (whole.split("\0") + [""] * 3)[:4]
    reading = _Reading(story, description if description.strip() else story, limits)
    samples = page.samples()
    grammar = reading.grammar(_shortest([*inputs, *(sample.input for sample in samples)]))
    return Statement(
        grammar,
        tuple(sample for sample in samples if sample.answer),
        () if grammar else tuple(constraints_among(reading.described, reading.limits)),
        _number(whole, r"(?:time limit|時間制限)\D{0,20}?(\d+(?:\.\d+)?) ?(ms|milli)?", 1000),
        _number(whole, r"(?:memory limit|メモリ制限)\D{0,20}?(\d+) ?(?:(k)|m|(g))", 1024),
        _tolerance(story + output),
        bool(re.search(_MANY_ANSWERS, story + output)),
    )


def _page(text: str, suffix: str) -> Page:
    if len(text) > MOST_CHARACTERS:
        raise LimitError(f"the statement has more than {MOST_CHARACTERS:,} characters")
    return read_page(text, suffix)


def _shortest(inputs: list[bytes]) -> list[bytes]:
    chosen: list[bytes] = []
    for data in sorted(dict.fromkeys(inputs), key=len)[:12]:
        if not chosen or sum(map(len, chosen)) + len(data) <= _MOST_TRIED:
            chosen.append(data)
    return chosen


class _Reading:
    """The sentences and format blocks of a statement."""

    def __init__(self, story: str, description: str, limits: str) -> None:
        self.text = "\n".join([story, description, limits])
        self.blocks, words = find_blocks(description)
        self.described = sentences(description)
        self.besides_blocks = sentences(words)
        self.limits = sentences(limits)
        self.story = sentences(story) if story != description else []

    def grammar(self, inputs: list[bytes]) -> Grammar | None:
        for nodes, names, described in self._layouts(inputs):
            stated = [reword(sentence[:700]) for sentence in described + self.limits]
            nodes, names = with_names(nodes, names, [s for each in stated for s in symbols_in(each)])
            scope = Scope(nodes, names, inputs)
            scope.is_directed = bool(re.search(r"(?i)\bdirected|one-way|有向|一方通行", self.text))
            for name in filter(scope.is_string, scope.fields):
                if (length := names.variables[name].length) is not None:
                    scope.accept(call("=", call("len", name), length))
            unread = read_constraints(scope, described, self.limits, self.story)
            rules = tuple(Rule(*each) for each in scope.rules.items())
            used = {name for rule in rules for name in names_in(rule.condition)}
            return Grammar(without_idle_indices(nodes, used), rules, Source.STATEMENT, tuple(unread))
        return None

    def _layouts(self, inputs: list[bytes]) -> Iterator[tuple[Nodes, Names, list[str]]]:
        """Layouts that the inputs fit, each with its variables and the sentences round it."""
        told = [(-1, form) for sentence in self.story if (form := find_template(sentence))]
        if self.blocks:
            forms = [block[0] for block in self.blocks[1:] if len(block) == 1]
            forms += [form for s in self.besides_blocks if (form := find_template(s))]
            names = Names()
            steps = read_blocks(self.blocks, [form for _, form in told] + forms, names)
            if nodes := fit(steps, inputs):
                yield with_types(nodes, names, inputs, self.text), names, self.besides_blocks
        names, found = Names(), map(find_template, self.described)
        templates = [(place, form) for place, form in enumerate(found) if form]
        if nodes := fit(read_prose(self.described, told + templates, names), inputs):
            yield with_types(nodes, names, inputs, self.text), names, self.described


_MANY_ANSWERS = (
    r"(?i)(print|output) any\b|any (one )?of (them|these)|any (\w+ ){0,3}(will be|is) (accepted|considered)"
    r"|(multiple|several|many) (\w+ )?(answers|solutions)|どれを出力|いずれを出力"
)


def _number(text: str, pattern: str, step: int) -> float | None:
    """A limit in its usual unit. The pattern's further groups find a smaller and a larger one."""
    if not (match := re.search(pattern, text, re.I)):
        return None
    smaller, larger = (*match.groups()[1:], None)[:2]
    return float(match[1]) * (1 / step if smaller else step if larger else 1) or None


def _tolerance(text: str) -> float | None:
    power = r"10\^?\{? ?- ?(\d\d?)|1e-(\d\d?)"
    for sentence in sentences(text):
        if re.search("error|誤差|precision", sentence) and (match := re.search(power, sentence)):
            return float(Decimal(1).scaleb(-int(match[1] or match[2])))
    return None
