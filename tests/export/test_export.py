"""Exported packages: their stand-alone validators, safe writing, and the real contest tools."""

import os
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from tests.support import every_puzzle, example, solutions, tool, upsolve
from upsolve import InputError, judging
from upsolve.export import export

JUNK = [b"", b"\n", b"\xff\xfe", b"\0" * 9, b"9" * 5000 + b"\n", b"-1\n", b"Case #1:\n"]


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    root = tmp_path_factory.mktemp("packages")

    def exported(name, format):
        if not (folder := root / format / name).exists():
            export(name, folder, format=format)
        return folder

    return exported


def accepts(script, text, *arguments):
    """Run a validator where upsolve cannot be imported."""
    command = [sys.executable, "-I", "-S", script, *arguments]
    done = subprocess.run(command, input=text, capture_output=True)
    assert done.returncode in (42, 43), done.stderr
    return done.returncode == 42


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


@every_puzzle
def test_verifyproblem_accepts_the_legacy_package(package, name):
    verifyproblem, _ = tool("verifyproblem"), tool("pypy3")
    parts = ["config", "data", "validators", "submissions"]
    assert "0 errors" in passes(verifyproblem, "-p", *parts, "--", package(name, "legacy"))


@every_puzzle
def test_bapctools_accepts_the_2025_09_package(package, name, tmp_path):
    bt = tool("bt")
    options = {"cwd": package(name, "2025-09"), "env": {**os.environ, "HOME": str(tmp_path)}}
    passes(bt, "validate", "--no-bar", **options)
    # The contest's own limit would keep the too-slow solutions running for minutes.
    ran = passes(bt, "run", "--no-bar", "--time-limit", "5", **options)
    assert all(program.name in ran for program in solutions(name))
