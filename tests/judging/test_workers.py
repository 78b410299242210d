"""The process pool behind `stress`."""

import multiprocessing
import os
import time
from itertools import count, islice

import pytest

from upsolve import InputError, UpsolveError
from upsolve.judging.workers import in_parallel


def squares(most):
    with in_parallel(lambda n: n * n, count()) as results:
        return list(islice(results, most))


def test_results_come_in_order_from_an_endless_supply():
    assert squares(100) == [n * n for n in range(100)]


def test_it_works_inside_a_callers_own_pool():
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply(squares, [3]) == [0, 1, 4]


def test_leaving_early_interrupts_the_workers(tmp_path):
    def sleep(seconds):
        time.sleep(seconds)
        (tmp_path / str(seconds)).touch()

    with in_parallel(sleep, [0, 120]) as results:
        next(results)
    assert os.listdir(tmp_path) == ["0"]


def test_an_error_reaches_the_caller():
    def refuse(item):
        raise InputError("no good")

    with pytest.raises(InputError, match="no good"), in_parallel(refuse, [1]) as results:
        next(results)


def test_a_killed_worker_is_our_own_failure():
    with pytest.raises(UpsolveError, match="was killed"), in_parallel(os._exit, [1]) as results:
        next(results)
