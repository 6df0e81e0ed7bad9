import numpy as np
import pandas as pd
import pytest

from theoremcheck import (
    DeclarationError,
    Exact,
    Mean,
    Proportion,
    assert_mean,
    save_figure,
    save_table,
    sweep,
)
from theoremcheck.studies import sweep_files
from theoremcheck.theorems.weight_error import min_norm_risk_eq

RISKY = ["=cmd()", "50% of a_b & $c^"]


def maximum_of_uniforms(n, label=""):
    """Right up to n = 2."""
    return Mean(lambda rng, size: rng.random((size, n)).max(axis=1), equals=(n + 2) / 6)


@pytest.fixture(scope="module")
def table():
    return sweep(maximum_of_uniforms, {"n": np.arange(1, 5), "label": RISKY})


def test_it_shows_where_a_formula_breaks_and_by_how_much(table):
    assert set(table.query("verdict == 'fail'").n) == {3, 4}
    assert set(table.query("verdict == 'pass'").n) == {1, 2}
    assert table.query("n == 4").relative_error.tolist() == pytest.approx([-0.2] * 2, abs=0.005)


def test_a_cell_does_not_depend_on_the_rest_of_the_grid(table):
    cell = sweep(maximum_of_uniforms, {"label": RISKY[1], "n": [4]})
    assert cell.estimate.item() == table.estimate.iloc[-1]


def test_a_cell_that_raises_spares_the_others():
    found = sweep(maximum_of_uniforms, {"n": [0, 1]})
    assert found.verdict.tolist() == ["error", "pass"]
    assert "ValueError" in found.note[0]


def test_a_theorem_runs_in_its_scenarios():
    assert "Longley" in set(sweep(min_norm_risk_eq).scenario)


def test_a_wrong_parameter_is_named():
    with pytest.raises(DeclarationError, match=r"Give a dict of \['n', 'label'\]"):
        sweep(maximum_of_uniforms, {"m": [1]})


@pytest.mark.parametrize(
    ("suffix", "start"), [("pdf", b"%PDF"), ("png", b"\x89PNG"), ("svg", b"<")]
)
def test_figures(table, tmp_path, suffix, start):
    save_figure(
        pd.concat([table[:4], table[4:].reset_index(drop=True)]), tmp_path / f"figure.{suffix}"
    )
    assert (tmp_path / f"figure.{suffix}").read_bytes().startswith(start)


def test_a_csv_table_is_rounded_and_holds_no_formula(table, tmp_path):
    save_table(table, tmp_path / "table.csv")
    saved = pd.read_csv(tmp_path / "table.csv")
    assert saved.label[0] == "'=cmd()"
    assert np.all(np.abs(saved.estimate - table.estimate) < (table.high - table.low) / 20)
    assert np.all(saved.estimate.round(4) == saved.estimate)


def test_a_latex_table_keeps_text_as_text(table, tmp_path):
    save_table(table, tmp_path / "table.tex")
    assert r"50\% of a\_b \& \$c{\textasciicircum}" in (tmp_path / "table.tex").read_text()


def test_evidence_displays_as_a_sentence():
    evidence = assert_mean(lambda rng, size: rng.random(size), equals=0.5)
    assert repr(evidence).startswith("PASS mean: observed 0.")


@pytest.mark.parametrize(
    "claim",
    [
        Mean(lambda rng, size: rng.normal(-1.1, 0.1, size), equals=-1),
        Mean(lambda rng, size: rng.normal(1.1, 0.1, size), equals=1, scale=0.5),
        Proportion(lambda rng, size: rng.random(size) < 0.3, equals=0.2),
    ],
)
def test_a_relative_error_has_one_definition(claim):
    (row,) = sweep(lambda: claim).itertuples()
    assert row.relative_error == pytest.approx(row.estimate / row.theory - 1)


def test_a_refuted_cell_says_that_stopping_biased_it(table):
    assert table.note.str.contains("biases").tolist() == (table.verdict == "fail").tolist()


def test_entries_may_lie_along_names(tmp_path):
    def claim(n):
        def draws(rng, size):
            return rng.normal(n, 0.1, (size, 2))

        return Mean(draws, equals=n, along=("method", ["ols", "ridge"]))

    found = sweep(claim, {"n": [1, 2]})
    assert found.verdict.tolist() == ["pass", "pass"]
    save_figure(found, tmp_path / "figure.svg")


@pytest.mark.parametrize("grid", [[0, 0.5, 1, 1.5, 2], [0, 0.5, 1.5, 2]])
def test_no_line_crosses_a_pole(tmp_path, monkeypatch, grid):
    drawn = []
    monkeypatch.setattr(sweep_files, "render", lambda plot, format: drawn.append(plot) or b"")
    found = sweep(lambda x: Exact(1 / (x - 1), equals=1 / (x - 1)), {"x": grid})
    save_figure(found, tmp_path / "figure.svg")
    assert drawn[0].series[0].theory == [-1, -2, None, 2, 1]


def test_files_suit_a_journal(table, tmp_path):
    greek = table.rename(columns={"n": "λ₁²"})
    save_figure(greek, tmp_path / "figure.pdf")
    save_table(greek, tmp_path / "table.tex")
    assert b"/Type3" not in (tmp_path / "figure.pdf").read_bytes()
    assert r"\lambda" in (tmp_path / "table.tex").read_text("ascii")
