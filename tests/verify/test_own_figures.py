"""Every figure on a subject's page is the subject's own, or says that it is not."""

import json

import numpy as np
import pytest
from zoo import results
from zoo.sound import ridge_by_svd

from theoremcheck import Ridge


def many_at_once(X, y, penalty):
    return ridge_by_svd(X, y.T, penalty)


def test_a_batched_subject_is_simulated_on_its_own_fits():
    def figure(factor):
        def fit(X, y, penalty):
            return factor * many_at_once(X, y, penalty)

        subject = Ridge(fit, loss="sum", many_responses=True, rtol=1e-3)
        result = next(results(subject, r"ridge\.risk\["))
        (mean,) = (claim for claim in result.claims if claim.kind == "mean")
        assert result.batched_fits >= mean.draws
        return mean.point.estimate

    assert figure(1) != figure(1.0001)


def test_a_slow_subject_shows_its_comparison_and_no_borrowed_figure():
    for result in results(Ridge(ridge_by_svd, loss="sum"), r"ridge\.risk\["):
        assert not any(claim.parts for claim in result.claims)
        assert result.claims[-1].kind == "agreement"
        assert result.claims[-1].draws == result.fits


def test_a_fault_on_one_input_in_a_hundred_is_not_hidden_by_a_simulation():
    def rarely_wild(X, y, penalty):
        rare = np.floor(1e6 * np.abs(y[0])) % 100 == 0
        return many_at_once(X, y, penalty) * np.where(rare, 1000, 1)[..., None]

    result = next(results(Ridge(rarely_wild, loss="sum", many_responses=True), r"ridge\.risk\["))
    assert result.verdict == "fail"
    assert not any(claim.parts for claim in result.claims)


MINE = """
import numpy as np
from theoremcheck import Exact, MinNorm, theorem, verify

def fit(X, y):
    return np.linalg.lstsq(X, y)[0]

def cut(X, y):
    return np.linalg.lstsq(X, y, rcond=1e-6)[0]

@theorem("mine.small", about=MinNorm)
def a_small_column_counts(fit):
    return Exact(fit(np.diag([1, 1e-7]), np.array([1, 1e-7])), equals=[1, 1])
"""


@pytest.mark.parametrize(("name", "status"), [("fit", 0), ("cut", 1)])
def test_a_users_theorem_runs_on_a_subject(cli, shell, write, folder, name, status):
    write("my.py", MINE)
    assert cli(f"verify my.py:{name} --as min-norm -k mine --report r.json")[0] == status
    (result,) = json.loads((folder / "r.json").read_bytes())["results"]
    assert (result["theorem"], result["subject"]) == ("mine.small", name)
    write("test_my.py", f"{MINE}\n@verify(MinNorm({name}))\ndef test_it(check):\n    check()")
    assert shell("pytest -k 'test_it and mine'")[0] == status


NEARLY = """
import numpy as np
from theoremcheck import Exact, Mean, MinNorm, estimators, theorem

def never_zero(X, y):
    return estimators.min_norm(X, y.T) + 1e-14

subject = MinNorm(never_zero, many_responses=True)
X = np.array([[1.0, 0], [1, 0], [2, 0]])

@theorem("mine.zeros", about=MinNorm)
def a_zero_column_has_no_weight(fit):
    def count(rng, size):
        return np.count_nonzero(fit(X, rng.normal(size=(size, 3))), axis=1) + rng.normal(size=size)
    return Mean(count, equals=1)

@theorem("mine.wide", about=MinNorm)
def wide(fit):
    fit(X, np.ones(3))
    return Exact(fit(np.ones((1, 2)), np.ones(1)), equals=0.5)
"""


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        ("-k mine.zeros", 1, "FAIL"),
        ("-k mine.zeros --max-fits 70", 3, "fits were too few to decide"),
        ("-k mine.wide --domain 'n > d'", 3, "judged on the built-in estimator alone"),
        ("--max-fits 20", 0, "“Your theorems”"),
    ],
)
def test_the_built_in_estimator_earns_a_subject_no_pass(cli, write, options, status, words):
    write("my.py", NEARLY)
    done = cli(f"verify my.py:subject {options}")
    assert (done[0], words in done[1]) == (status, True), done[1]


def test_an_iterative_subject_is_not_asked_to_be_exactly_linear():
    def rough(X, y, penalty):
        return ridge_by_svd(X, y, penalty) * (1 + 1e-4 * np.cos(y[0]))

    found = list(results(Ridge(rough, loss="sum", rtol=1e-2), "bv.decomp"))
    assert {result.verdict for result in found} == {"pass"}
