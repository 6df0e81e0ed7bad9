"""Declaring a theorem, and judging it in its scenarios."""

import numpy as np
import pytest

from theoremcheck import DeclarationError, Exact, Mean, MinNorm, theorem
from theoremcheck._base import NotLinear
from theoremcheck.checks.check import Settings
from theoremcheck.checks.theorems import checks_of
from theoremcheck.estimators import lad, min_norm
from theoremcheck.models import LinearModel, any_model, design, white_noise

model = LinearModel(design(6, 2, [3, 2]), [1, 2])


def total_noise(model):
    def statistic(rng, size):
        return model.noise(rng, size).sum(axis=1) ** 2

    return Mean(statistic, equals=model.n * model.tau**2)


def run(declared, **settings):
    return [check.run(Settings(**settings))[0] for check in checks_of(declared)]


def with_counterexample(broken):
    declare = theorem("t", assuming=[white_noise], scenarios={"a": model}, fails_when={"b": broken})
    return declare(total_noise)


def test_a_scenario_that_breaks_a_hypothesis_is_refused():
    with pytest.raises(DeclarationError, match="breaks the hypothesis"):
        theorem("t", assuming=[white_noise], scenarios={"a": model.correlated()})(total_noise)


def test_a_counterexample_must_break_a_hypothesis():
    with pytest.raises(DeclarationError, match="meets every hypothesis"):
        with_counterexample(model)


def test_a_counterexample_passes_only_if_it_is_seen_to_fail():
    refuted = run(with_counterexample(model.correlated()))[1]
    assert (refuted.verdict, refuted.counterexample) == ("pass", True)
    assert run(with_counterexample(model.heteroscedastic()))[1].verdict == "fail"
    assert run(with_counterexample(model.correlated()), max_draws=4096)[1].verdict == "inconclusive"


def test_a_search_shrinks_to_a_small_input_that_can_be_pasted():
    @theorem("t", about=MinNorm, scenarios={"any": any_model()})
    def recovers_the_weights(fit, model):
        return Exact(fit(model.X, model.mean), equals=model.weights)

    (result,) = run(recovers_the_weights)
    pasted = {"LinearModel": LinearModel}
    exec(result.example, pasted)
    assert (result.verdict, pasted["model"].X.shape) == ("fail", (1, 2))


def test_a_random_claim_is_never_searched():
    (result,) = run(theorem("t", scenarios={"any": any_model()})(total_noise))
    assert result.verdict == "error"
    assert "no Exact claim" in result.summary


def test_exact_moments_refuse_a_nonlinear_estimator():
    with pytest.raises(NotLinear):
        model.moments(lambda y: lad(model.X, y))


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_rounding_is_not_taken_for_curvature_in_any_units(unit):
    wide = LinearModel(unit * design(3, 5, [3, 0.1, 1e-3]), np.ones(5), tau=unit)
    residual = wide.moments(lambda y: y - min_norm(wide.X, y) @ wide.X.T)
    null_part = wide.moments(lambda y: min_norm(wide.X, y) @ wide.null)
    assert residual.mean_square < (1e-9 * unit) ** 2
    assert null_part.mean_square < 1e-18
