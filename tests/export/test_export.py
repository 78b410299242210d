"""Exported packages: their stand-alone validators, safe writing, and the real contest tools."""

import io
import json
import os
import re
import runpy
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from random import Random

import pytest
import yaml

from tests.support import ROOT, every_puzzle, example, solutions, tool, upsolve
from upsolve import InputError, judging
from upsolve.core.contest import load_contest
from upsolve.export import export

pytestmark = pytest.mark.shortcuts("shared_tests", "shared_runs")

SEED = 80417265309
JUNK = [b"", b"\n", b"\xff\xfe", b"\0" * 9, b"9" * 5000 + b"\n", b"-1\n", b"Case #1:\n"]


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    root = tmp_path_factory.mktemp("packages")

    def exported(name, format, scoring=False):
        if not (folder := root / f"{format}-{scoring}" / name).exists():
            export(name, folder, format=format, scoring=scoring, seed=SEED if scoring else None)
        return folder

    return exported


_seen = set()


def accepts(script, text, *arguments):
    """Run a validator. Its first yes and its first no are confirmed where upsolve is absent."""
    words = [*map(str, (script, *arguments))]
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as stop:  # noqa: PT012
        patch.setattr(sys, "argv", words)
        patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text)))
        runpy.run_path(words[0], run_name="__main__")
    status = stop.value.code
    assert status in (42, 43)
    if (script, status) not in _seen:
        _seen.add((script, status))
        assert subprocess.run([sys.executable, "-I", "-S", *words], input=text).returncode == status
    return status == 42


def spoiled(text, count):
    """The text, then copies in other layouts, junk, and copies with one byte changed."""
    rng = Random(count)
    yield from (text, text.rstrip(), text + b"\n", text + b"1\n", b"\xef\xbb\xbf" + text, *JUNK)
    yield from (text.replace(b"\n", b"\r\n"), text.replace(b"\n", b" \n\n"), text.swapcase())
    yield from (
        text.replace(b" ", b"  "),
        text.replace(b"Case", b"cASE"),
        text.replace(b":\n", b": "),
    )
    for _ in range(count):
        at = rng.randrange(len(text))
        yield text[:at] + rng.choice([b"", *(bytes([c]) for c in text)]) + text[at + 1 :]


@every_puzzle
def test_the_input_validator_agrees_with_upsolve_validate(package, name):
    script = package(name, "2025-09") / "input_validators" / "validate.py"
    for text in spoiled(example(name).read_bytes(), 10):
        assert accepts(script, text) == (judging.validate(name, text) is None), text


@every_puzzle
def test_the_answer_validator_takes_only_well_formed_answers(package, name):
    folder = package(name, "2025-09")
    script, sample = folder / "answer_validators" / "validate.py", folder / "data/sample/1.in"
    answer = sample.with_suffix(".ans").read_bytes()
    assert accepts(script, answer, sample)
    for text in (*JUNK, answer + answer, answer.rstrip(), answer.replace(b"\n", b" \n")):
        assert not accepts(script, text, sample)


def test_the_maze_validator_agrees_with_upsolve_check(package, tmp_path):
    folder = package("gardener", "2025-09")
    sample, small = folder / "data/sample/1.in", folder / "data/secret/1-small-1.in"
    outputs = [(sample, text) for text in spoiled(sample.with_suffix(".ans").read_bytes(), 60)]
    for program in solutions("gardener"):
        run = subprocess.run(
            [sys.executable, program], input=small.read_bytes(), capture_output=True
        )
        outputs.append((small, run.stdout))
    for input, output in outputs:
        (message := tmp_path / "judgemessage.txt").unlink(missing_ok=True)
        script, answer = folder / "output_validator/validate.py", input.with_suffix(".ans")
        right = bool(judging.check("gardener", input, output))
        assert accepts(script, output, input, answer, tmp_path) == right, output
        assert right or message.read_text()


@every_puzzle
def test_the_statement_has_credit_and_limits(package, name):
    statement = (package(name, "2025-09") / "statement" / "problem.en.tex").read_text()
    assert "Google Code Jam" in statement or "Codeforces" in statement
    assert "<<" not in statement


def test_committee_declares_its_tolerance(package):
    assert "float_tolerance 1e-06" in (package("committee", "legacy") / "problem.yaml").read_text()
    assert "1e-06" in (package("committee", "2025-09") / "data/secret/test_group.yaml").read_text()


def test_a_folder_that_is_not_empty_is_refused(tmp_path):
    (tmp_path / ".mine").write_text("mine")
    for target in (tmp_path, tmp_path / ".mine"):
        done = upsolve("export", "showdown", target)
        assert (done.returncode, "not an empty folder" in done.stderr) == (2, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_name_that_the_tools_reject_gets_a_warning(tmp_path):
    assert "warning" in upsolve("export", "showdown", tmp_path / "My-Package").stderr
    assert upsolve("export", "showdown", tmp_path / "showdown2").stderr == ""
    with pytest.raises(InputError, match="choose from legacy, 2025-09"):
        export("showdown", tmp_path / "other", format="2023")


@pytest.mark.parametrize("failure", [OSError, KeyboardInterrupt])
@pytest.mark.parametrize("target", [".", "new/deep"])
def test_a_failed_export_leaves_nothing_behind(tmp_path, monkeypatch, failure, target):
    write = Path.write_bytes

    def fail_late(path, data):
        write(path, data)
        if path.suffix == ".ans":
            raise failure

    monkeypatch.setattr(Path, "write_bytes", fail_late)
    with pytest.raises(failure):
        export("showdown", tmp_path / target)
    assert os.listdir(tmp_path) == []


def passes(*command, **options):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options)
    assert done.returncode == 0, done.stdout.decode(errors="replace")
    return done.stdout.decode(errors="replace")


def test_verifyproblem_accepts_a_pass_fail_package(package):
    assert "0 errors" in verified(package("committee", "legacy"))


def verified(folder):
    verifyproblem, _ = tool("verifyproblem"), tool("pypy3")
    return passes(verifyproblem, "-p", "config", "data", "validators", "submissions", "--", folder)


@every_puzzle
def test_verifyproblem_confirms_the_scores_on_secret_tests(package, name):
    tool("verifyproblem")  # Without it, spare the export.
    small, large = (contest_set.points for contest_set in load_contest(name).sets)
    log = verified(package(name, "legacy", scoring=True))
    assert "0 errors" in log
    scores = re.findall(r"(\w+)/\S+\.py.* OK: AC \((\d+)\)", log)
    assert set(scores) == {("accepted", str(small + large)), ("partially_accepted", str(small))}
    assert all(program.name in log for program in solutions(name))


def run_bt(folder, tmp_path):
    options = {"cwd": folder, "env": {**os.environ, "HOME": str(tmp_path)}}
    passes(tool("bt"), "validate", "--no-bar", **options)
    # The contest's own limit would keep the too-slow solutions running for minutes.
    # With any jobs at all, bt leaves one core free, and so runs nothing if it has only one.
    return passes(tool("bt"), "run", "--no-bar", "--jobs", "0", "--time-limit", "5", **options)


def test_bapctools_accepts_a_pass_fail_package(package, tmp_path):
    ran = run_bt(package("gardener", "2025-09"), tmp_path)
    assert all(program.name in ran for program in solutions("gardener"))


def test_bapctools_knows_no_scoring(package, tmp_path):
    """Once this fails, the next test can give bt the package as it is."""
    options = {
        "cwd": package("showdown", "2025-09", True),
        "env": {**os.environ, "HOME": str(tmp_path)},
    }
    done = subprocess.run([tool("bt"), "validate"], capture_output=True, text=True, **options)
    assert "unrecognized value for `type`: scoring" in done.stderr


@every_puzzle
def test_bapctools_confirms_which_groups_each_solution_passes(package, name, tmp_path):
    """The scoring keys are taken out, and each declared score becomes verdicts for the groups."""
    tool("bt")
    folder = shutil.copytree(package(name, "2025-09", scoring=True), tmp_path / name)
    points = {}
    for path in folder.glob("data/secret/**/test_group.yaml"):
        keys = yaml.safe_load(path.read_text())
        points[str(path.parent.relative_to(folder / "data"))] = keys.pop("max_score")
        del keys["score_aggregation"]
        path.write_text(json.dumps(keys))
    small, large = (contest_set.points for contest_set in load_contest(name).sets)
    assert points == {"secret": small + large, "secret/1-small": small, "secret/2-large": large}
    settings, declared = folder / "problem.yaml", folder / "submissions/submissions.yaml"
    settings.write_text(settings.read_text().replace('"scoring"', '"pass-fail"'))
    scores = {path: keys["score"] for path, keys in yaml.safe_load(declared.read_text()).items()}
    assert set(scores.values()) == {0, small, small + large}
    verdicts = {True: {"permitted": ["AC"]}, False: {"required": ["WA", "RTE", "TLE"]}}
    expected = {
        path: {
            group: dict(verdicts[score in (points[group], small + large)])
            for group in ("secret/1-small", "secret/2-large")
        }
        for path, score in scores.items()
    }
    declared.write_text(json.dumps(expected))
    ran = run_bt(folder, tmp_path)
    assert all(program.name in ran for program in solutions(name))


@every_puzzle
def test_a_scored_package_gives_the_verdicts_and_points_of_the_puzzle(package, name):
    # The contest tools wait for the slow ones.
    programs = [path for path in solutions(name) if path.parent.name != "time_limit_exceeded"]

    def outcomes(problem, **options):
        with judging.Session(problem, judging.Options(**options)) as session:
            return {path.name: outcome(session.judge(path, diagnose=False)) for path in programs}

    expected = outcomes(name, seed=SEED)
    for format in "legacy", "2025-09":
        assert outcomes(package(name, format, scoring=True)) == expected


def outcome(judgement):
    return [(result.verdict, result.points, result.max_points) for result in judgement.sets]


def test_a_group_is_validated_under_its_own_limits(package):
    folder = package("showdown", "legacy", scoring=True)
    script, text = folder / "input_validators/validate/validate.py", b"1\n4 5 5 6\n"
    assert [accepts(script, text, *names) for names in (["small"], ["large"], [])] == [0, 1, 1]


def test_judge_with_the_seed_runs_the_exported_tests(package):
    secret = package("showdown", "legacy", scoring=True) / "data/secret/2-large/1.in"
    judgement = judging.judge("showdown", "true", seed=SEED, set="large", shrink=False)
    assert judgement.counterexample.input == secret.read_text()
    assert secret.read_text() != judging.generate("showdown", set="large")


@pytest.mark.parametrize("format", ["legacy", "2025-09", "domjudge"])
def test_a_zip_keeps_its_time_limit_or_says_that_the_format_has_no_place(tmp_path, format):
    done = upsolve("export", "showdown", path := tmp_path / "a.zip", "--zip", "--format", format)
    assert ("no place for a time limit" in done.stdout) == (format == "legacy")
    with judging.Session(path) as session:
        limits = {group.limits.seconds for group in session.groups}
    assert limits == {load_contest("showdown").sets[-1].seconds}


def test_export_says_when_its_tests_are_public(tmp_path):
    assert "public" in upsolve("export", "showdown", tmp_path / "a").stdout
    assert "public" not in upsolve("export", "showdown", tmp_path / "b", "--seed", 0).stdout
    assert (tmp_path / "a/LICENSE").read_text() == (ROOT / "LICENSE").read_text()
    assert "MIT" in (tmp_path / "a/problem.yaml").read_text()


@pytest.mark.parametrize("name", ["committee", "gardener"])
def test_the_domjudge_zip_has_what_its_import_reads(tmp_path, name):
    """These are the entries that ImportProblemService.php looks up, and how it reads them."""
    with zipfile.ZipFile(export(name, tmp_path / name, format="domjudge")) as archive:
        entries = {entry: archive.read(entry).decode() for entry in archive.namelist()}
    contest, settings = load_contest(name), yaml.safe_load(entries["problem.yaml"])
    assert float(entries[".timelimit"]) == contest.sets[-1].seconds
    assert (settings["name"], settings["limits"]) == (contest.puzzle.title, {"memory": 1024})
    assert "<svg" in entries["problem.html"]
    assert not re.search(r"<(img|link|script)\b", entries["problem.html"])
    inputs = [entry for entry in entries if re.fullmatch(r"data/(sample|secret)/.*\.in", entry)]
    assert len(inputs) == 7
    assert all(entry.removesuffix("in") + "ans" in entries for entry in inputs)
    validators = [entry for entry in entries if entry.startswith("output_validator")]
    found = settings["validation"], settings.get("validator_flags"), validators
    assert (
        found
        == {
            "committee": ("default", "float_tolerance 1e-06", []),
            "gardener": ("custom", None, ["output_validators/validate/validate.py"]),
        }[name]
    )


def test_a_zip_holds_the_folder_and_overwrites_nothing(package, tmp_path):
    done = upsolve("export", "showdown", path := tmp_path / "new/showdown.zip", "--zip")
    folder, before = package("showdown", "legacy"), path.read_bytes()
    files = {str(file.relative_to(folder.parent)) for file in folder.rglob("*") if file.is_file()}
    with zipfile.ZipFile(path) as archive:
        assert (done.stderr, set(archive.namelist())) == ("", files)
    assert upsolve("export", "pipes", path, "--zip").returncode == 2
    assert path.read_bytes() == before
