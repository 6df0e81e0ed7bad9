"""Whatever is declared under pytest is judged, or refused aloud."""

import pytest
from declaring import CHECKED, HEADER, WAYS, declaration, failed


@pytest.mark.parametrize("way", WAYS)
def test_one_false_theorem_among_true_ones_is_red_however_it_is_declared(run, way):
    test_a = "".join(
        WAYS[each](f"t.{n}", 1 + (each == way), "claim") for n, each in enumerate(WAYS)
    )
    status, output, results = run(test_a=test_a)
    assert (status, failed(results), len(results)) == (
        1,
        [f"t.{list(WAYS).index(way)}"],
        len(WAYS),
    ), output


NOT_COLLECTED = {
    "in a conftest": {"conftest": declaration("t", 1)},
    "in a helper": {"helper": declaration("t", 1), "test_b": "import helper"},
    "in a script": {
        "lemmas": declaration("t", 1),
        "conftest": "import runpy\nrunpy.run_path('lemmas.py')",
    },
    "in a test": {"test_b": "def test_it():\n" + declaration("t", 1, indent="    ")},
}


@pytest.mark.parametrize("where", NOT_COLLECTED)
def test_a_theorem_that_is_not_collected_is_an_error(run, where):
    status, output, _ = run(test_a=CHECKED, **NOT_COLLECTED[where])
    assert (status != 0, "The theorem t, of " in output) == (True, True), output


@pytest.mark.slow
def test_so_it_is_under_xdist(run):
    status, output, _ = run("-n", "1", apart=True, test_a=CHECKED, **NOT_COLLECTED["in a helper"])
    assert (status != 0, "declared and not collected" in output) == (True, True), output


def test_a_helpers_theorem_runs_in_the_file_that_imports_it(run):
    assert failed(run(helper=declaration("t", 2), test_a="from helper import claim")[2]) == ["t"]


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
    ],
    ids=["half imported", "skipped by its importer"],
)
def test_a_helpers_theorem_is_no_false_alarm(run, files):
    assert run(test_a=CHECKED, **files)[0] == 0


@pytest.mark.usefixtures("_imported_once")
def test_a_theorem_is_red_without_the_plugin(pytester, monkeypatch):
    pytester.makepyfile(test_it=HEADER + declaration("t", 1) + CHECKED)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    done = pytester.runpytest_inprocess()
    assert (done.ret, "load the plugin: -p theoremcheck" in str(done.stdout)) == (1, True)
    assert pytester.runpytest_inprocess("-p", "theoremcheck").ret == 0


@pytest.mark.slow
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
    assert (status, "1 simulated claim judged on fixed data only" in output) == (0, True)
    assert (
        "chancy: a simulated claim is judged in the scenarios with fixed data"
        in results[0]["summary"]
    )


@pytest.mark.slow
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


@pytest.mark.slow
def test_last_failed_is_not_green_while_a_failed_theorem_was_not_run(run, pytester):
    files = {"helper": declaration("t", 2), "test_a": "from helper import claim\n" + CHECKED}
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
