import os
import signal
import sys
import tempfile

from hypothesis import HealthCheck, settings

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
    folder = tempfile.TemporaryDirectory(prefix="upsolve-tests-")
    config.add_cleanup(folder.cleanup)
    os.environ["XDG_CACHE_HOME"] = os.path.join(folder.name, "cache")
    os.environ["XDG_CONFIG_HOME"] = os.path.join(folder.name, "config")
    # Programs under test then run in the tests' own Python, which has NumPy and is no slow shim.
    os.environ["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
