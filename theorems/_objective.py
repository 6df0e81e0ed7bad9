"""The function that gradient methods descend."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from theoremcheck.models import Assumption, LinearModel, any_model
from theoremcheck.typing import Array

from ._scenarios import plant, smallest, square, tall

# An iteration takes about κ(X)² steps to finish, so limits are tried at a modest κ.
QUICK_TO_CONVERGE = {
    "tall": tall,
    "square": square,
    "a line": smallest,
    "stack loss": plant,
    "any design": any_model("full column", log_condition=1),
}

stable_step = Assumption("0 < η < 2/h₁", lambda eta_h: 0 < eta_h < 2)


@dataclass(frozen=True, eq=False)
class Objective:
    """J(w) = ‖Xw − y‖²/2n for one vector of labels. Weights may be batched over leading axes."""

    model: LinearModel
    y: Array

    def __call__(self, w: Array) -> Array:
        return np.mean((w @ self.X.T - self.y) ** 2, axis=-1) / 2

    def gradient(self, w: Array) -> Array:
        return w @ self.hessian - self.y @ self.X / self.model.n

    def row_gradients(self, w: Array) -> Array:
        """gᵢ = xᵢ(xᵢᵀw − yᵢ), one row for each i."""
        return self.X * (w @ self.X.T - self.y)[..., None]

    @property
    def X(self) -> Array:
        return self.model.X

    @property
    def hessian(self) -> Array:
        return self.model.gram / self.model.n

    @cached_property
    def minimiser(self) -> Array:
        """ŵ = X⁺y."""
        return self.model.V @ (self.y @ self.model.U / self.model.sigma)


def curvatures(model: LinearModel) -> Array:
    """The non-zero eigenvalues hᵢ = σᵢ²/n of H, from the largest, h₁, to the smallest, μ."""
    return model.sigma**2 / model.n
