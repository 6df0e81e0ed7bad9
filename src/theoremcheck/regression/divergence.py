"""Newton's method with no control of its steps: the right formula, which some labels throw off."""

import numpy as np

from . import stopping
from .fitting import Outcome
from .inputs import Maker
from .kind import Kind
from .problem import Problem
from .samples import sample_of

_OF_ARITHMETIC = ("raised LinAlgError", "raised FloatingPointError", "raised OverflowError")
# An objective this many times that of zero weights is no answer to any nearby problem.
_BLOWN_UP = 100


def has_diverged(kind: Kind, problem: Problem, outcome: Outcome) -> bool:
    """Whether a fit blew up for its labels alone. Only a loss that is not quadratic can do that."""
    if not kind.iterative or kind.labels_have_units or kind.judging.promised_rtol(problem):
        return False
    overflowed = any(each.is_numpys and "overflow" in each.text for each in outcome.warnings)
    if not (
        overflowed
        or (outcome.answer and kind.judging.repels(problem))
        or outcome.message.startswith(_OF_ARITHMETIC)
        or _blew_up(kind, problem, outcome)
    ):
        return False
    twin = Maker(kind, np.random.default_rng(0)).relabelled(problem)
    mild = sample_of(kind, twin) if kind.judging.is_well_conditioned(twin) else None
    return bool(mild and (not mild.wrong or stopping.excuses(kind, mild)))


def _blew_up(kind: Kind, problem: Problem, outcome: Outcome) -> bool:
    if not outcome.answer or (reached := kind.objective(problem, outcome.answer)) is None:
        return False
    zero = {name: 0 * part for name, part in outcome.answer.items()}
    return bool(reached > _BLOWN_UP * abs(kind.objective(problem, zero)))
