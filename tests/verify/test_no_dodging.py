"""A subject cannot get a green for what it gets wrong, and is not accused of what it gets right."""

import json

import pytest

SUBJECTS = """
import ctypes, time, warnings
import numpy as np
from theoremcheck import GLS, MinNorm, estimators

def sound(X, y):
    return np.linalg.lstsq(X, y)[0]

def doubled(X, y):
    return 2 * sound(X, y)

def segfaults(X, y):
    return ctypes.string_at(0) if np.linalg.cond(X) > 1e4 else sound(X, y)

def coarse(X, y):
    return np.linalg.lstsq(X, y, rcond=1e-4)[0]

def numbered(X, y, calls=[]):
    calls.append(1)
    warnings.warn(f"fit number {len(calls)}")
    return coarse(X, y)

def honest(X, y):
    warnings.warn("Take care.", stacklevel=2)
    if np.linalg.cond(X) > 1e3:
        warnings.warn("Take care.", stacklevel=2)
    return coarse(X, y)

def raises(X, y):
    raise ValueError("no")

def only_mild_float32(X, y):
    return raises(X, y) if np.abs(X).max() > 100 else sound(X, y)

class ConvergenceWarning(UserWarning):
    pass

def gives_up(X, y):
    warnings.warn("Stopped after 3 steps.", ConvergenceWarning)
    return doubled(X, y)

def hangs_then_is_slow(X, y):
    time.sleep(600 if X.shape == (1, 1) else 1.5 if X.shape == (6000, 2) else 0)
    return sound(X, y)

def overflows(X, y):
    return np.linalg.pinv((X.T @ X).astype(float)) @ (X.T @ y)

wrong_in_batches = MinNorm(lambda X, y: y.ndim * sound(X, y).T, many_responses=True)
declared = MinNorm(sound)
declared_gls = GLS(estimators.gls)
"""


@pytest.fixture
def verify(cli, write, folder):
    """The exit status, the output and the results."""
    write("my.py", SUBJECTS)

    def run(name, options, kind="--as min-norm"):
        status, output = cli(f"verify my.py:{name} {kind} {options} --report r.json")
        path = folder / "r.json"
        return status, output, path.exists() and json.loads(path.read_bytes())["results"]

    return run


def test_a_wrong_answer_is_red_in_the_stress_checks_too(verify):
    assert verify("doubled", "-k 'stress or invariant.inputs'")[0] == 1


def test_a_run_of_skips_is_not_green(verify):
    status, output, _ = verify("only_mild_float32", "--float32 -k stress.float32_rows")
    assert (status, "Nothing was checked" in output) == (3, True)


def test_a_subject_that_always_raises_passes_no_axis(verify):
    assert verify("raises", "--float32 -k stress.float32_rows")[0] == 1


def test_a_crash_under_stress_is_a_finding(verify):
    status, output, _ = verify("segfaults", "-k stress.column_scales --strict")
    assert (status, "crashed" in output) == (1, True)


def test_warnings_are_told_apart_by_class_and_place(verify):
    assert verify("numbered", "-k stress.column_scales --strict")[0] == 1
    assert verify("honest", "-k stress.column_scales --strict")[0] == 0


def test_a_failure_shows_the_subjects_own_warning(verify):
    assert "ConvergenceWarning: Stopped after 3" in verify("gives_up", "-k shapes[tall]")[1]


@pytest.mark.parametrize("check", ["everyday", "minnorm.risk[tall]"])
def test_a_wrong_batch_is_a_finding(verify, check):
    status, output, _ = verify("wrong_in_batches", f"-k {check}", kind="")
    assert (status, "not on many at once" in output) == (1, True)


def test_a_slow_fit_is_not_called_a_hang_after_one_that_was(verify):
    results = verify("hangs_then_is_slow", "--timeout 4 -k everyday.shapes")[2]
    assert [r["scenario"] for r in results if r["verdict"] != "pass"] == ["one column"]


def test_the_yardsticks_limit_is_the_axiss_own(verify):
    found = [
        verify(name, "-k stress.column_scales")[2][0] for name in ("sound", "coarse", "segfaults")
    ]
    assert len({result["envelope"]["limit"] for result in found}) == 1
    first, second = ([each["yardstick"] for each in r["envelope"]["levels"]] for r in found[:2])
    assert first == second


def test_lost_digits_are_told_even_where_the_yardstick_loses_them(cli):
    status, output = cli("verify numpy.linalg:lstsq -k stress.offset --strict")
    assert (status, "loses most of its digits too" in output) == (0, True)


def test_each_type_of_integer_is_tried_at_its_full_size(verify):
    results = verify("overflows", "-k stress.integers")[2]
    fragile = {result["scenario"] for result in results if result["verdict"] == "fragile"}
    assert {"bool", "uint8", "int16", "int32", "int64"} <= fragile


def test_the_accuracy_allowed_is_stated(verify):
    assert "relative error of 0.3" in verify("sound", "--rtol 0.3 -k shapes[tall]")[1]


@pytest.mark.parametrize("name", ["declared", "declared_gls"])
def test_a_subject_declared_in_python_needs_no_options(verify, name):
    assert verify(name, "-k 'gls.cov or shapes[tall]'", kind="")[0] == 0
    assert verify(name, "--weights", kind="")[0] == 2


def test_noise_at_start_up_is_harmless(shell, write):
    write("my.py", SUBJECTS)
    write("sitecustomize.py", "import os\nos.write(2, b'x' * 300_000), print('y' * 300_000)")
    command = "theoremcheck verify my.py:sound --as min-norm --timeout 2 -k shapes[tall]"
    assert shell(f"PYTHONPATH=. timeout 60 {command}")[0] == 0


def test_every_blas_is_told_to_use_one_thread(cli, write, monkeypatch):
    monkeypatch.delenv("VECLIB_MAXIMUM_THREADS", raising=False)
    write("my.py", SUBJECTS + "import os\nassert os.environ['VECLIB_MAXIMUM_THREADS'] == '1'")
    assert cli("verify my.py:sound --as min-norm -k shapes[tall]")[0] == 0


@pytest.mark.parametrize(
    ("expression", "count"),
    [
        ("everyday.rank[ones and all dummies] or everyday.shapes[tall]", 2),
        ("(invariant.shift[of the rows' order])", 1),
        ("invariant.scale and not invariant.scale[of y]", 1),
        ("not(not invariant.scale)", 2),
        ("stress.units and not stress.units[small units and more]", 2),
    ],
)
def test_names_may_stand_in_an_expression(verify, expression, count):
    assert len(verify("sound", f'-k "{expression}"')[2]) == count


@pytest.mark.parametrize("expression", ["tall and", "(tall", "tall (wide)", "()"])
def test_a_broken_expression_is_refused(verify, expression):
    status, output, _ = verify("sound", f'-k "{expression}"')
    assert (status, "is not an expression" in output) == (2, True)


def test_no_known_failure_excuses_a_subject_that_never_answers(cli, write):
    write("dead.py", "import os\nfit = lambda X, y: os._exit(1)")
    write("known.toml", '"everyday.shapes" = "wide designs"')
    assert cli("verify dead.py:fit --as min-norm --quick --known known.toml")[0] == 1


def test_a_randomised_subject_is_replayed(cli, write, folder):
    noise = "1 + 1e-4 * (np.random.normal() + random.random())"
    write(
        "noisy.py",
        f"import random, numpy as np\nfit = lambda X, y: np.linalg.lstsq(X, y)[0] * ({noise})",
    )
    found = []
    for chosen in ("shapes", "shapes[wide]"):
        cli(
            f"verify noisy.py:fit --as min-norm --randomised --rtol .01 -k {chosen} --report r.json"
        )
        results = json.loads((folder / "r.json").read_bytes())["results"]
        found += [result["claims"] for result in results if result["scenario"] == "wide"]
    assert found[0] == found[1]


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (
            "sklearn.linear_model:Ridge --set tol=1e-5 --option \"parameters={'solver': 'x'}\"",
            "once",
        ),
        ("sklearn.linear_model:Ridge --loss sum --option loss=mean", "once"),
        ("sklearn.linear_model:Ridge --option \"own_arguments={'penalti': 1}\"", "penalti"),
        ("statsmodels.api:OLS --set cov_type=HC1 --set \"cov_kwds={'scale': 5}\"", "cov_kwds"),
        ("statsmodels.api:GLM --as poisson --set method=bfgs", "method"),
    ],
)
def test_a_setting_that_would_not_be_honoured_is_refused(cli, arguments, named):
    status, output = cli(f"verify {arguments} --quick")
    assert (status, named in output) == (2, True)


def test_a_clustered_covariance_is_held_to_the_flavour_that_was_set(cli):
    status, output = cli("verify statsmodels.api:OLS --set cov_type=CR0 --quick")
    assert (status, "covariance CR0" in output) == (0, True)
