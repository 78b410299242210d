"""Reading a package: its limits, flags, groups and points."""

import pytest

from tests.problems.folders.making import (
    ARCHIVE,
    MODERN,
    groups,
    judge,
    limits,
    opened,
    package,
    pairs,
    prints,
    write,
)
from tests.problems.packages.random_packages import fails, points, read
from tests.support import shared
from upsolve import judging
from upsolve.core.errors import InputError
from upsolve.running.runs import MB, Limits

SUBTASKS = pairs("data/sample/1", "data/secret/a/1", "data/secret/a/x/2", "data/secret/b/1")


@pytest.mark.parametrize(
    ("yaml", "files"),
    [
        (MODERN + "limits: {time_limit: 2.5, memory: 64, output: 1}", {}),
        ("limits: {memory: 64, output: 1}", {".timelimit": "\ufeff2.5\r\n"}),
        ("limits: {memory: 64, output: 1}", {"domjudge-problem.ini": "timelimit = '2.5'\r\n"}),
    ],
)
def test_limits(tmp_path, yaml, files):
    assert limits(package(tmp_path, yaml, files)) == [Limits(2.5, 64 * MB, MB)]
    assert judge(tmp_path).notes == ()


@pytest.mark.parametrize(
    ("yaml", "files"),
    [
        ("validator_flags: float_tolerance 0.1", {}),
        ("", {"data/testdata.yaml": "output_validator_flags: float_tolerance 0.1"}),
        (MODERN, {"data/secret/test_group.yaml": "output_validator_args: [float_tolerance, 0.1]"}),
        (MODERN, {"data/secret/1.yaml": "output_validator_args: [float_tolerance, '0.1']"}),
        (
            MODERN + "constants: {eps: {value: 0.1, tex: a tenth}}",
            {"data/secret/test_group.yaml": "output_validator_args: [float_tolerance, '{{eps}}']"},
        ),
        (
            MODERN + "constants: {eps: {value: 9, short: 0.1}}",
            {"data/secret/test_group.yaml": "output_validator_args: float_tolerance {{eps.short}}"},
        ),
        (
            MODERN + "constants: {eps: 0.1}",
            {"data/secret/test_group.yaml": "output_validator_args: [float_tolerance, '{{eps}}']"},
        ),
    ],
)
def test_comparison_flags(tmp_path, yaml, files):
    package(tmp_path, yaml, files)
    assert judge(tmp_path, prints("1.05")).ok
    assert not judge(tmp_path, prints("1.2")).ok


@pytest.mark.parametrize(
    ("yaml", "settings", "expected"),
    [
        ("", {}, {"sample": (1, 0), "a": (2, 0), "b": (1, 0)}),
        ("type: scoring", {}, {"sample": (1, 1), "a": (2, 2), "b": (1, 1)}),
        (
            "type: scoring",
            {
                "": "grader_flags: ignore_sample",
                "secret/a": "accept_score: 30\ngrader_flags: min",
                "secret/b": "accept_score: 70",
            },
            {"sample": (1, 0), "a": (2, 30), "b": (1, 70)},
        ),
        (
            "type: scoring",
            {"": "accept_score: 0", "secret/a": "accept_score: 30\nrange: 0 30"},
            {"sample": (1, 0), "a": (2, 30), "b": (1, 0)},
        ),
        (
            "type: scoring",
            {"sample": "accept_score: 0", "secret": "accept_score: 9\ngrader_flags: min"},
            {"sample": (1, 0), "secret": (3, 9)},
        ),
        (
            MODERN + "type: [scoring]",
            {"secret/a": "max_score: 30", "secret/b": "max_score: 70"},
            {"sample": (1, 0), "a": (2, 30), "b": (1, 70)},
        ),
        (
            MODERN + "type: scoring",
            {"secret": "score_aggregation: pass-fail"},
            {"sample": (1, 0), "secret": (3, 100)},
        ),
    ],
)
def test_sets_and_points(tmp_path, yaml, settings, expected):
    name = "test_group.yaml" if MODERN in yaml else "testdata.yaml"
    files = {f"data/{folder}/{name}": text for folder, text in settings.items()}
    write(tmp_path, {"problem.yaml": yaml, **SUBTASKS, **files, "data/invalid_input/1.in": ""})
    assert groups(tmp_path) == expected


def test_a_set_earns_its_points_only_if_every_file_passes(tmp_path):
    scores = {f"data/secret/{g}/test_group.yaml": f"max_score: {p}" for g, p in ("a3", "b7")}
    files = {"problem.yaml": MODERN + "type: scoring", "data/secret/a/x/2.ans": "2"}
    assert judge(write(tmp_path, SUBTASKS | scores | files)).points == 7


@pytest.mark.parametrize(
    ("yaml", "ini", "expected"),
    [
        ("validation: custom", "", (False, 1)),
        ("validation: custom interactive", "", (True, 1)),
        ("validation: custom multi-pass", "", (False, 2)),
        ("", "special_run = talk", (True, 1)),
        (MODERN + "type: [interactive, multi-pass]\nlimits: {validation_passes: 3}", "", (True, 3)),
    ],
)
def test_interactive_and_multi_pass_problems(tmp_path, yaml, ini, expected):
    files = {"output_validators/v.py": "", "domjudge-problem.ini": ini}
    contents = read(package(tmp_path, yaml, files))
    assert (contents.is_interactive, contents.passes) == expected


@pytest.mark.parametrize(
    ("yaml", "files", "expected"),
    [
        ("validation: custom", "output_validators/README output_validators/v/v.py", ["v"]),
        ("validation: custom", "output_validators/a.py output_validators/b.zig", ["a.py", "b.zig"]),
        (
            "validation: custom",
            "output_validators/run output_validators/a.c",
            ["output_validators"],
        ),
        ("", "output_validators/v/v.py", []),
        ("", "output_validators/v/v.py domjudge-problem.ini", ["v"]),
        (MODERN, "output_validator/README.md", []),
        (MODERN, "output_validator/README.md output_validator/v/v.py", ["v"]),
    ],
)
def test_which_output_validators_are_used(tmp_path, yaml, files, expected):
    contents = read(package(tmp_path, yaml, dict.fromkeys(files.split(), "")))
    assert [path.name for path in contents.output_validators] == expected


def test_domjudges_ini_file(tmp_path):
    ini = "name = 'A; B'\npoints=5 ; the weight\nspecial_compare=float\n"
    contents = read(write(tmp_path, {"domjudge-problem.ini": ini, **pairs("1", "2")}))
    assert (contents.title, contents.has_foreign_judge) == ("A; B", True)
    assert [points(contents, fails(stem))["tests"] for stem in ("", "1", "2")] == [5, 0, 0]


@pytest.mark.parametrize(("yaml", "count"), [(MODERN, 1), ("", 4)])
def test_names_that_the_format_ignores(tmp_path, yaml, count):
    tests = pairs("data/secret/1 copy", "data/secret/-2", "data/secret/old tests/3")
    contents = read(package(tmp_path, yaml, tests))
    assert sum(len(each.tests) for each in contents.sets) == count
    assert any("leaves out" in note for note in contents.notes) == (count == 1)


def test_links_to_tests_and_to_groups(tmp_path):
    write(tmp_path, pairs("data/secret/a/1"))
    (tmp_path / "data/secret/b").symlink_to("a")
    (tmp_path / "data/secret/a/up").symlink_to("..")
    for suffix in "in", "ans":
        (tmp_path / f"data/secret/a/2.{suffix}").symlink_to(f"1.{suffix}")
    assert groups(tmp_path) == {"a": (2, 0), "b": (2, 0)}


def test_other_data_keeps_to_the_packages_rules(tmp_path):
    package(
        tmp_path / "p", "validator_flags: float_tolerance 0.1", pairs("data/secret/2", input="")
    )
    write(tmp_path / "mine", pairs("1", input="1.05"))
    judgement = judge(tmp_path / "p", data=tmp_path / "mine", seed=1)
    assert judgement.ok
    assert any("seed is not used" in note for note in judgement.notes)


@pytest.mark.parametrize(
    ("yaml", "files", "message"),
    [
        ("name: a\nlimits: [", {}, r"problem\.yaml, line 2: this is not valid YAML"),
        (b"name: \xff", {}, r"problem\.yaml: this is not valid YAML"),
        ("name: !!python/name:os.getcwd", {}, "not valid YAML"),
        ("- a", {}, r"problem\.yaml: it must hold keys"),
        ("limits: 3", {}, "limits must hold keys"),
        ("type: Scoring", {}, "type must be pass-fail, scoring"),
        ("limits: {memory: lots}", {}, "memory must be a number"),
        ("limits: {time_limit: -1}", {}, "time_limit must be above 0"),
        ("", {".timelimit": "soon"}, r"\.timelimit: the time limit must be a number"),
        ("", {"data/testdata.yaml": "output_validator_flags: x"}, r"testdata\.yaml: .* flag 'x'"),
        ("validation: custom", {}, "output_validators holds no program"),
        ("type: scoring", {"data/testdata.yaml": "on_reject: go"}, "must be break or continue"),
        ("type: scoring", {"data/testdata.yaml": "range: 9 0"}, "range must be two numbers"),
        (MODERN + "type: scoring", {"data/secret/test_group.yaml": "require_pass: x"}, "names 'x'"),
        (MODERN, {"submissions/submissions.yaml": "a{: {permitted: [AC]}"}, "braces"),
        (MODERN + "type: submit-answer", {}, "answers in place of a program"),
        (MODERN, {"data/secret/1.yaml": "args: [x]"}, "arguments or files"),
    ],
)
def test_a_bad_package_is_named(tmp_path, yaml, files, message):
    with pytest.raises(InputError, match=message):
        judge(package(tmp_path, yaml, files))


def archive(folder, yaml="output_validator_flags: float_tolerance 1e-6"):
    page = "Memory limit: 1GB.<h4>Small</h4>Time limit: 60 seconds.<p>Time limit:\n2 minutes."
    files = {"problem.yaml": ARCHIVE + yaml, "problem_statement/problem.html": page}
    for number, score in (1, 4), (2, 39):
        stem = f"data/secret/subtask{number}"
        files[f"{stem}/testdata.yaml"] = f"accept_score: {score}"
        files |= pairs(f"{stem}/1", f"{stem}/2", answer="Case #1: 10000000\n")
        files[f"problem_statement/x_sample_ts{number}_input.txt"] = "1\n"
        files[f"problem_statement/x_sample_ts{number}_output.txt"] = "Case #1: 10000000\n"
    return write(folder, files)


def test_stress_knows_a_set_by_the_name_that_judge_does(tmp_path):
    with judging.Session(archive(tmp_path)) as session:
        assert session.problem.random_tests("small").limits.seconds == 60
        assert session.problem.random_tests("large").limits.seconds == 120


def test_a_problem_of_googles_archive(tmp_path):
    assert groups(archive(tmp_path)) == {"sample": (1, 0), "subtask1": (2, 4), "subtask2": (2, 39)}
    assert [each.seconds for each in limits(tmp_path)] == [60, 60, 120]
    assert judge(tmp_path, prints("Case #1: 10000000.0000001")).points == 43
    assert judge(tmp_path, prints("Case #1: 10000001")).verdict == "WA"


def test_the_archives_own_judge_is_never_guessed_at(tmp_path):
    archive(tmp_path, "validation: custom")
    assert judge(tmp_path, prints("Case #1: 10000000")).ok
    with pytest.raises(InputError, match="--checker"):
        judge(tmp_path, prints("Case #1: 5"))
    assert judge(
        tmp_path,
        prints("Case #1: 5"),
        checker=lambda _, output, answer: output[-2:].strip(" \n:") in ("5", "0"),
    ).ok


def test_an_undecidable_candidate_is_only_dropped(tmp_path):
    write(archive(tmp_path, "validation: custom"), pairs("data/secret/subtask2/3", input=""))
    program = ["sh", "-c", "read line && exit 3; echo other"]
    judgement = judge(tmp_path, program, set="sample", shrink=True, shrink_seconds=2)
    assert (judgement.verdict, judgement.counterexample.input) == ("RTE", "1\n")


def test_every_problem_of_the_archive_passes_its_own_answers():
    for path in sorted(shared("archive").rglob("problem.yaml")):
        if "interactive" in path.read_text("utf-8"):
            continue
        with opened(path.parent) as problem:
            assert not problem.assumed_limits(time=True, memory=True), path
            sample, *subtasks = problem.groups()
            assert sample.name == "sample", path
            assert sum(group.points for group in subtasks) > 0, path
            assert all(test.check(test.answer + b"\n") for test in sample.tests), path
