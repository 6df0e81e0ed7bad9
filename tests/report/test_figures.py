"""How a recorded plot is drawn."""

import re

import pytest

from theoremcheck import Plot, Series
from theoremcheck.report.figures import render


@pytest.mark.parametrize(
    ("ends", "ticks"),
    [
        ([0.01, 100], ["0.01", "0.1", "1", "10", "100"]),
        ([1e3, 1e6], ["10³", "10⁴", "10⁵", "10⁶"]),
        ([1e-5, 1], ["10⁻⁵", "10⁻⁴", "10⁻³", "10⁻²", "10⁻¹", "1"]),
        ([1e5, 1e6], ["10⁵", "2·10⁵", "5·10⁵", "10⁶"]),
    ],
)
def test_a_logarithmic_axis_has_one_notation(ends, ticks):
    plot = Plot("", [Series.of("", ends, [0, 1])], x_label="x", y_label="y", log_x=True)
    texts = re.findall(r">([^<>]+)</text>", render(plot).decode())
    assert texts[: texts.index("x")] == ticks
