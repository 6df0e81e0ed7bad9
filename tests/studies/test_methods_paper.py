"""Several estimands, chosen scenarios, tests alone, one's own measures, and files for a paper."""

import re
import shutil
import subprocess

import docx
import numpy as np
import pandas as pd
import pytest
import rdata
import statsmodels.api as sm
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from scipy import stats

from theoremcheck import DeclarationError, Study, study

TRUTH = {"x1": 1.0, "x2": 0.5}


def regression(rng, n=20):
    X = rng.normal(size=(n, 2))
    return X, X @ [1, 0.5] + rng.normal(size=n)


def ols(data):
    return sm.OLS(data[1], data[0]).fit()


def by_hand(data):
    fit = ols(data)
    pairs = zip(TRUTH, fit.params, fit.bse, strict=True)
    return {name: {"estimate": b, "se": se, "df": fit.df_resid} for name, b, se in pairs} | {
        "steps": 3
    }


def mae(rows):
    """The median absolute error."""
    return (rows.estimate - rows.truth).abs().median()


def sample(rng, n=10, shift=0.0):
    return rng.normal(shift, 1, n)


@pytest.fixture(scope="module")
def two():
    scenarios = [{"n": 10}, {"n": 30}]
    return study(regression, {"ols": ols, "hand": by_hand}, scenarios, truth=TRUTH, reps=60)


def test_one_fit_serves_every_estimand(two):
    rows = two.estimates.query("n == 30 and rep == 7 and method == 'ols'")
    fit = ols(two.data(7, n=30))
    assert rows.estimand.tolist() == ["x1", "x2"]
    assert_allclose(
        rows[["estimate", "se", "p", "truth"]].T, [fit.params, fit.bse, fit.pvalues, [1, 0.5]]
    )
    assert set(two.estimates.query("method == 'hand'").steps) == {3}
    table = two.summary(["bias", "coverage"]).pivot(
        index=["n", "estimand", "measure"], columns="method", values="estimate"
    )
    assert_allclose(table.ols, table.hand)
    assert_frame_equal(
        two.replay(7, n=30), two.estimates.query("n == 30 and rep == 7").reset_index(drop=True)
    )


@pytest.mark.slow
def test_an_expectation_is_about_its_own_estimand():
    methods = {"m": lambda x: {"a": x.mean(), "b": x.mean() + 1}}
    found = study(sample, methods, truth={"a": 0, "b": 0}, reps=10)
    found.expect("bias", "m", at_most=0.1, estimand="a", scale=1)
    with pytest.raises(AssertionError, match="estimand=b"):
        found.expect("bias", "m", at_most=0.1, scale=1)


def test_one_estimand_may_fail_alone():
    methods = {"m": lambda x: {"a": x[0], "b": x[0] if x[0] > 0 else np.nan}}
    found = study(sample, methods, truth={"a": 0, "b": 0}, reps=50)
    lost = (found.estimates.query("estimand == 'a'").estimate <= 0).sum()
    assert found.summary(["bias"]).failed.tolist() == [0, lost]


def test_a_truth_for_each_replicate_is_no_part_of_the_spread(cli):
    found = study(
        lambda rng: (truth := rng.normal(), truth + rng.normal(0, 0.1)),
        {"m": lambda data: (data[1], 0.1)},
        truth=lambda data: data[0],
        reps=4000,
    )
    found.estimates.to_csv("e.csv")
    assert cli("study e.csv --estimate estimate --se se --truth truth --table t.csv")[0] == 0
    for table in (found.summary(), pd.read_csv("t.csv")):
        figures = table.set_index("measure").estimate
        assert figures.empirical_se == pytest.approx(0.1, rel=0.04)
        assert figures.coverage == pytest.approx(0.95, abs=0.012)


def test_chosen_scenarios_have_the_numbers_of_the_whole_grid():
    def run(grid):
        return study(sample, {"m": np.mean}, grid, truth=lambda shift: shift, reps=5).estimates

    whole = run({"n": [3, 5], "shift": [0.0, 1.5]}).query("(n == 3) == (shift == 0)")
    chosen = [{"n": 3, "shift": 0.0}, {"shift": 1.5, "n": 5}]
    for grid in (chosen, pd.DataFrame(chosen)):
        assert_frame_equal(run(grid), whole.reset_index(drop=True))


def test_tests_alone_have_a_rejection_rate_and_nothing_else(cli):
    methods = {"t": lambda x: stats.ttest_1samp(x, 0), "never": lambda x: {"p": 1.0}}
    found = study(sample, methods, {"shift": [0.0, 3.0]}, reps=20)
    assert set(found.summary().measure) == {"power"}
    assert found.summary().estimate.tolist()[1:] == [0, 1, 0]
    assert "estimate" not in found.estimates
    assert "α = 0.05" in texts_of(found.figure("curve"))
    found.estimates.to_csv("e.csv")
    assert "rejection rate" in cli("study e.csv --p p --method method --by shift")[1]


def test_the_further_measures_are_what_they_say(two):
    rows = two.estimates.query("n == 10 and estimand == 'x2' and method == 'ols'")
    errors, names = rows.estimate - 0.5, ["rmse", "relative_bias", "median_bias"]
    found = two.summary(names).query("n == 10 and estimand == 'x2' and method == 'ols'")
    assert_allclose(
        found.estimate, [np.mean(errors**2) ** 0.5, errors.mean() / 0.5, errors.median()]
    )
    assert found.mcse.iloc[1] == pytest.approx(errors.sem() / 0.5)


@pytest.mark.slow
def test_the_bootstrap_gives_the_spread_of_a_measure_over_repeated_studies():
    errors = np.random.default_rng(0).normal(size=(500, 200))
    frame = pd.DataFrame({"estimate": errors[:50].ravel(), "study": np.repeat(range(50), 200)})
    found = Study.from_estimates(
        frame.assign(method="m"), truth=0, by="study", measures={"mae": mae}
    )
    spread = np.median(np.abs(errors), axis=1).std()
    assert found.summary(["mae"]).mcse.mean() == pytest.approx(spread, rel=0.15)


def test_a_measure_of_ones_own_is_like_any_other():
    methods = {"mean": np.mean, "first": lambda x: x[0]}
    found = study(sample, methods, truth=0, reps=100, measures={"mae": mae})
    gap = found.differences(["mae"]).iloc[0]
    assert gap.estimate == pytest.approx(
        np.diff(found.summary().query("measure == 'mae'").estimate)[0]
    )
    assert 0.03 < gap.mcse < 0.15
    found.expect("mae", "mean", below="first")
    with pytest.raises(AssertionError):
        found.expect("mae", "first", at_most=0.4)


def test_a_measure_that_raises_is_named_with_its_cell_and_loses_nothing():
    measures = {"odd": lambda rows: 1 // int(rows.n[0] - 5)}
    found = study(sample, {"m": np.mean}, {"n": [4, 5]}, truth=0, reps=5, measures=measures)
    with pytest.raises(DeclarationError, match=r"odd raised ZeroDivisionError.*m, n=5"):
        found.summary()
    assert len(found.summary(["bias"])) == 2


@pytest.mark.parametrize(
    ("method", "options", "said"),
    [
        (lambda x: {"a": 1.0, "c": 2.0}, {"truth": {"a": 0, "b": 0}}, "estimand b is missing"),
        (lambda x: (1.0, 0.5), {"truth": {"a": 0, "b": 0}}, "dict with the estimands a, b"),
        (lambda x: (1.0, -0.5), {"truth": 0}, "For two estimands, pass truth="),
        (lambda x: {"a": 1, "b": (1, 2)}, {"truth": {"a": 0}}, "'b' is no estimand"),
        (lambda x: {"estimate": 1, "rep": 2}, {}, "Rename"),
        (lambda x: sm.OLS(x, x).fit(), {"truth": 0}, "Name the coefficients"),
        (np.mean, {"grid": [{"n": 2}, {"n": 3}, {"n": 2.0}]}, "repeats scenario 1"),
        (np.mean, {"grid": [{"n": 2}, {"shift": 3}]}, "the same ones"),
        (np.mean, {"measures": {"bias": mae}}, "name of its own"),
        (np.mean, {"measures": ["bias"]}, "Pass functions by name"),
    ],
)
def test_a_mistake_is_told_its_remedy(method, options, said):
    with pytest.raises(DeclarationError, match=said):
        study(sample, {"m": method}, reps=3, **options)


@pytest.mark.parametrize("checkpoint", ["kept", None])
def test_a_late_mistake_loses_no_finished_replicate(folder, checkpoint):
    calls = []

    def method(x):
        calls.append(x)
        return {"a": x[0], "b": x[1]} if x[0] < 2.6 else {"a": x[0]}

    options = {"methods": {"m": method}, "truth": {"a": 0, "b": 0}}
    with pytest.raises(DeclarationError, match="finished fits") as stopped:
        study(sample, reps=1000, checkpoint=checkpoint, **options)
    path, finished = (
        checkpoint or re.search("checkpoint='(.*)'", str(stopped.value))[1],
        len(calls) - 1,
    )
    calls.clear()
    resumed = study(sample, reps=finished, checkpoint=path, **options).estimates
    assert len(calls) <= 3
    assert_frame_equal(resumed, study(sample, reps=finished, **options).estimates)


WRITERS = {
    "xlsx": lambda frame, path: frame.to_excel(path, index=False, startrow=2),
    "dta": lambda frame, path: frame.to_stata(path, write_index=False),
    "rds": lambda frame, path: rdata.write_rds(
        path, frame.astype({"method": "category", "estimand": "category"})
    ),
    "parquet": lambda frame, path: frame.to_parquet(path),
}


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_table_in_another_format_gives_the_same_numbers(cli, write, two, suffix):
    WRITERS[suffix](
        two.estimates[["n", "estimand", "rep", "method", "estimate", "se"]], f"e.{suffix}"
    )
    words = "--estimate estimate --se se --method method --rep rep --estimand estimand --by n"
    status, output = cli(f"study e.{suffix} {words} --truth x1=1,x2=0.5 --table t.csv")
    assert status == 0, output
    assert_allclose(
        pd.read_csv("t.csv").query("measure == 'bias'").estimate,
        two.summary(["bias"]).estimate,
        1e-10,
    )
    design = f"--design e.{suffix} --target estimate --columns se n -k design.exact"
    assert cli(f"verify numpy.linalg:lstsq {design}")[0] == 0
    write(f"bad.{suffix}", "a,b")
    assert f"cannot be read as a .{suffix}" in cli(f"study bad.{suffix} --estimate a")[1]


def test_a_column_has_one_number_of_decimals(folder):
    methods = {"z": lambda x: (x.mean(), 0.1 + 1e-17 * x[0]), "mean": lambda x: (x.mean(), x.std())}
    found = study(sample, methods, {"shift": [0.0, 0.3, 9.0]}, truth=0, reps=300)
    for measure, digits, places in [
        ("power", None, {3}),
        ("model_se", None, {3}),
        ("bias", 5, {5}),
    ]:
        found.save_table("t.csv", [measure], digits=digits)
        figures = " ".join(pd.read_csv("t.csv")[list(methods)].to_numpy().ravel())
        assert {len(each) for each in re.findall(r"\d\.?(\d*)", figures)} == places


def test_a_table_may_be_part_of_a_study_and_for_word(folder, two):
    two.save_table("t.docx", measures=["bias"], where={"n": 30})
    rows = [[cell.text for cell in row.cells] for row in docx.Document("t.docx").tables[0].rows]
    assert [row[0] for row in rows] == ["estimand", "Bias, n = 30", "x1", "x2"]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_a_table_compiles(folder, write):
    methods = {"a_1 & 5%": np.mean, "[b]": lambda x: np.nan if x[0] > 1 else x[0]}
    study(
        lambda rng, n, law: sample(rng, n),
        methods,
        {"law": ["[x]", "#2"], "n": [3]},
        truth=0,
        reps=30,
    ).save_table("t.tex")
    write(
        "paper.tex",
        r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{t}\end{document}",
    )
    subprocess.run(["pdflatex", "-halt-on-error", "paper"], check=True, capture_output=True)
    assert (folder / "paper.pdf").read_bytes().startswith(b"%PDF")


def texts_of(figure):
    return " ".join(each.get_text() for each in figure.findobj(lambda it: hasattr(it, "get_text")))


@pytest.mark.parametrize("kind", ["lollipop", "nested-loop", "curve", "zip"])
@pytest.mark.slow
def test_a_figure_keeps_its_labels_inside_and_says_what_it_leaves_out(kind):
    names = ["multiple imputation by chained equations", "complete cases", "weighting"]
    methods = dict.fromkeys(names, lambda x: (x.mean(), x.std() if x[0] < 1 else np.nan))
    laws = [f"missing not at random, variant {k}" for k in range(3)]
    grid = {"law": laws, "n": [5, 9], "rho": [0.5]}
    found = study(lambda rng, n, **_: sample(rng, n), methods, grid, truth=0, reps=30)
    figure = found.figure(kind, None if kind == "zip" else "coverage")
    figure.draw_without_rendering()
    drawn, whole = figure.get_tightbbox(), figure.bbox_inches.padded(0.01)
    assert (whole.contains(*drawn.p0), whole.contains(*drawn.p1)) == (True, True)
    text = " ".join(texts_of(figure).split())
    lost = found.summary(["bias"]).failed.sum()
    assert all(each in text for each in [laws[-1], "rho = 0.5", "nominal 95%", f"{lost} of 540"])


def test_a_model_that_sometimes_lacks_a_coefficient_has_failed_there():
    def model(x):
        return sm.OLS(x, pd.DataFrame({"b" if x[0] < 1 else "other": np.ones(len(x))})).fit()

    methods = {"model": model, "nan": lambda x: {"b": x[1]} if x[0] < 1 else np.nan}
    failed = study(sample, methods, truth={"b": 0}, reps=40).summary(["bias"]).failed
    assert 0 < failed[0] == failed[1] < 40
    with pytest.raises(DeclarationError, match="estimand c is missing: it has"):
        study(sample, {"model": model}, truth={"c": 0}, reps=40)


def test_an_output_that_looks_like_one_of_ours_is_not_silently_unused():
    with pytest.raises(DeclarationError, match="If pvalue is its p, name it p"):
        study(sample, {"m": lambda x: {"estimate": 1, "pvalue": 0.5}}, reps=2)


@pytest.mark.slow
def test_a_truth_that_has_changed_cannot_pass_for_the_studys():
    shift = -1
    found = study(sample, {"m": np.mean}, truth=lambda data: shift, reps=10)
    fixed = study(sample, {"m": np.mean}, truth=lambda: shift, reps=10)
    shift = 0
    with pytest.raises(DeclarationError, match="truth has changed"):
        found.expect("bias", "m", at_most=0.2)
    with pytest.raises(AssertionError):
        fixed.expect("bias", "m", at_most=0.2)


def test_a_new_value_behind_an_old_label_is_not_resumed(folder):
    def run(chance):
        grid, generate = (
            {"p": {"rare": [chance]}},
            lambda rng, p: rng.normal() + 9 * (rng.random() < p[0]),
        )
        return study(
            generate, {"m": float}, grid, truth=0, reps=3000, checkpoint="c"
        ).estimates.estimate

    assert (run(0.0001) > 5).sum() < (run(0.003) > 5).sum()
