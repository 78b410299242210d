"""Find a statement's layout, in its format block, its prose or its samples, and constrain it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from upsolve.formats.grammar import Grammar, Int, Nodes, Repeat, Sample, Source, Unread, Word, call
from upsolve.formats.inference import infer
from upsolve.formats.statements.blocks import find_blocks, find_queries, read_blocks
from upsolve.formats.statements.constraints import read_constraints, unread_of
from upsolve.formats.statements.fields import with_names, with_types
from upsolve.formats.statements.layouts import Group, fit, fits
from upsolve.formats.statements.names import Names, Variable, symbols_in
from upsolve.formats.statements.page import LONGEST_SENTENCE, Page, sentences
from upsolve.formats.statements.prose import read_prose
from upsolve.formats.statements.scope import Scope, fields_of
from upsolve.formats.statements.vocabulary import pattern, rewrite, says

_MOST_JOINED_LINES = 60
_MOST_TRIED = 10_000  # Readings are tried on the shortest inputs, up to this many bytes.


def split_samples(page: Page) -> tuple[Sample, ...]:
    """The page's joined samples, if the stated layout leaves no doubt where each input ends."""
    if max(text.count(b"\n") for text in page.joined) > _MOST_JOINED_LINES:
        return ()
    inputs = (way.input for way in _cuts(min(page.joined, key=len)) if way.input.strip())
    grammars = filter(None, (Reading(page, {input: None}).stated() for input in inputs))
    # A reading that stops too soon leaves some of the constraints with nothing to hold for.
    best, *others = sorted(grammars, key=lambda g: -len(g.rules)) or [Grammar(())]
    is_whole = best.rules and not best.unread
    if not is_whole or any(len(other.rules) == len(best.rules) for other in others):
        return ()
    fitting = [
        [way for way in _cuts(text) if fits(best.nodes, [way.input])] for text in page.joined
    ]
    return tuple(each[0] for each in fitting) if {*map(len, fitting)} == {1} else ()


def _cuts(text: bytes) -> Iterator[Sample]:
    ends = accumulate(map(len, text.splitlines(keepends=True)[:-1]))
    return (Sample(text[:end], text[end:]) for end in ends)


class Reading:
    """The sentences and format blocks of a statement."""

    def __init__(self, page: Page, answers: dict[bytes, bytes | None]) -> None:
        """``answers`` has some legal inputs, each with its answer if that is known."""
        inputs = sorted(filter(bytes.strip, answers), key=len)[:12]
        del inputs[sum(size <= _MOST_TRIED for size in accumulate(map(len, inputs))) or 1 :]
        self.inputs, self.answers = inputs, [answers[data] for data in inputs]
        story, description = (page.story, page.input) if page.input.strip() else ("", page.story)
        self._is_one_sided = page.is_one_sided
        self.blocks, words = find_blocks(description)
        self.described, self.besides_blocks = sentences(description), sentences(words)
        self.story, self.limits = sentences(story), sentences(page.limits)
        self.text = "\n".join(self.story + self.described + self.limits)
        stated = (rewrite("wording", s[:LONGEST_SENTENCE]) for s in self.described + self.limits)
        self.symbols = [symbol for sentence in stated for symbol in symbols_in(sentence)]

    def unread(self) -> tuple[Unread, ...]:
        """Every constraint, for a statement whose layout is unknown."""
        stated = [s for s in self.described if says("promise", s) or says("restriction", s)]
        return tuple(unread_of(s) for s in stated + self.limits if not says("no_constraint", s))

    def grammar(self) -> Grammar | None:
        grammar = (self.stated() or self._inferred()) if self.inputs else None
        if grammar and self._is_one_sided:
            # Hidden inputs may fit what an interactor says by chance, so no guess is dropped.
            return replace(grammar, source=Source.SAMPLES)
        return grammar

    def stated(self) -> Grammar | None:
        """The grammar, if the statement describes a layout that the inputs fit."""
        inputs = self.inputs
        words = {word.decode(errors="replace") for data in inputs for word in data.split()}
        told = find_queries(self.story, words, place=-1)
        if self.blocks:
            names, drawn = Names(), [line for block in self.blocks[1:] for line in block]
            quoted = [[form] for form in pattern("$quoted_names").findall(" ".join(self.story))]
            queries = told + find_queries(drawn + self.besides_blocks, words, place=-1)
            if nodes := fit(read_blocks(self.blocks + quoted, queries, names), inputs):
                return self._constrained(nodes, names, self.besides_blocks)
        names, queries = Names(), told + find_queries(self.described, words)
        described = [sentence for sentence in self.described if not says("ending", sentence)]
        steps = read_prose(described or self.described, queries, set(self.symbols), names)
        if described != self.described:
            mark = inputs[0].strip().rpartition(b"\n")[2].decode(errors="replace").split()
            steps.insert(0, Group(() if says("end_of_file", self.text) else (*mark,), cases=True))
        nodes = fit(steps, inputs)
        return self._constrained(nodes, names, self.described) if nodes else None

    def _inferred(self) -> Grammar | None:
        if not (inferred := infer(self.inputs, self.answers)):
            return None
        is_word = {node.name: isinstance(node, Word) for node, _ in fields_of(inferred.nodes)}
        names = Names({name: Variable(name, "", is_string=is_word[name]) for name in is_word})
        grammar = self._constrained(inferred.nodes, names, self.described)
        return replace(grammar, source=Source.SAMPLES)

    def _constrained(self, nodes: Nodes, names: Names, described: list[str]) -> Grammar:
        nodes = with_types(nodes, names, self.inputs, self.text)
        nodes, names = with_names(nodes, names, self.symbols, self.described, self.text)
        scope = Scope(nodes, names, self.inputs)
        scope.text, scope.described = self.text, self.described
        for name in filter(scope.is_string, scope.fields):
            if (length := scope.names.variables[name].length) is not None:
                scope.accept(call("=", call("len", name), length))
        unread = read_constraints(scope, described, self.limits, self.story)
        # Queries that are all as long are drawn as plain rows, whose first value is their type.
        tags = {form.split()[0] for _, form in find_queries(self.story + described, set())}
        match scope.nodes[-1]:
            case Repeat(body=(Int(tag), *_)) if len(tags) > 1 and not scope.limit_of(tag):
                scope.accept(call("in", tag, *sorted(map(int, tags))))
        return scope.grammar(unread)
