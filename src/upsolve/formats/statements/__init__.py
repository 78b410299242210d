"""Learn an input's grammar, and take the samples, from a problem's statement.

The statement becomes plain text (``markup``, ``page``) with one spelling of its formulas
(``spelling``). Its format block (``blocks``) or its prose (``prose``) gives readings of the layout,
and the samples choose one (``layouts``). Then each constraint becomes rules that the samples bear
out, or is listed as unread (``constraints``). The wording that it knows is in ``vocabulary.toml``.
"""

from collections.abc import Sequence
from itertools import accumulate

from upsolve.core.errors import LimitError
from upsolve.formats.grammar import Grammar, Nodes, Sample, Source, Statement, call
from upsolve.formats.statements.blocks import find_blocks, find_queries, read_blocks
from upsolve.formats.statements.clauses import LONGEST_SENTENCE
from upsolve.formats.statements.constraints import constraints_among, read_constraints
from upsolve.formats.statements.fields import with_names, with_types
from upsolve.formats.statements.layouts import fit
from upsolve.formats.statements.names import Names, symbols_in
from upsolve.formats.statements.page import Page, read_page, sentences
from upsolve.formats.statements.prose import read_prose
from upsolve.formats.statements.scope import Scope
from upsolve.formats.statements.spelling import respell
from upsolve.formats.statements.vocabulary import rewrite, says

__all__ = ["read_samples", "read_statement"]

MOST_CHARACTERS = 2_000_000  # This is for the whole file, with its markup and its samples,
MOST_WORDING = 40_000  # and this for its story, input, output and constraints together.
_MOST_TRIED = 10_000  # Readings are tried on the shortest inputs, up to this many bytes.


def read_samples(text: str, suffix: str = "") -> tuple[Sample, ...]:
    """The statement's examples that have an answer."""
    return tuple(sample for sample in _page(text, suffix).samples() if sample.answer)


def read_statement(text: str, suffix: str = "", inputs: Sequence[bytes] = ()) -> Statement:
    """What a statement says. ``inputs`` are legal inputs, besides its own samples.

    With no input at all to confirm it, there is no grammar. A statement past the stated sizes is a
    LimitError, and no other text is an error.
    """
    page = _page(text, suffix)
    # Where each test set has limits of its own, the last set has the problem's.
    sections = [page.texts("constraints") + page.texts("test_set")[-1:]]
    sections += [page.texts(kind) for kind in ("input", "legend", "output")]
    whole = "\n\0\n".join("\n\n".join(texts).replace("\0", "") for texts in sections)
    if len(whole) > MOST_WORDING:
        raise LimitError(f"the statement has more than {MOST_WORDING:,} characters of wording")
    whole = respell(whole)
    limits, description, story, *_ = [*whole.split("\0"), "", ""]
    reading = _Reading(*((story, description) if description.strip() else ("", story)), limits)
    samples = page.samples()
    tried = sorted(dict.fromkeys([*inputs, *(sample.input for sample in samples)]), key=len)[:12]
    count = sum(total <= _MOST_TRIED for total in accumulate(map(len, tried)))
    grammar = reading.grammar(tried[: count or 1]) if tried else None
    tolerance = says("tolerance", whole)
    return Statement(
        grammar,
        tuple(sample for sample in samples if sample.answer),
        () if grammar else tuple(constraints_among(reading.described, reading.limits)),
        _limit("seconds", whole, 1000),
        _limit("megabytes", whole, 1024),
        float(f"1e-{tolerance[1] or tolerance[2]}") if tolerance else None,
        bool(says("many_answers", whole)),
    )


def _page(text: str, suffix: str) -> Page:
    if len(text) > MOST_CHARACTERS:
        raise LimitError(f"the statement has more than {MOST_CHARACTERS:,} characters")
    return read_page(text, suffix)


def _limit(unit: str, text: str, step: int) -> float | None:
    """A limit in its usual unit. The pattern's other groups find a smaller and a larger unit."""
    number, smaller, larger = match.groups() if (match := says(unit, text)) else (0, "", "")
    return float(number) * (1 / step if smaller else step if larger else 1) or None


class _Reading:
    """The sentences and format blocks of a statement."""

    def __init__(self, story: str, description: str, limits: str) -> None:
        self.text = "\n".join([story, description, limits])
        self.blocks, words = find_blocks(description)
        self.described, self.besides_blocks = sentences(description), sentences(words)
        self.story, self.limits = sentences(story), sentences(limits)
        stated = (rewrite("wording", s[:LONGEST_SENTENCE]) for s in self.described + self.limits)
        self.symbols = [symbol for sentence in stated for symbol in symbols_in(sentence)]

    def grammar(self, inputs: list[bytes]) -> Grammar | None:
        tags = {word.decode(errors="replace") for data in inputs for word in data.split()}
        told = find_queries(self.story, tags, place=-1)
        if self.blocks:
            names, drawn = Names(), [line for block in self.blocks[1:] for line in block]
            queries = told + find_queries(drawn + self.besides_blocks, tags, place=-1)
            if nodes := fit(read_blocks(self.blocks, queries, names), inputs):
                return self._constrained(nodes, names, inputs, self.besides_blocks)
        names, queries = Names(), told + find_queries(self.described, tags)
        if nodes := fit(read_prose(self.described, queries, set(self.symbols), names), inputs):
            return self._constrained(nodes, names, inputs, self.described)
        return None

    def _constrained(
        self, nodes: Nodes, names: Names, inputs: list[bytes], described: list[str]
    ) -> Grammar:
        nodes = with_types(nodes, names, inputs, self.text)
        scope = Scope(*with_names(nodes, names, self.symbols, self.text), inputs)
        scope.is_directed = bool(says("directed", self.text))
        for name in filter(scope.is_string, scope.fields):
            if (length := scope.names.variables[name].length) is not None:
                scope.accept(call("=", call("len", name), length))
        unread = read_constraints(scope, described, self.limits, self.story)
        return scope.grammar(Source.STATEMENT, unread)
