"""Descent, SGD, truncation, PCA and scalers."""

import json
from functools import partial

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn import decomposition, preprocessing
from zoo import first_red, results
from zoo.routines import FAULTY, SOUND, descent, sgd, truncated

from theoremcheck import DeclarationError, kinds
from theoremcheck.checks.effort import Effort
from theoremcheck.checks.theorems import catalogue

QUICK = {"effort": Effort(quick=True)}


@pytest.mark.parametrize(("subject", "cause"), FAULTY, ids=[each.name for each, _ in FAULTY])
def test_a_fault_is_caught_and_named(subject, cause):
    found = next(each for each in results(subject, **QUICK) if each.diagnosed)
    assert (found.verdict, cause in found.cause) == ("fail", True), found.cause


@pytest.mark.parametrize("subject", SOUND, ids=lambda subject: subject.name)
@pytest.mark.slow
def test_a_sound_routine_is_not_accused(subject):
    assert first_red(subject, **QUICK) is None


@pytest.mark.slow
def test_each_theorem_about_a_routine_runs_on_some_users_function():
    about = {t.id for t in catalogue() if t.kind and ".routines." in t.kind.__module__}
    ran = set()
    for subject in (each for each in SOUND if "by_" not in each.name):
        found = list(results(subject, "(?!everyday|stress)"))
        assert [each.summary for each in found if each.verdict.red] == []
        ran |= {each.theorem for each in found if each.verdict == "pass" and each.fits}
    assert about - ran == {"batch.equal_compute"}


@pytest.mark.slow
def test_more_fits_buy_the_simulation_of_a_theorem_on_its_own_runs():
    more = {"effort": Effort(max_fits=10**7)}
    (found,) = results(kinds.SGD(sgd, loss="mean"), "sgd.floor.a location", **more)
    assert found.verdict == "pass"
    assert any(claim.draws >= 4096 and claim.kind == "mean" for claim in found.claims)


def test_a_theorem_that_needs_more_than_the_signature_says_what():
    found = next(results(kinds.SGD(sgd, loss="mean"), "sgd.momentum"))
    assert (found.verdict, "momentum=True" in found.summary) == ("skip", True)


def test_an_sgd_that_seeds_itself_is_told_so():
    def seeded(*arguments):
        np.random.seed(0)  # noqa: NPY002
        return sgd(*arguments)

    assert "same path" in first_red(kinds.SGD(seeded, loss="mean"), "invariant.paths").cause


def test_a_bias_that_needs_a_larger_design_shows_in_the_moments():
    def first_rows_only(X, y, *arguments):
        return sgd(X[:10], y[:10], *arguments)

    assert first_red(kinds.SGD(first_rows_only, loss="mean"), "invariant.moments").verdict == "fail"


ADAPTED = [
    *(preprocessing.StandardScaler, preprocessing.MinMaxScaler, preprocessing.RobustScaler),
    *(decomposition.PCA(svd_solver=each) for each in ("full", "arpack", "randomized")),
    decomposition.PCA(2, svd_solver="covariance_eigh"),
    sm.PCA,
]


@pytest.mark.parametrize("routine", ADAPTED, ids=str)
def test_a_librarys_routine_passes(routine):
    assert first_red(routine, **QUICK) is None


@pytest.mark.parametrize(
    ("declare", "words"),
    [
        (partial(kinds.GradientDescent, truncated, loss="sum"), r"f\(X, y, step_size, steps\)"),
        (partial(kinds.GradientDescent, descent), "Say which loss"),
        (partial(kinds.SGD, sgd, loss="sum", order="sorted"), "random for rows drawn with"),
        (
            partial(kinds.GradientDescent, descent, loss="sum", own_arguments={"step_size": -1}),
            "above 0",
        ),
        (partial(kinds.TruncatedSVD, truncated, domain="rank == 0"), "whole number, 1 or more"),
        (partial(kinds.PCA, decomposition.PCA(0.95)), "k is 0.95"),
        (partial(kinds.StandardScaler, preprocessing.StandardScaler, ddof=2), "ddof is 2"),
    ],
)
def test_a_wrong_declaration_is_refused(declare, words):
    with pytest.raises(DeclarationError, match=words):
        declare()


SCRIPTS = {
    "standard-scaler": "fit = lambda X, new: (new - X.mean(0)) / (X.std(0, ddof=1) + 1e-9)",
    "pca": """
class fit:
    def __init__(self, n_components=1): self.n_components = n_components
    def fit(self, X): self.components_ = np.linalg.svd(X)[2][: self.n_components]
""",
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", SCRIPTS)
def test_the_smallest_case_is_a_script_that_runs(cli, shell, write, folder, kind):
    write("my.py", f"import numpy as np\n{SCRIPTS[kind]}")
    assert cli(f"verify my.py:fit --as {kind} -k 'types[integer]' --report r.json")[0] == 1
    write("case.py", json.loads((folder / "r.json").read_bytes())["results"][0]["example"])
    status, output = shell("python case.py")
    assert (status, "got" in output, "right" in output) == (0, True, True), output


def faulty(name):
    return next(subject for subject, _ in FAULTY if subject.name == name)


def test_an_sgd_that_skips_a_row_is_not_taken_for_one_that_seeds_itself():
    found = results(faulty("never_the_last_row"), "invariant.paths")
    assert {each.cause for each in found} == {"It never draws the last row."}


def test_fits_that_leave_a_theorems_claim_no_scale_are_no_error_of_the_check():
    (found,) = results(faulty("stops_when_still"), "gd.iterate_minnorm.any design")
    assert found.verdict != "error"


@pytest.mark.filterwarnings("error")
def test_a_huge_answer_does_not_overflow_our_own_arithmetic():
    found = results(faulty("truncated_blindly"), "invariant")
    assert "error" not in {each.verdict for each in found}
