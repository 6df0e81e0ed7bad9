"""Fisher information and the Cramér–Rao bound."""

from functools import partial

import numpy as np

from theoremcheck import (
    Caveat,
    Claims,
    Covariance,
    Exact,
    LeastSquares,
    Ridge,
    theorem,
    two_routes,
)
from theoremcheck.estimators import min_norm
from theoremcheck.models import (
    Assumption,
    LinearModel,
    any_model,
    full_column_rank,
    gaussian,
    gaussian_noise,
    laplace,
    linear_mean,
    some_noise,
    uniform,
    white_noise,
)
from theoremcheck.typing import Array, Fit, Rng

from ._densities import log_density
from ._figures.cramer_rao import variance_against_bound
from ._scenarios import ill_conditioned, plant, smallest, tall

# Fisher information for location, and minus the slope of the log density, at variance one.
LOCATION_INFORMATION = {"Gaussian": 1.0, "Laplace": 2.0}
LOCATION_SCORE = {"Gaussian": lambda z: z, "Laplace": lambda z: np.sqrt(2) * np.sign(z)}

location = LinearModel(np.ones((15, 1)), [2.0])
square = LinearModel([[2.0, 1.0], [-1.0, 3.0]], [1.0, 2.0])

some_penalty = Assumption("λ > 0", lambda strength: strength > 0)


def fisher_information(model: LinearModel) -> Array:
    return model.gram / model.tau**2


def inverse_fisher(model: LinearModel) -> Array:
    information = LOCATION_INFORMATION[model.law.name] / model.tau**2
    return model.V / (information * model.sigma**2) @ model.V.T


@theorem(
    "fisher.info",
    r"\mathcal{I} = \operatorname{Cov} \nabla\ell(w^\star) = -\nabla^2 \ell = G / \tau^2",
    assuming=[linear_mean, gaussian_noise, some_noise],
    scenarios={"a line": smallest, "square": square, "any design": any_model()},
    fails_when={"Laplace noise": smallest.but(law=laplace)},
    names=("Fisher information", "information matrix equality", "score"),
)
def fisher_information_eq(model: LinearModel, rng: Rng) -> Claims:
    """The information in the labels is the curvature of the log-likelihood, G/τ².

    It is also the covariance of the score, the gradient of ℓ at the true weights. It depends on the
    inputs alone, so it is known before any label is seen. Laplace noise gives twice as much.
    """
    information = fisher_information(model)

    def score(y: Array) -> Array:
        return LOCATION_SCORE[model.law.name]((y - model.mean) / model.tau) @ model.X / model.tau

    spread = Covariance(
        lambda rng, size: score(model.labels(rng, size)), mean=0, equals=information
    )
    if model.law is not gaussian:  # ℓ has kinks, and no Hessian.
        return spread

    def slope(w: Array) -> Array:
        """Central differences, which are exact on a quadratic."""
        ahead, behind = (log_density(model, y, w[..., None, :] + step) for step in (unit, -unit))
        return (ahead - behind) / 2

    y, w, unit = model.labels(rng), model.weights, np.eye(model.d)
    return {
        "covariance of the score": spread,
        "the score is ∇ℓ": Exact(slope(w), equals=score(y), scale=np.abs(information).max()),
        "curvature": Exact(slope(w) - slope(w + unit), equals=information),
    }


@theorem(
    "crb.attained",
    r"\operatorname{Cov} \hat w = \mathcal{I}^{-1} = \tau^2 G^{-1}",
    about=LeastSquares,
    assuming=[linear_mean, gaussian_noise, some_noise, full_column_rank],
    scenarios={
        "tall": tall,
        "square": square,
        "ill conditioned": ill_conditioned,
        "stack loss": plant,
    },
    fails_when={"Laplace noise": smallest.but(law=laplace)},
    names=("efficiency of least squares", "efficient estimator"),
)
def ols_cov_eq_inv_fisher(fit: Fit, model: LinearModel) -> Claims:
    """Least squares is unbiased and attains the Cramér–Rao bound, at every n ≥ d.

    Laplace noise of the same variance carries twice the information, and least squares wastes it.
    """
    estimate = partial(fit, model.X)
    return {
        "unbiased": Exact(model.moments(estimate).mean, equals=model.weights),
        "covariance": two_routes.covariance(estimate, model, equals=inverse_fisher(model)),
    }


@theorem(
    "crb.bound",
    r"\mathbb{E}\,\tilde w = w^\star \text{ for all } w^\star"
    r" \implies \operatorname{Cov} \tilde w \succeq \tau^2 G^{-1}",
    about=LeastSquares,
    assuming=[linear_mean, gaussian_noise, full_column_rank],
    scenarios={"a line": smallest, "a location": location},
    fails_when={
        "Laplace noise": location.but(law=laplace),
        "uniform noise": location.but(law=uniform),
    },
    caveats=[
        Caveat(
            "No unbiased estimator beats least squares, so less variance must be paid for in bias.",
            "That needs Gaussian noise. Under other laws it is true of linear estimators only. The "
            "median is unbiased and beats the mean under Laplace noise, and so does the midrange "
            "under uniform noise, by a factor that grows with n.",
            shown_by="Laplace noise",
        )
    ],
    figure=variance_against_bound,
    names=("Cramér–Rao bound", "information inequality", "minimum-variance unbiased estimator"),
    source="Rao (1945), Cramér (1946)",
)
def inv_fisher_le_cov_of_unbiased(fit: Fit, model: LinearModel, rng: Rng) -> Claims:
    """Under Gaussian noise no unbiased estimator, linear or not, has less variance than τ²G⁻¹.

    The bound is tried on four unbiased rivals: least squares, which meets it, a fit that drops a
    row, and fits that move their intercept to the median or the midrange of the residuals. Each is
    unbiased because the noise is symmetric, and reversing its sign reverses the error.
    """
    X, n, bound = model.X, model.n, model.tau**2 * np.linalg.inv(model.gram)

    def recentred(y: Array, ranks: list[int]) -> Array:
        w = fit(X, y)
        shift = np.sort(y - w @ X.T)[:, ranks].mean(axis=1, keepdims=True)
        return w + shift * np.eye(model.d)[0]

    def unbiased(rival: Fit) -> Exact:
        noise = model.noise(rng, 16)
        midpoint = (rival(model.mean + noise) + rival(model.mean - noise)) / 2
        return Exact(midpoint, equals=model.weights)

    def obeys_bound(rival: Fit) -> Claims:
        def estimates(rng: Rng, size: int) -> Array:
            return rival(model.labels(rng, size))

        return {
            "unbiased": unbiased(rival),
            "covariance": Covariance(estimates, mean=model.weights, at_least=bound),
        }

    least_squares = partial(fit, X)
    claims = {
        "median residual": obeys_bound(lambda y: recentred(y, [(n - 1) // 2, n // 2])),
        "midrange residual": obeys_bound(lambda y: recentred(y, [0, n - 1])),
        "least squares": {
            "unbiased": unbiased(least_squares),
            "meets the bound": Exact(model.moments(least_squares).covariance, equals=bound),
        },
    }
    if model.leverage[0] < 1 - 1e-9:  # Otherwise the other rows do not determine w.
        claims["a row dropped"] = obeys_bound(lambda y: fit(X[1:], y[:, 1:]))
    return claims


@theorem(
    "crb.biased",
    r"\operatorname{Cov} \hat w_\lambda \prec \tau^2 G^{-1}",
    about=Ridge,
    assuming=[white_noise, some_noise, full_column_rank, some_penalty],
    scenarios={
        "a line": smallest,
        "tall, Laplace noise": tall.but(law=laplace),
        "ill conditioned": ill_conditioned,
        "any design": any_model("full column"),
    },
    fails_when={
        "no penalty": {"model": smallest, "strength": 0.0},
        "no noise": smallest.but(tau=0.0),
    },
    names=("variance of ridge regression",),
    source="Hoerl and Kennard (1970)",
)
def ridge_cov_lt_inv_fisher(fit: Fit, model: LinearModel, strength: float = 0.3) -> Claims:
    """A biased estimator can go below the bound: ridge does, in every direction.

    Along vᵢ its mean and its standard deviation are those of least squares times σᵢ²/(σᵢ² + nλ).
    """
    lam = strength * model.sigma[0] ** 2 / model.n
    shrinkage = model.sigma**2 / (model.sigma**2 + model.n * lam)

    def scaled(y: Array) -> Array:
        """In coordinates where the bound is τ²I."""
        w = fit(model.X, y, lam) if lam else min_norm(model.X, y)
        return w @ model.V * model.sigma

    exact, noise = model.moments(scaled), model.tau**2
    return {
        "below the bound": Exact(
            np.linalg.eigvalsh(exact.covariance), below=noise, scale=noise or 1
        ),
        "by how much": Exact(exact.covariance, equals=noise * np.diag(shrinkage**2)),
        "the price in bias": Exact(exact.mean, equals=shrinkage * (model.mean @ model.U)),
        "Monte Carlo": Covariance(
            lambda rng, size: scaled(model.labels(rng, size)),
            mean=exact.mean,
            at_most=noise * np.eye(model.d),
        ),
    }
