"""Feature scaling."""

import numpy as np
import scipy
from numpy.linalg import cond, matrix_rank
from numpy.typing import ArrayLike

from theoremcheck import Caveat, Claims, Exact, LeastSquares, Ridge, kinds, theorem
from theoremcheck.estimators import (
    gradient_descent,
    min_norm,
    scale_minmax,
    scale_robust,
    scale_zscore,
)
from theoremcheck.models import Assumption, LinearModel, any_model
from theoremcheck.typing import Array, Fit, Rng

from ._scenarios import deficient, economy, plant, smallest, tall, wide


def with_ones(X: Array) -> Array:
    return np.insert(X, 0, 1.0, axis=1)


def off_centre(model: LinearModel) -> LinearModel:
    """Five multiples of each row, all shifted: skewed columns, no mixture of which is constant."""
    rows = np.concatenate([c * model.X for c in (-2.0, -0.5, 0.2, 0.9, 1.4)])
    return model.but(X=rows + model.sigma[0] * np.cos(np.arange(model.d)))


# Features alone, without a column of ones.
FEATURES = {
    "tall": tall,
    "Longley": LinearModel(economy.X[:, 1:] + 3, economy.weights[1:]),
    "stack loss": LinearModel(plant.X[:, 1:] * [9, 3, 5] + [60, 21, 86], plant.weights[1:]),
    "any design": any_model("full column", log_condition=2, log_scale=1).map(off_centre),
}
# The second half of a rising series lies outside the range of the first.
NEW_DATA = {"new data": {"model": LinearModel([[1], [2], [4], [7]], [1]), "training_rows": 2}}

independent_of_ones = Assumption(
    "[1 X] has full column rank", lambda model: matrix_rank(with_ones(model.X)) > model.d
)
training_data = Assumption(
    "the rows scaled are the training rows", lambda training_rows: training_rows is None
)
varying_columns = Assumption("no column is constant", lambda model: np.ptp(model.X, axis=0).all())


@theorem(
    "scale.predict",
    [
        r"\tilde x = D(x - a), \quad D \text{ diagonal and invertible}",
        r"\tilde b + \tilde x^\top \tilde w = \hat b + x^\top \hat w \quad \text{for every } x",
    ],
    about=LeastSquares,
    assuming=[
        independent_of_ones,
        Assumption("the fit has an intercept", lambda intercept: intercept),
    ],
    scenarios=FEATURES,
    fails_when={
        "more columns than rows": wide,
        "no intercept": {"model": LinearModel([[1], [2], [3]], [1]), "intercept": False},
    },
    caveats=[
        Caveat(
            "Rescaling the features does not change the predictions.",
            "At new points that needs independent columns. Otherwise many weights fit equally "
            "well, and the units decide which is the shortest.",
            shown_by="more columns than rows",
        ),
        Caveat(
            "Centring the features is harmless.",
            "Only if an intercept can absorb the shift. Without one, centring moves the point "
            "that the fit must pass through.",
            shown_by="no intercept",
        ),
    ],
    names=("scale invariance of least squares", "affine equivariance"),
)
def predictions_eq_of_scale_columns(
    fit: Fit, model: LinearModel, rng: Rng, intercept: bool = True
) -> Claims:
    """Least squares predicts the same in any units, and with an intercept from any origin.

    New points must go through the map that was fitted to the training data.
    """
    X, y = model.X, model.labels(rng, 16)
    new = X.mean(axis=0) + X.std(axis=0) * rng.normal(size=(8, model.d))
    solve = fit if model.rank == model.d else min_norm

    def predict(train: Array, test: Array) -> Array:
        if intercept:
            train, test = with_ones(train), with_ones(test)
        return solve(train, y) @ test.T

    units, raw = np.geomspace(0.2, 10, model.d), predict(X, new)
    scalers = {"z-scores": scale_zscore, "min-max": scale_minmax, "robust": scale_robust}
    train, test = (with_ones(X), with_ones(new)) if intercept else (X, new)
    return {
        "raw units": Exact(raw, equals=y @ (test @ np.linalg.pinv(train)).T),
        "new units": Exact(predict(X * units, new * units), equals=raw),
    } | {
        name: Exact(predict(scale(X), scale(X, new)), equals=raw) for name, scale in scalers.items()
    }


@theorem(
    "scale.ridge",
    [
        r"D\,\hat w_\lambda(XD) = (G + n\lambda D^{-2})^{-1} X^\top y,"
        r" \quad D \text{ diagonal and invertible}",
        r"D\,\hat w_\lambda(XD) = \hat w_\lambda(X) \iff (D^2 - I)\,\hat w_\lambda(X) = 0",
    ],
    about=Ridge,
    assuming=[Assumption("λ > 0", lambda lam: lam > 0)],
    scenarios={
        "tall": tall,
        "wide": wide,
        "rank deficient": deficient,
        "Longley": economy,
        "a change of sign": {"model": smallest, "D": [1.0, -1.0]},
    },
    fails_when={"no penalty": {"model": smallest, "lam": 0.0}},
    caveats=[
        Caveat(
            "Scaling the features matters to the optimiser, but not to the model.",
            "With a penalty it changes the model. A column multiplied by 10 needs a tenth of the "
            "weight, and so pays a hundredth of the penalty.",
            shown_by="tall",
        )
    ],
    names=("ridge is not scale invariant", "standardising before ridge"),
)
def ridge_predictions_ne_of_scale_columns(
    fit: Fit, model: LinearModel, rng: Rng, lam: float = 0.3, D: ArrayLike | None = None
) -> Claims:
    """Ridge depends on the units: scaling a column by c divides its penalty by c².

    So in general the fit changes, though a change of sign leaves it alone. A change of units common
    to all the columns can be undone, by multiplying λ by c².
    """
    X, y = model.X, model.labels(rng, 16)
    units = np.geomspace(0.2, 10, model.d) if D is None else np.asarray(D)

    def weights(D: Array | float, penalty: float) -> Array:
        """Fitted in the new units, and converted back."""
        return D * (fit(X * D, y, penalty) if penalty else min_norm(X * D, y))

    scaled, raw = weights(units, lam), weights(1.0, lam)
    reweighted = np.linalg.solve(model.gram + model.n * lam * np.diag(units**-2), X.T @ y.T).T
    changes = np.any((units**2 - 1) * raw)
    return {
        "whether the fit changes": Exact(scaled, differs_from=raw)
        if changes
        else Exact(scaled, equals=raw),
        "the fit of another penalty": Exact(scaled, equals=reweighted),
        "a common factor": Exact(weights(3.0, 3.0**2 * lam), equals=raw),
    }


@theorem(
    "scale.kappa",
    [
        r"\kappa(H) \ge (s_{\max} / s_{\min})^2 \quad \text{before scaling}",
        r"\kappa(H) = 1 \quad \text{for uncorrelated z-scores}",
    ],
    about=kinds.StandardScaler,
    assuming=[
        Assumption("the features are uncorrelated, for the second line", lambda rho: rho == 0)
    ],
    scenarios={"spreads 1 and 300": [1, 300], "four features": [0.02, 5, 0.7, 12]},
    fails_when={"a correlation of 0.99": {"spreads": [1, 300], "rho": 0.99}},
    caveats=[
        Caveat(
            "Standardising the features brings the condition number close to 1.",
            "It removes the part due to units, and leaves the part due to correlation. Two "
            "z-scores of correlation ρ have κ(H) = (1 + |ρ|)/(1 − |ρ|), which is 199 at ρ = 0.99.",
            shown_by="a correlation of 0.99",
        )
    ],
    names=("feature scaling and the condition number", "diagonal preconditioning"),
)
def condition_zscore_eq_one_of_uncorrelated(
    scale: Fit, spreads: ArrayLike, rng: Rng, rho: float = 0.0
) -> Claims:
    """Unequal scales ruin the condition number, and z-scores remove that cause.

    Here sⱼ is the standard deviation of feature j, and X also holds a column of ones. With H = I,
    gradient descent is done in one step.
    """
    s, n = np.asarray(spreads), 20
    # Cosines of different frequencies are centred and uncorrelated, with variance ½.
    waves = np.sqrt(2) * np.cos(np.pi * np.outer(np.arange(n) + 0.5, 1 + np.arange(len(s))) / n)
    waves[:, 1] = rho * waves[:, 0] + np.sqrt(1 - rho**2) * waves[:, 1]
    features, y = s * (waves + 0.5), rng.normal(size=n)
    raw, Z = with_ones(features), with_ones(scale(features))
    return {
        "raw": Exact(cond(raw) ** 2, at_least=(s.max() / s.min()) ** 2),
        "units and means are gone": Exact(Z[:, 1:], equals=waves, scale=1),
        "z-scores": Exact(cond(Z) ** 2, equals=1),
        "one step of descent": Exact(gradient_descent(Z, y, 1.0, 1), equals=min_norm(Z, y)),
    }


@theorem(
    "scale.zscore",
    r"z = \frac{x - \bar x}{s}, \quad \bar z = 0, \quad \frac{1}{n} \sum_i z_i^2 = 1",
    about=kinds.StandardScaler,
    assuming=[training_data, varying_columns],
    scenarios=FEATURES,
    fails_when=NEW_DATA,
    names=("z-score", "standardisation", "StandardScaler"),
)
def zscore_moments_eq(scale: Fit, model: LinearModel, training_rows: int | None = None) -> Claims:
    """Z-scores have mean 0 and variance 1, and keep the shape of the data.

    The map is affine, so skewness and outliers survive it. It makes nothing Gaussian.
    """
    X, train = model.X, model.X[:training_rows]
    z = scale(train, X)
    return {
        "mean": Exact(z.mean(axis=0), equals=0, scale=1),
        "variance": Exact(np.mean(z**2, axis=0), equals=1),
        "skewness": Exact(np.mean(z**3, axis=0), equals=scipy.stats.skew(X), scale=1),
        "one map for any rows": Exact(scale(train, X[:2]), equals=z[:2], scale=1),
    }


@theorem(
    "scale.minmax",
    r"z = \frac{x - \min x}{\max x - \min x}, \quad \min z = 0, \quad \max z = 1",
    about=kinds.MinMaxScaler,
    assuming=[training_data, varying_columns],
    scenarios=FEATURES,
    fails_when=NEW_DATA,
    names=("min-max normalisation", "MinMaxScaler"),
)
def minmax_range_eq(scale: Fit, model: LinearModel, training_rows: int | None = None) -> Claims:
    """Min-max scaling fills [0, 1] exactly, and the two extremes alone decide it.

    So the result is never centred, and one outlier squeezes all the other values together.
    """
    X, train = model.X, model.X[:training_rows]
    z, extremes = scale(train, X), np.sort(train, axis=0)[[0, -1]]
    return {
        "formula": Exact(z, equals=(X - extremes[0]) / (extremes[1] - extremes[0]), scale=1),
        "least": Exact(z.min(axis=0), equals=0, scale=1),
        "greatest": Exact(z.max(axis=0), equals=1),
        "set by the extremes": Exact(scale(extremes, X), equals=z),
    }


@theorem(
    "scale.robust",
    [
        r"z = \frac{x - \operatorname{median} x}{\operatorname{IQR} x}",
        r"\text{raising the } k \text{ largest values changes no other } z",
    ],
    about=kinds.RobustScaler,
    assuming=[
        Assumption("IQR > 0", lambda model: np.ptp(np.quantile(model.X, [0.25, 0.75], 0), 0).all()),
        Assumption("k < n/4", lambda model, outliers: 4 * (outliers or 0) < model.n),
        Assumption(
            "the p-quantile is interpolated at rank 1 + (n − 1)p, as in NumPy",
            lambda method: method == "linear",
        ),
    ],
    scenarios=FEATURES,
    fails_when={
        "a third are outliers": {"model": tall, "outliers": 4},
        "quartiles at rank (n + 1)p": {
            "model": LinearModel([[1], [2], [3], [4], [5]], [1]),
            "method": "weibull",
        },
    },
    names=("robust scaling", "RobustScaler"),
)
def robust_scale_eq_of_few_outliers(
    scale: Fit, model: LinearModel, rng: Rng, outliers: int | None = None, method: str = "linear"
) -> Claims:
    """Scaling by the median and the interquartile range ignores how far out a few outliers lie.

    The outliers themselves stay outliers. They just no longer set the scale for everything else.
    How many are ignored depends a little on the rule for quartiles.
    """
    X, k = rng.permutation(model.X), outliers or (model.n - 1) // 4
    kept = X.argsort(axis=0).argsort(axis=0) < model.n - k

    def formula(values: Array) -> Array:
        spread = scipy.stats.iqr(values, axis=0, interpolation=method)
        return (values - np.median(values, axis=0)) / spread

    scaled = scale if method == "linear" else formula
    z, corrupted = scaled(X), scaled(np.where(kept, X, 1e6))
    return {
        "formula": Exact(z, equals=formula(X), scale=1),
        "the other values": Exact(corrupted[kept], equals=z[kept], scale=1),
    }
