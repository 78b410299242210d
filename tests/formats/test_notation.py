"""Mistakes in the notation, and in inputs, get their line and their cause."""

import re
from random import Random

import pytest

from tests.formats.catalogue import FORMATS
from upsolve.core.errors import InputError
from upsolve.formats.describing import describe, show
from upsolve.formats.generation import generate
from upsolve.formats.notation import read_expression, read_notation
from upsolve.formats.plans import Plan
from upsolve.formats.reduction import Reducer
from upsolve.formats.validation import validate

LIST = "N\nA[N]\nConstraints\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("N\nA[M]", "line 2: there is no field M"),
        ("N\n\nN", "line 3: the name N is used twice"),
        ("N\n  A", "line 1: the next line is indented"),
        ("N\nN times:", "line 2: the loop has nothing"),
        ("S:word\nA[S]", "line 2: a count must be made of whole numbers"),
        (LIST + "1 <= N <=", "line 4: the line ends too soon"),
        (LIST + "\nsorted(A)", "line 5: there is no function sorted"),
        (LIST + "distinct(N)", "line 4: it needs a list"),
        (LIST + 'A = "x"', "line 4: = cannot take a number and a quoted string"),
        (LIST + "N + 1", "line 4: a constraint must be"),
        (LIST + "(" * 5000, "line 4: a line may have 100"),
        ("x" * 60_000, "50000 characters"),
    ],
    ids=lambda text: text[-20:],
)
def test_a_mistake_gets_its_line(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read_notation(text)


def test_text_as_people_type_it_reads_the_same():
    typed = "\ufeffInput:\r\n\tN # items\r\n\tA[ N ]\r\nconstraints:\r\n"
    typed += "2\xd710**5 \u2265 N,A\xa0>= 1\r\n"
    grammar, clean = read_notation(typed), read_notation(LIST + "1 <= N, A <= 2e5")
    assert (grammar.nodes, set(grammar.rules)) == (clean.nodes, set(clean.rules))


@pytest.mark.parametrize(
    "text", ["a - (b - c)", "(a + b) * c", "2^N - 1", "(-1)^N", "a / (2*10^5)", "a = 1 or b < 0.50"]
)
def test_an_expression_is_shown_as_it_was_written(text):
    assert show(read_expression(text)) == text


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"2\n1\n", "line 2: expected a whole number for A, and found the end of the line"),
        (b"1\n1 2\n", "line 2: expected the end of the line, and found '2'"),
        (b"1\n01\n", "line 2: expected a whole number for A, and found '01'"),
        (b"1\n1\n\n3\n", "expected the end of the input"),
        (b"-1\n\n", "a count is below 0"),
        (b"2\n1 3\n", "it breaks `A <= N`, since A is '3' and N is '2'"),
    ],
)
def test_an_illegal_input_gets_its_cause(data, message):
    with pytest.raises(InputError, match=re.escape(message)):
        validate(Plan(read_notation(LIST + "A <= N")), data)


def test_a_huge_count_of_empty_lines_is_refused_at_once():
    with pytest.raises(InputError, match="more lines"):
        validate(Plan(read_notation("N M\nN times:\n A[M]")), b"99999999999 0\n")


def mutated(rng):
    texts = [each.notation for each in FORMATS.values()]
    words, others = (re.findall(r"\w+|\s+|.", rng.choice(texts)) for _ in range(2))
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(words))
        pool = rng.choice((words, others))
        alike = [word for word in pool if word.isalnum() == words[at].isalnum()]
        words[at : at + 1] = rng.choices(alike or pool, k=rng.choice((0, 1, 1, 1, 2)))
    return "".join(words)


def exercise(text, rng):
    """Whether the notation was read. If so, all that follows from it must be consistent."""
    try:
        grammar = read_notation(text)
    except InputError:
        return False
    if table := generate(plan := Plan(grammar), rng, 3):
        assert read_notation(describe(grammar)).nodes == grammar.nodes
        assert validate(plan, table.text()).text() == table.text()
        reducer = Reducer(table)
        for edit in (edit for each in reducer.passes for edit in list(each())[:3]):
            if variant := reducer.apply(edit):
                validate(plan, variant.text())
    return True


def test_mutated_notation_is_refused_or_else_works():
    rng = Random(1)
    assert sum(exercise(mutated(rng), rng) for _ in range(200)) > 12
