"""The one pool of threads on which all kernels run."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache

from threadpoolctl import threadpool_limits

from models.monitor import Monitor

WORKERS = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_pool = ThreadPoolExecutor(WORKERS, thread_name_prefix="kernel")


@cache
def _single_threaded_blas() -> None:
    """Matrix products run inside our threads, where BLAS's own would fight them for the cores."""
    threadpool_limits(1, "blas")


def in_parallel[T, R](work: Callable[[T], R], items: Sequence[T], monitor: Monitor) -> Iterator[R]:
    """Yield work(item) in the order of the items. `work` must not use the pool itself.

    Only a few items are queued at a time, so that Cancel is prompt and two jobs take turns.
    """
    queued: deque[Future[R]] = deque()
    _single_threaded_blas()
    try:
        for done in range(len(items)):
            for item in items[done + len(queued) : done + 3 * WORKERS]:
                queued.append(_pool.submit(work, item))
            result = queued.popleft().result()
            monitor.report((done + 1) / len(items))
            yield result
    finally:
        wait([future for future in queued if not future.cancel()])


def chunks(total: int, size: int) -> list[slice]:
    size = max(1, size)
    return [slice(start, min(start + size, total)) for start in range(0, total, size)]


def run_all[T](work: Callable[[T], None], items: Sequence[T], monitor: Monitor) -> None:
    """For work that writes its results in place."""
    for _ in in_parallel(work, items, monitor):
        pass
