"""The conventions of the tests, intervals and adjustments in SciPy and statsmodels."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .parameters import Adapter, Parameters

_RESAMPLES = 999


def _test(kind: str, routine: Any, given: Parameters, **promise: Any) -> Adapter:
    given.require("alternative", "two-sided", "makes it one-sided")
    given.require("popmean", 0, "tests another centre")
    given.harmless("method", "nan_policy", "use_continuity", "correction", "zero_method")
    given.harmless("distribution", "variant")
    if not given.get("equal_var", True):
        promise["assumes"] = "normal"
    if given.get("method") in ("asymptotic", "approx", "asymp"):
        promise["approximate"] = True
    centre = {"popmean": 0} if routine.__name__ == "ttest_1samp" else {}
    along = {"axis": -1} if promise.get("batched") else {}

    def test(*samples: Any, **options: Any) -> Any:
        return routine(*samples, **centre | along | options).pvalue

    return Adapter(kind, test, promise)


def _paired(routine: Any, given: Parameters) -> Adapter:
    """A pair differs by x, about a baseline of x's own size."""
    given.require("alternative", "two-sided", "makes it one-sided")

    def test(x: Any, **options: Any) -> Any:
        baseline = np.roll(x, 1, axis=-1)
        return routine(baseline + x, baseline, axis=-1, **options).pvalue

    return Adapter("one-sample-test", test, {"batched": True})


def _false_discovery_control(routine: Any, given: Parameters) -> Adapter:
    promise = given.choice("method", "bh", {name: {"method": name} for name in ("bh", "by")})
    return Adapter("p-adjust", lambda p, **options: routine(p, **options), promise)


def _binomtest(routine: Any, given: Parameters) -> Adapter:
    promises = {"exact": {"method": "clopper-pearson"}, "wilson": {"method": "wilson"}}
    promise = given.choice("method", "exact", promises | {"wilsoncc": {"covers": "on-average"}})

    def interval(successes: int, n: int, level: float, **options: Any) -> Any:
        return routine(successes, n).proportion_ci(level, **options)

    return Adapter("proportion-interval", interval, promise)


def _bootstrap(routine: Any, given: Parameters) -> Adapter:
    given.require("alternative", "two-sided", "makes it one-sided")
    given.harmless("method", "n_resamples", "batch")

    def interval(x: Any, level: float, rng: Any, **options: Any) -> Any:
        options = {"n_resamples": _RESAMPLES, **options}
        return routine([x], np.mean, confidence_level=level, rng=rng, **options).confidence_interval

    remark = f"It is run on the mean, with n_resamples={given.get('n_resamples', _RESAMPLES)}."
    return Adapter("mean-interval", interval, {"approximate": True, "remarks": (remark,)})


def _proportion_confint(routine: Any, given: Parameters) -> Adapter:
    given.require("alternative", "two-sided", "makes it one-sided")
    promises: dict[str, dict[str, Any]] = {
        "normal": {"approximate": True},
        "beta": {"method": "clopper-pearson"},
        "wilson": {"method": "wilson"},
        "jeffreys": {"method": "jeffreys"},
        "agresti_coull": {"method": "agresti-coull"},
        "binom_test": {"covers": "always"},
    }

    def interval(successes: int, n: int, level: float, **options: Any) -> Any:
        return routine(successes, n, alpha=1 - level, **options)

    return Adapter("proportion-interval", interval, given.choice("method", "normal", promises))


def _multipletests(routine: Any, given: Parameters) -> Adapter:
    exact = {"bonferroni": "bonferroni", "holm": "holm", "fdr_bh": "bh", "fdr_by": "by"}
    others = ("sidak", "hs", "holm-sidak", "simes-hochberg", "hommel")
    promises = {name: {"method": ours} for name, ours in exact.items()}
    promises |= {name: {"controls": "fwer"} for name in others}
    given.harmless("alpha")
    promise = given.choice("method", "hs", promises)
    return Adapter("p-adjust", lambda p, **options: routine(p, **options)[1], promise)


_ONE, _TWO, _PAIRS = (
    partial(_test, f"{each}-test") for each in ("one-sample", "two-sample", "independence")
)
OF_SCIPY: dict[str, Callable[[Any, Parameters], Adapter]] = {
    "ttest_1samp": partial(_ONE, batched=True),
    "ttest_rel": _paired,
    "ttest_ind": partial(_TWO, batched=True),
    "wilcoxon": partial(_ONE, assumes="symmetric", batched=True),
    "mannwhitneyu": partial(_TWO, assumes="same-law", batched=True),
    "ks_2samp": partial(_TWO, assumes="same-law", batched=True),
    "brunnermunzel": partial(_TWO, assumes="same-law", approximate=True, batched=True),
    "pearsonr": partial(_PAIRS, batched=True),
    # Its docs say that its p is accurate only for large samples.
    "spearmanr": partial(_PAIRS, assumes="any", approximate=True),
    "kendalltau": partial(_PAIRS, assumes="any"),
    "false_discovery_control": _false_discovery_control,
    "binomtest": _binomtest,
    "bootstrap": _bootstrap,
}
OF_STATSMODELS = {"proportion_confint": _proportion_confint, "multipletests": _multipletests}
