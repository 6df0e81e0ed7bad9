"""No figure and no verdict comes from other code than the study's own."""

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

from theoremcheck import DeclarationError, study
from theoremcheck.studies.fingerprint import fingerprint


def sample(rng):
    return rng.normal(size=25)


def test_an_expectation_is_refused_once_a_loop_has_moved_on():
    studies = []
    for z in (1.7, 1.96):

        def interval(x):
            return {"estimate": x.mean(), "low": x.mean() - z / 5, "high": x.mean() + z / 5}  # noqa: B023

        studies.append(study(sample, {"m": interval}, {}, truth=0.0, reps=200))
    with pytest.raises(DeclarationError, match="such as that of a loop"):
        studies[0].expect("coverage", "m", equals=0.95)


def test_a_checkpoint_does_not_outlive_a_change_to_rare_replicates(folder):
    def run(method, **options):
        return study(sample, {"m": method}, {}, truth=0.0, reps=600, **options)

    def jumpy(x):
        return x.mean() + 5 * (abs(x[0]) < 0.0125)

    run(lambda x: x.mean(), checkpoint="c")
    resumed = run(jumpy, checkpoint="c")
    assert_frame_equal(resumed.summary(), run(jumpy).summary())
    assert "has changed since c was written" in str(resumed)
    assert "Resumed from c, which holds 600 fits of m" in str(run(jumpy, checkpoint="c"))


def test_a_generator_that_seeds_itself_in_one_cell_is_refused():
    def generate(rng, n):
        return (np.random.default_rng(0) if n == 5 else rng).normal(size=n)

    with pytest.raises(DeclarationError, match="does not use its rng in n"):
        study(generate, {"m": np.mean}, {"n": [5, 10]}, truth=0.0, reps=20)


def test_a_helper_that_is_imported_inside_a_method_is_part_of_its_code(write, monkeypatch, folder):
    def method(x):
        import edited_helper

        return edited_helper.centre(x)

    monkeypatch.syspath_prepend(folder)
    write("edited_helper.py", "def centre(x): return x.mean()")
    before = fingerprint(method)
    write("edited_helper.py", "def centre(x): return x.clip(-3, 3).mean()")
    assert fingerprint(method) != before
