"""Estimates that were made elsewhere."""

import numpy as np
import pandas as pd
import pytest

from theoremcheck import Study

RNG = np.random.default_rng(0)
TRUTH = RNG.normal(size=4000)
VARYING = pd.DataFrame({"theta": TRUTH, "estimate": TRUTH + RNG.normal(0, 0.1, 4000), "se": 0.1})


def figures(frame, **options):
    found = Study.from_estimates(frame, **options).summary()
    return found.set_index(["method", "measure"])


def test_a_truth_that_varies_is_no_part_of_the_spread():
    found = figures(VARYING.assign(method="m"), truth="theta").estimate["m"]
    assert found.empirical_se == pytest.approx(0.1, rel=0.04)
    assert found.model_se_error == pytest.approx(0, abs=4)
    assert found.coverage == pytest.approx(0.95, abs=0.012)
    assert found.unbiased_coverage == pytest.approx(0.95, abs=0.012)


def test_a_copy_of_the_reference_that_sometimes_fails_gains_no_precision():
    rows = VARYING.assign(rep=range(4000))
    copy = rows.assign(method="copy", estimate=rows.estimate.mask(rows.rep % 10 == 0))
    found = figures(pd.concat([rows.assign(method="m"), copy]), truth=0.0, reference="m")
    assert found.estimate["copy", "precision_gain"] == pytest.approx(0, abs=1e-9)


def test_an_empty_error_is_no_failure():
    assert figures(VARYING.assign(method="m", error=""), truth="theta").failed.max() == 0


def bias(cli, folder, content, options="--truth 2"):
    (folder / "e.txt").write_bytes(content)
    status, output = cli(f"study e.txt --estimate estimate {options} --table t.csv")
    if status:
        return output
    return pd.read_csv(folder / "t.csv").set_index("measure").estimate["bias"]


PLAIN = "name,estimate\nZoë,2.013\nb,2.207\nc,2.080\n"
FROM_R = """"rep" "n" "estimate" "se" "error"
"1" 1 50 2.013 0.1 ""
"2" 2 50 2.207 0.1 ""
"3" 3 50 2.080 0.1 ""
"""
FILES = {
    "R, with row names and a last column of empty strings": FROM_R.encode(),
    "a title with a line break": ('"Results of\nthe study"\n' + PLAIN).encode(),
    "a title, and CR line ends": ("Results\n" + PLAIN).replace("\n", "\r").encode(),
    "cp1252": PLAIN.encode("cp1252"),
    "UTF-16": PLAIN.replace(",", "\t").encode("utf-16"),
    "one column": b"estimate\n2.013\n2.207\n2.080\n",
    "tabs": PLAIN.replace(",", "\t").encode(),
}


@pytest.mark.parametrize("name", FILES)
def test_an_ordinary_file_gives_the_right_bias(cli, folder, name):
    assert bias(cli, folder, FILES[name]) == pytest.approx(0.1)


def test_a_row_of_totals_is_no_replicate(cli, folder):
    assert "Line 5 says 'Total'" in bias(cli, folder, (PLAIN + "Total,6.3\n").encode())


def test_a_negative_truth_may_have_an_exponent(cli, folder):
    assert bias(cli, folder, PLAIN.encode(), "--truth -1e-3") == pytest.approx(2.101)
