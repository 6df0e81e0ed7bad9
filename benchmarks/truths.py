"""Claims whose truth is known. Each builder takes the gap from the truth, in margins."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import stats

from theoremcheck import (
    Covariance,
    Distribution,
    Loewner,
    Mean,
    Proportion,
    Quantile,
    Rate,
    SameLaw,
)
from theoremcheck.models import gaussian, skewed, student

# Wide margins keep a run at the edge short. They are also the harder case for a rule that rests on
# a standard error, since it may then decide at its first look.
WITHIN, MATRIX_WITHIN, DISTANCE = 0.1, 0.2, 0.03
NOISE = {"light": gaussian, "skewed": skewed, "heavy": student(5)}
LAWS = {"light": stats.norm(), "skewed": stats.expon(), "heavy": stats.cauchy()}
CHANCES = {"p = 0.5": 0.5, "p = 0.95": 0.95, "p = 0.01": 0.01}


@dataclass(frozen=True)
class Statistic:
    """`shape(z) / mean` for z from `base`: positive, skewed, and of mean one."""

    base: object
    shape: object
    mean: float

    def draw(self, rng, size):
        return self.shape(self.base.rvs(size, random_state=rng)) / self.mean

    def expect(self, function):
        def integrand(z):
            return function(self.shape(z) / self.mean)

        return self.base.expect(integrand, epsabs=0, epsrel=1e-7, limit=200)

    @property
    def sd(self):
        return self.expect(lambda x: (x - 1) ** 2) ** 0.5


STATISTICS = {
    "χ²(1)": Statistic(stats.norm(), np.square, 1),
    "χ²(5)": Statistic(stats.chi2(5), np.positive, 5),
    "t(9)²": Statistic(stats.t(9), np.square, 9 / 7),
    "t(5)²": Statistic(stats.t(5), np.square, 5 / 3),
    "lognormal": Statistic(stats.lognorm(1), np.positive, np.exp(0.5)),
    "(exponential − 1)²": Statistic(stats.expon(-1), np.square, 1),
}


def mean(noise, gap, relation="equals", within=WITHIN):
    def square(rng, size):
        return noise.draw(rng, (size,)) ** 2

    return Mean(square, **{relation: 1 - gap * within}, scale=1, within=within)


def proportion(chance, gap):
    margin = float(Proportion(None, equals=chance).margin)
    return Proportion(lambda rng, size: rng.random(size) < chance + gap * margin, equals=chance)


def quantile(law, gap):
    def draw(rng, size):
        return law.rvs(size, random_state=rng)

    return Quantile(draw, 0.75, equals=law.ppf(0.75) - gap * WITHIN, scale=1, within=WITHIN)


def distribution(law, gap):
    def draw(rng, size):
        knots = np.array([0, 0.1, 0.5, 0.9, 1])
        return law.ppf(np.interp(rng.random(size), knots, knots + gap * DISTANCE * (knots == 0.5)))

    return Distribution(draw, law, within=DISTANCE)


def _stretched(noise, gap, directions):
    spread = np.sqrt(1 + gap * MATRIX_WITHIN * (np.arange(3) < directions))
    return lambda rng, size: spread * noise.draw(rng, (size, 3))


def covariance(noise, gap, directions=1):
    draw = _stretched(noise, gap, directions)
    return Covariance(draw, mean=0, equals=np.eye(3), within=MATRIX_WITHIN)


def loewner(noise, gap, directions=1):
    a, b = _stretched(noise, gap, directions), _stretched(noise, 0, 0)
    return Loewner(
        lambda rng, size: (a(rng, size), b(rng, size)), scale=np.eye(3), within=MATRIX_WITHIN
    )


def bounded(shape, gap):
    def draw(rng, size):
        return rng.beta(*shape, size) * sum(shape) / shape[0]

    return Mean(
        draw, equals=1 - gap * WITHIN, scale=1, within=WITHIN, bounds=(0, sum(shape) / shape[0])
    )


def known_spread(noise, gap):
    def draw(rng, size):
        return noise.draw(rng, (size,))

    return Mean(draw, equals=-gap * WITHIN, scale=1, within=WITHIN, sd_at_most=1)


def same_law(law, gap):
    return SameLaw(
        distribution(law, gap).statistic, distribution(law, 0).statistic, within=DISTANCE
    )


def rate(noise, gap):
    def error(rng, n, size):
        return noise.draw(rng, (size,)) ** 2 / n

    return Rate(error, [10, 30, 100], equals=1 - gap * WITHIN, within=WITHIN)


KINDS = {
    "mean": (mean, NOISE),
    "mean, at most": (partial(mean, relation="at_most"), NOISE),
    "mean with bounds": (bounded, {"uniform": (1, 1), "skewed": (0.2, 2)}),
    "mean with sd_at_most": (known_spread, NOISE),
    "same law": (same_law, {"light": LAWS["light"]}),
    "rate": (rate, NOISE),
    "proportion": (proportion, CHANCES),
    "quantile": (quantile, LAWS),
    "distribution": (distribution, LAWS),
    "covariance": (covariance, NOISE),
    "Loewner order": (loewner, NOISE),
}


def rare_event(one_in, target, bounded=False):
    """A mean of one, a tenth of which lies in an event of probability 1/`one_in`."""

    def draw(rng, size):
        return rng.chisquare(50, size) * 0.9 / 50 + 0.1 * one_in * (rng.random(size) < 1 / one_in)

    # The usual part is above 5 less than once in 10³⁰ draws.
    return Mean(draw, equals=target, bounds=(0, 0.1 * one_in + 5) if bounded else None)
