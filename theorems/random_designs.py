"""Random designs.

X is drawn afresh with each sample, with entries of mean zero and variance one. ρ = ‖w*‖, γ = d/n,
and R is the risk E‖ŵ − w*‖², which here is also the excess error at a new input. R_X is the risk
given X, averaged over the direction of w*.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import scipy

from theoremcheck import Caveat, Claims, Exact, Mean, MinNorm, Proportion, Quantile, Ridge, theorem
from theoremcheck.models import Assumption, NoiseLaw, RandomDesign, gaussian, two_point, uniform
from theoremcheck.typing import Array, Fit, Rng

from ._figures.random_designs import risk_against_aspect
from ._isotropic import risk_given_design


def _rows_of_random_length(rng: Rng, shape: tuple[int, ...]) -> Array:
    return rng.standard_normal(shape) * np.sqrt(rng.gamma(0.5, 2, (*shape[:-1], 1)))


# Uncorrelated entries of variance one, which are not independent.
shared_scale = NoiseLaw("rows of random length", _rows_of_random_length)

gaussian_entries = Assumption(
    "X has independent N(0, 1) entries", lambda model: model.entries is gaussian
)
independent_entries = Assumption(
    "X has independent entries of mean 0 and variance 1, with light tails",
    lambda model: model.entries is not shared_scale,
)
normal_noise = Assumption(
    "ε is white and independent of X and, for the last line, Gaussian",
    lambda noise: noise is gaussian,
)
signal_and_noise = Assumption("ρ > 0 and τ > 0", lambda model: model.rho > 0 and model.tau > 0)
tuned = Assumption("λ = λ* = dτ²/nρ² at each n", lambda detuned: detuned == 1)


def gaussian_risk(model: RandomDesign) -> float:
    n, d = model.n, model.d
    if abs(n - d) < 2:
        return np.inf
    return model.rho**2 * max(1 - n / d, 0) + model.tau**2 * min(n, d) / (abs(n - d) - 1)


def gaussian_median(model: RandomDesign) -> float:
    """The median of ‖X⁺ε‖², which is the whole error unless some signal is missing."""
    rank, freedom = min(model.n, model.d), abs(model.n - model.d) + 1
    return model.tau**2 * rank / freedom * scipy.stats.f.median(rank, freedom)


def ridgeless_limit(model: RandomDesign) -> float:
    gamma = model.d / model.n
    if gamma < 1:
        return model.tau**2 * gamma / (1 - gamma)
    return model.rho**2 * (1 - 1 / gamma) + model.tau**2 / (gamma - 1)


def best_penalty(model: RandomDesign) -> float:
    return model.d * model.tau**2 / (model.n * model.rho**2)


def tuned_ridge_limit(model: RandomDesign) -> float:
    gamma, lam = model.d / model.n, best_penalty(model)
    b = 1 - gamma + lam
    return model.tau**2 * (np.sqrt(b**2 + 4 * gamma * lam) - b) / (2 * lam)


def min_norm_risk_given(model: RandomDesign, X: Array) -> Array:
    """For each design of full rank, averaged over the direction of w*."""
    noise = np.sum(np.linalg.svdvals(X) ** -2.0, axis=-1)
    return model.rho**2 * max(1 - model.n / model.d, 0) + model.tau**2 * noise


def tuned_risk_given(model: RandomDesign, X: Array, lam: float) -> Array:
    """τ² tr (G + nλI)⁻¹, for each design."""
    n, d = X.shape[-2:]
    return model.tau**2 * np.linalg.trace(np.linalg.inv(X.mT @ X + n * lam * np.eye(d)))


def never_settles(model: RandomDesign) -> Proportion:
    """On square designs the running mean of ‖X⁻¹ε‖² grows, where a finite mean would level off."""

    def doubles(rng: Rng, size: int) -> Array:
        X, noise = model.designs(rng, 64 * size), rng.standard_normal((64 * size, model.n, 1))
        errors = np.sum(np.linalg.solve(X, noise) ** 2, axis=1).reshape(size, 64)
        return errors.mean(axis=1) > 2 * errors[:, :4].mean(axis=1)

    return Proportion(doubles, above=1 / 2)


def converges(
    risk: Callable[[Array], Array], model: RandomDesign, limit: float
) -> dict[str, Claims]:
    """Each time n and d grow fourfold, a design's distance from the limit usually halves at least.

    The distance is of order 1/n, so it should fall fourfold. From a wrong limit it would stall.
    """
    sizes = [model.but(n=k * model.n, d=k * model.d) for k in (1, 4, 16)]

    def halves(rng: Rng, size: int) -> Array:
        gaps = np.transpose([np.abs(risk(each.designs(rng, size)) - limit) for each in sizes])
        return gaps[:, 1:] < gaps[:, :-1] / 2

    label = f"the gap halves from n = {sizes[0].n} to {sizes[1].n}, and again to {sizes[2].n}"
    return {label: Proportion(halves, above=1 / 2)}


@theorem(
    "gauss.risk",
    [
        r"R = \frac{\tau^2 d}{n - d - 1} \quad \text{for } d \le n - 2",
        r"R = \rho^2\left(1 - \frac{n}{d}\right) + \frac{\tau^2 n}{d - n - 1}"
        r" \quad \text{for } d \ge n + 2",
        r"\|X^+\varepsilon\|^2 \sim \tau^2 \chi^2_{\min(n, d)} \,/\, \chi^2_{|n - d| + 1}",
    ],
    about=MinNorm,
    assuming=[gaussian_entries, normal_noise],
    scenarios={
        "tall": RandomDesign(14, 4),
        "wide": RandomDesign(3, 12, rho=0.4),
        "square: the median": RandomDesign(3, 3),
        "two columns to spare, no signal: the median": RandomDesign(3, 5, rho=0.0),
    },
    fails_when={
        "entries of ±1": RandomDesign(8, 1, entries=two_point),
        "square, ±τ noise": {"model": RandomDesign(3, 3), "noise": two_point},
    },
    caveats=[
        Caveat(
            "Averaging the error over random designs estimates the risk, at any n and d.",
            "Not near d = n. For Gaussian designs the mean is infinite when |n − d| ≤ 1, and the "
            "variance when |n − d| ≤ 3, so an average of simulations has no honest error bar. At "
            "n = d the running mean never settles: from 4 draws to 64 it usually more than "
            "doubles. The median is finite, and is what can be checked there.",
            shown_by="square: the median",
        )
    ],
    figure=partial(risk_against_aspect, gaussian_risk, tuned_ridge_limit, best_penalty),
    names=("double descent", "interpolation threshold", "inverse Wishart"),
)
def min_norm_risk_eq_of_gaussian_design(
    fit: Fit, model: RandomDesign, noise: NoiseLaw = gaussian
) -> Claims:
    """On Gaussian designs the risk has a closed form, with a pole on each side of d = n.

    Here ρ = ‖w*‖, and the risk averages over X as well as the noise. The amplified noise is a ratio
    of independent χ² variables, whose denominator runs out of degrees of freedom as d nears n.
    """

    def error(rng: Rng, size: int) -> Array:
        X = model.designs(rng, size)
        y = X @ model.weights + model.tau * noise.draw(rng, (size, model.n))
        return np.sum((fit(X, y) - model.weights) ** 2, axis=-1)

    if not model.near_threshold:
        return Mean(error, equals=gaussian_risk(model))
    # The law is so spread out that a 2% margin would cost a million factorisations.
    median = Quantile(error, 0.5, equals=gaussian_median(model), within=0.05)
    if model.n != model.d:
        return median
    return {"median": median, "the running mean doubles from 4 draws to 64": never_settles(model)}


@theorem(
    "ridgeless.limit",
    [
        r"R_X \to \frac{\tau^2 \gamma}{1 - \gamma} \quad \text{for } d/n \to \gamma < 1",
        r"R_X \to \rho^2\left(1 - \frac{1}{\gamma}\right) + \frac{\tau^2}{\gamma - 1}"
        r" \quad \text{for } \gamma > 1",
    ],
    about=MinNorm,
    assuming=[independent_entries],
    scenarios={
        "γ = ½, Gaussian entries": RandomDesign(6, 3),
        "γ = 2, uniform entries": RandomDesign(3, 6, rho=0.6, entries=uniform),
    },
    fails_when={"rows of random length": RandomDesign(6, 3, entries=shared_scale)},
    names=("ridgeless regression", "double descent", "proportional asymptotics"),
    source="Hastie, Montanari, Rosset and Tibshirani (2022)",
)
def min_norm_risk_tendsto(fit: Fit, model: RandomDesign, rng: Rng) -> Claims:
    """On large designs the minimum-norm risk depends on d/n, and not on the law of the entries.

    R_X is the risk given X, averaged over the direction of w*, and it converges almost surely. No
    simulation reaches a limit, so the check is that single designs close in on it: each fourfold
    growth in n and d must at least halve the gap, more often than not.
    """
    risk, X = partial(risk_given_design, fit, model), model.designs(rng, 8)
    exact = {"each design's risk": Exact(risk(X), equals=min_norm_risk_given(model, X))}
    return {**exact, **converges(risk, model, ridgeless_limit(model))}


@theorem(
    "ridge.optimal",
    [
        r"R_n(\lambda) = \tau^2\, \mathbb{E} \operatorname{tr}\,(G + n\lambda I)^{-1}"
        r" = \min_{\lambda'} R_n(\lambda')",
        r"R_{n+1}(\lambda_{n+1}) \le R_n(\lambda_n)",
    ],
    about=Ridge,
    assuming=[gaussian_entries, signal_and_noise, tuned],
    scenarios={"square": RandomDesign(4, 4, rho=0.8), "wide": RandomDesign(3, 7, rho=1.5)},
    fails_when={"a hundredth of λ*": {"model": RandomDesign(4, 4), "detuned": 0.01}},
    names=("optimal regularisation", "sample-wise monotonicity"),
    source="Nakkiran, Venkat, Kakade and Ma (2021)",
)
def tuned_ridge_risk_anti(fit: Fit, model: RandomDesign, rng: Rng, detuned: float = 1.0) -> Claims:
    """Optimally tuned ridge has no double descent: another row never raises its risk.

    λₙ is the penalty used with n rows. By symmetry the direction of w* does not matter, and
    averaged over that direction the statements hold design by design, since nλ* is constant and a
    new row lowers no singular value.
    """
    n, d, lam = model.n, model.d, detuned * best_penalty(model)
    rows = model.but(n=2 * d).designs(rng, 32)
    X = rows[:, :n]

    formula = partial(tuned_risk_given, model, lam=lam)

    def surprise(rng: Rng, size: int) -> Array:
        X = model.designs(rng, size)
        y = X @ model.weights + model.tau * rng.standard_normal((size, n))
        return np.sum((fit(X, y, lam) - model.weights) ** 2, axis=1) - formula(X)

    risk = partial(risk_given_design, fit, model)
    by_rows = [risk(rows[:, :m], n * lam / m) for m in range(1, 2 * d + 1)]
    return {
        "more rows never hurt": Exact(np.diff(by_rows, axis=0), at_most=0, scale=model.rho**2),
        "its risk": Exact(risk(X, lam), equals=formula(X)),
        "nearby penalties are worse": Exact(
            [risk(X, factor * lam) for factor in (0.9, 1.1)], at_least=risk(X, lam)
        ),
        "a fixed w*": Mean(surprise, equals=0, scale=formula(X).mean()),
    }


@theorem(
    "ridge.limit_mp",
    [
        r"R_X(\lambda^\star) \to \tau^2\,"
        r" \frac{\sqrt{b^2 + 4\gamma\lambda^\star} - b}{2\lambda^\star}",
        r"b = 1 - \gamma + \lambda^\star, \quad \lambda^\star = \gamma\tau^2/\rho^2",
    ],
    about=Ridge,
    assuming=[independent_entries, signal_and_noise],
    scenarios={
        "γ = 1, entries of ±1": RandomDesign(4, 4, rho=0.8, entries=two_point),
        "γ = 2, Gaussian entries": RandomDesign(3, 6, rho=0.6),
    },
    fails_when={"rows of random length": RandomDesign(4, 4, entries=shared_scale)},
    names=("Marchenko–Pastur law", "high-dimensional ridge"),
    source="Dobriban and Wager (2018)",
)
def tuned_ridge_risk_tendsto(fit: Fit, model: RandomDesign, rng: Rng) -> Claims:
    """On large designs the risk of tuned ridge is smooth in d/n, even at d = n.

    Given X, and averaged over the direction of w*, it is R_X = τ² tr (G + nλ*I)⁻¹. The eigenvalues
    of G/n approach the Marchenko–Pastur law, and the limit is τ²γ times the mean of 1/(h + λ*) over
    that law. Each fourfold growth in n and d must at least halve a design's gap to the limit, more
    often than not.
    """
    lam, X = best_penalty(model), model.designs(rng, 8)

    def risk(X: Array) -> Array:
        return risk_given_design(fit, model, X, lam)

    exact = {"each design's risk": Exact(risk(X), equals=tuned_risk_given(model, X, lam))}
    return {**exact, **converges(risk, model, tuned_ridge_limit(model))}
