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
        "def test_it(): return (Exact(k, equals=2) for k in range(3))",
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


CHECKED = "def test_it(): assert_exact(1, equals=1)\n"


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["a"], "narrowed by naming a."),
        (["./a/test_a.py"], "narrowed by naming a/test_a.py."),
        (["a", "b"], "2 of 2 checks ran."),
        ([], "2 of 2 checks ran."),
    ],
)
def test_a_folder_narrows_a_run_if_it_leaves_checks_out(run, pytester, arguments, told):
    pytester.makepyfile(**{"c/test_unrelated": "def test_it(): pass"})
    files = {"a/test_a": CHECKED, "b/test_b": CHECKED, "build/test_copy": CHECKED}
    assert told in run(*arguments, **files)[1]


@pytest.mark.parametrize("workers", [[], ["-n", "1"]])
def test_a_hook_that_deselects_an_assertion_narrows_a_run(run, workers):
    conftest = """
        def pytest_collection_modifyitems(config, items):
            config.hook.pytest_deselected(items=[items.pop()])
    """
    assert (
        "narrowed by pytest" in run(*workers, conftest=conftest, test_a=CHECKED, test_b=CHECKED)[1]
    )


@pytest.mark.parametrize(
    ("ending", "options"), [("pytest.exit('', returncode=0)", []), ("os._exit(0)", ["-n", "1"])]
)
def test_a_run_with_tests_that_never_finished_is_partial(run, pytester, ending, options):
    run(*options, test_a=CHECKED, test_b=f"import os\ndef test_it(): {ending}")
    coverage = json.loads((pytester.path / "r.json").read_bytes())["coverage"]
    assert coverage["stopped"] == "1 test did not finish"


@pytest.mark.parametrize(
    "skipped",
    ["pytest.importorskip('absent')\n" + declaration("t", 2), "@pytest.mark.skip\n" + CHECKED],
)
def test_what_pytest_skips_before_its_checks_is_named(run, pytester, skipped):
    status, output, results = run(test_a=CHECKED, test_b=skipped)
    assert (status, len(results), "skipped are not counted: test_b.py" in output) == (0, 1, True)
    assert pytester.runpytest_inprocess("test_b.py").ret == 5


def test_a_report_may_not_replace_its_baseline(run, pytester):
    run(test_it=declaration("t", 1))
    before = (pytester.path / "r.json").read_bytes()
    assert run("--theorem-baseline=./r.json", test_it=declaration("t", 2))[0] == 4
    assert (pytester.path / "r.json").read_bytes() == before


SETTING = "import os\n" + declaration("t", "int(os.environ.get('SETTING', 1))")
FIXTURE = """
@pytest.fixture({})
def setting(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SETTING", str(getattr(request, "param", 2)))
        yield
"""
GENERATED = """
def pytest_generate_tests(metafunc):
    metafunc.parametrize("backend", [2])

@pytest.fixture(autouse=True)
def setting(backend, monkeypatch):
    monkeypatch.setenv("SETTING", str(backend))
"""
IN_A_CLASS = """
import os
class TestIt:
    def setup_method(self): os.environ["SETTING"] = "2"
    def teardown_method(self): del os.environ["SETTING"]
"""


@pytest.mark.parametrize(
    "files",
    [
        {"test_it": FIXTURE.format("autouse=True") + SETTING},
        {"test_it": FIXTURE.format("autouse=True, params=[1, 2, 1]") + SETTING},
        {
            "test_it": FIXTURE.format("")
            + SETTING
            + "pytestmark = pytest.mark.usefixtures('setting')"
        },
        {"test_it": IN_A_CLASS + textwrap.indent(SETTING, "    ")},
        {"test_it": SETTING, "conftest": FIXTURE.format("autouse=True, scope='module'")},
        {
            "a/test_it": "def test_it(): pass",
            "a/conftest": FIXTURE.format("autouse=True") + SETTING,
        },
        {"a/conftest": FIXTURE.format("autouse=True") + SETTING, "test_it": CHECKED},
        {"helper": FIXTURE.format("autouse=True") + SETTING, "test_it": "from helper import *"},
        {"test_it": SETTING, "conftest": GENERATED},
        {
            "test_it": "class Base:\n"
            + textwrap.indent(SETTING, "    ")
            + IN_A_CLASS.replace("TestIt", "TestIt(Base)")
        },
    ],
)
def test_a_theorem_gets_the_fixtures_that_a_test_would(run, files):
    status, output, results = run(**files)
    assert (status, failed(results)) == (1, ["t"]), output


def test_a_theorem_takes_the_marks_of_the_classes_around_it(run):
    nested = "@pytest.mark.skip\n" + WAYS["in a nested class"]("t", 2, "claim")
    assert [result["verdict"] for result in run(test_it=nested)[2]] == ["skip"]


def test_parameters_that_a_theorem_inherits_are_refused_if_it_names_them(run):
    marked = 'pytestmark = pytest.mark.parametrize("k", [1, 2])\n'
    assert run(test_it=marked + declaration("t", 1))[0] == 0
    named = 'theorem("t")(lambda k=1: Exact(k, equals=1))'
    assert "takes its arguments from scenarios=" in run(test_it=marked + named)[1]


def test_each_parameter_of_a_fixture_has_its_own_result(run):
    fixture = FIXTURE.format("autouse=True, params=[1, pytest.param(2, marks=pytest.mark.skip)]")
    results = run(test_it=fixture + SETTING)[2]
    assert [result["verdict"] for result in results] == ["pass", "skip"]
    assert "test_it.py::t[default][1]" in results[0]["replay"]
    assert run("test_it.py::t[default][1]")[0] == 0


def test_last_failed_runs_a_theorem_again(run):
    skipped = "pytest.importorskip('absent')"
    run(test_a=declaration("t", 2) + "def test_it(): assert False", test_b=skipped)
    status, _, results = run("--last-failed", test_a=declaration("t", 2) + "def test_it(): pass")
    assert (status, failed(results)) == (1, ["t"])


def test_doctests_run_beside_theorems(run, pytester):
    pytester.maketxtfile(test_usage=">>> 1\n1")
    assert "2 passed" in run("--doctest-modules", test_it=declaration("t", 1))[1]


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


def test_a_theorem_is_red_without_the_plugin(pytester, monkeypatch):
    pytester.makepyfile(test_it=HEADER + declaration("t", 1) + CHECKED)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    done = pytester.runpytest_inprocess()
    assert (done.ret, "load the plugin: -p theoremcheck" in str(done.stdout)) == (1, True)
    assert pytester.runpytest_inprocess("-p", "theoremcheck").ret == 0


def test_a_returned_claim_is_refused_in_the_first_test_to_make_one(pytester):
    pytester.makepyfile("import theoremcheck as tc\ndef test_it(): return tc.Exact(1, equals=2)")
    assert pytester.runpytest_subprocess().ret == 1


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
