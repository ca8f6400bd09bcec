"""The library's calls for distances between phrases."""

from collections.abc import Iterable
from typing import Unpack

import numpy as np
from numpy.typing import NDArray

from confusekit.distances.options import ScoringOptions, make_scorer, shared_scorer


def distance(a: str, b: str, *, directed: bool = False, **options: Unpack[ScoringOptions]) -> float:
    """How different two phrases sound. With `directed`, `a` is said and `b` is heard."""
    return shared_scorer(options).distance(a, b, directed)


def distance_matrix(
    phrases: Iterable[str],
    others: Iterable[str] | None = None,
    *,
    directed: bool = False,
    **options: Unpack[ScoringOptions],
) -> NDArray[np.float32]:
    """A row for each phrase and a column for each of `others`, or of the phrases."""
    return shared_scorer(options).matrix(phrases, others, directed, np.float32)


def nearest(
    phrases: Iterable[str], *, k: int = 1, **options: Unpack[ScoringOptions]
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The indices and distances of each phrase's `k` nearest others, both of shape `(n, k)`."""
    return make_scorer(**options).nearest(phrases, k)
