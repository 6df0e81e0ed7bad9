import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import lstsq

from theoremcheck.estimators import gradient_descent
from theoremcheck.models import design

X, y = np.array([[1.0, 0], [1, 1], [1, 2], [1, 3]]), np.array([1.0, 3, 4, 8])


def test_first_step_by_hand():
    assert_allclose(gradient_descent(X, y, 0.1, 1), [0.4, 0.875])


@pytest.mark.parametrize("shape", [(9, 3), (3, 3), (3, 7)])
def test_limit_is_scipys_solution(shape):
    X, y = design(*shape, [3.0, 2.0, 1.5]), np.cos(np.arange(shape[0]))
    assert_allclose(gradient_descent(X, y, shape[0] / 9, 200), lstsq(X, y)[0], atol=1e-12)


def test_trajectory_holds_each_count_in_the_order_given():
    counts = [7, 0, 3, 3]
    singles = [gradient_descent(X, y, 0.1, t, start=[1, -1]) for t in counts]
    assert_array_equal(gradient_descent(X, y, 0.1, counts, start=[1, -1]), singles)
    assert_array_equal(singles[1], [1, -1])


@pytest.mark.parametrize("tolerance", [0.0, 0.2])
def test_batches_match_single_fits(tolerance):
    rng = np.random.default_rng(0)
    Xs, ys, starts = (rng.normal(size=shape) for shape in [(3, 1, 6, 2), (4, 6), (3, 4, 2)])
    batch = gradient_descent(Xs, ys, 0.2, [2, 30], start=starts, tolerance=tolerance)
    for i, j in np.ndindex(3, 4):
        one = gradient_descent(
            Xs[i, 0], ys[j], 0.2, [2, 30], start=starts[i, j], tolerance=tolerance
        )
        assert_allclose(batch[i, j], one)


def test_tolerance_stops_at_the_first_small_gradient():
    path = gradient_descent(X, y, 0.1, range(300))
    first = np.argmax(np.linalg.norm((path @ X.T - y) @ X / 4, axis=1) <= 0.01)
    assert first > 0
    assert_array_equal(gradient_descent(X, y, 0.1, 10**9, tolerance=0.01), path[first])


def test_result_does_not_share_memory_with_the_start():
    start = np.ones(2)
    assert not np.shares_memory(gradient_descent(X, y, 0.1, 0, start=start), start)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"step_size": 0}, "step_size is 0"),
        ({"step_size": [0.1, 0.2]}, "one positive number"),
        ({"steps": -1}, "steps is -1"),
        ({"steps": 2.5}, "steps is 2.5"),
        ({"steps": []}, "steps is"),
        ({"start": [0, 0, 0]}, "Pass 2 weights"),
        ({"tolerance": -1}, "tolerance is -1"),
        ({"step_size": 5, "steps": 1000}, "Lower step_size"),
    ],
)
def test_errors(options, message):
    with pytest.raises(ValueError, match=message):
        gradient_descent(X, y, **{"step_size": 0.1, "steps": 5, **options})
