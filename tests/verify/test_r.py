"""Functions in R."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import special, stats
from zoo import first_red, results

from theoremcheck import DeclarationError, HoldsLevel, kinds, r_function, study
from theoremcheck.checks.effort import Effort
from theoremcheck.subjects.adapters.of_r import ADAPTERS
from theoremcheck.subjects.foreign.function import ForeignError
from theoremcheck.verification.targets import as_subject

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed"),
]

FILE = Path(__file__).parents[1] / "zoo/twins.R"
QUICK = {"effort": Effort(quick=True)}


def logistic(X, y, penalty):
    w = np.zeros(X.shape[1])
    for _ in range(30):
        p = special.expit(X @ w)
        curvature = X.T * (p * (1 - p)) @ X + penalty * np.eye(len(w))
        w = w + np.linalg.solve(curvature, X.T @ (y - p) - penalty * w)
    return w


def descent(X, y, step_size, steps):
    w = np.zeros(X.shape[1])
    for _ in range(steps + 1):
        w = w - step_size * 2 * X.T @ (X @ w - y)
    return w


def sgd(X, y, step_size, steps, batch_size, rng):
    w = np.zeros(X.shape[1])
    for rows in rng.integers(max(len(y) - 1, 1), size=(steps, batch_size)):
        w = w - step_size * 2 * X[rows].T @ (X[rows] @ w - y[rows])
    return w


# By the name in R: its kind, its options, and the Python twin of its slip.
TWINS = {
    "ridge": (
        kinds.Ridge,
        {"loss": "sum"},
        lambda X, y, it: np.linalg.solve(X.T @ X + 2 * it * np.eye(X.shape[1]), X.T @ y),
    ),
    "logistic": (kinds.Logistic, {"loss": "sum"}, logistic),
    "descent": (kinds.GradientDescent, {"loss": "sum"}, descent),
    "sgd": (kinds.SGD, {"loss": "sum"}, sgd),
    "t_test": (
        kinds.OneSampleTest,
        {},
        lambda x: special.erfc(abs(x.mean()) / x.std(ddof=1) * (len(x) / 2) ** 0.5),
    ),
    "sampler": (
        kinds.Sampler,
        {"law": "expon"},
        lambda rng, size, scale: rng.exponential(1 / scale, size),
    ),
}


def diagnosed(subject):
    return next(each for each in results(subject, **QUICK) if each.diagnosed)


@pytest.mark.parametrize("name", TWINS)
def test_a_correct_function_passes(name):
    kind, options, _ = TWINS[name]
    assert first_red(kind(r_function(FILE, name), **options), **QUICK) is None


@pytest.mark.parametrize("name", TWINS)
def test_a_slip_has_the_cause_of_its_python_twin_and_a_script_that_runs(name):
    kind, options, twin = TWINS[name]
    found = diagnosed(kind(r_function(FILE, name), parameters={"slip": True}, **options))
    assert (found.verdict, found.cause) == ("fail", diagnosed(kind(twin, **options)).cause)
    printed = subprocess.check_output(["Rscript", "-"], input=found.example, encoding="utf-8")
    assert "got" in printed
    if name == "ridge":
        got, right = (
            printed.split(word)[1].split("\n")[line] for word, line in [("got", 2), ("right", 0)]
        )
        assert float(got.split()[1]) != pytest.approx(float(right.strip(" w=[]")), rel=0.01)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(arrays(np.uint64, array_shapes(min_dims=2, max_dims=3)))
def test_any_double_comes_back_bit_for_bit(bits):
    special = [np.nan, np.inf, -np.inf, -0.0, 5e-324, np.finfo(float).max, 0.1]
    for sent in (bits.view(float), np.r_[special, bits.view(float).ravel()]):
        back = r_function(FILE, "same")(sent)
        assert (back.shape, back.tobytes()) == (sent.shape, sent.tobytes())


@pytest.mark.parametrize(
    ("value", "seen"),
    [
        (np.ones((1, 3)), "matrix double 1, 3"),
        (np.ones((3, 1), np.uint8), "matrix integer 3, 1"),
        (np.ones(3), "numeric double "),
        (7, "integer integer "),
        (2**40, "numeric double "),
        (True, "logical logical "),
        ("é", "character character "),
        ({"a": 1}, "list list "),
        (pd.Series(["b", "a"], dtype="category"), "factor integer "),
        (pd.DataFrame({"a": [1.5, 2], "b": ["x", None]}), "data.frame list 2, 2"),
    ],
)
def test_a_value_arrives_as_an_r_user_expects(value, seen):
    assert r_function(FILE, "described")(value) == seen


def test_warnings_and_errors_are_carried_over():
    with pytest.warns(UserWarning, match="NAs introduced"):
        assert np.isnan(r_function(FILE, "warns")(1))
    with pytest.raises(ForeignError, match="no “luck”"):
        r_function(FILE, "fails")(1)


def test_a_hang_costs_one_check_and_an_exit_shows_its_last_words(cli):
    status, output = cli(f"verify {FILE}:hangs --as least-squares --quick --timeout 1 -k shapes")
    assert (status, "hung" in output, "1 error" in output) == (1, True, True)
    status, output = cli(f"verify {FILE}:quits --as least-squares --quick")
    assert (status, "exit status 3" in output, "out of cheese" in output) == (1, True, True)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (f"{FILE}:rdge --as ridge --loss sum", "no function rdge"),
        (f"{FILE}:same --as ridge --loss sum", "f(X, y, penalty)"),
        (f"{FILE}:ridge --as ridge --loss sum --sparse", "no sparse input"),
        (f"{FILE}:ridge --as ridge --loss sum --arrays numpy", "torch"),
        ("r:absent::fit --as ridge --loss sum", 'install.packages("absent")'),
        ("r:stats::glm", "--as logistic"),
    ],
)
def test_a_wrong_call_is_told_what_to_do(cli, arguments, said):
    status, output = cli(f"verify {arguments}")
    assert (status, said in output) == (2, True), output


def test_without_r_it_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(DeclarationError, match="Install R"):
        r_function("stats::median")([1.0])


def test_a_folder_may_hold_files_in_r_as_people_save_them(cli, folder):
    (folder / "class").mkdir()
    code = "# Größe\r\nfit <- function(X, y) {\r\n  qr.solve(X, y)\r\n}\r\n"
    files = {"ada.R": code.encode("utf-8-sig"), "bob.r": code.encode("cp1252"), "cy.R": b"fit <- ("}
    for name, content in files.items():
        (folder / "class" / name).write_bytes(content)
    assert cli("verify class/:fit --as least-squares --quick --marks marks.csv")[0] == 1
    assert pd.read_csv("marks.csv").verdict.isin(["pass", "fragile"]).tolist() == [
        True,
        True,
        False,
    ]


def test_a_study_in_r_agrees_with_its_twin_on_any_number_of_cores():
    def slope(data):
        return (found := stats.linregress(data.x, data.y)).slope, found.stderr

    def run(jobs):
        methods = {"R": r_function(FILE, "slope"), "Python": slope}
        generate = r_function(FILE, "generate")
        return study(generate, methods, {"n": [5, 30]}, truth=0.0, reps=20, jobs=jobs).estimates

    found = run(1)
    ours, theirs = (rows[["estimate", "se"]].to_numpy() for _, rows in found.groupby("method"))
    np.testing.assert_allclose(ours, theirs, rtol=1e-12)
    assert found.estimate.round(9).nunique() == 40
    pd.testing.assert_frame_equal(found, run(2))


@pytest.mark.parametrize("name", ADAPTERS)
def test_an_adapter_has_the_right_conventions(name):
    try:
        subject = as_subject(r_function(name), kinds.Poisson if name == "stats::glm" else None)
    except DeclarationError as error:
        assert "install.packages" in str(error)  # noqa: PT017
        pytest.skip(f"the package of {name} is not installed")
    plain = r"everyday.(shapes.tall|penalt|weights|offsets)|test|adjustment|sampler"
    assert {each.verdict for each in results(subject, plain, **QUICK)} - {"skip"} == {"pass"}


def test_data_that_r_made_keep_their_levels_and_classes():
    def in_python(data):
        return data.groupby("g", observed=True).y.mean().diff().iloc[1]

    methods = {"R": r_function(FILE, "effect"), "Python": in_python}
    found = study(r_function(FILE, "trial"), methods, truth=1.0, reps=5).estimates
    np.testing.assert_allclose(found.estimate, 1, atol=0.05)


@pytest.mark.parametrize("name", ["intervals", "named_intervals"])
def test_several_things_may_be_columns_or_have_other_names(name):
    assert first_red(kinds.Intervals(r_function(FILE, name)), "everyday.shapes", **QUICK) is None


def test_a_loop_over_one_to_steps_is_named():
    found = diagnosed(kinds.GradientDescent(r_function(FILE, "one_to_steps"), loss="sum"))
    assert "seq_len" in found.cause


def test_a_test_in_r_holds_its_level_on_a_model_in_python():
    subject = HoldsLevel(r_function(FILE, "t_test"), lambda rng: rng.normal(size=5))
    assert first_red(subject, "test.data") is None
