"""Points in each version of the format. The expected values are worked from the specification."""

import re
import subprocess
from random import Random

import pytest

from tests.problems.folders.making import MODERN, judge, pairs, write
from tests.problems.packages.random_packages import fails, points, random_package, read
from tests.support import tool
from upsolve.core.errors import InputError
from upsolve.problems.interface import Outcome

LEGACY = "type: scoring\n"
DRAFT = LEGACY + "problem_format_version: 2023-07-draft\n"
CURRENT = LEGACY + MODERN
FLAT = "secret/1 secret/2 secret/3 secret/4"
GROUPS = "sample/0 secret/a/1 secret/a/2 secret/b/3 secret/b/4"
NESTED = "sample/0 secret/a/x/1 secret/a/y/2 secret/b/3 secret/c/4"
A_AND_B = {"secret/a": "accept_score: 30\ngrader_flags: min", "secret/b": "accept_score: 35"}
OLYMPIAD = A_AND_B | {
    "": "on_reject: continue\ngrader_flags: ignore_sample",
    "secret": "grader_flags: accept_if_any_accepted",
    "secret/b": "accept_score: 70\ngrader_flags: min",
}
LENIENT = "on_reject: continue\ngrader_flags: always_accept"


def scored(folder, problem, tests, settings):
    name = "test_group.yaml" if MODERN in problem else "testdata.yaml"
    files = {f"data/{group}/{name}": text for group, text in settings.items()}
    tests = pairs(*(f"data/{test}" for test in tests.split()))
    return read(write(folder, {"problem.yaml": problem, **tests, **files}))


@pytest.mark.parametrize(
    ("problem", "tests", "settings", "by_failures"),
    [
        (LEGACY, FLAT, {"": LENIENT + "\naccept_score: 25"}, {"": 100, "4": 75, "1 2": 50}),
        (LEGACY, FLAT, {"": LENIENT + " avg\naccept_score: 8\nreject_score: 4"}, {"": 8, "2": 7}),
        (LEGACY, FLAT, {"": LENIENT + " first_error"}, {"": 4, "4": 0}),
        (LEGACY, FLAT, {"": "grader_flags: always_accept"}, {"": 4, "3": 2}),
        (LEGACY, "secret/10 secret/9", {"": "grader_flags: always_accept"}, {"10": 0, "9": 1}),
        (LEGACY, GROUPS, OLYMPIAD, {"": 100, "0": 100, "1": 70, "4": 30, "2 3": 0}),
        (LEGACY, GROUPS, OLYMPIAD | {"": "grader_flags: ignore_sample"}, {"0": 0, "1": 0, "3": 30}),
        (LEGACY, GROUPS, A_AND_B | {"": LENIENT + " max"}, {"": 35, "3 4": 30, "1 3 4": 1}),
        (
            LEGACY + "grading: {on_reject: grade, accept_score: 5}",
            FLAT,
            {"": "grader_flags: always_accept\naccept_score: 9"},
            {"": 20, "1": 15},
        ),
        (DRAFT, GROUPS, OLYMPIAD, {"": 100, "1": 70}),
        (LEGACY, GROUPS, {"secret/a": "max_score: 30", "secret/b": "max_score: 70"}, {"1": 70}),
        (DRAFT, GROUPS, {}, {"": 100, "0": 100, "1": 50}),
        (
            DRAFT,
            NESTED,
            {
                "secret/a": "scoring: {score: 60, aggregation: sum}",
                "secret/a/x": "scoring: {score: 10}",
                "secret/c": "scoring: {require_pass: secret/a/y/2}",
            },
            {"": 100, "1": 90, "2": 30, "3": 80},
        ),
        (CURRENT, FLAT, {}, {"": 100, "1": 75}),
        (CURRENT, GROUPS, {}, {"": 100, "0": 100, "1": 75}),
        (CURRENT, GROUPS, {"secret": "score_aggregation: pass-fail"}, {"": 100, "4": 0}),
        (CURRENT, GROUPS, {"secret": "require_pass: sample"}, {"0": 0, "1": 75}),
        (
            CURRENT,
            GROUPS,
            {"secret/a": "max_score: 30", "secret/b": "max_score: 70\nscore_aggregation: sum"},
            {"": 100, "1": 70, "3": 65},
        ),
        (
            CURRENT,
            NESTED,
            {
                "secret/a": "max_score: 0",
                "secret/b": "max_score: 30\nrequire_pass: [secret/a]",
                "secret/c": "max_score: 70\nrequire_pass: secret/b",
            },
            {"": 100, "0": 100, "2": 0, "3": 0, "4": 30},
        ),
    ],
)
def test_points(tmp_path, problem, tests, settings, by_failures):
    contents = scored(tmp_path, problem, tests, settings)
    for skips in True, False:
        found = {s: sum(points(contents, fails(*s.split()), skips).values()) for s in by_failures}
        assert found == by_failures
    assert points(contents, fails()) == {each.name: each.points for each in contents.sets}


@pytest.mark.parametrize(
    ("problem", "settings", "given", "expected", "most"),
    [
        (CURRENT, "", {"multiplier": 0.1}, 10, 100),
        (CURRENT, "", {"score": 10}, 40, 100),
        (CURRENT, "score_aggregation: min", {"score": 10}, 10, 100),
        (CURRENT, "max_score: unbounded", {"score": 500}, 2000, 0),
        (DRAFT, "accept_score: 25", {"score": 10}, 40, 100),
        (LEGACY + "validation: custom score", "range: 0 100", {"score": 2.5}, 10, 100),
        (LEGACY + "validation: custom score", "range: 0 100", {"score": 30}, 100, 100),
    ],
)
def test_a_validators_score(tmp_path, problem, settings, given, expected, most):
    write(tmp_path, {"output_validator/v.py": ""})
    contents = scored(tmp_path, problem, FLAT, {"secret": settings})
    assert points(contents, fails(**given)) == {"secret": expected}
    assert (contents.sets[0].points, contents.notes) == (most, [])


@pytest.mark.parametrize(
    ("settings", "given", "message"),
    [
        ("", {"score": 26}, "gives 26 points, but the test is worth 0 to 25"),
        ("", {"multiplier": -1}, "gives -25 points"),
        ("", {"score": float("nan")}, "gives nan points"),
        ("", {"score": 1, "multiplier": 1}, "needs a score alone"),
        ("score_aggregation: pass-fail", {"multiplier": 0.5}, "worth all or 0"),
        ("max_score: unbounded", {}, "gives no score"),
    ],
)
def test_a_score_that_the_format_forbids_is_the_validators_fault(
    tmp_path, settings, given, message
):
    contents = scored(tmp_path, CURRENT, FLAT, {"secret": settings})
    with pytest.raises(InputError, match=message):
        points(contents, fails(**given))


@pytest.mark.parametrize(
    ("problem", "settings", "reason"),
    [
        (LEGACY, "grading: custom", "a grader of its own"),
        (LEGACY + "grading: {objective: min}", "", "the lowest score is the best"),
        (CURRENT, "static_validation_score: 5", "static validator"),
    ],
)
def test_what_cannot_be_scored_has_no_points_and_a_reason(tmp_path, problem, settings, reason):
    contents = scored(tmp_path, problem, GROUPS, {"secret/a": settings})
    assert not any(points(contents, fails(), skips=False).values())
    assert [each.points for each in contents.sets] == [0, 0, 0]
    assert reason in contents.notes[0]


def test_points_past_the_range_are_cut_with_a_warning(tmp_path):
    contents = scored(tmp_path, LEGACY, FLAT, {"secret": "accept_score: 30\nrange: 0 30"})
    assert points(contents, fails()) == {"secret": 30}
    assert "highest score of 30" in contents.notes[0]


def test_a_note_says_when_one_failure_loses_every_set(tmp_path):
    contents = scored(tmp_path, LEGACY, GROUPS, A_AND_B | {"": "on_reject: continue"})
    assert points(contents, fails("4")) == {"sample": 0, "a": 0, "b": 0}
    assert "no points at all" in contents.notes[0]
    assert not scored(tmp_path, LEGACY, GROUPS, OLYMPIAD).notes


def test_a_lost_group_is_not_run_to_its_end_but_the_next_one_runs(tmp_path):
    contents = scored(tmp_path, LEGACY, GROUPS, OLYMPIAD)
    first, *others = (test.name for each in contents.sets[1:] for test in each.tests)
    needed = [contents.scoring.needs(test, {first: Outcome("TLE")}) for test in others]
    assert needed == [False, True, True]


def test_a_set_that_is_judged_alone_shows_its_points(tmp_path):
    contents = scored(tmp_path, LEGACY, GROUPS, OLYMPIAD)
    outcomes = {test.name: Outcome("AC") for test in contents.sets[-1].tests}
    assert contents.scoring.points(outcomes) == {"sample": 0, "a": 0, "b": 70}


def test_skipping_tests_never_changes_the_points(tmp_path):
    rng = Random(1)
    for seed in range(40):
        random_package(tmp_path / str(seed), rng)
        contents = read(tmp_path / str(seed))
        inputs = [test.input[0] for each in contents.sets for test in each.tests]
        for _ in range(5):
            outcomes = {path: Outcome(rng.choice(["AC", "AC", "AC", "WA"])) for path in inputs}
            assert points(contents, outcomes.get) == points(contents, outcomes.get, skips=False)


@pytest.mark.parametrize("seed", [1, 4, 26])
def test_a_random_package_gives_the_points_of_verifyproblem(tmp_path, seed):
    verifyproblem, _ = tool("verifyproblem"), tool("cc")
    rng, folder = Random(seed), tmp_path / "echo"
    count = random_package(folder, rng)
    source = (
        "#include <stdio.h>\n"
        'int main() {{ int n; scanf("%d", &n); printf("%d\\n", {}ULL >> n & 1 ? -1 : n); }}'
    )
    wrong = [0, 1 << rng.randrange(count), rng.getrandbits(count) & rng.getrandbits(count)]
    write(folder, {f"submissions/accepted/{i}.c": source.format(w) for i, w in enumerate(wrong)})
    command = [verifyproblem, "-t", "5", "-p", "submissions", "--", folder]
    log = subprocess.run(command, capture_output=True, text=True).stdout
    # Only an accepted program has a score.
    found = re.findall(r"accepted/(\d)\.c.*? (?:OK:|got) (?:AC \((\d+)\)|WA)", log)
    theirs = {f"{name}.c": int(score or 0) for name, score in found}
    programs = (folder / "submissions/accepted").iterdir()
    ours = {
        program.name: round(judge(folder, program, time_limit=5).points) for program in programs
    }
    assert ours == theirs, log
    assert len(set(ours.values())) == 3


def test_a_validator_that_scores_every_output_is_trusted_unless_all_get_full_points(tmp_path):
    def validator(multiplier):
        source = (
            f"import sys\nopen(sys.argv[3] + 'score_multiplier.txt', 'w').write('{multiplier}')"
        )
        return write(tmp_path, {"output_validator/v.py": source + "\nsys.exit(42)"})

    scored(tmp_path, CURRENT, "secret/1 secret/2", {})
    assert judge(validator(0.1)).points == 10
    with pytest.raises(InputError, match="cannot be trusted"):
        judge(validator(1))
