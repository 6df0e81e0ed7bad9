"""The ready guarantees, which users find among the kinds."""

from theoremcheck.guarantees.adjustment import PAdjust
from theoremcheck.guarantees.mean_interval import MeanInterval
from theoremcheck.guarantees.proportion_interval import ProportionInterval
from theoremcheck.guarantees.sampler import Sampler
from theoremcheck.guarantees.tests import IndependenceTest, OneSampleTest, TwoSampleTest

__all__ = [
    "IndependenceTest",
    "MeanInterval",
    "OneSampleTest",
    "PAdjust",
    "ProportionInterval",
    "Sampler",
    "TwoSampleTest",
]
