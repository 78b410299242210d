"""A problem made of a folder's contents and the user's tools. Either may be all there is."""

import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from upsolve.core.contest import MEMORY_LIMIT_MB
from upsolve.core.errors import InputError, unknown_name
from upsolve.core.files import write_whole
from upsolve.core.notes import Note, Severity, Topic
from upsolve.core.wording import printable, series
from upsolve.problems.folders.checkers import Comparer
from upsolve.problems.folders.contents import Contents, Root, Rules, TestFiles, TestSet, size
from upsolve.problems.folders.jury import Disagreement, Jury, Known
from upsolve.problems.folders.layouts import as_unix_text, read
from upsolve.problems.folders.tests import FolderTest, JurySource
from upsolve.problems.folders.timing import DEFAULT_SECONDS, DerivedLimit
from upsolve.problems.generators import GeneratedTests, Generator
from upsolve.problems.inputs.papers import Papers
from upsolve.problems.interface import Dropped, Group, Problem, RandomTests, Test, sets_named
from upsolve.problems.saving import read_saved
from upsolve.problems.tools import ToolError, Tools
from upsolve.running.runs import MB, OUTPUT_LIMIT, Limits
from upsolve.running.system.runner import Runner

if TYPE_CHECKING:
    from upsolve.problems.inputs.knowledge import Knowledge

_SEEDS_TO_SPEAK = 20  # An answer may be empty, but hardly this many times in a row.
_SECRET_TESTS = 20
_MOST_SAMPLES, _SAMPLE_BYTES = 10, 1000  # A stress test begins with so many short tests.


class FolderProblem(Problem):
    def __init__(
        self,
        name: str | None,
        contents: Contents,
        tools: Tools,
        runner: Runner,
        seed: int | None = None,
        beside: Path | None = None,
    ) -> None:
        """A ``seed`` adds secret tests, where it can.

        With no ``name`` there is no folder, but a statement in ``beside`` may prove to be this one.
        """
        self._beside = None if name else beside
        self.name = name or "your problem"
        self.title, self._seed = contents.title or self.name, seed
        self._answers = runner.new_folder()
        self._notes = [*contents.notes]
        self.papers = Papers(contents.root if name else None, self._notes)
        contents, tools = self.papers.applied(contents, tools, self._answers)
        self._contents = contents
        self.scoring = contents.scoring
        self.input_file, self.output_file = contents.input_file, contents.output_file
        self._tools = tools
        self._unanswerable: set[str] = set()
        files = {test.name: test for test_set in contents.sets for test in test_set.tests}
        self.files = sorted(files.values(), key=lambda test: size(test.input))
        self.jury = Jury(contents, tools, runner, self._notes)
        self.include = self.jury.programs.include
        self._knowledge = cache(self._learn)
        self.jury.is_silent = cache(self._reference_is_silent)
        self._generator = None if tools.gen is None else Generator(tools.gen, runner, tools)
        self._is_prepared = False
        self._lacks_time = not contents.sets or not all(s.seconds for s in contents.sets)
        self._derived = None
        rule = contents.time_rule
        if rule and rule.bounds and not any(s.seconds for s in contents.sets):
            self._derived = DerivedLimit(rule, contents, self.jury.programs, self.stored)

    def prepare(self) -> None:
        if not self._is_prepared:
            self.jury.try_out([Known(self.stored(f), f.rules) for f in self.files if f.answer])
            is_open = self.papers.is_bare and self.papers.outline.has_many_answers
            if is_open and isinstance(self.jury.checker, Comparer):
                text = "Warning: the statement accepts several answers, and there is no --checker."
                self._notes.append(Note(Topic.TOOLS, text, Severity.WARNING))
        self._is_prepared = True

    @property
    def notes(self) -> Sequence[Note]:
        return list(dict.fromkeys(self._notes))

    def assumed_limits(self, time: bool, memory: bool) -> list[Note]:
        assumed = {}
        if time and self._lacks_time:
            assumed["time"] = f"{self._derived.seconds if self._derived else DEFAULT_SECONDS:g} s"
        if memory and self._contents.memory_mb is None:
            assumed["memory"] = f"{MEMORY_LIMIT_MB} MB"
        if not assumed:
            return []
        kinds, values = series(assumed, "or"), series(assumed.values())
        note = f"The problem gives no {kinds} limit, so upsolve uses {values}."
        notes = [note, self._derived.reason] if self._derived and "time" in assumed else [note]
        return [Note(Topic.LIMITS, note) for note in notes]

    def groups(self) -> list[Group]:
        groups = [
            Group(printable(s.name), [*map(self.stored, s.tests)], self._limits(s), s.points)
            for s in self._contents.sets
        ]
        if self._seed is not None and groups and self._secret_tests:
            groups[-1] = replace(groups[-1], tests=[*groups[-1].tests, *self._secret_tests])
        return groups

    @property
    def has_secret_tests(self) -> bool:  # type: ignore[override]
        """Only a generator, a validator or a whole format.txt makes sure that they are legal."""
        if self.scoring:  # A package's rules for points name its own tests.
            return False
        self.prepare()
        is_written = bool(self.papers.format and not self.papers.format.unread)
        if not self.jury.can_answer or self.generator:
            return self.jury.can_answer
        return bool(is_written or self.jury.validators) and self.knowledge.can_generate

    @cached_property
    def _secret_tests(self) -> list[Test]:
        if not self.has_secret_tests:
            return []
        # The seed must not be found from a name, a note or the generator's own seeds.
        seed = int.from_bytes(hashlib.sha256(f"secret {self._seed}".encode()).digest()[:4])
        tried = islice(self.suite(seed), 5 * _SECRET_TESTS)
        tests = [*islice((t for t in tried if t.has_answer and t.standing.is_sure), _SECRET_TESTS)]
        for number, test in enumerate(tests, 1):
            assert isinstance(test, FolderTest)
            test.name, test.is_tentative = f"secret {number}", False
        return tests

    @cached_property
    def knowledge(self) -> "Knowledge":
        return self._knowledge(self.generator)

    def _learn(self, generator: Generator | None) -> "Knowledge":
        from upsolve.problems.inputs.knowledge import Knowledge  # It loads the grammar's code.

        def generate(seed: int) -> bytes | None:
            try:
                return as_unix_text(generator.input(seed)) if generator else None
            except ToolError:
                return None

        tests = (replace(self.stored(files), is_tentative=True) for files in self.files)
        legal, outputs = [t for t in tests if not t.standing.assumptions], cache(generate)
        if self._beside and (papers := Papers(Root(self._beside, self._beside), [])).path:
            with suppress(InputError):
                if (knowledge := Knowledge(papers, legal, outputs)).fits_papers():
                    text = f"The generator keeps to {printable(papers.path.name)}, so that is used."
                    self._notes.append(Note(Topic.PROBLEM, text))
                    return knowledge
        return Knowledge(self.papers, legal, outputs)

    @cached_property
    def generator(self) -> Generator | None:
        """One that was found by its name may be another problem's, so it must fit the tests."""
        generator = self._generator
        if not (generator and "gen" in self._tools.found and self.files):
            return generator
        if not (misfit := self._knowledge(generator).misfit_of_generator()):
            return generator
        text = f"Warning: {generator.title} {misfit}. It is not used."
        self._notes.append(Note(Topic.TOOLS, text, Severity.WARNING))
        return None

    def source(self, set: str = "large") -> JurySource:
        """It makes new tests under the rules of this set, with or without answers."""
        tests = self._set_named(set).tests
        return replace(self._source(tests[0].rules if tests else Rules()), needs_answers=False)

    def _source(self, rules: Rules) -> JurySource:
        return JurySource(self.jury, rules, lambda: self.knowledge)

    def suite(self, seed: int, size: int | None = None, set: str = "large") -> Iterator[Test]:
        """Different tests of all sizes, or of one size."""
        from upsolve.problems.inputs.supply import suite

        self.prepare()
        tests = self._random_tests(set) if self.generator and size is None else None
        return suite(self.source(set), tests, seed, size)

    def derive_time_limit(self, announce: Callable[[], object]) -> float | None:
        return self._derived.derive(announce) if self._derived else None

    def random_tests(self, set: str) -> RandomTests:
        if not self.jury.can_answer and (self._tools.all_references or self._contents.solutions):
            warnings = (note for note in self._notes if note.severity == Severity.WARNING)
            cause = "a stress test needs a right solution to answer its inputs: give --reference"
            raise InputError(" ".join([f"{cause}.", *warnings]))
        tests = self._random_tests(set)
        tests.on_stress = self._begin_stress
        return tests

    def _begin_stress(self) -> None:
        jury = self.jury
        if not jury.can_answer:
            text = "There is no reference, so only a crash or a broken limit can be found."
            if jury.checks_alone:
                text = "There is no reference, so the checker alone judges each output."
            self._notes.append(Note(Topic.TOOLS, text))
        self._derived = None  # The accepted solutions say nothing of new inputs.

    def _random_tests(self, set: str) -> RandomTests:
        from upsolve.problems.inputs.supply import GrammarTests, WithEdges

        source, chosen = self.source(set), self._set_named(set)
        limits = self._limits(chosen)._replace(seconds=chosen.seconds or DEFAULT_SECONDS)
        _ = self.jury.validators  # They are built now, so that the workers share them.
        if self._contents.output_mb is None:
            limits = limits._replace(output=8 * OUTPUT_LIMIT)
        texts = self.jury.reference_texts()
        if self.generator is None:
            short = (f for f in self.files if f.answer and size(f.input) <= _SAMPLE_BYTES)
            samples = [t for t in map(self.stored, short) if not t.standing.assumptions]
            own = GrammarTests(source, limits, samples[:_MOST_SAMPLES], texts)
            own.require_grammar()
            return own
        own = GrammarTests(source, limits, texts=texts)
        self._notes += self.generator.warnings
        return WithEdges(GeneratedTests(self.generator, own, partial(self._generated, source)), own)

    def stored(self, files: TestFiles) -> FolderTest:
        """A test that reads its files each time, so memory does not grow with their number."""
        root = self._contents.root
        answer: Callable[[], bytes | None] = partial(read, files.answer, root)
        if not files.answer:
            answer = partial(self._missing_answer, files)
        standing, original = read_saved(files.input[0])
        input, source = partial(read, files.input, root), self._source(files.rules)
        test = FolderTest(source, input, answer, lambda: standing, files.name)
        if whole := original and next((f for f in self.files if f.input[0] == original), None):
            test.original = self.stored(whole)
        return test

    def _missing_answer(self, files: TestFiles) -> bytes | None:
        """The reference's answer, which is kept on disk, or None if there is none to be had."""
        if not self.jury.checker.needs_answer:
            return b""
        path = self._answers / hashlib.sha256(os.fsencode(files.name)).hexdigest()
        if files.name in self._unanswerable or not self.jury.can_answer:
            return None
        if not path.exists():
            input, is_found = (
                read(files.input, self._contents.root),
                "references" in self._tools.found,
            )
            try:
                answer = self.jury.answer(input, printable(files.name), is_found, files.rules)
            except ToolError as error:
                if not is_found:
                    raise
                self._unanswerable.add(files.name)
                self._notes.append(Note(Topic.TOOLS, f"No answer is known, since {error}."))
                return None
            write_whole(path, answer)
        return path.read_bytes()

    def _generated(self, source: JurySource, input: bytes, name: str) -> Test:
        """The user's generator is believed, so a tool that fails on its input is an error."""
        assert self.generator
        input, jury = as_unix_text(input), self.jury
        place = f"the input that {self.generator.title} prints for {name}"
        if objection := jury.objection(input, place, source.rules):
            raise ToolError(objection)
        try:
            answer = jury.answer(input, place, rules=source.rules) if jury.can_answer else None
        except Disagreement as error:
            raise Dropped(str(error)) from None
        standing = partial(self.knowledge.standing_of_generated, input, source.can_validate)
        return replace(source.restored(input, answer, standing), name=name, is_tentative=False)

    def _reference_is_silent(self) -> bool:
        """Whether it has printed nothing for any input, as when a ``print`` was forgotten."""
        if not self.generator or self.jury.known:
            return False
        inputs = map(self.generator.input, range(1, _SEEDS_TO_SPEAK + 1))
        return not any(self.jury.answer(as_unix_text(i), "a new input").strip() for i in inputs)

    def _set_named(self, name: str) -> TestSet:
        sets = {test_set.name: test_set for test_set in self._contents.sets}
        if names := sets_named(name, sets):
            return sets[names[-1]]
        if name != "large" and sets:
            raise unknown_name("set", name, sets)
        return (self._contents.sets or [TestSet("", ())])[-1]

    def _limits(self, test_set: TestSet) -> Limits:
        contents = self._contents
        longest = max((size(test.answer) for test in test_set.tests), default=0)
        return Limits(
            seconds=test_set.seconds
            or (self._derived.seconds if self._derived else DEFAULT_SECONDS),
            memory=int((contents.memory_mb or MEMORY_LIMIT_MB) * MB),
            output=int(
                contents.output_mb * MB if contents.output_mb else OUTPUT_LIMIT + 2 * longest
            ),
        )
