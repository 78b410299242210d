"""What users stored with an earlier release opens whole."""

import hashlib
import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support import every_puzzle, solutions, upsolve
from upsolve import judging
from upsolve.export import export

RECORDED = Path(__file__).with_name("recorded")
SEED = 80417265309  # The packages, secret tests and grades of version 2 were made with this.


def digest(data):
    return hashlib.sha256(data).hexdigest()[:12]


def hashes(version, kind, name):
    return json.loads((RECORDED / version / f"{kind}.json").read_text())[name]


def unzipped(package, folder):
    with zipfile.ZipFile(RECORDED / package) as archive:
        archive.extractall(folder)
    return folder


@every_puzzle
def test_gen_prints_the_same_for_the_same_options(name):
    for flags, recorded in (hashes("1", "gen", name) | hashes("2", "gen", name)).items():
        pairs = (flag.split() for flag in flags.split("--")[1:])
        options = {key: text if key in ("set", "family") else int(text) for key, text in pairs}
        assert digest(judging.generate(name, **options).encode()) == recorded, flags


@every_puzzle
@pytest.mark.parametrize(("version", "seed"), [("1", None), ("2", SEED)])
def test_export_writes_the_same_tests(tmp_path, name, version, seed):
    export(name, tmp_path, seed=seed)
    tests = {path.name: digest(path.read_bytes()) for path in tmp_path.glob("data/*/*.in")}
    assert tests == hashes(version, "tests", name)


def test_a_secret_seed_gives_the_judge_the_tests_of_its_package(tmp_path):
    tests = unzipped("2/showdown-legacy.zip", tmp_path).glob("data/**/*.in")
    answers = {path.read_text(): path.with_suffix(".ans").read_text() for path in tests}
    assert judging.judge("showdown", lambda text: answers[text], seed=SEED, shrink=False).ok


@every_puzzle
def test_a_saved_case_still_tells_right_from_wrong(name):
    folder = RECORDED / "1" / "saved" / name
    (input,), (answer,) = folder.glob("*.in"), folder.glob("*.ans")
    assert judging.check(name, input, answer)
    right, wrong = solutions(name, "accepted")[0], solutions(name, "wrong_answer")[0]
    assert judging.judge(name, right, data=folder).ok
    assert judging.judge(name, wrong, data=folder, shrink=False).verdict == "WA"


# The points are those of a right program, and of one that passes the small set alone.
@pytest.mark.parametrize(
    ("package", "points"),
    [
        ("1/showdown-legacy.zip", (0, 0)),
        ("1/showdown-2025-09.zip", (0, 0)),
        ("2/showdown-legacy.zip", (18, 4)),
        ("2/showdown-2025-09.zip", (18, 4)),
        ("2/showdown-domjudge.zip", (0, 0)),
    ],
)
def test_an_exported_package_is_judged_whole(tmp_path, package, points):
    folder = unzipped(package, tmp_path)
    (validator,) = folder.glob("input_validators/**/*.py")
    fresh = judging.generate("showdown", set="large", seed=9)
    assert subprocess.run([sys.executable, validator], input=fresh, text=True).returncode == 42
    right, partial = (
        judging.judge(RECORDED / package, *folder.glob(f"submissions/*/{name}"), shrink=False)
        for name in ("three_blocks.py", "short_prefix.py")
    )
    assert (right.verdict, partial.verdict) == ("AC", "WA")
    assert (right.points, partial.points) == points
    counts = (int(path.read_text().split()[0]) for path in folder.glob("data/**/*.in"))
    assert sum(result.cases for result in right.sets) == sum(counts)


def test_a_file_of_languages_with_every_key_and_placeholder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    Path("upsolve").mkdir()
    shutil.copy(RECORDED / "2" / "languages.toml", "upsolve")
    listing = upsolve("languages").stdout
    assert all(words in listing for words in ("g++-14", "nim c -d:release", "Toy Shell"))

    Path("data").mkdir()
    Path("data/1.in").write_text("1\n2 1 1 2\n")
    Path("answer.snake").write_text("print('Case #1: PSRS')\n")
    toy = [RECORDED / "2" / "answer.toy", "--flags=-fast", "--memory-limit", 600]
    for program in (["answer.snake"], toy, [*toy, "--language", "toysh"]):
        done = upsolve("judge", "showdown", *program, "--data", "data")
        assert done.returncode == 0, done.stdout + done.stderr


def key_paths(value, path=""):
    """Every path through a JSON value, with the type of what is at its end."""
    if isinstance(value, dict):
        return {found for key in value for found in key_paths(value[key], f"{path}.{key}")}
    if isinstance(value, list):
        return {(path, "list")}.union(*(key_paths(item, f"{path}[]") for item in value))
    return {(path, "number" if type(value) in (int, float) else type(value).__name__)}


def test_grade_writes_the_same_columns_and_keys(tmp_path):
    package = unzipped("2/showdown-legacy.zip", tmp_path / "package")
    for student in ("ann", "ben", "=cy"):
        (tmp_path / "class" / student).mkdir(parents=True)
    for student, name in (("ann", "three_blocks.py"), ("ben", "short_prefix.py")):
        (program,) = package.glob(f"submissions/*/{name}")
        shutil.copy(program, tmp_path / "class" / student / "showdown.py")
    done = upsolve(
        *f"grade showdown class --seed {SEED} --json -o scores.csv".split(), cwd=tmp_path
    )
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "scores.csv").read_bytes() == (RECORDED / "2" / "scores.csv").read_bytes()
    recorded = json.loads((RECORDED / "2" / "scores.json").read_text())
    assert key_paths(recorded) - key_paths(json.loads(done.stdout)) == set()
