"""Tests, intervals, adjustments, samplers and posteriors: sound ones, and subtly wrong ones."""

from functools import cache, partial
from itertools import combinations

import numpy as np
from scipy import special, stats

from theoremcheck import Covers, DrawsFrom, HoldsLevel, SamplesPosterior, kinds

SOUND, FAULTY = [], []


def sound(kind, *arguments, **options):
    return lambda f: SOUND.append(kind(f, *arguments, **options)) or f


def faults(kind, causes, *arguments, **options):
    """By name, a function and a part of the cause that is right for it, or None."""
    for name, (f, cause) in causes.items():
        FAULTY.append((kind(f, *arguments, name=name, **options), cause))


def two_sided(t, freedom):
    return 2 * special.stdtr(freedom, -abs(t))


@sound(kinds.OneSampleTest)
def t_test(x, ddof=1, more=0):
    return two_sided(x.mean() / x.std(ddof=ddof) * len(x) ** 0.5, len(x) - 1 + more)


@sound(kinds.OneSampleTest, assumes="symmetric")
def sign_test(x):
    above, n = np.sum(x > 0), np.count_nonzero(x)
    return min(1.0, 2 * special.bdtr(min(above, n - above), n, 0.5))


faults(
    kinds.OneSampleTest,
    {
        "halved_p": (lambda x: t_test(x) / 2, "one-sided"),
        "upper_tail": (lambda x: t_test(x) / 2 if x.mean() > 0 else 1 - t_test(x) / 2, "one-sided"),
        "z_for_t": (partial(t_test, more=1e15), "normal law"),
        "n_degrees": (partial(t_test, more=1), "1 too many"),
        "variance_over_n": (partial(t_test, ddof=0), "by n, not n − 1"),
        "p_of_one": (lambda x: 1.0, "whatever the data"),
        "p_by_lot": (lambda x, rng: rng.random(), "whatever the data"),
    },
)


@sound(kinds.TwoSampleTest)
def student(x, y, more=0):
    n, m = len(x), len(y)
    pooled = (n * x.var() + m * y.var()) / (n + m - 2)
    return two_sided((x.mean() - y.mean()) / (pooled * (1 / n + 1 / m)) ** 0.5, n + m - 2 + more)


@sound(kinds.TwoSampleTest, assumes="normal", batched=True)
def welch(x, y, freedom=None, guard=0):
    n, m = x.shape[-1], y.shape[-1]
    a, b = x.var(axis=-1, ddof=1) / n, y.var(axis=-1, ddof=1) / m
    t = (x.mean(axis=-1) - y.mean(axis=-1)) / np.sqrt(a + b + guard)
    return two_sided(t, freedom or (a + b) ** 2 / (a**2 / (n - 1) + b**2 / (m - 1)))


@cache
def splits(n, m):
    chosen = np.array(list(combinations(range(n + m), n)))
    return np.eye(n + m)[chosen].sum(axis=1) * (1 / n + 1 / m) - 1 / m


@sound(kinds.TwoSampleTest, assumes="same-law", domain="n + m <= 14")
def permutation(x, y, ties=1):
    gaps = np.abs(splits(len(x), len(y)) @ (np.r_[x, y] - x[0]))
    beyond = np.count_nonzero(gaps[1:] > gaps[0] - ties * 1e-9 * gaps.max())
    return (1 + beyond) / len(gaps)


faults(
    kinds.TwoSampleTest,
    {
        "pools": (student, "pools the two variances"),
        "welch_with_students_freedom": (lambda x, y: welch(x, y, len(x) + len(y) - 2), "n + m − 2"),
        "guarded_denominator": (partial(welch, guard=1e-8), None),
    },
    assumes="normal",
)
faults(kinds.TwoSampleTest, {"all_degrees": (partial(student, more=2), "2 too many")})
faults(
    kinds.TwoSampleTest,
    {"drops_ties": (partial(permutation, ties=-1), "tie with the observed")},
    assumes="same-law",
    domain="n + m <= 14",
)


@sound(kinds.IndependenceTest)
def pearson(x, y, less=2, freedom=None, centred=True):
    x, y = (each - centred * each.mean() for each in (x, y))
    r = x @ y / np.sqrt((x @ x) * (y @ y))
    return two_sided(r * np.sqrt((len(x) - less) / (1 - r**2)), freedom or len(x) - less)


@sound(kinds.IndependenceTest, assumes="any", approximate=True, batched=True)
def by_ranks(x, y):
    x, y = (stats.zscore(stats.rankdata(each, axis=1), axis=1) for each in (x, y))
    return 2 * special.ndtr(-np.abs(np.mean(x * y, axis=1)) * (x.shape[1] - 1) ** 0.5)


faults(
    kinds.IndependenceTest,
    {
        "n_less_one": (partial(pearson, less=1), "n − 1, not n − 2"),
        "normal_tail": (partial(pearson, freedom=1e15), "normal law"),
        "one_tail": (lambda x, y: pearson(x, y) / 2, "one-sided"),
        "not_centred": (partial(pearson, centred=False), None),
    },
)


@sound(kinds.MeanInterval)
def t_interval(x, level, more=0, ddof=1):
    quantile = special.stdtrit(len(x) - 1 + more, (1 + level) / 2)
    half = quantile * x.std(ddof=ddof) / len(x) ** 0.5
    return x.mean() - half, x.mean() + half


@sound(kinds.MeanInterval, approximate=True, batched=True)
def z_interval(x, level):
    half = special.ndtri((1 + level) / 2) * stats.sem(x, axis=1)
    return x.mean(axis=1) - half, x.mean(axis=1) + half


faults(
    kinds.MeanInterval,
    {
        "z_quantile": (partial(t_interval, more=1e15), "normal quantile"),
        "one_sided_quantile": (lambda x, level: t_interval(x, 2 * level - 1), "one-sided"),
        "interval_with_n_degrees": (partial(t_interval, more=1), "n degrees"),
        "interval_over_n": (partial(t_interval, ddof=0), "by n, not n − 1"),
        "always_95": (lambda x, level: t_interval(x, 0.95), "ignores the level"),
        "everything": (lambda x, level: (-np.inf, np.inf), None),
    },
)


@sound(kinds.ProportionInterval, method="wilson")
def wilson(successes, n, level):
    z, p = special.ndtri((1 + level) / 2), successes / n
    return tuple(np.sort(np.roots([1 + z**2 / n, -2 * p - z**2 / n, p**2])))


@sound(kinds.ProportionInterval, covers="always")
def clopper_pearson(k, n, level):
    low = special.betaincinv(k, n - k + 1, (1 - level) / 2) if k else 0.0
    return low, special.betaincinv(k + 1, n - k, (1 + level) / 2) if k < n else 1.0


def adding(added, k, n, level):
    p = (k + added / 2) / (n + added)
    half = special.ndtri((1 + level) / 2) * np.sqrt(p * (1 - p) / (n + added))
    return p - half, p + half


faults(kinds.ProportionInterval, {"plus_four": (partial(adding, 4), "plus-four")}, method="wilson")
faults(kinds.ProportionInterval, {"wilson_always": (wilson, "wilson interval")}, covers="always")
faults(
    kinds.ProportionInterval,
    {
        "wald": (partial(adding, 0), "Wald"),
        "one_sided_wilson": (lambda k, n, level: wilson(k, n, 2 * level - 1), "one-sided"),
        "all_of_it": (lambda k, n, level: (0, 1), None),
    },
)


@sound(kinds.PAdjust, method="bh")
def benjamini_hochberg(p, running=True):
    order = np.argsort(p)[::-1]
    values = p[order] * len(p) / np.arange(len(p), 0, -1)
    return np.minimum(np.minimum.accumulate(values) if running else values, 1)[np.argsort(order)]


@sound(kinds.PAdjust, controls="fwer")
def holm(p, less=0):
    order = np.argsort(p)
    values = np.maximum.accumulate(p[order] * (np.arange(len(p), 0, -1) - less))
    return np.minimum(values, 1)[np.argsort(order)]


faults(
    kinds.PAdjust,
    {
        "no_running_minimum": (partial(benjamini_hochberg, running=False), "running minimum"),
        "comes_back_sorted": (lambda p: np.sort(benjamini_hochberg(p)), "sorted order"),
        "all_ones": (np.ones_like, None),
    },
)
faults(
    kinds.PAdjust,
    {
        "holm_off_by_one": (partial(holm, less=1), "off by one"),
        "fdr_for_fwer": (benjamini_hochberg, "Hochberg's adjustment"),
    },
    controls="fwer",
)


@sound(kinds.Sampler, law="expon")
def by_inversion(rng, size, scale):
    return -scale * np.log1p(-rng.random(size))


@sound(kinds.Sampler, law="binom")
def binomial(rng, size, n, p):
    return rng.binomial(n, p, size)


@sound(kinds.Sampler, law="norm")
def box_muller(rng, size, loc, scale):
    radius = np.sqrt(2 * rng.exponential(size=size))
    return loc + scale * radius * np.cos(2 * np.pi * rng.random(size))


def poisson_for_few(rng, size, n, p):
    return rng.poisson(n * p, size) if n >= 25 and n * p < 1 else rng.binomial(n, p, size)


def antithetic(rng, size):
    return np.outer(rng.normal(size=size), [1, -1]).ravel()[:size]


for law, causes in {
    "expon": {
        "rate_for_scale": (lambda rng, size, scale: rng.exponential(1 / scale, size), "1/scale")
    },
    "geom": {"counts_failures": (lambda rng, size, p: rng.geometric(p, size) - 1, "one too small")},
    "binom": {"poisson_for_few": (poisson_for_few, "Poisson law")},
    "norm": {
        "clipped_tails": (lambda rng, size: rng.normal(size=size).clip(-2.9, 2.9), None),
        "antithetic": (antithetic, None),
        "each_twice": (lambda rng, size: np.tile(rng.normal(size=size // 2), 2), None),
        "seeds_itself": (
            lambda rng, size: np.random.default_rng(1).normal(size=size),
            "seeds itself",
        ),
    },
}.items():
    faults(kinds.Sampler, causes, law=law)

sound(DrawsFrom, stats.gamma(2.5), name="gamma_draws")(lambda rng, size: rng.gamma(2.5, size=size))
faults(
    DrawsFrom,
    {"another_shape": (lambda rng, size: rng.gamma(2.8, size=size), None)},
    stats.gamma(2.5),
)


def null(rng, n, shift=0.0):
    return rng.normal(shift, 1, n)


GRID = {"grid": {"n": [4, 30]}}
sound(HoldsLevel, null, alternative=partial(null, shift=0.5), name="own_level", **GRID)(t_test)
faults(
    HoldsLevel,
    {
        "own_z_for_t": (partial(t_test, more=1e15), None),
        "own_p_of_one": (lambda x: 1, "ignores the data"),
    },
    null,
    **GRID,
)
sound(Covers, null, 0.0, level=0.9, name="own_cover", **GRID)(partial(t_interval, level=0.9))
faults(
    Covers,
    {
        "own_level_too_low": (partial(t_interval, level=0.9), None),
        "own_wide": (lambda x: (x.mean() - 100, x.mean() + 100), None),
    },
    null,
    0.0,
    **GRID,
)


def prior(rng):
    return {"mu": rng.normal(), "precision": rng.gamma(3, 1 / 3)}


def simulate(rng, parameters):
    return rng.normal(parameters["mu"], parameters["precision"] ** -0.5, 8)


def log_likelihood(parameters, y):
    precision = parameters["precision"]
    return len(y) / 2 * np.log(precision) - precision / 2 * np.sum((y - parameters["mu"]) ** 2)


@sound(SamplesPosterior, prior, simulate, log_likelihood=log_likelihood)
def gibbs(y, rng, steps=110):
    n, mean, squares, mu, chain = len(y), y.mean(), len(y) * y.var(), 0.0, []
    for gamma, z in zip(rng.gamma(3 + n / 2, size=steps), rng.normal(size=steps), strict=True):
        precision = gamma / (3 + (squares + n * (mean - mu) ** 2) / 2)
        mu = (n * precision * mean + z * (1 + n * precision) ** 0.5) / (1 + n * precision)
        chain.append((mu, precision))
    return dict(zip(["mu", "precision"], np.transpose(chain[10:]), strict=True))


@sound(SamplesPosterior, lambda rng: {"mu": rng.normal()}, lambda rng, p: rng.normal(p["mu"], 1, 5))
def metropolis(y, rng, steps=600):
    mu, total, chain = 0.0, float(y.sum()), []
    moves, bars = rng.normal(0, 0.4, steps).tolist(), rng.exponential(size=steps).tolist()
    for move, bar in zip(moves, bars, strict=True):
        mu += move * (total * move - 3 * ((mu + move) ** 2 - mu**2) > -bar)
        chain.append(mu)
    return {"mu": np.array(chain[100:])}


@sound(SamplesPosterior, lambda rng: {"on": rng.integers(2)}, lambda rng, p: rng.normal(p["on"]))
def discrete(y, rng):
    return {"on": rng.random(50) < special.expit(y - 0.5)}


faults(
    SamplesPosterior,
    {"flat_prior": (lambda y, rng: {"mu": rng.normal(y.mean(), 5**-0.5, 200)}, "left out")},
    lambda rng: {"mu": rng.normal(0, 0.5)},
    lambda rng, p: rng.normal(p["mu"], 1, 5),
)


def changed(change):
    return lambda y, rng: (draws := gibbs(y, rng)) | {"mu": change(draws["mu"])}


def from_the_prior(rng):
    return {"mu": rng.normal(size=100), "precision": rng.gamma(3, 1 / 3, 100)}


faults(
    SamplesPosterior,
    {
        "too_narrow": (changed(lambda mu: 0.7 * mu + 0.3 * mu.mean()), "too narrow for mu"),
        "too_wide": (changed(lambda mu: 1.6 * mu - 0.6 * mu.mean()), "too wide for mu"),
        "too_high": (changed(lambda mu: mu + 0.2), "too high for mu"),
        "the_prior": (lambda y, rng: from_the_prior(rng), "the prior"),
        "the_prior_by_its_own_generator": (
            lambda y, rng: from_the_prior(np.random.default_rng(y.view(np.uint32))),
            "the prior",
        ),
    },
    prior,
    simulate,
)
