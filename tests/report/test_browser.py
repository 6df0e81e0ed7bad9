"""The report of a whole run, in Chromium."""

import os
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
from playwright.sync_api import expect, sync_playwright
from zoo import results
from zoo.sound import normal_equations

from theoremcheck import LeastSquares
from theoremcheck.checks.theorems import catalogue
from theoremcheck.decision.evidence import CAPACITY
from theoremcheck.record.assemble import merge
from theoremcheck.record.files import read
from theoremcheck.record.schema import Description, Record
from theoremcheck.report.publish import publish

SCRIPT = "<script>alert(1)</script>"
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--no-first-run"]
# Long enough to catch only a hang. Playwright's own limits time the page, on a busy machine.
PATIENCE_MS = 300_000
expect.set_options(timeout=PATIENCE_MS)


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


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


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
    assert set(events) == {report.as_uri()}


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
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    expect(page.get_by_text("could not be drawn")).to_have_count(0)


def test_failures_come_first_and_users_text_stays_text(visit):
    page = visit()
    expect(page.locator(".lead")).to_contain_text("did not pass")
    expect(page.locator("main > section").first).to_contain_text(f"raised ValueError: {SCRIPT}")
    expect(page.locator("script")).to_have_count(1)


def test_search(visit):
    page = visit()
    page.get_by_role("searchbox").fill("first TOUCH of ridge")
    assert shown(page) == ["ridge.slope0"]


def test_filters(visit):
    page = visit()
    page.get_by_label("Subject", exact=True).select_option(SCRIPT)
    assert shown(page) == ["everyday.shapes", "stress.collinearity"]
    page.get_by_label("Verdict", exact=True).select_option("fragile")
    assert shown(page) == ["stress.collinearity"]


def test_links_lead_somewhere_even_past_a_filter(visit):
    page = visit("#ridge.risk")
    expect(page.locator("[id='ridge.risk']")).to_be_in_viewport()
    broken = "[...document.links].filter(a => !document.getElementById(a.hash.slice(1))).length"
    assert page.evaluate(broken) == 0
    page.get_by_role("searchbox").fill("nothing matches this")
    page.get_by_role("navigation").get_by_text("Double descent").click()
    expect(page.get_by_role("heading", name="Double descent", level=2)).to_be_in_viewport()


def test_source_on_demand_and_a_replay_to_copy(visit):
    page = visit(permissions=["clipboard-read", "clipboard-write"])
    theorem = page.locator("[id='ridge.risk']")
    expect(theorem.get_by_text("def ridge_risk_eq")).to_be_hidden()
    theorem.get_by_text("Source", exact=True).click()
    expect(theorem.get_by_text("def ridge_risk_eq")).to_be_visible()
    theorem.get_by_text("Replay", exact=True).click()
    theorem.get_by_role("button").first.click()
    expect(theorem.get_by_role("button").first).to_have_text("Copied")
    assert "ridge.risk[tall]" in page.evaluate("navigator.clipboard.readText()")


def test_a_phone_never_scrolls_sideways(visit):
    page = visit(viewport={"width": 360, "height": 740})
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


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
