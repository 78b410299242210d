"""Work that goes on after upsolve has exited, at the lowest priority."""

import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress

_START = """import os, sys
os.nice(19)
sys.path[:] = {path!r}
from {module} import {name}
{name}(*sys.argv[1:])"""


def start(function: Callable[..., object], *arguments: str) -> None:
    """Call a module's function in a new process, for which nobody waits. It may never run."""
    path = [os.path.abspath(entry) for entry in sys.path if entry]
    code = _START.format(path=path, module=function.__module__, name=function.__name__)
    shell = ["/bin/sh", "-c", '"$@" </dev/null >/dev/null 2>&1 &', "sh"]
    with suppress(OSError):  # The shell exits at once, so the process is no child of ours.
        subprocess.run([*shell, sys.executable, "-Ic", code, *arguments], start_new_session=True)
