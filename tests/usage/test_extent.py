"""A pytest session says how much of it ran, and what it left out."""

import json

import pytest
from declaring import CHECKED, declaration


@pytest.mark.parametrize("narrowing", ["test_a.py", "--ignore=test_b.py"])
def test_leaving_out_files_narrows_a_run(run, narrowing):
    assert "narrowed by" in run(narrowing, test_a=declaration("t", 1), test_b="")[1]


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
@pytest.mark.slow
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
@pytest.mark.slow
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


def test_a_run_in_which_everything_is_skipped_is_not_green(run):
    status, output, results = run(test_it="@pytest.mark.skip\n" + declaration("t", 2))
    assert (status, [result["verdict"] for result in results]) == (5, ["skip"])
    assert "nothing was judged" in output


def test_a_red_check_that_a_test_catches_is_counted_aloud(run):
    test = (
        "def test_it():\n    with pytest.raises(AssertionError):\n        assert_mean(u, equals=7)"
    )
    assert "1 red check left out" in run(test_it=test)[1]
