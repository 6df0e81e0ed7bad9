"""The sampling law of least squares."""

from functools import partial

import numpy as np
import scipy

from theoremcheck import (
    Caveat,
    Claims,
    Distribution,
    Exact,
    LeastSquares,
    Proportion,
    theorem,
    two_routes,
)
from theoremcheck.models import (
    Assumption,
    LinearModel,
    any_model,
    design,
    full_column_rank,
    gaussian_noise,
    laplace,
    linear_mean,
    skewed,
    some_noise,
    two_point,
    white_noise,
)
from theoremcheck.typing import Array, Fit, Rng

from ._figures.sampling_law import ellipse_over_draws
from ._scenarios import EVERY_FULL_COLUMN_RANK, ill_conditioned, smallest, square, tall

three_features = LinearModel(design(6, 3, [4.0, 2.2, 0.3]), [1.0, -2.0, 0.5])
large_constant = LinearModel([[10, 1], [10, -1]], [1.0, 2.0])

known_noise = Assumption(
    "in the first line, τ is known and not estimated", lambda plug_in: not plug_in
)


def ols_covariance(model: LinearModel) -> Array:
    return model.tau**2 * model.V / model.sigma**2 @ model.V.T


def coverage(model: LinearModel, c: float) -> float:
    """The chance that (ŵ − w*)ᵀG(ŵ − w*)/τ² ≤ c."""
    return scipy.stats.chi2.cdf(c, model.d)


def half_axes(model: LinearModel, c: float) -> Array:
    """The half-lengths of that ellipsoid, along each vᵢ."""
    return model.tau * np.sqrt(c) / model.sigma


@theorem(
    "ols.error",
    r"\hat w - w^\star = G^{-1} X^\top \varepsilon",
    about=LeastSquares,
    assuming=[linear_mean, full_column_rank],
    scenarios=EVERY_FULL_COLUMN_RANK,
    fails_when={"an omitted x² term": smallest.but(offset=0.2 * smallest.X[:, 1] ** 2)},
    names=("sampling error of least squares",),
)
def ols_error_eq(fit: Fit, model: LinearModel, rng: Rng) -> Claims:
    """The error of least squares is its fit to the noise alone.

    The true weights drop out. Everything else in this chapter follows from this one line.
    """
    X, noise = model.X, model.noise(rng, 64)
    error = fit(X, model.mean + noise) - model.weights
    return Exact(error, equals=np.linalg.solve(model.gram, X.T @ noise.T).T)


@theorem(
    "ols.unbiased",
    r"\mathbb{E}\,\hat w = w^\star",
    about=LeastSquares,
    assuming=[linear_mean, full_column_rank],
    scenarios={
        "tall": tall,
        "square, skewed noise": square.but(law=skewed),
        "correlated noise": smallest.correlated(),
        "unequal variances": three_features.heteroscedastic(),
        "any design": any_model("full column"),
    },
    fails_when={"noise that rises with a column": smallest.but(offset=0.2 * smallest.X[:, 1])},
    names=("unbiasedness of least squares",),
)
def ols_mean_eq(fit: Fit, model: LinearModel) -> Claims:
    """Least squares is unbiased.

    The noise need only have mean zero at every input. It may be skewed, correlated or uneven.
    """
    standard_errors = np.sqrt(np.diag(ols_covariance(model)))
    return two_routes.mean(
        lambda y: fit(model.X, y), model, equals=model.weights, scale=standard_errors
    )


@theorem(
    "ols.cov",
    r"\operatorname{Cov} \hat w = \mathbb{E}\,(\hat w - w^\star)(\hat w - w^\star)^\top"
    r" = \tau^2 G^{-1}",
    about=LeastSquares,
    assuming=[linear_mean, white_noise, full_column_rank],
    scenarios={
        "a line, Laplace noise": smallest.but(law=laplace),
        "three features, ±τ noise": three_features.but(law=two_point),
        "any design": any_model("full column"),
    },
    fails_when={
        "unequal variances": smallest.heteroscedastic(),
        "correlated noise": smallest.correlated(),
    },
    names=("variance of least squares", "variance–covariance matrix"),
)
def ols_cov_eq(fit: Fit, model: LinearModel) -> Claims:
    """The covariance of least squares is τ²G⁻¹, whatever the law of the noise."""
    estimate = partial(fit, model.X)
    return {
        "centred on w*": Exact(model.moments(estimate).mean, equals=model.weights),
        "covariance": two_routes.covariance(estimate, model, equals=ols_covariance(model)),
    }


@theorem(
    "ellipsoid.coverage",
    [
        r"(\hat w - w^\star)^\top G\,(\hat w - w^\star) / \tau^2 \sim \chi^2_d",
        r"(\hat w - w^\star)^\top G\,(\hat w - w^\star) / (d s^2) \sim F_{d,\,n-d}"
        r" \quad \text{if } n > d",
    ],
    about=LeastSquares,
    assuming=[linear_mean, gaussian_noise, some_noise, full_column_rank, known_noise],
    scenarios={"a line": smallest, "ill conditioned": ill_conditioned, "square": square},
    fails_when={
        "τ estimated, with the χ² constant": {"model": tall, "plug_in": True},
        "unequal variances": smallest.heteroscedastic(),
    },
    caveats=[
        Caveat(
            "The confidence ellipsoid takes its constant from the χ² law.",
            "Only if τ is known. With τ estimated the constant is d times a quantile of "
            "F(d, n − d). At n = 12 and d = 4, the χ² constant for 95% covers 86% of the time.",
            shown_by="τ estimated, with the χ² constant",
        )
    ],
    figure=partial(ellipse_over_draws, half_axes=half_axes),
    names=("confidence ellipsoid", "joint confidence region"),
)
def ols_pivot_law_eq_chi2(fit: Fit, model: LinearModel, plug_in: bool = False) -> Claims:
    """An ellipsoid around ŵ holds the true weights with a known probability.

    Measured by the Fisher information G/τ², the squared error is a sum of d squared standard
    normals. If τ is not known, s² = ‖Xŵ − y‖²/(n − d) takes its place, and the law becomes F.
    """
    X, n, d = model.X, model.n, model.d

    def pivot(rng: Rng, size: int, estimated: bool = plug_in) -> Array:
        y = model.labels(rng, size)
        fitted = fit(X, y) @ X.T
        error, residual = fitted - model.mean, fitted - y
        variance = np.vecdot(residual, residual) / (n - d) if estimated else model.tau**2
        return np.vecdot(error, error) / variance

    claims: dict[str, Claims] = {
        "χ² law": Distribution(pivot, scipy.stats.chi2(d)),
        "coverage at c = 4": Proportion(
            lambda rng, size: pivot(rng, size) <= 4, equals=coverage(model, 4)
        ),
    }
    if n > d:
        claims["F law"] = Distribution(
            lambda rng, size: pivot(rng, size, True) / d, scipy.stats.f(d, n - d)
        )
    return claims


@theorem(
    "ellipsoid.axes",
    [
        r"\{\, \Delta : \Delta^\top (\operatorname{Cov} \hat w)^{-1} \Delta \le c \,\}",
        r"\text{has half-axes } \frac{\tau\sqrt{c}}{\sigma_i}\, v_i",
    ],
    about=LeastSquares,
    assuming=[white_noise, some_noise, full_column_rank],
    scenarios={**EVERY_FULL_COLUMN_RANK, "a large constant column": large_constant},
    fails_when={"unequal variances": smallest.heteroscedastic()},
    caveats=[
        Caveat(
            "The ellipsoid is longest where the inputs vary least.",
            "What counts is their size ‖Xv‖, and not their spread about their mean. With the rows "
            "(10, 1) and (10, −1), the constant column has the shorter axis, by a factor of ten.",
            shown_by="a large constant column",
        )
    ],
    names=("principal axes of the confidence ellipsoid",),
    also_true_of={
        "the answer for other labels": "Reversing and shifting the labels leaves their "
        "covariance τ²I, and so that of the fit, as it was."
    },
)
def ellipsoid_axes_eq(fit: Fit, model: LinearModel) -> Claims:
    """The ellipsoid is longest along the unit vector v for which ‖Xv‖ is least.

    Its axes are the right singular vectors of X, and the longest is κ(X) times the shortest.
    """
    c, covariance = 6.0, model.moments(lambda y: fit(model.X, y)).covariance
    lengths = half_axes(model, c)
    return {
        "lengths": Exact(np.sqrt(c * np.linalg.eigvalsh(covariance)), equals=lengths),
        "directions": Exact(c * covariance @ model.V, equals=model.V * lengths**2),
    }
