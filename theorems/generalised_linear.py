"""Generalised linear models.

Here a model gives the design and the true weights, and the labels are classes or counts.
"""

import itertools
import math
from collections.abc import Callable
from functools import partial

import numpy as np
import scipy
from numpy.linalg import inv, matrix_rank

from theoremcheck import Caveat, Claims, Distribution, Exact, kinds, theorem
from theoremcheck.models import Assumption, LinearModel, design, longley, stack_loss
from theoremcheck.typing import Array, Fit, Rng

from ._figures.generalised_linear import (
    chance_of_separation,
    size_of_the_ratio_test,
    variance_of_a_logistic_slope,
    variance_under_overdispersion,
)

# XᵀDX grows with the number of rows, and for counts also with their size.
years = LinearModel(np.tile(longley()[:, [0, 6]], (12, 1)), [-1.4, 0.3])
crowded = LinearModel(design(80, 10, np.full(10, 9.0)), np.full(10, 0.3))
plant_counts = LinearModel(stack_loss(), [3.6, 0.4, 0.2, 0.0])
trend_counts = LinearModel(longley()[:, [0, 6, 3, 4]], [3.2, 0.5, 0.0, 0.0])
level_counts = LinearModel(longley(), np.r_[3.2, np.zeros(6)])


def probability(eta: Array) -> Array:
    return 1 / (1 + np.exp(-eta))


def information(X: Array, variances: Array) -> Array:
    """XᵀDX."""
    return X.T * variances @ X


def well_determined(X: Array, variances: Array) -> bool:
    """Whether xᵢᵀ(XᵀDX)⁻¹xᵢ, the variance of a fitted ηᵢ, is small for every row."""
    return bool(np.vecdot(X @ inv(information(X, variances)), X).max() < 0.2)


def counts(mean: Array, phi: float | Array, rng: Rng, size: int) -> Array:
    """Counts of variance φ·mean: Poisson at φ = 1, and negative binomial above it."""
    shape = (size, len(mean))
    if np.all(phi == 1):
        return rng.poisson(mean, shape).astype(float)
    return rng.negative_binomial(mean / (phi - 1), 1 / phi, shape).astype(float)


def in_the_limit(
    refit: Callable[[Rng, int], Array], centre: Array, precision: Array, within: float
) -> Distribution:
    """A Gaussian's squared distance from its centre, in its own standard deviations, is χ²(d)."""

    def distance(rng: Rng, size: int) -> Array:
        error = refit(rng, size) - centre
        return np.vecdot(error @ precision, error)

    return Distribution(distance, scipy.stats.chi2(len(centre)), within=within)


def separated(X: Array, y: Array) -> bool:
    """Whether some Xw ≠ 0 has no row on the wrong side of zero.

    By Stiemke's lemma, it is so unless a positive combination of the signed rows vanishes.
    """
    signed = X.T * (2 * y - 1)
    return bool(scipy.optimize.nnls(signed, -signed.sum(axis=1), maxiter=1000)[1] > 1e-7)


def in_general_position(X: Array) -> bool:
    size = min(X.shape)
    subsets = np.array(list(itertools.combinations(range(len(X)), size)))
    return bool(np.all(matrix_rank(X[subsets]) == size))


def twice_the_gain(fit: Fit, X: Array, y: Array, q: int) -> Array:
    """In Poisson log-likelihood, from the last q columns."""
    full, null = (fit(columns, y, 0.0) @ columns.T for columns in (X, X[:, :-q]))
    return 2 * np.sum(y * (full - null) - np.exp(full) + np.exp(null), axis=-1)


_LIMIT = "d is fixed, and every xᵢᵀ(XᵀDX)⁻¹xᵢ → 0"
many_labels = Assumption(
    _LIMIT,
    lambda truth: well_determined(truth.X, probability(truth.mean) * probability(-truth.mean)),
)
many_counts = Assumption(_LIMIT, lambda truth: well_determined(truth.X, np.exp(truth.mean)))


@theorem(
    "logit.mle",
    [
        r"X^\top (y - \hat p) = 0",
        r"(X^\top D X)^{1/2} (\hat w - w^*) \to N(0, I), \qquad"
        r" D = \operatorname{diag}\, p_i (1 - p_i)",
    ],
    about=kinds.Logistic,
    assuming=[
        Assumption(
            "the labels are independent, with log-odds Xw*", lambda truth: truth.offset is None
        ),
        many_labels,
    ],
    scenarios={
        "Longley's years, twelve labels each, a fifth of them ones": years,
        "four times the labels": LinearModel(np.tile(years.X, (4, 1)), years.weights),
    },
    fails_when={"eight rows a weight": crowded},
    caveats=[
        Caveat(
            "The covariance of logistic regression is the inverse of the information.",
            "That is the covariance of its limiting law. With few rows for each weight, the fit "
            "varies more than that.",
            shown_by="eight rows a weight",
        )
    ],
    figure=variance_of_a_logistic_slope,
    names=("logistic regression", "score equations", "asymptotic normality of the MLE"),
    source="Fahrmeir and Kaufmann (1985)",
)
def logistic_tendsto_normal(fit: Fit, truth: LinearModel, rng: Rng) -> Claims:
    """Logistic regression leaves residuals orthogonal to X, and is Gaussian in the limit.

    Here pᵢ is the chance that yᵢ = 1, and p̂ᵢ is its fitted value.

    The first line holds whenever the likelihood has a maximum, and the chance of that tends to 1.
    With an intercept, it says that the fitted probabilities add up to the number of ones. To first
    order the error is (XᵀDX)⁻¹Xᵀ(y − p), a sum of independent terms, which gives the second.

    That the score Xᵀ(y − p) has covariance XᵀDX is checked exactly. For the limit, the squared
    length must be within a Kolmogorov distance of 0.05 of χ²(d), and of 0.025 past 500 rows.
    """
    X, p = truth.X, probability(truth.mean)

    def labels(rng: Rng, size: int) -> Array:
        return (rng.random((size, truth.n)) < p).astype(float)

    y, precision = labels(rng, 8), information(X, p * (1 - p))
    if_one, if_zero = X.T * (1 - p), X.T * (0 - p)
    return {
        "score equations": Exact(probability(fit(X, y, 0.0) @ X.T) @ X, equals=y @ X, scale=len(X)),
        "covariance of the score": Exact(
            if_one * p @ if_one.T + if_zero * (1 - p) @ if_zero.T, equals=precision
        ),
        "the law of the error": in_the_limit(
            lambda rng, size: fit(X, labels(rng, size), 0.0),
            truth.weights,
            precision,
            within=0.05 if truth.n < 500 else 0.025,
        ),
    }


@theorem(
    "logit.separation",
    r"\Pr(\text{the likelihood has no maximum}) = 2^{1 - n} \sum_{k=0}^{d-1} \binom{n - 1}{k}",
    about=kinds.Logistic,
    assuming=[
        Assumption("the labels are tosses of a fair coin", lambda heads: heads == 0.5),
        Assumption("any d or fewer rows are linearly independent", in_general_position),
    ],
    scenarios={
        "two rows a weight": design(8, 4, [5.0, 3.2, 2.1, 1.6]),
        "an intercept and a slope": np.vander(np.linspace(-1.5, 2.0, 7), 2, increasing=True),
        "Longley's first nine years": longley()[:9, [0, 3, 4]],
    },
    fails_when={
        "stack loss, with a repeated row": stack_loss()[:8],
        "a rare class": {"X": longley()[:9, [0, 3, 4]], "heads": 0.15},
    },
    caveats=[
        Caveat(
            "If a plane separates the classes, the inputs must predict them.",
            "With two rows for each weight, a plane separates half of all labellings.",
            shown_by="two rows a weight",
        )
    ],
    figure=partial(chance_of_separation, separated),
    names=("Cover's theorem", "function-counting theorem", "perfect separation"),
    source="Cover (1965); Albert and Anderson (1984)",
)
def separation_prob_eq(fit: Fit, X: Array, heads: float = 0.5) -> Claims:
    """Even random labels can often be separated, and then logistic regression has no solution.

    If the plane xᵀw = 0 parts the classes, the likelihood rises for ever along w. If the classes
    overlap, it has a maximum. The chance of separation depends on n and d alone, where d counts any
    intercept, and is one half at n = 2d.
    """
    n, d = X.shape
    labellings = np.array(list(itertools.product([0.0, 1.0], repeat=n)))
    chances = np.where(labellings, heads, 1 - heads).prod(axis=1)
    parted = np.array([separated(X, y) for y in labellings])
    cover = sum(math.comb(n - 1, k) for k in range(d)) / 2 ** (n - 1)
    y = labellings[~parted]
    return {
        "chance of separation": Exact(chances @ parted, equals=cover),
        "every other labelling has a maximum": Exact(
            (y - probability(fit(X, y, 0.0) @ X.T)) @ X, equals=0, scale=n
        ),
    }


@theorem(
    "poisson.quasi",
    r"(X^\top D X)^{1/2} (\hat w - w^*) \to N(0, \varphi I), \qquad"
    r" D = \operatorname{diag}\, \mu_i",
    about=kinds.Poisson,
    assuming=[
        Assumption(
            "the labels are independent, with means μ = exp(Xw*)",
            lambda truth: truth.offset is None,
        ),
        Assumption("Var yᵢ = φμᵢ, with one φ for all rows", lambda phi: np.ptp(phi) == 0),
        Assumption(f"{_LIMIT}, and Xᵀ(y − μ) obeys the central limit theorem", many_counts.test),
    ],
    scenarios={
        "Longley, Poisson counts": {"truth": trend_counts, "phi": 1.0},
        "stack loss, three times the variance": {"truth": plant_counts, "phi": 3.0},
    },
    fails_when={
        "a variance that grows like μ²": {
            "truth": plant_counts,
            "phi": 1 + np.exp(plant_counts.mean) / 4,
        }
    },
    caveats=[
        Caveat(
            "Poisson regression needs Poisson counts.",
            "The weights are consistent for other laws with the right mean. It is the usual "
            "standard errors that fail: they must be multiplied by √φ.",
            shown_by="stack loss, three times the variance",
        )
    ],
    figure=partial(variance_under_overdispersion, plant_counts, counts),
    names=("quasi-Poisson regression", "quasi-likelihood", "overdispersion"),
    source="Wedderburn (1974)",
)
def poisson_tendsto_normal(fit: Fit, truth: LinearModel, phi: float | Array, rng: Rng) -> Claims:
    """Overdispersion leaves Poisson regression consistent, and multiplies its covariance by φ.

    The fit solves Xᵀ(y − μ̂) = 0, and at the true weights that sum has mean zero, whatever the law
    of the counts. Its covariance is φXᵀDX, while its slope in w is still −XᵀDX.
    """
    X, mu = truth.X, np.exp(truth.mean)
    y = counts(mu, phi, rng, 8)
    return {
        "score equations": Exact(np.exp(fit(X, y, 0.0) @ X.T) @ X, equals=y @ X, scale=mu.sum()),
        "the law of the error": in_the_limit(
            lambda rng, size: fit(X, counts(mu, phi, rng, size), 0.0),
            truth.weights,
            information(X, mu) / np.mean(phi),
            within=0.02,
        ),
    }


@theorem(
    "glm.wilks",
    r"2\,(\ell(\hat w) - \ell(\hat w_0)) \to \chi^2_q",
    about=kinds.Poisson,
    assuming=[
        Assumption(
            "the q weights that ŵ₀ holds at zero are truly zero, and free in ŵ to take either sign",
            lambda truth, q: not truth.weights[-q:].any(),
        ),
        Assumption(
            "the likelihood is right: here, independent Poisson counts of mean exp(Xw*)",
            lambda truth, phi: truth.offset is None and phi == 1,
        ),
        many_counts,
    ],
    scenarios={
        "Longley, two needless columns": {"truth": trend_counts, "q": 2},
        "stack loss, one needless column": {"truth": plant_counts, "q": 1},
        "Longley, six needless columns": {"truth": level_counts, "q": 6},
    },
    fails_when={
        "overdispersed counts": {"truth": trend_counts, "q": 2, "phi": 3.0},
        "a column that matters": {"truth": plant_counts, "q": 2},
    },
    caveats=[
        Caveat(
            "A large drop in deviance shows that the new columns matter.",
            "Only if the likelihood is right. If the counts have φ times the Poisson variance, "
            "needless columns gain φ times as much.",
            shown_by="overdispersed counts",
        )
    ],
    figure=partial(size_of_the_ratio_test, trend_counts, counts, twice_the_gain),
    names=("Wilks' theorem", "likelihood-ratio test", "analysis of deviance"),
    source="Wilks (1938)",
)
def likelihood_ratio_tendsto_chi2(fit: Fit, truth: LinearModel, q: int, phi: float = 1.0) -> Claims:
    """Twice the log-likelihood that q needless columns gain tends to χ² with q degrees of freedom.

    Near its maximum the log-likelihood ℓ is quadratic, so twice the gain is the squared length of
    a standard Gaussian vector in q dimensions. The limit does not depend on the other weights. It
    is checked here for Poisson regression, where D = diag μ, to a Kolmogorov distance of 0.05.
    """
    mu = np.exp(truth.mean)
    return Distribution(
        lambda rng, size: twice_the_gain(fit, truth.X, counts(mu, phi, rng, size), q),
        scipy.stats.chi2(q),
        within=0.05,
    )
