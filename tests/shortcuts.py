"""Ways to spare a test the work that is not its subject.

A test asks for them with `@pytest.mark.shortcuts(NAME, ...)`, and most get `shared_launchers`.
`tests/running` checks the real thing: limits by the real clock, functions in processes of their
own, and launchers that start and stop.
"""

import io
import os
import traceback
from collections import defaultdict, namedtuple
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path

from upsolve.judging import locating
from upsolve.problems.builtin import problem
from upsolve.running.functions import _as_output
from upsolve.running.runs import Run, Stop
from upsolve.running.system.runner import Runner

_CHOSEN = "UPSOLVE_SHORTCUTS"  # This variable tells the forked command which ones to take.
_TRUE_SECONDS, _SPEED = 0.25, 10
_RealLimits = namedtuple("_RealLimits", "seconds wall_seconds memory output")
_dealt, _runs, _idle_launchers = {}, {}, defaultdict(list)


def fast_clock(patch):
    """After a run's first quarter of a second, its time passes ten times as fast.

    So a quick program is timed truly, and one that is stuck soon reaches any limit.
    """
    real_run = Runner.run

    def scaled(seconds, factor):
        return min(seconds, _TRUE_SECONDS) + max(0, seconds - _TRUE_SECONDS) * factor

    def run(runner, request):
        limits = request.limits
        times = (scaled(seconds, 1 / _SPEED) for seconds in (limits.seconds, limits.wall_seconds))
        done = real_run(runner, request._replace(limits=_RealLimits(*times, *limits[1:])))
        seconds, wall_seconds = scaled(done.seconds, _SPEED), scaled(done.wall_seconds, _SPEED)
        return done._replace(limits=limits, seconds=seconds, wall_seconds=wall_seconds)

    patch(Runner, "run", run)


def direct_calls(patch):
    """A function that stands for a program is simply called, with no fork and under no limit."""
    real_run = Runner.run

    def run(runner, request):
        if not (call := request.call) or request.files:
            return real_run(runner, request)
        values = [request.input.decode(errors="surrogateescape"), *request.command[1:]]
        try:
            with redirect_stdout(io.StringIO()) as printed:
                result = call._function(*values[: call._parameters])
            status, output, errors = 0, printed.getvalue() if result is None else result, ""
        except Exception:
            status, output, errors = 1, "", traceback.format_exc()
        return Run(Stop.EXITED, status, request.limits, 0, 0, 0, _as_output(output), errors, errors)

    patch(Runner, "run", run)


def brief_confirming(patch):
    """A fix from --locate is confirmed on 40 random inputs, as it is when time is short."""
    patch(locating, "_MOST_STRESS", 40)


def shared_tests(patch):
    """A puzzle's built-in files are made and solved once."""
    real_dealt = problem._dealt

    def dealt(contest, contest_set, size, count, rng):
        if (key := (contest.puzzle.name, contest_set, size, count, rng.getstate())) not in _dealt:
            _dealt[key] = real_dealt(contest, contest_set, size, count, rng)
        return _dealt[key]

    patch(problem, "_dealt", dealt)


def shared_runs(patch):
    """A Python program that has ended well on an input, within these limits, is not run again."""
    real_run = Runner.run

    def run(runner, request):
        script, limits = str(request.command[-1]), request.limits
        if not script.endswith(".py") or request.files or request.sandbox:
            return real_run(runner, request)
        done = _runs.get(key := (Path(script).read_bytes(), request.input))
        used = done and (done.seconds, done.memory, len(done.output))
        if not (done and done.ok and all(a <= b for a, b in zip(used, limits, strict=True))):
            done = _runs[key] = real_run(runner, request)
        return done._replace(limits=limits)

    patch(Runner, "run", run)


def shared_launchers(patch):
    """A runner hands its idle launchers on to the next, since each takes 30 to 100 ms to start."""
    real_launcher, real_exit = Runner._launcher, Runner.__exit__

    def launcher(runner, request, seat, environment):
        key = os.getpid(), seat, "confinement" if request.sandbox else "launcher"
        with suppress(IndexError):
            if key not in runner._launchers:
                runner._launchers[key] = _idle_launchers[key].pop()
        return real_launcher(runner, request, seat, environment)

    def leave(runner, *error):
        for key in runner._launchers.keys() & _idle_launchers.keys():
            if key[0] == os.getpid() and (idle := runner._launchers.pop(key)):
                _idle_launchers[key].append(idle)
        real_exit(runner, *error)

    patch(Runner, "_launcher", launcher)
    patch(Runner, "__exit__", leave)


@contextmanager
def taken(*shortcuts):
    """Take these shortcuts, here and in the forked command."""
    import pytest  # The forked command does without pytest.

    with pytest.MonkeyPatch.context() as patch:
        for shortcut in shortcuts:
            shortcut(patch.setattr)
            patch.setenv(_CHOSEN, shortcut.__name__, prepend=" ")
        yield


def take_those_of_the_test():
    for name in os.environ.get(_CHOSEN, "").split():
        globals()[name](setattr)
