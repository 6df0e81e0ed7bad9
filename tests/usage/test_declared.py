"""Whatever is declared under pytest is judged, or refused aloud."""

import textwrap

import numpy as np
import pytest
from declaring import CHECKED, HEADER, WAYS, declaration, failed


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
        "def test_it(): return (Exact(k, equals=2) for k in range(3))",
        "@pytest.mark.filterwarnings('ignore')\ndef test_it(): return Exact(1, equals=2)",
        "import unittest\nclass T(unittest.TestCase):\n def test_it(s): return Exact(1, equals=2)",
    ],
)
def test_a_claim_that_a_test_returns_is_refused_in_any_wrapping(run, test):
    status, output, _ = run(test_it=test)
    assert (status, "which nobody judges" in output) == (1, True)


@pytest.mark.parametrize(
    "files",
    [
        {
            "helper": declaration("t", 2) + "pytest.importorskip('absent')",
            "test_b": "import helper",
        },
        {
            "helper": declaration("t", 2),
            "test_b": "from helper import *\npytestmark = pytest.mark.skip",
        },
        {"helper": declaration("t", 1)}
        | dict.fromkeys(["test_b", "test_c"], "import runpy\nrunpy.run_path('helper.py')"),
    ],
    ids=["half imported", "skipped by its importer", "run twice"],
)
def test_a_helpers_theorem_is_no_false_alarm(run, files):
    assert run(test_a=CHECKED, **files)[0] == 0


@pytest.mark.parametrize("workers", [[], ["-n", "1"]])
@pytest.mark.parametrize(
    "conftest",
    [
        "import runpy\nrunpy.run_path('lemmas.py')",
        "def pytest_configure():\n" + declaration("t", 2, indent="    "),
        "import pathlib\nexec(pathlib.Path('lemmas.py').read_text(), {})",
    ],
    ids=["by path", "in a hook", "from text"],
)
def test_a_theorem_runs_though_no_module_holds_it(run, conftest, workers):
    files = {"conftest": conftest, "lemmas": declaration("t", 2), "test_it": CHECKED}
    assert failed(run(*workers, apart=True, **files)[2]) == ["t"]


def test_every_theorem_that_a_test_declares_is_run(run):
    empty = 'theorem("empty")(lambda: Exact([], equals=1))\n'
    body = textwrap.indent(empty + declaration("a", 2) + declaration("b", 2), "    ")
    status, _, results = run(test_it="def test_it():\n" + body)
    assert (status, failed(results)) == (1, ["a", "b"])


@pytest.mark.usefixtures("_imported_once")
def test_a_theorem_is_red_without_the_plugin(pytester, monkeypatch):
    pytester.makepyfile(test_it=HEADER + declaration("t", 1) + CHECKED)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    done = pytester.runpytest_inprocess()
    assert (done.ret, "load the plugin: -p theoremcheck" in str(done.stdout)) == (1, True)
    assert pytester.runpytest_inprocess("-p", "theoremcheck").ret == 0


def test_a_returned_claim_is_refused_in_the_first_test_to_make_one(pytester):
    pytester.makepyfile("import theoremcheck as tc\ndef test_it(): return tc.Exact(1, equals=2)")
    assert pytester.runpytest_subprocess().ret == 1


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


def test_a_claim_that_nobody_judged_is_red_and_names_the_assertion(run):
    status, output, _ = run(test_it="def test_it():\n    Mean(u, equals=7.0)")
    assert (status, "Call assert_mean(...)" in output) == (1, True)


def test_last_failed_is_not_green_while_a_failed_theorem_was_not_run(run, pytester):
    files = {"helper": declaration("t", 2), "test_a": "import helper\n" + CHECKED}
    files["test_b"] = "import os\ndef test_it(): assert os.path.exists('mended')"
    assert run(apart=True, **files)[0] == 1
    (pytester.path / "mended").touch()
    assert run("--last-failed", apart=True, **files)[0] == 1


def test_each_parameter_of_a_fixture_is_a_subject_of_its_own(run):
    test_it = """
        FACTOR = [1]

        @pytest.fixture(params=[1, 2], autouse=True)
        def factor(request):
            FACTOR[0] = request.param

        @verify(MinNorm(lambda X, y: FACTOR[0] * np.linalg.lstsq(X, y)[0], name="f"), quick=True)
        def test_it(check): check()
    """
    verdicts = {each["subject"]: each["verdict"] for each in run("-k", "tall", test_it=test_it)[2]}
    assert verdicts == {"f (factor=1)": "pass", "f (factor=2)": "fail"}
