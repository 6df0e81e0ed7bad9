"""Angrist and Pischke, Mostly Harmless Econometrics, Table 8.1.1, at σ = 0.5."""

import numpy as np

from theoremcheck import study

N, TREATED = 30, 3
SIZES = np.array([TREATED, N - TREATED])


def two_groups(rng, sigma):
    """All that the errors need of a sample: the slope, and each group's sum of squares."""
    treated, others = rng.normal(0, 1, TREATED), rng.normal(0, sigma, N - TREATED)
    return treated.mean() - others.mean(), SIZES * [treated.var(), others.var()]


def with_error(weights):
    return lambda data: (data[0], np.sqrt(data[1] @ weights))


METHODS = {
    "Conventional": with_error(np.full(2, np.sum(1 / SIZES) / (N - 2))),
    "HC0": with_error(1 / SIZES**2),
    "HC1": with_error(1 / SIZES**2 * N / (N - 2)),
    "HC2": with_error(1 / SIZES / (SIZES - 1)),
    "HC3": with_error(1 / (SIZES - 1) ** 2),
}
PRINTED = {
    "mean_se": dict(zip(METHODS, [0.331, 0.417, 0.447, 0.523, 0.636], strict=True)),
    "power": dict(zip(METHODS, [0.278, 0.247, 0.223, 0.177, 0.130], strict=True)),
}

result = study(two_groups, METHODS, {"sigma": [0.5]}, truth=0.0, reps=25_000)
print(result.summary(list(PRINTED)).pivot(index="measure", columns="method", values="estimate"))
print(result.compare_with(PRINTED, reps=25_000, decimals=3)[["method", "verdict"]])
result.save_report("out/robust_errors.html")
