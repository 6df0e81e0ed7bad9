"""The report of a whole run, in Chromium."""

import re
import subprocess
import sys
from dataclasses import replace

import pytest
from playwright.sync_api import expect
from zoo import results
from zoo.sound import normal_equations

from theoremcheck import LeastSquares
from theoremcheck.checks.theorems import catalogue
from theoremcheck.decision.evidence import CAPACITY, Verdict
from theoremcheck.record.assemble import merge
from theoremcheck.record.files import read
from theoremcheck.record.schema import BUILT_IN, Description, Record, Result
from theoremcheck.report.publish import publish
from theoremcheck.theorems import HEADLINES

pytestmark = pytest.mark.slow

SCRIPT = "<script>alert(1)</script>"
PATIENCE_MS = 120_000


@pytest.fixture(scope="module")
def whole_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    options = ["--pyargs", "theoremcheck.theorems", "--theorem-report", "run.json"]
    subprocess.run([sys.executable, "-m", "pytest", *options], cwd=folder, check=False)
    return folder / "run.json"


@pytest.fixture(scope="module")
def report(whole_run):
    """The catalogue, with a subject whose every word is markup."""

    def fit(X, y):
        if X.shape[1] == 1:
            raise ValueError(SCRIPT)
        return normal_equations(X, y)

    found = results(LeastSquares(fit, name=SCRIPT), "everyday.shapes", "stress.collinearity")
    about = Description(title=SCRIPT, chapter=SCRIPT, order=(0, 0), formulas=[SCRIPT], text=SCRIPT)
    own = Record(
        notes=[SCRIPT],
        theorems={"everyday.shapes": about},
        results=[replace(each, replay=f"replay {SCRIPT}") for each in found],
    )
    path = whole_run.with_name("page.html")
    publish(merge([("ours", read(whole_run)), ("theirs", own)]), path)
    return path


@pytest.fixture
def visit(browser, report):
    """Open the report. Any console message, dialog or request fails the test."""
    events, pages = [], []

    def visit(fragment="", **options):
        page = browser.new_page(**options)
        page.set_default_timeout(PATIENCE_MS)
        pages.append(page)
        for event in ("console", "pageerror"):
            page.on(event, lambda message: events.append(str(message)))
        page.on("dialog", lambda dialog: (events.append("a dialog"), dialog.dismiss()))
        page.on("request", lambda request: events.append(request.url))
        page.goto(report.as_uri() + fragment)
        return page

    yield visit
    for page in pages:
        page.context.close()
    assert {event.partition("?")[0] for event in events} == {report.as_uri()}


def shown(page):
    return page.locator(".theorem:visible").evaluate_all("all => all.map(each => each.id)")


def test_every_theorem_passes_within_the_budget_of_false_alarms(whole_run):
    found = read(whole_run).results
    assert [result.name for result in found if result.verdict != "pass"] == []
    assert {result.theorem for result in found} == {theorem.id for theorem in catalogue()}
    assert sum(claim.parts for result in found for claim in result.claims) <= CAPACITY


def test_it_is_small_and_every_image_is_drawn(visit, report):
    page = visit()
    assert report.stat().st_size < 8e6
    assert page.evaluate("document.querySelectorAll('*').length") < 25_000
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.wait_for_function("[...document.images].every(image => image.complete)")
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    expect(page.get_by_text("could not be drawn")).to_have_count(0)


def test_failures_come_first_and_users_text_stays_text(visit):
    page = visit()
    expect(page.locator(".lead:visible")).to_contain_text("did not pass")
    expect(page.locator("#subjects + section")).to_contain_text(f"raised ValueError: {SCRIPT}")
    expect(page.locator("script")).to_have_count(1)


def test_search(visit):
    page = visit()
    page.get_by_role("searchbox").fill("first TOUCH of ridge")
    assert shown(page)[0] == "ridge.slope0"
    page.keyboard.press("Enter")
    expect(page.locator("[id='ridge.slope0']")).to_be_focused()
    number = page.locator("[id='ridge.risk'] .number").text_content()
    page.get_by_role("searchbox").fill(number)
    assert shown(page)[0] == "ridge.risk"
    page.get_by_role("searchbox").fill("zebra")
    expect(page.locator("#nothing")).to_contain_text("Try the name of a method")
    expect(page.locator("#nothing")).to_be_visible()


QUERIES = {
    "double descent": "dd.first_descent",
    "Cramer-Rao": "crb.bound",
    "Gauss-Markov": "gm.blue",
    "R'(0)": "ridge.slope0",
    "bias variance tradeoff": "bv.decomp",
    "training error": "mse.train",
    "normal equations": "ols.normal",
    "hat matrix": "pinv.projector",
    "omitted variable bias": "ovb.bias",
    "James Stein": "js.risk",
    "leave one out": "loo.shortcut",
    "robust standard errors": "sandwich.cov",
    "early stopping": "gd.early_stop",
    "soft thresholding": "lasso.soft_threshold",
    "Tikhonov regularization": "ridge.formula",
    "false discovery rate": "bh.fdr",
    "conformal prediction": "conformal.split",
    "Newey-West": "hac.long_run",
    "what is the optimal learning rate": "gd.optimal",
    "Frisch Waugh": "fwl.partial",
    "why standardize": "scale.ridge",
    "ridge risk formula": "ridge.risk",
    "my loss blows up": "gd.stable",
    "what if the variance isn't constant": "sandwich.cov",
    "coefficients go crazy when two features are almost the same": "minnorm.direction",
}


def test_a_natural_query_finds_its_theorem_among_the_first_three(visit):
    page, missed = visit(), {}
    for query, wanted in QUERIES.items():
        page.get_by_role("searchbox").fill(query)
        if wanted not in (first := shown(page)[:3]):
            missed[query] = first
    assert missed == {}


def test_a_chapters_title_finds_all_of_it(visit):
    page = visit()
    chapter = page.locator(".chapter[data-title='Double descent'] .theorem")
    its_cards = chapter.evaluate_all("all => all.map(each => each.id)")
    page.get_by_role("searchbox").fill("Double descent")
    assert len(its_cards) > 3
    assert set(its_cards) <= set(shown(page))


def test_a_search_lives_in_the_address_and_back_restores_it(visit):
    page = visit("?q=cramer+rao")
    assert shown(page)[0] == "crb.bound"
    page.get_by_role("navigation").get_by_text("Double descent").click()
    expect(page.get_by_role("searchbox")).to_have_value("")
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("cramer rao")
    assert shown(page)[0] == "crb.bound"


def test_the_catalogue_opens_on_its_headlines_and_their_figures(whole_run):
    record = read(whole_run)
    headlines = [result for result in record.results if result.theorem in HEADLINES]
    publish(replace(record, results=headlines), whole_run.with_name("alone.html"))
    cover = whole_run.with_name("alone.html").read_text("utf-8").partition("<nav")[0]
    assert cover.count("<img") == len(HEADLINES)


def test_a_card_can_be_checked_with_a_pencil(visit):
    card = visit().locator("[id='ridge.risk']")
    row = card.locator("tr", has_text="rank deficient").first
    expect(row.locator("[data-name='Theory']")).to_have_text(re.compile(r"^2\.79[89]"))
    expect(row).to_contain_text("λ = ")
    expect(row.locator("+ tr")).to_contain_text("σ = (4.2, 2.3, 1.7)")
    for symbol in ("w*: ", "w*⊥: ", "cᵢ: ", "τ: ", "λ: "):
        expect(card.locator(".symbols")).to_contain_text(symbol)


def test_a_margin_is_in_the_units_of_its_estimate(visit, whole_run):
    found = next(r for r in read(whole_run).results if r.name == "ovb.bias[tall, skewed noise]")
    row = visit().locator("[id='ovb.bias'] tr", has_text="tall, skewed noise").first
    margin = float(row.locator("[data-name='Margin']").text_content())
    assert margin == pytest.approx(found.claims[0].point.margin, rel=0.05)


def test_no_figure_has_a_nameless_axis(whole_run):
    plots = [plot for result in read(whole_run).results for plot in result.plots]
    assert len(plots) > 40
    assert {"", "mean"}.isdisjoint(plot.y_label for plot in plots)


def test_a_chapter_prints_alone_and_a_figure_is_saved(visit):
    page = visit()
    with page.expect_download() as saving:
        page.locator("[id='ridge.risk']").get_by_text("Save figure").first.click()
    assert saving.value.suggested_filename == "ridge.risk-1.svg"
    assert b"<svg" in saving.value.path().read_bytes()
    page.evaluate("() => { window.print = () => {} }")
    page.locator(".chapter[data-title='Double descent']").get_by_text("as a handout").click()
    page.emulate_media(media="print")
    assert {id.partition(".")[0] for id in shown(page)} == {"dd"}
    for words in ("Margin", "X = Σσᵢuᵢvᵢᵀ", "Seed 0"):
        assert words in page.locator("body").inner_text()


def test_the_keyboard_can_skip_to_the_text(visit):
    page = visit()
    page.keyboard.press("Tab")
    expect(page.locator(".to-content")).to_be_focused()
    expect(page.locator(".to-content")).to_be_in_viewport()


def test_one_subjects_findings_are_not_shown_under_another(visit):
    page = visit()
    expect(page.locator(".totals tbody tr")).to_have_count(2)
    expect(page.locator(".matrix thead th").first).to_have_css("position", "sticky")
    expect(page.locator(".finding:visible")).to_have_count(2)
    page.get_by_label("Subject", exact=True).select_option(BUILT_IN)
    expect(page.locator(".finding:visible")).to_have_count(0)


def test_a_smallest_case_is_printed(visit):
    page = visit()
    page.emulate_media(media="print")
    expect(page.locator(".finding pre").first).to_be_visible()


def test_filters(visit):
    page = visit()
    page.get_by_label("Subject", exact=True).select_option(SCRIPT)
    assert shown(page) == ["everyday.shapes", "stress.collinearity"]
    page.get_by_label("Verdict", exact=True).select_option("fragile")
    assert shown(page) == ["stress.collinearity"]


def test_links_lead_somewhere_even_past_a_filter(visit):
    page = visit("#ridge.risk")
    expect(page.locator("[id='ridge.risk']")).to_be_in_viewport()
    broken = (
        "[...document.links].filter(a => a.hash && "
        "!document.getElementById(a.hash.slice(1))).length"
    )
    assert page.evaluate(broken) == 0
    page.get_by_role("searchbox").fill("zebra")
    page.get_by_role("navigation").get_by_text("Double descent").click()
    expect(page.get_by_role("heading", name="Double descent", level=2)).to_be_in_viewport()


def test_source_on_demand_and_a_replay_to_copy(visit):
    page = visit(permissions=["clipboard-read", "clipboard-write"])
    theorem = page.locator("[id='ridge.risk']")
    expect(theorem.get_by_text("def ridge_risk_eq")).to_be_hidden()
    theorem.get_by_text("Source", exact=True).click()
    expect(theorem.get_by_text("def ridge_risk_eq")).to_be_visible()
    theorem.get_by_text("Replay", exact=True).click()
    theorem.locator(".copy").first.click()
    expect(theorem.locator(".copy").first).to_have_text("Copied")
    expect(theorem.locator(".copy").first).to_have_text("Copy")
    assert "ridge.risk[tall]" in page.evaluate("navigator.clipboard.readText()")


def test_a_phone_never_scrolls_sideways(visit):
    page = visit(viewport={"width": 360, "height": 740})
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.get_by_role("searchbox").bounding_box()["width"] > 300


def test_it_reads_without_javascript(visit):
    page = visit(java_script_enabled=False)
    expect(page.locator("[id='ridge.risk'] .badge").first).to_have_text("✓ pass")
    expect(page.get_by_role("searchbox")).to_be_hidden()


def test_dark_on_screen_and_light_in_print(visit):
    page = visit(color_scheme="dark")
    red_in_text = "parseInt(getComputedStyle(document.body).color.slice(4))"
    assert page.evaluate(red_in_text) > 180
    page.emulate_media(media="print")
    assert page.evaluate(red_in_text) < 60
    expect(page.get_by_role("searchbox")).to_be_hidden()


def test_every_badge_can_be_seen(browser, tmp_path):
    found = [Result(theorem=str(each), scenario="s", subject="f", verdict=each) for each in Verdict]
    publish(Record(results=found), tmp_path / "page.html")
    with browser.new_page() as page:
        page.goto((tmp_path / "page.html").as_uri())
        for verdict in Verdict:
            badge = page.locator(f"[id='{verdict}'] .{verdict}").first
            badge.scroll_into_view_if_needed()
            expect(badge).to_be_in_viewport()
