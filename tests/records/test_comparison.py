from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from zoo import results
from zoo.sound import lstsq, ridge_by_svd

from theoremcheck import MinNorm, Ridge
from theoremcheck.decision.evidence import Evidence, Point, Verdict
from theoremcheck.record.assemble import merge
from theoremcheck.record.comparison import compare
from theoremcheck.record.files import encode
from theoremcheck.record.schema import Record, Result


def one(verdict, **fields):
    result = Result(theorem="t", scenario="s", subject="f", verdict=Verdict(verdict), **fields)
    return Record(results=[result])


def with_mean(estimate):
    point = Point(estimate, estimate - 0.005, estimate + 0.005, 1.0, 0.02, 1.0)
    return one("fail", claims=[Evidence("mean", "=", Verdict.FAIL, point)])


def with_claims(*verdicts):
    claims = [
        Evidence("exact", "=", Verdict(v), label=f"claim {i}") for i, v in enumerate(verdicts)
    ]
    return one("fail", claims=claims, fixed_inputs=True)


def with_cutoff(rcond, **fields):
    subject = MinNorm(lambda X, y: np.linalg.lstsq(X, y, rcond)[0], name="f")
    return Record(results=list(results(subject, "stress.column_scales")), **fields)


@pytest.mark.parametrize(
    ("old", "new", "regression"),
    [
        (one("pass"), one("fragile"), True),
        (one("pass"), one("inconclusive"), True),
        (one("pass"), one("skip"), True),
        (one("skip"), one("fail"), True),
        (one("pass"), Record(results=[]), True),
        (one("fail"), one("pass"), False),
        (one("fail", known="why"), one("fail", known="why"), False),
        (Record(results=[]), one("pass"), False),
        (with_mean(1.1), with_mean(1.11), False),
        (with_mean(1.1), with_mean(1.2), True),
        (with_claims("fail", "pass"), with_claims("fail", "fail"), True),
        (with_claims("fail", "fail"), with_claims("fail", "pass"), False),
    ],
)
def test_what_counts_as_a_regression(old, new, regression):
    assert bool(compare(old, new).regressions) == regression


def run_of(complete=True, **verdicts):
    results = [
        Result(theorem=id.replace("_", "."), scenario="s", subject="f", verdict=Verdict(verdict))
        for id, verdict in verdicts.items()
    ]
    return Record(results=results, complete=complete)


@pytest.mark.parametrize(
    ("old", "new", "regression"),
    [
        (run_of(a="pass", b="fail", c="skip"), run_of(a="pass", b="fail", c="fail"), True),
        (
            run_of(a="pass", b="fail", stress_c="skip"),
            run_of(a="pass", b="fail", stress_c="fail"),
            False,
        ),
        (run_of(a="error", b="skip"), run_of(a="pass", b="fail"), False),
        (run_of(load="error"), run_of(a="pass"), False),
        (run_of(a="pass"), run_of(load="error"), True),
        (run_of(a="pass", b="pass"), run_of(complete=False, a="pass"), False),
        (run_of(a="pass", b="pass"), run_of(complete=False, a="fail"), True),
    ],
)
def test_checks_that_one_run_could_not_make(old, new, regression):
    found = compare(old, new)
    assert (bool(found.regressions), bool(found.doubt)) == (regression, not new.complete)


def test_mending_a_subject_is_no_regression():
    def record(factor):
        subject = MinNorm(lambda X, y: factor * np.linalg.lstsq(X, y, 1e-6)[0], name="f")
        return Record(results=list(results(subject, "everyday.shapes.tall", "stress.column")))

    assert [result.verdict for result in record(2).results] == ["fail", "fail"]
    assert not compare(record(2), record(1)).regressions


def test_an_envelope_that_shrank_is_a_regression():
    wide, narrow = with_cutoff(1e-9), with_cutoff(1e-6)
    assert wide.results[0].verdict == narrow.results[0].verdict == "fragile"
    assert "now goes wrong on milder data" in compare(wide, narrow).regressions[0].text
    assert not compare(narrow, wide).regressions


@pytest.mark.parametrize(
    "subject",
    [MinNorm(lstsq), Ridge(lambda X, y, penalty: ridge_by_svd(X, y, 2 * penalty), loss="sum")],
    ids=["sound", "faulty"],
)
def test_another_seed_is_no_regression(subject):
    checks = "everyday.(shapes|rank)|minnorm.risk|ridge.risk"
    old, new = (Record(seed=s, results=list(results(subject, checks, seed=s))) for s in (1, 2))
    assert not compare(old, new).regressions


def test_the_command_names_the_axis_and_the_versions(cli, folder):
    for name, rcond in {"1.0": None, "1.1": 1e-6}.items():
        (folder / f"{name}.json").write_bytes(encode(with_cutoff(rcond, versions={"lib": name})))
    status, output = cli("compare 1.0.json 1.1.json --report changes.html")
    assert status == 1
    for text in (output, (folder / "changes.html").read_text(encoding="utf-8")):
        assert "column scales" in text
        assert "lib 1.0 → 1.1" in text
    assert cli("compare 1.1.json 1.0.json")[0] == 0


def test_merging_keeps_both_runs_of_one_subject():
    merged = merge([("old", one("pass")), ("new", replace(one("fail"), complete=False))])
    assert {r.subject: r.verdict for r in merged.results} == {"f (old)": "pass", "f (new)": "fail"}
    assert not merged.complete


@pytest.mark.parametrize(("factor", "status"), [(1, 0), (1.05, 1)])
def test_a_looser_accuracy_is_told_and_hides_no_regression(cli, write, factor, status):
    fit = "import numpy as np\nfit = lambda X, y: {} * np.linalg.lstsq(X, y)[0]"
    for name, times, options in [("old", 1, ""), ("new", factor, "--rtol 0.1")]:
        write("my.py", fit.format(times))
        verify = f"verify my.py:fit --as min-norm --quick -k shapes {options}"
        assert cli(f"{verify} --report {name}.json")[0] == 0
    found, output = cli("compare old.json new.json")
    assert (found, "Accuracy: rounding → a relative error of 0.1" in output) == (status, True)


def test_a_fault_that_has_spread_is_a_regression_on_any_seed():
    def record(always, seed):
        def fit(X, y):
            if always or len(X) < X.shape[1]:
                raise ValueError("no")
            return lstsq(X, y)

        checks = results(MinNorm(fit), "everyday.(shapes|rank|types)", seed=seed)
        return Record(seed=seed, results=list(checks))

    assert compare(record(False, 0), record(True, 1)).regressions


@pytest.mark.parametrize("seed", range(1, 5))
def test_whether_a_search_applies_does_not_depend_on_the_seed(seed):
    (found,) = results(LinearRegression, "fwl.partial.any design", seed=seed)
    assert found.verdict == "pass"
