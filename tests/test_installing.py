"""The package works outside the checkout, however it is installed."""

import os
import subprocess
import sys

import pytest

from tests.support import ROOT, example, tool


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(folder):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    return next(folder.glob("upsolve-*.whl"))


def git_url(folder):
    tool("git")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.skipif(
    not os.environ.get("UPSOLVE_REQUIRE_TOOLS"), reason="it needs a package index: see .ci/run"
)
@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_command_finds_all_its_files(tmp_path, source):
    run(sys.executable, "-m", "venv", tmp_path / "env")
    scripts = tmp_path / "env" / "bin"
    run(scripts / "pip", "install", source(tmp_path))

    def upsolve(*arguments):
        return run(scripts / "upsolve", *arguments, cwd=tmp_path)

    assert upsolve("solve", "showdown", example("showdown")).startswith("Case #1: PS")
    upsolve("explain", "showdown", example("showdown"), "-o", "page.html")
    upsolve("start", "showdown", "--language", "java")
    assert "## Wrong turns" in upsolve("editorial", "factory")
    upsolve("export", "gardener", "package")
    (accepted,) = tmp_path.glob("package/submissions/accepted/*.py")
    assert "AC: accepted" in upsolve("stress", "gardener", accepted, "--seconds", "0.1")
    assert "<svg" in (tmp_path / "page.html").read_text()
    assert list(tmp_path.glob("env/lib/*/site-packages/upsolve/py.typed"))
