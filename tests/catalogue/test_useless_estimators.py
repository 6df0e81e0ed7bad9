"""No theorem passes on nonsense, unless it says why that nonsense really satisfies it."""

from dataclasses import replace

import numpy as np
import pytest
from refuting import verdicts

from theoremcheck.checks.theorems import catalogue

pytestmark = pytest.mark.slow


def times(factor):
    def scaled(answer):
        return tuple(map(scaled, answer)) if isinstance(answer, tuple) else factor * answer

    return lambda fit: lambda *arguments, **options: scaled(fit(*arguments, **options))


def for_other_labels(fit):
    """The labels are the second array, or the only one. Classes stay classes, and counts counts."""

    def useless(*arguments, **options):
        place = int(len(arguments) > 1 and np.ndim(arguments[1]) > 0)
        y = np.flip(arguments[place], axis=-1)
        y = 1.0 - y if np.isin(y, (0, 1)).all() else y + 1
        return fit(*arguments[:place], y, *arguments[place + 1 :], **options)

    return useless


USELESS = {
    "all zeros": times(0),
    "twice the right answer": times(2),
    "the answer for other labels": for_other_labels,
}
THEOREMS = [theorem for theorem in catalogue() if theorem.about]


@pytest.mark.parametrize("name", USELESS)
@pytest.mark.parametrize("theorem", THEOREMS, ids=lambda theorem: theorem.id)
def test_it_is_refuted_or_the_theorem_says_why_not(theorem, name):
    assert theorem.also_true_of.keys() <= USELESS.keys()
    found = verdicts(replace(theorem, about=USELESS[name](theorem.builtin)))
    if name in theorem.also_true_of:
        assert [summary for verdict, summary in found if verdict != "pass"] == []
    else:
        # Zeros can leave a statistic with 0/0, which is an error and as red.
        assert any(verdict in ("fail", "error") for verdict, _ in found)
