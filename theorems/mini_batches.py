"""Mini-batches."""

from functools import partial

import numpy as np

from theoremcheck import Caveat, Claims, Exact, Mean, kinds, theorem
from theoremcheck.models import Assumption
from theoremcheck.typing import Array, Fit, Rng

from . import _stochastic as runs
from ._objective import Objective
from ._stochastic import line, location, plane


@theorem(
    "batch.variance",
    [
        r"g_B = \frac{1}{m} \sum_{i \in B} g_i, \quad \mathbb{E}\, g_B = \nabla J",
        r"\operatorname{Cov} g_B = \Sigma / m",
    ],
    about=kinds.SGD,
    assuming=[runs.with_replacement],
    scenarios={
        "a line, 3 rows": line,
        "three features, 2 rows": {"J": plane, "m": 2},
        "three features, 4 rows": {"J": plane, "m": 4},
        "any design": {"J": runs.ANY_DATA["any design"], "m": 2},
    },
    fails_when={"without replacement": {"J": line, "order": "shuffled"}},
    caveats=[
        Caveat(
            "A batch of m rows divides the gradient's variance by m.",
            "That is for rows drawn with replacement. Distinct rows do better, by a further "
            "factor (n − m)/(n − 1), which is zero for the whole data set.",
            shown_by="without replacement",
        )
    ],
    names=("variance of a mini-batch gradient",),
)
def batch_gradient_cov_eq(
    fit: Fit, J: Objective, rng: Rng, m: int = 3, order: str = "random"
) -> Claims:
    """A batch of m rows has the same mean gradient as one row, and 1/m of the variance.

    The noise itself falls only as √m: a tenth of the noise costs a hundred times the rows.
    """
    n, w = J.model.n, rng.normal(size=J.model.d)
    Sigma, size_of_g = runs.gradient_covariance(J, w), np.abs(J.row_gradients(w)).max()
    every, distinct = (
        runs.batch_gradients(fit, J, w, runs.every_draw(n, m, each)) - J.gradient(w)
        for each in (order, "shuffled")
    )

    def squared_noise(rng: Rng, size: int) -> Array:
        g = runs.drawn_gradients(fit, J, w, rng, size, batch_size=m, order=order)
        return np.sum((g - J.gradient(w)) ** 2, axis=1)

    return {
        "mean of every batch": Exact(every.mean(axis=0), equals=0, scale=size_of_g),
        "covariance of every batch": Exact(every.T @ every / len(every), equals=Sigma / m),
        "batches of distinct rows": Exact(
            distinct.T @ distinct / len(distinct),
            equals=Sigma / m * (n - m) / (n - 1),
            scale=Sigma.max(),
        ),
        "batches drawn": Mean(squared_noise, equals=np.trace(Sigma) / m),
    }


@theorem(
    "batch.floor",
    [
        r"HS + SH - \eta\, Q(S) = \frac{\eta}{m}\, \Sigma",
        r"Q(S) = \frac{1}{m}\, \mathbb{E}\,[x_i x_i^\top S x_i x_i^\top] + \frac{m - 1}{m}\, HSH",
        r"\frac{\eta \operatorname{tr} \Sigma}{4m} \le \mathbb{E}\,J(w_\infty) - J(\hat w)"
        r" \le \frac{\eta \operatorname{tr} \Sigma}{m (4 - 2\eta R^2)}",
    ],
    about=kinds.SGD,
    assuming=[runs.independent_columns, runs.with_replacement, runs.safe_step],
    scenarios={
        "a location, 4 rows": {"J": location, "eta": 0.2, "m": 4},
        "a line, 2 rows": {"J": line, "eta": 0.15, "m": 2},
        "three features, 3 rows": {"J": plane, "eta": 0.15, "m": 3},
    },
    fails_when={"4 rows at 4 times the step": {"J": line, "eta": 0.6, "m": 4}},
    names=("noise floor of mini-batch SGD", "ratio of learning rate to batch size"),
)
def batch_floor_eq(fit: Fit, J: Objective, eta: float, m: int, order: str = "random") -> Claims:
    """For small steps the noise floor depends on the step and the batch only through η/m.

    S is the limit of E(w − ŵ)(w − ŵ)ᵀ, with rows drawn with replacement. Doubling both η and m
    keeps the floor, until the step nears the limit of stability.
    """
    return runs.floor_claims(fit, J, eta, m, order)


@theorem(
    "batch.epoch",
    r"\text{one pass} = n / m \text{ updates, of } m \text{ rows each}",
    about=kinds.SGD,
    assuming=[Assumption("m divides n", lambda n, m: n % m == 0)],
    scenarios={
        "batches of 4": {"n": 12, "m": 4},
        "single rows": {"n": 12, "m": 1},
        "the whole data set": {"n": 12, "m": 12},
    },
    fails_when={"10 rows in batches of 4": {"n": 10, "m": 4}},
    names=("epoch", "updates per epoch"),
)
def updates_per_pass_eq(fit: Fit, n: int, m: int, rng: Rng) -> Claims:
    """One pass over the data buys n updates of SGD, n/m with batches, and one of gradient descent.

    An update reads m rows, at a cost of order md, so every pass costs the same. The rows read are
    counted on the design X = I, where reading row i moves weight i and no other.
    """
    w = fit(np.eye(n), np.ones(n), 0.5, range(n + 1), rng=rng, order="shuffled", batch_size=m)
    read = np.diff(w, axis=0) != 0
    updates = 1 + np.sum(~np.all(read.cumsum(axis=0), axis=1))
    return {
        "updates until every row is read": Exact(updates, equals=n / m),
        "rows in an update": Exact(read.sum(axis=1), equals=m),
        "each moves by −ηgᵢ/m": Exact(
            np.diff(w, axis=0), equals=read * 0.5 * (1 - w[:-1]) / m, scale=1
        ),
    }


@theorem(
    "batch.equal_compute",
    [
        r"e(N / m \text{ steps of } m\eta) \,/\, e(N \text{ steps of } \eta) \to 1",
        r"\text{as } m\eta R^2 \to 0 \text{ with } N\eta \text{ fixed}",
        r"e = \mathbb{E}\,\|w - \hat w\|^2 \text{ after } N \text{ rows}",
    ],
    about=kinds.SGD,
    assuming=[
        Assumption(
            "mηR² is near its limit, 0: here at most ¼",
            lambda J, eta, m: m * eta * runs.reach(J) <= 1 / 4,
        )
    ],
    scenarios={
        "a line, 8 rows": {"J": line, "eta": 0.001, "m": 8},
        "a line, 2 rows": {"J": line, "eta": 0.01, "m": 2},
    },
    fails_when={
        "8η is unstable": {"J": line, "eta": 0.08, "m": 8},
        "at the floor, with mηR² = 0.9": {"J": location, "eta": 0.05, "m": 8},
    },
    caveats=[
        Caveat(
            "At the same step, batches fall behind single rows.",
            "Only above the noise floor, since their own floor is lower. Here single rows end at "
            "0.097, and batches at 0.050. At 8 times the step, which is not small, they end at "
            "0.166.",
            shown_by="at the floor, with mηR² = 0.9",
        )
    ],
    names=("linear scaling rule",),
)
def batch_error_eq_of_equal_rows(fit: Fit, J: Objective, eta: float, m: int) -> Claims:
    """In the limit of small steps, batches save no work for the same number of rows read.

    With m times the step they match single rows. With the same step they fall behind, while the
    error is well above the floor. Their gain is that the rows of a batch can be processed in
    parallel. Both runs start from zero, and read N = 160 rows, drawn with replacement.
    """
    rows = 160
    updates = rows // m
    single = runs.mean_square_errors(J, [eta] * rows)
    scaled, unscaled = (runs.mean_square_errors(J, [c * eta] * updates, m) for c in (m, 1))

    def mismatch(finer: int) -> float:
        batches, alone = (
            runs.mean_square_errors(J, [k * eta / finer] * (finer * rows // k), k)[-1]
            for k in (m, 1)
        )
        return abs(batches / alone - 1)

    def simulated(step: float, steps: int, batch_size: int, target: float) -> Mean:
        errors = partial(runs.squared_errors, fit, J, step, steps, batch_size=batch_size)
        return Mean(errors, equals=target, within=runs.RUN_MARGIN)

    return {
        "at mη batches make progress": Exact(scaled[-1], below=scaled[0]),
        "at η they fall behind": Exact(unscaled[-1], above=single[-1]),
        "a quarter of the step, under half the mismatch": Exact(mismatch(4), below=mismatch(1) / 2),
        "single rows": simulated(eta, rows, 1, single[-1]),
        "batches at mη match them": simulated(m * eta, updates, m, single[-1]),
        "batches at η": simulated(eta, updates, m, unscaled[-1]),
    }
