"""What the chapters on stochastic gradients share: data, exact moments and runs of the method.

The labels are fixed, so the only randomness is in the rows drawn. With e = w − ŵ, a step on row i
takes e to (I − ηxᵢxᵢᵀ)e − ηgᵢ(ŵ), so the moments of e obey linear equations. These are written
for flattened matrices, on which A ⊗ B acts as S ↦ ASBᵀ.
"""

import itertools
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from theoremcheck import Claims, Exact, Mean
from theoremcheck.models import Assumption, LinearModel, any_model, design
from theoremcheck.typing import Array, Fit, Rng

from ._objective import Objective, curvatures
from ._scenarios import deficient, plant, smallest, wide

# Each draw is a whole run.
RUN_MARGIN = 0.05


def observed(model: LinearModel) -> Objective:
    return Objective(model, model.mean + model.tau * np.cos(2.0 * np.arange(model.n)))


def observed_twice(model: LinearModel) -> Objective:
    """Each row with two labels, so that no weights interpolate."""
    twice = model.but(X=np.repeat(model.X, 2, axis=0))
    return Objective(twice, twice.mean + model.tau * np.tile([1, -1], model.n))


line = Objective(smallest, np.array([1.0, 3.0, 4.0, 8.0]))
location = Objective(LinearModel(np.full((5, 1), 1.5), [2.0]), np.array([1.0, 2.0, 2.5, 4.0, 6.5]))
plane = observed(LinearModel(design(8, 3, [4.2, 3.5, 2.9]), [1.0, -2.0, 0.5]))

SMALL_DATA = {"a line": line, "a location": location, "three features": plane}
ANY_DATA = {
    "a line": line,
    "wide": observed_twice(wide),
    "rank deficient": observed(deficient),
    "stack loss": observed(plant),
    "any design": any_model(log_condition=2).map(observed_twice),
}

independent_columns = Assumption("X has full column rank", lambda J: J.model.rank == J.model.d)
noisy_gradients = Assumption(
    "Σ ≠ 0 at ŵ: some xᵢ(xᵢᵀŵ − yᵢ) is not zero",
    lambda J: gradient_noise(J) > 1e-20 * reach(J) * np.mean(J.y**2),
)
with_replacement = Assumption("rows are drawn with replacement", lambda order: order == "random")
safe_step = Assumption("0 < ηR² < 2, for R = max ‖xᵢ‖", lambda J, eta: 0 < eta * reach(J) < 2)


def reach(J: Objective) -> float:
    """R² = max ‖xᵢ‖², the largest curvature of a single row's loss."""
    return np.vecdot(J.X, J.X).max()


def gradient_covariance(J: Objective, w: Array) -> Array:
    """Σ, the covariance of gᵢ(w) over the rows."""
    deviations = J.row_gradients(w) - J.gradient(w)
    return deviations.T @ deviations / J.model.n


def gradient_noise(J: Objective) -> float:
    """tr Σ at ŵ."""
    return np.trace(gradient_covariance(J, J.minimiser))


def mean_kron(matrices: Array) -> Array:
    """The mean of A ⊗ A over a stack of matrices A."""
    products = np.einsum("nij,nkl->ikjl", matrices, matrices) / len(matrices)
    return products.reshape(matrices[0].size, -1)


def _drift_and_spread(rows: Array, m: int) -> tuple[Array, Array]:
    """A and B, where I − ηM, for M the mean of m `rows`, takes a second moment by I − ηA + η²B."""
    mean, one = rows.mean(axis=0), np.eye(rows.shape[1])
    spread = mean_kron(rows) / m + (1 - 1 / m) * np.kron(mean, mean)
    return np.kron(mean, one) + np.kron(one, mean), spread


def floor_matrix(J: Objective, eta: float, m: int = 1) -> Array:
    """S, the stationary E(w − ŵ)(w − ŵ)ᵀ for batches of m rows. Its trace is the noise floor."""
    drift, spread = _drift_and_spread(J.X[:, :, None] * J.X[:, None], m)
    source = eta * gradient_covariance(J, J.minimiser) / m
    return np.linalg.solve(drift - eta * spread, source.ravel()).reshape(source.shape)


def _into_pair(J: Objective, eta: float) -> Array:
    """The new velocity, βv + xxᵀe + g, enters the pair (e, v) as (−η, 1)."""
    return np.kron([[-eta], [1]], np.eye(J.model.d))


def momentum_map(J: Objective, eta: float, beta: float) -> Array:
    """The linear part of what a step with momentum does to the second moment of (e, v)."""
    d, into_pair = J.model.d, _into_pair(J, eta)
    kept, carried = np.diag([1] * d + [0] * d), beta * np.eye(d)
    return mean_kron(np.array([kept + into_pair @ np.c_[np.outer(x, x), carried] for x in J.X]))


def momentum_floor(J: Objective, eta: float, beta: float) -> float:
    """The stationary E‖w − ŵ‖² with momentum."""
    d, into_pair = J.model.d, _into_pair(J, eta)
    source = into_pair @ gradient_covariance(J, J.minimiser) @ into_pair.T
    moment = np.linalg.solve(np.eye(source.size) - momentum_map(J, eta, beta), source.ravel())
    return np.trace(moment.reshape(source.shape)[:d, :d])


def mean_square_errors(J: Objective, etas: ArrayLike, m: int = 1) -> Array:
    """E‖wₜ − ŵ‖² for t = 0, 1, 2..., from w₀ = 0 with the step sizes `etas` in turn."""
    n, d = J.X.shape
    # A last coordinate that stays at 1 makes the step linear: gᵢ = xᵢ(xᵢ, xᵢᵀŵ − yᵢ)ᵀ(e, 1).
    left, right = np.c_[J.X, np.zeros(n)], np.c_[J.X, J.X @ J.minimiser - J.y]
    drift, spread = _drift_and_spread(left[:, :, None] * right[:, None], m)
    start = np.append(-J.minimiser, 1)
    moments = [np.kron(start, start)]
    for eta in np.asarray(etas).tolist():
        moments.append(moments[-1] - eta * ((drift - eta * spread) @ moments[-1]))
    return np.array(moments) @ np.diag([1] * d + [0]).ravel()


def every_draw(n: int, count: int, order: str = "random") -> Array:
    """Each equally likely sequence of `count` rows out of n."""
    if order == "random":
        return np.indices([n] * count).reshape(count, -1).T
    return np.array(list(itertools.permutations(range(n), count)))


def on_rows(fit: Fit, J: Objective, rows: Array, eta: Any, steps: Any, **options: Any) -> Array:
    """The method, fed each sequence of `rows` in the order given."""
    return fit(J.X[rows], J.y[rows], eta, steps, order="cyclic", **options)


def batch_gradients(fit: Fit, J: Objective, w: Array, batches: Array) -> Array:
    """The gradient that the method follows from w on each batch, read off its step."""
    eta = 1 / reach(J)
    return (w - on_rows(fit, J, batches, eta, 1, batch_size=batches.shape[-1], start=w)) / eta


def drawn_gradients(fit: Fit, J: Objective, w: Array, rng: Rng, size: int, **options: Any) -> Array:
    """The gradients that the method follows from w when it draws the rows itself."""
    eta = 1 / reach(J)
    return (w - fit(J.X, J.y, eta, 1, rng=rng, start=np.tile(w, (size, 1)), **options)) / eta


def squared_errors(
    fit: Fit, J: Objective, eta: Any, steps: Any, rng: Rng, size: int, **options: Any
) -> Array:
    """‖wₜ − ŵ‖² for `size` independent runs, from zero unless a `start` is given."""
    starts = np.tile(options.pop("start", np.zeros(J.model.d)), (size, 1))
    errors = fit(J.X, J.y, eta, steps, rng=rng, start=starts, **options) - J.minimiser
    return np.vecdot(errors, errors)


def settled_errors(
    fit: Fit, J: Objective, eta: float, rng: Rng, size: int, **options: Any
) -> Array:
    """‖w − ŵ‖² once runs from ŵ have forgotten their start, to about one part in e⁶."""
    beta = options.get("momentum", 0.0)
    steps = 3 * (1 - beta) / (eta * curvatures(J.model)[-1]) + 6 / (1 - beta)
    return squared_errors(fit, J, eta, round(steps), rng, size, start=J.minimiser, **options)


def floor_claims(fit: Fit, J: Objective, eta: float, m: int, order: str = "random") -> Claims:
    """S attracts, one step on every possible batch preserves it, and long runs end at it."""
    (n, d), S = J.X.shape, floor_matrix(J, eta, m)

    def errors_after_a_step(errors: Array) -> Array:
        start = J.minimiser + errors[:, None]
        return on_rows(fit, J, every_draw(n, m), eta, 1, batch_size=m, start=start) - J.minimiser

    linear_part = errors_after_a_step(np.eye(d)) - errors_after_a_step(np.zeros((1, d)))
    growth = np.abs(np.linalg.eigvals(mean_kron(linear_part.swapaxes(0, 1)))).max()
    # These 2d points have mean zero and second moment S, and a step depends on nothing more.
    variances, axes = np.linalg.eigh(S)
    points = (axes * np.sqrt(d * np.abs(variances))).T
    moved = errors_after_a_step(np.vstack([points, -points])).reshape(-1, d)
    excess, first_order = np.trace(J.hessian @ S) / 2, eta * gradient_noise(J) / (4 * m)
    return {
        "the start is forgotten": Exact(growth, below=1),
        "S is stationary": Exact(moved.T @ moved / len(moved), equals=S),
        "excess loss, at least": Exact(excess, at_least=first_order),
        "excess loss, at most": Exact(excess * (1 - eta * reach(J) / 2), at_most=first_order),
        "long runs": Mean(
            lambda rng, size: settled_errors(fit, J, eta, rng, size, batch_size=m, order=order),
            equals=np.trace(S),
            within=RUN_MARGIN,
        ),
    }
