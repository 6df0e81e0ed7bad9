"""Years, prices and a user's own table: a wrong fit is told in an analyst's terms."""

import json
import re
import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import HuberRegressor, LogisticRegression, PoissonRegressor
from zoo import first_red, results
from zoo.sound import lstsq

from theoremcheck import DeclarationError, LeastSquares, as_function
from theoremcheck.checks.effort import Effort
from theoremcheck.regression.own_design import OwnDesign

POISSON = "verify sklearn.linear_model:PoissonRegressor"
ON_VISITS = "--design visits.csv --target visits -k design.exact"


@pytest.fixture
def visits(folder):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "year": rng.integers(1995, 2025, 60),
            "price": rng.normal(4e5, 9e4, 60).round(-2),
            "urban": rng.integers(0, 2, 60),
        }
    )
    rate = np.exp(1 + 0.03 * (frame.year - 2010) + 2e-6 * (frame.price - 4e5) + 0.4 * frame.urban)
    frame["visits"] = rng.poisson(rate)
    frame.to_csv(folder / "visits.csv", index=False)
    return frame


def test_the_first_lines_name_the_years_both_slopes_and_a_remedy(cli):
    status, output = cli(f"{POISSON} --quick")
    head = "\n".join(output.splitlines()[:5])
    assert status == 0
    assert re.search(r"years, PoissonRegressor gives a slope of 0.000, where 0.0\d+ is right", head)
    assert "What to do: Centre the columns" in head


def test_a_wrong_fit_to_the_users_table_fails_and_leads(cli, visits, folder):
    status, output = cli(f"{POISSON} --design visits.csv --target visits --quick --report r.html")
    assert status == 1
    assert output.startswith("FAIL     On your data")
    assert re.search(r"at fault (is|are) .*price", output)
    assert "Standardise the columns. Run that way, it was right on your data." in output
    found = json.loads((folder / "r.json").read_bytes())["results"][0]["coefficients"]
    X = visits.drop(columns="visits")
    sound = PoissonRegressor(alpha=0, solver="newton-cholesky", tol=1e-12)
    slopes = sound.fit((X - X.mean()) / X.std(), visits.visits).coef_ / X.std()
    assert [each["name"] for each in found] == ["year", "price", "urban", "(intercept)"]
    assert found[1]["right"] == pytest.approx(slopes.price, rel=0.2)
    assert "Nothing is refuted" not in (folder / "r.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("warning", "verdict"), [("It did not converge.", "fragile"), ("Please cite us.", "fail")]
)
def test_only_a_warning_about_the_fit_softens_that(visits, warning, verdict):
    def fit(X, y):
        if X.max() < 1e4:
            return lstsq(X, y)
        warnings.warn(warning, stacklevel=1)
        return np.zeros(X.shape[1])

    design = OwnDesign.from_frame(visits, "visits")
    assert next(results(LeastSquares(fit), "design.exact", design=design)).verdict == verdict


PIPELINES = """
    from sklearn.decomposition import PCA
    from sklearn.linear_model import PoissonRegressor
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    scaled = make_pipeline(StandardScaler(), PoissonRegressor())
    rotated = make_pipeline(PCA(), PoissonRegressor())
"""


@pytest.mark.parametrize(
    ("command", "status", "words"),
    [
        (f"scaled {ON_VISITS}", 0, "right on your data"),
        ("scaled", 2, "Give one with --design"),
        (f"rotated {ON_VISITS}", 2, "only scalers may come before"),
    ],
)
def test_a_pipeline_of_scalers_is_judged_by_its_last_step(
    cli, write, visits, command, status, words
):
    write("my.py", PIPELINES)
    got, output = cli(f"verify my.py:{command}")
    assert (got, words in output) == (status, True), output


def test_no_remedy_is_named_that_does_not_work():
    def gives_up_on_many_rows(X, y):
        return lstsq(X, y) * (len(y) != 61)

    (found,) = results(LeastSquares(gives_up_on_many_rows), "stress.real_columns.years")
    assert (found.verdict, found.remedy) == ("fragile", "")


def test_the_adapter_of_a_penalised_gamma_fit_gives_it_a_dispersion_of_one():
    from statsmodels.api import GLM

    from theoremcheck.kinds import Gamma
    from theoremcheck.verification.targets import as_subject

    assert first_red(as_subject(GLM.fit_regularized, Gamma), effort=Effort(quick=True)) is None


def test_a_multinomial_fit_to_two_classes_is_refused():
    model = LogisticRegression()
    with pytest.raises(DeclarationError, match="multi_class"):
        as_function(model, parameters={"multi_class": "multinomial"})


def test_a_default_penalty_that_spoils_the_users_fit_is_not_taken_away():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"area": rng.normal(size=100)})
    frame["yen"] = 4e7 + 1e7 * frame.area + rng.normal(0, 4e6, 100)
    assert first_red(HuberRegressor, "design.exact", design=OwnDesign.from_frame(frame, "yen"))
