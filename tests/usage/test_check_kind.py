from pathlib import Path
from runpy import run_path

import numpy as np
import pytest

from theoremcheck import check_kind, kinds

Blend = run_path(Path(__file__).parents[2] / "examples/new_kind/blend_kind.py")["Blend"]


@pytest.mark.parametrize("kind", [Blend, kinds.PCA, kinds.MinMaxScaler, kinds.TruncatedSVD])
@pytest.mark.slow
def test_a_sound_kind_passes(kind):
    check_kind(kind)


class WrongAnswer(Blend):
    def exact(self, problem):
        return {"w": np.linalg.lstsq(problem.X, problem.y)[0]}


class BlindError(Blend):
    def error(self, problem, got, right):
        return np.zeros(())


class CoversNothing(Blend):
    def covers(self, problem):
        return False


class RefusingBuiltin(Blend):
    @staticmethod
    def builtin(X, y):
        if X.dtype != float:
            raise TypeError
        return Blend.builtin(X, y)


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        (WrongAnswer, "One of the two is wrong"),
        (BlindError, "all zeros passes"),
        (CoversNothing, "all zeros passes"),
        (RefusingBuiltin, "does not pass everyday.types"),
    ],
)
def test_a_flaw_is_named(kind, words):
    with pytest.raises(AssertionError, match=words):
        check_kind(kind)
