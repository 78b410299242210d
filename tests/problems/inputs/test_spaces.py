"""From a failing file to a small one, with whatever the problem offers."""

from itertools import accumulate
from random import Random

from tests.problems.inputs.classics import printed, rows
from tests.problems.inputs.fakes import Functions, call, shrink


def stored(solve, *inputs):
    return [(text.encode(), call(solve, text.encode())) for text in inputs]


def arrays(*cases):
    return printed(len(cases), *(line for case in cases for line in (len(case), case)))


def labelled(answers):
    return "\n".join(f"Case #{number}: {answer}" for number, answer in enumerate(answers, 1))


def largest(text):
    return labelled(map(max, rows(text)[2::2]))


def largest_from_zero(text):
    return labelled(max(0, *case) for case in rows(text)[2::2])


def test_the_smallest_failing_case_is_cut_out_with_its_official_answer():
    tests = stored(largest, arrays([1, 2], [-5, -6, -7], [3], [-4, -2], [9, 9, 9]))
    test, _ = shrink(Functions(tests), largest_from_zero)
    assert (test.input, test.answer) == (b"1\n2\n-4 -2\n", b"Case #1: -2\n")


def test_another_file_lends_a_case_unless_its_numbers_are_larger():
    failing = arrays([1, 2], [-5, -6, -7, -8, -9], [3], [4, 4, 4])
    for other, wanted in (([-3], b"1\n1\n-3\n"), ([-300], b"1\n5\n-5 -6 -7 -8 -9\n")):
        test, _ = shrink(Functions(stored(largest, arrays([1], other), failing)), largest_from_zero)
        assert test.input == wanted


def test_stale_state_keeps_the_earlier_case():
    def stale(text):
        return labelled(accumulate(map(max, rows(text)[2::2]), max))

    test, _ = shrink(Functions(stored(largest, arrays([1], [2, 1], [7], [8, 8], [3]))), stale)
    assert test.case_count == 2
    assert test.answer == call(largest, test.input)


def each_line(solve):
    return lambda text: printed(*solve([value for [value] in rows(text)[1:]]))


def test_lines_with_no_labels_are_cut_apart_if_the_program_treats_them_apart():
    squares = each_line(lambda values: [value**2 for value in values])
    tests = stored(squares, printed(2, 3, 4), printed(5, 8, 300, 5, 200, 7))
    test, _ = shrink(Functions(tests), each_line(lambda values: [v**2 % 1000 for v in values]))
    assert (test.input, test.answer.split()) == (b"1\n200\n", [b"40000"])


def test_lines_that_depend_on_each_other_are_never_cut_apart():
    tests = stored(each_line(accumulate), printed(2, 3, 4), printed(5, 8, 300, 5, 900, 7))
    overflows = each_line(lambda values: [total % 1000 for total in accumulate(values)])
    test, space = shrink(Functions(tests), overflows)
    assert test.input == tests[1][0]
    assert "depend on each other" in space.note
    forgets = each_line(list)
    assert shrink(Functions(tests), forgets)[0].input == tests[0][0]


def test_a_reference_shrinks_lines_that_depend_on_each_other():
    right = each_line(accumulate)
    source = Functions(stored(right, printed(2, 3, 1), printed(5, 8, 300, 5, 900, 7)), right)
    assert shrink(source, each_line(list))[0].input in (b"2\n1\n1\n", b"2\n1\n2\n")


def test_queries_on_one_array_are_cut_out_with_the_array():
    def look_up(text, shift=0):
        _, values, _, *asked = rows(text)
        return printed(*(values[i - 1] + (shift if i == 4 else 0) for [i] in asked))

    inputs = printed(2, (5, 6), 3, 1, 2, 2), printed(4, (9, 8, 7, 6), 5, 2, 1, 4, 3, 1)
    test, _ = shrink(Functions(stored(look_up, *inputs)), lambda text: look_up(text, 1))
    assert test.input == b"4\n9 8 7 6\n1\n4\n"


def test_a_validator_allows_what_no_test_shows():
    def is_valid(text):
        [n], values = rows(text)
        return n == len(values) >= 3 and min(values) >= 2

    rng = Random(1)
    inputs = [printed(n, sorted(rng.sample(range(500, 999), n))) for n in (20, 30, 40)]
    source = Functions(
        stored(lambda t: sum(rows(t)[1]), *inputs), lambda t: sum(rows(t)[1]), is_valid
    )
    test, _ = shrink(source, lambda text: sum(rows(text)[1][1:]))
    assert test.input == b"3\n2 2 2\n"


def test_nothing_is_changed_inside_a_case_that_is_not_understood():
    inputs = [printed(n, *[7] * (5 * n + 3)) for n in (2, 3, 4)]
    source = Functions(stored(len, *inputs), len)
    test, space = shrink(source, lambda text: 0)
    assert test.input == inputs[0].encode()
    assert "not understood" in space.note
