"""Selection.

What chance alone does to the best of many columns. zⱼ = ŵⱼ/(τ√(G⁻¹)ⱼⱼ) is a least-squares weight
over its standard error, with τ known.
"""

from functools import partial

import numpy as np
import scipy
from numpy.linalg import inv, norm, pinv

from theoremcheck import Caveat, Claims, Distribution, Mean, Proportion, kinds, theorem
from theoremcheck.models import (
    Assumption,
    LinearModel,
    design,
    full_column_rank,
    gaussian_noise,
    linear_mean,
    some_noise,
)
from theoremcheck.typing import Array, Fit, Rng

from ._figures import selection as figures
from ._scenarios import economy, plant

ten_nulls = LinearModel(design(10, 10, np.full(10, 2.5)), np.zeros(10))
three_effects = ten_nulls.but(weights=np.r_[0.8, -0.5, 0.3, np.zeros(7)])
null_economy = economy.but(weights=np.zeros(economy.d))
null_components = null_economy.but(X=economy.U * economy.sigma)


def has_independent_estimates(model: LinearModel) -> bool:
    sizes = norm(model.X, axis=0)
    return np.allclose(model.gram / np.outer(sizes, sizes), np.eye(model.d))


def without_slopes(model: LinearModel) -> LinearModel:
    return model.but(weights=model.weights * (np.arange(model.d) == 0))


def standard_errors(model: LinearModel) -> Array:
    return model.tau * np.sqrt(np.diag(inv(model.gram)))


def z_scores(model: LinearModel, rng: Rng, size: int) -> Array:
    return model.labels(rng, size) @ (pinv(model.X).T / standard_errors(model))


def benjamini_hochberg(p: Array, alpha: float) -> Array:
    """Which hypotheses are rejected, in each row of p-values."""
    m = p.shape[-1]
    steps = alpha * np.arange(1, m + 1) / m
    return p <= np.max(steps * (np.sort(p) <= steps), axis=-1, keepdims=True)


def false_share(model: LinearModel, alpha: float, rng: Rng, size: int) -> Array:
    """V/max(R, 1), for two-sided tests that each weight is zero."""
    p = 2 * scipy.special.ndtr(-np.abs(z_scores(model, rng, size)))
    rejected = benjamini_hochberg(p, alpha)
    return rejected[:, model.weights == 0].sum(axis=1) / np.maximum(rejected.sum(axis=1), 1)


def winner_is_covered(model: LinearModel, level: float, rng: Rng, size: int) -> Array:
    z = z_scores(model, rng, size)
    winner, truth = np.abs(z).argmax(axis=1), model.weights / standard_errors(model)
    error = z[np.arange(size), winner] - truth[winner]
    return np.abs(error) <= scipy.special.ndtri((1 + level) / 2)


def r_squared(fit: Fit, model: LinearModel, rng: Rng, size: int) -> Array:
    y = model.labels(rng, size)
    residuals, centred = y - fit(model.X, y) @ model.X.T, y - y.mean(axis=1, keepdims=True)
    return 1 - np.vecdot(residuals, residuals) / np.vecdot(centred, centred)


@theorem(
    "bh.fdr",
    [
        r"R = \max \{k : p_{(k)} \le \alpha k/m\}, \quad \text{or 0 if there is none}",
        r"\mathbb{E}\, \frac{V}{\max(R, 1)} = \alpha\, \frac{m_0}{m}",
    ],
    assuming=[
        Assumption("0 < α < 1", lambda alpha: 0 < alpha < 1),
        Assumption("the m p-values are independent", has_independent_estimates),
        Assumption(
            "those of the m₀ true null hypotheses are uniform on (0, 1)",
            lambda model: gaussian_noise.test(model) and linear_mean.test(model),
        ),
    ],
    scenarios={
        "three effects in ten": three_effects,
        "Longley's principal components, no effects": null_components,
    },
    fails_when={"Longley's own columns, whose tests are correlated": null_economy},
    caveats=[
        Caveat(
            "At most a share α of the discoveries are false.",
            "That is a mean over experiments, counting as zero those with no discovery. If every "
            "null hypothesis is true, every discovery is false, and some are made with "
            "probability α.",
            shown_by="Longley's principal components, no effects",
        )
    ],
    figure=partial(figures.rate_against_nulls, ten_nulls, false_share),
    names=("Benjamini–Hochberg procedure", "false discovery rate", "FDR", "multiple testing"),
    source="Benjamini and Hochberg (1995); the equality, Benjamini and Yekutieli (2001)",
)
def false_discovery_rate_eq(model: LinearModel, alpha: float = 0.2) -> Claims:
    """The Benjamini–Hochberg rule has a false discovery rate of exactly αm₀/m.

    It rejects the R smallest of m p-values, and V of those belong to true null hypotheses. The
    sizes of the real effects play no part. Here each weight of an orthogonal design is tested for
    zero, with τ known. Correlated tests can lose the equality: on Longley the rate is lower.
    """
    nulls = np.count_nonzero(model.weights == 0)
    return Mean(partial(false_share, model, alpha), equals=alpha * nulls / model.d, within=0.05)


@theorem(
    "selection.coverage",
    [
        r"s_j = \tau \sqrt{(G^{-1})_{jj}}, \qquad k = \operatorname{argmax}_j |\hat w_j|/s_j",
        r"\Pr\left(|\hat w_k - w^\star_k| \le z_{1 - \alpha/2}\, s_k\right) = (1 - \alpha)^d",
    ],
    assuming=[
        linear_mean,
        gaussian_noise,
        some_noise,
        full_column_rank,
        Assumption("the columns of X are orthogonal", has_independent_estimates),
        Assumption("w* = 0", lambda model: not model.weights.any()),
    ],
    scenarios={"ten columns": ten_nulls, "Longley's principal components": null_components},
    fails_when={
        "one weight that nearly always wins": ten_nulls.but(weights=2 * np.eye(10)[0]),
        "Longley's own columns, which give fewer distinct chances": null_economy,
    },
    caveats=[
        Caveat(
            "A 95% interval covers its weight 95% of the time.",
            "It does if the weight was chosen before the labels were seen. For the most "
            "significant of ten useless orthogonal columns, it covers 60% of the time.",
            shown_by="ten columns",
        )
    ],
    figure=partial(figures.coverage_against_columns, winner_is_covered),
    names=("winner's curse", "post-selection inference", "Šidák correction", "selection bias"),
    source="Šidák (1967), for the correction",
)
def coverage_of_winner_eq(model: LinearModel, alpha: float = 0.05) -> Claims:
    """The usual interval for the most significant of several useless columns covers too seldom.

    It covers zero only if all d intervals do, and they are independent. Šidák's correction builds
    each at the level (1 − α)^(1/d), which restores 1 − α. A weight so large that it always wins is
    in effect not selected, and needs no correction.
    """
    level, covered = 1 - alpha, partial(winner_is_covered, model)
    return {
        "the usual interval": Proportion(partial(covered, level), equals=level**model.d),
        "Šidák's": Proportion(partial(covered, level ** (1 / model.d)), equals=level),
    }


@theorem(
    "r2.null",
    [
        r"R^2 = 1 - \frac{\|y - X\hat w\|^2}{\|y - \bar y \mathbf{1}\|^2}"
        r" \sim \operatorname{Beta}\left(\frac{d - 1}{2},\, \frac{n - d}{2}\right)",
        r"\mathbb{E}\, R^2 = \frac{d - 1}{n - 1}",
    ],
    about=kinds.LeastSquares,
    assuming=[
        linear_mean,
        gaussian_noise,
        some_noise,
        Assumption(
            "the first column of X is ones, and every other true weight is zero",
            lambda model: np.all(model.X[:, 0] == 1) and not model.weights[1:].any(),
        ),
        Assumption(
            "X has full column rank, and 1 < d < n",
            lambda model: 1 < model.rank == model.d < model.n,
        ),
    ],
    scenarios={
        "Longley": without_slopes(economy),
        "stack loss": without_slopes(plant),
    },
    fails_when={"Longley, with noise that drifts": without_slopes(economy).correlated(0.9)},
    caveats=[
        Caveat(
            "R² is the share of the variance that the inputs explain.",
            "In the sample it includes what they fit by chance. Longley's six series have a mean "
            "R² of 0.4 on sixteen labels of pure noise.",
            shown_by="Longley",
        )
    ],
    figure=partial(figures.law_of_r_squared, without_slopes(economy), r_squared),
    names=("null distribution of R²", "coefficient of determination", "adjusted R-squared"),
    source="Fisher (1924)",
)
def r_squared_eq_beta(fit: Fit, model: LinearModel) -> Claims:
    """On labels of pure noise, each column adds 1/(n − 1) to the mean of R².

    The centred labels point in a uniformly random direction among n − 1, and the columns catch
    d − 1 of those. Adjusted R² removes just this mean. Noise that drifts resembles any trending
    input, and gives a far larger R²: a spurious regression.
    """
    n, d, draws = model.n, model.d, partial(r_squared, fit, model)
    return {
        "law": Distribution(draws, scipy.stats.beta((d - 1) / 2, (n - d) / 2)),
        "mean": Mean(draws, equals=(d - 1) / (n - 1)),
    }
