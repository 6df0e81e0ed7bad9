"""Solvers as people write them pass with no flag, and their twins with a wrong formula fail."""

import warnings
from functools import partial

import numpy as np
import pytest
from scipy.optimize import linprog, nnls
from zoo import first_red, results
from zoo.lasso import lasso
from zoo.ordinary import SOLVERS, ridge_cg, ridge_gradient_descent

from theoremcheck import kinds
from theoremcheck.checks.effort import Effort
from theoremcheck.kinds.table import kind_named

QUICK = {"effort": Effort(quick=True)}


def subject(name, **parameters):
    function, kind, loss = SOLVERS[name]
    return kind_named(kind)(partial(function, **parameters), **({"loss": loss} if loss else {}))


@pytest.mark.parametrize("name", SOLVERS)
@pytest.mark.slow
def test_an_ordinary_stopping_rule_passes(name):
    assert first_red(subject(name), **QUICK) is None


@pytest.mark.parametrize("name", SOLVERS)
@pytest.mark.slow
def test_its_twin_with_a_slip_of_one_percent_fails(name):
    assert first_red(subject(name, slip=1.01), **QUICK).verdict == "fail"


@pytest.mark.parametrize("name", ["ridge_cg", "ridge_minimize", "lasso_fista", "logistic_newton"])
def test_a_penalty_off_by_a_thousandth_is_named_through_the_solvers_own_error(name):
    assert "multiplied by 1.001" in first_red(subject(name, slip=1.001), **QUICK).cause


def test_a_pass_states_the_digits_kept():
    found = list(results(subject("ridge_cg"), "everyday.shapes"))
    assert 3 <= min(each.digits for each in found if each.digits) <= 7


def test_a_promise_is_held_to():
    found = first_red(kinds.Ridge(ridge_cg, loss="sum", rtol=1e-9), "everyday.shapes")
    assert "it promises a relative error of 1e-09" in found.summary
    assert "tol=" in found.remedy


def test_a_descent_that_stops_far_too_early_is_no_hidden_ridge():
    hasty = kinds.Ridge(partial(ridge_gradient_descent, max_iter=5), loss="half-mean")
    assert "early" in first_red(hasty, "everyday").cause


def test_single_precision_inside_an_iteration_is_a_fault():
    def narrow(X, y, penalty):
        return ridge_cg(X, y, penalty, tol=1e-12).astype(np.float32)

    assert "float32" in first_red(kinds.Ridge(narrow, loss="sum"), "everyday").cause


def test_a_lasso_that_passes_over_a_tie_fails():
    def path(X, y, penalty):
        pulls = np.abs(y @ X)
        tied = [j for j in range(len(pulls)) if pulls[j] and pulls[j] in pulls[:j]]
        kept = np.delete(np.arange(len(pulls)), tied)
        w = np.zeros(len(pulls))
        w[kept] = lasso(X[:, kept], y, penalty)
        return w

    assert path(np.eye(3, 2), np.array([2.0, 2, 1]), 1) == pytest.approx([1.5, 0])
    assert first_red(kinds.Lasso(path, loss="sum"), "everyday.experiments", **QUICK)


def test_bounded_coefficients_are_found_on_house_prices():
    def bounded(X, y, q):
        n, d = X.shape
        cost = np.r_[np.zeros(d), np.full(n, q), np.full(n, 1 - q)]
        bounds = [(-1e4, 1e4)] * d + [(0, None)] * 2 * n
        return linprog(cost, A_eq=np.c_[X, np.eye(n), -np.eye(n)], b_eq=y, bounds=bounds).x[:d]

    (found,) = results(kinds.Quantile(bounded), "stress.real_columns.prices as", **QUICK)
    assert found.verdict == "fragile"
    assert "labels that are house prices" in found.summary
    assert "Divide y" in found.remedy


@pytest.mark.parametrize(
    ("kind", "fit"),
    [
        (partial(kinds.Lasso, loss="sum"), lambda X, y, p: np.where(w := lasso(X, y, p), w, 1e-8)),
        (kinds.NonNegative, lambda X, y: np.where(w := nnls(X, y)[0], w, -1e-9)),
    ],
)
def test_a_weight_that_belongs_at_zero_must_be_zero(kind, fit):
    assert "must be exactly 0" in first_red(kind(fit), "invariant.zeros", **QUICK).summary


def test_conjugate_gradients_is_marked_above_a_ridge_that_gives_up():
    def gives_up(X, y, penalty):
        if X.shape[1] > len(X):
            warnings.warn("Wide data.", stacklevel=1)
            return np.zeros(X.shape[1])
        return ridge_cg(X, y, penalty, tol=1e-14)

    assert first_red(kinds.Ridge(gives_up, loss="sum"), **QUICK)


@pytest.mark.parametrize(
    ("name", "seed", "check"),
    [
        ("ridge_minimize", 0, "ridge.too_large.tall"),
        ("gamma_fisher_scoring", 2, "everyday.draws.batch 01"),
        ("lasso_coordinate_descent", 3, "everyday.draws.batch 09"),
    ],
)
@pytest.mark.slow
def test_a_rare_stall_or_cycle_is_no_wrong_formula(name, seed, check):
    assert first_red(subject(name), check, seed=seed) is None


def test_the_case_that_is_shown_is_one_that_the_fault_explains():
    found = first_red(subject("logistic_minimize", slip=1.01), **QUICK)
    assert "multiplied by 1.01" in found.cause
    assert "penalty = 0.0\n" not in found.example
