"""A problem made of plain functions, and the shrinker on it with no process and no clock."""

from upsolve.diagnosis.shrinking import Outcome, Probe, Shrinker
from upsolve.formats.notation import read_notation
from upsolve.problems import interface
from upsolve.problems.inputs.knowledge import Knowledge
from upsolve.problems.inputs.papers import Papers
from upsolve.problems.inputs.source import InputSource
from upsolve.problems.inputs.spaces import space_of
from upsolve.problems.interface import Basis, Checked, Dropped, Fault, Standing


def call(function, input):
    """A function's output on an input, or None if it raises."""
    try:
        return f"{function(input.decode('latin-1'))}\n".encode("latin-1")
    except (ValueError, IndexError, KeyError, StopIteration, ZeroDivisionError):
        return None


class Stored(interface.Test):
    input = answer = case_count = None

    def __init__(self, input, answer, name="", case_count=None, standing=None):
        self.input, self.answer, self.name, self.case_count = input, answer, name, case_count
        self._standing = standing or (lambda: Standing(Basis.OFFICIAL))

    @property
    def standing(self):
        return self._standing()

    def check(self, output):
        same = output.split() == self.answer.split()
        return Checked(1, () if same else (Fault(0, "it differs"),))


class Functions(InputSource):
    can_judge = can_validate = knowledge = None

    def __init__(self, tests=(), reference=None, validator=None, generator=None, notation=None):
        tests = sorted(tests, key=lambda test: len(test[0]))
        self.tests = [Stored(*test, name=f"{i}.in") for i, test in enumerate(tests)]
        self.reference, self.validator, self.generator = reference, validator, generator
        self.can_judge, self.can_validate = bool(reference), bool(validator)
        papers = Papers(None, [])
        papers.format = notation and read_notation(notation)
        self.knowledge = Knowledge(
            papers, self.tests, lambda n: generator and generator(n).encode()
        )
        self.tried = []

    def official(self, input, answer, case_count):
        return Stored(input, answer, case_count=case_count)

    def new(self, input, standing, case_count=None):
        self.tried.append(input)
        if self.validator and call(self.validator, input) != b"True\n":
            raise Dropped("it is invalid")
        if not (answer := call(self.reference, input)):
            raise Dropped("the reference fails")
        return Stored(input, answer, case_count=case_count, standing=standing)

    def restored(self, input, answer, standing):
        return Stored(input, answer, standing=standing)

    def generated(self, seed):
        return self.new(self.generator(seed).encode(), lambda: Standing(Basis.GENERATOR))


def shrink(source, program, failing=None, **options):
    """The shrunk test and its space. By default it starts from the longest failing test."""

    def fails(test):
        output = call(program, test.input)
        return output is not None and not test.check(output)

    def predicate(cases):
        if (test := space.test(cases)) is None:
            return Probe(Outcome.OTHER, None)
        return Probe(Outcome.FAILS if fails(test) else Outcome.PASSES, test)

    seeds = map(source.generated, range(100, 3000))
    failing = failing or next(filter(fails, source.tests[::-1] or seeds))
    source.tried.clear()
    space = space_of(failing, source).verify_split(lambda test: call(program, test.input))
    if options.get("screens"):
        options = {"screen": lambda many: [predicate(cases).outcome for cases in many]}
    first = Probe(Outcome.FAILS, failing)
    shrinker = Shrinker(space, first, predicate, seed=1, clock=lambda: 0, **options)
    shrinker.shrink(1)
    return shrinker.best.evidence, space
