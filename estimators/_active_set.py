"""Least squares whose weights stick at zero, by an active-set method on whole batches."""

import numpy as np

from ._batch import Array, times

# Where the active columns are dependent, this turns a step into a slide to the nearest zero.
_DAMPING = 1e-13
_SLACK = 1e-12


def sticky_squares(X: Array, y: Array, l1: float, l2: float, *, positive: bool = False) -> Array:
    """A minimiser of ‖Xw − y‖²/2 + l1·‖w‖₁ + l2·‖w‖², over w ≥ 0 if `positive`.

    Each step is Newton's on the weights that are free, cut short where one reaches zero. Once
    they settle, the weight that is pulled hardest is set free.
    """
    d = X.shape[-1]
    gram = X.mT @ X + 2 * l2 * np.eye(d)
    sizes = np.sqrt(np.linalg.diagonal(gram))
    sizes = np.where(sizes, sizes, 1)
    gram, cross = gram / sizes[..., None] / sizes[..., None, :], times(y, X) / sizes
    price, slack = l1 / sizes, _SLACK * np.linalg.norm(y, axis=-1, keepdims=True)

    w, signs = np.zeros_like(cross), np.zeros_like(cross)
    settled, refined = np.ones(cross.shape[:-1], bool)[..., None], False
    for _ in range(50 * d + 50):
        pull = cross - times(w, gram)
        excess = np.where(signs, -np.inf, (pull if positive else np.abs(pull)) - price - slack)
        enters = settled & (excess > 0) & (np.arange(d) == excess.argmax(axis=-1, keepdims=True))
        quiet = settled.all() and not enters.any()
        if quiet and refined:
            return w / sizes
        signs, refined = np.where(enters, np.sign(pull), signs), bool(quiet)
        free = signs != 0
        matrix = gram * (free[..., None] & free[..., None, :])
        matrix = matrix + np.eye(d) * np.where(free, _DAMPING, 1.0)[..., None]
        step = np.linalg.solve(matrix, ((pull - price * signs) * free)[..., None])[..., 0]
        room = np.divide(-w, step, out=np.full_like(w, np.inf), where=step * signs < 0)
        length = np.minimum(room.min(axis=-1, keepdims=True), 1)
        stops = room <= length
        w, signs = np.where(stops, 0, w + length * step), np.where(stops, 0, signs)
        settled = ~stops.any(axis=-1, keepdims=True)
    raise ValueError("The active set never settled, since X is too ill conditioned. Rescale it.")
