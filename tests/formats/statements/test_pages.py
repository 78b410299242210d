"""Whole pages, as each site's are saved or pasted, and pages that are damaged or hostile."""

import random
import re

import pytest

from tests.formats.statements.corpus import ENTRIES, PAGES
from upsolve.core.errors import LimitError
from upsolve.formats.describing import describe
from upsolve.formats.grammar import NEWLINE, Int, Repeat, Sample, call
from upsolve.formats.notation import read_notation
from upsolve.formats.plans import Plan
from upsolve.formats.statements import read_outline, read_statement
from upsolve.formats.statements.page import MOST_CHARACTERS, MOST_LINES, MOST_WORDING
from upsolve.formats.validation import validate

SAMPLES = (Sample(b"3\n4 1 7\n", b"12\n"), Sample(b"1\n5\n", b"5\n"))
SCRAPS = [*"$_^{}()[]|…≤<=,:`\n-0", "\\frac{", "10^", " lines ", " of each ", "```\n", "<pre>"]


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_every_sites_page_says_the_same(path, saved):
    statement = read_statement(saved(path.read_text("utf-8")), path.suffix)
    limits = [(1, "n"), ("n", 200_000), (1, "a"), ("a", 10**9)]
    assert statement.samples == SAMPLES
    assert (statement.seconds, statement.memory_mb) == (2, 256)
    assert statement.grammar.nodes == (Int("n"), NEWLINE, Repeat("n", (Int("a"),)), NEWLINE)
    assert {r.condition for r in statement.grammar.rules} == {call("<=", *p) for p in limits}
    assert statement.grammar.unread == ()


@pytest.mark.parametrize(
    ("answer", "remark"),
    [
        ("Yes\n1 2\n", "For example, he can take both.\n"),
        ("3\n\n4\n", ""),
        ("Case #1: 4\nCase #2: not possible\n", ""),
        ("a..\n.b.\n", "\nThe first row has one letter.\n"),
        ("7\n", "3+4=7.\n"),
        ("7\n", "Be careful.\n"),
        ("7\n", "\nLanguage\nC++ 20\n"),
        ("2\n4\n", "4 is the last one.\n"),
        ("1 2\n", "Initially, \n\U0001d434\nA is empty.\n"),
        ("2\n4\n", "1\n+\n1\n1+1 is even, and so is \n\U0001d434\nA.\n"),
        ("7\n", "3 番目を選びます。\n"),
    ],
)
def test_a_pasted_answer_ends_where_its_remark_begins(answer, remark):
    outline = read_outline(f"Sample Input 1\n2\n\n1 2\nSample Output 1\n{answer}{remark}")
    assert outline.samples == (Sample(b"2\n\n1 2\n", answer.encode()),)


def test_a_saved_page_keeps_its_comparisons_and_its_blank_lines():
    page = (
        '<h3>Input</h3><p>One line has <script type="math/tex">0 < n < 5</script>.</p>'
        "<h3>Sample Input</h3><pre><div><br></div><div>1</div><div><br></div><div>2</div></pre>"
        "<h3>Sample Output</h3><pre>3</pre>"
    )
    assert read_outline(page).samples == (Sample(b"1\n\n2\n", b"3\n"),)
    grammar = read_statement(page.partition("<h3>Sample")[0], inputs=[b"3\n"]).grammar
    assert {rule.condition for rule in grammar.rules} == {call("<", 0, "n"), call("<", "n", 5)}


def test_an_outline_has_the_terms_of_judging():
    output = "Output\nThe relative error may be at most 10 - 6. If there are several, print any.\n"
    outline = read_outline(f"Time limit: 500 ms\nMemory limit: 1 GB\n{output}")
    assert (outline.seconds, outline.memory_mb, outline.tolerance) == (0.5, 1024, 1e-6)
    assert outline.has_many_answers


def test_an_outline_invents_no_terms():
    outline = read_outline("Time limit: 2 minutes\nOutput\nPrint the sum modulo 10^9 - 7.\n")
    assert (outline.seconds, outline.tolerance, outline.has_many_answers) == (None, None, False)


@pytest.mark.parametrize(
    ("unit", "limit"), [("x", MOST_WORDING), ("x", MOST_CHARACTERS), ("<p>", MOST_LINES)]
)
def test_a_statement_past_a_limit_is_refused(unit, limit):
    with pytest.raises(LimitError, match=f"more than {limit:,}"):
        read_statement(unit * (limit + 1))


def damaged(text, rng):
    pieces = re.findall(r"\w+|\W", text)
    for _ in range(rng.randint(1, 8)):
        at, other = rng.randrange(len(pieces)), rng.choice(ENTRIES).statement
        start = rng.randrange(len(other))
        new = rng.choice(["", rng.choice(SCRAPS), rng.choice(pieces), other[start : start + 60]])
        pieces[at] = new + pieces[at] * rng.choice([0, 1, 1, 30])
    return "".join(pieces)


@pytest.mark.parametrize("seed", range(4))
def test_a_damaged_statement_gives_a_grammar_that_its_samples_bear_out(seed):
    rng = random.Random(seed)
    pages = [(path.read_text("utf-8"), []) for path in PAGES]
    for text, inputs in rng.choices([(e.statement, e.inputs) for e in ENTRIES] + pages * 2, k=30):
        inputs = rng.choice([inputs] * 5 + [rng.choice(ENTRIES).inputs])
        statement = read_statement(damaged(text, rng), "", inputs)
        if statement.grammar:
            assert read_notation(describe(statement.grammar)).nodes == statement.grammar.nodes
            for data in [*inputs, *(sample.input for sample in statement.samples)]:
                validate(Plan(statement.grammar), data)


@pytest.mark.parametrize(
    ("layout", "inputs"),
    [
        (
            "The first line has n (1 ≤ n ≤ 9). Each of the next n lines has x (1 ≤ x ≤ 9).",
            [b"2\n4\n5\n", b"1\n7\n"],
        ),
        ("Each line has an integer x (1 ≤ x ≤ 9). The input is terminated by end of file.", []),
        ("It is as the story says.", []),
    ],
)
def test_a_pasted_table_is_split_only_where_the_layout_settles_it(layout, inputs):
    tables = "Sample Input 1\tSample Output 1\n2\n4\n5\n9\n1\n"
    tables += "Sample Input 2\tSample Output 2\n1\n7\n7\n1\n"
    samples = read_outline(f"Input\n{layout}\n\nOutput\nPrint it.\n\n{tables}").samples
    assert [sample.input for sample in samples] == inputs
    assert [sample.answer for sample in samples] == [b"9\n1\n", b"7\n1\n"][: len(inputs)]
