"""Ready subjects for well-known routines. They hold conventions, and never an expected result."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from theoremcheck._base import DeclarationError

from .estimator_classes import changed_parameters, parameters_of

_SKLEARN = {"weights": True, "sparse": True, "float32": True}
_DIRECT_SOLVERS = ("auto", "cholesky", "svd")
# An everyday κ magnifies an iterative solver's residual up to 100 times.
_MAGNIFIED = 100
# A larger cutoff on singular values would truncate everyday problems.
_LARGEST_CUTOFF = 1e-3


@dataclass(frozen=True)
class Adapter:
    """A routine as a subject: its kind's name, what to call, and the options that describe it."""

    kind: str
    target: Any
    options: dict[str, Any] = field(default_factory=dict)


class Parameters:
    """A routine's parameters as the user set them. An adapter accounts for each one."""

    def __init__(self, routine: str, values: Mapping[str, Any], chosen: Collection[str]) -> None:
        self._routine, self._values, self._chosen = routine, dict(values), chosen
        self._known: set[str] = set()

    def get(self, name: str, default: Any = None) -> Any:
        self._known.add(name)
        return self._values.get(name, default)

    def harmless(self, *names: str) -> None:
        """These change how the problem is solved, and not which problem it is."""
        self._known.update(names)

    def require(self, name: str, value: Any, otherwise: str) -> None:
        given = self.get(name, value)
        if not np.array_equal(given, value):
            self.refuse(name, otherwise, f"Set it to {value!r}")

    def number(self, name: str, default: float) -> float:
        given = self.get(name)
        if not isinstance(given, int | float | np.number | None):
            self.refuse(name, "is not a number", "Pass one")
        return default if given is None else float(given)

    def accuracy(self, name: str, default: float, least: float) -> float:
        """The error that a tolerance on the residual allows."""
        rtol = max(_MAGNIFIED * self.number(name, default), least)
        if rtol >= 1:
            self.refuse(name, "allows any answer", f"Keep it under {1 / _MAGNIFIED}")
        return rtol

    def tightened(self, tolerance: str, **careful: Any) -> dict[str, Any]:
        """The options that run a solver to convergence, but for the settings that the user chose.

        The `tolerance` may bound a gap in the objective, which is the square of an error in w.
        """
        self.harmless(*careful)
        chosen = self.number(tolerance, 0.0) if tolerance in self._chosen else 0.0
        rtol = (_MAGNIFIED * chosen) ** 0.5 if chosen > careful[tolerance] else 0.0
        if rtol >= 1:
            self.refuse(tolerance, "allows any answer", f"Keep it under {1 / _MAGNIFIED}")
        careful = {name: value for name, value in careful.items() if name not in self._chosen}
        return {"careful": careful, "rtol": rtol}

    def cutoff(self, name: str) -> None:
        if self.number(name, 0.0) >= _LARGEST_CUTOFF:
            self.refuse(name, "makes it a truncated SVD", f"Keep it under {_LARGEST_CUTOFF}")

    def varied(self, name: str) -> None:
        if self.get(name) is not None:
            self.refuse(name, "is the penalty, which the checks vary", "Leave it out")

    def refuse(self, name: str, reason: str, remedy: str) -> None:
        raise DeclarationError(
            f"{self._routine} with {name}={self._values[name]!r} cannot be checked: that {reason}. "
            f"{remedy}."
        )

    @property
    def unknown(self) -> list[str]:
        return [name for name in self._values if name not in self._known]


def _sklearn_ridge(target: Any, given: Parameters) -> Adapter:
    given.require("positive", False, "constrains the weights, so it is not ridge")
    given.harmless("alpha", "fit_intercept", "max_iter", "random_state")
    solver, rtol = given.get("solver", "auto"), given.accuracy("tol", 1e-4, 1e-2)
    direct, sparse = solver in _DIRECT_SOLVERS, solver in ("auto", "lsqr", "sparse_cg")
    accuracy = {"sparse_rtol": rtol * sparse} if direct else {"rtol": rtol}
    options = {"loss": "sum", "sparse": sparse, "many_responses": direct, **accuracy}
    return Adapter(
        "ridge", target, _SKLEARN | options | {"overwrites": not given.get("copy_X", True)}
    )


def _sklearn_linear_regression(target: Any, given: Parameters) -> Adapter:
    given.require("positive", False, "constrains the weights, so it is not least squares")
    given.harmless("fit_intercept", "n_jobs")
    given.cutoff("tol")
    options = {"sparse_rtol": given.accuracy("tol", 1e-6, 1e-3), "many_responses": True}
    return Adapter(
        "min-norm", target, _SKLEARN | options | {"overwrites": not given.get("copy_X", True)}
    )


def _sklearn_quantile_regressor(target: Any, given: Parameters) -> Adapter:
    given.require("quantile", 0.5, "is not the median, so it is not least absolute deviations")
    given.require("alpha", 0, "adds a lasso penalty")
    given.harmless("fit_intercept", "solver", "solver_options")
    sparse = str(given.get("solver", "highs")).startswith("highs")
    return Adapter("lad", target, {"weights": True, "sparse": sparse, "parameters": {"alpha": 0}})


def _sklearn_lasso(target: Any, given: Parameters) -> Adapter:
    given.require("positive", False, "constrains the weights, so it is not the lasso")
    given.harmless(
        "alpha", "fit_intercept", "precompute", "warm_start", "random_state", "selection"
    )
    options = {"loss": "half-mean", "overwrites": not given.get("copy_X", True)}
    return Adapter(
        "lasso", target, _SKLEARN | options | given.tightened("tol", tol=1e-13, max_iter=10**5)
    )


def _statsmodels_least_squares(model: Any, given: Parameters) -> Adapter:
    given.require("cov_type", "nonrobust", "is not the classical covariance")
    given.harmless("method", "cov_kwds", "use_t")

    def fit(X: Any, y: Any, sample_weight: Any = None, **options: Any) -> Any:
        weights = {} if sample_weight is None else {"weights": sample_weight}
        fitted = model(y, X, **weights).fit(**options)
        return fitted.params, fitted.cov_params()

    return Adapter("inference", fit, {"weights": model.__name__ == "WLS"})


def _statsmodels_regularized(method: Any, given: Parameters) -> Adapter:
    from statsmodels.regression.linear_model import OLS

    given.require("L1_wt", 0, "adds a lasso penalty")
    given.require("method", "elastic_net", "minimises another loss")
    given.varied("alpha")
    given.harmless("start_params", "profile_scale", "refit", "maxiter", "cnvrg_tol", "zero_tol")

    def fit(X: Any, y: Any, penalty: float, **options: Any) -> Any:
        return method(OLS(y, X), **{"alpha": penalty, "L1_wt": 0, **options}).params

    return Adapter("ridge", fit, {"loss": "mean"})


def _statsmodels_quantreg(model: Any, given: Parameters) -> Adapter:
    given.require("q", 0.5, "is not the median, so it is not least absolute deviations")
    given.harmless("vcov", "kernel", "bandwidth", "max_iter")

    def fit(X: Any, y: Any, **options: Any) -> Any:
        return model(y, X).fit(**{"q": 0.5, **options}).params

    return Adapter("lad", fit, {"rtol": given.accuracy("p_tol", 1e-6, 1e-2)})


def _lstsq(lstsq: Any, given: Parameters) -> Adapter:
    given.cutoff("rcond")
    given.cutoff("cond")
    given.harmless("check_finite", "lapack_driver")
    overwrites = any([given.get("overwrite_a"), given.get("overwrite_b")])

    def fit(X: Any, y: Any, **options: Any) -> Any:
        return lstsq(X, y, **options)[0].T

    return Adapter(
        "min-norm", fit, {"float32": True, "many_responses": True, "overwrites": overwrites}
    )


def _lsqr(lsqr: Any, given: Parameters) -> Adapter:
    given.varied("damp")
    given.require("x0", None, "penalises the distance from x0, so it is not ridge")
    if 0 < given.number("conlim", 0) < 1 / _LARGEST_CUTOFF:
        given.refuse(
            "conlim", "regularises everyday problems", f"Keep it over {1 / _LARGEST_CUTOFF:g}"
        )
    given.harmless("iter_lim", "show", "calc_var")
    rtol = max(given.accuracy(name, 1e-6, 1e-3) for name in ("atol", "btol"))

    def fit(X: Any, y: Any, penalty: float, **options: Any) -> Any:
        return lsqr(X, y, damp=np.sqrt(penalty), **options)[0]

    return Adapter("ridge", fit, {"loss": "sum", "sparse": True, "rtol": rtol})


# By top-level package and qualified name, so that any route to the routine finds it.
_ADAPTERS: dict[str, Callable[[Any, Parameters], Adapter]] = {
    "sklearn:Ridge": _sklearn_ridge,
    "sklearn:LinearRegression": _sklearn_linear_regression,
    "sklearn:QuantileRegressor": _sklearn_quantile_regressor,
    "sklearn:Lasso": _sklearn_lasso,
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
    adapt = _ADAPTERS.get(f"{package}:{routine.__qualname__}")
    # An instance of a statsmodels model is already bound to its data.
    if adapt is None or (package == "statsmodels" and routine is not target):
        return None
    of_instance = {} if routine is target else parameters_of(target)
    given = Parameters(
        routine.__qualname__, {**of_instance, **settings}, {*changed_parameters(target), *settings}
    )
    adapter = adapt(target, given)
    remarks = tuple(
        f"The adapter for {routine.__qualname__} does not know the parameter {name}. It is passed "
        "on, and taken not to change the problem."
        for name in given.unknown
    )
    parameters = {**adapter.options.get("parameters", {}), **settings}
    options = adapter.options | {"parameters": parameters, "remarks": remarks}
    return Adapter(adapter.kind, adapter.target, options)
