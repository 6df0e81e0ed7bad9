"""What a kind's file is written with, here or in another package."""

from theoremcheck.conformance import everyday, invariants, stress
from theoremcheck.conformance.inputs import MIXED, Maker
from theoremcheck.conformance.kind import Family, Kind, Sample, Suspect, ratio
from theoremcheck.problems import precise
from theoremcheck.problems.problem import Answer, NoAnswer, Problem, once_per_problem
from theoremcheck.subjects.calling import Shapes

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
