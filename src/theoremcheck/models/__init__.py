"""Where data come from: designs, noise laws, the linear model and its hypotheses."""

from .assumptions import (
    Assumption,
    full_column_rank,
    full_row_rank,
    gaussian_noise,
    linear_mean,
    some_noise,
    white_noise,
)
from .designs import design, longley, stack_loss
from .linear import LinearModel
from .noise import NoiseLaw, gaussian, laplace, skewed, student, two_point, uniform
from .random_design import RandomDesign
from .strategies import any_model

__all__ = [
    "Assumption",
    "LinearModel",
    "NoiseLaw",
    "RandomDesign",
    "any_model",
    "design",
    "full_column_rank",
    "full_row_rank",
    "gaussian",
    "gaussian_noise",
    "laplace",
    "linear_mean",
    "longley",
    "skewed",
    "some_noise",
    "stack_loss",
    "student",
    "two_point",
    "uniform",
    "white_noise",
]
