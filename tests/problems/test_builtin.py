"""A puzzle's own groups: points under --data, and secret tests."""

import pytest

from tests.judging.programs import quirky
from tests.support import every_puzzle
from upsolve import judging
from upsolve.core.contest import load_contest
from upsolve.problems.builtin.problem import PuzzleProblem


@pytest.mark.parametrize(("second", "points"), [("1\n3 3 3 2\n", 14), ("1\n1 1 1 0\n", 18)])
def test_a_subtask_earns_its_points_once_and_only_if_all_its_files_pass(tmp_path, second, points):
    files = {
        "subtask1/1.in": "1\n2 1 1 2\n",
        "subtask1/2.in": second,
        "subtask2/a.in": "1\n4 5 5 6\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    program = quirky(tmp_path, each="if n == 3: answer = 'R'")
    judgement = judging.judge("showdown", program, data=tmp_path, shrink=False)
    assert (judgement.points, [s.max_points for s in judgement.sets]) == (points, [4, 14])
    assert ("subtask1/2.in" in judgement.sets[0].reason) == (points == 14)


@every_puzzle
def test_secret_tests_share_no_file_with_any_others(name):
    def inputs(seed):
        groups = PuzzleProblem(load_contest(name), seed=seed).groups()[1:2]
        return [test.input for group in groups for test in group.tests]

    files = [text for seed in (None, 0, 1, -1) for text in inputs(seed)]
    assert len(set(files)) == len(files)
    assert inputs(1) == files[6:9]
    assert all(judging.validate(name, text, set="small") is None for text in files)
