"""The pytest plugin, in projects of other people's."""

import json
import re
from xml.etree import ElementTree

import pytest

OWN = '''
import numpy as np
from theoremcheck import Mean, assert_mean, theorem

@theorem("own.square", r"\\frac{1}{", scenarios={"one": 1.0, "two": 2.0})
def square_eq(sd):
    """A square's mean is the variance."""
    return Mean(lambda rng, size: rng.normal(0, sd, size) ** 2, equals=sd, within=0.1)

def test_waiting_time():
    assert_mean(lambda rng, size: rng.exponential(size=size), equals=1)
'''
VERIFIED = """
import numpy as np
from theoremcheck import LeastSquares, verify

def fit(X, y):
    return np.linalg.solve(X.T @ X, X.T @ y) * (2 if len(y) > 2000 else 1)

@verify(LeastSquares(fit), {})
def test_fit(check):
    check()
"""


def results(path):
    found = json.loads(path.read_bytes())["results"]
    return [{key: value for key, value in each.items() if key != "seconds"} for each in found]


def test_it_is_inert_until_used(shell, write, folder):
    write(
        "test_plain.py",
        """
        import sys

        def test_nothing_is_loaded():
            assert "_theoremcheck_pytest" in sys.modules
            assert not {"numpy", "theoremcheck"} & set(sys.modules)
        """,
    )
    alone = "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 python -B -m pytest -p theoremcheck"
    status, output = shell(f"{alone} -p no:cacheprovider")
    assert status == 0, output
    assert [path.name for path in folder.iterdir()] == ["test_plain.py"]


def test_a_failure_gives_its_evidence_a_replay_and_a_report(shell, write, folder):
    write("test_own.py", OWN)
    status, output = shell("pytest --theorem-seed 3 --theorem-report r/run.html --junitxml j.xml")
    evidence = re.search(r"observed [\d.]+, expected 2; margin 10%, interval \[.*draws", output)[0]
    assert status == 1
    assert [each["verdict"] for each in results(folder / "r/run.json")] == ["pass", "fail", "pass"]
    assert r'<pre class="latex">\frac{1}{</pre>' in (folder / "r/run.html").read_text("utf-8")
    assert not list(ElementTree.parse("j.xml").iter("property"))
    status, again = shell(re.search("Replay: (.*)", output)[1])
    assert status == 1
    assert evidence in again


def test_results_do_not_depend_on_order_selection_or_workers(shell, write, folder):
    write("test_own.py", OWN)
    write("reverse.py", "def pytest_collection_modifyitems(items):\n    items.reverse()")
    ways = {"serial": "", "workers": "-n 2", "reversed": "-p reverse", "some": "-k 'any or wait'"}
    for name, way in ways.items():
        tests = "--pyargs theoremcheck.theorems.weight_error test_own.py"
        shell(f"python -m pytest {tests} {way} --theorem-report {name}.json")
    serial, workers, backwards, some = (results(folder / f"{name}.json") for name in ways)
    assert serial == workers == backwards
    assert len(some) > 1
    assert all(result in serial for result in some)


def test_an_interrupted_run_keeps_what_it_finished(shell, write, folder):
    write("test_own.py", OWN + "\ndef test_stop():\n    raise KeyboardInterrupt\n")
    assert shell("pytest --theorem-report run.html")[0] == pytest.ExitCode.INTERRUPTED
    assert len(results(folder / "run.json")) == 3
    assert "stopped early" in (folder / "run.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        ("", 1, "1 failed"),
        (
            "known={'everyday.shapes[many rows]': 'a slow path'}",
            0,
            "FRAGILE When two columns differ by",
        ),
        ("known={'everyday.shapes': 'a slow path'}, strict=True", 1, "1 failed, 4 passed"),
        ("known={'everyday.shape': 'a slow path'}", 2, "Did you mean everyday.shapes"),
    ],
)
def test_known_failures_and_strictness(shell, write, options, status, words):
    write("test_fit.py", VERIFIED.format(options))
    done = shell("pytest -k 'everyday.shapes or collinearity'")
    assert done[0] == status
    assert words in done[1]


def test_a_test_that_forgets_its_check_fails(shell, write):
    write("test_fit.py", VERIFIED.format("").replace("check()", "check"))
    assert "Write check() in its body" in shell("pytest -k optimality")[1]


def test_theorems_made_in_a_loop_are_each_collected_once(shell, write):
    write(
        "test_loop.py",
        """
        from theoremcheck import Exact, theorem

        FAMILY = [theorem(f"t{k}")(lambda k=k: Exact(k, equals=1)) for k in range(3)]
        last = FAMILY[-1]
        """,
    )
    assert "2 failed, 1 passed" in shell("pytest")[1]


def test_two_theorems_cannot_share_an_id(shell, write):
    write("test_a.py", OWN)
    write("test_b.py", OWN)
    assert "Give each theorem its own" in shell("pytest")[1]
