"""Does emcee, run as below, sample the posterior of a normal mean? Run: pytest test_emcee.py"""

import numpy as np
import pytest

from theoremcheck import SamplesPosterior, verify

emcee = pytest.importorskip("emcee")


def prior(rng):
    return {"mu": rng.normal()}


def simulate(rng, parameters):
    return rng.normal(parameters["mu"], 1, 5)


def log_posterior(mu, y):
    return -(mu[:, 0] ** 2) / 2 - np.sum((y - mu) ** 2, axis=1) / 2


def fit(y, rng):
    sampler = emcee.EnsembleSampler(64, 1, log_posterior, args=[y], vectorize=True)
    sampler.random_state = np.random.RandomState(rng.integers(2**32)).get_state()
    sampler.run_mcmc(rng.normal(y.mean(), 0.5, (64, 1)), 40)
    return {"mu": sampler.get_last_sample().coords[:, 0]}


@verify(SamplesPosterior(fit, prior, simulate), quick=True)
def test_posterior(check):
    check()
