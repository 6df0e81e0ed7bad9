"""Hypothesis strategies for claims that hold for every input.

Raw arrays of floats would accuse sound solvers, so designs are built as UΣVᵀ from a shape, a rank,
a condition number, a scale and a seed. Every choice is a small integer: Hypothesis mixes larger
constants from whatever modules are loaded into its draws, which would tie a search to test order.
"""

from typing import Literal

import numpy as np
from hypothesis import strategies as st

from .designs import design
from .linear import LinearModel

Rank = Literal["any", "full column", "full row", "below column"]

_LARGEST_SIDE = 9


def any_model(
    rank: Rank = "any", *, log_condition: int = 4, log_scale: int = 6
) -> st.SearchStrategy[LinearModel]:
    """Linear models of every small shape, with κ(X) and units up to these powers of ten.

    A rank "below column" leaves a null space.
    """

    def build(shape: tuple[int, int, int], log_kappa: int, log_unit: int, seed: int) -> LinearModel:
        n, d, r = shape
        unit = 1.7 * 10.0**log_unit
        X = design(n, d, unit * np.logspace(0, -log_kappa, r), seed=seed)
        return LinearModel(X, np.random.default_rng(seed + 1).normal(size=d), tau=0.3 * unit)

    return st.builds(
        build,
        _shapes(rank),
        st.integers(0, log_condition),
        st.integers(-log_scale, log_scale),
        st.integers(0, 99),
    )


@st.composite
def _shapes(draw: st.DrawFn, rank: Rank) -> tuple[int, int, int]:
    r = draw(st.integers(1, _LARGEST_SIDE - 1))
    n = r if rank == "full row" else draw(st.integers(r, _LARGEST_SIDE))
    fewest = r + 1 if rank == "below column" else r
    d = r if rank == "full column" else draw(st.integers(fewest, _LARGEST_SIDE))
    return n, d, r
