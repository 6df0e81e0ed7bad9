"""The conventions of NumPy and SciPy, and of the libraries that copy them."""

from typing import Any

import numpy as np

from .parameters import LARGEST_CUTOFF, Adapter, Parameters


def lstsq(routine: Any, given: Parameters) -> Adapter:
    given.cutoff("rcond")
    given.cutoff("cond")
    given.harmless("check_finite", "lapack_driver")
    overwrites = any([given.get("overwrite_a"), given.get("overwrite_b")])

    def fit(X: Any, y: Any, **options: Any) -> Any:
        return routine(X, y, **options)[0].T

    return Adapter(
        "min-norm", fit, {"float32": True, "many_responses": True, "overwrites": overwrites}
    )


def lstsq_on(library: str, routine: Any, given: Parameters) -> Adapter:
    given.cutoff("rcond")
    given.harmless("driver")

    def fit(X: Any, y: Any, **options: Any) -> Any:
        return routine(X, y[:, None], **options)[0][:, 0]

    # Without pivoting or singular values, it is documented for full rank only.
    kind = "least-squares" if given.get("driver") == "gels" else "min-norm"
    return Adapter(kind, fit, {"float32": True, "arrays": library})


def _lsqr(lsqr: Any, given: Parameters) -> Adapter:
    given.varied("damp")
    given.require("x0", None, "penalises the distance from x0, so it is not ridge")
    if 0 < given.number("conlim", 0) < 1 / LARGEST_CUTOFF:
        given.refuse(
            "conlim", "regularises everyday problems", f"Keep it over {1 / LARGEST_CUTOFF:g}"
        )
    given.harmless("iter_lim", "show", "calc_var")
    rtol = max(given.accuracy(name, 1e-6, 1e-3) for name in ("atol", "btol"))

    def fit(X: Any, y: Any, penalty: float, **options: Any) -> Any:
        return lsqr(X, y, damp=np.sqrt(penalty), **options)[0]

    return Adapter("ridge", fit, {"loss": "sum", "sparse": True, "rtol": rtol})


def _nnls(nnls: Any, given: Parameters) -> Adapter:
    given.harmless("maxiter", "atol")

    def fit(X: Any, y: Any, **options: Any) -> Any:
        return nnls(X, y, **options)[0]

    return Adapter("non-negative", fit, {"float32": True})


ADAPTERS = {"lstsq": lstsq, "lsqr": _lsqr, "nnls": _nnls}
