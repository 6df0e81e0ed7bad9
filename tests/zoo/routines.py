"""Descent, SGD, truncation, PCA and scalers, as students write them: sound, and subtly wrong."""

from functools import partial

import numpy as np

from theoremcheck import kinds

SOUND, FAULTY = [], []


def sound(kind, **options):
    return lambda f: SOUND.append(kind(f, **options)) or f


def faults(kind, causes, **options):
    """By name, a function and a part of the cause that is right for it, or None."""
    FAULTY.extend((kind(f, name=name, **options), cause) for name, (f, cause) in causes.items())


@sound(kinds.GradientDescent, loss="mean")
def descent(X, y, step_size, steps):
    w = np.zeros(X.shape[1])
    for _ in range(steps):
        w -= step_size * 2 * X.T @ (X @ w - y) / len(y)
    return w


@sound(kinds.GradientDescent, loss="sum")
def descent_by_a_matrix_power(X, y, step_size, steps):
    step = np.eye(X.shape[1] + 1)
    step[:-1] -= 2 * step_size * X.T @ np.column_stack([X, -1.0 * y])
    return np.linalg.matrix_power(step, steps)[:-1, -1]


def varied_descent(X, y, step_size, steps, start=0.0, change=lambda g: g, until=0):
    w = np.full(X.shape[1], start)
    for _ in range(steps):
        gradient = 2 * X.T @ (X @ w - y) / len(y)
        if np.linalg.norm(gradient) < until:
            break
        w -= step_size * change(gradient)
    return w


def descent_in_turn(X, y, step_size, steps):
    w = np.zeros(X.shape[1])
    for j in steps * list(range(len(w))):
        w[j] -= step_size * 2 * X[:, j] @ (X @ w - y) / len(y)
    return w


faults(
    kinds.GradientDescent,
    {
        "half_the_gradient": (lambda X, y, s, t: descent(X, y, s / 2, t), '"half-mean", not'),
        "a_longer_step": (lambda X, y, s, t: descent(X, y, 1.001 * s, t), "step by 1.001"),
        "over_n_less_one": (
            lambda X, y, s, t: descent(X, y, s * len(y) / max(len(y) - 1, 1), t),
            "n/(n − 1)",
        ),
        "a_step_short": (lambda X, y, s, t: descent(X, y, s, t - 1), "one step too few"),
        "a_small_start": (partial(varied_descent, start=0.01), "not zero"),
        "clipped": (partial(varied_descent, change=lambda g: g.clip(-100, 100)), "gradient at 100"),
        "stops_when_still": (partial(varied_descent, until=1e-6), "stopping rule"),
        "descent_in_turn": (descent_in_turn, "in turn"),
    },
    loss="mean",
)


@sound(kinds.SGD, loss="mean")
def sgd(X, y, step_size, steps, batch_size):
    w = np.zeros(X.shape[1])
    for _ in range(steps):
        rows = np.random.randint(len(y), size=batch_size)  # noqa: NPY002
        errors = X[rows] @ w - y[rows]
        w -= step_size * 2 * X[rows].T @ errors / batch_size
    return w


def on_batches(X, y, step_size, batches, divisor=len):
    w = np.zeros(X.shape[1])
    for rows in batches:
        w -= step_size * sum(X[i] * (X[i] @ w - y[i]) for i in rows) / divisor(rows)
    return w


def cut(order, size):
    return [order[first : first + size] for first in range(0, len(order), size)]


@sound(kinds.SGD, loss="half-mean", order="shuffled")
def sgd_in_passes(X, y, step_size, passes, size, rng, divisor=len):
    batches = [rows for _ in range(passes) for rows in cut(rng.permutation(len(y)), size)]
    return on_batches(X, y, step_size, batches, divisor)


@sound(kinds.SGD, loss="half-mean", order="cyclic", momentum=True)
def sgd_with_momentum(X, y, step_size, steps, size, beta):
    w = velocity = np.zeros(X.shape[1])
    for t in range(steps):
        rows = (t * size + np.arange(size)) % len(y)
        velocity = beta * velocity + X[rows].T @ (X[rows] @ w - y[rows]) / size
        w = w - step_size * velocity
    return w


def drawing(rows):
    return lambda X, y, s, t, m, rng: on_batches(X, y, s, [rows(rng, len(y), m) for _ in range(t)])


faults(
    kinds.SGD,
    {
        "never_the_last_row": (
            drawing(lambda rng, n, m: rng.integers(max(n - 1, 1), size=m)),
            "last row",
        ),
        "one_row_repeated": (drawing(lambda rng, n, m: [rng.integers(n)] * m), "copies of one row"),
        "distinct_rows": (drawing(lambda rng, n, m: rng.permutation(n)[:m]), "without replacement"),
        "twice_the_gradient": (sgd, '"mean", not "half-mean"'),
    },
    loss="half-mean",
)
faults(
    kinds.SGD,
    {
        "one_shuffle": (
            lambda X, y, s, t, m, rng: on_batches(X, y, s, t * cut(rng.permutation(len(y)), m)),
            "shuffles once",
        ),
        "short_batch_over_the_full_size": (
            lambda X, y, s, t, m, rng: sgd_in_passes(X, y, s, t, m, rng, lambda rows: m),
            "full batch size",
        ),
    },
    loss="half-mean",
    order="shuffled",
)


@sound(kinds.TruncatedSVD)
def truncated(X, y, rank):
    U, sigma, Vt = np.linalg.svd(X, full_matrices=False)
    rank = min(rank, np.linalg.matrix_rank(X))
    return Vt[:rank].T @ (U[:, :rank].T @ y / sigma[:rank])


@sound(kinds.TruncatedSVD)
def truncated_by_eigenvectors(X, y, rank):
    squares, V = np.linalg.eigh(1.0 * X.T @ X)
    kept = np.flatnonzero(squares > 1e-11 * squares[-1])[-rank:]
    return V[:, kept] @ (y @ X @ V[:, kept] / squares[kept])


def truncated_blindly(X, y, rank):
    U, sigma, Vt = np.linalg.svd(X, full_matrices=False)
    return Vt[:rank].T @ (U[:, :rank].T @ y / (sigma[:rank] + 1e-300))


faults(
    kinds.TruncatedSVD,
    {
        "one_direction_more": (lambda X, y, k: truncated(X, y, k + 1), "one direction too many"),
        "centres_first": (lambda X, y, k: truncated(X - X.mean(axis=0), y, k), "centres X"),
        "first_columns": (
            lambda X, y, k: np.linalg.lstsq(X * (np.arange(X.shape[1]) < k), y)[0],
            "first columns",
        ),
        "truncated_blindly": (truncated_blindly, "zero but for rounding"),
    },
)


@sound(kinds.PCA)
def pca(X, k):
    return np.linalg.svd(X - X.mean(axis=0), full_matrices=False).Vh[:k]


@sound(kinds.PCA)
class ByCovariance:
    ddof = 1

    def __init__(self, n_components=2):
        self.n_components = n_components

    def fit(self, X):
        variances, V = np.linalg.eigh(np.atleast_2d(np.cov(X.T, ddof=self.ddof)))
        self.mean_, self.components_ = X.mean(axis=0), V.T[::-1][: self.n_components]
        self.explained_variance_ = variances[::-1][: self.n_components]

    def transform(self, X):
        return (X - self.mean_) @ self.components_.T


@sound(kinds.PCA)
def pca_by_power_iteration(X, k):
    rest, found = X - X.mean(axis=0), []
    for j in range(k):
        scatter, v = rest.T @ rest, np.cos(1 + (j + 1) * np.arange(X.shape[1]))
        for _ in range(5000):
            old, v = v, scatter @ v / np.linalg.norm(scatter @ v)
            if np.linalg.norm(v - old) < 1e-8:
                break
        found.append(v)
        rest = rest - np.outer(rest @ v, v)
    return np.array(found)


class VariancesOverN(ByCovariance):
    ddof = 0


class UncentredScores(ByCovariance):
    def transform(self, X):
        return X @ self.components_.T


class CentresNewRows(ByCovariance):
    def transform(self, X):
        return (X - X.mean(axis=0)) @ self.components_.T


class ForgetsTheMean(ByCovariance):
    def inverse_transform(self, Z):
        return Z @ self.components_


class FitsOnce(ByCovariance):
    def fit(self, X):
        if not hasattr(self, "mean_"):
            super().fit(X)


class UncentredFitTransform(ByCovariance):
    def fit_transform(self, X):
        self.fit(X)
        return X @ self.components_.T


@sound(kinds.PCA)
def pca_by_numpys_covariance(X, k):
    return np.linalg.eigh(np.cov(X, rowvar=False))[1].T[::-1][:k]


faults(
    kinds.PCA,
    {
        "CentresNewRows": (CentresNewRows, "their own mean"),
        "ForgetsTheMean": (ForgetsTheMean, "add the mean back"),
        "FitsOnce": (FitsOnce, "second fit is ignored"),
        "UncentredFitTransform": (UncentredFitTransform, "does not centre the rows"),
        "rows_for_columns": (
            lambda X, k: np.linalg.eigh(np.cov(X.T))[1][:, ::-1][:k],
            "from rows",
        ),
        "uncentred": (lambda X, k: np.linalg.svd(X, full_matrices=False).Vh[:k], "does not centre"),
        "of_correlations": (lambda X, k: pca(X / (X.std(axis=0) + 1e-300), k), "standardises"),
        "unsorted_eig": (
            lambda X, k: np.linalg.eig(np.atleast_2d(np.cov(X.T)))[1].T[:k].real,
            "not in order",
        ),
        "VariancesOverN": (VariancesOverN, "divides by n, not n − 1"),
        "UncentredScores": (UncentredScores, "does not centre the rows"),
    },
)


def scaler(centre, spread):
    def scale(X, new):
        size = spread(1.0 * X)
        return (new - centre(1.0 * X)) / np.where(size == 0, 1, size)

    return scale


def as_class(centre, spread):
    class Scaler:
        def fit(self, X):
            columns = np.asarray(X, dtype=float).T
            self.centre_ = np.array([centre(each) for each in columns])
            self.scale_ = np.array([spread(each) or 1 for each in columns])

        def transform(self, X):
            return (X - self.centre_) / self.scale_

        def inverse_transform(self, Z):
            return Z * self.scale_ + self.centre_

    return Scaler


def of_columns(f, **options):
    return partial(f, axis=0, **options)


def iqr(X, method="linear"):
    return np.subtract(*np.percentile(X, [75, 25], axis=0, method=method))


mean, std, least, span, median = map(of_columns, (np.mean, np.std, np.min, np.ptp, np.median))
SCALERS = {
    kinds.StandardScaler: (mean, std),
    kinds.MinMaxScaler: (least, span),
    kinds.RobustScaler: (median, iqr),
}
for kind, (centre, spread) in SCALERS.items():
    right = scaler(centre, spread)
    SOUND.append(kind(right, name=f"{kind.__name__} as a function"))
    SOUND.append(kind(as_class(centre, spread), name=f"{kind.__name__} as a class"))
    causes = {
        "refits": (lambda X, new, f=right: f(new, new), "from the new rows"),
        "leaks": (lambda X, new, f=right: f(np.vstack([X, new]), new), "rows together"),
    }
    faults(kind, {f"{kind.__name__} {name}": each for name, each in causes.items()})
faults(
    kinds.StandardScaler,
    {
        "over_n_less_1": (scaler(mean, of_columns(np.std, ddof=1)), "ddof=1"),
        "one_pass_variance": (
            scaler(mean, lambda X: np.abs(mean(X**2) - mean(X) ** 2) ** 0.5),
            "mean square less the squared mean",
        ),
    },
)
faults(
    kinds.MinMaxScaler,
    {
        "clips": (lambda X, new: scaler(least, span)(X, new).clip(0, 1), "clips"),
        "over_the_largest": (scaler(least, of_columns(np.max)), "largest value"),
    },
)
faults(
    kinds.RobustScaler,
    {
        "about_the_mean": (scaler(mean, iqr), "subtracts the mean"),
        "other_quartiles": (scaler(median, partial(iqr, method="weibull")), "'weibull'"),
    },
)
