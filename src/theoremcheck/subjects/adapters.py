"""Ready subjects for well-known routines. They hold conventions, and never an expected result."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from .inference import Inference
from .objects import parameters_of
from .regression import LAD, MinNorm, Ridge
from .subject import Subject

# The kind, what to call, and its options.
Adapter = tuple[type[Subject], Any, dict[str, Any]]

_SKLEARN = {"weights": True, "sparse": True, "float32": True}
_DIRECT_SOLVERS = ("auto", "cholesky", "svd")


def _sklearn_ridge(target: Any, settings: Mapping[str, Any]) -> Adapter:
    solver = {**parameters_of(target), **settings}["solver"]
    # The iterative solvers stop at a residual of tol=1e-4, which an everyday κ magnifies up to 100
    # times.
    accuracy = {"sparse_rtol": 1e-2} if solver in _DIRECT_SOLVERS else {"rtol": 1e-2}
    sparse = solver in ("auto", "lsqr", "sparse_cg")
    batching = {"many_responses": solver in _DIRECT_SOLVERS}
    return Ridge, target, {**_SKLEARN, "sparse": sparse, "loss": "sum", **accuracy, **batching}


def _sklearn_linear_regression(target: Any, settings: Mapping[str, Any]) -> Adapter:
    return MinNorm, target, {**_SKLEARN, "sparse_rtol": 1e-3, "many_responses": True}


def _sklearn_quantile_regressor(target: Any, settings: Mapping[str, Any]) -> Adapter:
    # Its default, alpha=1, is a lasso. An instance is taken as it was set up.
    parameters = {"alpha": 0, **settings} if isinstance(target, type) else settings
    return LAD, target, {"weights": True, "sparse": True, "parameters": parameters}


def _statsmodels_least_squares(model: Any, settings: Mapping[str, Any]) -> Adapter:
    def fit(X: Any, y: Any, sample_weight: Any = None, **options: Any) -> Any:
        weights = {} if sample_weight is None else {"weights": sample_weight}
        fitted = model(y, X, **weights).fit(**options)
        return fitted.params, fitted.cov_params()

    return Inference, fit, {"weights": model.__name__ == "WLS"}


def _statsmodels_regularized(method: Any, settings: Mapping[str, Any]) -> Adapter:
    from statsmodels.regression.linear_model import OLS

    def fit(X: Any, y: Any, penalty: float, **options: Any) -> Any:
        return method(OLS(y, X), **{"alpha": penalty, "L1_wt": 0, **options}).params

    return Ridge, fit, {"loss": "mean"}


def _statsmodels_quantreg(model: Any, settings: Mapping[str, Any]) -> Adapter:
    def fit(X: Any, y: Any, **options: Any) -> Any:
        return model(y, X).fit(**{"q": 0.5, **options}).params

    return LAD, fit, {"rtol": 1e-2}


def _lstsq(lstsq: Any, settings: Mapping[str, Any]) -> Adapter:
    def fit(X: Any, y: Any, **options: Any) -> Any:
        return lstsq(X, y, **options)[0].T

    return MinNorm, fit, {"float32": True, "many_responses": True}


def _lsqr(lsqr: Any, settings: Mapping[str, Any]) -> Adapter:
    def fit(X: Any, y: Any, penalty: float, **options: Any) -> Any:
        return lsqr(X, y, damp=np.sqrt(penalty), **options)[0]

    return Ridge, fit, {"loss": "sum", "sparse": True, "rtol": 1e-3}


# By top-level package and qualified name, so that any route to the routine finds it.
_ADAPTERS: dict[str, Callable[[Any, Mapping[str, Any]], Adapter]] = {
    "sklearn:Ridge": _sklearn_ridge,
    "sklearn:LinearRegression": _sklearn_linear_regression,
    "sklearn:QuantileRegressor": _sklearn_quantile_regressor,
    "statsmodels:OLS": _statsmodels_least_squares,
    "statsmodels:WLS": _statsmodels_least_squares,
    "statsmodels:OLS.fit_regularized": _statsmodels_regularized,
    "statsmodels:QuantReg": _statsmodels_quantreg,
    "numpy:lstsq": _lstsq,
    "scipy:lstsq": _lstsq,
    "scipy:lsqr": _lsqr,
}


def adapter_for(target: Any, settings: Mapping[str, Any]) -> Adapter | None:
    routine = target if hasattr(target, "__qualname__") else type(target)
    package = str(getattr(routine, "__module__", "")).split(".")[0]
    if package == "statsmodels" and routine is not target:
        return None  # An instance is already bound to its data.
    adapter = _ADAPTERS.get(f"{package}:{routine.__qualname__}")
    return adapter(target, settings) if adapter else None
