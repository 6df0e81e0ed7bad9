"""Noise models and likelihood."""

from collections.abc import Callable
from itertools import combinations

import numpy as np
import scipy

from theoremcheck import LAD, Claims, Distribution, Exact, MinNorm, Proportion, theorem
from theoremcheck.models import (
    Assumption,
    LinearModel,
    NoiseLaw,
    any_model,
    full_column_rank,
    gaussian,
    gaussian_noise,
    laplace,
    linear_mean,
    some_noise,
    uniform,
)
from theoremcheck.typing import Array, Fit, Rng

from ._densities import log_density
from ._scenarios import EVERY_SHAPE, smallest, tall, wide

cauchy = NoiseLaw("Cauchy", lambda rng, shape: rng.standard_cauchy(shape))
CHARACTERISTIC_FUNCTIONS: dict[NoiseLaw, Callable[[Array], Array]] = {
    uniform: lambda t: np.sinc(3**0.5 * t / np.pi),
    laplace: lambda t: 1 / (1 + t**2 / 2),
    cauchy: lambda t: np.exp(-np.abs(t)),
}

finite_variance = Assumption(
    "the effects are independent, of one law with mean 0 and variance 1",
    lambda law: law is not cauchy,
)
equal_variances = Assumption("ε has a density, and variance τ²", lambda spread: spread == 1)
far_tail = Assumption("k ≥ 2", lambda k: k >= 2)
laplace_noise = Assumption(
    "the εᵢ are independent and Laplace, of scale b = τ/√2",
    lambda model, law: model.mixing is None and law is laplace,
)


def gaussian_entropy(tau: Array) -> Array:
    return np.log(2 * np.pi * np.e * tau**2) / 2


def laplace_tail(k: float) -> float:
    return np.exp(-np.sqrt(2) * k)


def gaussian_log_likelihood(model: LinearModel, y: Array, w: Array) -> Array:
    rss = np.sum((y - w @ model.X.T) ** 2, axis=-1)
    return -model.n / 2 * np.log(2 * np.pi * model.tau**2) - rss / (2 * model.tau**2)


def laplace_log_likelihood(model: LinearModel, y: Array, w: Array) -> Array:
    b = model.tau / np.sqrt(2)
    return -model.n * np.log(2 * b) - np.sum(np.abs(y - w @ model.X.T), axis=-1) / b


def unit_steps(model: LinearModel) -> Array:
    """The steps τvᵢ/σᵢ, as rows. Each moves the fitted values a distance τ."""
    return (model.tau * model.V / model.sigma).T


@theorem(
    "noise.clt",
    r"\frac{z_1 + \dots + z_k}{\sqrt{k}} \to N(0, 1) \quad \text{as } k \to \infty",
    assuming=[finite_variance],
    scenarios={"uniform effects": uniform, "Laplace effects": laplace},
    fails_when={"Cauchy effects": cauchy},
    names=("central limit theorem", "Lindeberg–Lévy theorem"),
)
def standardised_sum_tendsto_gaussian(law: NoiseLaw) -> Claims:
    """Noise made of many small independent effects is nearly Gaussian.

    This is the central limit theorem. If one effect has characteristic function φ, the scaled sum
    has φ(t/√k)ᵏ, which closes in on the Gaussian's exp(−t²/2). A sum of Cauchy effects is ruled by
    its largest term, and stays Cauchy.
    """
    phi, t = CHARACTERISTIC_FUNCTIONS[law], np.linspace(0, 6, 121)
    k = 3 * 4 ** np.arange(6)[:, None]
    error = np.abs(phi(t / k**0.5) ** k - np.exp(-(t**2) / 2)).max(axis=1)
    return {
        "the error shrinks with k": Exact(error[1:] / error[:-1], below=1),
        "48 effects": Distribution(
            lambda rng, size: law.draw(rng, (size, 48)).sum(axis=1) / 48**0.5, scipy.stats.norm()
        ),
    }


@theorem(
    "noise.maxent",
    r"h(\varepsilon) \le \frac{1}{2} \log (2\pi e \tau^2)",
    assuming=[equal_variances],
    scenarios={
        "Laplace": "laplace",
        "logistic": "logistic",
        "uniform": "uniform",
        "exponential": "expon",
    },
    fails_when={"a wider Laplace law": {"name": "laplace", "spread": 1.2}},
    names=("maximum entropy", "differential entropy"),
    source="Shannon (1948)",
)
def entropy_le_gaussian_entropy(name: str, spread: float = 1.0) -> Claims:
    """Of all laws with a given variance, the Gaussian has the most entropy.

    So if the size of the noise is all that is known, a Gaussian model assumes the least.
    """
    family, tau = getattr(scipy.stats, name), np.array([0.1, 0.5, 3.0])
    rival = family.entropy(scale=spread * tau / family.std())
    return {
        "the Gaussian": Exact(scipy.stats.norm.entropy(scale=tau), equals=gaussian_entropy(tau)),
        "the rival": Exact(rival, below=gaussian_entropy(tau)),
    }


@theorem(
    "noise.tails",
    [
        r"\Pr(|\varepsilon| > k\tau) = e^{-\sqrt{2}\,k} \quad \text{for Laplace noise}",
        r"e^{-\sqrt{2}\,k} > 2\,\Phi(-k)",
    ],
    assuming=[far_tail],
    scenarios={"three standard deviations": 3.0, "two standard deviations": 2.0},
    fails_when={"one standard deviation": 1.0},
    names=("heavy tails", "double exponential distribution"),
)
def gaussian_tail_lt_laplace_tail(k: float) -> Claims:
    """At equal variance, Laplace noise has the heavier tails.

    It strays beyond 3τ about once in 70 draws, and Gaussian noise once in 370. To keep its variance
    the same it is also more often small, so the order is reversed below about 1.7τ.
    """
    gaussian_tail = 2 * scipy.stats.norm.sf(k)

    def strays(law: NoiseLaw, chance: float) -> Proportion:
        return Proportion(lambda rng, size: np.abs(law.draw(rng, (size,))) > k, equals=chance)

    return {
        "Laplace is heavier": Exact(laplace_tail(k), above=gaussian_tail),
        "Laplace": strays(laplace, laplace_tail(k)),
        "Gaussian": strays(gaussian, gaussian_tail),
    }


@theorem(
    "mle.loglik",
    r"\ell(w) = -\frac{n}{2} \log (2\pi\tau^2) - \frac{\|y - Xw\|^2}{2\tau^2}",
    assuming=[linear_mean, gaussian_noise, some_noise],
    scenarios={"tall": tall, "wide": wide, "any design": any_model()},
    fails_when={"correlated noise": smallest.correlated()},
    names=("Gaussian log-likelihood",),
)
def log_likelihood_eq(model: LinearModel, rng: Rng) -> Claims:
    """The Gaussian log-likelihood is a constant minus a sum of squares.

    Independence makes it a sum over the rows, so −ℓ/n is an empirical risk, whose loss is minus the
    log density of a residual.
    """
    y, w = model.labels(rng, 64), rng.normal(size=(64, model.d))
    return Exact(log_density(model, y, w), equals=gaussian_log_likelihood(model, y, w))


@theorem(
    "mle.gauss",
    r"\operatorname{argmax}_w \ell(w) = \operatorname{argmin}_w \|y - Xw\|^2",
    about=MinNorm,
    assuming=[linear_mean, gaussian_noise, some_noise],
    scenarios=EVERY_SHAPE,
    fails_when={"unequal variances": smallest.heteroscedastic()},
    names=("maximum likelihood is least squares", "MLE"),
    source="Gauss (1809)",
)
def ols_maximises_likelihood_of_gaussian(fit: Fit, model: LinearModel, rng: Rng) -> Claims:
    """Under Gaussian noise, maximum likelihood is least squares, whatever τ may be.

    ℓ is a parabola along any line, so ŵ is at the top if equal steps either way lower ℓ equally.
    """
    y, steps = model.labels(rng, 64), unit_steps(model)[:, None]
    w = fit(model.X, y)

    def is_top(assumed: LinearModel) -> Claims:
        left, top, right = (log_density(assumed, y, w + t * steps) for t in (-1, 0, 1))
        return {
            "no slope": Exact(right - left, equals=0, scale=1),
            "a maximum": Exact(right - top, below=0, scale=1),
        }

    return {"the true τ": is_top(model), "a wrong τ": is_top(model.but(tau=3 * model.tau))}


@theorem(
    "mle.laplace",
    [
        r"\ell(w) = -n \log 2b - \frac{\|y - Xw\|_1}{b}",
        r"\operatorname{argmax}_w \ell(w) = \operatorname{argmin}_w \|y - Xw\|_1",
    ],
    about=LAD,
    assuming=[linear_mean, laplace_noise, some_noise, full_column_rank],
    scenarios={"a line": smallest, "tall": tall, "any design": any_model("full column")},
    fails_when={"Gaussian noise": {"model": smallest, "law": gaussian}},
    names=("Laplace maximum likelihood", "L1 regression"),
)
def lad_maximises_likelihood_of_laplace(
    fit: Fit, model: LinearModel, rng: Rng, law: NoiseLaw = laplace
) -> Claims:
    """Under Laplace noise, maximum likelihood is least absolute deviations.

    ℓ is piecewise linear, so it peaks at a corner: a fit through d of the points. All are tried.
    """
    model = model.but(law=law)
    X, y = model.X, model.labels(rng, 16)
    w = fit(X, y)
    rows = np.array(list(combinations(range(model.n), model.d)))
    rows = rows[np.abs(np.linalg.det(model.U[rows])) > 1e-12]  # Dependent rows fix no corner.
    corners = np.linalg.solve(X[rows], y.T[rows]).mT
    nearby = w + np.multiply.outer([-0.01, 0.01], unit_steps(model))[:, :, None]
    top, around, others = (log_density(model, y, each) for each in (w, nearby, corners))
    return {
        "no small step helps": Exact(around, at_most=top, scale=model.n),
        "the best corner": Exact(top, equals=others.max(axis=0), scale=model.n),
        "formula": Exact(top, equals=laplace_log_likelihood(model, y, w), scale=model.n),
    }
