"""`check_kind`: a conformance test for a kind of one's own."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from theoremcheck._base import Fit
from theoremcheck.checks.check import Settings
from theoremcheck.checks.effort import Effort
from theoremcheck.checks.verifiable import Scope
from theoremcheck.checks.verification import verification
from theoremcheck.record.schema import Result
from theoremcheck.regression.everyday import Inputs
from theoremcheck.regression.inputs import Maker
from theoremcheck.regression.kind import Kind

_EXACT_FITS, _MOST_NUMBERS = 2, 500


def check_kind(kind: type[Kind], builtin: Fit | None = None, **options: Any) -> None:
    """Assert that a kind can tell right from wrong. Call it in a test.

    Its exact answer must agree with its built-in estimator, the built-in estimator must pass, and
    useless answers must fail. `options` are the kind's own. Give `builtin` if the kind's is not
    called as a subject is.
    """
    __tracebackhide__ = True
    options = ({"loss": kind.builtin_loss} if "loss" in kind.choices else {}) | options
    fit = builtin or kind.builtin
    sound = kind(fit, **options)
    _require_agreement(sound)
    if red := _first_red(sound, Effort()):
        raise AssertionError(f"The built-in estimator does not pass {red.name}: {red.summary}")
    useless: dict[str, Callable[..., Any]] = {
        "all zeros": lambda *data, **more: _times(0, fit(*data, **more)),
        "twice the right answer": lambda *data, **more: _times(2, fit(*data, **more)),
        "the answer for other data": lambda X, *data, **more: fit(X + np.cos(X), *data, **more),
    }
    for name, answer in useless.items():
        answer.__signature__ = inspect.signature(fit)  # type: ignore[attr-defined]
        if not _first_red(kind(answer, **options), Effort(quick=True)):
            raise AssertionError(
                f"An estimator that returns {name} passes as {kind.title}. Check the kind's error, "
                "and that it covers some of its everyday inputs."
            )


def _times(factor: float, answer: Any) -> Any:
    return tuple(factor * part for part in answer) if isinstance(answer, tuple) else factor * answer


def _require_agreement(kind: Kind) -> None:
    make = Maker(kind, np.random.default_rng(0))
    scenarios = (each for family in kind.everyday for each in family(kind).values())
    for inputs in (each for each in scenarios if isinstance(each, Inputs) and each.quick):
        for problem, _ in zip(inputs.problems(make), range(_EXACT_FITS), strict=False):
            if problem.X.size > _MOST_NUMBERS or (outcome := kind.fits.ask(problem)).trouble:
                continue
            problem = kind.judging.as_answered(problem, outcome.answer)
            error = float(kind.error(problem, outcome.answer, kind.judging.right_answer(problem)))
            if not error <= kind.judging.tolerance(problem):
                raise AssertionError(
                    f"The exact answer and the built-in estimator of {kind.title} differ by "
                    f"{error:.2g} ({problem}). One of the two is wrong."
                )


def _first_red(kind: Kind, effort: Effort) -> Result | None:
    checks = verification(kind, Scope(effort)).checks.values()
    results = (each.run(Settings())[0] for each in checks if each.theorem != "everyday.draws")
    return next((each for each in results if each.verdict.red), None)
