"""Each check of a pytest session is seeded and recorded, wherever it is made."""

import json

import pytest
from declaring import declaration


def test_a_report_may_not_replace_its_baseline(run, pytester):
    run(test_it=declaration("t", 1))
    before = (pytester.path / "r.json").read_bytes()
    assert run("--theorem-baseline=./r.json", test_it=declaration("t", 2))[0] == 4
    assert (pytester.path / "r.json").read_bytes() == before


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


def test_where_the_report_lies_does_not_move_the_seeds(run, pytester, tmp_path):
    test, report = "def test_it():\n    assert_mean(u, equals=0.5)", tmp_path / "r.json"
    found = []
    for _ in range(2):  # The second time, pytest takes the report for a test's path at first.
        run("--theorem-report", str(report), **{"tests/test_it": test})
        found += [(r["theorem"], r["claims"]) for r in json.loads(report.read_bytes())["results"]]
    assert found[0] == found[1]
