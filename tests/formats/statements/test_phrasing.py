"""The usual wording of each site gives the right grammar, however its formulas were pasted."""

import pytest

from tests.formats.statements.corpus import ENTRIES, PASTES, pasted
from upsolve.formats.grammar import Source, Unread, call
from upsolve.formats.notation import read_notation
from upsolve.formats.plans import Plan
from upsolve.formats.statements import read_statement

ARRAY = "Input\nThe first line contains n (1 ≤ n ≤ 50). The second line contains n integers a_i"


def meaning(grammar):
    return grammar.nodes, {check.term for check in Plan(grammar).checks}, len(grammar.unread)


def conditions(text, *inputs):
    grammar = read_statement(text, inputs=inputs).grammar
    return {rule.condition for rule in grammar.rules}, [each.text for each in grammar.unread]


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.name)
def test_a_statement_gives_its_grammar(entry):
    grammar = read_statement(entry.statement, ".md", entry.inputs).grammar
    expected = read_notation(entry.notation)
    assert meaning(grammar) == meaning(expected)
    assert grammar.unread == expected.unread
    assert grammar.source is Source.STATEMENT


@pytest.mark.parametrize("form", PASTES)
def test_a_paste_means_what_its_source_does(form):
    # Formulas that touch each other leave no sign of where one ends.
    for entry in (e for e in ENTRIES if "$" in e.statement and "$$" not in e.statement):
        grammar = read_statement(pasted(entry.statement, form), ".txt", entry.inputs).grammar
        assert meaning(grammar) == meaning(read_notation(entry.notation)), entry.name


def test_a_formula_that_chrome_copies_sign_by_sign_is_read_once():
    formula = "\n1\n≤\nn\n≤\n1\n0\n5\n1≤n≤10 \n5\n "
    rules, unread = conditions(f"Input\nThe only line has \nn\nn ({formula}).", b"7\n")
    assert (rules, unread) == ({call("<=", 1, "n"), call("<=", "n", 10**5)}, [])


@pytest.mark.parametrize(
    ("copied", "source"),
    [
        ("n\n≠\n3\nn\n\ue020\n=3", "n ≠ 3"),
        ("n\n≤\n9\n2\nn≤ \n2\n9\n\u200b\n ", "n ≤ 9/2"),
        ("n\n2\n≤\n9\nn \n2\n ≤9", "n^2 ≤ 9"),
    ],
)
def test_chrome_draws_some_formulas_in_another_order(copied, source):
    line = "Input\nThe only line has n.\nConstraints\n"
    rules = conditions(f"{line}1 ≤ n\n{source}\n", b"2\n")
    assert conditions(f"{line}1\n≤\nn\n1≤n\n{copied}\n", b"2\n") == rules
    assert (len(rules[0]), rules[1]) == (2, [])


def test_items_that_are_named_one_by_one_are_compared_by_their_numbers():
    text = "Input\n```\nx_1 x_2 m_1 m_2\n```\nConstraints\nx_i < m_i\n"
    assert conditions(text, b"1 2 8 9\n") == ({call("<", "x1", "m1"), call("<", "x2", "m2")}, [])


@pytest.mark.parametrize(
    "line", ["The only line has k, the square of some integer", "It is possible to reach town 9"]
)
def test_a_promise_that_hides_in_a_description_is_listed(line):
    assert conditions(f"Input\nOne line has k. {line}.\n", b"9\n")[1] == [line]


@pytest.mark.parametrize(
    ("written", "limit"),
    [
        *[("105", 10**5), ("2·105", 200_000), ("1018", 10**18), ("231 - 1", 2**31 - 1)],
        *[("100", 100), ("1000", 1000), ("1024", 1024), ("200 000", 200_000), ("1,000", 1000)],
    ],
)
def test_a_pasted_power_is_restored_and_a_plain_number_is_not(written, limit):
    rules, _ = conditions(f"Input\nThe only line has n (1 ≤ n ≤ {written}).", b"7\n")
    assert call("<=", "n", limit) in rules


def test_a_statement_that_kept_its_marks_means_105():
    rules, _ = conditions(f"{ARRAY} (1 ≤ a_i ≤ 105).", b"2\n7 7\n")
    assert call("<=", "a", 105) in rules


def test_a_rule_that_a_sample_breaks_is_listed_and_not_kept():
    rules, unread = conditions(f"{ARRAY}. All a_i are distinct.", b"2\n1 2\n", b"2\n7 7\n")
    assert call("distinct", "a") not in rules
    assert unread == ["All a_i are distinct"]


@pytest.mark.parametrize(
    "constraint",
    [
        "The product of all a_i is a square",
        "a_i and n are coprime",
        "a_1 + a_2 ≤ 100",
        "If n > 2 or n = 1, then a_i ≤ 10",
        "The array is distinct and bitonic",
        "1 ≤ k ≤ n",
        "At least half of the a_i are even",
    ],
)
def test_a_constraint_that_is_not_understood_is_listed(constraint):
    assert conditions(f"{ARRAY}.\nConstraints\n- {constraint}\n", b"2\n2 4\n")[1] == [constraint]


@pytest.mark.parametrize(
    "remark", ["The a_i are not necessarily distinct.", "The array may contain distinct values."]
)
def test_a_permission_is_no_rule(remark):
    rules, unread = conditions(f"{ARRAY}. {remark}", b"2\n1 2\n")
    assert (len(rules), unread) == (2, [])


def test_a_remark_on_the_storys_things_is_no_rule_on_the_sizes():
    text = "Input\nThe first line has r and c.\nConstraints\nNo two caves have the same label.\n"
    assert conditions(text, b"2 3\n") == (set(), ["No two caves have the same label"])


def test_the_limits_are_the_last_test_sets_and_not_a_subtasks():
    sets = "Limits\nTest set 1\n1 ≤ a_i ≤ 5\nTest set 2\n1 ≤ a_i ≤ 900\nSubtasks\na_i ≤ 3\n"
    rules, unread = conditions(f"{ARRAY}.\nIn 30% of the tests a_i ≤ 9.\n{sets}", b"2\n1 2\n")
    assert ([r for r in rules if r.args[0] == "a"], unread) == ([call("<=", "a", 900)], [])


def test_the_samples_give_the_layout_where_the_prose_does_not():
    text = "You get n and then the prices p_i.\nConstraints\n1 ≤ n ≤ 9\n0 ≤ p_i ≤ 500\n"
    inputs = [b"3\n10 40 25\n", b"5\n7 1 90 4 4\n"]
    grammar = read_statement(f"Input\nSee the examples.\nOutput\n{text}", inputs=inputs).grammar
    expected = read_notation("Input\n  n\n  p[n]\nConstraints\n  1 <= n <= 9\n  0 <= p <= 500")
    assert (meaning(grammar), grammar.source) == (meaning(expected), Source.SAMPLES)


def test_with_no_input_to_confirm_a_reading_every_constraint_is_listed():
    statement = read_statement("Input\nOne line with n.\nConstraints\n1 ≤ n ≤ 5\n")
    assert (statement.grammar, statement.unread) == (None, (Unread("1 ≤ n ≤ 5"),))
