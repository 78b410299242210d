"""upsolve's benchmarks: ``python -m benchmarks --help``. They are not part of the package."""
