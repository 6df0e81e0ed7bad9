"""Resampling and prediction sets."""

import math
from functools import partial

import numpy as np
from numpy.linalg import inv, pinv, solve

from theoremcheck import Caveat, Claims, Covariance, Exact, Proportion, kinds, theorem
from theoremcheck.estimators import min_norm
from theoremcheck.models import (
    Assumption,
    LinearModel,
    design,
    full_column_rank,
    laplace,
    skewed,
    two_point,
)
from theoremcheck.typing import Array, Fit, Rng

from ._figures.resampling import (
    coverage_of_jackknives,
    coverage_of_split_conformal,
    residual_bootstrap_by_rows,
    wild_bootstrap_by_noise,
)
from ._scenarios import economy, plant, smallest, tall

# Two-point multipliers: their values, and the chance of each.
SIGNS = np.array([[-1.0, 1.0], [0.5, 0.5]])
MAMMEN = np.array([[1 - 5**0.5, 1 + 5**0.5], [1 + 5**-0.5, 1 - 5**-0.5]]) / 2

curved = plant.but(offset=plant.X[:, 1] ** 2, law=skewed)
nine_columns = LinearModel(design(200, 9, np.full(9, 14.0)), np.full(9, 0.3))

exchangeable = Assumption("the new row is exchangeable with the others", lambda shift: shift == 1)


def bootstrap_moments(
    fit: Fit, X: Array, y: Array, noise: Array, chances: Array
) -> tuple[Array, Array]:
    """The exact mean and covariance of the refit, when independent parts of noise are added to ŷ.

    Part i is the vector noise[i, j] with chance chances[j]. The fit is linear, so the parts add.
    """
    w = fit(X, y)
    moves = fit(X, X @ w + noise.reshape(-1, len(X))).reshape(*noise.shape[:2], -1) - w
    means = chances @ moves
    spread = moves - means[:, None]
    return w + means.sum(axis=0), np.einsum("j,ija,ijb->ab", chances, spread, spread)


def population(
    model: LinearModel, rng: Rng, size: int, rows: int, shift: float = 1.0
) -> tuple[Array, Array]:
    """Which of the model's rows are drawn, and their labels. `shift` scales the last's noise."""
    drawn = rng.integers(model.n, size=(size, rows))
    noise = model.tau * model.law.draw(rng, (size, rows))
    noise[:, -1] *= shift
    return drawn, model.mean[drawn] + noise


def in_every_turn(rows: int) -> Array:
    """Orders of the rows in which each comes last once."""
    return np.add.outer(np.arange(rows), np.arange(rows)) % rows


def conformal_quantile(scores: Array, alpha: float) -> Array:
    """The ⌈(m + 1)(1 − α)⌉-th smallest of m scores."""
    rank = math.ceil(round((scores.shape[-1] + 1) * (1 - alpha), 9))
    return np.sort(scores, axis=-1)[..., rank - 1]


def left_out(model: LinearModel, drawn: Array, y: Array) -> tuple[Array, Array]:
    """Of a light ridge fitted without row i or the last row: Rᵢ, and its error on the last."""
    X, new = model.X[drawn[:, :-1]], model.X[drawn[:, -1:]]
    n = X.shape[1]
    without = X.mT[:, None] * (1 - np.eye(n))[:, None]
    gram = without @ X[:, None] + 0.01 * np.eye(model.d)
    w = solve(gram, without @ y[:, None, :-1, None])[..., 0]
    return np.abs(y[:, :-1] - np.vecdot(X, w)), y[:, -1:] - np.vecdot(new, w)


def ignores_order(model: LinearModel | None) -> bool:
    """The hostile method knows only which rows it lacks. The ridge is tried on rows reversed."""
    if model is None:
        return True
    drawn, back = np.arange(model.n)[None], np.r_[model.n - 2 : -1 : -1, model.n - 1]
    errors, in_reverse = (
        left_out(model, rows, np.cos(rows))[1] for rows in (drawn, drawn[:, back])
    )
    return np.allclose(errors[:, ::-1], in_reverse)


def hostile_errors(rows: int, few: int) -> Array:
    """Entry (i, j) is the error on row i of a method that is fitted without rows i and j.

    It errs only on the first few rows: when j is not one of them, or is in the half of them that
    follows i round a circle.
    """
    i, j = np.indices((rows, rows))
    return ((i < few) & ((j >= few) | ((j - i - 1) % few < few // 2))).astype(float)


@theorem(
    "bootstrap.residual",
    r"\mathbb{E}_*\, \hat w_* = \hat w, \qquad"
    r" \operatorname{Cov}_* \hat w_* = \frac{\mathrm{RSS}}{n}\, G^{-1}",
    about=kinds.LeastSquares,
    assuming=[
        full_column_rank,
        Assumption(
            "the model has an intercept",
            lambda model: np.allclose(model.U @ model.U.sum(axis=0), 1),
        ),
    ],
    scenarios={
        "four points": smallest,
        "stack loss, unequal variances": plant.heteroscedastic(),
    },
    fails_when={
        "a line forced through the origin": LinearModel(
            smallest.X[:, 1:], [2.0], offset=np.full(4, 3.0)
        )
    },
    caveats=[
        Caveat(
            "The bootstrap makes no assumption about the noise.",
            "Resampling residuals treats them as interchangeable. It gives a multiple of G⁻¹ even "
            "when the variances differ, and the true covariance is a sandwich.",
            shown_by="stack loss, unequal variances",
        )
    ],
    figure=residual_bootstrap_by_rows,
    names=("residual bootstrap",),
    source="Efron (1979)",
)
def residual_bootstrap_cov_eq(fit: Fit, model: LinearModel, rng: Rng) -> Claims:
    """Resampling the residuals gives the classical covariance, with n in place of n − d.

    Hold the data fixed, add to ŷ residuals drawn with replacement, and refit to get ŵ∗. An
    intercept makes the residuals sum to zero, so this is white noise of variance RSS/n.
    """
    X, y, n = model.X, model.labels(rng), model.n
    w, fitted = pinv(X) @ y, X @ fit(X, y)
    e, formula = y - fitted, np.sum((y - X @ w) ** 2) / n * inv(model.gram)
    noise = np.eye(n)[:, None] * e[:, None]
    mean, covariance = bootstrap_moments(fit, X, y, noise, np.full(n, 1 / n))
    return {
        "mean": Exact(mean, equals=w),
        "covariance": Exact(covariance, equals=formula),
        "by resampling": Covariance(
            lambda rng, size: fit(X, fitted + rng.choice(e, (size, n))), equals=formula, mean=w
        ),
    }


@theorem(
    "bootstrap.wild",
    r"\mathbb{E}_*\, \hat w_* = \hat w, \qquad \operatorname{Cov}_* \hat w_*"
    r" = G^{-1} \left(\sum_i e_i^2\, x_i x_i^\top\right) G^{-1} = \mathrm{HC0}",
    about=kinds.LeastSquares,
    assuming=[
        full_column_rank,
        Assumption(
            "the multipliers have mean 0 and variance 1",
            lambda law: np.allclose([law[0] @ law[1], law[0] ** 2 @ law[1]], [0, 1]),
        ),
        Assumption("each row has its own independent multiplier", lambda block: block == 1),
    ],
    scenarios={
        "stack loss, unequal variances": plant.heteroscedastic(),
        "no intercept, Mammen's multipliers": {"model": tall, "law": MAMMEN},
    },
    fails_when={"one sign for every three rows": {"model": plant, "block": 3}},
    figure=wild_bootstrap_by_noise,
    names=("wild bootstrap", "Rademacher multipliers"),
    source="Wu (1986); Liu (1988)",
)
def wild_bootstrap_cov_eq(
    fit: Fit, model: LinearModel, rng: Rng, law: Array = SIGNS, block: int = 1
) -> Claims:
    """Flipping the residuals' signs at random gives exactly the sandwich HC0.

    Hold the data fixed, add to ŷ each residual times a random multiplier, and refit to get ŵ∗. Each
    residual stays on its own row, so unequal variances survive, as does HC0's bias in small
    samples. A sign that is shared within each cluster gives the clustered sandwich instead.
    """
    X, y, (values, chances) = model.X, model.labels(rng), law
    w, fitted, owner = pinv(X) @ y, X @ fit(X, y), np.arange(model.n) // block
    HC0 = pinv(X) * (y - X @ w) ** 2 @ pinv(X).T
    parts = np.equal.outer(np.unique(owner), owner) * (y - fitted)
    mean, covariance = bootstrap_moments(fit, X, y, parts[:, None] * values[:, None], chances)

    def refit(rng: Rng, size: int) -> Array:
        multipliers = np.where(rng.random((size, len(parts))) < chances[0], *values)
        return fit(X, fitted + multipliers @ parts)

    return {
        "mean": Exact(mean, equals=w),
        "covariance": Exact(covariance, equals=HC0),
        "by resampling": Covariance(refit, equals=HC0, mean=w),
    }


@theorem(
    "conformal.split",
    r"\Pr(|y - \hat f(x)| \le R_{(k)}) = \frac{k}{m + 1} \ge 1 - \alpha, \qquad"
    r" k = \lceil (m + 1)(1 - \alpha) \rceil",
    assuming=[
        exchangeable,
        Assumption(
            "the fit has seen neither the m calibration rows nor the new one",
            lambda reuse: not reuse,
        ),
        Assumption(
            "the absolute residuals have no ties",
            lambda model: model.tau > 0 and model.law is not two_point,
        ),
        Assumption("1 ≤ k ≤ m", lambda m, alpha: 1 / (m + 1) <= alpha < 1),
    ],
    scenarios={
        "stack loss": {"model": plant, "m": 24, "alpha": 0.1},
        "Longley, Laplace noise": {"model": economy.but(law=laplace), "m": 9, "alpha": 0.2},
        "a wrong model": {"model": curved, "m": 12, "alpha": 0.1},
    },
    fails_when={
        "a noisier new row": {"model": plant, "m": 24, "alpha": 0.1, "shift": 2.0},
        "calibrated on the training rows": {"model": economy, "m": 9, "alpha": 0.2, "reuse": True},
    },
    caveats=[
        Caveat(
            "Conformal prediction assumes nothing.",
            "It assumes nothing of the model, but the new row must be exchangeable with the "
            "calibration rows.",
            shown_by="a noisier new row",
        )
    ],
    figure=partial(coverage_of_split_conformal, conformal_quantile),
    names=("split conformal prediction", "inductive conformal prediction"),
    source="Papadopoulos, Proedrou, Vovk and Gammerman (2002)",
)
def split_conformal_coverage_eq(
    model: LinearModel, m: int, alpha: float, rng: Rng, shift: float = 1.0, reuse: bool = False
) -> Claims:
    """Residuals on held-out rows give a prediction interval of known coverage, for any fit.

    R₍ₖ₎ is the k-th smallest absolute residual on m calibration rows. The new row's is equally
    likely to take each of the m + 1 ranks. The coverage is an average over the calibration rows
    and the new one: it is not promised for one calibration set, or at one x.
    """
    predictions = model.X @ min_norm(model.X, model.labels(rng))

    def scores(rng: Rng, size: int) -> Array:
        drawn, y = population(model, rng, size, m + 1, shift)
        if reuse:
            X = model.X[drawn]
            return np.abs(y - np.vecdot(X, min_norm(X[:, :-1], y[:, :-1])[:, None]))
        return np.abs(y - predictions[drawn])

    def covered(scores: Array) -> Array:
        return scores[:, -1] <= conformal_quantile(scores[:, :-1], alpha)

    k = m + 1 - math.floor((m + 1) * alpha)
    in_turn = covered(scores(rng, 1)[0, in_every_turn(m + 1)])
    return {
        "coverage": Proportion(lambda rng, size: covered(scores(rng, size)), equals=k / (m + 1)),
        "k of m + 1 rows are covered by the others": Exact(in_turn.sum(), equals=k),
        "that is at least 1 − α": Exact(in_turn.mean(), at_least=1 - alpha),
    }


@theorem(
    "conformal.jackknife_plus",
    [
        r"\Pr\left(q^-_\alpha \{\hat f_{-i}(x) - R_i\} \le y"
        r" \le q^+_\alpha \{\hat f_{-i}(x) + R_i\}\right) \ge 1 - 2\alpha",
        r"R_i = |y_i - \hat f_{-i}(x_i)|",
    ],
    assuming=[
        exchangeable,
        Assumption("the fit ignores the order of the rows", ignores_order),
        Assumption("1/(n + 1) ≤ α < 1", lambda n, alpha: 1 / (n + 1) <= alpha < 1),
    ],
    scenarios={
        "stack loss, a wrong model": {"model": curved, "n": 19, "alpha": 0.1},
        "Longley": {"model": economy, "n": 15, "alpha": 0.125},
        "as many columns as rows": {"model": nine_columns, "n": 9, "alpha": 0.1},
        "a hostile method": {"n": 19, "alpha": 0.1},
    },
    fails_when={"a noisier new row": {"model": plant, "n": 19, "alpha": 0.1, "shift": 4.0}},
    figure=partial(coverage_of_jackknives, conformal_quantile),
    names=("jackknife+", "jackknife plus"),
    source="Barber, Candès, Ramdas and Tibshirani (2021)",
)
def jackknife_plus_coverage_ge(
    n: int, alpha: float, rng: Rng, model: LinearModel | None = None, shift: float = 1.0
) -> Claims:
    """The jackknife+ covers with probability at least 1 − 2α, and holds no rows back.

    f̂₋ᵢ is fitted without row i, by any method that ignores the order of the rows: here, a light
    ridge. Of n values, q⁺ is the k-th smallest and q⁻ the k-th largest, k = ⌈(n + 1)(1 − α)⌉.
    Coverage is usually near 1 − α. The plain jackknife, which centres every residual on the full
    fit, has no such guarantee when the fit is unstable. The factor 2 is needed: a hostile method
    makes the jackknife+ miss 2⌊(n + 1)α⌋ − 1 of n + 1 rows, and so cover 85% at n = 19, α = 0.1.
    """

    def covered(R: Array, errors: Array) -> Array:
        return conformal_quantile(np.array([R - errors, R + errors]), alpha).min(axis=0) >= 0

    turns, sharp = in_every_turn(n + 1), {}
    if model is None:
        missed = 2 * math.floor((n + 1) * alpha) - 1
        E, others, new = hostile_errors(n + 1, missed), turns[:, :-1], turns[:, -1:]
        in_turn, mirrored = (covered(E[others, new], sign * E[new, others]) for sign in (1, -1))
        sharp["rows missed, above or below"] = Exact(
            np.sum([~in_turn, ~mirrored], axis=1), equals=missed
        )
    else:
        drawn, y = (each[0, turns] for each in population(model, rng, 1, n + 1))
        in_turn = covered(*left_out(model, drawn, y))

    def trials(rng: Rng, size: int) -> Array:
        if model is None:  # The same n + 1 rows, in a random order.
            return rng.choice(in_turn, size)
        return covered(*left_out(model, *population(model, rng, size, n + 1, shift)))

    return {
        "coverage": Proportion(trials, at_least=1 - 2 * alpha),
        "the share of n + 1 rows that the others cover": Exact(
            in_turn.mean(), at_least=1 - 2 * alpha
        ),
        **sharp,
    }
