import os
import shlex
from pathlib import Path

import pytest

from tests.support import tool
from upsolve.running.building import build
from upsolve.running.runs import MB, Limits, Request
from upsolve.running.setup import Setup
from upsolve.running.system.runner import Runner


class Desk:
    """A user's folder, with a cache, a file of languages and a first PATH entry of its own."""

    def __init__(self, folder, runner):
        self.folder, self.runner = folder, runner

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    def languages(self, text):
        return self.write("config/upsolve/languages.toml", text)

    def command(self, name, script):
        self.write(f"bin/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)

    def spy(self, name):
        """Log each build by a real compiler. The result lists them, and then forgets them."""
        real, log = shlex.quote(tool(name)), self.write(f"{name}.log", "")
        self.command(name, f'[ $# -gt 1 ] && echo "$*" >>{shlex.quote(str(log))}\nexec {real} "$@"')

        def builds():
            lines = log.read_text().splitlines()
            log.write_text("")
            return lines

        return builds

    def build(self, *sources, **setup):
        main, *others = (self.folder / source for source in sources)
        return build(main, self.runner, Setup(companions=others, **setup))

    def run(self, built, input=""):
        limits = Limits(60, 1024 * MB)
        return self.runner.run(
            Request(built.command, limits, input.encode(), built.environment, sandbox=built.sandbox)
        )

    def output(self, *sources, **setup):
        return self.run(self.build(*sources, **setup)).output.decode().strip()


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    with Runner() as runner:
        yield Desk(Path(tmp_path), runner)
