"""The exact solvers beside independent libraries and known answers, and what the kinds refuse."""

import warnings

import numpy as np
import pandas as pd
import pytest
import scipy.linalg
import scipy.sparse
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn import linear_model as sk
from zoo import first_red, results
from zoo.lasso import lasso
from zoo.minimisers import LOSSES, by_halved_newton, huber_by_reweighting

from theoremcheck import DeclarationError, kinds, verify
from theoremcheck.kinds import Problem
from theoremcheck.regression.own_design import OwnDesign

rng = np.random.default_rng(0)
X, A = rng.normal(size=(41, 4)), rng.uniform(0.5, 2, 41)
REAL = X @ [1, -2, 0, 0.5] + rng.normal(size=41)
GROUPS, N = rng.integers(9, size=41) * 7, A.sum()
TIGHT, NEWTON = {"tol": 1e-15, "max_iter": 10**6}, {"solver": "newton-cholesky", "tol": 1e-13}


def exact(kind, X, y, weights=None, intercept=True, flavour=None, **arguments):
    options = {"loss": "sum"} if "loss" in kind.choices else {"flavour": flavour} if flavour else {}
    posed = Problem(
        X, np.array(y, float), arguments=arguments, sample_weight=weights, intercept=intercept
    )
    return np.hstack([np.ravel(part) for part in kind(print, **options).exact(posed).values()])


FITS = {
    kinds.Lasso: (REAL, {"penalty": 0.2 * 2 * N}, sk.Lasso(0.2, **TIGHT)),
    kinds.ElasticNet: (
        REAL,
        {"l1": 0.2 * N, "l2": 0.3 * N},
        sk.ElasticNet(0.4, l1_ratio=0.25, **TIGHT),
    ),
    kinds.NonNegative: (REAL, {}, sk.LinearRegression(positive=True)),
    kinds.Quantile: (REAL, {"q": 0.3}, sk.QuantileRegressor(quantile=0.3, alpha=0)),
    kinds.Logistic: (REAL > 0, {"penalty": 0.25}, sk.LogisticRegression(C=2, **NEWTON)),
    kinds.Poisson: (
        np.round(np.exp(REAL / 3)),
        {"penalty": 0.1 * N},
        sk.PoissonRegressor(alpha=0.2, **NEWTON),
    ),
    kinds.Gamma: (np.exp(REAL / 3), {"penalty": 0.1 * N}, sk.GammaRegressor(alpha=0.2, **NEWTON)),
}


@pytest.mark.parametrize("kind", FITS)
def test_an_exact_solver_agrees_with_scikit_learn(kind):
    y, arguments, model = FITS[kind]
    model.fit(X, y, sample_weight=A)
    assert_allclose(
        exact(kind, X, y, A, **arguments), np.append(model.coef_, model.intercept_), rtol=1e-8
    )


def test_the_exact_huber_agrees_with_statsmodels():
    model = sm.RLM(REAL, X, sm.robust.norms.HuberT(0.7))
    found = model.fit(start_scale=1, update_scale=False, conv="coefs", tol=1e-14, maxiter=1000)
    assert_allclose(
        exact(kinds.Huber, X, REAL, intercept=False, threshold=0.7), found.params, rtol=1e-8
    )


@pytest.mark.parametrize(
    ("kind", "arguments", "cov_type", "settings"),
    [
        (
            kinds.ClusterCovariance,
            {"flavour": "CR1", "groups": GROUPS},
            "cluster",
            {"groups": GROUPS},
        ),
        (kinds.HACCovariance, {"lags": 3}, "HAC", {"maxlags": 3}),
    ],
)
def test_an_exact_covariance_agrees_with_statsmodels(kind, arguments, cov_type, settings):
    library = sm.OLS(REAL, X).fit(cov_type=cov_type, cov_kwds=settings).cov_params()
    assert_allclose(exact(kind, X, REAL, intercept=False, **arguments), library.ravel(), rtol=1e-8)


x = np.arange(8.0)[:, None]
B, C, H = [0, 0, 1, 0, 1, 0, 1, 1], [1, 0, 2, 3, 2, 5, 7, 9], [1, 3, 2, 5, 4, 7, 6, 20]


@pytest.mark.parametrize(
    ("kind", "X", "y", "arguments", "right"),
    [
        (kinds.LeastSquares, x, 5 + 2 * x[:, 0], {}, [2, 5]),
        (kinds.LeastSquares, x + 1.7e9, 5 + 2 * x[:, 0], {}, [2]),
        (kinds.Huber, 1.7e12 + 1000 * x, 5 + 2 * x[:, 0], {"threshold": 1}, [0.002]),
        (kinds.Logistic, x + 1e5, B, {"penalty": 0.4}, [0.521]),
        (kinds.Quantile, x, H, {"q": 0.8}, [2.714, 1]),
        (kinds.Poisson, x, C, {"penalty": 0}, [None, np.log(0.706)]),
        (kinds.Logistic, x + 1e4, B, {"penalty": 0.5}, [0.507]),
        (kinds.Poisson, x + 2000, C, {"penalty": 4}, [0.3446, -689.4]),
        (kinds.Lasso, x / 1000, C, {"penalty": 0}, [1178.6, -0.5]),
        (kinds.Gamma, x, [3] * 8, {"penalty": 0}, [0, np.log(3)]),
    ],
)
def test_the_right_answer_where_libraries_have_been_wrong(kind, X, y, arguments, right):
    for got, wanted in zip(exact(kind, X, y, **arguments), right, strict=False):
        assert wanted is None or got == pytest.approx(wanted, rel=2e-3, abs=1e-20)


def test_hubers_answer_on_years_is_that_on_centred_years():
    model = sk.HuberRegressor(alpha=0, tol=1e-10).fit(x, H)
    slope = exact(kinds.Huber, x + 2000, H, threshold=model.epsilon * model.scale_)[0]
    assert slope == pytest.approx(1.111, abs=2e-3)


@pytest.mark.parametrize(
    ("kind", "y", "words"),
    [
        (kinds.Logistic, [1, 2], "0 or 1"),
        (kinds.Poisson, [-1, 2], "0 or more"),
        (kinds.Gamma, [0, 2], "above 0"),
    ],
)
def test_labels_out_of_range_are_refused_with_the_cause(kind, y, words):
    frame = pd.DataFrame({"a": x[:, 0], "y": 4 * y})
    with pytest.raises(DeclarationError, match=f"labels that are {words}"):
        verify(kind(print, loss="sum"), design=frame, target="y")


def test_separated_classes_have_no_exact_answer():
    with pytest.raises(ArithmeticError, match="no minimiser"):
        exact(kinds.Logistic, x, x[:, 0] > 3, penalty=0)


def test_an_accusation_comes_with_a_witness_that_numpy_confirms():
    result = first_red(kinds.Lasso(lambda X, y, p: lasso(X, y, 1.1 * p), loss="sum"))
    case = {}
    exec(result.example, case)
    X, y, penalty = case["X"], case["y"], case["penalty"]
    got, right = (
        float(n)
        for n in result.example.split("objective is ")[1].split(", and the right answer's is ")
    )
    for printed, w in ((got, lasso(X, y, 1.1 * penalty)), (right, lasso(X, y, penalty))):
        assert printed == pytest.approx(
            np.sum((y - X @ w) ** 2) + penalty * np.abs(w).sum(), rel=1e-5
        )
    assert right < got


def stops_on_wide_data(warn):
    def fit(X, y, penalty):
        if X.shape[1] <= len(X):
            return lasso(X, y, penalty)
        warn()
        return np.zeros(X.shape[1])

    return kinds.Lasso(fit, loss="sum")


@pytest.mark.parametrize(
    ("warn", "verdict"),
    [(lambda: warnings.warn("gave up", stacklevel=1), "fragile"), (lambda: np.log(0), "fail")],
)
def test_owning_up_to_an_early_stop_is_shown_and_is_no_failure(warn, verdict):
    (result,) = results(stops_on_wide_data(warn), "everyday.shapes.wide")
    assert (result.verdict, "warn" in result.summary) == (verdict, True)


@pytest.mark.parametrize(("widest", "reassures"), [(10**6, True), (1, False)])
def test_a_run_with_an_early_stop_does_not_say_that_no_fault_showed(
    write, shell, widest, reassures
):
    source = f"""
        import warnings
        from theoremcheck import kinds
        from sklearn.linear_model import lars_path

        def fit(X, y, penalty):
            if X.shape[1] <= {widest} * len(X):
                return lars_path(X, y, alpha_min=penalty, method="lasso", return_path=False)[2]
            warnings.warn("gave up")
            return 0 * X[0]

        subject = kinds.Lasso(fit, loss="half-mean")
    """
    write("mine.py", source)
    status, output = shell(
        "theoremcheck verify mine.py:subject -k 'everyday.shapes or everyday.draws[batch 01]'"
    )
    assert (status, "could have been missed" in output) == (0, reassures)


@pytest.mark.parametrize(
    ("is_special", "check"),
    [
        (lambda X, weights: scipy.sparse.issparse(X), "everyday.types.sparse"),
        (lambda X, weights: X.dtype.kind == "i", "everyday.types.integer"),
        (lambda X, weights: weights is not None, "everyday.weights.whole"),
    ],
)
def test_a_branch_that_is_always_wrong_admits_nothing(is_special, check):
    def fit(X, y, penalty, sample_weight=None):
        if not is_special(X, sample_weight):
            return lasso(X, y, penalty)
        warnings.warn("this input is experimental", stacklevel=1)
        return np.zeros(X.shape[1])

    assert first_red(kinds.Lasso(fit, loss="sum", sparse=True, weights=True), check)


@pytest.mark.parametrize(
    ("option", "check"), [("weights", "everyday.weights.fractions"), ("offset", "everyday.offset")]
)
def test_an_argument_that_is_always_mishandled_admits_nothing(option, check):
    def fit(X, y, penalty, sample_weight=None, offset=None):
        if sample_weight is None and offset is None:
            return lasso(X, y, penalty)
        warnings.warn("this argument is experimental", stacklevel=1)
        return np.ones(X.shape[1])

    assert first_red(kinds.Lasso(fit, loss="sum", **{option: True}), check)


def test_a_refit_is_not_blamed_for_an_early_stop_that_a_fresh_fit_shares():
    class StopsOnTwoColumns:
        def __init__(self, alpha=1.0):
            self.alpha = alpha

        def fit(self, X, y):
            self.coef_ = lasso(X, y, self.alpha) * (X.shape[1] != 2)
            if X.shape[1] == 2:
                warnings.warn("gave up", stacklevel=1)
            return self

    (result,) = results(kinds.Lasso(StopsOnTwoColumns, loss="sum"), "object.refit.on other data")
    assert result.verdict == "fragile"


def test_a_branch_that_always_warns_but_is_right_on_plain_data_may_stop_early():
    def fit(X, y, penalty):
        if not scipy.sparse.issparse(X):
            return lasso(X, y, penalty)
        warnings.warn("out of iterations", stacklevel=1)
        return lasso(X.toarray(), y, penalty) * (X.shape[0] >= X.shape[1])

    (result,) = results(kinds.Lasso(fit, loss="sum", sparse=True), "everyday.types.sparse")
    assert result.verdict == "fragile"


def test_a_warning_on_every_refit_admits_nothing():
    class Stale:
        def __init__(self, alpha=1.0):
            self.alpha = alpha

        def fit(self, X, y):
            if hasattr(self, "coef_"):
                warnings.warn("already fitted", stacklevel=1)
            else:
                self.coef_ = lasso(X, y, self.alpha)
            return self

    red = first_red(kinds.Lasso(Stale, loss="sum"), "object.refit.on other data")
    assert red.cause.startswith("A second fit depends on the first")


def test_a_warning_does_not_excuse_a_direct_kind_from_its_rtol():
    def fit(X, y, penalty):
        if X.shape[1] > len(X):
            warnings.warn("dropping columns", stacklevel=1)
            return np.zeros(X.shape[1])
        return np.linalg.solve(X.T @ X + penalty * np.eye(X.shape[1]), X.T @ y)

    assert first_red(kinds.Ridge(fit, loss="sum", rtol=1e-6), "everyday.shapes.wide")


def test_a_warning_on_every_fit_admits_nothing():
    def fit(X, y, penalty):
        warnings.warn("may not have converged", stacklevel=1)
        return np.zeros(X.shape[1])

    assert first_red(kinds.Lasso(fit, loss="sum"), "everyday.shapes.tall")


def test_a_randomised_subject_need_not_repeat_itself_but_must_be_accurate():
    def shaken(size):
        def fit(X, y, threshold):
            return huber_by_reweighting(X, y, threshold) * rng.normal(1, size, X.shape[1])

        return kinds.Huber(fit, randomised=True, rtol=1e-3)

    assert not first_red(shaken(1e-4), "everyday.shapes.tall", "invariant")
    assert "repeatable" not in first_red(shaken(1e-2)).cause


def test_a_domain_of_one_penalty_is_tried_at_that_penalty():
    fit = by_halved_newton(LOSSES["poisson"])
    options = {"loss": "sum", "intercept": True, "domain": "penalty == 0"}
    assert next(results(kinds.Poisson(lambda X, y, p: fit(X, y, 0), **options))).fits > 4
    assert first_red(kinds.Poisson(lambda X, y, p: fit(X, y, 0.1), **options), "everyday.shapes")


def test_centring_y_alone_is_named():
    def fit(X, y):
        return scipy.linalg.lstsq(X, y - y.mean())[0], y.mean()

    assert "centres y and not X" in first_red(kinds.LeastSquares(fit, intercept=True)).cause


@pytest.mark.slow
def test_a_warning_does_not_excuse_another_formula():
    def fit(X, y, penalty):
        if X.shape[1] > len(X):
            warnings.warn("more columns than rows", stacklevel=1)
        return lasso(X, y, penalty * (1.2 if X.shape[1] > len(X) else 1))

    assert "by 1.2." in first_red(kinds.Lasso(fit, loss="sum"), "everyday.shapes.wide").cause


def test_a_column_of_years_does_not_excuse_a_fault():
    def fit(X, y, penalty):
        w, b = by_halved_newton(LOSSES["poisson"])(X, y, penalty)
        return 1.005 * w, b

    design = OwnDesign.from_frame(pd.DataFrame({"year": 2000 + x[:, 0], "y": C}), "y")
    subject = kinds.Poisson(fit, loss="sum", intercept=True)
    assert "on an average row" in first_red(subject, "design", design=design).summary
