from theoremcheck.estimators import huber, lad, min_norm, quantile

from . import WrongEstimator, WrongFormula

mirrored = WrongEstimator("the quantile 1 − q", lambda X, y, q: quantile(X, y, 1 - q))
median = WrongEstimator("the median, whatever q", lambda X, y, q: lad(X, y))

MUTANTS = {
    "quantile.balance": [mirrored, median],
    "quantile.asymptotic": [
        mirrored,
        WrongEstimator("q + 0.01", lambda X, y, q: quantile(X, y, q + 0.01)),
        WrongFormula("f(ξ) is not squared", "density.ppf(q)) ** 2", "density.ppf(q))"),
    ],
    "huber.efficiency": [
        WrongEstimator("least squares", lambda X, y, t: min_norm(X, y)),
        WrongEstimator("half the threshold", lambda X, y, t: huber(X, y, t / 2)),
        WrongEstimator("a threshold 2% high", lambda X, y, t: huber(X, y, 1.02 * t)),
        WrongEstimator("a threshold 2% low", lambda X, y, t: huber(X, y, 0.98 * t)),
        WrongFormula("Eψ′ is not squared", "share_within(law, t) ** 2", "share_within(law, t)"),
    ],
}
