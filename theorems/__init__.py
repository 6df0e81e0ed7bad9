"""The catalogue, one topic a file. `pytest --pyargs theoremcheck.theorems` checks it.

Notation: X = Σσᵢuᵢvᵢᵀ is n × d with rank r, G = XᵀX, H = G/n and P = XX⁺. The labels are
y = Xw* + ε, with noise of standard deviation τ. cᵢ = vᵢᵀw*, and w*⊥ is the part of w* in the null
space. Ridge minimises ‖Xw − y‖²/n + λ‖w‖², and gradient methods descend J = ‖Xw − y‖²/2n.
The lasso minimises J + λ‖w‖₁.
"""

CHAPTERS = (
    "least_squares",
    "minimum_norm",
    "likelihood",
    "absolute_deviations",
    "risk_minimisation",
    "train_and_test",
    "sampling_law",
    "cramer_rao",
    "bias_and_variance",
    "weight_error",
    "ridge",
    "ridge_risk",
    "conditioning",
    "truncation",
    "convexity",
    "gradient_descent",
    "scaling",
    "stochastic_gradients",
    "mini_batches",
    "implicit_regularisation",
    "added_columns",
    "double_descent",
    "inference",
    "general_noise",
    "model_selection",
    "random_designs",
    "misspecification",
    "sketching",
    "lasso",
    "robust_losses",
    "generalised_linear",
    "dependent_data",
    "resampling",
    "selection",
)
