"""The catalogue, one topic a file. `pytest --pyargs theoremcheck.theorems` checks it.

Notation: X = Σσᵢuᵢvᵢᵀ is n × d with rank r, G = XᵀX, H = G/n and P = XX⁺. The labels are
y = Xw* + ε, with noise of standard deviation τ. cᵢ = vᵢᵀw*, and w*⊥ is the part of w* in the null
space. Ridge minimises ‖Xw − y‖²/n + λ‖w‖², and gradient methods descend J = ‖Xw − y‖²/2n.
The lasso minimises J + λ‖w‖₁.
"""

from ._questions import QUESTIONS as QUESTIONS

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

# The results that the report opens on.
HEADLINES = {
    "minnorm.risk": "Minimum norm",
    "ridge.risk": "The risk of ridge",
    "ridge.slope0": "A little ridge always helps",
    "mse.train": "Training error",
    "crb.bound": "Cramér–Rao",
    "append.singular": "Appended columns",
    "dd.first_descent": "Double descent",
}

# A card explains each symbol whose pattern its statement holds.
SYMBOLS = (
    (r"(?<![\\A-Za-z])[Xnd](?![A-Za-z])", "X", "the design, with n rows and d columns"),
    (r"X\^\+", "X⁺", "its pseudoinverse"),
    (r"(?<![\\A-Za-z])r(?![A-Za-z_])", "r", "its rank"),
    (r"\\sigma_|[uv]_i", "σᵢ, uᵢ, vᵢ", "its singular values, largest first, and singular vectors"),
    (r"\\kappa", "κ", "the condition number, largest over smallest"),
    (r"(?<![\\A-Za-z])G(?![A-Za-z])", "G", "XᵀX"),
    (r"(?<![\\A-Za-z{])H(?![A-Za-z])", "H", "XᵀX/n, with eigenvalues hᵢ"),
    (r"(?<![\\A-Za-z{])P(?![A-Za-z])", "P", "XX⁺, the projector onto the columns"),
    (r"w\^\{?(\*|\\star)", "w*", "the true weights, in y = Xw* + ε"),
    (r"\\hat\{? ?w", "ŵ", "the fitted weights"),
    (r"w(\^\{?(\*|\\star)\}?)?_\{?\\perp", "w*⊥", "the part of w* in the null space of X"),
    (r"(?<![\\A-Za-z])c_i", "cᵢ", "vᵢᵀw*"),
    (r"(?<![\\A-Za-z])s_i", "sᵢ", "σᵢ²/(σᵢ² + nλ)"),
    (r"\\tau", "τ", "the standard deviation of the noise ε"),
    (r"\\lambda(?!_\{?\\m)", "λ", "the penalty"),
    (r"(?<![\\A-Za-z])J(?![A-Za-z])", "J", "‖Xw − y‖²/2n"),
    (r"\{RSS\}", "RSS", "the residual sum of squares"),
    (r"\\succ|\\prec", "A ⪰ B", "A − B has no negative eigenvalue"),
)

# What a scenario's arguments mean, with {} for the value. An empty one is not printed.
SETTINGS = {
    "a": "the vector a = {}",
    "berkson": "the recorded input is the clean one",
    "block": "blocks of {} rows",
    "chosen": "the best of several fits is chosen on the held-out data",
    "costs": "the penalties of the weights are multiplied by {}",
    "cutoff": "δ = {} σ₁",
    "D": "the columns are multiplied by {}",
    "degrees": "polynomials of degree {}",
    "delayed": "the steps decay from t₀ on",
    "detuned": "λ is {} times the best",
    "direct": "a direct effect of the instrument of {}",
    "error_sd": "an error in the input of standard deviation {}",
    "eta_h": "η = {}/h₁",
    "eta_r": "η = {}/max ‖xᵢ‖²",
    "free_intercept": "an intercept with no penalty",
    "from_zero": "",
    "gain": "η₀μ = {}",
    "growing": "d = n/2",
    "grows": "",
    "guess": "the covariance is taken to be {}",
    "heads": "a label is 1 with chance {}",
    "keeps_lam": "the same λ with n − 1 rows",
    "lone": "the last row is observed only once",
    "mixed": "inputs that vary within a cluster",
    "name": "",
    "noise_pull": "max |Xᵀε|/n = {}",
    "odds": "the rows are drawn with odds {}",
    "plug_in": "τ is estimated",
    "power": "ηₜ ∝ (t + t₀) to the power −{}",
    "reach": "nλ maxᵢ cᵢ² reaches {} times 2τ²",
    "redrawn": "a fresh design at each width",
    "repeats_an_input": "two rows have the same input",
    "reuse": "the training rows are used again to calibrate",
    "ridge": "l2 = {} σ₁²/n",
    "seen": "the test labels are the training labels",
    "shared_noise": "one value of the noise for all rows",
    "shrink": "the fit is multiplied by {}",
    "signal_mean": "an input of mean {}",
    "spreads": "columns of standard deviation {}",
    "strength": "λ = {} σ₁²/n",
    "sweeps": "{} sweeps of coordinate descent",
    "wild": "one wild input",
    "within": "",
}
# By chapter, where an argument has a meaning of its own.
OWN_SETTINGS = {
    "conditioning": {"step": "a perturbation of {}/κ"},
    "gradient_descent": {"share": "η is {} times the step in the statement"},
    "implicit_regularisation": {"spread": "a random start of standard deviation {}"},
    "likelihood": {"spread": "the rival's standard deviation is {} τ"},
    "model_selection": {"strength": "λ = {} × 0.7 σ₁σᵣ/n"},
}
