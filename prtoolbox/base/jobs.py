"""Independent jobs, with the same results on one core, many cores or a cluster."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial
from pickle import PickleBuffer
from typing import Any, TypeAlias, TypeVar

from prtoolbox.base.checks import check_count
from prtoolbox.base.feedback import collected_warnings, on_main_thread, progress, warn
from prtoolbox.base.randomness import draw_seed, seeded
from prtoolbox.base.threads import one_blas_thread

T = TypeVar("T")
R = TypeVar("R")

_Job: TypeAlias = tuple[Any, tuple[int, int]]
"""An item and its seed."""

_Outcome: TypeAlias = tuple[Any, list[str]]
"""A job's result, and the warnings that it gave."""

_MOST_WORKERS = 100_000
"""More than a cluster has cores."""


def run_jobs(
    func: Callable[[T], R],
    items: Sequence[T],
    n_jobs: int | None,
    title: str,
    *,
    prefer: str | None = None,
) -> list[R]:
    """`func` of each item, through joblib if `n_jobs` asks for it; `prefer` is joblib's.

    Each job draws from a random stream of its own, and each distinct warning is given once.
    """
    seed = draw_seed()
    jobs = ((item, (seed, i)) for i, item in enumerate(items))
    if n_jobs in (None, 1):
        done = list(progress((_run(func, job) for job in jobs), title, len(items)))
    else:
        done = _in_parallel(func, list(jobs), n_jobs, title, prefer)
    for message in dict.fromkeys(message for _, messages in done for message in messages):
        warn(message)
    return [result for result, _ in done]


def _in_parallel(
    func: Callable[[Any], Any], jobs: list[_Job], n_jobs: Any, title: str, prefer: str | None
) -> list[_Outcome]:
    """The outcomes, in order, from whichever backend joblib has been told to use."""
    from joblib import Parallel, cpu_count, delayed, wrap_non_picklable_objects

    n_jobs = check_count(n_jobs, "n_jobs", least=-_MOST_WORKERS, most=_MOST_WORKERS)
    # Up to the number of cores it stays as given, so that joblib can keep its workers.
    n_jobs = min(n_jobs, max(len(jobs), cpu_count()))
    try:
        parallel = Parallel(n_jobs, prefer=prefer, return_as="generator")
        shared = _SharedWork(func)
        tasks = (delayed(_run)(shared, job) for job in jobs)
    except ValueError:  # The multiprocessing backend gives only lists, and pickles no closures.
        parallel = Parallel(n_jobs, prefer=prefer)
        calls = (partial(_run, func, job) for job in jobs)
        tasks = ((wrap_non_picklable_objects(call, keep_wrapper=False), (), {}) for call in calls)
    # Jobs in threads share BLAS and the warning filters, which libraries change and restore.
    with one_blas_thread(), warnings.catch_warnings() if on_main_thread() else nullcontext():
        return list(progress(parallel(tasks), title, len(jobs)))


class _SharedWork:
    """The function of all jobs, which reports its size with the data that it holds.

    On a Dask cluster, joblib sends a large argument to each worker once, and a small one with every
    job. Dask measures by `sys.getsizeof`, which for a bare function leaves out the data.
    """

    def __init__(self, func: Callable[[Any], Any]) -> None:
        self.func = func

    def __call__(self, item: Any) -> Any:
        return self.func(item)

    def __sizeof__(self) -> int:
        """The bytes that it takes to send. Contiguous arrays are counted without a copy."""
        import cloudpickle  # Dask's own serialiser, and installed with it.

        arrays: list[PickleBuffer] = []
        rest = cloudpickle.dumps(self.func, protocol=5, buffer_callback=arrays.append)
        return len(rest) + sum(memoryview(array).nbytes for array in arrays)


def _run(func: Callable[[Any], Any], job: _Job) -> _Outcome:
    item, seed = job
    with seeded(seed), collected_warnings() as messages:
        return func(item), messages
