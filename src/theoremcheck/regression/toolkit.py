"""What a kind's file is written with, here or in another package."""

from . import everyday, invariants, precise, stress
from .inputs import MIXED, Maker
from .kind import Family, Kind, Sample, Suspect, ratio
from .problem import Answer, NoAnswer, Problem, Shapes, once_per_problem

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
