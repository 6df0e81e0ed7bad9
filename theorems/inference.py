"""Standard errors, intervals and tests.

s² = ‖Xŵ − y‖²/(n − d). Row weights are inverse variances: each statement then holds with every row
multiplied by the root of its weight, and with n counting the rows of positive weight.
"""

from functools import partial

import numpy as np
import scipy
from numpy.linalg import inv, pinv

from theoremcheck import (
    Caveat,
    Claims,
    Distribution,
    Exact,
    FTest,
    Inference,
    Intervals,
    LeastSquares,
    Mean,
    PredictionIntervals,
    Proportion,
    theorem,
    two_routes,
)
from theoremcheck.models import (
    Assumption,
    LinearModel,
    full_column_rank,
    gaussian,
    laplace,
    linear_mean,
    skewed,
    some_noise,
    two_point,
    uniform,
    white_noise,
)
from theoremcheck.typing import Array, Fit, Rng

from ._figures.inference import coverage_of_ridge
from ._ridge_intervals import aimed_at_mean, around_ridge, ridge_mean
from ._scenarios import economy, plant, smallest, tall
from ._uncertainty import (
    exact_mean,
    in_units,
    normal,
    small_sample,
    spare_rows,
    unweighted,
    white_once_weighted,
    with_weights,
)

# An error in the width moves the coverage most at a modest level, and one in the tails at a high.
LEVELS = np.array([0.8, 0.95])
# How often a target lies inside an interval of each level, below it and above it.
SHARES = np.column_stack([LEVELS, (1 - LEVELS) / 2, (1 - LEVELS) / 2])

large_X = in_units(small_sample, 200.0, 0.01)
small_X = in_units(small_sample, 0.004, 60.0)
one_large_column = in_units(small_sample, np.array([1.0, 1.0, 80.0]), 1.0)
NORMAL_MODELS = {
    "nine degrees of freedom": small_sample,
    "stack loss": plant,
    "large X, small y": large_X,
    "small X, large y": small_X,
    "one column rescaled": one_large_column,
    "weighted": with_weights(small_sample),
    "some weights zero": with_weights(small_sample, zeros=3),
}
NORMAL_THEORY = [linear_mean, some_noise, white_once_weighted, normal, spare_rows]


def noncentrality(model: LinearModel, q: int) -> float:
    """‖(P − P₀)Xw*‖²/τ², where P₀ projects onto all but the last q columns."""
    kept = model.X[:, :-q]
    return np.sum((model.mean - kept @ pinv(kept) @ model.mean) ** 2) / model.tau**2


def f_power(model: LinearModel, q: int, size: float) -> float:
    freedom, delta = (q, model.n - model.d), noncentrality(model, q)
    # SciPy's noncentral law is wrong at δ = 0.
    return scipy.stats.ncf.sf(scipy.stats.f.isf(size, *freedom), *freedom, delta) if delta else size


def places(target: Array, ends: list[tuple[Array, Array]]) -> Array:
    """Whether the target is inside, below or above each interval, laid out as SHARES is."""
    low, high = (np.stack(end, axis=-1) for end in zip(*ends, strict=True))
    target = target[..., None]
    return np.stack([(low <= target) & (target <= high), target < low, target > high], axis=-1)


def student_widths(
    model: LinearModel, sample_weight: Array | None, y: Array, rows: Array, own_noise: int = 0
) -> Array:
    """2ts√(own_noise + xᵀG⁻¹x), by level, draw and row x."""
    plain = unweighted(model, sample_weight)
    y = y if sample_weight is None else (y * np.sqrt(sample_weight))[:, sample_weight > 0]
    freedom, residual = plain.n - plain.d, y - y @ plain.U @ plain.U.T
    spread = own_noise + np.sum((rows @ plain.V / plain.sigma) ** 2, axis=1)
    errors = np.sqrt(np.outer(np.vecdot(residual, residual) / freedom, spread))
    return np.multiply.outer(2 * scipy.special.stdtrit(freedom, (1 + LEVELS) / 2), errors)


@theorem(
    "gm.blue",
    [
        r"\tilde w = (X^+ + K)\,y, \quad KX = 0",
        r"\operatorname{Cov} \tilde w = \tau^2 G^{-1} + \tau^2 KK^\top",
    ],
    about=LeastSquares,
    assuming=[linear_mean, white_noise, full_column_rank],
    scenarios={
        "tall, skewed noise": tall.but(law=skewed),
        "Longley, uniform noise": economy.but(law=uniform),
        "stack loss, ±τ noise": plant.but(law=two_point),
    },
    fails_when={"unequal variances": plant.heteroscedastic()},
    names=("Gauss–Markov theorem", "BLUE", "best linear unbiased estimator"),
)
def ols_cov_le_of_linear_unbiased(fit: Fit, model: LinearModel) -> Claims:
    """Gauss–Markov: no linear unbiased estimator has less variance than least squares.

    Every such estimator is least squares plus a term Ky that sees only the residual. That term is
    uncorrelated with ŵ, so it can only add variance. The rival here gives less weight to rows of
    high leverage, which pays only if those rows are noisier.
    """
    X, root = model.X, 1 / np.maximum(model.leverage, 0.01)
    K = pinv(root[:, None] * X) * root - pinv(X)
    least, excess = model.tau**2 * inv(model.gram), model.tau**2 * K @ K.T

    def rival_error(y: Array) -> Array:
        return fit(X, y) + y @ K.T - model.weights

    rival, ours = model.moments(rival_error), model.moments(lambda y: fit(X, y))
    added = np.linalg.eigvalsh(rival.covariance - ours.covariance)
    return {
        "no direction gains": Exact(added, at_least=0, scale=np.trace(least)),
        "the rival is unbiased": Exact(rival.mean, equals=0, scale=np.abs(model.weights).max()),
        "its covariance": Exact(rival.covariance, equals=least + excess),
        "its risk": two_routes.mean_square(rival_error, model, equals=np.trace(least + excess)),
    }


@theorem(
    "s2.law",
    [
        r"s^2 = \frac{\|X\hat w - y\|^2}{n - d}, \quad \mathbb{E}\,s^2 G^{-1} = \tau^2 G^{-1}",
        r"(n - d)\,s^2 / \tau^2 \sim \chi^2_{n-d} \quad \text{for Gaussian noise}",
    ],
    about=Inference,
    assuming=[linear_mean, some_noise, white_once_weighted, spare_rows],
    scenarios={
        "nine degrees of freedom": small_sample,
        "stack loss, skewed noise": plant.but(law=skewed),
        "large X, small y, Laplace noise": large_X.but(law=laplace),
        "small X, large y, uniform noise": small_X.but(law=uniform),
        "one column rescaled, ±τ noise": one_large_column.but(law=two_point),
        "weighted, uniform noise": with_weights(small_sample.but(law=uniform)),
        "some weights zero": with_weights(small_sample, zeros=3),
    },
    fails_when={"correlated noise": smallest.correlated()},
    names=("residual variance", "Bessel's correction", "Cochran's theorem", "standard errors"),
)
def s2_mean_eq(fit: Fit, model: LinearModel, sample_weight: Array | None = None) -> Claims:
    """Dividing by n − d makes s² unbiased, and with it the covariance s²G⁻¹.

    The residual lives in the n − d dimensions that X cannot reach, and ŵ in the other d. Under
    Gaussian noise s² is therefore independent of ŵ, which is what Student's t needs.
    """
    plain = unweighted(model, sample_weight)
    freedom, inverse_gram = plain.n - plain.d, inv(plain.gram)

    def estimates(y: Array) -> tuple[Array, Array]:
        w, covariance = fit(model.X, y, sample_weight=sample_weight)
        return w, np.linalg.diagonal(covariance) / np.diag(inverse_gram)

    def pivot(rng: Rng, size: int) -> Array:
        return freedom * estimates(model.labels(rng, size))[1][:, 0] / model.tau**2

    def both_small(rng: Rng, size: int) -> Array:
        w, s2 = estimates(model.labels(rng, size))
        error = np.sum(((w - model.weights) @ plain.X.T) ** 2, axis=1)
        small_error = error < model.tau**2 * scipy.stats.chi2.median(plain.d)
        return small_error & (freedom * s2[:, 0] < model.tau**2 * scipy.stats.chi2.median(freedom))

    reported = exact_mean(lambda y: fit(model.X, y, sample_weight=sample_weight)[1], model)
    sd = model.tau * np.sqrt(np.diag(inverse_gram))
    mean = {
        "Monte Carlo": Mean(
            lambda rng, size: estimates(model.labels(rng, size))[1], equals=model.tau**2
        ),
        "exact moments": Exact(
            reported, equals=model.tau**2 * inverse_gram, scale=np.outer(sd, sd)
        ),
    }
    if model.law is not gaussian:
        return {"mean": mean}
    return {
        "mean": mean,
        "law": Distribution(pivot, scipy.stats.chi2(freedom)),
        "s² and the error of ŵ both below their medians": Proportion(both_small, equals=1 / 4),
    }


@theorem(
    "t.coverage",
    [
        r"\frac{\hat w_j - w^\star_j}{s\sqrt{(G^{-1})_{jj}}} \sim t_{n-d}",
        r"\Pr\left(|\hat w_j - w^\star_j| \le t_{1-\alpha/2}\, s\sqrt{(G^{-1})_{jj}}\right)"
        r" = 1 - \alpha",
    ],
    about=Intervals,
    assuming=[*NORMAL_THEORY, aimed_at_mean],
    scenarios={
        **NORMAL_MODELS,
        "ridge, aimed at its own mean": {
            "model": small_sample,
            "lam": 0.3,
            "target": ridge_mean(small_sample, 0.3),
        },
    },
    fails_when={
        "ridge, aimed at the true weights": {"model": small_sample, "lam": 0.3},
        "correlated noise": smallest.correlated(),
    },
    caveats=[
        Caveat(
            "An interval with the right standard error covers the true weight.",
            "It covers the mean of the estimate. Intervals around a ridge fit, with ridge's exact "
            "variance, cover ridge's shrunken mean at the stated rate, and the true weights far "
            "less often.",
            shown_by="ridge, aimed at the true weights",
        )
    ],
    figure=partial(coverage_of_ridge, small_sample),
    names=("Student's t interval", "confidence interval", "t-test"),
)
def t_interval_coverage_eq(
    fit: Fit,
    model: LinearModel,
    rng: Rng,
    sample_weight: Array | None = None,
    lam: float = 0.0,
    target: Array | None = None,
) -> Claims:
    """Student's interval covers each true weight at exactly its stated level, at every n > d.

    The normal quantile will not do in place of Student's: at nine degrees of freedom ±1.96 standard
    errors cover 91.8% of the time. It misses equally often on either side. The levels checked are
    80% and 95%.
    """
    target = model.weights if target is None else target

    def intervals(y: Array) -> list[tuple[Array, Array]]:
        return [fit(model.X, y, level, sample_weight=sample_weight) for level in LEVELS]

    def covered(rng: Rng, size: int) -> Array:
        y = model.labels(rng, size)
        ends = intervals(y)
        return places(
            target, [around_ridge(model, y, lam, *each) for each in ends] if lam else ends
        )

    y = model.labels(rng, 4)
    widths = student_widths(model, sample_weight, y, np.eye(model.d))
    return {
        "inside, below and above": Proportion(covered, equals=SHARES),
        "width": Exact([high - low for low, high in intervals(y)], equals=widths, scale=widths),
    }


@theorem(
    "t.prediction",
    r"\frac{y_0 - x_0^\top \hat w}{s\sqrt{1 + x_0^\top G^{-1} x_0}} \sim t_{n-d}",
    about=PredictionIntervals,
    assuming=NORMAL_THEORY,
    scenarios={
        "nine degrees of freedom": small_sample,
        "two degrees of freedom": smallest,
        "weighted": with_weights(small_sample),
        "some weights zero": with_weights(small_sample, zeros=3),
    },
    fails_when={"skewed noise": plant.but(law=skewed)},
    names=("prediction interval",),
)
def prediction_interval_coverage_eq(
    fit: Fit, model: LinearModel, rng: Rng, sample_weight: Array | None = None
) -> Claims:
    """Student's prediction interval covers a new label at exactly its stated level.

    The new label is y₀ = x₀ᵀw* + ε₀, with ε₀ ~ N(0, τ²) independent of the rest: the 1 under the
    root. More data never average it away, so unlike a confidence interval this one needs Gaussian
    noise even at large n. The probability is over the training labels too. One new input is
    central, and one lies well outside the data.
    """
    X_new = np.stack([model.X.mean(axis=0), 3 * model.X[-1]])
    fresh = model.but(X=X_new, mixing=None)

    def intervals(y: Array) -> list[tuple[Array, Array]]:
        return [fit(model.X, y, X_new, level, sample_weight=sample_weight) for level in LEVELS]

    def covered(rng: Rng, size: int) -> Array:
        return places(fresh.labels(rng, size), intervals(model.labels(rng, size)))

    y = model.labels(rng, 4)
    widths = student_widths(model, sample_weight, y, X_new, own_noise=1)
    return {
        "inside, below and above": Proportion(covered, equals=SHARES),
        "width": Exact([high - low for low, high in intervals(y)], equals=widths, scale=widths),
    }


@theorem(
    "f.nested",
    [
        r"F = \frac{(\mathrm{RSS}_0 - \mathrm{RSS})/q}{s^2} \sim F_{q,\,n-d}(\delta)",
        r"\delta = \|(P - P_0)Xw^\star\|^2 / \tau^2",
    ],
    about=FTest,
    assuming=[*NORMAL_THEORY, Assumption("1 ≤ q ≤ d", lambda model, q: 1 <= q <= model.d)],
    scenarios={**NORMAL_MODELS, "one weight tested": {"model": small_sample, "q": 1}},
    fails_when={"correlated noise": {"model": smallest.correlated(), "q": 1}},
    names=("F-test", "nested models", "ANOVA", "noncentral F"),
)
def f_test_power_eq(
    fit: Fit, model: LinearModel, sample_weight: Array | None = None, q: int = 2
) -> Claims:
    """The F test has exactly its stated size, and a power set by one number.

    RSS₀ and P₀ belong to the fit without the last q columns. If their weights are zero then δ = 0,
    and a 5% test rejects 5% of the time. Otherwise δ is the signal that only those columns can
    explain, in units of the noise variance.
    """
    plain = unweighted(model, sample_weight)
    null = model.but(weights=np.r_[model.weights[:-q], np.zeros(q)])

    def rejects(truth: LinearModel, rng: Rng, size: int) -> Array:
        return fit(model.X, truth.labels(rng, size), q, sample_weight=sample_weight)[1] < 0.05

    y = model.mean + model.tau * (np.eye(model.n) + np.cos(np.arange(model.n)) / 4)
    F, p = fit(model.X, y, q, sample_weight=sample_weight)
    return {
        "size": Proportion(partial(rejects, null), equals=0.05),
        "power": Proportion(partial(rejects, model), equals=f_power(plain, q, 0.05)),
        "p is the tail beyond F": Exact(p, equals=scipy.stats.f.sf(F, q, plain.n - plain.d)),
    }
