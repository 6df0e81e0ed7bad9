"""Least absolute deviations."""

import numpy as np

from theoremcheck import LAD, Caveat, Claims, Covariance, Exact, Proportion, theorem
from theoremcheck.models import (
    Assumption,
    LinearModel,
    any_model,
    design,
    full_column_rank,
    laplace,
    skewed,
    uniform,
)
from theoremcheck.typing import Array, Fit, Rng

from ._densities import density_of, median_variance
from ._scenarios import EVERY_FULL_COLUMN_RANK, plant, smallest, tall

constant = LinearModel(np.ones((5, 1)), [2.0])
even_constant = LinearModel(np.ones((4, 1)), [2.0])
one_input = LinearModel([[1.0]], [2.0])
two_inputs = LinearModel([[1.0, 0.0], [1.0, 3.0]], [1.0, 2.0])


def _median_label(model: LinearModel) -> Array:
    """Of the laws used here, only the skewed one, an exponential less its mean, is lopsided."""
    return model.mean + model.tau * (np.log(2) - 1) * (model.law is skewed)


linear_median = Assumption(
    "the median of y is Xw*",
    lambda model: np.allclose(_median_label(model), model.X @ model.weights),
)
symmetric_or_constant = Assumption(
    "the noise is symmetric, or the fit is a constant",
    lambda model: model.law is not skewed or np.ptp(model.X) == 0,
)
same_inputs = Assumption("only labels move, not inputs", lambda slip: slip == 0)
independent_noise = Assumption(
    "the εᵢ are independent, with median 0 and a density f, and f(0) > 0", lambda rho: rho == 0
)


def absolute_loss(X: Array, y: Array, w: Array) -> Array:
    return np.sum(np.abs(y - w @ X.T), axis=-1)


def limiting_variance(model: LinearModel) -> float:
    """1/(4f(0)²), which does for absolute deviations what τ² does for squares."""
    f = density_of(model.law).pdf(0) / model.tau
    return 1 / (4 * f**2)


@theorem(
    "lad.median",
    [
        r"\operatorname{argmin}_b \sum_i |y_i - b| = \operatorname{median}(y)",
        r"\Pr(\hat w_j < w^\star_j) = \frac{1}{2} \quad \text{if the fit is unique}",
    ],
    about=LAD,
    assuming=[linear_median, symmetric_or_constant, full_column_rank],
    scenarios={
        "skewed noise of median zero": constant.but(
            law=skewed, offset=np.full(constant.n, constant.tau * (1 - np.log(2)))
        ),
        "two features, Laplace noise": LinearModel(design(6, 2, [3.0, 1.7]), [1, 2], law=laplace),
        "an even number of labels": even_constant,
    },
    fails_when={"skewed noise of mean zero": constant.but(law=skewed)},
    caveats=[
        Caveat(
            "Least absolute deviations has one solution, as least squares does.",
            "Minimisers can tie even at full column rank: every constant between the two middle "
            "labels of an even sample is one. Compare solvers by their loss, not their weights.",
            shown_by="an even number of labels",
        )
    ],
)
def lad_eq_median(fit: Fit, model: LinearModel, rng: Rng) -> Claims:
    """Least absolute deviations aims at the median of y, where least squares aims at its mean.

    Raising a constant fit costs one unit for each label below it and saves one for each above, so
    the best has as many on either side. Under skewed noise the two methods have different targets.
    """
    X, n, y = model.X, model.n, model.labels(rng, 64)
    claims: dict[str, Claims] = {}
    if model.d == 1:
        middle = np.sort(y).T[[(n - 1) // 2, n // 2], :, None]
        least = absolute_loss(X, y, fit(X, y))
        claims["a middle label is best"] = Exact(absolute_loss(X, y, middle), equals=least)
    if model.d > 1 or n % 2:
        claims["as often low as high"] = Proportion(
            lambda rng, size: fit(X, model.labels(rng, size)) < model.weights,
            equals=0.5,
            within=0.02,
        )
    return claims


@theorem(
    "lad.robust",
    [
        r"y'_i = y_i + t_i\,(y_i - x_i^\top \hat w), \quad t_i \ge 0",
        r"\implies \hat w \in \operatorname{argmin}_w \|y' - Xw\|_1",
    ],
    about=LAD,
    assuming=[same_inputs, full_column_rank],
    scenarios={
        "tall": tall,
        "stack loss": plant,
        "tied minimisers": even_constant,
        "any design": any_model("full column"),
    },
    fails_when={"an outlier in x": {"model": smallest, "slip": 1000.0}},
    caveats=[
        Caveat(
            "Least absolute deviations is robust to outliers.",
            "It is robust to outlying labels. A single input far from the rest has the leverage "
            "to pull the fit right through its point.",
            shown_by="an outlier in x",
        )
    ],
)
def lad_eq_of_labels_pushed_away(
    fit: Fit, model: LinearModel, rng: Rng, slip: float = 0.0
) -> Claims:
    """Pushing labels further from the fit, however far, does not move it.

    The slope of the loss depends on the signs of the residuals, and not on their sizes. Here each
    residual is stretched up to a thousandfold, and refitting gains nothing.
    """
    X, y = model.X.copy(), model.labels(rng, 64)
    w = fit(X, y)
    y += rng.uniform(0, 1000, y.shape) * (y - w @ X.T)
    X[-1, -1] += slip
    gain = absolute_loss(X, y, w) - absolute_loss(X, y, fit(X, y))
    return Exact(gain, equals=0, scale=model.n * model.tau)


@theorem(
    "lad.not_lasso",
    r"y = Xw^\star \implies \operatorname{argmin}_w \|y - Xw\|_1 = w^\star",
    about=LAD,
    assuming=[full_column_rank],
    scenarios=EVERY_FULL_COLUMN_RANK,
)
def lad_eq_of_noise_free(fit: Fit, model: LinearModel, rng: Rng) -> Claims:
    """Least absolute deviations is not the lasso: it shrinks no weight.

    Its 1-norm is on the residuals, of which d come out as zero. The lasso's is on the weights. So
    clean data give back any weights exactly, however small some of them are.
    """
    weights = rng.normal(size=(16, model.d)) * np.geomspace(1, 1e-3, model.d)
    return Exact(fit(model.X, weights @ model.X.T), equals=weights)


@theorem(
    "lad.asymptotic",
    r"G \operatorname{Cov} \hat w \to \frac{I}{4 f(0)^2} \quad \text{as } n \to \infty",
    about=LAD,
    assuming=[independent_noise, full_column_rank],
    scenarios={
        "a line, Laplace noise": two_inputs.but(law=laplace),
        "a constant, Gaussian noise": one_input,
        "a constant, uniform noise": one_input.but(law=uniform),
    },
    fails_when={"correlated noise": {"model": one_input, "rho": 0.7}},
)
def lad_cov_tendsto(fit: Fit, model: LinearModel, rho: float = 0.0) -> Claims:
    """In large samples, the precision of the fit is set by the density of the noise at its median.

    The variance tends to half that of least squares under Laplace noise, to π/2 times it under
    Gaussian noise, and to three times it under uniform noise.

    Here each of d inputs is observed m times. The fit then passes through d medians, whose variance
    is known at every odd m. The simulation is held to that value, and that value to the limit. For
    these laws they differ by under 2/√m: with Laplace noise, still 17% at m = 101.
    """

    def exact_variance(m: int) -> float:
        return m * model.tau**2 * median_variance(model.law, m)

    def observed(m: int) -> Covariance:
        repeated = model.but(X=np.repeat(model.X, m, axis=0)).correlated(rho)
        return Covariance(
            lambda rng, size: fit(repeated.X, repeated.labels(rng, size)),
            mean=model.weights,
            equals=exact_variance(m) * np.linalg.inv(repeated.gram),
            within=0.1,
        )

    repeats = [3**power for power in range(1, 12, 2)]
    error = np.abs([exact_variance(m) / limiting_variance(model) - 1 for m in repeats])
    return {
        "m = 3": observed(3),
        "m = 11": observed(11),
        "the error shrinks with m": Exact(error[1:] / error[:-1], below=1),
        "to zero": Exact(error, at_most=2 / np.sqrt(repeats)),
    }
