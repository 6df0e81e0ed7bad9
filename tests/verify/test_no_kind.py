"""Estimators that no kind covers: `Minimises`, `AgreesWith` and `Invariants`."""

import numpy as np
import pytest
from scipy import sparse
from sklearn import linear_model
from zoo import first_red, results
from zoo.lasso import lasso
from zoo.minimisers import LOSSES, by_quasi_newton
from zoo.sound import lstsq, normal_equations

from theoremcheck import AgreesWith, DeclarationError, Invariants, Minimises

SOME = "everyday.shapes", "everyday.labels", "invariant"


def lasso_objective(X, y, w, penalty):
    return np.sum((y - X @ w) ** 2) + penalty * np.abs(w).sum()


@pytest.mark.parametrize(("factor", "red"), [(1, False), (1.01, True)])
@pytest.mark.slow
def test_a_search_finds_a_lower_objective_only_if_there_is_one(factor, red):
    def fit(X, y, penalty):
        return lasso(X, y, factor * penalty)

    result = first_red(Minimises(fit, lasso_objective, parameters={"penalty": [0.5, 5]}), *SOME)
    assert bool(result) == red
    assert not red or "its objective is" in result.example


@pytest.mark.slow
def test_a_class_and_binary_labels_can_be_searched():
    def objective(X, y, answer, C):
        w, b = answer
        return C * LOSSES["logistic"](X @ w + b, y)[0].sum() + w @ w / 2

    model = linear_model.LogisticRegression(solver="newton-cholesky", tol=1e-12)
    options = {"labels": "binary", "parameters": {"C": 2.0}}
    assert {
        r.verdict for r in results(Minimises(model, objective, **options), "everyday.shapes.tall")
    } == {"pass"}
    assert first_red(Minimises(model.set_params(tol=0.1), objective, **options), *SOME)


def test_an_answer_outside_the_constraints_fails():
    def objective(X, y, w):
        return np.sum((y - X @ w) ** 2) if w.min() >= 0 else np.inf

    assert "not allowed" in first_red(Minimises(lstsq, objective)).summary


def test_an_objective_that_ignores_the_weights_is_refused():
    with pytest.raises(DeclarationError, match="whatever w is"):
        first_red(Minimises(lstsq, lambda X, y, w: 0.0))


def test_agreement_has_an_envelope_beside_the_reference():
    found = list(results(AgreesWith(normal_equations, lstsq), *SOME, "stress.collinearity"))
    assert [result.verdict for result in found if result.verdict != "skip"].count("pass") == len(
        found
    ) - 2
    assert found[-1].verdict == "fragile"
    assert "(the reference) is right" in found[-1].summary


@pytest.mark.parametrize(
    "wrong", [lambda X, y: 1.001 * X @ lstsq(X, y), lambda X, y: (X @ lstsq(X, y))[1:]]
)
def test_any_array_can_disagree(wrong):
    assert first_red(AgreesWith(wrong, lambda X, y: X @ lstsq(X, y))).verdict == "fail"


def test_parameters_reach_both_sides():
    fit = by_quasi_newton(LOSSES["poisson"])
    options = {"labels": "counts", "parameters": {"penalty": [0.1, 1]}}
    assert not first_red(AgreesWith(fit, fit, **options), "everyday.shapes.tall")
    assert first_red(
        AgreesWith(lambda X, y, penalty: fit(X, y, 1), fit, **options), "everyday.shapes.tall"
    )


def weighted(X, y, sample_weight=None, power=0.5):
    X = X.toarray() if sparse.issparse(X) else X
    root = np.ones(len(y)) if sample_weight is None else sample_weight**power
    return lstsq(X * root[:, None], y * root)


def in_place(X, y):
    y -= y.mean()
    return lstsq(X, y)


@pytest.mark.parametrize(
    ("subject", "red"),
    [
        (Invariants(weighted, weights=True, sparse=True, float32=True), None),
        (Invariants(lambda X, y: lstsq(X[1:], y[1:])), "invariant.row_order"),
        (Invariants(lambda X, y: lstsq(X[1:], y[1:]), row_order=False), None),
        (Invariants(weighted, weights=True, parameters={"power": 1}), "invariant.repeated_rows"),
        (
            Invariants(lambda X, y: weighted(X, y) + sparse.issparse(X), sparse=True),
            "invariant.types",
        ),
        (Invariants(in_place), "invariant.inputs"),
    ],
)
def test_an_invariance_is_checked_if_it_is_declared(subject, red):
    result = first_red(subject)
    assert (result and result.theorem) == red


def test_they_run_from_the_command_line(cli, write):
    write(
        "my.py",
        """
        import numpy as np
        from theoremcheck import AgreesWith, Invariants, Minimises

        def fit(X, y):
            return np.linalg.lstsq(X[1:], y[1:])[0]

        searched = Minimises(fit, lambda X, y, w: np.sum((y - X @ w) ** 2))
        compared = AgreesWith(fit, lambda X, y: np.linalg.lstsq(X, y)[0])
        shuffled = Invariants(fit)
        """,
    )
    for name in ("searched", "compared", "shuffled"):
        status, output = cli(f"verify my.py:{name} --quick -k 'tall or row_order'")
        assert (status, "Smallest case found" in output) == (1, True), output


@pytest.mark.slow
def test_the_search_moves_within_a_constraint_or_says_that_it_cannot():
    def within(allowed):
        def objective(X, y, w):
            return np.sum((y - X @ w) ** 2) if allowed(w) else np.inf

        return Minimises(lambda X, y: np.full(X.shape[1], 1 / X.shape[1]), objective)

    assert first_red(within(lambda w: w.min() >= 0 and abs(w.sum() - 1) < 1e-12)).verdict == "fail"
    alone = within(lambda w: np.all(w == 1 / len(w)))
    assert next(results(alone, "everyday.shapes.tall")).verdict == "skip"


@pytest.mark.parametrize("slack", [1e-12, 1e-8, 1e-5])
@pytest.mark.slow
def test_the_slack_in_a_constraint_is_no_witness(slack):
    def objective(X, y, w):
        return np.sum((y - X @ w) ** 2) if abs(w.sum() - 1) < slack else np.inf

    def summing_to_one(direction):
        def fit(X, y):
            w, along = lstsq(X, y), direction(X.T @ X, np.ones(X.shape[1]))
            return w + along * (1 - w.sum()) / along.sum()

        return Minimises(fit, objective)

    assert first_red(summing_to_one(np.linalg.solve), "everyday.shapes", "everyday.labels") is None
    assert first_red(summing_to_one(lambda _, ones: ones), "everyday.shapes").verdict == "fail"


def test_the_same_numbers_in_another_shape_do_not_agree():
    def table(X, y):
        return np.outer(lstsq(X, y), [1, 2])

    assert first_red(AgreesWith(lambda X, y: table(X, y).reshape(2, -1), table)).verdict == "fail"
