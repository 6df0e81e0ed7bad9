import numpy as np
import pytest
import scipy.linalg
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression

from theoremcheck.estimators import min_norm, solve_normal_equations, solve_qr, solve_svd
from theoremcheck.models import design

every_solver = pytest.mark.parametrize(
    "solver", [solve_normal_equations, solve_qr, solve_svd, min_norm]
)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def data(rng):
    return rng.normal(size=(15, 4)), rng.normal(size=15)


@every_solver
def test_agrees_with_the_libraries(solver, data):
    X, y = data
    w = solver(X, y)
    assert_allclose(w, scipy.linalg.lstsq(X, y)[0])
    assert_allclose(w, sm.OLS(y, X).fit().params)
    assert_allclose(w, LinearRegression(fit_intercept=False).fit(X, y).coef_)


@every_solver
def test_weights_agree_with_the_libraries(solver, data, rng):
    X, y = data
    weights = rng.uniform(0.1, 3, 15)
    w = solver(X, y, sample_weight=weights)
    assert_allclose(w, sm.WLS(y, X, weights=weights).fit().params)
    assert_allclose(w, LinearRegression(fit_intercept=False).fit(X, y, weights).coef_)


@every_solver
def test_integer_weights_repeat_and_drop_rows(solver, data):
    X, y = data
    counts = np.arange(15) % 3
    repeated = solver(X.repeat(counts, axis=0), y.repeat(counts))
    assert_allclose(solver(X, y, sample_weight=counts), repeated)


@every_solver
@pytest.mark.parametrize("weights", [None, np.linspace(0.5, 2, 9)], ids=["plain", "weighted"])
@pytest.mark.parametrize(
    ("designs", "labels"), [((), (5,)), ((), (2, 3)), ((5,), ()), ((5,), (5,)), ((2, 1), (3,))]
)
def test_batches_equal_single_fits(solver, weights, designs, labels, rng):
    X, y = rng.normal(size=(*designs, 9, 3)), rng.normal(size=(*labels, 9))
    one_by_one = np.vectorize(
        lambda X, y: solver(X, y, sample_weight=weights), signature="(n,d),(n)->(d)"
    )
    assert_allclose(solver(X, y, sample_weight=weights), one_by_one(X, y), strict=True)


@every_solver
def test_takes_lists_of_integers(solver):
    assert_allclose(solver([[1, 0], [1, 1], [1, 2], [1, 3]], [1, 3, 4, 8]), [0.7, 2.2])


@every_solver
def test_leaves_its_input_alone(solver, data):
    X, y = (each.copy() for each in data)
    solver(X, y)
    solver(X, y, sample_weight=np.full(15, 2.0))
    assert (data[0] == X).all()
    assert (data[1] == y).all()


@every_solver
def test_a_changed_design_is_factorised_again(solver, data):
    X, y = data
    before = solver(X, y)
    X *= 2
    assert_allclose(solver(X, y), before / 2)


@every_solver
def test_read_only_designs_keep_their_own_factors(solver, rng):
    for _ in range(20):  # A new design often takes the address of the last.
        X, y = rng.normal(size=(9, 3)), rng.normal(size=(2, 9))
        X.flags.writeable = False
        assert_allclose([solver(X, each) for each in y], scipy.linalg.lstsq(X, y.T)[0].T)


@pytest.mark.parametrize(("n", "d", "rank"), [(4, 9, 4), (9, 4, 2), (4, 9, 2), (2, 2, 1)])
@pytest.mark.parametrize("unit", [1e-12, 1.0, 1e12])
def test_min_norm_is_the_pseudoinverse_in_any_units(n, d, rank, unit, rng):
    X, y = unit * design(n, d, np.linspace(3, 1, rank)), rng.normal(size=n)
    assert_allclose(min_norm(X, y), scipy.linalg.pinv(X, rtol=1e-10) @ y)


def test_min_norm_sets_a_cutoff_for_each_design_of_a_stack(data):
    X, y = data
    small, large = min_norm([1e-20 * X, X], y)
    assert_allclose(1e-20 * small, large)


def test_min_norm_of_a_zero_design_is_zero():
    assert not min_norm(np.zeros((3, 2)), np.ones(3)).any()


@pytest.mark.parametrize("threshold", [0.05, 1.0, 5.0, 9.0])
def test_the_threshold_is_absolute(threshold, rng):
    X, y = design(8, 3, [7.0, 2.0, 0.1]), rng.normal(size=8)
    expected = scipy.linalg.pinv(X, atol=threshold, rtol=0) @ y
    assert_allclose(solve_svd(X, y, threshold=threshold), expected)


@every_solver
def test_labels_as_columns_are_refused(solver):
    with pytest.raises(ValueError, match=r"y has shape \(5, 1\).*\(k, n\)"):
        solver(np.ones((5, 2)), np.ones((5, 1)))


@every_solver
@pytest.mark.parametrize("weights", [[1, 1], [1, -1, 1], [0, 0, 0], [1, np.nan, 1]])
def test_bad_weights_are_refused(solver, weights):
    with pytest.raises(ValueError, match=r"sample_weight is .*Pass 3 non-negative"):
        solver(np.eye(3), np.ones(3), sample_weight=weights)


@pytest.mark.parametrize("solver", [solve_normal_equations, solve_qr])
def test_a_wide_design_points_to_min_norm(solver):
    with pytest.raises(ValueError, match=r"2 rows and 3 columns.*Use min_norm"):
        solver(np.eye(2, 3), np.ones(2))


@pytest.mark.parametrize("solver", [solve_qr, solve_normal_equations])
def test_equal_columns_point_to_min_norm(solver):
    with pytest.raises(ValueError, match="min_norm"):
        solver([[1, 1]] * 3, [1, 2, 4])


def test_a_negative_threshold_is_refused(data):
    with pytest.raises(ValueError, match="threshold is -1"):
        solve_svd(*data, threshold=-1)


def test_a_zero_column_points_to_min_norm():
    with pytest.raises(ValueError, match=r"depends on.*Use min_norm"):
        solve_qr([[1, 0], [2, 0], [3, 0]], np.ones(3))
