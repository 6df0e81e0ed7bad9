"""Least absolute deviations."""

from itertools import combinations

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
    two_point,
    uniform,
)
from theoremcheck.typing import Array, Fit, Rng

from ._densities import density_of, median_variance
from ._scenarios import EVERY_FULL_COLUMN_RANK, plant, tall

constant = LinearModel(np.ones((5, 1)), [2.0])
even_constant = LinearModel(np.ones((4, 1)), [2.0])
one_input = LinearModel([[1.0]], [2.0])
two_inputs = LinearModel([[1.0, 0.0], [1.0, 3.0]], [1.0, 2.0])
two_groups = LinearModel([[1.0, 0.0], [1.0, 1.0]], [1.0, 2.0])
far_input = LinearModel([[1, 0], [1, 1], [1, 2], [1, 10]], [0.0, 0.0], tau=0.1)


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
continuous_noise = Assumption(
    "the εᵢ are independent and continuous",
    lambda model: model.mixing is None and model.tau > 0 and model.law is not two_point,
)
independent_noise = Assumption(
    "y = Xw* + ε, where the εᵢ are independent, of one law with median 0 and finite variance",
    lambda model, rho: rho == 0 and model.offset is None and model.law is not skewed,
)
some_density = Assumption(
    "that law has a density f, continuous and positive at 0",
    lambda model: model.tau > 0 and model.law is not two_point,
)
vanishing_leverage = Assumption("the largest leverage tends to 0", lambda lone: not lone)


def absolute_loss(X: Array, y: Array, w: Array) -> Array:
    return np.sum(np.abs(y - w @ X.T), axis=-1)


def least_absolute_loss(model: LinearModel, y: Array) -> Array:
    """The loss of the best corner, among all the fits through d independent rows."""
    U, rows = model.U, np.array(list(combinations(range(model.n), model.d)))
    rows = rows[np.abs(np.linalg.det(U[rows])) > 1e-12]
    return absolute_loss(U, y, np.linalg.solve(U[rows], y.T[rows]).mT).min(axis=0)


def limiting_variance(model: LinearModel) -> float:
    """1/(4f(0)²), which does for absolute deviations what τ² does for squares."""
    f = density_of(model.law).pdf(0) / model.tau
    return 1 / (4 * f**2)


@theorem(
    "lad.median",
    [
        r"\operatorname{median}(y) \in \operatorname{argmin}_b \sum_i |y_i - b|",
        r"\Pr(\hat w_j < w^\star_j) = \frac{1}{2} \quad \text{if the fit is unique}",
    ],
    about=LAD,
    assuming=[linear_median, continuous_noise, symmetric_or_constant, full_column_rank],
    scenarios={
        "skewed noise of median zero": constant.but(
            law=skewed, offset=np.full(constant.n, constant.tau * (1 - np.log(2)))
        ),
        "two features, Laplace noise": LinearModel(design(6, 2, [3.0, 1.7]), [1, 2], law=laplace),
        "an even number of labels": even_constant,
    },
    fails_when={
        "skewed noise of mean zero": constant.but(law=skewed),
        "±τ noise": two_groups.but(law=two_point),
    },
    caveats=[
        Caveat(
            "Least absolute deviations has one solution, as least squares does.",
            "Minimisers can tie even at full column rank: every constant between the two middle "
            "labels of an even sample is one. Compare solvers by their loss, not their weights.",
            shown_by="an even number of labels",
        )
    ],
    names=("median regression", "least absolute deviations", "L1 regression"),
)
def lad_eq_median(fit: Fit, model: LinearModel, rng: Rng) -> Claims:
    """Least absolute deviations aims at the median of y, where least squares aims at its mean.

    Raising a constant fit costs one unit for each label below it and saves one for each above, so
    the best has as many on either side. Under skewed noise the two methods have different targets.
    The first line holds for any labels, and the hypotheses are for the second.
    """
    X, n, y = model.X, model.n, model.labels(rng, 64)
    ones, middle = np.ones((n, 1)), np.sort(y).T[[(n - 1) // 2, n // 2], :, None]
    least = absolute_loss(ones, y, fit(ones, y))
    claims: dict[str, Claims] = {
        "a middle label is best": Exact(absolute_loss(ones, y, middle), equals=least)
    }
    if model.d > 1 or n % 2:
        low = model.weights - 1e-12  # Rounding must not break a tie.
        claims["as often low as high"] = Proportion(
            lambda rng, size: fit(X, model.labels(rng, size)) < low,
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
    assuming=[full_column_rank],
    scenarios={
        "tall": tall,
        "stack loss": plant,
        "tied minimisers": even_constant,
        "any design": any_model("full column"),
        "a wild label at a far input": {"model": far_input, "wild": True},
    },
    caveats=[
        Caveat(
            "Least absolute deviations is robust to outliers.",
            "It is robust to outlying labels at inputs of low leverage. A far input pulls the fit "
            "right through its point, whatever its label. For x = (0, 1, 2, 10) and "
            "y = (0.1, −0.1, 0.05, t), the slope is 11 at t = 100 and 1,111 at t = 10,000.",
            shown_by="a wild label at a far input",
        )
    ],
    names=("robustness to outliers", "leverage points"),
)
def lad_eq_of_labels_pushed_away(
    fit: Fit, model: LinearModel, rng: Rng, wild: bool = False
) -> Claims:
    """The fit stays a minimiser when its residuals are stretched, however far.

    The slope of the loss depends on the signs of the residuals, and not on their sizes. Here each
    residual is stretched up to a thousandfold, and no fit through d of the new points does better.
    A label that the fit passes through has no residual to stretch, and is not covered.
    """
    X, y = model.X, model.labels(rng, 8)
    w = fit(X, y)
    pushed = y + rng.uniform(0, 1000, y.shape) * (y - w @ X.T)
    least, scale = least_absolute_loss(model, pushed), model.n * model.tau
    claims = {
        "the old fit is best": Exact(absolute_loss(X, pushed, w), equals=least, scale=scale),
        "as is a refit": Exact(absolute_loss(X, pushed, fit(X, pushed)), equals=least, scale=scale),
    }
    if wild:
        t = np.array([1e2, 1e4])
        near, far = (np.where(np.arange(model.n) == i, t[:, None], y[0]) for i in (1, model.n - 1))
        large, larger = fit(X, near)
        claims["at a near input its size is ignored"] = Exact(larger, equals=large, scale=1)
        claims["at the far one it is followed"] = Exact(fit(X, far) @ X[-1], equals=t)
    return claims


@theorem(
    "lad.not_lasso",
    [
        r"y = Xw^\star \implies \operatorname{argmin}_w \|y - Xw\|_1 = w^\star",
        r"\text{for any } y \text{, some minimiser has at least } d \text{ zero residuals}",
    ],
    about=LAD,
    assuming=[full_column_rank],
    scenarios=EVERY_FULL_COLUMN_RANK,
    names=("L1 loss and L1 penalty", "exact fit property"),
)
def lad_eq_of_noise_free(fit: Fit, model: LinearModel, rng: Rng) -> Claims:
    """Least absolute deviations is not the lasso: it shrinks no weight.

    Its 1-norm is on the residuals, so it is they that come out as zero. The lasso's is on the
    weights. Clean data give back any weights exactly, however small some of them are.
    """
    X, y = model.X, model.labels(rng, 16)
    weights = rng.normal(size=(16, model.d)) * np.geomspace(1, 1e-3, model.d)
    smallest = np.sort(np.abs(y - fit(X, y) @ X.T))[:, : model.d]
    return {
        "clean labels": Exact(fit(X, weights @ X.T), equals=weights),
        "d zero residuals": Exact(smallest, equals=0, scale=np.abs(y).max()),
    }


@theorem(
    "lad.asymptotic",
    r"G^{1/2}\, (\operatorname{Cov} \hat w)\, G^{1/2} \to \frac{I}{4 f(0)^2}"
    r" \quad \text{as } n \to \infty",
    about=LAD,
    assuming=[independent_noise, some_density, vanishing_leverage, full_column_rank],
    scenarios={
        "a line, Laplace noise": two_inputs.but(law=laplace),
        "a constant, Gaussian noise": one_input,
        "a constant, uniform noise": one_input.but(law=uniform),
    },
    fails_when={
        "correlated noise": {"model": one_input, "rho": 0.7},
        "an input seen only once": {"model": two_groups, "lone": True},
    },
    names=("asymptotic variance of the median", "asymptotic relative efficiency"),
    source="Bassett and Koenker (1978)",
)
def lad_cov_tendsto(fit: Fit, model: LinearModel, rho: float = 0.0, lone: bool = False) -> Claims:
    """In large samples, the precision of the fit is set by the density of the noise at its median.

    The variance tends to half that of least squares under Laplace noise, to π/2 times it under
    Gaussian noise, and to three times it under uniform noise.

    Here each of d inputs is observed m times. The fit then passes through d medians, whose variance
    is known at every odd m. The simulation is held to that value, and that value to the limit. For
    these laws they differ by under 2/√m: with Laplace noise, still 17% at m = 101. An input that
    is seen only once keeps the variance τ² of its one label, however large n grows.
    """

    def exact_variance(m: int) -> float:
        return m * model.tau**2 * median_variance(model.law, m)

    def observed(m: int) -> Covariance:
        times = [m] * (model.n - 1) + [1 if lone else m]
        repeated = model.but(X=np.repeat(model.X, times, axis=0)).correlated(rho)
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
