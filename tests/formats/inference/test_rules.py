"""Rules that the examples show are learnt, and those that they cannot show are not."""

from random import Random

import pytest

from tests.formats.inference.test_layouts import layout, printed, words
from upsolve.formats.describing import show
from upsolve.formats.generation import generate
from upsolve.formats.grammar import Source
from upsolve.formats.inference import infer, learn_rules
from upsolve.formats.notation import read_notation
from upsolve.formats.plans import Plan
from upsolve.formats.validation import validate


def sure(rules):
    return {show(rule.condition) for rule in rules if rule.source is Source.SAMPLES}


def assumed(rules):
    return {show(rule.condition) for rule in rules if rule.source is Source.ASSUMED}


def tree(rng, n, first=1):
    names = rng.sample(range(first, first + n), n)
    return rng.sample([(names[rng.randrange(i)], names[i]) for i in range(1, n)], n - 1)


def graph(rng, n):
    edges = {frozenset(edge): edge for edge in tree(rng, n)}
    while len(edges) < n + n // 2:
        edge = rng.sample(range(1, n + 1), 2)
        edges[frozenset(edge)] = edge
    return [(n, len(edges)), *edges.values()]


def maze(rng, n):
    cells = "".join(rng.sample(["S", *rng.choices("..#", k=7 * n - 1)], 7 * n))
    return [(7, n), *(cells[at : at + n] for at in range(0, 7 * n, n))]


def brackets(rng, n):
    text = ""
    for _ in range(n):
        at = rng.randint(0, len(text))
        text = f"{text[:at]}(){text[at:]}"
    return [text]


def distances(rng, n):
    half = [rng.choices(range(1, 99), k=n) for _ in range(n)]
    return [n, *([half[min(i, j)][max(i, j)] * (i != j) for j in range(n)] for i in range(n))]


def polygon_and_point(rng, n):
    xs = sorted(rng.sample(range(-30, 30), n))
    xs = xs[2:] + xs[:2]
    return [n, *((x, x * x) for x in xs), rng.choices(range(-900, 900), k=2)]


def queries(rng, n):
    updates = [(1, rng.randint(1, n), rng.randint(1, 10**9)) for _ in range(9)]
    sums = [(2, *sorted(rng.choices(range(1, n + 1), k=2))) for _ in range(n)]
    return [(n, n + 9), rng.sample(range(10**9), n), *rng.sample(updates + sums, n + 9)]


PROBLEMS = {  # Each has rules that must be sure, and rules that must not be there at all.
    "intervals": (
        lambda r, n: [n, *(sorted(r.sample(range(10**9), 2)) for _ in range(n))],
        {"a <= b"},
        {"a <= N", "distinct(a)", "nondecreasing(a)"},
    ),
    "permutation": (lambda r, n: [n, r.sample(range(1, n + 1), n)], {"permutation(A)"}, set()),
    "sorted": (
        lambda r, n: [(n, r.randint(1, n)), sorted(r.choices(range(-9, 9), k=n))],
        {"nondecreasing(A)", "X <= N"},
        {"increasing(A)", "distinct(A)"},
    ),
    "tree": (lambda r, n: [n, *tree(r, n)], {"tree(N, a, b)", "1 <= a", "b <= N"}, {"a <= b"}),
    "tree from 0": (lambda r, n: [n, *tree(r, n, 0)], {"tree(N, a, b)", "0 <= a", "b < N"}, set()),
    "parents": (
        lambda r, n: [n, [r.randint(1, i) for i in range(1, n)]],
        {"tree(N, A)", "A <= i"},
        {"distinct(A)"},
    ),
    "graph": (graph, {"simple(X, a, b)", "connected(X, a, b)", "a <= X"}, {"a <= N"}),
    "graph and ends": (
        lambda r, n: [*graph(r, n), r.sample(range(1, n + 1), 2)],
        {"simple(X, a, b)", "connected(X, a, b)", "Y <= X", "Z <= X"},
        set(),
    ),
    "maze": (maze, {"len(S) = X", 'sum(count(S, "S")) = 1', 'letters(S, "#.S")'}, set()),
    "brackets": (brackets, {"brackets(S)"}, set()),
    "distances": (distances, {"symmetric(A)", "i != j or A = 0"}, {"distinct(A)"}),
    "polygon": (polygon_and_point, {"convex(a, b)"}, {"clockwise(a, b)"}),
    "queries": (queries, {"a <= N", "c <= d", "d <= N"}, {"b <= N", "c < d"}),
    "flags": (lambda r, n: [n, r.choices((0, 1), k=n)], {"A in {0, 1}"}, set()),
    "a sum": (lambda r, n: [(n, sum(a := r.sample(range(99), n))), a], {"sum(A) = X"}, set()),
    "names": (
        lambda r, n: [n, *(kids := words(r, n, 5)), 3, *(r.sample(kids, 2) for _ in range(3))],
        {"among(W, values(S))", "among(R, values(S))"},
        set(),
    ),
    "free values": (
        lambda r, n: [n, r.choices(range(1, 100), k=n)],
        set(),
        {"A <= N", "distinct(A)", "nondecreasing(A)", "A % 2 = 0", "prime(A)"},
    ),
}


@pytest.mark.parametrize("problem", PROBLEMS)
def test_the_rules_of_a_usual_problem_are_learnt_and_can_be_kept(problem):
    make, wanted, unwanted = PROBLEMS[problem]
    rng = Random(2)
    inputs = [printed(*make(rng, n)) for n in (6, 7, 9, 10, 12, 13, 15, 16)]
    grammar = infer(inputs)
    assert wanted <= sure(grammar.rules)
    assert not unwanted & (sure(grammar.rules) | assumed(grammar.rules))
    plan = Plan(grammar)
    for data in [*inputs, generate(plan, rng, 12).text()]:
        validate(plan, data)


def test_a_rule_that_two_samples_could_keep_by_chance_is_only_assumed():
    grammar = infer([b"4 2\n10 30 45 71\n", b"3 1\n55 60 92\n"])
    assert {"X <= N", "nondecreasing(A)"} <= assumed(grammar.rules)
    assert sure(grammar.rules) == {"3 <= N", "N <= 4", "1 <= X", "X <= 2", "10 <= A", "A <= 92"}


@pytest.mark.parametrize(
    ("samples", "rule", "least_weight"),
    [
        (["10 7"], "Y <= X", 2.5),
        (["27", "3"], "X % 2 = 1", 0.5),
        (["5/0 1 0 1 1", "4/1 0 1 0"], "A in {0, 1}", 2.5),
        (["3 3/4 7 9/1 2/2 3/1 1"], "N = X", 2.5),
        (["3/1 C/1 D/4 C", "2/7 H/2 C"], "distinct(a, S)", 0),
        (["3/9 2 5", "3/7 12 1"], "distinct(A)", 0),
    ],
)
def test_a_usual_rule_is_assumed_from_little_evidence(samples, rule, least_weight):
    rules = infer([sample.replace("/", "\n").encode() for sample in samples]).rules
    weights = {show(r.condition): r.weight for r in rules if r.source is Source.ASSUMED}
    assert weights[rule] >= least_weight


def test_one_late_value_refutes_a_rule():
    values = [*range(5000), 7]
    rules = infer([printed(len(values), values)]).rules
    assert not {"nondecreasing(A)", "distinct(A)"} & (sure(rules) | assumed(rules))


@pytest.mark.parametrize(
    ("words", "rule"),
    [
        (["abba", "baab", "aab"], 'letters(S, "ab")'),
        (["a-z", "za"], 'letters(S, "-az")'),
        (["a1", "h8"], 'S in {"a1", "a8", "h1", "h8"}'),
    ],
)
def test_words_keep_to_the_letters_and_the_pattern_seen(words, rule):
    assert rule in sure(infer([printed(word) for word in words]).rules)


def test_rules_are_learnt_for_a_given_layout_from_the_inputs_that_fit_it():
    nodes = read_notation("Input\n  n\n  p[n]\n  big\n").nodes
    inputs = [printed(6, (3, 1, 2, 6, 5, 4), 10**400), printed(5, (5, 3, 4, 1, 2), 7), b"junk\n"]
    assert {"permutation(p)", "5 <= n", "7 <= big"} <= sure(learn_rules(nodes, inputs))


def test_a_line_of_its_own_is_put_after_the_block_if_that_explains_more():
    inputs = [printed(*polygon_and_point(Random(n), n)) for n in (5, 6, 8)]
    assert layout(infer(inputs)) == "N / N times: / a b / X Y"
