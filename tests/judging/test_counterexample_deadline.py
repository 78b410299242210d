"""The time for shrinking includes the time for learning a format."""

import signal
from itertools import repeat

from upsolve.formats.tables import in_runs
from upsolve.judging import judge
from upsolve.problems.inputs import knowledge


def test_learning_that_never_ends_is_interrupted(tmp_path, monkeypatch):
    def learn(*_):
        for sizes in repeat([1] * 1000):
            in_runs([], sizes)

    monkeypatch.setattr(knowledge, "learn", learn)
    (tmp_path / "1.in").write_text("50000\n" + "12 " * 50000 + "\n")
    (tmp_path / "1.ans").write_text("1\n")
    (program := tmp_path / "wrong.py").write_text("print(2)\n")
    before = signal.signal(signal.SIGALRM, signal.SIG_DFL)
    try:
        found = judge(tmp_path, program, shrink_seconds=0.2).counterexample
        assert signal.getsignal(signal.SIGALRM) == signal.SIG_DFL
    finally:
        signal.signal(signal.SIGALRM, before)
    assert "time ran out while its format was learnt" in found.note
