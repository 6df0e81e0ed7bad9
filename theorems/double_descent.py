"""Double descent.

These are findings of an experiment, which `_experiment` sets up. Near d = n the test error has no
usable mean, so each ordering is a sign test: it must hold in most repetitions, on shared data.
"""

from collections.abc import Sequence

import numpy as np
from numpy.linalg import svdvals

from theoremcheck import Caveat, Claims, Exact, Proportion, kinds, theorem
from theoremcheck.models import Assumption
from theoremcheck.typing import Array, Fit, Rng

from ._experiment import Experiment
from ._figures.double_descent import errors_against_width

standard = Experiment()

unpenalised = Assumption("the fit has no penalty", lambda experiment: experiment.lam == 0)
smooth_enough = Assumption("bandwidth 0 < s ≤ 2", lambda experiment: 0 < experiment.bandwidth <= 2)
resolved = Assumption(
    "bandwidth s ≥ 0.1, so that the features differ by more than rounding",
    lambda experiment: experiment.bandwidth >= 0.1,
)
middling = Assumption("bandwidth 0.5 ≤ s ≤ 3", lambda experiment: 0.5 <= experiment.bandwidth <= 3)
distinct = Assumption("the inputs are distinct", lambda experiment: not experiment.repeats_an_input)
nested = Assumption("a wider model keeps the old features", lambda redrawn: not redrawn)


def usually_beats(
    fit: Fit, experiment: Experiment, better: Sequence[int], worse: Sequence[int]
) -> Proportion:
    """Each width of `better` has less test error than each of `worse`, more often than not."""

    def wins(rng: Rng) -> Array:
        errors = experiment.test_errors(fit, rng, [*better, *worse])
        return np.less.outer(errors[: len(better)], errors[len(better) :]).ravel()

    return Proportion(wins, above=1 / 2)


@theorem(
    "dd.first_descent",
    r"\Pr\left(\mathrm{test}_{20} < \mathrm{test}_{2}\right) > \frac{1}{2}",
    about=kinds.MinNorm,
    assuming=[smooth_enough],
    scenarios={"bandwidth 1": standard},
    fails_when={"bandwidth 5": Experiment(bandwidth=5.0)},
    figure=errors_against_width,
    names=("double descent", "classical regime"),
)
def error_lt_of_more_features(fit: Fit, experiment: Experiment) -> Claims:
    """At first, more features lower the test error.

    The experiment draws n = 100 inputs uniformly from [−1, 1]⁵, and labels them sin 3x₁ + sin 3x₂ +
    x₃² plus noise of standard deviation 0.05. It takes the minimum-norm fit on the first d of a
    list of random features cos(ωᵀx + b), with ω ~ N(0, s²I). The subscript in a statement is d.

    The bandwidth s = 1, the grid of widths and the test set of 1,000 noisy points are this
    project's own choices, and the bandwidth decides the finding. Features that oscillate much
    faster than the truth fit only chance patterns, and then there is no first descent.
    """
    return usually_beats(fit, experiment, better=[20], worse=[2])


@theorem(
    "dd.peak",
    [
        r"\Pr\left(\mathrm{test}_{n} > \mathrm{test}_{d}\right) > \frac{1}{2}",
        r"d = 2,\; n/2,\; n - 5,\; n + 5",
    ],
    about=kinds.MinNorm,
    assuming=[unpenalised, resolved],
    scenarios={"100 rows": standard, "40 rows, no label noise": Experiment(n=40, tau=0.0)},
    fails_when={"a ridge penalty": Experiment(n=40, lam=0.02)},
    caveats=[
        Caveat(
            "The peak is label noise, amplified.",
            "The peak is still there with no label noise at all. Whatever part of the truth the "
            "features cannot express acts as noise, and is amplified in the same way.",
            shown_by="40 rows, no label noise",
        )
    ],
    names=("double descent", "interpolation peak"),
    source="Belkin, Hsu, Ma and Mandal (2019)",
)
def error_peaks_at_threshold(fit: Fit, experiment: Experiment, rng: Rng) -> Claims:
    """The test error peaks where there are as many features as rows.

    At d = n just one fit passes through the data, however wild it must be. The claim is about where
    the peak is. Its height varies by orders of magnitude from one repetition to the next.
    """
    n = experiment.n
    square = experiment.sample(rng, n)
    return {
        "the fit at d = n passes through the data": Exact(
            square.X @ fit(square.X, square.y),
            equals=square.y,
            scale=square.y.std(),
            condition=np.linalg.cond(square.X),
        ),
        "the peak": usually_beats(fit, experiment, better=[2, n // 2, n - 5, n + 5], worse=[n]),
    }


@theorem(
    "dd.interpolate",
    r"d \ge n \implies \mathrm{train}_d = 0",
    about=kinds.MinNorm,
    assuming=[unpenalised, distinct],
    scenarios={"100 rows": standard},
    fails_when={
        "a repeated input": Experiment(n=20, tau=0.5, repeats_an_input=True),
        "a ridge penalty": Experiment(n=20, lam=0.02),
    },
    names=("interpolation threshold",),
)
def train_error_eq_zero_of_wide(fit: Fit, experiment: Experiment, rng: Rng) -> Claims:
    """From d = n onwards the fit passes through every training point, noise included.

    This holds with probability one over the random features.
    """
    widths = [experiment.n, experiment.n + 1, 2 * experiment.n]
    samples = [experiment.sample(rng, max(widths)) for _ in range(4)]
    train = [experiment.errors(fit, sample, widths)[0] for sample in samples]
    return Exact(train, equals=0, scale=np.var(samples[0].y))


@theorem(
    "dd.second_descent",
    [
        r"\Pr\left(\mathrm{test}_{400} < \mathrm{test}_{d}\right) > \frac{1}{2}",
        r"d = 10,\; 20,\; 30,\; 40,\; 70",
    ],
    about=kinds.MinNorm,
    assuming=[middling],
    scenarios={"bandwidth 1": standard},
    fails_when={
        "bandwidth 0.1": Experiment(bandwidth=0.1),
        "bandwidth 5": Experiment(bandwidth=5.0, test_points=200),
    },
    caveats=[
        Caveat(
            "With enough random features, the interpolating fit beats every smaller model.",
            "That depends on the bandwidth. It holds at s = 1, but at s = 0.1 and at s = 5 a model "
            "with fewer features than rows wins.",
            shown_by="bandwidth 0.1",
        )
    ],
    names=("double descent", "overparameterised regime"),
    source="Belkin, Hsu, Ma and Mandal (2019)",
)
def error_lt_of_overparameterised(fit: Fit, experiment: Experiment) -> Claims:
    """Far past the peak, the interpolating fit beats the best of the small models.

    With features to spare, the shortest fit through the data is a smooth one. The small models
    tried span the floor of the first descent. The bandwidth is this project's own choice, and it
    decides this finding.
    """
    return usually_beats(fit, experiment, better=[400], worse=[10, 20, 30, 40, 70])


@theorem(
    "dd.sigma_min",
    r"\sigma_{\min}(X_d) \ge \sigma_{\min}(X_n) \quad \text{for every } d",
    about=kinds.MinNorm,
    assuming=[nested],
    scenarios={"100 rows": standard, "6 rows": {"experiment": Experiment(n=6), "repetitions": 32}},
    fails_when={
        "features redrawn at each width": {
            "experiment": Experiment(n=6, test_points=0),
            "repetitions": 64,
            "redrawn": True,
        }
    },
    names=("smallest singular value at the interpolation threshold",),
)
def sigma_min_least_at_threshold(
    fit: Fit, experiment: Experiment, rng: Rng, repetitions: int = 2, redrawn: bool = False
) -> Claims:
    """The smallest singular value never rises until d = n, and never falls after it.

    This is the cause of the peak, since the fit amplifies errors in the labels by up to 1/σ_min.
    That gain is read off the estimator, from its fits to the unit vectors.
    """
    n = experiment.n
    widths = np.array([2, n // 2, n - 1, n, n + 1, 2 * n])

    def gains_and_sigmas() -> list[tuple[float, float]]:
        X = experiment.sample(rng, 2 * n).X
        designs = [experiment.sample(rng, d).X if redrawn else X[:, :d] for d in widths]
        return [(svdvals(fit(design, np.eye(n)))[0], svdvals(design)[-1]) for design in designs]

    gains, sigmas = np.moveaxis(np.array([gains_and_sigmas() for _ in range(repetitions)]), -1, 0)
    steps = np.diff(np.log(gains))
    return {
        # No feature exceeds √2 in size, so 2n bounds σ₁.
        "the gain is 1/σ_min": Exact(gains * sigmas, equals=1, condition=2 * n / sigmas.min()),
        "the gain rises until d = n": Exact(steps[:, widths[1:] <= n], at_least=0, scale=1),
        "and then falls": Exact(steps[:, widths[1:] > n], at_most=0, scale=1),
    }
