"""What was released keeps working. An addition passes these tests; a removal or a change fails."""

import json
import subprocess
import sys
import zipfile

import pytest

from tests.release.surface import PARTS, PUZZLES, RECORDED, describe
from tests.support import solutions, upsolve
from upsolve import judging


def breaks(released, current, path=""):
    """Each way in which the current surface fails a program written for the released one."""
    if not (isinstance(released, dict) and isinstance(current, dict)):
        if released != current and not (released == "required" and path.endswith("/default")):
            yield f"{path} was {released} and is {current}"
        return
    for key, value in released.items():
        if key in current:
            yield from breaks(value, current[key], f"{path}/{key}")
        else:
            yield f"{path}/{key} is gone"
    if path.endswith("/parameters"):
        for key in current.keys() - released.keys():
            if current[key]["default"] == "required":
                yield f"{path}/{key} is new and required"


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("release", sorted(RECORDED.glob("*.json")), ids=lambda path: path.stem)
def test_the_released_surface_is_kept(release, part):
    assert list(breaks(json.loads(release.read_text())[part], PARTS[part]())) == []


@pytest.mark.parametrize(
    ("changed", "found"),
    [
        (lambda case, method="fast", *, more=1: 0, []),
        (lambda case=None, method="fast": 0, []),
        (lambda case: 0, ["/parameters/method is gone"]),
        (lambda case, method="fast", *, more: 0, ["/parameters/more is new and required"]),
        (lambda case, more=1, method="fast": 0, ["/parameters/method/place was 1 and is 2"]),
        (lambda case, method="new": 0, ["/parameters/method/default was 'fast' and is 'new'"]),
    ],
)
def test_only_additions_pass(changed, found):
    assert list(breaks(describe(lambda case, method="fast": 0), describe(changed))) == found


@pytest.mark.parametrize("name", PUZZLES)
def test_a_saved_case_still_tells_right_from_wrong(name):
    folder = RECORDED / "saved" / name
    (input,), (answer,) = folder.glob("*.in"), folder.glob("*.ans")
    assert judging.check(name, input, answer)
    right, wrong = solutions(name, "accepted")[0], solutions(name, "wrong_answer")[0]
    assert upsolve("judge", name, right, "--data", folder).returncode == 0
    assert judging.judge(name, wrong, data=folder, shrink_seconds=0).verdict == "WA"


@pytest.mark.parametrize("format", ["legacy", "2025-09"])
def test_an_exported_package_still_works(tmp_path, format):
    with zipfile.ZipFile(RECORDED / f"showdown-{format}.zip") as package:
        package.extractall(tmp_path)
    (validator,) = tmp_path.glob("input_validators/**/*.py")
    fresh = judging.generate("showdown", set="large", seed=9)
    assert subprocess.run([sys.executable, validator], input=fresh, text=True).returncode == 42
    inputs = sorted(tmp_path.glob("data/*/*.in"))
    assert len(inputs) == 7
    assert all(judging.check("showdown", path, path.with_suffix(".ans")) for path in inputs)
    (accepted,) = tmp_path.glob("submissions/accepted/*.py")
    assert judging.judge("showdown", accepted, data=tmp_path).verdict == "AC"
