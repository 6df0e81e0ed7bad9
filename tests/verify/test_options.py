"""Every option of every kind, and every parameter of an adapted routine, acts or is refused."""

import numpy as np
import pandas as pd
import pytest
import scipy.linalg
import scipy.sparse.linalg
import statsmodels.api as sm
from released import surface
from sklearn import linear_model
from zoo import first_red, results

import theoremcheck
from theoremcheck import DeclarationError, verify
from theoremcheck.checks.check import Settings
from theoremcheck.checks.effort import Effort
from theoremcheck.checks.verifiable import Scope
from theoremcheck.kinds import table
from theoremcheck.verification.targets import as_subject

# The other kinds are tried through the table of kinds.
SUBJECTS = dict(list(surface.SUBJECTS.items())[:11])
FRAME = pd.DataFrame(np.random.default_rng(0).normal(size=(37, 4)), columns=list("abcy"))
# Each option, and how a call shows that it was acted on.
OPTIONS = {
    "weights": ({"weights": True}, lambda X, y, keywords: "sample_weight" in keywords),
    "sparse": ({"sparse": True}, lambda X, y, keywords: scipy.sparse.issparse(X)),
    "float32": ({"float32": True}, lambda X, y, keywords: X.dtype == np.float32),
    "many_responses": ({"many_responses": True}, lambda X, y, keywords: y.ndim == 2),
    "parameters": ({"parameters": {"tol": 3}}, lambda X, y, keywords: keywords == {"tol": 3}),
    "design": ({}, lambda X, y, keywords: np.array_equal(y, FRAME.y)),
}


def declare(kind, function, **options):
    needed = {name: value for name, value in SUBJECTS[kind].items() if isinstance(value, str)}
    return getattr(theoremcheck, kind)(function, **needed, **options)


@pytest.mark.parametrize("option", OPTIONS)
@pytest.mark.parametrize("kind", SUBJECTS)
def test_an_option_reaches_the_subject_or_is_refused(kind, option):
    options, shows = OPTIONS[option]
    seen = []

    def spy(X, y, *arguments, **keywords):
        seen.append(shows(X, y, keywords))
        raise NotImplementedError

    try:
        subject = declare(kind, spy, **options)
    except DeclarationError as refusal:
        assert f"{option} does not apply" in str(refusal)  # noqa: PT017
        return
    design = {"design": FRAME, "target": "y"} if option == "design" else {}
    for call in verify(subject, **design).args[1]:
        if call.args[0].theorem.startswith(("everyday", "design")) and not any(seen):
            call.args[0].run(Settings())
    assert any(seen)


@pytest.mark.parametrize("option", [*list(OPTIONS)[:-1], "offset"])
@pytest.mark.parametrize(
    "name", [name for name in table.names() if hasattr(table.kind_named(name), "understands")]
)
def test_so_it_does_for_every_kind_in_the_table(name, option):
    options, shows = OPTIONS.get(option, ({"offset": True}, lambda X, y, given: "offset" in given))
    kind, seen = table.kind_named(name), []
    needed = {name: next(iter(words)) for name, words in kind.choices.items()}

    def spy(X, y=None, *arguments, **keywords):
        seen.append(shows(X, y, keywords))
        raise NotImplementedError

    if option not in (*kind.understands, "parameters"):
        with pytest.raises(DeclarationError, match=f"{option} does not apply"):
            kind(spy, **needed, **options)
        return
    families = "everyday.(types.(sparse|float32|strided)|weights|offsets|responses)"
    assert any(any(seen) for _ in results(kind(spy, **needed, **options), families))


def answering(kind, factor=1.0, **options):
    """The right answers, times a factor."""

    def fit(X, y, *arguments):
        X = X.toarray() if scipy.sparse.issparse(X) else X
        if kind == "RobustCovariance":
            arguments = ["HC1"]
        elif kind == "Ridge":
            arguments = [arguments[0] / len(y)]
        right = getattr(theoremcheck, kind).builtin(X, y, *arguments)
        return (
            tuple(factor * part for part in right) if isinstance(right, tuple) else factor * right
        )

    return declare(kind, fit, **options)


@pytest.mark.parametrize("kind", SUBJECTS)
def test_an_accuracy_moves_the_verdict(kind):
    def red(check, **options):
        return bool(first_red(answering(kind, 1.002, **options), f"everyday.types.{check}"))

    assert (red("strided"), red("strided", rtol=0.3)) == (True, False)
    loose = {"sparse": True, "sparse_rtol": 0.3}
    assert (red("strided", **loose), red("sparse", **loose)) == (True, False)
    with pytest.raises(DeclarationError, match="Pass sparse=True"):
        answering(kind, sparse_rtol=0.3)


@pytest.mark.parametrize("kind", SUBJECTS)
def test_a_name_an_intercept_and_leave_to_overwrite_are_acted_on_or_refused(kind):
    assert next(results(answering(kind, name="mine"), "everyday.types")).subject == "mine"
    assert "overwrite" in answering(kind, overwrites=True).plan(Scope(Effort(quick=True))).notes[0]
    try:
        summary = first_red(answering(kind, intercept=True), "everyday.shapes").summary
    except DeclarationError as refusal:
        summary = str(refusal)
    assert "pair (w, b)" in summary or "intercept does not apply" in summary


def test_a_target_needs_a_design():
    with pytest.raises(DeclarationError, match="Give both"):
        verify(np.linalg.lstsq, target="y")


@pytest.mark.parametrize(
    ("routine", "parameters"),
    [
        (linear_model.Ridge, {"tol": 0.5}),
        (linear_model.Ridge, {"solver": "unheard of"}),
        (linear_model.QuantileRegressor, {"alpha": 0.1}),
        (sm.OLS, {"cov_type": "hac-panel"}),
        (sm.OLS, {"cov_kwds": {"use_correction": True}, "cov_type": "HAC"}),
        (sm.GLM, {"family": sm.families.Gamma()}),
        (sm.QuantReg, {"q": 9}),
        (linear_model.LogisticRegression, {"class_weight": "balanced"}),
        (linear_model.LogisticRegression, {"l1_ratio": 1}),
        (linear_model.LogisticRegression, {"solver": "liblinear", "fit_intercept": True}),
        (linear_model.HuberRegressor, {"alpha": 1}),
        (linear_model.SGDRegressor, {"loss": "huber"}),
        (linear_model.SGDRegressor, {"average": True}),
        (linear_model.Lasso, {"tol": 0.1}),
        (sm.OLS.fit_regularized, {"L1_wt": 0.5}),
        (sm.OLS.fit_regularized, {"alpha": 2}),
        (np.linalg.lstsq, {"rcond": 0.5}),
        (scipy.sparse.linalg.lsqr, {"damp": 1}),
        (scipy.sparse.linalg.lsqr, {"conlim": 2}),
    ],
)
def test_a_parameter_that_changes_the_problem_is_refused(routine, parameters):
    with pytest.raises(DeclarationError, match=next(iter(parameters))):
        as_subject(routine, parameters=parameters)


@pytest.mark.parametrize(
    ("instance", "parameter"),
    [
        (linear_model.QuantileRegressor(), "alpha"),
        (linear_model.Ridge(alpha=[1, 2]), "alpha"),
    ],
)
def test_an_instance_is_held_to_the_same(instance, parameter):
    with pytest.raises(DeclarationError, match=parameter):
        verify(instance)


@pytest.mark.parametrize(
    ("routine", "parameters", "described"),
    [
        (linear_model.Ridge, {"positive": True}, 'the elastic net with loss="sum" over w ≥ 0'),
        (linear_model.Lasso, {"positive": True}, 'the lasso with loss="half-mean" over w ≥ 0'),
        (linear_model.LinearRegression, {"positive": True}, "non-negative least squares"),
        (linear_model.QuantileRegressor, {"quantile": 0.9}, "quantile regression"),
        (sm.QuantReg, {"q": 0.9}, "quantile regression"),
        (sm.OLS, {"cov_type": "HC3"}, "the sandwich covariance HC3"),
        (sm.OLS, {"cov_type": "cluster"}, "the clustered covariance CR1"),
        (
            sm.OLS,
            {"cov_type": "cluster", "cov_kwds": {"use_correction": False}},
            "the clustered covariance CR0",
        ),
        (sm.OLS, {"cov_type": "HAC"}, "the Newey–West covariance"),
        (sm.GLM, {"family": "Poisson"}, 'Poisson regression with loss="sum"'),
    ],
)
def test_a_parameter_that_makes_it_another_kind_is_honoured(routine, parameters, described):
    subject = as_subject(routine, parameters=parameters)
    assert subject.description == described
    assert next(results(subject, "everyday.shapes.tall")).verdict == "pass"


def test_an_instances_own_penalty_is_tried():
    (result,) = results(linear_model.Ridge(alpha=7), "everyday.penalties.its own")
    assert result.verdict == "pass"


def test_leave_to_overwrite_is_honoured():
    (result,) = results(linear_model.Ridge(copy_X=False), "invariant.inputs")
    assert result.verdict == "skip"


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("sklearn.linear_model:LogisticRegression --set l1_ratio=1", 2, "l1_ratio=1"),
        ("statsmodels.api:OLS --set colour=3", 0, "does not know the parameter colour"),
        ("statsmodels.api:OLS --weights", 2, "does not take --weights"),
    ],
)
def test_on_the_command_line(cli, arguments, status, words):
    done = cli(f"verify {arguments} -k shapes[tall]")
    assert (done[0], words in done[1]) == (status, True)
