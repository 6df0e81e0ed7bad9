"""What is expected of a study is judged like any other claim."""

import json
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from theoremcheck import DeclarationError, Study, study

EXAMPLE = Path(__file__).parents[2] / "examples/researcher/robust_errors.py"
METHODS = {
    "mean": lambda x: (sum(x) / 4, 0.5),
    "first": lambda x: (x[0], 0.5),
    "shaky": lambda x: (sum(x) / 4 if x[0] < 2 else np.nan, 0.5),
}


@pytest.fixture(scope="module")
def result():
    return study(lambda rng: rng.normal(size=4).tolist(), METHODS, truth=0, reps=200)


@pytest.mark.parametrize(
    ("measure", "method", "claim"),
    [
        ("coverage", "mean", {"at_least": 0.93}),
        ("coverage", "mean", {"above": "first"}),
        ("mse", "mean", {"below": "first"}),
        ("empirical_se", "mean", {"equals": 0.5, "within": 0.05}),
        ("model_se", "mean", {"equals": 0.5}),
        ("bias", "mean", {"equals": 0, "within": 0.1}),
        ("coverage", "shaky", {"at_least": 0.9, "allow_failed": 0.1}),
    ],
)
def test_a_true_expectation_passes_and_leaves_the_tables_alone(result, measure, method, claim):
    (evidence,) = result.expect(measure, method, **claim)
    assert evidence.verdict == "pass"
    assert len(result.estimates) == 600


@pytest.mark.parametrize(
    ("measure", "method", "claim", "words"),
    [
        ("coverage", "first", {"at_least": 0.93}, "FAIL"),
        ("mse", "first", {"at_most": "mean"}, "FAIL"),
        ("empirical_se", "first", {"equals": 0.5}, "expected 0.5"),
        ("coverage", "shaky", {"at_least": 0.9}, "gave no answer"),
        ("mse", "mean", {"below": "first", "max_reps": 500}, "leans to pass.*max_reps=4_096"),
    ],
)
@pytest.mark.slow
def test_one_that_is_false_or_undecided_is_red(result, measure, method, claim, words):
    with pytest.raises(AssertionError, match=words):
        result.expect(measure, method, **claim)


@pytest.mark.parametrize(
    ("measure", "method", "claim", "words"),
    [
        ("cover", "mean", {"equals": 0.9}, "no measure 'cover'"),
        ("precision_gain", "mean", {"equals": 1}, "has no verdict"),
        ("mse", "mean", {"below": "mean"}, "itself"),
        ("mse", "mean", {"below": "last"}, "no method 'last'"),
        ("mse", "mean", {"under": 1}, "Pass one of"),
        ("mse", "mean", {"equals": 1, "where": {"n": 3}}, "No cell has n=3"),
    ],
)
def test_one_that_means_nothing_is_refused(result, measure, method, claim, words):
    with pytest.raises(DeclarationError, match=words):
        result.expect(measure, method, **claim)


def test_estimates_from_elsewhere_are_judged_on_the_replicates_that_there_are(result):
    fixed = Study.from_estimates(result.estimates.drop(columns="rep"), truth=0)
    assert fixed.expect("coverage", "mean", at_least=0.7)[0].draws <= 200
    with pytest.raises(AssertionError, match="INCONCLUSIVE"):
        fixed.expect("coverage", "mean", equals=0.95)
    with pytest.raises(DeclarationError, match="needs a truth"):
        Study.from_estimates(result.estimates).expect("coverage", "mean", at_least=0.7)


@pytest.mark.slow
def test_the_published_table_holds_but_for_hc0(folder):
    assert len(EXAMPLE.read_bytes().splitlines()) < 40
    runpy.run_path(str(EXAMPLE))
    results = json.loads((folder / "out/robust_errors.json").read_bytes())["results"]
    verdicts = {each["scenario"].split()[0]: each["verdict"] for each in results}
    assert verdicts == dict.fromkeys(["Conventional", "HC1", "HC2", "HC3"], "pass") | {
        "HC0": "fail"
    }


GUARDED = """
from theoremcheck import study

def test_it():
    methods, grid = {{"z": lambda x: (x, 1)}}, {{"sd": [1, {}]}}
    found = study(lambda rng, sd: rng.normal(0, sd), methods, grid, truth=0, reps=50, name="z")
    found.expect("coverage", "z", at_least=0.6)
"""


def test_under_pytest_every_cell_is_recorded_and_compared(write, shell, cli, folder):
    write("test_it.py", GUARDED.format(1.2))
    assert shell("pytest --theorem-report=old.json")[0] == 0
    write("test_it.py", GUARDED.format(1.2).replace("(x, 1)", "(x, 0.2)"))
    assert shell("pytest --theorem-report=new.html")[0] == 1
    record = json.loads((folder / "new.json").read_bytes())
    assert ([each["verdict"] for each in record["results"]], len(record["studies"])) == (
        ["fail"] * 2,
        1,
    )
    assert "Zip plot" in (folder / "new.html").read_text(encoding="utf-8")
    assert cli("compare old.json new.json")[0] == 1


def test_the_order_of_a_files_rows_earns_no_verdict():
    b = np.random.default_rng(0).normal(size=5000)
    frame = pd.DataFrame({"method": "A", "estimate": b[np.argsort(np.abs(b))], "se": 0.5})
    with pytest.raises(AssertionError, match="FAIL"):
        Study.from_estimates(frame, truth=0).expect("coverage", "A", at_least=0.95)


def test_the_margin_of_a_standard_error_is_in_its_own_units(result):
    (evidence,) = result.expect("model_se", "mean", at_most=0.46, scale=1, within=0.05)
    assert (evidence.point.target, evidence.point.margin) == pytest.approx((0.46, 0.05))
    with pytest.raises(AssertionError):
        result.expect("model_se", "mean", at_most=0.44, scale=1, within=0.05, max_reps=4096)


def test_every_value_in_where_must_name_a_cell():
    found = study(lambda rng, n: rng.random(), {"u": float}, {"n": [20, 40]}, reps=2)
    with pytest.raises(DeclarationError, match="No cell has n=400"):
        found.expect("mean", "u", equals=0.5, where={"n": [20, 400]})


def test_a_strict_expectation_takes_no_margin(result):
    with pytest.raises(DeclarationError, match="has no margin"):
        result.expect("mse", "mean", below="first", within=0.5)


@pytest.mark.parametrize(
    ("columns", "words"),
    [({"N": 500}, "a column 'N'"), ({"estimate": "0.94"}, "holds text")],
)
def test_a_published_table_that_cannot_be_matched_is_refused(result, columns, words):
    table = pd.DataFrame([{"method": "mean", "measure": "coverage", "estimate": 0.94} | columns])
    with pytest.raises(DeclarationError, match=words):
        result.compare_with(table, reps=1000, decimals=2)
