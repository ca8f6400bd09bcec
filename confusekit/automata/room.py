"""Room for a search, of which most searches use only the start."""

import mmap
import sys
from contextlib import suppress
from math import prod
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

# Past this, a search is large enough to gain from huge pages.
_SMALL_BYTES = 4 << 20


def untouched_zeros(dtype: DTypeLike, *shape: int) -> NDArray[Any]:
    """Pages cost nothing until they are used. On Linux, `np.zeros` may clear megabytes at once."""
    if sys.platform != "linux":
        return np.zeros(shape, dtype)
    size = prod(shape) * np.dtype(dtype).itemsize
    pages = mmap.mmap(-1, max(size, 1), access=mmap.ACCESS_COPY)
    if size > _SMALL_BYTES:
        # Not every kernel has them, nor does every build of Python name them.
        with suppress(OSError, AttributeError):
            pages.madvise(mmap.MADV_HUGEPAGE, _SMALL_BYTES)
    return np.frombuffer(pages, dtype, prod(shape)).reshape(shape)
