"""An exact claim holds on every model that meets the listed hypotheses, however degenerate."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from mutants import tied_to_their_scenarios

from theoremcheck import Exact
from theoremcheck.checks.check import Settings
from theoremcheck.checks.scenarios import Trial
from theoremcheck.checks.theorems import catalogue
from theoremcheck.models import LinearModel, design

pytestmark = pytest.mark.slow

SHAPES = [(1, 1), (1, 3), (2, 1), (3, 3), (3, 5), (4, 3), (9, 4), (14, 2)]
COLUMNS = {
    "": lambda X: X,
    "a zero column": lambda X: np.column_stack([X, 0 * X[:, 0]]),
    "a repeated column": lambda X: np.column_stack([X, X[:, 0]]),
    "a zero row": lambda X: np.vstack([X, 0 * X[0]]),
    "orthogonal": lambda X: 1.3 * np.eye(*X.shape),
}
MODELS = {
    "": lambda model: model,
    "w* = 0": lambda model: model.but(weights=0 * model.weights),
    "no noise": lambda model: model.but(tau=0.0),
}


def edges():
    for (n, d), columns, change in itertools.product(SHAPES, COLUMNS, MODELS):
        X = COLUMNS[columns](design(n, d, np.linspace(2.6, 1.2, min(n, d)), seed=n + d))
        model = LinearModel(X, np.linspace(0.7, -1.6, X.shape[1]))
        yield ", ".join(filter(None, [f"{n} × {d}", columns, change])), MODELS[change](model)


def in_units_of_one(claim):
    """These models are of size one, and at an edge a claim's own scale may be zero."""
    size = np.abs(claim.target).max(initial=0) if claim.scale is None else np.asarray(claim.scale)
    return replace(claim, scale=np.where(np.abs(size) > 1e-9, size, 1.0))


def has_an_exact_claim(theorem):
    claims = Trial(theorem, theorem.scenarios[0], theorem.builtin, Settings()).claims
    return any(isinstance(each, Exact) for each in claims(theorem.scenarios[0].arguments).values())


EDGES, TIED = dict(edges()), tied_to_their_scenarios()
THEOREMS = [
    theorem
    for theorem in catalogue()
    if isinstance(theorem.scenarios[0].arguments.get("model"), LinearModel)
    and theorem.id not in TIED
    and has_an_exact_claim(theorem)
]


@pytest.mark.parametrize("theorem", THEOREMS, ids=lambda theorem: theorem.id)
def test_no_hypothesis_is_missing(theorem):
    first, troubles, tried = theorem.scenarios[0], [], 0
    trial = Trial(theorem, first, theorem.builtin, Settings())
    for name, model in EDGES.items():
        arguments = first.arguments | {"model": model}
        try:
            if theorem.broken_by(arguments):
                continue
            tried += 1
            with np.errstate(all="ignore"):
                for label, claim in trial.claims(arguments).items():
                    if isinstance(claim, Exact):
                        evidence = trial.judge(label, in_units_of_one(claim), arguments)
                        troubles += [f"{name}: {evidence}"] * evidence.verdict.red
        except Exception as error:
            troubles.append(f"{name}: {error!r:.200}")
    assert tried
    assert not troubles, "\n".join(
        [f"{len(troubles)} troubles, such as:", *troubles[:: len(troubles) // 8 + 1]]
    )
