"""The t tests and the t interval, and the usual slips in them, each as the answer that it gives."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

from theoremcheck._base import Array

from .asking import Inputs

IS_WELCHS = "is Welch's test, which is approximate when a group is small"


@dataclass(frozen=True)
class Student:
    """A statistic t, and its degrees of freedom. The `slips` are others, by what they do."""

    t: Array
    freedom: Array | float
    slips: Mapping[str, tuple[Array, Array | float]]

    @property
    def p(self) -> Array:
        return _two_sided(self.t, self.freedom)

    def suspects(self) -> Iterator[tuple[str, Array]]:
        t, freedom = self.t, self.freedom
        yield "returns a one-sided p, which is half the two-sided one", self.p / 2
        yield "returns a one-sided p, and so sees an effect of one sign only", stdtr(freedom, t)
        yield "returns a one-sided p, and so sees an effect of one sign only", stdtr(freedom, -t)
        yield "returns 1 − p", 1 - self.p
        yield "takes p from the normal law, where Student's t is right", _two_sided(t, 1e15)
        for more in (1, 2):
            yield f"takes {more} too many for the degrees of freedom", _two_sided(t, freedom + more)
        yield from ((text, _two_sided(*each)) for text, each in self.slips.items())


def _two_sided(t: Array, freedom: Array | float) -> Array:
    return 2 * stdtr(freedom, -np.abs(t))


def one_sample(inputs: Inputs) -> Student:
    x, n = inputs["x"], inputs["x"].shape[1]
    t = x.mean(axis=1) / x.std(axis=1, ddof=1) * n**0.5
    slips = {
        "divides the variance by n, not n − 1": (t * (n / (n - 1)) ** 0.5, n - 1),
        "divides the mean by the standard deviation, not by the standard error": (
            t / n**0.5,
            n - 1,
        ),
    }
    return Student(t, n - 1, slips)


def two_samples(inputs: Inputs, pooled: bool) -> Student:
    (x, y), (n, m) = inputs.values(), (each.shape[1] for each in inputs.values())
    gap, vx, vy = x.mean(axis=1) - y.mean(axis=1), x.var(axis=1, ddof=1), y.var(axis=1, ddof=1)

    def of(vx: Array, vy: Array, pooled: bool, lost: int = 1) -> tuple[Array, Array | float]:
        if pooled:
            return gap / np.sqrt(
                ((n - 1) * vx + (m - 1) * vy) / (n + m - 2) * (1 / n + 1 / m)
            ), n + m - 2
        square = vx / n + vy / m
        return gap / np.sqrt(square), square**2 / (
            (vx / n) ** 2 / (n - lost) + (vy / m) ** 2 / (m - lost)
        )

    other = {
        True: IS_WELCHS,
        False: "pools the two variances, which is right only if they are equal. If that is meant, "
        "pass --option assumes=same-normal",
    }
    slips = {
        other[pooled]: of(vx, vy, not pooled),
        "takes n + m − 2 degrees of freedom for Welch's statistic": (
            of(vx, vy, False)[0],
            n + m - 2,
        ),
        "takes n, not n − 1, in Welch's degrees of freedom": of(vx, vy, False, lost=0),
        "divides the variances by n, not n − 1": of(vx * (n - 1) / n, vy * (m - 1) / m, pooled),
    }
    return Student(*of(vx, vy, pooled), slips)


def correlation(inputs: Inputs) -> Student:
    x, y = (each - each.mean(axis=1, keepdims=True) for each in inputs.values())
    r, n = np.vecdot(x, y) / np.sqrt(np.vecdot(x, x) * np.vecdot(y, y)), x.shape[1]
    t = r / np.sqrt(1 - r**2)
    slips = {
        "takes n, not n − 2, in the statistic": (t * n**0.5, n - 2),
        "takes n − 1, not n − 2, in the statistic and its degrees of freedom": (
            t * (n - 1) ** 0.5,
            n - 1,
        ),
        "leaves 1 − r² out of the statistic": (r * (n - 2) ** 0.5, n - 2),
    }
    return Student(t * (n - 2) ** 0.5, n - 2, slips)


def intervals(inputs: Inputs) -> dict[str, Array]:
    """The right one first, under an empty name."""
    x, level, n = inputs["x"], inputs["level"], inputs["x"].shape[1]

    def about_the_mean(
        freedom: float = n - 1, below: float = (1 + level) / 2, factor: float = 1
    ) -> Array:
        half = factor * stdtrit(freedom, below) * x.std(axis=1, ddof=1) / n**0.5
        return x.mean(axis=1)[:, None] + half[:, None] * [-1, 1]

    return {
        "": about_the_mean(),
        "takes the normal quantile, where Student's is right": about_the_mean(1e15),
        "takes the one-sided quantile": about_the_mean(below=level),
        "takes n degrees of freedom, not n − 1": about_the_mean(n),
        "divides the variance by n, not n − 1": about_the_mean(factor=(1 - 1 / n) ** 0.5),
        "ignores the level, and gives a 95% interval": about_the_mean(below=0.975),
        "takes the standard deviation for the standard error": about_the_mean(factor=n**0.5),
        "divides the standard deviation by n, not √n": about_the_mean(factor=n**-0.5),
    }


def matching(
    got: Array, suspects: Callable[[], Iterator[tuple[str, Array]]] | Mapping[str, Array]
) -> str:
    """The first that predicts every one of these answers."""
    pairs = suspects() if callable(suspects) else suspects.items()
    return next((text for text, value in pairs if np.allclose(got, value, 1e-4, 1e-12)), "")
