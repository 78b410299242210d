"""Guesses give way in stages, and those that keep an input legal give way last."""

from random import Random

import pytest

from upsolve.formats.describing import show
from upsolve.formats.generation import generate
from upsolve.formats.learning import Example, is_guess, learn, lowered, widened
from upsolve.formats.plans import Plan
from upsolve.formats.statements import read_statement


def learnt(*inputs, text=""):
    stated = read_statement(text, inputs=inputs).grammar if text else None
    return learn(stated, (), [Example(data, None, "", True) for data in inputs])


def inputs_at(stage, grammar):
    plan, rng = Plan(widened(grammar, stage)), Random(1)
    return {table.text() for _ in range(80) if (table := generate(plan, rng, 9))}


@pytest.mark.parametrize(
    ("inputs", "firsts"),
    [((b"/usr//bin\n", b"//a/b/\n"), b"/"), ((b"10" * 2200, b"3047" * 1100), b"123456789")],
)
def test_a_string_keeps_its_kind_of_first_character(inputs, firsts):
    assert {text[0] for text in inputs_at(3, learnt(*inputs))} <= set(firsts)


def test_a_pattern_widens_within_the_digits_seen_in_each_place():
    times = inputs_at(1, learnt(b"12:21\n", b"23:59\n"))
    assert len(times) > 50
    assert all(len(time) == 6 and time[:2] < b"24" and time[3:5] < b"60" for time in times)


def test_values_that_always_differ_do_so_for_long():
    lists = [t.split()[1:] for t in inputs_at(3, learnt(b"3\n50 9 71\n", b"2\n4 80\n"))]
    assert all(len(set(values)) == len(values) for values in lists)


def test_a_line_that_may_be_no_list_keeps_its_length():
    lines = inputs_at(4, learnt(b"5 7 1 3 2 2\n", b"5 5 2 3 1 1\n"))
    assert {len(line.split()) for line in lines} == {6}


def test_shrinking_keeps_a_least_value_that_looks_meant():
    rules = lowered(learnt(b"2 30\n", b"4 20\n"), 2).rules
    assert {"2 <= X", "2 <= Y"} <= {show(rule.condition) for rule in rules}


def test_the_ends_of_a_wide_range_are_assumed_to_be_in_order():
    assert "X <= Y" in {show(rule.condition) for rule in learnt(b"2 47\n", b"47 1024\n").rules}


def test_a_short_code_keeps_its_length():
    assert set(map(len, inputs_at(-1, learnt(b"QH\n", b"8D\n")))) == {3}


def test_the_two_names_of_a_row_differ():
    grammar = learnt(b"2\nann bob\nbob eve\n", b"3\neve ann\nsam bob\nann joe\n")
    rows = [line.split() for text in inputs_at(3, grammar) for line in text.splitlines()[1:]]
    assert all(a != b for a, b in rows)


ROWS = """Input
The first line contains n and k (1 ≤ n ≤ 50, 1 ≤ k ≤ 50).
Each of the next n lines contains a and b (1 ≤ a ≤ 50, 1 ≤ b ≤ 50). """


def rules_at(stage, sentence):
    grammar = learnt(b"4 3\n1 1\n3 2\n2 4\n4 4\n", b"5 2\n1 2\n2 1\n3 5\n5 5\n4 2\n", text=sentence)
    return {show(rule.condition) for rule in widened(grammar, stage).rules}


def test_an_unread_promise_does_not_keep_chance_comparisons():
    assert "b <= n" in rules_at(0, ROWS + "It is guaranteed that b is one of the n towns.")
    assert not {"k <= n", "b <= n"} & rules_at(0, ROWS + "It is guaranteed that an answer exists.")


CONDITIONAL = """Input
The first line contains n and q. Each of the next q lines contains t and x.
Constraints
1 ≤ n, q ≤ 9
1 ≤ t ≤ 2
If t = 1, then 1 ≤ x ≤ n.
If t > 1, then 0 ≤ x ≤ 10^9."""


def test_a_bound_holds_only_under_its_condition():
    grammar = learnt(b"3 2\n1 2\n2 3\n", text=CONDITIONAL)
    rows = [[*map(int, text.split())] for text in inputs_at(0, grammar)]
    triples = [(n, *pair) for n, _, *r in rows for pair in zip(r[::2], r[1::2], strict=True)]
    assert not grammar.unread
    assert all(1 <= x <= n for n, t, x in triples if t == 1)
    assert {0, 10**9} <= {x for _, t, x in triples if t == 2}


def test_an_unnamed_value_that_never_repeats_is_the_first_of_its_row():
    grammar = learnt(b"2 3\n1 1\n3 1\n", text=ROWS + "No id appears more than once.")
    kept = {show(rule.condition): rule for rule in widened(grammar, -1).rules}
    assert is_guess(kept["distinct(a)"])


def test_a_value_that_an_unread_sentence_may_limit_widens_last():
    text = ROWS.replace("1 ≤ b ≤ 50", "b = 1 for a cat and b = 5 for a bee")
    assert "b <= 5" in rules_at(4, text)
    assert "b <= 5" not in rules_at(5, text)


def numbers_at(stage, grammar):
    return [list(map(int, text.split())) for text in inputs_at(stage, grammar)]


@pytest.mark.parametrize(("more", "most"), [("", 500), (" All are 32-bit numbers.", 10**9)])
def test_a_limit_that_was_only_seen_stays_within_the_statements_numbers(more, most):
    text = f"Input\nThe first line has n (1 ≤ n ≤ 500). The second line has n integers.{more}"
    grammar = learnt(b"3\n17 4 90\n", b"2\n8 8\n", text=text)
    assert max(max(numbers[1:]) for numbers in numbers_at(6, grammar)) == most


def test_a_guess_that_an_unread_sentence_hints_at_is_never_given_up():
    text = "Input\nThe first line has n (1 ≤ n ≤ 9). The second line has n integers a_i "
    text += "(1 ≤ a_i ≤ 9). It is guaranteed that {}."
    for promise, is_kept in (
        ("no seat is sold twice", True),
        ("the bus can leave", False),
        ("seats are free and may not be unique", False),
    ):
        grammar = learnt(b"4\n1 4 3 6\n", b"3\n5 2 4\n", text=text.format(promise))
        lists = [numbers[1:] for numbers in numbers_at(6, grammar)]
        assert all(len(set(values)) == len(values) for values in lists) == is_kept


def test_zero_is_tried_only_beside_another_zero():
    for first, least in ((b"0 5\n", 0), (b"3 5\n", 1)):
        assert min(second for _, second in numbers_at(6, learnt(first, b"7 2\n"))) == least


def test_fields_that_share_a_few_words_keep_to_them():
    grammar = learnt(b"red\nred\nred\n", b"green\nred\nred\n")
    assert {word for text in inputs_at(6, grammar) for word in text.split()} == {b"red", b"green"}
