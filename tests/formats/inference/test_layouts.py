"""Each usual shape of input is found from a few examples, and files are cut where cases begin."""

from itertools import accumulate
from random import Random

import pytest

from upsolve.formats.describing import describe
from upsolve.formats.grammar import Grammar, Opaque, walk
from upsolve.formats.inference import infer
from upsolve.formats.parsing import parse, parse_cases
from upsolve.formats.plans import Plan


def printed(*lines):
    words = ([line] if isinstance(line, str | int) else line for line in lines)
    return "".join(" ".join(map(str, line)) + "\n" for line in words).encode()


def numbers(rng, count):
    return [rng.randint(1, 9) for _ in range(count)]


def block(rng, height, width=2):
    return [numbers(rng, width) for _ in range(height)]


def counted(rng, width=2):
    height = rng.randint(1, 6)
    return [height, *block(rng, height, width)]


def words(rng, count, length, letters="abc"):
    return ["".join(rng.choices(letters, k=length)) for _ in range(count)]


def wrapped(values, width):
    return [values[at : at + width] for at in range(0, len(values), width)]


def listing(rng):
    return [count := rng.randint(1, 5), *numbers(rng, count)]


def layout(grammar):
    """The notation of the nodes, on one line."""
    lines = describe(Grammar(grammar.nodes)).partition("Constraints")[0].splitlines()[1:]
    return " / ".join(filter(None, (line.partition("#")[0].strip() for line in lines)))


WIDTHS = {1: 1, 2: 3, 3: 2, 4: 2, 5: 0, 6: 1, 7: 3}
SHAPES = {
    "X Y Z": lambda r, n, m: [numbers(r, 3)],
    "N A[N]": lambda r, n, m: [[n, *numbers(r, n)]],
    "X:real(1) N / A[N]": lambda r, n, m: [(m + 0.5, n), numbers(r, n)],
    "S:word N / A[N]": lambda r, n, m: [(*words(r, 1, 7), n), numbers(r, n)],
    "N / A[N - 1]": lambda r, n, m: [n, numbers(r, n - 1)],
    "N M / A[N * M]": lambda r, n, m: [(n, m), numbers(r, n * m)],
    "N M / N times: / A[M]": lambda r, n, m: [(n, m), *block(r, n, m)],
    "N / N times as i: / A[i]": lambda r, n, m: [n, *(numbers(r, i + 1) for i in range(n))],
    "N / N - 1 times as i: / A[N - i] / X": lambda r, n, m: [
        n,
        *(numbers(r, n - i) for i in range(1, n)),
        m,
    ],
    "N / A[N, 4 per line]": lambda r, n, m: [3 * n, *wrapped(numbers(r, 3 * n), 4)],
    'N / N times: / A[until "0"]': lambda r, n, m: [n, *([*listing(r)[1:], 0] for _ in range(n))],
    'until "0 0": / a b': lambda r, n, m: [*block(r, n), (0, 0)],
    "until end: / a b": lambda r, n, m: block(r, 5 * n + m),
    "X / A[until end]": lambda r, n, m: [sum(values := numbers(r, n)), values],
    "N M / A[N] / N - 1 times: / a b / M times: / c d e": lambda r, n, m: [
        (n, m),
        numbers(r, n),
        *block(r, n - 1),
        *block(r, m, 3),
    ],
    "N X / N times: / M / M times: / a b": lambda r, n, m: [
        (n, m),
        *(line for _ in range(n) for line in counted(r)),
    ],
    "N X / N times: / S:word": lambda r, n, m: [(n, m), *words(r, n, m, ".#")],
    "X / S:word": lambda r, n, m: [n + 2, "1" + words(r, 1, n + 1, "01")[0]],
    "N / N times: / a:real(3) b:real(3)": lambda r, n, m: [
        n,
        *([f"{r.uniform(-9, 9):.3f}" for _ in "xy"] for _ in range(n)),
    ],
    "S:text": lambda r, n, m: [words(r, n, m)],
    "9 times: / A[9]": lambda r, n, m: block(r, 9, 9),
    'N / N times: / one of t: / "pop": / "push": a': lambda r, n, m: [
        3 * n,
        *(r.choice(["pop", f"push {r.randint(1, 9)}"]) for _ in range(3 * n)),
    ],
    "N / N times: / one of t: / 1: a b / 2: M A[M]": lambda r, n, m: [
        3 * n,
        *(r.choice([[1, *numbers(r, 2)], [2, *listing(r)]]) for _ in range(3 * n)),
    ],
    "N / N times: / one of t: / 1: a / 2: b c d / 3: e f / 4: g h / 5: / 6: a2 / 7: b2 c2 d2": (
        lambda r, n, m: [
            9 * n,
            *([tag, *numbers(r, WIDTHS[tag])] for tag in r.choices(list(WIDTHS), k=9 * n)),
        ]
    ),
}


@pytest.mark.parametrize("expected", SHAPES)
def test_a_shape_is_found_from_three_examples(expected):
    rng = Random(1)
    inputs = [printed(*SHAPES[expected](rng, *sizes)) for sizes in ((3, 5), (6, 2), (4, 3))]
    assert layout(infer(inputs)) == expected


def names(rng, count):
    return [name.strip() or "z" for name in words(rng, count, 5, "abc ")]


CASES = {
    "one line": lambda r, n, m: [numbers(r, 3)],
    "a list of pairs": lambda r, n, m: counted(r),
    "a sum": lambda r, n, m: [(n, m), *block(r, n + m)],
    "counts in a block": lambda r, n, m: [n, *(line for _ in range(n) for line in counted(r))],
    "an empty list": lambda r, n, m: [n - 1, numbers(r, n - 1)],
    "all pairs": lambda r, n, m: [n, *block(r, n * (n - 1) // 2, 3)],
    "two lines an item": lambda r, n, m: [n, *(x for w in names(r, n) for x in (w, numbers(r, 2)))],
    "named groups": lambda r, n, m: [n, *(x for w in names(r, n) for x in (w, *counted(r)))],
    "three blocks": lambda r, n, m: [*counted(r), *counted(r, 3), *counted(r, 1)],
    "counts on separate lines": lambda r, n, m: [n, m, *block(r, n), *block(r, m, 3)],
    "a block and then more": lambda r, n, m: [(7, n), *block(r, n), numbers(r, 4), *counted(r)],
    "a board and moves": lambda r, n, m: [*block(r, 8, 8), *counted(r)],
    "a blank line after": lambda r, n, m: [*counted(r), ""],
    "a blank line before": lambda r, n, m: ["", *counted(r)],
    "an end mark in each": lambda r, n, m: [n, *block(r, m), (0, 0)],
    "a line that nothing explains": lambda r, n, m: [(n, m), numbers(r, r.randint(1, 9))],
}
FRAMES = {  # Each gives the lines before the cases, and those after them.
    "counted": lambda count: ([count], []),
    "to the end": lambda count: ([], []),
    "ended by 0": lambda count: ([], [0]),
    "a preamble": lambda count: ([(5, 2, count), "abcde", "bcdef"], []),
    "a count after the preamble": lambda count: ([2, "ab", "cd", count], []),
}


def assert_split(case, frame, label):
    rng, inputs, answers = Random(case + frame), [], []
    for count in (3, 20):
        cases = [CASES[case](rng, rng.randint(1, 6), rng.randint(1, 6)) for _ in range(count)]
        before, after = FRAMES[frame](count)
        inputs.append(printed(*before, *(line for lines in cases for line in lines), *after))
        answers.append("".join(map(label.format, range(1, count + 1))).encode())
    _, starts = parse_cases(Plan(infer(inputs, answers)), inputs[-1])
    assert starts == list(accumulate(map(len, cases), initial=len(before)))


@pytest.mark.parametrize("case", CASES)
def test_each_kind_of_case_is_cut_out(case):
    assert_split(case, "counted", "Case #{}: 1\n")


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize("case", ["one line", "a list of pairs"])
def test_cases_are_found_in_each_frame(case, frame):
    assert_split(case, frame, "Case {}: 1\n")


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize("case", ["one line", "a list of pairs"])
def test_cases_are_found_from_answers_with_no_labels(case, frame):
    assert_split(case, frame, "1\n")


@pytest.mark.parametrize(
    ("inputs", "answers"),
    [
        ([b"3\n1\n2\n3\n", b"2\n1\n2\n"], [b"1\n2\n3\n4\n5\n", b"1\n2\n"]),
        ([b"3\n1 2\n2 5\n3 3\n", b"2\n1 1\n2 7\n"], [b"9\n", b"8\n"]),
        ([b"3\n1 2\n2 5\n3 3\n", b"2\n1 1\n2 7\n"], [None, None]),
        ([b"3 2\n4 5 6\n1 2\n2 3\n", b"2 3\n7 1\n1 1\n1 2\n2 2\n"], [b"9\n11\n", b"7\n8\n"]),
    ],
)
def test_items_and_queries_are_not_cases(inputs, answers):
    assert parse_cases(Plan(infer(inputs, answers)), inputs[0])[1] == []


@pytest.mark.parametrize(
    ("samples", "expected"),
    [
        (["18/2 8 8"], "X / A[until end]"),
        (["17/7 8 3 2 2/1 7 9 5 1/4 9 9 6 5/3 2"], "N / A[N, 5 per line]"),
        (["2/al bo/cy do/1 2", "2/al bo/cy do/2 1"], "N / N times: / S:word W:word / A[N]"),
        (
            ["5 2/8 6 4 3 2/1 2/2 3/3 4/4 5/15 1 5/15 2 5"],
            "N M / A[N] / N - 1 times: / a b / M times: / c d e",
        ),
    ],
)
def test_small_samples_that_fit_many_layouts_get_the_plain_one(samples, expected):
    assert layout(infer([sample.replace("/", "\n").encode() for sample in samples])) == expected


def test_a_list_whose_count_is_not_understood_is_opaque():
    inputs = [printed((n, m), range(n * n * m + 11)) for n, m in ((2, 3), (5, 2), (3, 7), (4, 4))]
    assert any(isinstance(node, Opaque) for node in walk(infer(inputs).nodes))


def test_a_rare_kind_of_line_in_a_long_file_is_found():
    queries = [(1, 5, 7), (2, 4)] * 3000
    queries[2345] = (3, 1, 2, 3)
    data = printed(len(queries), *queries)
    assert parse(Plan(infer([data])), data).values("t").count(3) == 1


def test_line_ends_and_other_bytes_do_not_change_the_layout():
    assert layout(infer([b"2\r\n\xe9 1 \r\n\xff 5", b"3\na 1\nb 2\nc 3\n\n\n"])) == (
        "N / N times: / S:word a"
    )


@pytest.mark.parametrize("inputs", [[], [b""], [b" \n\n"]])
def test_nothing_is_learnt_from_nothing(inputs):
    assert infer(inputs) is None


@pytest.mark.parametrize("seed", range(12))
def test_any_input_is_parsed_by_its_own_grammar(seed):
    rng = Random(seed)
    pieces = [b"0", b"1", b"2", b"3", b"-1", b"007", b"1.5", b"ab", b"\xff", b"+", b"\n", b"\n"]
    inputs = [b"1 " + b" ".join(rng.choices(pieces, k=rng.randint(1, 12))) for _ in range(2)]
    plan = Plan(infer(inputs))
    for data in inputs:
        assert parse(plan, data).text().split() == data.split()


def test_two_lists_of_three_are_not_taken_for_rows():
    samples = [b"3 2\n50 85 250\n10 15 25\n", b"3 6\n50 85 250\n10 15 25\n"]
    assert layout(infer(samples)) == "N X / A[N] / B[N]"


def test_small_trees_with_values_are_found_in_one_sample():
    sample = printed(2, 4, [3, 1, 4, 2], [1, 2], [1, 3], [3, 4], 3, [5, -2, 7], [1, 2], [2, 3])
    found = layout(infer([sample], [b"9\n10\n"])).replace(" as k", "")
    assert found == "T / T cases: / N / A[N] / N - 1 times: / a b"
