"""A report replaces only our own files, and an old or partial one never passes for more."""

import json
import shutil
from pathlib import Path

import pytest

from theoremcheck import study

VERIFY = "verify my.py:fit --as min-norm -k shapes[tall]"
GREEN = (
    "from theoremcheck import *\ndef test_it():\n    assert_mean(lambda g: g.normal(9), equals=9)"
)


@pytest.fixture(autouse=True)
def _subjects(write):
    write(
        "my.py",
        """
        import numpy as np
        fit = lambda X, y, factor=1: factor * np.linalg.lstsq(X, y)[0]
        """,
    )
    write("test_it.py", GREEN)


def record(path):
    return json.loads(path.read_bytes())


@pytest.mark.parametrize("name", ["package.json", "package.html"])
def test_somebody_elses_file_is_left_alone(cli, shell, write, folder, name):
    write(name, '{"name": "a package"}')
    cli(f"{VERIFY} --report run.json")
    for command in (VERIFY, "report run.json", "compare run.json run.json"):
        status, output = cli(f"{command} --report package.html")
        assert (status, "did not write" in output) == (2, True)
    assert shell("pytest --theorem-report=package.html")[0] == pytest.ExitCode.USAGE_ERROR
    assert [path.read_text() for path in folder.glob("package.*")] == ['{"name": "a package"}']


@pytest.mark.parametrize("path", ["link/r.json", "n" * 300 + ".json", "my.py/r.json", "loop.json"])
def test_a_report_that_cannot_be_written_is_refused_in_one_line(cli, folder, path):
    (folder / "link").symlink_to("nowhere")
    (folder / "loop.json").symlink_to("loop.json")
    status, output = cli(f"{VERIFY} --report {path}")
    assert (status, len(output.splitlines())) == (2, 1)


def test_a_name_may_be_as_long_as_the_system_allows(cli):
    assert cli(f"{VERIFY} --report {'n' * 250}.json")[0] == 0


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("test_it.py", "import nothing_of_the_kind"),
        ("conftest.py", "import nothing_of_the_kind"),
        ("test_it.py", "def test_it():\n    assert False"),
    ],
)
def test_a_run_that_fails_early_keeps_the_old_results_and_marks_them(
    cli, shell, write, folder, name, text
):
    assert shell("pytest --theorem-report=r.html")[0] == 0
    before = record(folder / "r.json")
    write("baseline.json", json.dumps(before))
    write(name, text)
    assert shell("pytest --theorem-report=r.html")[0] != 0
    assert record(folder / "r.json")["results"] == before["results"]
    assert "This report is old" in (folder / "r.html").read_text("utf-8")
    assert cli("compare baseline.json r.json")[0] == 3
    assert cli("compare r.json baseline.json")[0] == 0


def test_a_wrong_call_says_that_the_report_is_old(cli):
    cli(f"{VERIFY} --report r.json")
    assert "r.json is from an earlier run" in cli("verify my.py:fot --report r.json")[1]


def test_a_run_broken_at_collection_says_so(shell, write, folder):
    write("test_broken.py", "import nothing_of_the_kind")
    output = shell("pytest --theorem-report=r.html --continue-on-collection-errors")[1]
    assert not record(folder / "r.json")["complete"]
    for text in (output, (folder / "r.html").read_text("utf-8")):
        assert "collection failed in test_broken.py" in text


def test_a_narrowed_run_says_how_many_of_how_many(cli, folder):
    output = cli(f"{VERIFY} --report r.html")[1]
    coverage, page = record(folder / "r.json")["coverage"], (folder / "r.html").read_text("utf-8")
    assert coverage["ran"] == 1 < 100 < coverage["declared"]
    for text in (output, page):
        assert f"1 of {coverage['declared']} checks ran, narrowed by -k shapes[tall]" in text
    assert "Every check" not in page


def test_a_partial_run_is_not_taken_for_a_clean_one(cli, write, folder):
    cli(f"{VERIFY} --report green.json")
    cli(f"{VERIFY} --set factor=2 --report red.json")
    write("empty.json", '{"format": 1, "complete": false, "results": []}')
    write("partial.json", json.dumps(record(folder / "green.json") | {"complete": False}))
    assert cli("compare empty.json red.json")[0] == 1
    for pair in ("partial.json partial.json", "green.json partial.json", "empty.json green.json"):
        status, output = cli(f"compare {pair}")
        assert (status, "No regression" in output) == (3, False)


@pytest.mark.parametrize("seed", [0, 1])
def test_a_baseline_catches_a_known_failure_that_has_grown(cli, seed):
    cli(f"{VERIFY} --set factor=1.001 --report old.json")
    cli(f"{VERIFY} --set factor=1.5 --seed {seed} --report new.json")
    assert cli("compare old.json new.json")[0] == 1


@pytest.mark.parametrize("command", ["verify a:b --as minnorm", "compare a.json b.json"])
def test_a_wrong_call_marks_the_report_that_it_did_not_replace(cli, folder, command):
    assert cli("verify numpy.linalg:lstsq -k shapes[tall] --report r.json")[0] == 0
    assert cli(f"{command} --report r.json")[0] == 2
    assert json.loads((folder / "r.json").read_bytes())["superseded"]


def test_a_mistyped_comparison_marks_its_old_page_and_no_input(cli, folder):
    cli(f"{VERIFY} --report run.json")
    cli("compare run.json run.json --report changes.html")
    for report in ("changes.html", "run.html"):
        assert cli(f"compare run.json run.json --report {report} --strict")[0] == 2
    assert [record(folder / f"{name}.json")["superseded"] for name in ("changes", "run")] == [
        True,
        False,
    ]


def test_old_marks_are_pointed_out(cli, write):
    cli(f"{VERIFY} --marks marks.csv")
    write("my.py", "fit = (")
    assert "marks.csv is not from this run" in cli(f"{VERIFY} --marks marks.csv")[1]


@pytest.mark.parametrize("name", ["table.csv", "table.md", "table.tex"])
def test_a_studys_table_replaces_only_a_table(cli, write, folder, name):
    write("estimates.csv", "b,n\n1,5\n2,5\n4,5\n")
    command = f"study estimates.csv --estimate b --table {name}"
    assert [cli(f"{command} {more}")[0] for more in ("", "--truth 2 --by n", "")] == [0, 0, 0]
    write(name, text := "Our findings:\n" + (folder / name).read_text())
    assert (cli(command)[0], (folder / name).read_text()) == (2, text)


@pytest.mark.parametrize(
    "edit",
    [lambda text: text + text.splitlines()[-1] + "\n", lambda text: text.replace("\n", ",x\n")],
    ids=["a row", "a column"],
)
@pytest.mark.parametrize(
    "command", ["study estimates.csv --estimate b --table t.csv", f"{VERIFY} --marks t.csv"]
)
def test_a_table_that_was_added_to_is_not_replaced(cli, write, folder, command, edit):
    write("estimates.csv", "b,n\n1,5\n2,5\n4,5\n")
    assert [cli(command)[0] for _ in range(2)] == [0, 0]
    write("t.csv", text := edit((folder / "t.csv").read_text()))
    assert (cli(command)[0], (folder / "t.csv").read_text()) == (2, text)


def test_a_study_does_not_save_a_table_over_its_checkpoint(folder):
    found = study(lambda rng: rng.random(), {"m": float}, {}, truth=0.5, reps=9, checkpoint="c.csv")
    before = (folder / "c.csv").read_bytes()
    with pytest.raises(ValueError, match="would be replaced"):
        found.save_table("c.csv")
    assert (folder / "c.csv").read_bytes() == before


def test_a_replay_in_a_clone_leaves_the_catalogues_report_alone(shell, folder):
    root = Path(__file__).parents[2]
    shutil.copytree(root / "theorems", folder / "theorems")
    shutil.copy(root / "conftest.py", folder)
    assert shell("pytest theorems/ridge.py -k formula")[0] == 0
    assert sorted(path.name for path in folder.glob("reports/*")) == ["part.html", "part.json"]
