"""Runs a function on every core, with the standard library's process pool.

Workers are forked. So they share the problem and the built program with their parent, the function
may be a closure, and the caller's script is never imported again.
"""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from upsolve.core.errors import InternalError

ItemT = TypeVar("ItemT")
ResultT = TypeVar("ResultT")

_MOST_WORKERS = 8  # Each one's program may take the whole memory limit.
_QUEUED_FOR_A_WORKER = 8  # One slow item must not leave the other workers idle.


def worker_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_WORKERS)


@contextmanager
def in_parallel(
    function: Callable[[ItemT], ResultT], items: Iterable[ItemT]
) -> Iterator[Iterator[ResultT]]:
    """Like ``map``, and as lazy. Leaving the block interrupts the calls that are still running."""
    with pool_of(function) as in_order:
        yield in_order(items)


@contextmanager
def pool_of(
    function: Callable[[ItemT], ResultT],
) -> Iterator[Callable[[Iterable[ItemT]], Iterator[ResultT]]]:
    """Workers that map the function over any number of series of items, one after another."""
    if multiprocessing.current_process().daemon or _Worker.busy:  # A worker has no pool of its own.
        yield partial(map, function)
        return
    count, (stopped, stop) = worker_count(), os.pipe()
    pool = ProcessPoolExecutor(
        count, multiprocessing.get_context("fork"), _Worker.start, (function, stopped, stop)
    )
    try:
        yield partial(_in_order, pool, count)
    except BrokenProcessPool:
        raise InternalError("a worker process was killed") from None
    finally:
        os.close(stop)
        os.close(stopped)
        pool.shutdown(cancel_futures=True)


def _in_order(pool: ProcessPoolExecutor, workers: int, items: Iterable[Any]) -> Iterator[Any]:
    ahead = len(items) if isinstance(items, Sized) else workers * _QUEUED_FOR_A_WORKER
    futures: deque[Future[Any]] = deque()
    for item in items:
        futures.append(pool.submit(_Worker.call, item))
        if len(futures) >= ahead:
            yield futures.popleft().result()
    while futures:
        yield futures.popleft().result()


class _Stopped(BaseException):
    pass


class _Worker:
    """The state of one worker process."""

    function: Callable[[Any], Any]
    busy = stopping = False

    @classmethod
    def start(cls, function: Callable[[Any], Any], stopped: int, stop: int) -> None:
        cls.function = function
        os.close(stop)
        signal.signal(signal.SIGINT, lambda *_: None)  # The parent handles Ctrl-C.
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.signal(signal.SIGUSR1, cls._interrupt)
        threading.Thread(target=cls._follow_parent, args=(stopped,), daemon=True).start()

    @classmethod
    def call(cls, item: Any) -> Any:
        try:
            cls.busy = True
            return None if cls.stopping else cls.function(item)
        finally:
            cls.busy = False

    @classmethod
    def _interrupt(cls, *_: object) -> None:
        # Only a call is interrupted. If a result were half sent, the pool would wait for the rest.
        cls.stopping = True
        if cls.busy:
            raise _Stopped

    @staticmethod
    def _follow_parent(stopped: int) -> None:
        os.read(stopped, 1)  # This returns when the parent closes the pipe, or dies.
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGUSR1)
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(0)
