"""Draws that would mislead the rule: the states of one chain, and a rare event."""

import numpy as np
import pytest
from scipy import stats
from scipy.signal import lfilter

from theoremcheck import (
    DeclarationError,
    assert_distribution,
    assert_mean,
    assert_proportion,
    assert_quantile,
)


def gibbs(rng, size, rho=0.95):
    """One coordinate of the chain for a bivariate normal, started in its stationary law."""
    steps = rng.normal(0, np.sqrt(1 - rho**4), size)
    steps[0] = rng.normal()
    return lfilter([1], [1, -(rho**2)], steps)


CLAIMS = {
    "distribution": lambda **how: assert_distribution(gibbs, stats.norm(), **how),
    "mean": lambda **how: assert_mean(gibbs, equals=0, scale=1, **how),
    "quantile": lambda **how: assert_quantile(gibbs, 0.9, equals=stats.norm.ppf(0.9), **how),
    "proportion": lambda **how: assert_proportion(
        lambda rng, size: gibbs(rng, size) > 0, equals=0.5, **how
    ),
}


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("claim", CLAIMS)
def test_the_states_of_one_chain_are_refused_as_such(claim, seed):
    with pytest.raises(DeclarationError, match="correlated with their neighbours"):
        CLAIMS[claim](seed=seed)


def test_a_chain_thinned_far_enough_passes():
    assert_distribution(lambda rng, size: gibbs(rng, 60 * size)[::60], stats.norm())


def rare(rng, size):
    """A tenth of its mean of 1 lies in an event of 1 in 5,000."""
    return 0.9 * rng.uniform(0.9, 1.1, size) + 500 * (rng.random(size) < 1 / 5000)


@pytest.mark.parametrize("seed", range(20))
def test_a_claim_that_ignores_a_rare_event_does_not_pass(seed):
    with pytest.raises(AssertionError):
        assert_mean(rare, equals=0.9, seed=seed, max_draws=2**17)


def test_a_pass_with_no_bound_says_how_rare_an_event_it_could_have_missed():
    def uniform(rng, size):
        return rng.random(size)

    found = assert_mean(uniform, equals=0.5)
    assert found.draws >= 65_536
    assert "an event rarer than 1 in 9,500" in repr(found)
    assert "rarer" not in repr(assert_mean(uniform, equals=0.5, bounds=(0, 1)))
