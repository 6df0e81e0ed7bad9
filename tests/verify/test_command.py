"""`theoremcheck verify`, with subjects in users' files."""

import re

import pytest

from theoremcheck.record.files import read

SUBJECTS = """
import ctypes, multiprocessing, os, sys, time
import numpy as np

def sound(X, y):
    return np.linalg.lstsq(X, y)[0]

def textbook(X, y):
    return np.linalg.solve(X.T @ X, X.T @ y).tolist()

def ridge(X, y, penalty, factor=1):
    return np.linalg.solve(X.T @ X + factor * len(y) * penalty * np.eye(X.shape[1]), X.T @ y)

def chatty(X, y):
    print("x" * 100_000), os.write(1, b"\\x80junk"), os.write(2, b"junk"), sys.stdin.read()
    return sound(X, y)

def on_one_column(trouble):
    return lambda X, y: trouble() if X.shape[1] == 1 else sound(X, y)

def spin(*arguments):
    while True:
        pass

def sleep_as_an_orphan():
    while not os.path.exists("run.json"):
        time.sleep(0.1)
    os._exit(0)

raises = on_one_column(lambda: {}["[/bold] \\x1b[2J"])
exits = on_one_column(lambda: sys.exit(0))
vanishes = on_one_column(lambda: os._exit(0))
crashes = on_one_column(lambda: ctypes.string_at(0))
hangs = on_one_column(spin)
forks = multiprocessing.get_context("fork")
hangs_in_a_fork = on_one_column(lambda: forks.Pool(1).apply(sleep_as_an_orphan))
none = on_one_column(lambda: None)
nan = on_one_column(lambda: [np.nan])
column = on_one_column(lambda: [[1.0]])

def pair(X, y):
    return sound(X, y), 0.0

class Centred:
    def __init__(self, fit_intercept=True, rcond=None):
        self.fit_intercept, self.rcond = fit_intercept, rcond

    def fit(self, X, y):
        self.coef_ = np.linalg.lstsq(X - X.mean(axis=0), y - y.mean(), self.rcond)[0]
        self.intercept_ = y.mean() - X.mean(axis=0) @ self.coef_

class Heir(Centred):
    def __init__(self, needed):
        super().__init__()
"""


@pytest.fixture(autouse=True)
def _subjects(write):
    write("my.py", SUBJECTS)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("raises", "raised KeyError: '[/bold] \\x1b[2J'"),
        ("exits", "called sys.exit(0)"),
        ("vanishes", "crashed the interpreter: exit status 0"),
        ("crashes", "crashed the interpreter: Segmentation fault"),
        ("hangs", "hung"),
        ("hangs_in_a_fork", "hung"),
        ("none", "returned None"),
        ("nan", "returned NaN"),
        ("column", "shape (1, 1), in place of (1,)"),
    ],
)
def test_trouble_in_one_check_spares_the_others(cli, folder, name, words):
    options = "--as least-squares --timeout 2 -k everyday.shapes --report run.json"
    status, output = cli(f"verify my.py:{name} {options}")
    verdicts = {result.scenario: result.verdict for result in read(folder / "run.json").results}
    assert (status, verdicts.pop("one column"), set(verdicts.values())) == (1, "error", {"pass"})
    assert words in output


def test_a_subject_that_always_hangs_is_given_up_on(cli):
    status, output = cli("verify my.py:spin --as min-norm --timeout 0.2")
    assert (status, output.count("hung")) == (1, 1)


def test_what_a_subject_prints_goes_nowhere(cli):
    status, output = cli("verify my.py:chatty --as min-norm -k everyday.shapes")
    assert status == 0
    assert "junk" not in output


def test_one_fault_is_told_once_and_its_replay_shows_it_again(cli):
    status, output = cli("verify my.py:ridge --as ridge --loss mean --set factor=1.05 -k everyday")
    assert (status, output.count("FAIL")) == (1, 1)
    assert "penalty multiplied by 1.05" in output
    status, again = cli(re.search("Replay: theoremcheck (.*)", output)[1])
    assert (status, again.splitlines()[0]) == (1, output.splitlines()[0])


def test_fragile_exits_1_only_when_strict(cli):
    command = "verify my.py:textbook --as least-squares -k collinearity"
    assert [cli(command)[0], cli(f"{command} --strict")[0]] == [0, 1]


def test_inconclusive_exits_3_unless_something_fails(cli):
    command = "verify my.py:ridge --as ridge --loss mean --max-draws 100"
    assert cli(f"{command} -k ridge.risk")[0] == 3
    assert cli(f"{command} --set factor=2 -k 'ridge.risk or everyday.shapes'")[0] == 1


def test_a_class_takes_settings(cli):
    command = "verify my:Centred --as min-norm -k 'everyday.columns and not ones'"
    assert cli(command)[0] == 0
    assert "truncates" in cli(f"{command} --set rcond=0.2")[1]


def test_an_intercept_is_inherited_or_asked_for(cli):
    assert cli("verify my.py:Heir --as min-norm --set needed=1 -k shapes[tall]")[0] == 0
    assert "add --intercept" in cli("verify my.py:pair --as min-norm -k shapes[tall]")[1]


def test_a_run_leaves_only_its_report(cli, folder):
    assert cli("verify my.py:sound --as min-norm -k pinv.left --report out/run.html")[0] == 0
    files = {path.relative_to(folder).as_posix() for path in folder.rglob("*.*")}
    assert files == {"my.py", "out/run.html", "out/run.json"}


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        ("my.py", "file.py:name"),
        ("mine.py:sound --as lad", "Check the path"),
        ("my.py:suond --as lad", "Did you mean sound?"),
        ("no_such_module:f --as lad", "Check its name"),
        ("my.py:sound", "--as and one of: least-squares"),
        ("my.py:ridge --as ridge", "--loss: sum"),
        ("my.py:ridge --as min-norm", "cannot be called as f(X, y)"),
        ("my.py:sound --as inference --intercept", "column of ones"),
        ("my.py:Centred --as min-norm --set tol=1", "no parameter tol"),
        ("my.py:Centred --as min-norm --weights", "Check --set, --weights"),
        ("my.py:Centred --as min-norm --intercept --set fit_intercept=False", "contradicts"),
        ("my.py:Heir --as min-norm", "missing 1 required"),
        ("numpy.linalg:lstsq --set rcnd=1", "'rcnd'"),
        ("my.py:sound --as lad -k nothing", "matches no check"),
        ("my.py:sound --as lad --report run.pdf", ".html or .json"),
        ("my.py:sound --as lad --design data.csv", "Give both"),
        ("my.py:sound --as lad --rtol 5", "a fraction"),
    ],
)
def test_a_wrong_call_exits_2_with_the_remedy(cli, arguments, remedy):
    status, output = cli(f"verify {arguments}")
    assert status == 2
    assert remedy in output


def test_help_imports_nothing_heavy(shell):
    status, imported = shell("python -X importtime -m theoremcheck --help")
    assert status == 0
    assert "numpy" not in imported


def test_list_shows_the_catalogue(cli):
    assert re.search(r"ridge\.risk +Ridge's error is missing signal", cli("list")[1])
