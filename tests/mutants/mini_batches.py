from theoremcheck.estimators import sgd

from . import WrongEstimator
from ._descent import altered, uphill

sums_the_batch = WrongEstimator(
    "sums the batch",
    lambda X, y, eta, t, **options: sgd(X, y, eta * options["batch_size"], t, **options),
)


def _repeats_one_row(X, y, *arguments, batch_size, **options):
    return sgd(X, y, *arguments, batch_size=1 if "rng" in options else batch_size, **options)


def _drops_the_last_batch(X, y, step_size, steps, *, batch_size, **options):
    rows = slice(max(len(y) - batch_size, batch_size))
    return sgd(X[rows], y[rows], step_size, steps, batch_size=batch_size, **options)


MUTANTS = {
    "batch.variance": [WrongEstimator("draws one row m times", _repeats_one_row), sums_the_batch],
    "batch.floor": [sums_the_batch],
    "batch.epoch": [
        WrongEstimator("drops the last batch", _drops_the_last_batch),
        altered("ignores the batch size", sgd, batch_size=lambda m: 1),
        uphill,
    ],
    "batch.equal_compute": [sums_the_batch],
}
