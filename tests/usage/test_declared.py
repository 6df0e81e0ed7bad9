"""Whatever is declared under pytest is judged, or refused aloud."""

import importlib
import json
import pkgutil
import textwrap

import numpy as np
import pytest

import theoremcheck

HEADER = """
import numpy as np
import pytest
from hypothesis import strategies as st
from theoremcheck import *

def u(rng, size):
    return rng.random(size)
"""
FACTORY = """
from theoremcheck import Exact, theorem

def make(id, value):
    return theorem(id)(lambda: Exact(value, equals=1))
"""


@pytest.fixture(scope="module", autouse=True)
def _imported_once(pytestconfig):
    """pytester forgets the modules that a run imports, and NumPy's cannot be imported twice."""
    for module in pkgutil.walk_packages(theoremcheck.__path__, "theoremcheck."):
        importlib.import_module(module.name)
    exec(HEADER, {})
    # A conftest is imported while the marks of this session still apply.
    for mark in ("slow", "big"):
        pytestconfig.addinivalue_line("markers", mark)


@pytest.fixture
def run(pytester):
    """Run pytest on these files, for its exit status, its output and the verdicts recorded."""

    def run(*options, apart=False, **files):
        headed = {name: HEADER + textwrap.dedent(text) for name, text in files.items()}
        pytester.makepyfile(factory=FACTORY, **headed)
        pytester.syspathinsert()
        runner = pytester.runpytest_subprocess if apart else pytester.runpytest_inprocess
        done = runner(
            "--theorem-report=r.json", "-W", "ignore::pytest.PytestUnknownMarkWarning", *options
        )
        path = pytester.path / "r.json"
        results = json.loads(path.read_bytes())["results"] if path.exists() else []
        return done.ret, str(done.stdout), results

    return run


def failed(results):
    return [result["theorem"] for result in results if result["verdict"] == "fail"]


def declaration(id, value, name="claim", indent=""):
    text = f'@theorem("{id}")\ndef {name}():\n    return Exact({value}, equals=1)\n'
    return textwrap.indent(text, indent)


WAYS = {
    "plain": lambda id, value, name: declaration(id, value, name),
    "marked": lambda id, value, name: "@pytest.mark.slow\n" + declaration(id, value, name),
    "marked twice": lambda id, value, name: (
        "@pytest.mark.slow\n@pytest.mark.big(1)\n" + declaration(id, value, name)
    ),
    "factory": lambda id, value, name: (
        f"from factory import make\n{name} = make({id!r}, {value})\n"
    ),
    "nameless": lambda id, value, name: f"import factory\nfactory.make({id!r}, {value})\n",
    "in a dict": lambda id, value, name: (
        f"import factory\n{name} = {{1: [factory.make({id!r}, {value}), None]}}\n"
    ),
    "in a test class": lambda id, value, name: (
        f"class Test{name}:\n" + declaration(id, value, name, "    ")
    ),
    "in another class": lambda id, value, name: (
        f"class Holder{name}:\n" + declaration(id, value, name, "    ")
    ),
    "in a nested class": lambda id, value, name: (
        f"class Test{name}:\n    class TestInner:\n" + declaration(id, value, name, " " * 8)
    ),
    "wrapped": lambda id, value, name: "@(lambda f: None)\n" + declaration(id, value, name),
    "in a test": lambda id, value, name: (
        f"def test_{id.replace('.', '_')}():\n" + declaration(id, value, name, "    ")
    ),
}


@pytest.mark.parametrize("seed", range(44))
def test_one_false_theorem_among_true_ones_is_always_red(run, seed):
    rng = np.random.default_rng(seed)
    places = ["test_a", "test_b", "conftest", "helper"]
    files = dict.fromkeys(places, "") | {"test_b": "import helper\n"}
    false = rng.integers(6)
    for number in range(6):
        way = list(WAYS)[seed % len(WAYS) if number == false else rng.integers(len(WAYS))]
        place = rng.choice(places[:2] if way == "in a test" else places)
        name = rng.choice(["claim", "claim", "test_claim", "other"])
        files[place] += WAYS[way](f"t.{number}", 2 if number == false else 1, name)
    workers = ["-n", "2"] if seed % 9 == 0 else []
    status, output, results = run(*workers, **files)
    assert (status, failed(results), len(results)) == (1, [f"t.{false}"], 6), output


def test_a_conftests_theorem_takes_no_marks_from_a_test_file(run):
    skipped = "pytestmark = pytest.mark.skip\ndef test_it(): pass"
    assert failed(run(conftest=declaration("t", 2), test_a=skipped)[2]) == ["t"]


@pytest.mark.parametrize("home", ["tests/zz/conftest", "lemmas_test"])
def test_a_theorem_runs_though_no_test_file_brings_it_in(run, pytester, home):
    (pytester.path / "tests/zz").mkdir(parents=True)
    files = {"lemmas_test": "", "tests/a_test": "import lemmas_test\ndef test_it(): pass"}
    assert failed(run("tests", **files | {home: declaration("t", 2)})[2]) == ["t"]


VERIFIED = "@verify(MinNorm(lambda X, y: np.linalg.lstsq(X, y)[0]))\ndef {}(check): check()\n"


@pytest.mark.parametrize("names", [("test_it", "test_it"), ("check_it", "test_it")])
def test_a_verify_on_no_test_is_refused(run, names):
    status, output, _ = run("-k", "tall", test_it="".join(map(VERIFIED.format, names)))
    assert (status, "is on no test that pytest collects" in output) == (2, True)


@pytest.mark.parametrize(
    "test",
    [
        "def test_it(): return {'a': (Mean(u, equals=7),)}",
        "@pytest.mark.filterwarnings('ignore')\ndef test_it(): return Exact(1, equals=2)",
        "import unittest\nclass T(unittest.TestCase):\n def test_it(s): return Exact(1, equals=2)",
    ],
)
def test_a_claim_that_a_test_returns_is_refused_in_any_wrapping(run, test):
    status, output, _ = run(test_it=test)
    assert (status, "which nobody judges" in output) == (1, True)


@pytest.mark.parametrize("narrowing", ["test_a.py", "--ignore=test_b.py"])
def test_leaving_out_files_narrows_a_run(run, narrowing):
    assert "narrowed by" in run(narrowing, test_a=declaration("t", 1), test_b="")[1]


def test_marks_on_a_theorem_are_obeyed(run):
    marked = "@pytest.mark.slow\n" + declaration("slow", 2) + declaration("quick", 1)
    status, output, results = run("-m", "not slow", test_it=marked)
    assert (status, len(results)) == (0, 1)
    assert "1 of 2 checks ran, narrowed by -m not slow" in output
    parametrised = '@pytest.mark.parametrize("k", [1])\n' + declaration("t", 1)
    assert "takes its arguments from scenarios=" in run(test_it=parametrised)[1]


def test_a_run_in_which_everything_is_skipped_is_not_green(run):
    status, output, results = run(test_it="@pytest.mark.skip\n" + declaration("t", 2))
    assert (status, [result["verdict"] for result in results]) == (5, ["skip"])
    assert "nothing was judged" in output


def test_an_imported_theorem_of_the_catalogue_is_not_run(run):
    imported = "from theoremcheck.theorems.weight_error import min_norm_risk_eq\n"
    assert len(run(test_it=imported + declaration("t", 1))[2]) == 1


SEARCHED = """
    @theorem("t", scenarios={{"any": st.integers(1, 5), {}}})
    def claim(k):
        return {{"sure": Exact(k, equals=k), "chancy": Mean(u, equals={})}}
"""


def test_a_random_claim_in_a_searched_scenario_is_judged_or_named(run, pytester):
    assert failed(run(test_it=SEARCHED.format("", 7))[2]) == ["t"]
    status, output, results = run("-k", "any", test_it=SEARCHED.format('"one": 1', 0.5))
    assert (status, "1 claim not judged" in output) == (0, True)
    assert "chancy: not judged here" in results[0]["summary"]


def test_a_search_leaves_nothing_behind(run, pytester):
    # Hypothesis caches its table of characters.
    test_it = 'texts = theorem("t", scenarios={"any": st.text()})(lambda k: Exact(1, equals=1))'
    assert run(apart=True, test_it=test_it)[0] == 0
    assert not (pytester.path / ".hypothesis").exists()


@pytest.mark.parametrize("claim", ["Mean(u, equals=7)", "{'a': Exact(1, equals=2)}['a']"])
def test_a_test_that_returns_a_claim_is_red(run, claim):
    assert run(test_it=f"def test_it():\n    return {claim}")[0] == 1


def test_tests_of_one_name_in_two_folders_are_both_recorded(run):
    test = "def test_mean():\n    assert_mean(u, equals={})"
    files = {"a/test_it": test.format(7), "b/test_it": test.format(0.5)}
    results = run("--import-mode=importlib", **files)[2]
    assert [result["verdict"] for result in results] == ["fail", "pass"]


@pytest.mark.skipif(not hasattr(pytest, "Subtests"), reason="subtests came with pytest 9")
@pytest.mark.parametrize("targets", [(0.5, 7), (7, 0.5)])
def test_each_subtest_is_recorded(run, targets):
    test = f"""
        def test_it(subtests):
            for t in {targets}:
                with subtests.test():
                    assert_mean(u, equals=t)
    """
    assert sorted(result["verdict"] for result in run(test_it=test)[2]) == ["fail", "pass"]


@pytest.mark.parametrize(
    "test",
    [
        "@pytest.fixture\ndef f():\n    assert_mean(u, equals=0.5)\ndef test_it(f): pass",
        "@pytest.fixture(scope='session')\ndef f():\n    assert_mean(u, equals=0.5)\n"
        "def test_it(f): pass",
        "@pytest.fixture\ndef f():\n    yield\n    assert_mean(u, equals=0.5)\n"
        "def test_it(f): pass",
        "assert_mean(u, equals=0.5)\ndef test_it(): pass",
        "from concurrent.futures import ThreadPoolExecutor as Pool\n"
        "def test_it():\n    Pool().submit(assert_mean, u, equals=0.5).result()",
    ],
    ids=["fixture", "shared fixture", "teardown", "import", "thread"],
)
def test_an_assertion_anywhere_follows_the_seed_and_is_recorded(run, test):
    first, second = (run(f"--theorem-seed={seed}", test_it=test)[2][0] for seed in (1, 2))
    assert first["claims"] != second["claims"]


@pytest.mark.parametrize(
    "test",
    [
        "def test_it():\n    assert_mean(lambda rng, size: 1e200 * rng.random(size), equals=1)",
        "@theorem('t', figure=lambda rng: Plot('', [], x_label='', y_label='', "
        "y_range=(0, np.inf)))\ndef claim():\n    return Exact(1, equals=1)",
    ],
)
def test_a_number_that_cannot_be_recorded_costs_one_check(run, test):
    status, _, results = run(test_it=test, test_other=declaration("fine", 1))
    assert (status, sorted(result["verdict"] for result in results)) == (1, ["error", "pass"])


def test_a_red_check_that_a_test_catches_is_counted_aloud(run):
    test = (
        "def test_it():\n    with pytest.raises(AssertionError):\n        assert_mean(u, equals=7)"
    )
    assert "1 red check left out" in run(test_it=test)[1]


def test_where_the_report_lies_does_not_move_the_seeds(run, pytester, tmp_path):
    test, report = "def test_it():\n    assert_mean(u, equals=0.5)", tmp_path / "r.json"
    found = []
    for _ in range(2):  # The second time, pytest takes the report for a test's path at first.
        run("--theorem-report", str(report), **{"tests/test_it": test})
        found += [(r["theorem"], r["claims"]) for r in json.loads(report.read_bytes())["results"]]
    assert found[0] == found[1]


def test_an_idle_plugin_works_out_no_paths(run):
    conftest = """
        import os.path
        @pytest.hookimpl(wrapper=True, tryfirst=True)
        def pytest_runtest_call():
            with pytest.MonkeyPatch.context() as patch:
                patch.delattr(os.path, "relpath")
                return (yield)
    """
    assert run(conftest=conftest, test_it="def test_it(): pass")[0] == 0
