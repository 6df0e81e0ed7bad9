"""Unequal and correlated noise."""

from functools import partial

import numpy as np
from numpy.linalg import eigvalsh, inv, pinv

from theoremcheck import GLS, Caveat, Claims, Exact, RobustCovariance, theorem, two_routes
from theoremcheck.estimators import solve_qr
from theoremcheck.models import Assumption, LinearModel, laplace, linear_mean, uniform
from theoremcheck.typing import Array, Fit

from ._figures.general_noise import coverage_of_standard_errors
from ._scenarios import plant, smallest
from ._uncertainty import (
    exact_mean,
    mean_by_two_routes,
    noise_covariance,
    small_sample,
    spare_rows,
    unweighted,
    white_once_weighted,
    with_weights,
)

known_shape = Assumption("Cov ε = Ω is known, up to a factor", lambda guess: guess is None)
invertible = Assumption(
    "Ω is positive definite", lambda model: eigvalsh(noise_covariance(model))[0] > 0
)
white_for_last_lines = Assumption(
    "for the last two lines only, Ω = τ²I (over the rows' weights, if any) with τ > 0",
    lambda model, sample_weight: model.tau > 0 and white_once_weighted.test(model, sample_weight),
)
no_pinned_row = Assumption(
    "every leverage Pᵢᵢ is below 1",
    lambda model, sample_weight: unweighted(model, sample_weight).leverage.max() < 1 - 1e-9,
)


def gls_covariance(model: LinearModel) -> Array:
    return inv(model.X.T @ inv(noise_covariance(model)) @ model.X)


def sandwich(model: LinearModel, omega: Array) -> Array:
    """G⁻¹XᵀΩXG⁻¹."""
    return pinv(model.X) @ omega @ pinv(model.X).T


def robust_mean(model: LinearModel, power: int) -> Array:
    """The mean of the sandwich whose filling is eᵢ²/(1 − Pᵢᵢ) to this power, for any Ω."""
    rest = np.eye(model.n) - model.U @ model.U.T
    squared_residuals = np.diag(rest @ noise_covariance(model) @ rest)
    return sandwich(model, np.diag(squared_residuals / (1 - model.leverage) ** power))


@theorem(
    "gls.cov",
    [
        r"\hat w_\Omega = (X^\top \Omega^{-1} X)^{-1} X^\top \Omega^{-1} y",
        r"\operatorname{Cov} \hat w_\Omega = (X^\top \Omega^{-1} X)^{-1}"
        r" \preceq \operatorname{Cov} \hat w",
    ],
    about=GLS,
    assuming=[linear_mean, known_shape, invertible, spare_rows],
    scenarios={
        "correlated noise": small_sample.correlated(),
        "unequal variances, Laplace noise": small_sample.heteroscedastic().but(law=laplace),
        "stack loss, alternating uniform noise": plant.correlated(-0.5).but(law=uniform),
    },
    fails_when={"a wrong Ω": {"model": smallest, "guess": noise_covariance(smallest.correlated())}},
    names=("Aitken's theorem", "generalised least squares", "GLS", "weighted least squares"),
    source="Aitken (1935)",
)
def gls_cov_eq(fit: Fit, model: LinearModel, guess: Array | None = None) -> Claims:
    """Aitken: when the noise's covariance is known, generalised least squares is best.

    Multiplying X and y by a root of Ω⁻¹ makes the noise white, so Gauss–Markov applies: no linear
    unbiased estimator does better, ordinary least squares included. A diagonal Ω gives weighted
    least squares. Only the shape of Ω matters, since s² estimates its scale.
    """
    X, omega, best = model.X, noise_covariance(model), gls_covariance(model)
    shape = omega / model.tau**2 if guess is None else guess

    def error(y: Array) -> Array:
        return fit(X, y, shape)[0] - model.weights

    covariance, units = model.moments(error).covariance, np.eye(model.n)
    return {
        "least squares is no better": Exact(
            eigvalsh(sandwich(model, omega) - covariance), at_least=0, scale=np.trace(best)
        ),
        "covariance": Exact(covariance, equals=best),
        "risk": two_routes.mean_square(error, model, equals=np.trace(best)),
        "the reported covariance is unbiased": Exact(
            exact_mean(lambda y: fit(X, y, shape)[1], model), equals=best
        ),
        "a diagonal Ω weights the rows": Exact(
            fit(X, units, shape * units)[0],
            equals=solve_qr(X, units, sample_weight=1 / np.diag(shape)),
        ),
    }


@theorem(
    "sandwich.cov",
    [
        r"\operatorname{Cov} \hat w = G^{-1} X^\top \Omega X G^{-1}"
        r" \quad \text{for any } \Omega",
        r"\mathbb{E}\,\mathrm{HC0} = X^+ \operatorname{diag}((I - P)\,\Omega\,(I - P))\, X^{+\top}"
        r" \quad \text{for any } \Omega",
        r"\mathbb{E}\,\mathrm{HC2} = \operatorname{Cov} \hat w",
        r"0 \prec \mathbb{E}\,\mathrm{HC0} \prec \mathbb{E}\,\mathrm{HC2}"
        r" \prec \mathbb{E}\,\mathrm{HC3}",
    ],
    about=RobustCovariance,
    assuming=[linear_mean, spare_rows, no_pinned_row, white_for_last_lines],
    scenarios={
        "nine degrees of freedom": small_sample,
        "stack loss, uniform noise": plant.but(law=uniform),
        "some weights zero": with_weights(small_sample.but(law=uniform), zeros=2),
    },
    fails_when={
        "unequal variances": smallest.heteroscedastic(),
        "a row of leverage one": LinearModel([[1, 0], [1, 0], [1, 0], [0, 1]], [1.0, 2.0]),
    },
    caveats=[
        Caveat(
            "Robust standard errors are right whatever the rows' variances.",
            "They are right in the limit of many rows, none of high leverage. In a finite sample "
            "HC2 is unbiased when the variances are equal, and can be too small when they are not.",
            shown_by="unequal variances",
        )
    ],
    figure=coverage_of_standard_errors,
    names=(
        "sandwich estimator",
        "robust standard errors",
        "Eicker–Huber–White",
        "heteroscedasticity-consistent",
    ),
    source="White (1980); MacKinnon and White (1985)",
)
def ols_cov_eq_sandwich(fit: Fit, model: LinearModel, sample_weight: Array | None = None) -> Claims:
    """Least squares has a sandwich covariance, which the squared residuals can estimate.

    HC0 puts eᵢ² on the diagonal of Ω. But a fit leans towards each label, so with equal variances
    E eᵢ² is only τ²(1 − Pᵢᵢ). HC2 divides by 1 − Pᵢᵢ, and HC3 by its square. A row of leverage
    one has no residual: HC0 sees none of its noise, and HC2 and HC3 are 0/0.
    """
    plain = unweighted(model, sample_weight)
    truth = sandwich(plain, noise_covariance(plain))
    size, flavours = np.trace(truth), ("HC0", "HC2", "HC3")

    def estimate(flavour: str, y: Array) -> Array:
        return fit(model.X, y, flavour, sample_weight=sample_weight)

    def for_any_noise(mixing: Array) -> Claims:
        noisy = model.but(mixing=mixing if model.mixing is None else model.mixing @ mixing)
        rows = unweighted(noisy, sample_weight)
        covariance = rows.moments(lambda y: solve_qr(rows.X, y)).covariance
        means = [exact_mean(partial(estimate, each), noisy) for each in flavours]
        return {
            "the sandwich": Exact(covariance, equals=sandwich(rows, noise_covariance(rows))),
            "the means of HC0, HC2 and HC3": Exact(
                means, equals=[robust_mean(rows, power) for power in range(3)], scale=size
            ),
        }

    HC0 = exact_mean(partial(estimate, "HC0"), model)
    of_HC0 = {
        "HC0 is positive": Exact(eigvalsh(HC0), above=0, scale=size),
        "HC0's mean": Exact(HC0, equals=robust_mean(plain, 0), scale=size),
    }
    if not no_pinned_row.test(model, sample_weight):
        return of_HC0
    HC2, HC3 = (exact_mean(partial(estimate, each), model) for each in flavours[1:])
    return {
        "HC2's variances": mean_by_two_routes(
            lambda y: np.linalg.diagonal(estimate("HC2", y)), model, equals=np.diag(truth)
        ),
        "HC2's covariances": Exact(HC2, equals=truth),
        **of_HC0,
        "HC0 is too small": Exact(eigvalsh(truth - HC0), above=0, scale=size),
        "HC3 is too large": Exact(eigvalsh(HC3 - truth), above=0, scale=size),
        "under unequal variances": for_any_noise(np.diag(np.geomspace(0.4, 2.5, model.n))),
        "under correlation": for_any_noise(np.tri(model.n) / np.sqrt(model.n)),
    }
