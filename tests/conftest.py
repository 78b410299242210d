import gc
import os
import shlex
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests import shortcuts

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and would pass that on to the commands under test.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_configure(config):
    """Keep the user's cache and languages out of the tests. Parallel workers share one cache."""
    if hasattr(config, "workerinput"):
        return
    config.add_cleanup((stack := ExitStack()).close)
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="upsolve-tests-")))
    os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
    os.environ["XDG_CONFIG_HOME"] = str(folder / "config")
    # Programs under test then run in the tests' own Python, which has NumPy and is no slow shim.
    os.environ["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Its idle threads spin, and are not safe to fork.
    os.environ["UPSOLVE_FORKED"] = str(stack.enter_context(forked_command(folder)))


@contextmanager
def forked_command(folder):
    """An executable named upsolve that starts at once: see forking.py."""
    script, address = Path(__file__).with_name("forking.py"), str(folder / "socket")
    (command := folder / "bin/upsolve").parent.mkdir()
    words = shlex.join([sys.executable, "-I", "-S", str(script), address])
    command.write_text(f'#!/bin/sh\nexec {words} "$@"\n')
    command.chmod(0o755)
    with socket.create_server(address, family=socket.AF_UNIX) as listener:
        start = f"from tests.forking import serve; serve({listener.fileno()})"
        server = subprocess.Popen(
            [sys.executable, "-c", start],
            stdin=subprocess.PIPE,
            cwd=script.parents[1],
            pass_fds=[listener.fileno()],
        )
    with server:
        yield command


@pytest.fixture(autouse=True)
def take_shortcuts(request):
    names = [name for mark in request.node.iter_markers("shortcuts") for name in mark.args]
    with pytest.MonkeyPatch.context() as patch:
        if request.path.parent.name != "running":
            shortcuts.shared_launchers(patch.setattr)
        with shortcuts.taken(*(getattr(shortcuts, name) for name in names)):
            yield


def pytest_collection_finish():
    """What is loaded by now stays, so the collector need not trace it again and again."""
    gc.freeze()
    gc.set_threshold(50_000)
