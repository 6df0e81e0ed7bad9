"""The conventions of scikit-learn."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from theoremcheck.subjects.domain import Condition

from .parameters import Adapter, Parameters

_ANY_INPUT = {"weights": True, "sparse": True, "float32": True}
_DIRECT_SOLVERS = ("auto", "cholesky", "svd")
_DESCENT = {"tol": 1e-14, "max_iter": 10**5}


def _overwrites(given: Parameters) -> dict[str, bool]:
    return {"overwrites": not given.get("copy_X", True)}


def _solvers(given: Parameters, *names: str) -> list[dict[str, str]]:
    return [{"solver": name} for name in names if name != given.get("solver")]


def _ridge(target: Any, given: Parameters) -> Adapter:
    given.harmless("alpha", "fit_intercept", "max_iter", "random_state", "solver")
    if given.get("positive"):
        options: dict[str, Any] = {
            "loss": "sum",
            "positive": True,
            "domain": "l1 == 0",
            "convention": lambda l1, l2: {"alpha": l2},
            "own_arguments": {"l1": 0.0, "l2": given.own("alpha", 1.0)},
            **given.tightened("tol", 1e-3, tol=1e-12),
        }
        return Adapter("elastic-net", target, _ANY_INPUT | options | _overwrites(given))
    solver, rtol = given.get("solver", "auto"), given.accuracy("tol", 1e-4, 1e-2)
    direct, sparse = solver in _DIRECT_SOLVERS, solver in ("auto", "lsqr", "sparse_cg")
    accuracy = {"sparse_rtol": rtol * sparse} if direct else {"rtol": rtol}
    randomised = solver in ("sag", "saga") and given.get("random_state") is None
    options = {
        "loss": "sum",
        "sparse": sparse,
        "many_responses": direct,
        "randomised": randomised,
    }
    options["alternatives"] = _solvers(given, "svd", "cholesky", "lsqr")
    return Adapter("ridge", target, _ANY_INPUT | options | accuracy | _overwrites(given))


def _linear_regression(target: Any, given: Parameters) -> Adapter:
    given.harmless("fit_intercept", "n_jobs")
    given.cutoff("tol")
    if given.get("positive"):
        return Adapter("non-negative", target, _ANY_INPUT | {"sparse": False} | _overwrites(given))
    options = {"sparse_rtol": given.accuracy("tol", 1e-6, 1e-3), "many_responses": True}
    return Adapter("min-norm", target, _ANY_INPUT | options | _overwrites(given))


def _coordinate_descent(given: Parameters) -> dict[str, Any]:
    given.harmless("fit_intercept", "precompute", "warm_start")
    randomised = given.get("selection") == "random" and given.get("random_state") is None
    given.harmless("random_state")
    options = {
        "loss": "half-mean",
        "positive": bool(given.get("positive")),
        "randomised": randomised,
    }
    return _ANY_INPUT | options | _overwrites(given) | given.tightened("tol", **_DESCENT)


def _alpha(given: Parameters, default: float, factor: float = 1.0) -> dict[str, Any]:
    """`alpha` is `factor` times the penalty."""
    return {
        "convention": lambda penalty: {"alpha": factor * penalty},
        "own_arguments": {"penalty": given.own("alpha", default) / factor},
    }


def _mixed(given: Parameters, alpha: float, l1_ratio: float) -> dict[str, Any]:
    """The penalty is alpha·(l1_ratio·‖w‖₁ + (1 − l1_ratio)·‖w‖²/2)."""
    alpha, share = given.own("alpha", alpha), given.own("l1_ratio", l1_ratio)
    if share > 1:
        given.refuse("l1_ratio", "is no share", "Keep it from 0 to 1")
    return {
        "convention": lambda l1, l2: {"alpha": l1 + 2 * l2, "l1_ratio": l1 / (l1 + 2 * l2 or 1)},
        "own_arguments": {"l1": alpha * share, "l2": alpha * (1 - share) / 2},
    }


def _lasso(target: Any, given: Parameters) -> Adapter:
    return Adapter("lasso", target, _coordinate_descent(given) | _alpha(given, 1.0))


def _elastic_net(target: Any, given: Parameters) -> Adapter:
    return Adapter("elastic-net", target, _coordinate_descent(given) | _mixed(given, 1.0, 0.5))


def _lasso_lars(target: Any, given: Parameters) -> Adapter:
    given.require("jitter", None, "adds noise to the labels")
    given.harmless(
        "fit_intercept", "precompute", "max_iter", "eps", "fit_path", "verbose", "random_state"
    )
    options = {"loss": "half-mean", "positive": bool(given.get("positive")), "float32": True}
    return Adapter("lasso", target, options | _overwrites(given) | _alpha(given, 1.0))


def _logistic_regression(target: Any, given: Parameters) -> Adapter:
    """It minimises C times the sum of the losses, plus ‖w‖²/2."""
    given.require("class_weight", None, "weights the classes")
    given.harmless("fit_intercept", "dual", "intercept_scaling", "verbose", "warm_start", "n_jobs")
    if given.get("multi_class") == "multinomial":
        given.refuse(
            "multi_class",
            "gives each of the two classes half of the weights, under half the penalty",
            "Leave it out, and double C for the same probabilities",
        )
    penalty, solver = given.get("penalty", "l2"), given.get("solver", "lbfgs")
    if penalty not in ("l2", "deprecated", None):
        given.refuse("penalty", "is not a ridge penalty", "Set it to 'l2'")
    if given.number("l1_ratio", 0):
        given.refuse("l1_ratio", "adds a lasso penalty", "Set it to 0")
    if not (C := given.own("C", 1.0)):
        given.refuse("C", "is an infinite penalty", "Keep it above 0")
    stochastic = solver in ("sag", "saga") or given.get("dual")
    least = {"newton-cholesky": 0.0, "sag": 1e-3, "saga": 1e-3}.get(solver, 1e-4)
    options = {
        "loss": "sum",
        "convention": lambda p: {"C": 1 / (2 * p) if p else math.inf},
        "own_arguments": {"penalty": 1 / (2 * C) if penalty else 0.0},
        "domain": () if penalty else "penalty == 0",
        "randomised": bool(stochastic) and given.get("random_state") is None,
        "most_fits": 1500 if stochastic else None,
        "alternatives": _solvers(given, "newton-cholesky", "lbfgs"),
        **given.tightened("tol", least, tol=1e-12, max_iter=5000),
    }
    given.harmless("random_state")
    if solver == "liblinear":
        if given.asked.get("intercept") or (
            given.is_chosen("fit_intercept") and given.get("fit_intercept")
        ):
            given.refuse("solver", "penalises the intercept", "Set fit_intercept=False")
        remark = "liblinear penalises the intercept, so it is checked without one."
        options |= {"intercept": False, "domain": "penalty > 0", "remarks": (remark,)}
    return Adapter("logistic", target, _ANY_INPUT | options)


def _glm(kind: str, target: Any, given: Parameters) -> Adapter:
    """It minimises half the mean deviance, plus alpha·‖w‖²/2."""
    given.harmless("fit_intercept", "warm_start", "verbose")
    least = 1e-4 * (given.get("solver", "lbfgs") == "lbfgs")
    options = {"loss": "mean", **given.tightened("tol", least, tol=1e-12, max_iter=5000)}
    options["alternatives"] = _solvers(given, "newton-cholesky", "lbfgs")
    return Adapter(kind, target, _ANY_INPUT | options | _alpha(given, 1.0, factor=2))


def _quantile_regressor(target: Any, given: Parameters) -> Adapter:
    given.require("alpha", 0, "adds a lasso penalty")
    given.harmless("fit_intercept", "solver", "solver_options")
    sparse = str(given.get("solver", "highs")).startswith("highs")
    options = {"weights": True, "sparse": sparse, "parameters": {"alpha": 0}}
    if given.number("quantile", 0.5) == 0.5 and given.asked["kind"] != "Quantile":
        return Adapter("lad", target, options)
    if not 0 < (q := given.own("quantile", 0.5)) < 1:
        given.refuse("quantile", "is no quantile", "Keep it between 0 and 1")
    return Adapter("quantile", target, options | {"own_arguments": {"q": q}})


def _huber_regressor(target: Any, given: Parameters) -> Adapter:
    if given.is_chosen("alpha"):
        given.require("alpha", 0, "adds a ridge penalty")
    given.harmless("alpha", "epsilon", "fit_intercept", "warm_start")
    options = {
        "remarks": ("Its estimate of the scale is not judged.",),
        "most_fits": 2000,
        # Its default alpha of 1e-4 is meant to change nothing, and is held to that.
        **given.tightened("tol", 1e-2, tol=1e-10, max_iter=5000, alpha=0),
    }
    return Adapter("huber-with-scale", target, _ANY_INPUT | options)


def _sgd_regressor(target: Any, given: Parameters) -> Adapter:
    """It minimises RSS/2n plus its penalty. It gets no weights, since n is always the rows."""
    given.require("loss", "squared_error", "is not the squared loss")
    given.require("early_stopping", False, "holds out some of the rows")
    given.require("average", False, "returns the mean of its steps, the early ones too")
    given.harmless(
        "fit_intercept",
        "shuffle",
        "verbose",
        "epsilon",
        "power_t",
        "warm_start",
        "validation_fraction",
        "l1_ratio",
    )
    kind, convention = "least-squares", {}
    # Its step is of a fixed size, so its docs ask for standardised columns.
    domain = [
        "n > d + 1",
        # Only the penalty moves it along a null direction, and too slowly to keep its promise.
        "full rank",
        Condition("rows shorter than 15", lambda X: (X**2).sum(axis=1).max() < 15**2),
        Condition("entries that vary by 0.3 or more", lambda X: X.std(axis=0).max() >= 0.3),
    ]
    match given.get("penalty", "l2"):
        case "l2":
            kind, convention = "ridge", {"loss": "mean", **_alpha(given, 1e-4)}
            domain.append("penalty <= 100")
        case "l1":
            kind, convention = "lasso", {"loss": "half-mean", **_alpha(given, 1e-4)}
        case "elasticnet":
            kind, convention = "elastic-net", {"loss": "half-mean", **_mixed(given, 1e-4, 0.15)}
    given.harmless("alpha")
    careful = {
        "learning_rate": "adaptive",
        "eta0": 0.005,
        "n_iter_no_change": 1000,
        "max_iter": 50_000,
    }
    options = {
        "randomised": given.get("random_state") is None,
        "most_fits": 1200,
        "domain": domain,
        **given.tightened("tol", 0.05, tol=1e-9, **careful),
    }
    return Adapter(kind, target, options | convention)


def _scaler(kind: str, needs: dict[str, Any], target: Any, given: Parameters) -> Adapter:
    for name, value in needs.items():
        given.require(name, value, "makes it another scaler")
    return Adapter(kind, target, {"float32": True, "overwrites": not given.get("copy", True)})


def _pca(target: Any, given: Parameters) -> Adapter:
    given.require("whiten", False, "rescales what transform returns")
    given.harmless("n_components", "iterated_power", "power_iteration_normalizer", "tol")
    solver, extra = given.get("svd_solver", "auto"), given.number("n_oversamples", 10)
    # ARPACK cannot find every direction, and a random sketch is exact only if it spans them all.
    domains = {"arpack": ["k < d", "k < n"], "randomized": [f"d <= k + {extra:g}"]}
    options = {
        "domain": domains.get(solver, []),
        "randomised": solver in domains and given.get("random_state") is None,
        "overwrites": not given.get("copy", True),
    }
    given.harmless("random_state")
    return Adapter("pca", target, options | {"float32": True})


_CENTRED = {"with_centering": True, "with_scaling": True, "unit_variance": False}
ADAPTERS: dict[str, Callable[[Any, Parameters], Adapter]] = {
    "Ridge": _ridge,
    "LinearRegression": _linear_regression,
    "Lasso": _lasso,
    "LassoLars": _lasso_lars,
    "ElasticNet": _elastic_net,
    "LogisticRegression": _logistic_regression,
    "PoissonRegressor": partial(_glm, "poisson"),
    "GammaRegressor": partial(_glm, "gamma"),
    "QuantileRegressor": _quantile_regressor,
    "HuberRegressor": _huber_regressor,
    "SGDRegressor": _sgd_regressor,
    "StandardScaler": partial(_scaler, "standard-scaler", {"with_mean": True, "with_std": True}),
    "MinMaxScaler": partial(_scaler, "minmax-scaler", {"feature_range": (0, 1), "clip": False}),
    "RobustScaler": partial(_scaler, "robust-scaler", _CENTRED | {"quantile_range": (25, 75)}),
    "PCA": _pca,
}
