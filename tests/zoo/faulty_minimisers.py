"""Subtly wrong minimisers and covariances, each with the words that a true diagnosis must hold."""

import numpy as np

from theoremcheck import estimators, kinds

from .faulty import fault
from .lasso import centring
from .minimisers import (
    GLMS,
    LOSSES,
    by_halved_newton,
    cluster_by_counting,
    cluster_by_masks,
    hac_by_convolution,
    huber_by_reweighting,
    lawson_hanson,
    net_as_a_lasso,
    quantile_by_its_dual,
)

net, huber, quantile = net_as_a_lasso, huber_by_reweighting, quantile_by_its_dual


@fault(kinds.ElasticNet, "l1 multiplied by 1.001.", loss="sum")
def net_l1_a_thousandth_high(X, y, l1, l2):
    return net(X, y, 1.001 * l1, l2)


@fault(kinds.ElasticNet, "l2 multiplied by 0.999.", loss="sum")
def net_l2_a_thousandth_low(X, y, l1, l2):
    return net(X, y, l1, 0.999 * l2)


@fault(kinds.ElasticNet, "swaps l1 and l2", loss="sum")
def net_swapped(X, y, l1, l2):
    return net(X, y, l2, l1)


@fault(kinds.ElasticNet, "ignores the weights", loss="sum", intercept=True, weights=True)
def net_without_its_weights(X, y, l1, l2, sample_weight=None):
    return centring(net)(X, y, l1, l2)


@fault(kinds.ElasticNet, "l2 multiplied by 0.5.", loss="sum")
def net_off_on_one_column(X, y, l1, l2):
    return net(X, y, l1, l2 / (2 if X.shape[1] == 1 else 1))


@fault(kinds.NonNegative, "sets the negative weights to zero")
def nnls_by_clipping(X, y):
    return np.maximum(np.linalg.lstsq(X, y)[0], 0)


@fault(kinds.NonNegative, "by 0.999")
def nnls_a_thousandth_short(X, y):
    return 0.999 * lawson_hanson(X, y)


@fault(kinds.NonNegative, None)
def nnls_with_a_trace_of_ridge(X, y):
    d = X.shape[1]
    return lawson_hanson(
        np.vstack([X, (1e-3 * len(y)) ** 0.5 * np.eye(d)]), np.append(y, np.zeros(d))
    )


@fault(kinds.NonNegative, "constrains the intercept", intercept=True)
def nnls_with_a_constrained_intercept(X, y):
    w = lawson_hanson(np.insert(X, 0, 1, axis=1), y)
    return w[1:], w[0]


@fault(kinds.NonNegative, "ignores the constraint")
def nnls_unconstrained_on_wide_data(X, y):
    return np.linalg.lstsq(X, y)[0] if X.shape[1] > len(X) else lawson_hanson(X, y)


@fault(kinds.Quantile, "1 − q")
def quantile_from_the_top(X, y, q):
    return quantile(X, y, 1 - q)


@fault(kinds.Quantile, None)
def quantile_a_thousandth_high(X, y, q):
    return quantile(X, y, 1.001 * q)


@fault(kinds.Quantile, "ignores the offset", offset=True)
def quantile_without_its_offset(X, y, q, offset=None):
    return quantile(X, y, q)


@fault(kinds.Quantile, "squares the weights", weights=True)
def quantile_with_squared_weights(X, y, q, sample_weight=None):
    return quantile(X, y, q, None if sample_weight is None else sample_weight**2)


@fault(kinds.Quantile, None)
def quantile_kept_from_the_tails(X, y, q):
    return quantile(X, y, np.clip(q, 0.05, 0.95))


@fault(kinds.Huber, "threshold by 1.001.")
def huber_a_thousandth_high(X, y, t):
    return huber(X, y, 1.001 * t)


@fault(kinds.Huber, "threshold by 0.5.")
def huber_with_a_doubled_square(X, y, t):
    return huber(X, y, t / 2)


@fault(kinds.Huber, "square root of the weights", weights=True)
def huber_with_rooted_weights(X, y, t, sample_weight=None):
    return huber(X, y, t, None if sample_weight is None else sample_weight**0.5)


@fault(kinds.Huber, None)
def huber_that_drops_wild_rows(X, y, t):
    return huber(X, y, t, 1e-9 + (np.abs(y - X @ huber(X, y, t)) < 50 * t))


def glm_faults(name, kind):
    fit, options = by_halved_newton(LOSSES[name]), {"loss": "sum", "intercept": True}

    def add(label, cause, function, **more):
        fault(kind, cause, name=f"{name}_{label}", **options | more)(function)

    def penalised(X, y, p):
        w = kind.builtin(np.insert(X, 0, 1, axis=1), y, p / len(y))
        return w[1:], w[0]

    add("a_thousandth_high", "multiplied by 1.001.", lambda X, y, p: fit(X, y, 1.001 * p))
    add("sum_for_mean", 'convention: "sum", not "mean"', fit, loss="mean")
    add("penalised_intercept", "penalises the intercept", penalised)
    add(
        "without_its_offset",
        "ignores the offset",
        lambda X, y, p, offset=None: fit(X, y, p),
        offset=True,
    )
    add("never_unpenalised", None, lambda X, y, p: fit(X, y, p or 0.01))


for each in GLMS.items():
    glm_faults(*each)


@fault(kinds.Logistic, "stops Newton's method early", loss="sum", intercept=True)
def logistic_after_two_steps(X, y, penalty):
    return by_halved_newton(LOSSES["logistic"], steps=2)(X, y, penalty)


@fault(kinds.Poisson, None, loss="mean", intercept=True)
def poisson_with_capped_counts(X, y, penalty):
    return estimators.poisson(X, np.minimum(y, 2000), penalty, intercept=True)


@fault(kinds.Gamma, None, loss="mean", intercept=True)
def gamma_with_a_floor(X, y, penalty):
    return estimators.gamma(X, np.maximum(y, 1e-3), penalty, intercept=True)


@fault(kinds.ClusterCovariance, "returns CR0", flavour="CR1")
def cluster_uncorrected(X, y, groups):
    return cluster_by_masks(X, y, groups)


@fault(kinds.ClusterCovariance, "covariance by 1.001,", flavour="CR1")
def cluster_a_thousandth_high(X, y, groups):
    return 1.001 * cluster_by_counting(X, y, groups)


@fault(kinds.ClusterCovariance, "sorted by group", flavour="CR0")
def cluster_by_runs(X, y, groups):
    return cluster_by_masks(X, y, np.cumsum(np.append(0, np.diff(groups) != 0)))


@fault(kinds.ClusterCovariance, None, flavour="CR0")
def cluster_in_one_byte(X, y, groups):
    return cluster_by_masks(X, y, groups.astype(np.uint8))


@fault(kinds.ClusterCovariance, None, flavour="CR0")
def cluster_in_single_precision(X, y, groups):
    return cluster_by_masks(X, y, groups.astype(np.float32))


@fault(kinds.HACCovariance, "one lag too few")
def hac_with_a_narrow_kernel(X, y, lags):
    return hac_by_convolution(X, y, lags, width=lags)


@fault(kinds.HACCovariance, "covariance by 1.001,")
def hac_a_thousandth_high(X, y, lags):
    return 1.001 * hac_by_convolution(X, y, lags)


@fault(kinds.HACCovariance, "n/(n − d)")
def hac_corrected(X, y, lags):
    return hac_by_convolution(X, y, lags) * len(y) / (len(y) - X.shape[1])


@fault(kinds.HACCovariance, "one lag too many")
def hac_that_takes_zero_for_unset(X, y, lags):
    return hac_by_convolution(X, y, lags or 1)


@fault(kinds.Poisson, None, loss="mean", intercept=True, offset=True)
def poisson_with_a_clipped_offset(X, y, penalty, offset=None):
    offset = None if offset is None else offset.clip(-5, 5)
    return estimators.poisson(X, y, penalty, intercept=True, offset=offset)


@fault(kinds.Logistic, None, loss="mean", weights=True)
def logistic_with_capped_weights(X, y, penalty, sample_weight=None):
    if sample_weight is not None:
        sample_weight = np.minimum(sample_weight, 100 * np.median(sample_weight[sample_weight > 0]))
    return estimators.logistic(X, y, penalty, sample_weight=sample_weight)


@fault(kinds.NonNegative, None, sparse=True)
def nnls_for_sorted_indices(X, y):
    if hasattr(X, "indices"):
        X = type(X)((X.data, X.sorted_indices().indices, X.indptr), X.shape).toarray()
    return lawson_hanson(X, y)
