"""Choosing how much to shrink.

S = X(G + nλI)⁻¹Xᵀ takes the labels to ridge's fitted values.
"""

from functools import partial

import numpy as np
import scipy
from numpy.linalg import inv, solve

from theoremcheck import Caveat, Claims, Exact, LeaveOneOut, Mean, Ridge, theorem, two_routes
from theoremcheck.estimators import james_stein
from theoremcheck.models import (
    Assumption,
    LinearModel,
    any_model,
    gaussian_noise,
    laplace,
    some_noise,
    two_point,
    uniform,
    white_noise,
)
from theoremcheck.typing import Array, Fit, Rng

from ._figures.model_selection import james_stein_against_length
from ._scenarios import EVERY_SHAPE, deficient, plant, smallest, tall, wide
from ._uncertainty import mean_by_two_routes
from .ridge import some_penalty

same_penalty = Assumption("each refit keeps nλ, not λ", lambda keeps_lam: not keeps_lam)
right_prior = Assumption("w* ~ N(0, α²I), independent of ε", lambda prior_mean: prior_mean == 0)


def middling_penalty(model: LinearModel) -> float:
    """A λ that shrinks the strong directions a little and the weak ones a lot."""
    return 0.7 * model.sigma[0] * model.sigma[-1] / model.n


def degrees_of_freedom(model: LinearModel, lam: float) -> float:
    """tr S."""
    return np.sum(model.sigma**2 / (model.sigma**2 + model.n * lam))


def normal_means(d: int, length: float) -> LinearModel:
    """One noisy reading of each coordinate of θ, where ‖θ‖ is `length` times τ = ½."""
    return LinearModel(np.eye(d), np.full(d, length / 2 / np.sqrt(d)))


def james_stein_risk(model: LinearModel) -> float:
    d, K = model.d, scipy.stats.poisson(model.weights @ model.weights / (2 * model.tau**2))
    k = np.arange(K.isf(1e-15) + 1)
    return model.tau**2 * (d - (d - 2) ** 2 * np.sum(K.pmf(k) / (d - 2 + 2 * k)))


def bayes_risk(model: LinearModel, alpha: float) -> float:
    return model.tau**2 * np.trace(inv(model.gram + (model.tau / alpha) ** 2 * np.eye(model.d)))


@theorem(
    "loo.shortcut",
    r"y_i - x_i^\top \hat w_{-i} = \frac{y_i - x_i^\top \hat w}{1 - S_{ii}}, \qquad S_{ii} < 1",
    about=LeaveOneOut,
    assuming=[some_penalty, same_penalty],
    scenarios={**EVERY_SHAPE, "any design": any_model().filter(lambda model: model.n > 1)},
    fails_when={
        "refits with the same λ": {"model": smallest, "keeps_lam": True},
        "X = I, λ = 0": {"model": LinearModel(np.eye(2), [1.0, 2.0]), "strength": 0},
    },
    caveats=[
        Caveat(
            "The shortcut equals refitting ridge with the same λ on the other rows.",
            "It equals refitting with the same nλ. Where the loss is a mean, one row fewer at the "
            "same λ is a slightly weaker penalty, and gives other residuals.",
            shown_by="refits with the same λ",
        )
    ],
    names=("leave-one-out cross-validation", "LOOCV", "PRESS residuals"),
)
def loo_residual_eq(
    fit: Fit, model: LinearModel, rng: Rng, strength: float = 1.0, keeps_lam: bool = False
) -> Claims:
    """Ridge's leave-one-out residuals come from one fit, with no refitting.

    ŵ₋ᵢ is the fit without row i, and S = X(G + nλI)⁻¹Xᵀ. The full fit leans towards each label by
    Sᵢᵢ, and dividing by 1 − Sᵢᵢ undoes exactly that.
    """
    X, y, n, lam = model.X, model.labels(rng, 16), model.n, strength * middling_penalty(model)
    S = X @ solve(model.gram + n * lam * np.eye(model.d), X.T)
    defined = Exact(np.diag(S), below=1)
    if not lam:
        return {"Sᵢᵢ < 1": defined}
    # Design i has row i zeroed, which removes it from the fit.
    others, penalty = (1 - np.eye(n))[..., None] * X, (n - keeps_lam) * lam
    refits = solve(others.mT @ others + penalty * np.eye(model.d), others.mT @ y.T)
    shortcut = fit(X, y, n * lam)
    return {
        "Sᵢᵢ < 1": defined,
        "n refits": Exact(shortcut, equals=y - np.einsum("ij,ijk->ki", X, refits)),
        "formula": Exact(shortcut, equals=(y - y @ S) / (1 - np.diag(S))),
    }


@theorem(
    "stein.df",
    [
        r"\sum_i \operatorname{Cov}(\hat y_i, y_i) = \tau^2 \operatorname{tr} S"
        r" = \tau^2 \sum_i \frac{\sigma_i^2}{\sigma_i^2 + n\lambda}",
        r"\mathbb{E}\,\|\hat y - \mathbb{E}\,y\|^2"
        r" = \mathbb{E}\,\mathrm{RSS} - n\tau^2 + 2\tau^2 \operatorname{tr} S",
    ],
    about=Ridge,
    assuming=[white_noise],
    # The signal adds nothing to either mean, but much to the spread of its estimate.
    scenarios={
        "tall": tall.but(weights=tall.weights / 4),
        "wide, Laplace noise": wide.but(weights=wide.weights / 4, law=laplace),
        "rank deficient, ±τ noise": deficient.but(weights=deficient.weights / 4, law=two_point),
        "stack loss, a wrong model": plant.but(law=uniform, offset=0.3 * np.cos(np.arange(21))),
    },
    fails_when={"correlated noise": smallest.correlated()},
    names=("effective degrees of freedom", "Mallows's Cp", "SURE", "optimism"),
    source="Mallows (1973); Stein (1981)",
)
def optimism_eq_two_mul_df(fit: Fit, model: LinearModel) -> Claims:
    """Ridge spends tr S degrees of freedom, and charging 2τ² for each makes training error honest.

    The corrected training error is Stein's unbiased risk estimate, or Mallows's Cₚ. It needs τ, but
    neither the true weights nor a correct model.
    """
    lam = middling_penalty(model)
    spent = model.tau**2 * degrees_of_freedom(model, lam)

    def fitted(y: Array) -> Array:
        return fit(model.X, y, lam) @ model.X.T

    centre = fitted(model.mean)

    def covariation(y: Array) -> Array:
        return np.vecdot(fitted(y) - centre, y - model.mean)

    def optimism(y: Array) -> Array:
        y_hat = fitted(y)
        error, residual = y_hat - model.mean, y_hat - y
        return np.vecdot(error, error) - np.vecdot(residual, residual) + model.n * model.tau**2

    return {
        "covariance": mean_by_two_routes(covariation, model, equals=spent),
        "correction": mean_by_two_routes(optimism, model, equals=2 * spent),
    }


@theorem(
    "js.risk",
    [
        r"\hat\theta = \left(1 - \frac{(d - 2)\tau^2}{\|y\|^2}\right) y",
        r"\mathbb{E}\,\frac{\|\hat\theta - \theta\|^2}{\tau^2}"
        r" = d - \mathbb{E}\,\frac{(d - 2)^2}{d - 2 + 2K} < d",
        r"K \sim \operatorname{Poisson}(\|\theta\|^2 / 2\tau^2)",
    ],
    about=james_stein,
    assuming=[
        gaussian_noise,
        some_noise,
        Assumption("y = θ + ε, with d ≥ 3", lambda model: model.d >= 3),
    ],
    scenarios={
        "8 means, near zero": normal_means(8, 2**0.5),
        "8 means, far from zero": normal_means(8, 5.0),
        "20 means, all zero": normal_means(20, 0.0),
    },
    fails_when={"correlated noise": normal_means(20, 4.0).correlated(0.9)},
    figure=partial(james_stein_against_length, normal_means, james_stein_risk),
    names=("James–Stein estimator", "Stein's paradox"),
    source="James and Stein (1961)",
)
def james_stein_risk_lt(fit: Fit, model: LinearModel) -> Claims:
    """James–Stein: in three or more dimensions, shrinking beats least squares whatever the truth.

    Least squares estimates θ by y itself, at a risk of dτ². A fixed penalty beats that only for
    some θ, but this one is chosen from the data. The claim is made on the saving, on shared noise.
    """

    def saving(rng: Rng, size: int) -> Array:
        y = model.labels(rng, size)
        plain, shrunk = y - model.weights, fit(y, model.tau) - model.weights
        return np.vecdot(plain, plain) - np.vecdot(shrunk, shrunk)

    return Mean(saving, equals=model.d * model.tau**2 - james_stein_risk(model))


@theorem(
    "ridge.bayes",
    [
        r"n\lambda = \tau^2/\alpha^2 \implies \hat w_\lambda = \mathbb{E}[\,w^\star \mid y\,]",
        r"\mathbb{E}\,\|\hat w_\lambda - w^\star\|^2"
        r" = \tau^2 \operatorname{tr}\,(G + n\lambda I)^{-1}",
    ],
    about=Ridge,
    assuming=[gaussian_noise, some_noise, right_prior],
    scenarios={"tall": tall, "wide": wide, "rank deficient": deficient},
    fails_when={"weights not centred on zero": {"model": smallest, "prior_mean": 1.0}},
    names=("Bayesian linear regression", "Gaussian prior", "MAP estimate"),
)
def ridge_eq_posterior_mean(
    fit: Fit, model: LinearModel, alpha: float = 0.3, prior_mean: float = 0.0
) -> Claims:
    """Under a Gaussian prior, ridge is the posterior mean, so no estimator has less average risk.

    The penalty is the ratio of the noise's variance to the prior's. The risk is averaged over the
    true weights as well as the noise.
    """
    X, n, d = model.X, model.n, model.d
    lam = (model.tau / alpha) ** 2 / n
    # w* and ε side by side, as one Gaussian vector.
    spreads = np.diag(np.r_[np.full(d, alpha), np.full(n, model.tau)])
    joint = LinearModel(np.eye(d + n, d), np.full(d, prior_mean), tau=1.0, mixing=spreads)

    def labels(z: Array) -> Array:
        return z[:, :d] @ X.T + z[:, d:]

    def error(z: Array) -> Array:
        return fit(X, labels(z), lam) - z[:, :d]

    # For Gaussians, an error of mean zero that is uncorrelated with y marks the conditional mean.
    errors, data = joint.moments(error), joint.moments(labels)
    return {
        "no error on average": Exact(errors.mean, equals=0, scale=alpha),
        "none that y predicts": Exact(errors.response.T @ data.response, equals=0, scale=alpha**2),
        "risk": two_routes.mean_square(error, joint, equals=bayes_risk(model, alpha)),
    }
