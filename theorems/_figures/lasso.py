"""Figures for the lasso and the elastic net."""

from collections.abc import Callable

import numpy as np
import scipy

from theoremcheck import Plot, Series
from theoremcheck.models import LinearModel, design
from theoremcheck.typing import Array, Fit, Rng

_DRAWS = 800
_POINTS = f"Points are {_DRAWS} draws ± 2 standard errors, and lines are theory."


def _path(fit: Fit, X: Array, y: Array, penalties: Array) -> Array:
    """The fits, with a first axis for λ. Scaling y and λ together scales ŵ, so one call serves."""
    scales = penalties.reshape(-1, *[1] * y.ndim)
    return scales * fit(X, y / scales, 1.0)


def _orthogonal(n: int, weights: Array) -> LinearModel:
    return LinearModel(design(n, len(weights), np.full(len(weights), n**0.5)), weights)


def path_and_pulls(model: LinearModel, fit: Fit, rng: Rng) -> list[Plot]:
    # Weights of both signs and of different sizes keep the paths apart.
    X, y = model.X, model.but(weights=[1.5, 1.6, -1.0, 0.5]).labels(rng)
    penalties = np.linspace(0.002, 1.1, 300) * np.abs(y @ X).max() / model.n
    w = _path(fit, X, y, penalties)
    pulls = (y - w @ X.T) @ X / model.n
    names = ["ones", "air flow", "water temperature", "acid"]

    def curves(values: Array) -> list[Series]:
        return [Series.of(name, penalties, values[:, j]) for j, name in enumerate(names)]

    limits = [
        Series.of("±λ", penalties, penalties, "dashed"),
        Series.of("", penalties, -penalties, "dashed"),
    ]
    return [
        Plot(
            f"The lasso path on the stack-loss inputs, n = {model.n}, for one draw of the labels "
            f"with w* = (1.5, 1.6, −1, 0.5) and τ = {model.tau:g}. The column of ones is penalised "
            "like the others.",
            curves(w),
            x_label="penalty λ",
            y_label="weight ŵⱼ",
        ),
        Plot(
            "The pulls along the same path. None leaves the wedge between −λ and λ, and a weight "
            "differs from zero only while its pull lies on the edge.",
            curves(pulls) + limits,
            x_label="penalty λ",
            y_label="pull xⱼᵀ(y − Xŵ)/n",
            y_range=(-0.4 * penalties[-1], penalties[-1]),
        ),
    ]


def thresholding(
    model: LinearModel, soft: Callable[[Array, float], Array], fit: Fit, rng: Rng
) -> Plot:
    lam, y = 0.4, model.but(tau=0.9).labels(rng, 16)
    z, grid = y @ model.X / model.n, np.linspace(-2, 2, 41)
    return Plot(
        f"The lasso against least squares, with XᵀX = nI, n = {model.n}, d = {model.d} and "
        f"λ = {lam:g}. Points are the weights of {len(y)} fits. Those within λ of zero vanish, and "
        "the others lose λ.",
        [
            Series.of("soft thresholding", grid, soft(grid, lam)),
            Series.of("lasso fits", z, fit(model.X, y, lam), "points"),
            Series.of("least squares", grid, grid, "dashed"),
        ],
        x_label="least-squares weight zⱼ",
        y_label="lasso weight ŵⱼ",
        marks={"−λ": -lam, "λ": lam},
    )


def chance_of_nothing(fit: Fit, rng: Rng) -> Plot:
    n, cuts, grid = 16, np.linspace(0.6, 3.0, 7), np.linspace(0, 3.5, 71)
    series = []
    for d in (1, 3, 8):
        model = _orthogonal(n, np.zeros(d))
        w = _path(fit, model.X, model.labels(rng, _DRAWS), cuts * model.tau / n**0.5)
        empty = np.sum(~w.any(axis=-1), axis=1)
        # Wilson's interval keeps a width where every draw agrees.
        centre = (empty + 2) / (_DRAWS + 4)
        error = 2 * np.sqrt(empty * (1 - empty / _DRAWS) + 1) / (_DRAWS + 4)
        bars = {"low": centre - error, "high": centre + error}
        series += [
            Series.of(f"d = {d}", grid, scipy.special.erf(grid / 2**0.5) ** d),
            Series.of("", cuts, empty / _DRAWS, "points", **bars),
        ]
    return Plot(
        "The chance that the lasso keeps nothing of pure Gaussian noise, with XᵀX = nI and "
        f"n = {n}. It is Pr(λmax ≤ λ) = (2Φ(λ√n/τ) − 1)ᵈ, so more columns need a larger penalty. "
        f"Points are {_DRAWS} draws with 95% intervals, and lines are theory.",
        series,
        x_label="penalty λ, in units of τ/√n",
        y_label="Pr(ŵ = 0)",
    )


def error_and_bound(model: LinearModel, fit: Fit, rng: Rng) -> Plot:
    X, noise, level = model.X, model.noise(rng, 24), 0.1
    noise *= level * model.n / np.abs(noise @ X).max(axis=1, keepdims=True)
    penalties = level * np.geomspace(0.01, 10, 19)
    w = _path(fit, X, model.mean + noise, penalties)
    errors = np.mean(((w - model.weights) @ X.T) ** 2, axis=-1).T
    bound = 2 * penalties * np.abs(model.weights).sum()
    return Plot(
        f"The error in the fitted values, with n = {model.n}, d = {model.d} and two true weights "
        f"that are not zero. Each of {len(noise)} draws of ε is scaled to ‖Xᵀε‖∞/n = {level:g}. "
        "The bound holds to the right of that mark. Far to its left the lasso fits the noise, and "
        "the bound fails. The band runs from the least error to the greatest.",
        [
            Series.of(
                "median error",
                penalties,
                np.median(errors, axis=0),
                low=errors.min(axis=0),
                high=errors.max(axis=0),
            ),
            Series.of("2λ‖w*‖₁", penalties, bound, "dashed"),
        ],
        x_label="penalty λ",
        y_label="‖X(ŵ − w*)‖²/n",
        log_x=True,
        log_y=True,
        y_range=(1e-3, 10),
        marks={"‖Xᵀε‖∞/n": level},
    )


def degrees_of_freedom(
    chance_of_keeping: Callable[[LinearModel, float], Array], fit: Fit, rng: Rng
) -> Plot:
    model = _orthogonal(16, np.array([0.5, -0.25, 0, 0, 0, 0]))
    unit, noise = model.tau / model.n**0.5, model.noise(rng, _DRAWS)
    cuts, grid, y = np.linspace(0.25, 3.75, 8), np.linspace(0, 4, 61), model.mean + noise
    w = _path(fit, model.X, y, cuts * unit)
    refitted = (w != 0) * (y @ model.X / model.n)
    kept = np.array([chance_of_keeping(model, cut * unit).sum() for cut in grid])
    # Refitting makes each weight jump at ±λ, and Stein's lemma charges for the jumps.
    edges = np.add.outer(grid, np.r_[model.weights, -model.weights] / unit)
    search = grid * np.exp(-(edges**2) / 2).sum(axis=1) / np.sqrt(2 * np.pi)

    def spent(weights: Array) -> Series:
        fitted = (weights - weights.mean(axis=1, keepdims=True)) @ model.X.T
        draws = np.vecdot(fitted, noise).T / model.tau**2
        mean, error = draws.mean(axis=0), 2 * draws.std(axis=0) / _DRAWS**0.5
        return Series.of("", cuts, mean, "points", low=mean - error, high=mean + error)

    return Plot(
        f"Degrees of freedom with XᵀX = nI, n = {model.n}, d = {model.d} and two true weights that "
        "are not zero. The lasso's are the mean number of weights kept. Least squares on the same "
        f"columns spends more, since nothing repays the search. {_POINTS}",
        [
            Series.of("lasso: the mean number kept", grid, kept),
            spent(w),
            Series.of("refitted by least squares", grid, kept + search),
            spent(refitted),
        ],
        x_label="penalty λ, in units of τ/√n",
        y_label="Σ Cov(ŷᵢ, yᵢ)/τ²",
    )


def gap_against_correlation(fit: Fit, rng: Rng) -> Plot:
    base, l1 = _orthogonal(50, np.array([2.0, 1.0])), 0.1
    correlations, series = 1 - np.geomspace(1, 0.01, 24), []
    X = base.X @ np.array([[[1, rho], [0, np.sqrt(1 - rho**2)]] for rho in correlations])
    for l2 in (0.02, 0.2):
        y = X @ base.weights + base.noise(rng, 100 * len(X)).reshape(100, len(X), -1)
        w, theory = fit(X, y, l1, l2), (1 - correlations) / (1 - correlations + 2 * l2)
        gaps = w[..., 0] - w[..., 1]
        series.append(Series.simulated(f"λ₂ = {l2:g}", 1 - correlations, gaps, theory=theory))
    return Plot(
        f"Two standardised columns of correlation ρ, with w* = (2, 1), n = {base.n}, "
        f"τ = {base.tau:g} and λ₁ = {l1:g}. While both weights are positive, their mean gap is "
        "(1 − ρ)/(1 − ρ + 2λ₂), which closes as the columns merge. Points are "
        f"{len(y)} draws ± 2 standard errors, and lines are theory.",
        [*series, Series.of("true gap", 1 - correlations, np.ones(len(X)), "dashed")],
        x_label="1 − ρ",
        y_label="mean of ŵ₁ − ŵ₂",
        log_x=True,
    )
