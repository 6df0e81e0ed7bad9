"""A stranger can tell from the terminal, or from the page, whether the code can be used."""

import re

import pytest
from playwright.sync_api import expect

RIGHT = "import numpy as np\nfit = lambda X, y: np.linalg.lstsq(X, y)[0]"
INVERSE = "import numpy as np\nfit = lambda X, y: np.linalg.inv(X.T @ X) @ X.T @ y"
ROUNDED = f"{RIGHT}.round(2)"
PHONE, DESK = {"width": 390, "height": 800}, {"width": 1280, "height": 800}


def test_a_pass_is_short_and_says_what_it_leaves_out(cli):
    status, output = cli("verify sklearn.linear_model:Lasso --quick")
    assert (status, len(output.splitlines()) <= 10) == (0, True)
    assert "You can use Lasso" in output
    assert "Not checked: hard data" in output


@pytest.mark.slow
def test_many_findings_fit_on_a_screen(cli):
    status, output = cli("verify sklearn.linear_model:PoissonRegressor")
    assert (status, len(output.splitlines()) <= 40) == (0, True)
    assert "Use PoissonRegressor with care" in output


def test_a_finding_names_the_code_the_data_both_answers_and_what_to_do(cli, write):
    write("my.py", ROUNDED)
    status, output = cli("verify my.py:fit --as least-squares --quick")
    assert (status, output.count("FAIL"), "<lambda>" in output) == (1, 1, False)
    assert re.search(r"\d rows.* gives a slope of \S+ for column \d, where \S+ is right", output)
    assert "Cause: It rounds the weights to 2 decimal places.\n         What to do:" in output
    assert "Do not use fit as it is" in output


def test_a_wrong_answer_that_is_excused_is_still_told(cli):
    status, output = cli("verify numpy.linalg:lstsq -k 'stress.offset or shapes'")
    assert (status, "lstsq is wrong, with no warning, when a column's mean" in output) == (0, True)


def test_the_set_up_waits_behind_a_flag(cli, write):
    write("my.csv", "y,a,b\n" + "".join(f"{i % 3},{i},{i * i % 7}\n" for i in range(9)))
    command = "verify numpy.linalg:lstsq --design my.csv --target y -k design"
    short, long = cli(command)[1], cli(f"{command} -v")[1]
    assert ("true weights are" in short, "true weights are" in long) == (False, True)
    assert "Not checked: hard data" in short


@pytest.fixture
def opened(browser, folder):
    with browser.new_context() as context:

        def opened(name, viewport=DESK):
            page = context.new_page()
            page.set_viewport_size(viewport)
            page.goto((folder / name).as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]
            return page

        yield opened


@pytest.mark.slow
def test_a_page_opens_on_the_answer_and_says_where_the_code_is_safe(cli, write, opened):
    write("my.py", INVERSE)
    write("my.csv", "y,a,b\n" + "".join(f"{i % 3},{i},{i * i % 7}\n" for i in range(9)))
    chosen = "--design my.csv --target y -k 'collinearity or design'"
    cli(f"verify my.py:fit --as least-squares {chosen} --report r.html")
    for viewport in (DESK, PHONE):
        page = opened("r.html", viewport)
        expect(page.get_by_text("Use fit with care")).to_be_in_viewport()
        row = page.locator(".safety tr", has_text="differ by 1 part in x")
        for words in ("for x up to 1,000,000", "wrong, with no warning", "within that range"):
            expect(row).to_contain_text(words)
    page.emulate_media(media="print")
    expect(row).to_be_visible()


@pytest.mark.slow
def test_a_narrowed_page_says_that_no_hard_data_were_tried(cli, write, opened):
    write("my.py", INVERSE)
    cli("verify my.py:fit --as least-squares -k shapes --report r.html")
    page = opened("r.html")
    expect(page.locator("#safe")).to_contain_text("left out the checks on hard data")
    page.get_by_text("Run the checks that were left out").click()
    expect(page.locator(".cover pre")).to_contain_text("theoremcheck verify my.py:fit")
    expect(page.locator(".cover pre")).not_to_contain_text("-k")


@pytest.mark.slow
def test_a_class_can_be_searched_by_name_or_by_finding(cli, write, folder, opened):
    (folder / "class").mkdir()
    for name, source in {"ada": RIGHT, "bob": ROUNDED, "cy": "fit = lambda X, y: 1 / 0"}.items():
        write(f"class/{name}.py", source)
    cli("verify class/:fit --as least-squares --quick --report r.html")
    page = opened("r.html", PHONE)
    expect(page.locator(".totals")).to_contain_text("rounds the weights")
    page.get_by_role("searchbox").fill("rounds")
    expect(page.locator(".finding:visible h3")).to_have_text(re.compile("bob gives a wrong answer"))
    page.get_by_role("searchbox").fill("cy")
    expect(page.locator(".finding:visible h3")).to_have_text(re.compile("cy gives no usable"))
    page.get_by_role("searchbox").fill("Ada")
    for media in ("screen", "print"):
        page.emulate_media(media=media)
        expect(page.locator(".lead:visible")).to_contain_text("You can use ada")
