"""A package outside ours adds a kind, through its entry point alone."""

import json
import shutil
import sys
from pathlib import Path

import pytest
from zoo import first_red

from theoremcheck import DeclarationError
from theoremcheck.kinds import Kind, everyday

pytestmark = pytest.mark.slow

EXAMPLE = Path(__file__).parents[2] / "examples/new_kind"


def test_an_installed_kind_is_like_any_other(folder, shell, monkeypatch):
    shutil.copytree(EXAMPLE, folder / "package")
    shutil.copy(EXAMPLE / "forecasts.py", folder)
    offline = "--no-index --no-deps --no-build-isolation"
    assert shell(f"{sys.executable} -m pip install -q {offline} --target site ./package")[0] == 0
    monkeypatch.setenv("PYTHONPATH", str(folder / "site"))
    assert "blend" in shell("theoremcheck verify --help")[1]

    status, output = shell(
        "theoremcheck verify forecasts.py:by_multiplier --as blend --report r.html"
    )
    assert status == 0, output
    results = {r["scenario"]: r for r in json.loads((folder / "r.json").read_bytes())["results"]}
    assert results["tall"]["verdict"] == "pass"
    assert results["collinearity"]["verdict"] == "fragile"
    assert len(results["collinearity"]["envelope"]["levels"]) == 13
    assert "Where it is safe" in (folder / "r.html").read_text(encoding="utf-8")

    status, output = shell("theoremcheck verify forecasts.py:by_rescaling --as blend --quick")
    assert status == 1
    assert "It fits least squares, and then rescales" in output
    assert "Smallest case found" in output


@pytest.mark.parametrize(
    ("members", "complaint"),
    [
        ({"everyday": everyday.USUAL}, "has no invariants or stresses"),
        ({"everyday": (), "invariants": (), "stresses": ()}, "no answer would be compared"),
    ],
)
def test_a_kind_that_would_check_nothing_is_refused(members, complaint):
    members |= {"title": "mine", "builtin": print, "exact": print}
    with pytest.raises(DeclarationError, match=complaint):
        type("Mine", (Kind,), members)(lambda X, y: y)


def test_an_exact_answer_that_leaves_out_a_part_is_refused():
    class Forgetful(Kind):
        title, invariants, stresses = "mine", (), ()
        everyday = (everyday.shapes,)

        def builtin(X, y):
            return y.sum(), y.mean()

        def shapes(self, problem):
            return {"sum": (), "mean": ()}

        def exact(self, problem):
            return {"sum": problem.y.sum()}

    with pytest.raises(DeclarationError, match="has no mean"):
        first_red(Forgetful(Forgetful.builtin))
