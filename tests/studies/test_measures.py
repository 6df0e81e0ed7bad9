"""The measures, and files of estimates as people save them."""

import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from theoremcheck import DeclarationError, Study

RSIMSUM = Path(os.environ.get("RSIMSUM_DIR", "absent"))
COMMAND = "study e.csv --estimate b --se se --truth 0.5 --method method --table t.csv"
rng = np.random.default_rng(0)
SHARED = rng.normal(0.5, 0.2, 40)
FRAME = pd.DataFrame(
    {
        "i": np.repeat(range(1, 41), 2),
        "method": ["CC", "None"] * 40,
        "b": (np.repeat(SHARED, 2) + rng.normal(0, 0.1, 80)).round(5),
        "se": rng.uniform(0.1, 0.3, 80).round(5),
    }
)
FRAME.loc[[2, 7], "b"], FRAME.loc[10, "se"] = np.nan, np.nan


@pytest.mark.skipif(not RSIMSUM.is_dir(), reason="RSIMSUM_DIR does not name rsimsum's MIsim files")
@pytest.mark.parametrize("pairing", ["", "--rep dataset"])
def test_every_figure_is_rsimsums(cli, folder, pairing):
    (folder / "e.csv").write_bytes((RSIMSUM / "MIsim.csv").read_bytes())
    assert cli(f"{COMMAND} --reference CC {pairing}")[0] == 0
    got, right = (
        pd.read_csv(p, index_col=[0, 1]) for p in ("t.csv", RSIMSUM / "MIsim-expected.csv")
    )
    assert sorted(got.index) == sorted(right.index)
    itself = right.index == ("CC", "precision_gain")
    assert_allclose(got.loc[right.index][~itself], right[~itself], rtol=1e-11)
    assert_allclose(got.loc[right.index][itself], right[itself], atol=1e-6)


def of(frame, **options):
    return Study.from_estimates(
        frame.rename(columns={"b": "estimate", "i": "rep"}), truth=0.5, **options
    )


def figure(table, method, measure):
    return table.set_index(["method", "measure"]).loc[method, measure]


def test_a_row_that_lacks_a_number_is_left_out_of_every_measure():
    kept = FRAME.dropna().query("method == 'CC'")
    row = figure(of(FRAME).summary(), "CC", "bias")
    assert_allclose(
        [row.estimate, row.mcse, row.usable, row.failed], [kept.b.mean() - 0.5, kept.b.sem(), 38, 2]
    )


def test_differences_have_the_error_of_paired_data():
    errors = (FRAME.dropna().pivot(index="i", columns="method", values="b") - 0.5) ** 2
    gap = (errors["None"] - errors["CC"]).dropna()
    row = figure(of(FRAME).differences(), "None", "mse")
    assert_allclose([row.estimate, row.mcse, row.usable], [gap.mean(), gap.sem(), 37])


def test_replicates_pair_by_number_however_the_rows_are_ordered():
    gains = [
        figure(of(each, reference="CC").summary(), "None", "precision_gain")
        for each in (FRAME, FRAME.sample(frac=1, random_state=0))
    ]
    assert gains[0].mcse == pytest.approx(gains[1].mcse)


def test_degrees_of_freedom_intervals_and_p_values_are_used():
    frame = FRAME.dropna().query("method == 'CC'")

    def share(measure, **columns):
        return of(frame.assign(**columns)).summary([measure]).estimate.item()

    assert share("coverage", df=2) == np.mean(
        abs(frame.b - 0.5) <= stats.t.ppf(0.975, 2) * frame.se
    )
    assert share("power", df=2) == np.mean(abs(frame.b) >= stats.norm.ppf(0.975) * frame.se)
    assert share("coverage", low=frame.b, high=9) == np.mean(frame.b <= 0.5)
    assert share("power", p=frame.se / 4) == np.mean(frame.se <= 0.2)


SAVED = {
    "write.csv": FRAME.to_csv(na_rep="NA", quoting=2, index_label=""),
    "write.csv2": FRAME.to_csv(na_rep="NA", sep=";", decimal=",", index_label=""),
    "write.table": FRAME.to_csv(na_rep="NA", sep=" ", index_label=False),
    "Stata": FRAME.to_csv(index=False, na_rep=".").replace(",0.", ",."),
    "Stata's other missing values": FRAME.to_csv(index=False, na_rep=".a"),
    "all quoted": FRAME.to_csv(index=False, quoting=1),
    "a spreadsheet": "\ufeffResults,,,\r\n,,,\r\n"
    + FRAME.to_csv(index=False, na_rep="#N/A", lineterminator="\r\n")
    + ",,,\r\n",
    "tabs": FRAME.to_csv(index=False, sep="\t"),
    "spaces after commas": FRAME.to_csv(index=False, na_rep="NA").replace(",", " , "),
    "a comma at each end": FRAME.to_csv(index=False, lineterminator=",\n"),
    "blank lines": FRAME.to_csv(index=False, lineterminator="\n\n"),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_result(cli, folder, name):
    (folder / "e.csv").write_bytes(SAVED[name].encode())
    status, output = cli(f"{COMMAND} --rep i")
    assert (status, "3 of 80 rows lack" in output) == (0, True), output
    got, right = pd.read_csv("t.csv", keep_default_na=False), of(FRAME).summary()
    assert got.method.tolist() == right.method.tolist()
    assert_allclose(
        got[["estimate", "mcse", "failed"]], right[["estimate", "mcse", "failed"]], 1e-12
    )


CLEAN = FRAME.to_csv(index=False)


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        (CLEAN, "--se stderr", "Choose from ['i', 'method', 'b', 'se']"),
        (CLEAN, "--estimate beta", "['i', 'method', 'b', 'se']"),
        (CLEAN, "--truth half", "no column 'half'"),
        (CLEAN, "--reference MI", "Choose from ['CC', 'None']"),
        (CLEAN, "--table e.csv", "would replace the estimates"),
        (CLEAN + "41,CC,failed,1\n", "", "Line 82, column 'b', holds 'failed'"),
        (CLEAN + "41,CC,0,5,0,1\n", "", "82"),
        (CLEAN + "41,CC,0,5,1\n", "", "Line 82 has more cells"),
        (CLEAN + "41,CC,0.5,-1\n", "", "Line 82, column 'se'"),
        (CLEAN + "41,,0.5,1\n", "", "Line 82, column 'method', is missing"),
        (CLEAN + "40,CC,0.5,1\n", "--rep i", "two rows for replicate 40"),
        ("i,method,b,se\n", "", "no rows"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_refused_with_the_cause(
    cli, write, folder, text, options, words
):
    write("e.csv", text)
    status, output = cli(f"{COMMAND} {options}")
    assert (status, words in output) == (2, True), output
    assert (folder / "e.csv").read_text() == text


def test_scenarios_are_told_apart_and_the_page_can_be_built_again(cli, folder):
    pd.concat([FRAME.assign(n=10, theta=0.5), FRAME.assign(n=20, theta=0)]).to_csv("e.csv")
    status, output = cli(f"{COMMAND} --by n --truth theta --report s.html")
    assert (status, "paired by the order of their rows" in output) == (0, True)
    table = pd.read_csv("t.csv")
    assert list(table)[:5] == ["n", "method", "measure", "estimate", "mcse"]
    assert np.diff(table.query("method == 'CC' and measure == 'bias'").estimate) == pytest.approx(
        0.5
    )
    assert len(json.loads((folder / "s.json").read_bytes())["studies"][0]["rows"]) == 36
    assert cli("report s.json --report again.html")[0] == 0
    page = (folder / "again.html").read_text(encoding="utf-8")
    assert all(f"{kind} plot" in page for kind in ("Zip", "Lollipop", "Nested-loop"))
    assert "could not be drawn" not in page


HOSTILE = FRAME.assign(method=FRAME.method.replace({"CC": "=A_1 & <b>|$"}))


@pytest.mark.parametrize(
    ("name", "text"),
    [("t.csv", "'=A_1"), ("t.md", r"=A\_1 \& \<b\>\|\$"), ("t.tex", r"=A\_1 \& \ensuremath{<}b")],
)
def test_a_table_has_methods_across_errors_in_brackets_and_text_as_text(folder, name, text):
    of(HOSTILE).save_table(name)
    content = (folder / name).read_text(encoding="utf-8")
    assert text in content
    assert "2 failed" in content.replace("$", "")
    assert "(0.0" in content.replace("$", "")
    assert "<b>" not in of(HOSTILE)._repr_html_()


@pytest.mark.parametrize("kind", ["zip", "lollipop", "nested-loop"])
def test_a_figure_is_saved_as_pdf(folder, kind):
    of(HOSTILE).save_figure("f.pdf", kind)
    assert (folder / "f.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("labels", [("1.1", "1.10"), ("1e20", "1e30")])
def test_scenarios_that_differ_stay_apart(cli, folder, labels):
    pd.concat([FRAME.assign(g=label) for label in labels]).to_csv("e.csv")
    assert cli(f"{COMMAND} --by g")[0] == 0
    assert pd.read_csv("t.csv", dtype=str).g.nunique() == 2


@pytest.mark.parametrize(
    ("columns", "options", "words"),
    [
        ({"p": 3}, {}, "outside"),
        ({"df": 0}, {}, "not positive"),
        ({"low": 1, "high": 0}, {}, "reversed"),
        ({"low": 0}, {}, "go together"),
        ({}, {"power_df": -3}, "positive number"),
        ({}, {"power_df": np.nan}, "positive number"),
    ],
)
def test_impossible_estimates_are_refused(columns, options, words):
    with pytest.raises(DeclarationError, match=words):
        Study.from_estimates(FRAME.assign(estimate=FRAME.b, **columns), **options)


def test_power_df_overrules_a_methods_own_interval():
    frame = pd.DataFrame({"method": "m", "estimate": [3.0, 13.0], "se": 1, "low": 1, "high": 20})
    powers = (Study.from_estimates(frame, power_df=df).summary(["power"]) for df in (None, 1))
    assert [table.estimate[0] for table in powers] == [1, 0.5]
