import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import SGDRegressor

from theoremcheck.estimators import gradient_descent, sgd
from theoremcheck.models import design

X, y = design(7, 3, [4.0, 2.5, 1.5]), np.cos(np.arange(7))


@pytest.mark.parametrize(
    ("name", "step_size"),
    [("constant", 0.05), ("invscaling", lambda t: 0.05 / (t + 1) ** 0.25)],
)
def test_matches_scikit_learn(name, step_size):
    theirs = SGDRegressor(
        penalty=None,
        fit_intercept=False,
        shuffle=False,
        learning_rate=name,
        eta0=0.05,
        max_iter=4,
        tol=None,
    ).fit(X, y, coef_init=np.ones(3))
    assert_allclose(sgd(X, y, step_size, 4 * 7, order="cyclic", start=np.ones(3)), theirs.coef_)


@pytest.mark.parametrize("order", ["cyclic", "shuffled"])
def test_a_full_batch_is_gradient_descent(order):
    path = sgd(X, y, 0.3, range(9), rng=np.random.default_rng(0), order=order, batch_size=7)
    assert_allclose(path, gradient_descent(X, y, 0.3, range(9)))


def test_momentum_by_hand():
    # The gradients are −2, −1.5 and −0.875, and the velocities −2, −2.5 and −2.125.
    path = sgd([[1.0]], [2.0], 0.25, range(4), order="cyclic", momentum=0.5)
    assert_allclose(path[:, 0], [0, 0.5, 1.125, 1.65625])


def test_the_last_batch_of_a_pass_is_the_mean_of_the_rows_left():
    before, last = sgd(X, y, 0.1, [1, 2], order="cyclic", batch_size=5)
    assert_allclose(last, gradient_descent(X[5:], y[5:], 0.1, 1, start=before))


def test_batches_match_single_fits():
    rng = np.random.default_rng(0)
    Xs, ys, starts = (rng.normal(size=shape) for shape in [(3, 1, 6, 2), (4, 6), (3, 4, 2)])
    options = {"order": "cyclic", "batch_size": 4, "momentum": 0.5}
    batch = sgd(Xs, ys, 0.1, [2, 9], start=starts, **options)
    for i, j in np.ndindex(3, 4):
        one = sgd(Xs[i, 0], ys[j], 0.1, [2, 9], start=starts[i, j], **options)
        assert_allclose(batch[i, j], one)


@pytest.mark.parametrize("order", ["random", "shuffled"])
def test_chains_differ_and_repeat_with_the_seed(order):
    first, second = (
        sgd(X, y, 0.1, 40, rng=np.random.default_rng(1), order=order, start=np.zeros((8, 3)))
        for _ in range(2)
    )
    assert_array_equal(first, second)
    assert len(np.unique(first, axis=0)) == 8


def test_each_shuffled_pass_has_its_own_order():
    # On the identity design an update moves the weight of the row that it reads, and no other.
    rng = np.random.default_rng(0)
    path = sgd(np.eye(20), np.ones(20), 0.5, range(41), rng=rng, order="shuffled")
    passes = np.diff(path, axis=0).argmax(axis=1).reshape(2, 20)
    assert_array_equal(np.sort(passes), [range(20)] * 2)
    assert not np.array_equal(*passes)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"order": "sorted"}, "order is 'sorted'"),
        ({"order": "random"}, "rng is None"),
        ({"order": "shuffled", "rng": 3}, "rng is 3"),
        ({"batch_size": 0}, "batch_size is 0"),
        ({"batch_size": 2.5}, "batch_size is 2.5"),
        ({"momentum": 1}, "momentum is 1"),
        ({"step_size": lambda t: 0.25 - t / 4}, "step_size is 0.0"),
        ({"step_size": 50, "steps": 1000}, "Lower step_size"),
    ],
)
def test_errors(options, message):
    with pytest.raises(ValueError, match=message):
        sgd(X, y, **{"step_size": 0.1, "steps": 5, "order": "cyclic", **options})
