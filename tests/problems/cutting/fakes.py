"""A problem made of plain functions, and the shrinker on it with no process and no clock."""

from upsolve.diagnosis.shrinking import Outcome, Probe, Shrinker
from upsolve.problems import interface
from upsolve.problems.cutting.source import Source
from upsolve.problems.cutting.space import space_of
from upsolve.problems.interface import Checked, Fault


def call(function, input):
    """A function's output on an input, or None if it raises."""
    try:
        return f"{function(input.decode('latin-1'))}\n".encode("latin-1")
    except (ValueError, IndexError, KeyError, StopIteration, ZeroDivisionError):
        return None


class Stored(interface.Test):
    input = answer = case_count = None

    def __init__(self, input, answer, name="", case_count=None):
        self.input, self.answer, self.name, self.case_count = input, answer, name, case_count

    def check(self, output):
        same = output.split() == self.answer.split()
        return Checked(1, () if same else (Fault(0, "it differs"),))


class Functions(Source):
    can_answer = can_validate = False

    def __init__(self, tests=(), reference=None, validator=None, generator=None):
        tests = sorted(tests, key=lambda test: len(test[0]))
        self.tests = [Stored(*test, name=f"{i}.in") for i, test in enumerate(tests)]
        self.reference, self.validator, self.generator = reference, validator, generator
        self.can_answer, self.can_validate = bool(reference), bool(validator)
        self.tried = []

    def official_tests(self):
        return self.tests

    def generated(self, number):
        return self.generator(number).encode() if self.generator else None

    def official(self, input, answer, case_count):
        return Stored(input, answer, case_count=case_count)

    def new(self, input, case_count=None):
        self.tried.append(input)
        if self.validator and call(self.validator, input) != b"True\n":
            return None
        answer = call(self.reference, input)
        return answer and Stored(input, answer, case_count=case_count)


def shrink(source, program, failing=None):
    """The shrunk test and its space. By default it starts from the longest failing test."""

    def fails(test):
        output = call(program, test.input)
        return output is not None and not test.check(output)

    def predicate(cases):
        if (test := space.test(cases)) is None:
            return Probe(Outcome.OTHER, None)
        return Probe(Outcome.FAILS if fails(test) else Outcome.PASSES, test)

    seeds = (source.new(source.generated(seed)) for seed in range(100, 3000))
    failing = failing or next(filter(fails, source.tests[::-1] or seeds))
    source.tried.clear()
    space = space_of(failing, source).verify_split(lambda test: call(program, test.input))
    shrinker = Shrinker(space, Probe(Outcome.FAILS, failing), predicate, seed=1, clock=lambda: 0)
    shrinker.shrink(1)
    return shrinker.best.evidence, space
