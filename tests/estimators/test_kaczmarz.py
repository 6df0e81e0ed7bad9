import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import lstsq

from theoremcheck.estimators import kaczmarz


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("shape", [(12, 3), (3, 12)])
def test_reaches_the_solution_nearest_the_start(rng, shape):
    X, (w, start) = rng.normal(size=shape), rng.normal(size=(2, shape[1]))
    nearest = start + lstsq(X, X @ (w - start))[0]
    assert_allclose(kaczmarz(X, X @ w, 1000, rng=rng, start=start), nearest)


def test_each_problem_of_a_batch_is_solved(rng):
    Xs, w = rng.normal(size=(2, 1, 12, 3)), rng.normal(size=(2, 4, 3))
    assert_allclose(kaczmarz(Xs, (Xs @ w[..., None])[..., 0], 1000, rng=rng), w)


def test_rows_are_drawn_by_squared_length_and_apart_for_each_problem(rng):
    X, draws = np.diag([0.0, 1.0, 0.0, 2.0, 0.0]), 10_000
    drawn = kaczmarz(X, np.ones((draws, 5)), 1, rng=rng) != 0
    assert_allclose(drawn.mean(axis=0), [0, 0.2, 0, 0.8, 0], atol=6 * 0.4 / draws**0.5)


def test_leaves_the_start_alone(rng):
    start = np.zeros(2)
    kaczmarz(np.eye(2), [1, 1], 3, rng=rng, start=start)
    assert not start.any()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"steps": -1}, "steps is -1"),
        ({"start": [1, 2, 3]}, r"start has shape \(3,\)"),
        ({"X": np.zeros((2, 2))}, "X is zero"),
    ],
)
def test_refusals(rng, change, message):
    with pytest.raises(ValueError, match=message):
        kaczmarz(**{"X": np.eye(2), "y": [1, 1], "steps": 1, "rng": rng, **change})
