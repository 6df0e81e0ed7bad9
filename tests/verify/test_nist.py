"""NIST's Statistical Reference Datasets for linear regression, from the folder NIST_STRD_DIR."""

import os
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm

from theoremcheck import Inference
from theoremcheck.estimators import solve_qr
from theoremcheck.kinds import Problem

SETS = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley"]
SETS += [f"Wampler{number}" for number in range(1, 6)]


@pytest.fixture(params=SETS)
def dataset(request):
    """X and y as exact fractions, and the certified weights and standard errors."""
    path = Path(os.environ.get("NIST_STRD_DIR", "")) / f"{request.param}.dat"
    if not path.is_file():
        pytest.skip(f"set NIST_STRD_DIR to a folder that holds NIST's {path.name}")
    lines = [line.split() for line in path.read_text().splitlines()]
    certified = [line for line in lines[30:60] if line and line[0][1:].isdigit()]
    data = np.array([[Fraction(cell) for cell in line] for line in lines[60:] if line])
    y, x = data[:, 0], data[:, 1:]
    powers = [int(name[1:]) for name, _, _ in certified]
    X = np.hstack([x**power for power in powers] if x.shape[1] == 1 else [x[:, :1] ** 0, x])
    return X, y, *np.array([line[1:] for line in certified], dtype=float).T


def digits(got, certified):
    error = np.abs(got - certified) / np.where(certified, np.abs(certified), 1)
    return -np.log10(max(error.max(), 1e-15))


def test_the_exact_solver_keeps_13_digits(dataset):
    X, y, weights, errors = dataset
    answer = Inference(max).exact(Problem(X, y))
    assert digits(answer["w"], weights) >= 13
    assert digits(np.abs(np.diag(answer["cov"])) ** 0.5, errors) >= 13


@pytest.mark.filterwarnings("ignore:.*rank-deficient")
def test_qr_is_within_a_digit_of_statsmodels(dataset):
    X, y, weights = (values.astype(float) for values in dataset[:3])
    theirs = sm.OLS(y, X).fit(method="qr").params
    assert digits(solve_qr(X, y), weights) >= digits(theirs, weights) - 1
