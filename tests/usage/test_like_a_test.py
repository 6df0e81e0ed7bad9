"""A theorem gets the fixtures, marks and options of pytest as a test would."""

import textwrap

import pytest
from declaring import WAYS, declaration, failed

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


def test_marks_on_a_theorem_are_obeyed(run):
    marked = "@pytest.mark.slow\n" + declaration("slow", 2) + declaration("quick", 1)
    status, output, results = run("-m", "not slow", test_it=marked)
    assert (status, len(results)) == (0, 1)
    assert "1 of 2 checks ran, narrowed by -m not slow" in output
    parametrised = '@pytest.mark.parametrize("k", [1])\n' + declaration("t", 1)
    assert "takes its arguments from scenarios=" in run(test_it=parametrised)[1]
