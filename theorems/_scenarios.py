"""The models that the chapters share.

They are small, since a draw costs n random numbers. No singular value, τ or nλ is 1, where a wrong
power would go unseen.
"""

import numpy as np

from theoremcheck.models import (
    LinearModel,
    any_model,
    design,
    laplace,
    longley,
    skewed,
    stack_loss,
    two_point,
    uniform,
)

tall = LinearModel(design(12, 4, [5.0, 3.2, 2.1, 1.6]), [1.0, -2.0, 0.5, 1.5])
square = LinearModel(design(5, 5, [4.0, 3.1, 2.4, 1.9, 1.5]), [0.8, -1.2, 2.0, 0.4, -0.6])
wide = LinearModel(design(5, 9, [4.5, 3.3, 2.6, 1.8, 1.4]), np.linspace(-1.5, 2.0, 9))
deficient = LinearModel(design(12, 5, [4.2, 2.3, 1.7]), [1.5, -0.5, 1.0, 2.0, -1.0])
ill_conditioned = LinearModel(design(12, 4, [30.0, 0.4, 4e-3, 3e-3]), [1.0, -2.0, 0.5, 1.5])
economy = LinearModel(longley(), [2.0, 0.3, -1.1, -0.6, -0.2, 0.1, 2.4])
plant = LinearModel(stack_loss(), [1.7, 0.6, 0.4, -0.1])
smallest = LinearModel([[1, 0], [1, 1], [1, 2], [1, 3]], [1.0, 2.0])

# White noise of every law, for theorems that need only its first two moments.
FULL_COLUMN_RANK = {
    "tall": tall,
    "tall, Laplace noise": tall.but(law=laplace),
    "tall, skewed noise": tall.but(law=skewed),
    "ill conditioned, uniform noise": ill_conditioned.but(law=uniform),
    "Longley": economy,
    "stack loss, ±τ noise": plant.but(law=two_point),
}
ANY_RANK = {
    "tall": tall,
    "square, skewed noise": square.but(law=skewed),
    "wide, Laplace noise": wide.but(law=laplace),
    "rank deficient, ±τ noise": deficient.but(law=two_point),
    "ill conditioned, uniform noise": ill_conditioned.but(law=uniform),
    "Longley": economy,
    "stack loss": plant,
}

# For identities, in which the law of the noise plays no part.
EVERY_SHAPE = {
    "tall": tall,
    "square": square,
    "wide": wide,
    "rank deficient": deficient,
    "ill conditioned": ill_conditioned,
    "Longley": economy,
    "any design": any_model(),
}
EVERY_FULL_COLUMN_RANK = {
    "tall": tall,
    "square": square,
    "ill conditioned": ill_conditioned,
    "Longley": economy,
    "any design": any_model("full column"),
}
