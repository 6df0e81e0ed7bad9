"""The conventions of R's packages. Each wrapper is plain R, which a smallest case prints."""

import textwrap
from collections.abc import Callable
from functools import partial
from typing import Any

from theoremcheck.subjects.foreign.r import RFunction

from .parameters import Adapter, Parameters

_FAMILIES = {"Logistic": "binomial", "Poisson": "poisson", "Gamma": "Gamma"}
_LINKS = {"binomial": "logit", "poisson": "log", "Gamma": "log"}
# By sampler: its law in scipy.stats, that law's parameters, and its own arguments from them.
_SAMPLERS = {
    "rbeta": ("beta", "a, b", "a, b"),
    "rbinom": ("binom", "n, p", "n, p"),
    "rcauchy": ("cauchy", "loc, scale", "loc, scale"),
    "rchisq": ("chi2", "df", "df"),
    "rexp": ("expon", "scale", "1 / scale"),
    "rf": ("f", "dfn, dfd", "dfn, dfd"),
    "rgamma": ("gamma", "a, scale", "a, scale = scale"),
    "rgeom": ("geom", "p", "p"),
    "rhyper": ("hypergeom", "M, n, N", "n, M - n, N"),
    "rlnorm": ("lognorm", "s, scale", "log(scale), s"),
    "rlogis": ("logistic", "loc, scale", "loc, scale"),
    "rnbinom": ("nbinom", "n, p", "n, p"),
    "rnorm": ("norm", "loc, scale", "loc, scale"),
    "rpois": ("poisson", "mu", "mu"),
    "rt": ("t", "df", "df"),
    "runif": ("uniform", "loc, scale", "loc, loc + scale"),
    "rweibull": ("weibull_min", "c, scale", "c, scale"),
}


def _wrapper(routine: Any, parameters: str, body: str) -> RFunction:
    # A missing package is then found at once, and not in the first fit.
    head = f'invisible(loadNamespace("{routine.name.partition(":")[0]}"))'
    lines = textwrap.indent(textwrap.dedent(body).strip(), "  ")
    return RFunction("fit", f"{head}\nfit <- function({parameters}) {{\n{lines}\n}}")


def _lm(routine: Any, given: Parameters) -> Adapter:
    given.harmless("tol", "singular.ok")
    answer = (
        "coef(model)" if given.asked["kind"] == "LeastSquares" else "list(coef(model), vcov(model))"
    )
    body = f"model <- lm(y ~ X + 0, weights = sample_weight, ...)\n{answer}"
    kind = "least-squares" if answer == "coef(model)" else "inference"
    return Adapter(
        kind, _wrapper(routine, "X, y, sample_weight = NULL, ...", body), {"weights": True}
    )


def _glm(routine: Any, given: Parameters) -> Adapter:
    family = given.take("family", _FAMILIES.get(given.asked["kind"]))
    if family not in _LINKS:
        given.refuse("family", "is not known", "Give --as logistic, --as poisson or --as gamma")
    kind = {theirs: ours.lower() for ours, theirs in _FAMILIES.items()}[family]
    body = (
        f'coef(glm(y ~ X + 0, {family}("{_LINKS[family]}"), weights = sample_weight, '
        "offset = offset, ...))"
    )
    fit = _wrapper(routine, "X, y, penalty, sample_weight = NULL, offset = NULL, ...", body)
    # It stops on the deviance, which places the weights to half as many digits.
    careful = given.tightened("epsilon", 1e-4 * (kind == "gamma"), epsilon=1e-14, maxit=300)
    options = {"loss": "sum", "domain": "penalty == 0", "weights": True, "offset": True}
    return Adapter(kind, fit, options | careful)


def _lm_ridge(routine: Any, given: Parameters) -> Adapter:
    given.varied("lambda")
    body = """
        squares <- colSums(X^2)
        share <- penalty / max(squares)
        X <- rbind(X, diag(sqrt(pmax(penalty - share * squares, 0) / (1 + share)), ncol(X)))
        y <- c(y, numeric(ncol(X)))
        coef(MASS::lm.ridge(y ~ X + 0, lambda = share * nrow(X)))
    """
    remark = (
        "lm.ridge penalises each weight by lambda times the mean square of its column. It is given "
        "one further row for each column, which brings all those penalties up to the largest."
    )
    options = {"loss": "sum", "domain": "penalty > 0", "remarks": (remark,)}
    return Adapter("ridge", _wrapper(routine, "X, y, penalty", body), options)


def _glmnet(routine: Any, given: Parameters) -> Adapter:
    """It scales y, which leaves its l1 penalty alone and divides its l2 by y's spread."""
    for name in ("lambda", "alpha"):
        given.varied(name)
    given.require("family", "gaussian", "has no adapter")
    given.require("standardize", False, "penalises each weight by the spread of its column")
    lasso = given.asked["kind"] == "Lasso"
    body = f"""
        ridge <- {"0" if lasso else "2 * l2 * sqrt(mean((y - mean(y))^2))"}
        alpha <- if (ridge) l1 / (l1 + ridge) else 1
        model <- glmnet::glmnet(X, y, lambda = l1 + ridge, alpha = alpha, standardize = FALSE, ...)
        list(w = model$beta[, 1], b = model$a0)
    """
    given.take("standardize")
    fit = _wrapper(routine, f"X, y, l1, {'' if lasso else 'l2, '}...", body)
    options = {
        "loss": "half-mean",
        "intercept": True,
        "domain": ["d > 1", "n > 1"],
        "remarks": ("It is run with standardize = FALSE, at one value of lambda.",),
    }
    careful = given.tightened("thresh", thresh=1e-22, maxit=10**7)
    return Adapter("lasso" if lasso else "elastic-net", fit, options | careful)


def _rq(routine: Any, given: Parameters) -> Adapter:
    given.varied("tau")
    given.harmless("method")
    body = "coef(quantreg::rq(y ~ X + 0, tau = q, ...))"
    if given.asked["kind"] == "LAD":
        return Adapter("lad", _wrapper(routine, "X, y, q = 0.5, ...", body))
    return Adapter("quantile", _wrapper(routine, "X, y, q, ...", body))


def _vcov_hc(routine: Any, given: Parameters) -> Adapter:
    flavour = given.take("type", given.asked.get("flavour", "HC3"))
    if flavour not in ("HC0", "HC1", "HC2", "HC3"):
        given.refuse("type", "has no kind", "Choose HC0, HC1, HC2 or HC3")
    fit = _wrapper(routine, "X, y", f'sandwich::vcovHC(lm(y ~ X + 0), type = "{flavour}")')
    return Adapter("robust-covariance", fit, {"flavour": flavour})


def _t_test(routine: Any, given: Parameters) -> Adapter:
    given.require("alternative", "two.sided", "makes it one-sided")
    given.require("mu", 0, "tests another centre")
    given.require("paired", False, "is the one-sample test of the differences")
    if given.asked["kind"] == "OneSampleTest":
        return Adapter("one-sample-test", _wrapper(routine, "x, ...", "t.test(x, ...)$p.value"))
    if given.asked["kind"] == "MeanInterval":
        body = "t.test(x, conf.level = level, ...)$conf.int"
        return Adapter("mean-interval", _wrapper(routine, "x, level, ...", body))
    fit = _wrapper(routine, "x, y, ...", "t.test(x, y, ...)$p.value")
    assumes = "same-normal" if given.get("var.equal") else "normal"
    return Adapter("two-sample-test", fit, {"assumes": assumes})


def _p_adjust(routine: Any, given: Parameters) -> Adapter:
    exact = {"holm": "holm", "bonferroni": "bonferroni", "BH": "bh", "fdr": "bh", "BY": "by"}
    promises: dict[str, Any] = {name: {"method": ours} for name, ours in exact.items()}
    promises |= {name: {"controls": "fwer"} for name in ("hochberg", "hommel")}
    return Adapter("p-adjust", routine, given.choice("method", "holm", promises))


def _prcomp(routine: Any, given: Parameters) -> Adapter:
    given.varied("rank.")
    given.require("center", True, "makes it another analysis")
    given.require("scale.", False, "makes it another analysis")
    return Adapter("pca", _wrapper(routine, "X, k, ...", "t(prcomp(X, rank. = k, ...)$rotation)"))


def _sampler(law: str, parameters: str, own: str, routine: Any, given: Parameters) -> Adapter:
    # R's geometric law counts the failures, and SciPy's the trials.
    body = f"{routine.name}(size, {own})" + (" + 1" if law == "geom" else "")
    return Adapter("sampler", _wrapper(routine, f"size, {parameters}", body), {"law": law})


ADAPTERS: dict[str, Callable[[Any, Parameters], Adapter]] = {
    "stats::lm": _lm,
    "stats::glm": _glm,
    "MASS::lm.ridge": _lm_ridge,
    "glmnet::glmnet": _glmnet,
    "quantreg::rq": _rq,
    "sandwich::vcovHC": _vcov_hc,
    "stats::t.test": _t_test,
    "stats::p.adjust": _p_adjust,
    "stats::prcomp": _prcomp,
    **{f"stats::{name}": partial(_sampler, *each) for name, each in _SAMPLERS.items()},
}
