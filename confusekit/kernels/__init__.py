"""Compiles kernels with numba and spreads them over threads."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import TypeVar, cast

import numpy as np

from confusekit.errors import InputError
from confusekit.kernels.cache import KernelCache
from confusekit.kernels.compiler import Kernel

Function = TypeVar("Function", bound=Callable[..., object])
Job = TypeVar("Job")
Result = TypeVar("Result")

# A kernel is compiled again for each width of integer that it is called with, so callers widen.
wide = cast(Callable[[object], int], np.int64)


def kernel(function: Function) -> Function:
    """Compile on first call, release the GIL, and keep the machine code on disk."""
    compiled = Kernel(function, always_inline=False)
    compiled._cache = KernelCache(compiled)
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """A part of a kernel's inner loop, where a call would cost more than the work."""
    return cast(Function, Kernel(function, always_inline=True))


def thread_count(workers: int | None) -> int:
    """`None` and -1 stand for every core that the process may use."""
    if workers is None or workers == -1:
        return (
            len(os.sched_getaffinity(0))
            if hasattr(os, "sched_getaffinity")
            else os.cpu_count() or 1
        )
    if workers < 1:
        raise InputError(f"workers must be at least 1, or -1 for all cores, not {workers}")
    return workers


def in_threads(
    work: Callable[[Job], Result], jobs: Iterable[Job], workers: int | None
) -> list[Result]:
    """Results in the jobs' order. Plain threads, unlike numba's, are safe to nest and fork."""
    with started([partial(work, job) for job in jobs], workers) as results:
        return [result() for result in results]


@contextmanager
def started(
    jobs: Sequence[Callable[[], Result]], workers: int | None
) -> Iterator[Sequence[Callable[[], Result]]]:
    """For each job, a call that waits for its result. With one worker, that call does the job."""
    threads = min(thread_count(workers), len(jobs))
    if threads <= 1:
        yield jobs
        return
    pool = ThreadPoolExecutor(threads)
    try:
        yield [pool.submit(job).result for job in jobs]
    finally:
        pool.shutdown(cancel_futures=True)
