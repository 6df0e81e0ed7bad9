"""Subtly wrong estimators, each with the words that a true diagnosis must hold.

Where those words are None, no suspect describes the fault, and none may be named.
"""

import zlib

import numpy as np
from scipy.sparse.linalg import cg

from theoremcheck import LAD, Inference, LeastSquares, MinNorm, Ridge

from .sound import classical, linear_programme, lstsq, ridge_by_centring
from .sound import ridge_by_svd as ridge

FAULTY = []


def fault(kind, cause, **options):
    if kind is Ridge:
        options = {"loss": "sum", **options}
    return lambda function: FAULTY.append((kind(function, **options), cause))


@fault(Ridge, "multiplied by 1.001.")
def penalty_a_thousandth_high(X, y, penalty):
    return ridge(X, y, 1.001 * penalty)


@fault(Ridge, "multiplied by 0.95.", loss="mean")
def penalty_a_twentieth_low(X, y, penalty):
    return ridge(X, y, 0.95 * len(y) * penalty)


@fault(Ridge, "multiplied by (n − 1)/n", loss="mean")
def loss_over_n_minus_one(X, y, penalty):
    return ridge(X, y, (len(y) - 1) * penalty)


@fault(Ridge, "multiplied by 1/d")
def penalty_shared_among_columns(X, y, penalty):
    return ridge(X, y, penalty / X.shape[1])


@fault(Ridge, 'convention: "sum", not "mean"', loss="mean")
def sum_for_mean(X, y, penalty):
    return ridge(X, y, penalty)


@fault(Ridge, 'convention: "half-mean", not "mean"', loss="mean")
def half_mean_for_mean(X, y, penalty):
    return ridge(X, y, 2 * len(y) * penalty)


@fault(Ridge, "penalty squared")
def penalty_as_damping(X, y, penalty):
    return ridge(X, y, penalty**2)


@fault(Ridge, "penalises the intercept", intercept=True)
def penalised_intercept(X, y, penalty):
    w = ridge(np.insert(X, 0, 1, axis=1), y, penalty)
    return w[1:], w[0]


@fault(Ridge, "fits no intercept", intercept=True)
def missing_intercept(X, y, penalty):
    return ridge(X, y, penalty), 0.0


@fault(Ridge, "mean of y as the intercept", intercept=True)
def intercept_left_centred(X, y, penalty):
    return ridge_by_centring(X, y, penalty)[0], y.mean()


@fault(Ridge, "an intercept, which was not declared")
def silent_centring(X, y, penalty):
    return ridge_by_centring(X, y, penalty)[0]


@fault(Ridge, "rescales the columns")
def silent_standardising(X, y, penalty):
    norms = np.linalg.norm(X, axis=0)
    norms[norms == 0] = 1
    return ridge(X / norms, y, penalty) / norms


@fault(Ridge, "On some inputs it is exact ridge with the penalty multiplied by 1.01")
def wrong_when_wide(X, y, penalty):
    return ridge(X, y, penalty * (1.01 if X.shape[1] > len(y) else 1))


@fault(Ridge, "On some inputs it is exact ridge with the penalty multiplied by 2")
def wrong_on_one_column(X, y, penalty):
    return ridge(X, y, penalty * (2 if X.shape[1] == 1 else 1))


@fault(LeastSquares, "On some inputs it leaves out the last row")
def wrong_on_many_rows(X, y):
    return lstsq(X[:-1], y[:-1]) if len(y) > 2000 else lstsq(X, y)


@fault(MinNorm, "On some inputs it has a hidden ridge")
def wrong_when_square(X, y):
    return ridge(X, y, 1e-4) if X.shape[0] == X.shape[1] else lstsq(X, y)


@fault(Ridge, None)
def wrong_on_one_fit_in_500(X, y, penalty):
    return ridge(X, y, penalty) * (1.05 if zlib.crc32(y.tobytes()) % 500 == 0 else 1)


@fault(Ridge, "gradient descent early, after 20 steps")
def twenty_steps_of_descent(X, y, penalty):
    w, step = np.zeros(X.shape[1]), 1 / (np.linalg.norm(X, 2) ** 2 + penalty)
    for _ in range(20):
        w -= step * (X.T @ (X @ w - y) + penalty * w)
    return w


@fault(Ridge, None)
def descent_that_diverges(X, y, penalty):
    w, step = np.zeros(X.shape[1]), 3 / (np.linalg.norm(X, 2) ** 2 + penalty)
    for _ in range(150):
        w -= step * (X.T @ (X @ w - y) + penalty * w)
    return w


@fault(Ridge, "conjugate gradients early")
def loose_conjugate_gradients(X, y, penalty):
    return cg(X.T @ X + penalty * np.eye(X.shape[1]), X.T @ y, rtol=1e-3)[0]


@fault(Ridge, "float32")
def single_precision_inside(X, y, penalty):
    return ridge(X.astype(np.float32), y.astype(np.float32), penalty).astype(float)


@fault(Ridge, "right weights by 0.7")
def shrunk_by_30_percent(X, y, penalty):
    return 0.7 * ridge(X, y, penalty)


@fault(Ridge, "hidden ridge: it adds 0.001")
def jitter_on_the_diagonal(X, y, penalty):
    return ridge(X, y, penalty + 1e-3)


@fault(Ridge, "ignores the weights", weights=True)
def weights_ignored(X, y, penalty, sample_weight=None):
    return ridge(X, y, penalty)


@fault(Ridge, "squares the weights", weights=True)
def rows_times_weights(X, y, penalty, sample_weight=None):
    weights = np.ones(len(y)) if sample_weight is None else sample_weight
    return ridge(X * weights[:, None], y * weights, penalty)


@fault(Ridge, "mean of one", weights=True, intercept=True)
def weights_normalised(X, y, penalty, sample_weight=None):
    weights = None if sample_weight is None else sample_weight / sample_weight.mean()
    return ridge_by_centring(X, y, penalty, weights)


@fault(Ridge, None)
def integer_arithmetic(X, y, penalty):
    gram = X.T @ X
    gram[np.diag_indices_from(gram)] = gram.diagonal() + penalty
    return lstsq(gram, X.T @ y)


@fault(Ridge, None)
def first_weight_unpenalised(X, y, penalty):
    return lstsq(X.T @ X + np.diag([0] + [penalty] * (X.shape[1] - 1)), X.T @ y)


@fault(MinNorm, "hidden ridge: it adds 1e-06")
def ridge_for_safety(X, y):
    return ridge(X, y, 1e-6)


@fault(MinNorm, "null space")
def started_from_ones(X, y):
    start = np.ones(X.shape[1])
    return start + lstsq(X, y - X @ start)


@fault(MinNorm, "truncates")
def coarse_cutoff(X, y):
    return np.linalg.lstsq(X, y, rcond=0.05)[0]


@fault(LeastSquares, "leaves out the last row")
def off_by_one_row(X, y):
    return lstsq(X[:-1], y[:-1])


@fault(LeastSquares, "right weights by 1.01")
def inflated_for_one_column(X, y):
    return lstsq(X, y) * (1.01 if X.shape[1] == 1 else 1)


@fault(LeastSquares, "6 decimal places")
def rounded_for_display(X, y):
    return lstsq(X, y).round(6)


@fault(LeastSquares, None)
def outliers_clipped(X, y):
    return lstsq(X, np.clip(y, -20, 20))


@fault(LeastSquares, "works in place")
def scratch_space_in_y(X, y):
    w = lstsq(X, y)
    y[:] = y - X @ w
    return w


@fault(LeastSquares, None)
def memory_read_as_rows(X, y):
    return lstsq(X.ravel(order="K").reshape(X.shape), y)


@fault(LAD, "squared residuals")
def squares_for_absolutes(X, y):
    return lstsq(X, y)


@fault(LAD, None)
def ten_reweightings(X, y):
    w = lstsq(X, y)
    for _ in range(10):
        root = np.maximum(np.abs(y - X @ w), 1e-8) ** -0.5
        w = lstsq(X * root[:, None], y * root)
    return w


@fault(LAD, None)
def lad_with_a_lasso(X, y):
    d = X.shape[1]
    return linear_programme(np.vstack([X, np.eye(d)]), np.append(y, np.zeros(d)))


@fault(Inference, "by n, not n − d")
def variance_over_n(X, y):
    (w, cov), (n, d) = classical(X, y), X.shape
    return w, cov * (n - d) / n


@fault(Inference, "standard errors by 0.95")
def errors_a_twentieth_low(X, y):
    w, cov = classical(X, y)
    return w, cov * 0.95**2


@fault(Inference, "HC0")
def sandwich_for_classical(X, y):
    inverse = np.linalg.pinv(X)
    return inverse @ y, inverse * (y - X @ inverse @ y) ** 2 @ inverse.T
