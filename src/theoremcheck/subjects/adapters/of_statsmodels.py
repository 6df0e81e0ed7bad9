"""The conventions of statsmodels. An intercept is a column of ones in X, unless it is said."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .parameters import Adapter, Parameters

_UNPENALISED = {"loss": "sum", "domain": "penalty == 0", "offset": True}
_COV_TYPES = {"ClusterCovariance": "cluster", "HACCovariance": "HAC"}
# Each family's kind, the class of that kind, and the link that it needs.
_FAMILIES = {
    "Gaussian": ("least-squares", "LeastSquares", "Identity"),
    "Binomial": ("logistic", "Logistic", "Logit"),
    "Poisson": ("poisson", "Poisson", "Log"),
    "Gamma": ("gamma", "Gamma", "Log"),
}


def _least_squares(model: Any, given: Parameters) -> Adapter:
    given.harmless("method", "use_t")
    implied = _COV_TYPES.get(given.asked["kind"]) or given.asked.get("flavour", "nonrobust")
    cov_type = str(given.take("cov_type", implied))
    settings, weighted = dict(given.take("cov_kwds") or {}), model.__name__ == "WLS"

    def fitted(X: Any, y: Any, sample_weight: Any = None, **options: Any) -> Any:
        weights = {} if sample_weight is None else {"weights": sample_weight}
        return model(y, X, **weights).fit(cov_type=cov_type, **options)

    def classical(X: Any, y: Any, **options: Any) -> Any:
        found = fitted(X, y, **options)
        return found.params, found.cov_params()

    def robust(X: Any, y: Any, **options: Any) -> Any:
        return fitted(X, y, **options).cov_params()

    def taking(name: str) -> Callable[..., Any]:
        return lambda X, y, value, **options: robust(
            X, y, cov_kwds=settings | {name: value}, **options
        )

    if settings and cov_type.lower().startswith(("nonrobust", "hc")):
        given.refuse("cov_kwds", f"does not apply to {cov_type}", "Leave it out")
    if cov_type == "nonrobust":
        return Adapter("inference", classical, {"weights": weighted})
    if cov_type.upper() in ("HC0", "HC1", "HC2", "HC3"):
        return Adapter(
            "robust-covariance", robust, {"weights": weighted, "flavour": cov_type.upper()}
        )
    if cov_type.lower() in ("cluster", "cr0", "cr1"):
        plain, cov_type = "CR0" in (cov_type.upper(), given.asked.get("flavour")), "cluster"
        corrected = settings.setdefault("use_correction", not plain)
        if settings.keys() - {"use_correction", "df_correction"}:
            given.refuse("cov_kwds", "sets what the checks vary", "Give use_correction alone")
        return Adapter(
            "cluster-covariance", taking("groups"), {"flavour": "CR1" if corrected else "CR0"}
        )
    if cov_type.upper() != "HAC":
        given.refuse("cov_type", "has no kind", "Choose HC0 to HC3, cluster or HAC")
    if any(settings.values()):
        given.refuse("cov_kwds", "sets the lags, or changes the covariance", "Leave it out")
    return Adapter("hac-covariance", taking("maxlags"))


def _regularized(method: Any, given: Parameters) -> Adapter:
    from statsmodels.regression.linear_model import OLS

    given.require("L1_wt", 0, "adds a lasso penalty")
    given.require("method", "elastic_net", "minimises another loss")
    given.varied("alpha")
    given.harmless("start_params", "profile_scale", "refit", "maxiter", "cnvrg_tol", "zero_tol")

    def fit(X: Any, y: Any, penalty: float, **options: Any) -> Any:
        return method(OLS(y, X), **{"alpha": penalty, "L1_wt": 0, **options}).params

    return Adapter("ridge", fit, {"loss": "mean"})


def _quantreg(model: Any, given: Parameters) -> Adapter:
    given.harmless("vcov", "kernel", "bandwidth", "max_iter")
    options = {"rtol": given.accuracy("p_tol", 1e-6, 1e-2)}
    if not 0 < (own := given.own("q", 0.5)) < 1:
        given.refuse("q", "is no quantile", "Keep it between 0 and 1")

    def fit(X: Any, y: Any, q: float = 0.5, **options: Any) -> Any:
        return model(y, X).fit(q=q, **options).params

    if own == 0.5 and given.asked["kind"] != "Quantile":
        return Adapter("lad", fit, options)
    return Adapter("quantile", fit, options | {"own_arguments": {"q": own}, "most_fits": 2000})


def _family(given: Parameters) -> tuple[str, Any]:
    """The kind and the family, from an instance, a name, or the kind that was asked for."""
    from statsmodels.genmod import families

    implied = next((k for k, v in _FAMILIES.items() if v[1] == given.asked["kind"]), "Gaussian")
    family = given.take("family", implied)
    name = family.capitalize() if isinstance(family, str) else type(family).__name__
    if name not in _FAMILIES:
        given.refuse("family", "has no kind", f"Choose from {', '.join(_FAMILIES)}")
    kind, _, link = _FAMILIES[name]
    if isinstance(family, str):
        family = getattr(families, name)(getattr(families.links, link)())
    if type(family.link).__name__.lower() != link.lower():
        given.refuse("family", "has another link", f"Give it the link {link}")
    return kind, family


def _glm(model: Any, given: Parameters) -> Adapter:
    kind, family = _family(given)
    if str(given.get("method", "IRLS")).upper() != "IRLS":
        given.refuse("method", "has a tolerance of another meaning", "Set it to 'IRLS'")
    given.harmless("scale", "cov_type", "cov_kwds", "use_t", "disp", "wls_method")
    # For gamma its steps are Fisher's and not Newton's, and converge only linearly.
    careful = given.tightened(
        "tol", 1e-4 * (kind == "gamma"), tol=1e-11, tol_criterion="params", maxiter=300
    )

    def fit(
        X: Any, y: Any, *_: float, sample_weight: Any = None, offset: Any = None, **options: Any
    ) -> Any:
        return model(y, X, family, offset=offset, freq_weights=sample_weight).fit(**options).params

    unpenalised = {} if kind == "least-squares" else _UNPENALISED
    return Adapter(kind, fit, {"weights": True, **unpenalised, **careful})


def _regularized_glm(method: Any, given: Parameters) -> Adapter:
    """It adds alpha·‖w‖²/2 to the sum of the losses over the rows, whatever their weights."""
    from statsmodels.genmod.generalized_linear_model import GLM

    kind, family = _family(given)
    if kind == "least-squares":
        given.refuse(
            "family", "is left to OLS.fit_regularized", "Choose Binomial, Poisson or Gamma"
        )
    given.require("L1_wt", 0, "adds a lasso penalty")
    given.require("method", "elastic_net", "minimises another loss")
    given.varied("alpha")
    given.harmless("start_params", "opt_method", "refit", "maxiter", "cnvrg_tol", "zero_tol")

    def fit(
        X: Any,
        y: Any,
        penalty: float,
        sample_weight: Any = None,
        offset: Any = None,
        **options: Any,
    ) -> Any:
        model = GLM(
            y, np.insert(X, 0, 1, axis=1), family, offset=offset, freq_weights=sample_weight
        )
        # Left to itself, it weighs a gamma likelihood by a dispersion that it keeps estimating.
        model.scaletype = 1.0
        alpha = np.append(0, np.full(X.shape[1], 2 * penalty / len(y)))
        params = method(model, **{"alpha": alpha, "L1_wt": 0, **options}).params
        return params[1:], params[0]

    takes = {"intercept": True, "weights": True, "offset": True}
    return Adapter(kind, fit, {"loss": "sum", "rtol": 1e-2, "most_fits": 2000, **takes})


def _discrete(kind: str, model: Any, given: Parameters) -> Adapter:
    given.harmless("cov_type", "cov_kwds", "use_t", "disp")
    given.require("method", "newton", "has a tolerance of another meaning")

    def fit(X: Any, y: Any, penalty: float, offset: Any = None, **options: Any) -> Any:
        return model(y, X, offset=offset).fit(**{"disp": False, **options}).params

    return Adapter(kind, fit, _UNPENALISED | given.tightened("tol", tol=1e-11, maxiter=300))


def _pca(routine: Any, given: Parameters) -> Adapter:
    given.varied("ncomp")
    needs = {"standardize": False, "demean": True, "gls": False, "weights": None}
    for name, value in needs.items():
        given.require(name, value, "makes it another analysis")
    given.harmless("method", "normalize", "tol", "max_iter", "svd_full_matrices")

    def fit(X: Any, k: int, **options: Any) -> Any:
        return routine(X, k, **{"standardize": False, **options}).loadings.T

    return Adapter("pca", fit, {"remarks": ("It is run with standardize=False.",)})


ADAPTERS: dict[str, Callable[[Any, Parameters], Adapter]] = {
    "OLS": _least_squares,
    "WLS": _least_squares,
    "OLS.fit_regularized": _regularized,
    "QuantReg": _quantreg,
    "GLM": _glm,
    "GLM.fit_regularized": _regularized_glm,
    "Logit": partial(_discrete, "logistic"),
    "Poisson": partial(_discrete, "poisson"),
    "PCA": _pca,
}
