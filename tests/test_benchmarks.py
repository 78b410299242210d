"""The benchmark's own logic. Nothing here is timed."""

import pytest

from benchmarks import inputs, mutants, speed
from upsolve import gardener


def test_a_peer_with_another_right_answer_agrees_and_a_wrong_one_does_not(tmp_path):
    input, ours, theirs = (tmp_path / name for name in ("in", "ours", "theirs"))
    input.write_text("1\n2 2\n0.50 0.50\n")
    ours.write_text("Case #1: 0.5\n")
    theirs.write_text("Case #1: 0.5000001\n")
    speed.require_agreement("committee", input, ours, theirs)
    theirs.write_text("Case #1: 0.51\n")
    with pytest.raises(SystemExit, match="the peer is wrong on committee: case 1"):
        speed.require_agreement("committee", input, ours, theirs)


def test_each_mutant_has_one_change():
    found = {code for _, code in mutants.mutate("x = a < b + 1")}
    changed = ["a <= b + 1", "a > b + 1", "a < b - 1", "a < b + 0", "a < b + 2"]
    assert found == {f"x = {expression}" for expression in changed}


@pytest.mark.parametrize("shape", [(2, 300), (300, 2)])
def test_thin_gardens_are_possible(shape):
    (garden,) = gardener.read(inputs.thin_garden(*shape)())
    assert (garden.rows, garden.columns, gardener.solve(garden).reason) == (*shape, None)
