"""What a kind's file is written with, here or in another package."""

from theoremcheck.regression import everyday, invariants, precise, stress
from theoremcheck.regression.inputs import MIXED, Maker
from theoremcheck.regression.kind import Family, Kind, Sample, Suspect, ratio
from theoremcheck.regression.problem import Answer, NoAnswer, Problem, Shapes, once_per_problem

__all__ = [
    "MIXED",
    "Answer",
    "Family",
    "Kind",
    "Maker",
    "NoAnswer",
    "Problem",
    "Sample",
    "Shapes",
    "Suspect",
    "everyday",
    "invariants",
    "once_per_problem",
    "precise",
    "ratio",
    "stress",
]
