"""Replicates a second on one thread, beside the alternatives, in one run.

    python benchmarks/throughput.py

The job is the mean training error of least squares on a fixed 50 × 5 design.
"""

import time

import numpy as np
from pytest_stochastic import stochastic_test
from sklearn import linear_model
from tables import show

from theoremcheck import Mean, assert_mean
from theoremcheck._threads import one_thread
from theoremcheck.decision.judge import judge
from theoremcheck.estimators import solve_qr
from theoremcheck.models import LinearModel
from theoremcheck.regression.own_fits import OwnFits
from theoremcheck.theorems.ridge_risk import ridge_risk_eq
from theoremcheck.verification.targets import as_subject

N, D, TAU, LAM = 50, 5, 0.5, 1e-4
ROUNDS = 7
rng = np.random.default_rng(0)
model = LinearModel(rng.normal(size=(N, D)), rng.normal(size=D), tau=TAU)
X, signal, expected = model.X, model.mean, TAU**2 * (1 - D / N)


def normals(draws=2**20, block=1024):
    for _ in range(draws // block):
        rng.standard_normal((block, N))
    return draws


def by_hand(draws=2**20, block=1024):
    inverse, total = np.linalg.pinv(X).T.copy(), 0.0
    for _ in range(draws // block):
        y = rng.standard_normal((block, N))
        y *= TAU
        y += signal
        y -= y @ inverse @ X.T
        total += np.vecdot(y, y).sum() / N
    assert abs(total / draws / expected - 1) < 0.01
    return draws


def training_error(fit):
    def statistic(rng, size):
        y = model.labels(rng, size)
        y -= fit(X, y) @ X.T
        return np.vecdot(y, y) / N

    return statistic


def ours(within):
    return assert_mean(training_error(solve_qr), equals=expected, within=within).draws


def one_error(rng, fit=lambda X, y: np.linalg.lstsq(X, y)[0]):
    y = signal + TAU * rng.standard_normal(N)
    return np.mean((y - X @ fit(X, y)) ** 2)


def lstsq_loop(draws=10_000):
    return len([one_error(rng) for _ in range(draws)])


def with_pytest_stochastic():
    errors = []

    @stochastic_test(expected=expected, rtol=0.02, variance=2 * TAU**4 * (N - D) / N**2, seed=0)
    def test(rng):
        errors.append(one_error(rng))
        return errors[-1]

    test()
    return len(errors)


def scikit_learn_loop(draws=500):
    def fit(X, y):
        return linear_model.Ridge(N * LAM, fit_intercept=False).fit(X, y).coef_

    return len([one_error(rng, fit) for _ in range(draws)])


def scikit_learn_black_box():
    """As `verify` runs a theorem on it: only replicates that scikit-learn fitted are counted."""
    subject = as_subject(linear_model.Ridge, intercept=False)
    fits = OwnFits(subject, ridge_risk_eq, np.inf, any_input=False)
    statistic = training_error(lambda X, y: fits(X, y, LAM))
    assert judge(Mean(statistic, equals=expected, within=0.015), seed=0, key="").verdict == "pass"
    assert not fits.borrowed
    return fits.compared.fits + fits.compared.batched_fits


METHODS = {
    "drawing the normals alone": normals,
    "NumPy, vectorised by hand": by_hand,
    "`assert_mean`, margin 0.1%": lambda: ours(0.001),
    "`assert_mean`, margin 2%": lambda: ours(0.02),
    "a loop over `lstsq`": lstsq_loop,
    "pytest-stochastic": with_pytest_stochastic,
    "a loop over scikit-learn's `Ridge`": scikit_learn_loop,
    "scikit-learn's `Ridge` as a subject": scikit_learn_black_box,
}


def speed(method):
    start = time.perf_counter()
    return method() / (time.perf_counter() - start)


if __name__ == "__main__":
    with one_thread():
        # Taken in turn, so that a slow spell of the machine falls on all alike.
        speeds = np.median([[speed(m) for m in METHODS.values()] for _ in range(ROUNDS)], axis=0)
    rows = [
        [name, f"{each:,.0f}", *(f"{each / speeds[base]:.3g}" for base in (1, 5, 6))]
        for name, each in zip(METHODS, speeds, strict=True)
    ]
    ratios = ["× NumPy by hand", "× pytest-stochastic", "× scikit-learn's loop"]
    show("Throughput", ["Method", "Replicates a second", *ratios], rows)
