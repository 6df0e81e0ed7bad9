"""What a page or a terminal says about one subject, two versions of it, or a class's homework."""

import csv
import html
import json
import re

import pytest

from theoremcheck.decision.evidence import Verdict
from theoremcheck.record.files import read
from theoremcheck.report.plots import plots_of

RIGHT = """
import numpy as np

def fit(X, y, lam):
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    return Vt.T @ (s / (s**2 + len(X) * lam) * (U.T @ y))
"""
SLIPPED = RIGHT.replace("len(X) * lam", "lam")
CLASS = """
import numpy as np

class Model:
    def __init__(self, fit_intercept=False):
        self.fit_intercept = fit_intercept

    def fit(self, X, y):
        self.coef_ = 1.01 * np.linalg.lstsq(X, y)[0]
        return self
"""


def results_in(path):
    return json.loads(path.read_bytes())["results"]


def text_of(path):
    return html.unescape(re.sub(r"<[^>]+>", " ", path.read_text("utf-8").partition("<body")[2]))


def test_the_cover_says_what_was_verified_and_what_was_not(cli, write, folder):
    write("my.py", RIGHT)
    assert cli("verify my.py:fit --as ridge --loss mean --quick --report r.html")[0] == 0
    cover = text_of(folder / "r.html").partition("Contents")[0]
    assert "You can use fit" in cover
    assert 'checked as ridge with loss="mean", to within rounding' in cover
    assert re.search(r"Not checked: hard data.*weights", cover)


@pytest.mark.parametrize(
    ("source", "target"),
    [(SLIPPED, "fit --as ridge --loss mean"), (CLASS, "Model --as least-squares")],
)
def test_a_smallest_case_is_a_script_that_shows_got_and_right(
    cli, shell, write, folder, source, target
):
    write("my.py", source)
    assert cli(f"verify my.py:{target} --quick --report r.json")[0] == 1
    write("case.py", next(r["example"] for r in results_in(folder / "r.json") if r["example"]))
    status, before = shell("python case.py")
    assert status == 0, before
    assert "got" in before
    assert "right" in before
    write("my.py", source.replace("+ lam", "+ 2 * lam").replace("1.01", "1.125"))
    assert shell("python case.py")[1] != before


def test_a_comparison_tells_one_fault_once(cli, write, folder):
    for name, source in {"old": RIGHT, "new": SLIPPED}.items():
        write(f"{name}.py", source)
        cli(f"verify {name}.py:fit --as ridge --loss mean --quick --report {name}.json")
    assert cli("compare old.json new.json --report c.html")[0] == 1
    page = (folder / "c.html").read_text("utf-8")
    assert sum(r["verdict"] == "fail" for r in results_in(folder / "new.json")) > 5
    assert page.count('class="finding fail"') == 1
    assert 'class="copy"' in page
    assert "old.py" not in page


def test_a_run_is_brief_and_a_replay_prints_the_numbers_of_the_card(shell, folder):
    chapter = "--pyargs theoremcheck.theorems.weight_error"
    status, output = shell(f"pytest -q {chapter} --theorem-report r.json")
    found = read(folder / "r.json").results
    assert status == 0
    assert any(result.counterexample for result in found)
    assert len(output.splitlines()) < 10
    card = next(r for r in found if r.name == "minnorm.risk[tall]")
    status, output = shell(f"{card.replay} --theorem-report again.json")
    assert status == 0
    assert all(figure in output for figure in card.claims[0].point.figures())


@pytest.fixture
def homework(write, folder):
    (folder / "class").mkdir()
    handed_in = {
        "=a": "import scipy.linalg\nfrom _shared import fit",
        "_shared": RIGHT,
        "b": SLIPPED,
        "c": "def fit(:",
        "d": "raise KeyboardInterrupt",
        "e": f"{SLIPPED}\nimport theoremcheck as t\nfit = t.Ridge(fit, loss='sum')",
        "scipy": RIGHT,
    }
    for name, source in handed_in.items():
        write(f"class/{name}.py", source)
    write("class/late.PY", RIGHT)
    return "verify class/:fit --as ridge --loss mean --quick"


def test_a_broken_file_costs_only_its_own_row(cli, homework, folder):
    status, output = cli(f"{homework} --marks marks.csv --report r.html")
    assert (status, "Verifying b.py, 2 of 6." in output) == (1, True)
    with (folder / "marks.csv").open(encoding="utf-8") as file:
        rows = {row["subject"]: row for row in csv.DictReader(file)}
    verdicts = {name: row["verdict"] for name, row in rows.items()}
    assert verdicts == {
        "'=a": "pass",
        "b": "fail",
        "c": "error",
        "d": "error",
        "e": "error",
        "scipy": "pass",
    }
    assert [rows[name]["mark"] for name in ("c", "scipy")] == ["0.000", "1.000"]
    assert "SyntaxError" in rows["c"]["finding"]
    assert "sets its own kind" in rows["e"]["finding"]
    assert "6 subjects" in text_of(folder / "r.html")
    assert "_shared.py, late.PY" in text_of(folder / "r.html")


def test_an_interrupted_run_writes_no_marks(cli, homework, folder, monkeypatch):
    monkeypatch.setattr("theoremcheck.verification.run.interrupted", lambda: True)
    assert cli(f"{homework} --marks marks.csv")[0] == 130
    assert not (folder / "marks.csv").exists()


def test_a_smallest_case_finds_the_modules_beside_its_subject(cli, shell, write, folder):
    (folder / "mine").mkdir()
    write("mine/helper.py", SLIPPED)
    write("mine/my.py", "import helper\nfit = lambda X, y, lam: helper.fit(X, y, lam)")
    cli("verify mine/my.py:fit --as ridge --loss mean --quick --report r.json")
    write("case.py", next(r["example"] for r in results_in(folder / "r.json") if r["example"]))
    assert shell("python case.py")[1].startswith("got")


def test_silently_wrong_levels_stand_out(cli, write, folder):
    write("my.py", "import numpy as np\nfit = lambda X, y: np.linalg.lstsq(X, y, rcond=1e-5)[0]")
    cli("verify my.py:fit --as least-squares -k column_scales --report r.json")
    (_, plot), *_ = plots_of(read(folder / "r.json").results, automatic=False)
    assert [series.label for series in plot.series if series.style == "alarm"] == [
        "wrong, with no warning"
    ]


@pytest.mark.parametrize(
    "text", ["name,grade\n", f"subject,verdict,mark,{','.join(Verdict)},finding,comment\n"]
)
def test_marks_replace_no_other_file(cli, homework, write, folder, text):
    write("grades.csv", text)
    assert cli(f"{homework} --marks grades.csv")[0] == 2
    assert (folder / "grades.csv").read_text() == text
