"""A study's page, in Chromium."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from theoremcheck import study

TWELVE = {"n": [10, 20, 40], "mechanism": ["at random", "not at random"], "rho": [0.0, 0.5]}


def mean(x, shift=0.0):
    return x.mean() + shift, x.std(ddof=1) / len(x) ** 0.5


def shaky(x):
    if x[0] > 1:
        raise ValueError(f"the step was {x[0]:.4f}, after {len(x)} iterations")
    return mean(x)


METHODS = {
    "complete cases": mean,
    "inverse probability weighting": lambda x: mean(x, 0.2),
    "shaky": shaky,
    "first half": lambda x: mean(x[::2]),
    "all but one": lambda x: mean(x[1:]),
    "multiple imputation": lambda x: mean(x, -0.3),
}


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    result = study(
        lambda rng, n, **_: rng.normal(size=n),
        METHODS,
        TWELVE,
        truth=0.0,
        reps=300,
        seed=7,
        name="means",
        description="Six <ways> to find a mean.",
    )
    result.save_report(path := tmp_path_factory.mktemp("study") / "page.html")
    return result, path


@pytest.fixture
def page(browser, found):
    with browser.new_page(viewport={"width": 1280, "height": 900}) as opened:
        opened.goto(found[1].as_uri())
        yield opened


def test_it_opens_with_what_was_run(page):
    for words in [
        "Six <ways>",
        "complete cases, inverse",
        "300 in each of 12 scenarios",
        "7",
        "truth",
    ]:
        expect(page.get_by_text(words).first).to_be_in_viewport()


def test_failed_fits_are_told_once_with_like_reasons_together(page, found):
    failed = found[0].estimates.error.notna().sum()
    expect(page.locator(".troubles tbody tr")).to_have_count(1)
    expect(page.locator(".troubles")).to_contain_text(
        re.compile(rf"step was …, after … iterations\s*{failed}")
    )
    expect(page.locator(".summary", has_text="failed")).to_have_count(0)


def test_each_measure_has_a_line_a_table_and_a_figure(page):
    expect(page.locator(".measure")).to_have_count(9)
    expect(page.locator(".measure:has(h2 + p + table ~ figure img)")).to_have_count(9)
    page.locator("#means-coverage tbody tr").last.evaluate("row => row.scrollIntoView()")
    page.mouse.wheel(0, -100)
    expect(page.locator("#means-coverage thead th").first).to_be_in_viewport()


def test_the_best_is_found_by_paired_differences(browser, tmp_path):
    methods = {"plain": mean, "shrunk": lambda x: mean(0.98 * x), "twin": lambda x: mean(0.98 * x)}
    for names, best in [(["plain", "shrunk"], "shrunk"), (["shrunk", "twin"], "tied")]:
        result = study(
            lambda rng: rng.normal(size=9),
            {k: methods[k] for k in names},
            truth=0,
            reps=200,
            name="s",
        )
        table = result.summary(["mse"])
        assert np.ptp(table.estimate) < table.mcse.min()
        result.save_report(tmp_path / "page.html", ["mse"])
        with browser.new_page() as page:
            page.goto((tmp_path / "page.html").as_uri())
            expect(page.locator("td.best")).to_have_text(best)


def test_with_no_effect_the_best_test_is_the_one_nearest_alpha(browser, tmp_path):
    methods = {"valid": mean, "eager": lambda x: (x.mean(), 0.05)}
    study(lambda rng: rng.normal(size=40), methods, truth=0, reps=200).save_report(
        tmp_path / "page.html", ["power"]
    )
    with browser.new_page() as page:
        page.goto((tmp_path / "page.html").as_uri())
        expect(page.locator("td.best")).to_have_text("valid")


def test_tables_and_figures_are_saved_under_telling_names(page):
    files = {}
    for words in ("CSV", "LaTeX", "PDF", "PNG"):
        with page.expect_download() as saving:
            page.locator("#means-coverage").get_by_text(words, exact=True).first.click()
        files[saving.value.suggested_filename] = saving.value.path().read_bytes()
    assert pd.read_csv(io.BytesIO(files["means-coverage.csv"])).shape == (12, 10)
    assert files["means-coverage.tex"].startswith(rb"\begin{tabular}")
    assert files["means-coverage-nested-loop.pdf"].startswith(b"%PDF")
    assert files["means-coverage-nested-loop.png"].startswith(b"\x89PNG")
    pasted = page.locator("#means-coverage tbody").inner_text().strip().splitlines()
    assert {len([cell for cell in row.split("\t") if cell]) for row in pasted} == {10}


OVERFLOWING = """[...document.querySelectorAll('table :is(td, th)')].filter(cell =>
    cell.getBoundingClientRect().right > innerWidth + 1 || cell.scrollWidth > cell.clientWidth + 1
).length"""


# Inside margins of an inch.
@pytest.mark.parametrize("inches", [8.27 - 2, 8.5 - 2], ids=["A4", "Letter"])
def test_print_keeps_every_column(page, inches):
    page.emulate_media(media="print")
    page.set_viewport_size({"width": int(96 * inches), "height": 900})
    assert page.evaluate(OVERFLOWING) == 0


def test_on_a_phone_a_number_is_seen_with_its_labels(page):
    page.set_viewport_size({"width": 390, "height": 800})
    assert (page.evaluate(OVERFLOWING), page.evaluate("document.documentElement.scrollWidth")) == (
        0,
        390,
    )
    row = page.locator("#means-bias tbody tr").last
    labels = "cells => cells.map(cell => getComputedStyle(cell, '::before').content).join()"
    assert all(name in row.locator("th, td").evaluate_all(labels) for name in [*TWELVE, *METHODS])
    assert row.bounding_box()["height"] < 400
