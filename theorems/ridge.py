"""Ridge regression."""

from theoremcheck import Claims, Exact, Ridge, theorem
from theoremcheck.models import Assumption, LinearModel
from theoremcheck.typing import Fit, Rng

from ._scenarios import EVERY_SHAPE, tall

mean_loss = Assumption("the loss is ‖Xw − y‖²/n", lambda loss_divisor: loss_divisor == 1)


@theorem(
    "ridge.formula",
    r"\operatorname{argmin}_w \frac{\|Xw - y\|^2}{n} + \lambda\|w\|^2"
    r" = \sum_{i=1}^r \frac{\sigma_i\, u_i^\top y}{\sigma_i^2 + n\lambda}\, v_i",
    about=Ridge,
    assuming=[mean_loss],
    scenarios=EVERY_SHAPE,
    fails_when={"half the loss": {"model": tall, "loss_divisor": 2}},
)
def ridge_eq(fit: Fit, model: LinearModel, rng: Rng, loss_divisor: int = 1) -> Claims:
    """Ridge replaces each 1/σᵢ by σᵢ/(σᵢ² + nλ).

    This holds at any shape and rank. Note the n: halving the loss would double the penalty.
    """
    X, y, n, sigma = model.X, model.labels(rng, 64), model.n, model.sigma
    lam = 0.07 * sigma[0] ** 2 / n
    w = fit(X, y, lam)
    pull_of_loss = (y - w @ X.T) @ X / (loss_divisor * n)
    return {
        "formula": Exact(w, equals=(y @ model.U * sigma / (sigma**2 + n * lam)) @ model.V.T),
        "zero gradient": Exact(lam * w, equals=pull_of_loss),
    }
