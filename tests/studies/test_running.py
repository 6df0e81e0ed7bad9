"""A study's numbers depend on its seed, its cell and its replicate, and on nothing else."""

import os
import signal
import subprocess
import sys
import time
import warnings

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from theoremcheck import DeclarationError, Study, study


def sample(rng, n, sd=1.0):
    return rng.normal(0, sd, n)


def mean(x):
    return x.mean(), x.std(ddof=1) / len(x) ** 0.5


def resampled(x, rng):
    return np.median(rng.choice(x, len(x)))


METHODS, GRID = {"mean": mean, "resampled": resampled}, {"n": [5, 20], "sd": [1.0, 2.0]}


def run(methods=METHODS, grid=GRID, reps=60, generate=sample, **options):
    return study(generate, methods, grid, truth=0.0, reps=reps, **options)


def same(one, other):
    assert_frame_equal(one.reset_index(drop=True), other.reset_index(drop=True), check_exact=True)


def test_its_tables_have_their_columns():
    result = run()
    assert list(result.estimates) == [
        "n",
        "sd",
        "rep",
        "method",
        "estimate",
        "se",
        "error",
        "warning",
    ]
    assert list(result.summary())[:4] == ["n", "sd", "method", "measure"]
    assert len(result.estimates) == 4 * 60 * 2
    assert "mean" in result._repr_html_()


def test_adding_a_method_a_cell_or_replicates_changes_no_number():
    small = run({"resampled": resampled}, {"sd": [2], "n": np.array([20])}, reps=10).estimates
    large = run().estimates.query("n == 20 and sd == 2 and rep < 10 and method == 'resampled'")
    assert small.estimate.tolist() == large.estimate.tolist()
    assert not set(run(seed=1).estimates.estimate) & set(large.estimate)


@pytest.mark.slow
def test_cores_and_clusters_give_the_same_numbers():
    distributed = pytest.importorskip("distributed")
    serial = run().estimates
    same(run(jobs=2).estimates, serial)
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "processes": False,
        "dashboard_address": None,
    }
    with distributed.LocalCluster(**options) as cluster:
        same(run(scheduler=cluster.scheduler_address).estimates, serial)


def test_a_method_that_changes_its_data_harms_no_other():
    def vandal(x):
        x[:] = 7
        return 0.0

    rows = run({"vandal": vandal, "mean": mean}).estimates.query("method == 'mean'")
    same(rows, run({"mean": mean}).estimates)


def test_one_replicate_can_be_replayed():
    result = run()
    rows = result.estimates.query("n == 20 and sd == 2 and rep == 41")
    same(result.replay(41, n=20, sd=2), rows)
    assert result.data(41, n=20, sd=2).mean() == rows.estimate.iloc[0]


def shaky(x):
    if x[0] > 1:
        raise RuntimeError("too large")
    if x[0] < 0:
        warnings.warn("negative", stacklevel=1)
    return (np.nan, 1) if x[0] < -1 else mean(x)


def test_fits_that_raise_warn_or_give_nan_are_counted_beside_every_measure():
    result = run({"first": lambda x: x[0], "shaky": shaky}, {"n": [5]}, reps=200)
    first = result.estimates.query("method == 'first'").estimate
    counts = result.summary().query("method == 'shaky'")
    assert set(counts.failed) == {(first.abs() > 1).sum()}
    assert set(counts.warned) == {(first < 0).sum()}
    assert f"{(first.abs() > 1).sum()} failed" in repr(result)
    assert "raised RuntimeError: too large" in repr(result)


@pytest.mark.parametrize(
    "returned",
    [
        np.ones(3),
        (1, 2, 3),
        "1.5",
        np.ones(2),
        {"estimate": 1, "sd": "2"},
        {"estimate": 1, "low": 0},
    ],
)
def test_an_answer_of_another_shape_is_refused(returned):
    with pytest.raises(DeclarationError, match="The method odd returned"):
        run({"odd": lambda x: returned})


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"grid": {"m": [1]}}, "generate raised TypeError"),
        ({"grid": {"method": [1]}}, "Rename"),
        ({"reps": 1}, "reps is 1"),
        ({"reps": 10**9}, "at most"),
        ({"target_se": 0.1}, "Give one of them"),
        ({"level": 95}, "a fraction"),
        ({"reference": "median"}, "no method 'median'"),
        ({"jobs": 0}, "jobs is 0"),
    ],
)
def test_a_wrong_call_is_refused(options, words):
    with pytest.raises(DeclarationError, match=words):
        run(**options)


def test_a_pilot_chooses_the_replicates():
    result = run({"mean": mean}, {"n": [4]}, reps=None, target_se=0.02)
    assert result.summary(["bias"]).mcse.item() == pytest.approx(0.02, rel=0.15)
    same(result.estimates, run({"mean": mean}, {"n": [4]}, len(result.estimates)).estimates)


def test_the_truth_may_depend_on_the_cell():
    for truth in (lambda sd: sd, lambda **cell: cell["sd"], lambda cell: cell["sd"]):
        bias = study(sample, {"zero": lambda x: 0}, GRID, truth=truth, reps=2).summary(["bias"])
        assert bias.estimate.tolist() == (-bias.sd).tolist()


def test_a_grid_may_have_its_own_p_df_and_error():
    grid, method = {"p": [1], "df": [3], "error": ["t"]}, lambda x: {"estimate": x, "p": 0.01}
    result = study(lambda rng, **cell: rng.normal(), {"z": method}, grid, reps=5)
    assert (result.estimates.p[0], result.estimates.p_of_fit[0]) == (1, 0.01)
    assert result.summary(["power"]).estimate.item() == 1


def test_progress_is_shown(capsys):
    run(progress=True)
    assert "replicates" in capsys.readouterr().err


SCRIPT = """
import time
from theoremcheck import study

def slow(x):
    time.sleep(0.004)
    return x.mean(), x.std()

def sample(rng, n):
    return rng.normal(size=n)

result = study(sample, {"slow": slow}, {"n": [3, 4]}, reps=200, checkpoint=PATH)
result.estimates.to_pickle(PATH + ".pickle")
"""


def test_a_study_that_is_killed_resumes_to_the_same_bits(write, shell, folder):
    for name in ("whole", "broken"):
        write(f"{name}.py", f"PATH = {name!r}" + SCRIPT)
    with subprocess.Popen([sys.executable, "broken.py"]) as process:
        while not ((folder / "broken").exists() and (folder / "broken").stat().st_size > 10_000):
            assert process.poll() is None
            time.sleep(0.01)
        os.kill(process.pid, signal.SIGKILL)
    assert not (folder / "broken.pickle").exists()
    with (folder / "broken").open("ab") as file:
        file.write(b'{"cell": "half a li')
    assert shell("python whole.py && python broken.py")[0] == 0
    same(pd.read_pickle("broken.pickle"), pd.read_pickle("whole.pickle"))


def test_a_checkpoint_saves_work_and_grows(folder):
    calls = []

    def counting(x):
        calls.append(x)
        return shaky(x)

    run({"shaky": counting}, {"n": [5]}, 100, checkpoint="c")
    calls.clear()
    larger = {"shaky": counting, "mean": mean}, {"n": [5]}, 130
    resumed = run(*larger, checkpoint="c").estimates
    assert 30 <= len(calls) <= 33
    same(resumed, run(*larger).estimates)


@pytest.mark.parametrize(
    "changes",
    [
        {"seed": 1},
        {"methods": {"mean": lambda x: (x.mean(), x.std() / len(x) ** 0.5)}},
        {"methods": {"other": mean}},
        {"generate": lambda rng, n, sd: rng.laplace(0, sd, n)},
        {"grid": {"n": [6]}},
    ],
)
def test_a_checkpoint_of_another_study_is_refused_and_kept(folder, changes):
    run(checkpoint="c")
    before = (folder / "c").read_bytes()
    with pytest.raises(DeclarationError, match="from another study"):
        run(checkpoint="c", **changes)
    assert (folder / "c").read_bytes() == before


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("my thesis", "not a checkpoint"),
        ('{"kind": "theoremcheck checkpoint", "format": 99}\n', "format 99"),
    ],
)
def test_another_file_is_refused_and_kept(write, folder, text, words):
    write("c", text)
    with pytest.raises(DeclarationError, match=words):
        run(checkpoint="c")
    assert (folder / "c").read_text() == text


def test_no_method_can_change_a_fixed_design():
    design = np.ones(3)
    study(lambda rng: design, {"last": lambda x: x.fill(2)}, reps=2)
    assert design.tolist() == [1, 1, 1]


def test_a_masked_answer_has_failed_and_a_one_sided_interval_has_not():
    methods = {
        "masked": lambda x: np.ma.masked,
        "one-sided": lambda x: {"estimate": x[0], "low": -1, "high": np.inf},
    }
    table = run(methods, {"n": [1]}).summary(["coverage"])
    assert (table.failed.tolist(), table.estimate[1]) == ([60, 0], 1)


@pytest.mark.parametrize(
    ("before", "after"),
    [(lambda x: x[0] > 1.9, lambda x: x[0] > 1.3), (lambda x: x[0] if x[0] < 1.5 else None, sum)],
)
def test_a_changed_test_or_a_mended_method_does_not_resume(folder, before, after):
    run({"m": before}, {"n": [1]}, 400, checkpoint="c")
    with pytest.raises(DeclarationError, match="other numbers"):
        run({"m": after}, {"n": [1]}, 400, checkpoint="c")


def bootstrapped(x, rng):
    return x.mean(), rng.choice(x, (20, len(x))).mean(axis=1).std()


@pytest.mark.parametrize("methods", [METHODS, {"bootstrapped": bootstrapped}])
def test_a_generator_that_seeds_itself_is_refused(methods):
    with pytest.raises(DeclarationError, match="never seed a generator"):
        run(methods, generate=lambda rng, n, sd: sample(np.random.default_rng(1), n, sd))


def test_other_data_that_ignore_the_rng_get_a_note():
    own = np.random.default_rng(1)
    assert "does not use its rng, so" in repr(run(generate=lambda rng, n, sd: sample(own, n, sd)))
    fixed = run({"resampled": resampled}, generate=lambda rng, n, sd: np.arange(n))
    assert "does not use its rng, so" in repr(fixed)
    assert "rng" not in repr(run())


def test_infinity_is_a_label_like_any_other(folder):
    grid = {"cap": [None, 5, np.inf, -np.inf]}
    found = run({"mean": mean}, grid, generate=lambda rng, cap: sample(rng, 5))
    found.save_table("t.md", ["bias"])
    found.save_figure("f.svg", "nested-loop", where={"cap": [np.inf, -np.inf]})
    rows = (folder / "t.md").read_text("utf-8").splitlines()[2:6]
    assert [row.split("|")[1].strip() for row in rows] == ["None", "5.0", "inf", "-inf"]


def test_its_estimates_read_back_though_the_grid_has_a_df_and_a_p():
    methods = {"t": lambda x: {"estimate": x.mean(), "se": mean(x)[1], "df": 3, "p": 0.01}}
    found = run(methods, {"df": [30], "p": [2]}, generate=lambda rng, df, p: sample(rng, 4))
    same(Study.from_estimates(found.estimates, truth=0, by=["df", "p"]).summary(), found.summary())
    with pytest.raises(DeclarationError, match="p is a parameter"):
        Study.from_estimates(found.estimates, truth=0, by=["df"])


def test_one_sided_intervals_have_no_zip_plot(folder):
    found = run({"bound": lambda x: {"estimate": x.mean(), "low": -np.inf, "high": x.max()}})
    with pytest.raises(DeclarationError, match="two ends"):
        found.save_figure("z.svg", "zip")
