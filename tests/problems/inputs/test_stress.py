"""Stress tests, `format`, `gen` and `validate` on a folder, as a user meets them."""

import json
from functools import partial
from itertools import combinations
from random import Random

import pytest
from click.testing import CliRunner

from tests.formats.catalogue import are_queries, is_convex, rows_of
from tests.problems.folders.making import opened, write
from tests.problems.inputs.classics import printed, rows
from tests.support import ROOT
from upsolve import InputError, judging
from upsolve.cli import transcript
from upsolve.cli.group import upsolve
from upsolve.problems.interface import Dropped
from upsolve.problems.saving import read_saved

QUERIES = r"""# Range Raises
Keep an array of $n$ integers under $q$ queries: `1 a b u` adds $u$ to each value in $[a,b]$;
`2 a b` prints the sum of $[a,b]$.
## Input
The first line has $n$ and $q$, the second $x_1,\dots,x_n$, and then come $q$ queries.
## Constraints
- $1 \le n, q \le 2 \cdot 10^5$
- $1 \le x_i, u \le 10^6$
- $1 \le a \le b \le n$
## Sample Input 1
```
6 3
2 3 1 1 5 3
2 3 5
1 2 4 2
2 3 5
```
## Sample Output 1
```
7
11
```
"""
ISLAND = r"""# Island Shore
## Input
A line with $n$; $n$ lines with vertices $x_i, y_i$; a line with the boat's $x, y$.
## Constraints
$3 \le n \le 1000$; all coordinates are integers with $|x|, |y| \le 10^4$. The vertices are given in
counter-clockwise order and form a strictly convex polygon. The boat is strictly outside it.
"""
LIST = "Input\n  N\n  A[N]\nConstraints\n  1 <= N <= 50\n  1 <= A <= 10^9\n"
# No result may depend on how busy the machine is.
stress = partial(judging.stress, seed=1, seconds=300, shrink_seconds=300)
SAMPLE = {"1.in": "3\n4 1 2\n", "1.ans": "7\n"}


def raises(text, is_wrong=False):
    """The wrong one forgets all but the last raise."""
    _, first, *queries = rows(text)
    now, sums = first, []
    for kind, a, b, *u in queries:
        if kind == 1:
            now = [x + u[0] * (a <= i <= b) for i, x in enumerate(first if is_wrong else now, 1)]
        else:
            sums.append(sum(now[a - 1 : b]))
    return printed(*sums)


def forgetful(text):
    return raises(text, is_wrong=True)


def random_queries(seed, n=12):
    rng = Random(seed)
    n, q = rng.randint(n // 2, n), rng.randint(n // 2, n)
    ranges = [sorted(rng.choices(range(1, n + 1), k=2)) for _ in range(q)]
    queries = [rng.choice([(1, *each, rng.randint(1, 99)), (2, *each)]) for each in ranges]
    return printed((n, q), rng.choices(range(1, 100), k=n), *queries)


def total(text):
    return printed(sum(rows(text)[1]))


def random_list(seed):
    return printed(9, Random(seed).sample(range(1, 99), 9))


def run(name, *words, input=None):
    return CliRunner().invoke(upsolve.get_command(None, name), [*map(str, words)], input=input)


def test_typed_queries_stay_legal_with_a_generator_and_with_a_statement_alone(tmp_path):
    write(tmp_path, {"statement.md": QUERIES})
    for folder, gen, basis in ((None, random_queries, "generator"), (tmp_path, None, "statement")):
        found = stress(folder, forgetful, gen=gen, reference=raises).counterexample
        assert are_queries(rows_of(found.input.encode()))
        assert (found.basis, len(found.input) < 50) == (basis, True)
        assert bool(found.assumptions) == (found.original is not None) == (basis == "generator")
        assert found.difference.is_wrong


def test_a_long_failing_test_ends_as_a_few_legal_lines(tmp_path):
    text = random_queries(1, n=600)
    write(tmp_path, {"statement.md": QUERIES, "1.in": text, "1.ans": raises(text)})
    found = judging.judge(tmp_path, forgetful, reference=raises, shrink_seconds=300).counterexample
    assert are_queries(rows_of(found.input.encode()))
    assert len(found.input) < 50


def test_a_polygon_stays_convex_and_the_rule_that_was_not_understood_is_named(tmp_path):
    def island(seed):
        xs = sorted(Random(seed).sample(range(-9, 10), 6))
        return printed(6, *((x, x * x) for x in xs), (seed % 7, -5))

    program = write(tmp_path, {"statement.md": ISLAND, "wrong.py": "print(0)"}) / "wrong.py"
    judgement = stress(None, program, gen=island, reference=lambda _: "1")
    found = judgement.counterexample
    _, *corners, boat = rows(found.input)
    assert len(corners) == 3
    assert is_convex(corners)
    assert boat[1] == -5
    assert any("strictly outside" in each for each in found.assumptions)
    assert found.original == island(1)
    assert found.structures


def test_another_problems_statement_beside_the_program_is_left_alone(tmp_path):
    program = write(tmp_path, {"statement.md": QUERIES, "wrong.py": "print(0)"}) / "wrong.py"
    judgement = stress(None, program, gen=random_list, reference=total)
    assert "statement" not in " ".join([*judgement.notes, *judgement.counterexample.assumptions])


def pair_sum(text, default, order=sorted):
    (_, wanted), items = rows(text)
    pairs = (pair for pair in combinations(order(items), 2) if sum(pair) == wanted)
    return printed(next(pairs, [default])[0])


def test_a_shrunk_case_keeps_an_answer_where_one_always_exists():
    def make(seed):
        items = Random(seed).sample(range(1, 99), 9)
        return printed((9, items[2] + items[6]), items)

    right, wrong = (lambda text: pair_sum(text, 0)), (lambda text: pair_sum(text, -1, list))
    found = stress(None, wrong, gen=make, reference=right).counterexample
    assert found.shrunk
    assert pair_sum(found.input, None) == found.expected


def test_a_program_that_passes_the_original_is_not_failed_by_its_doubtful_shrink(tmp_path):
    found = stress(None, lambda _: "0", gen=random_list, reference=total).counterexample
    found.save(tmp_path)
    judgement = judging.judge(tmp_path, lambda text: total(text) if text[0] == "9" else "0")
    assert judgement.ok
    assert {read_saved(path)[0].basis for path in tmp_path.glob("*.in")} == {"generator"}
    assert any("may be illegal" in note for note in judgement.notes)
    again = judging.judge(tmp_path, lambda _: "0").counterexample
    assert (again.basis, again.assumptions) == ("generator", found.assumptions)


def test_a_crash_is_found_and_shrunk_with_no_reference(tmp_path):
    program = write(tmp_path, {"a.py": "assert int(input().split()[0]) < 90"}) / "a.py"
    judgement = stress(None, program, gen=lambda s: printed((s * 23 % 100, 50 + s)))
    assert judgement.verdict == "RTE"
    assert judgement.counterexample.input.split()[0] == "90"


def test_a_checker_alone_judges(tmp_path):
    def checker(input, output, answer):
        return output.split() == total(input).split()

    folder = write(tmp_path, {"format.txt": LIST, **SAMPLE})
    judgement = stress(folder, lambda t: total(t)[:5], checker=checker, shrink=False)
    assert judgement.verdict == "WA"


@pytest.mark.parametrize("gen", [None, random_list])
@pytest.mark.parametrize(
    "is_hit", [lambda a: len(a) == 1, lambda a: len(a) > 2 > len(set(a)), lambda a: 10**9 in a]
)
def test_the_edges_are_tried_with_a_generator_or_without(tmp_path, gen, is_hit):
    def wrong(text):
        return "0" if is_hit(rows(text)[1]) else total(text)

    folder = write(tmp_path, {"format.txt": LIST, **SAMPLE})
    options = {"gen": gen, "reference": total, "shrink": False}
    found = stress(folder, wrong, **options).counterexample
    assert (found.basis, found.assumptions) == ("format", ())


def test_a_run_that_finds_nothing_says_what_it_covered(tmp_path):
    write(tmp_path, {"format.txt": "N\nA[N]\nConstraints\n1 <= N <= 2\n3 <= A <= 4\n"})
    judgement = stress(tmp_path, total, reference=total)
    assert json.loads(json.dumps(judgement.as_json()))["covered"] == {"N": [1, 2], "A": [3, 4]}
    assert "N from 1 to 2 and A from 3 to 4" in transcript.write(judgement)


def test_the_samples_are_run_first(tmp_path):
    folder = write(tmp_path, {"format.txt": LIST, **SAMPLE})
    found = stress(folder, lambda _: "0", reference=total, shrink=False).counterexample
    assert (found.basis, found.input) == ("official", SAMPLE["1.in"])


def test_an_input_on_which_two_references_disagree_is_dropped(tmp_path):
    def odd(text):
        return "0" if text[0] == "1" else total(text)

    write(tmp_path, {"format.txt": "N\nA[N]\nConstraints\n1 <= N <= 2\n3 <= A <= 4\n"})
    judgement = stress(tmp_path, odd, references=[total, odd])
    assert judgement.ok
    assert judgement.covered["N"] == (2, 2)


def test_a_brute_force_is_not_asked_again_about_numbers_that_were_too_large(tmp_path):
    brute = "a, b = map(int, input().split())\nwhile a > 10**7: pass\nprint(a + b)"
    with opened(write(tmp_path, {"brute.py": brute, "1.in": "1 2\n", "1.ans": "3\n"})) as problem:
        new = partial(problem.source("large").new, standing=lambda: None)
        assert new(b"1 9000000000\n").answer == b"9000000001\n"
        with pytest.raises(Dropped, match="failed on a new input"):
            new(b"50000000 9000000000\n")
        with pytest.raises(Dropped, match="too slow for large numbers"):
            new(b"700000000 1\n")
        assert new(b"2000000 9000000000\n").answer == b"9002000000\n"


def test_the_hidden_input_of_an_interactive_problem_shrinks():
    judgement = stress(None, ROOT / "examples/guess/main.py")
    assert judgement.counterexample.input == "2 2\n"


def test_a_generator_that_was_found_by_its_name_must_fit_the_samples(tmp_path):
    for line, is_used in (("'2\\n5', sys.argv[1]", True), ("'a b c'", False)):
        with opened(write(tmp_path, {"gen.py": f"import sys; print({line})", **SAMPLE})) as problem:
            assert bool(problem.generator) == is_used
            assert any("not used" in note for note in problem.notes) != is_used


def test_secret_tests_are_added_only_if_they_are_known_to_be_legal(tmp_path):
    for files, count in ((SAMPLE, 1), ({"format.txt": LIST}, 21)):
        with opened(write(tmp_path, files), reference=total, seed=5) as problem:
            assert len(problem.groups()[-1].tests) == count


def test_no_secret_test_rests_on_the_statement_alone(tmp_path):
    folder = write(tmp_path, {"statement.md": QUERIES})
    with opened(folder, reference=raises, gen=random_queries, seed=5) as problem:
        assert {test.standing.basis for test in problem.groups()[-1].tests[1:]} == {"generator"}


def test_the_printed_format_can_be_corrected_and_then_overrides_the_rest(tmp_path):
    folder = write(tmp_path, {"statement.md": QUERIES})
    assert run("format", folder, "-o", folder / "format.txt").exit_code == 0
    assert run("format", folder, "-o", folder / "format.txt").exit_code != 0
    text = (folder / "format.txt").read_text()
    assert "from the statement" in text
    write(folder, {"format.txt": text.replace("1 <= n <= 2*10^5", "6 <= n <= 6")})
    assert run("gen", folder, "--seed", 3).stdout.startswith("6 ")
    assert run("validate", folder, input="1 1\n5\n2 1 1\n").exit_code == 1
    write(folder, {"format.txt": text.replace("1 <= n <= 2*10^5", "7 <= n")})
    with pytest.raises(InputError, match="line 9: sample 1: it breaks `7 <= n`"):
        stress(folder, raises, reference=raises)


def test_gen_writes_a_folder_of_tests_with_answers(tmp_path):
    folder = write(tmp_path / "p", {"format.txt": LIST, "brute.py": "print(input())"})
    assert run("gen", folder, "--out", tmp_path / "out", "--count", 4).exit_code == 0
    assert judging.judge(tmp_path / "out", ["head", "-n", "1"]).sets[0].cases == 4
