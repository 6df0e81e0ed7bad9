"""The environment in which every BLAS starts with one thread."""

import functools
import sys
from typing import Any

# threadpoolctl cannot reach Apple's Accelerate, which reads the last of these as it loads.
ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)


@functools.cache
def _thread_pools(with_scipy: bool) -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def one_thread() -> Any:
    """Blocks are too small to gain from threads, and sums would depend on how many there are."""
    # SciPy brings a BLAS of its own, which can be found only once it is loaded.
    return _thread_pools("scipy.linalg" in sys.modules).limit(limits=1)
