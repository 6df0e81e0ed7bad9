"""The error rates of the shipped decision code, on known truths.

    python benchmarks/calibration.py [--quick]

It exits 1 if a measured rate is clearly above what is promised.
"""

import argparse
import sys
from collections import Counter
from functools import partial
from unittest import mock

import numpy as np
import truths
from tables import interval, rate, show

from theoremcheck import Mean
from theoremcheck._threads import one_thread
from theoremcheck.decision import means
from theoremcheck.decision.evidence import FALSE_FAIL_RATE, FALSE_PASS_RATE
from theoremcheck.decision.judge import judge

PROMISED = {"pass": FALSE_PASS_RATE, "fail": FALSE_FAIL_RATE}
FIRST_LOOK = means.MeanRule.first_look
broken_promises = []


def verdicts(claim, runs, key):
    return Counter(judge(claim, seed=seed, key=key).verdict for seed in range(runs))


def errors(verdict, counts, where):
    if interval(counts[verdict], counts.total())[0] > PROMISED[verdict]:
        broken_promises.append(f"false {verdict}: {where}")
    return rate(counts[verdict], counts.total())


def every_kind(runs):
    """On the edge of the margin, a pass and a fail both count as false."""
    for kind, (build, laws) in truths.KINDS.items():
        for name, law in laws.items():
            key = f"{kind}, {name}"
            true, half, edge, past, far = (
                verdicts(build(law, gap), runs * (5 if gap == 1 else 1), f"{key}, {gap}")
                for gap in (0, 0.5, 1, 1.5, 2.5)
            )
            undecided = [rate(c["inconclusive"], runs) for c in (true, half, past, far)]
            wrong = errors("fail", true + half + edge, key), errors("pass", edge, key)
            yield [key, *wrong, errors("pass", past + far, key), *undecided]


def tilted_rate(statistic, verdict, within, runs):
    """The rate of a false verdict on the edge, and its standard error, by importance sampling.

    A right-skewed statistic misleads when its sample falls short. So for each look, draws are kept
    with probability exp(−θx), which makes that verdict common there, and runs are weighted back.
    """
    z, target = (means.Z_PASS, 1 - within) if verdict == "pass" else (means.Z_FAIL, 1 + within)
    sd = statistic.sd
    budget = max(means.MeanRule.first_fail, means.BUDGET_FACTOR * (sd / within) ** 2)
    n = FIRST_LOOK if verdict == "pass" else means.MeanRule.first_fail
    total = variance = 0.0
    while n < 2 * budget:
        theta = z / (sd * n**0.5)
        log_kept = np.log1p(statistic.expect(lambda x, t=theta: np.expm1(-t * x) + t * x) - theta)
        weights = np.zeros(runs)
        for seed in range(runs):
            sums = []
            draw = partial(_thinned, statistic, theta, sums)
            claim = Mean(draw, equals=target, scale=1, within=within)
            found = judge(claim, seed=seed, key=f"{verdict} at {n}", max_draws=n)
            if (found.verdict, found.draws) == (verdict, n):
                weights[seed] = np.exp(theta * sum(sums[1:]) + n * log_kept)  # 0 is the pilot.
        total, variance, n = total + weights.mean(), variance + weights.var() / runs, 2 * n
    if total - 2 * variance**0.5 > PROMISED[verdict]:
        broken_promises.append(f"false {verdict}, by importance sampling: {total:.1e}")
    return f"{total:.1e} ± {variance**0.5:.0e}"


def _thinned(statistic, theta, sums, rng, size):
    kept = np.empty(0)
    while len(kept) < size:
        x = statistic.draw(rng, size + size // 16 + 1)
        kept = np.concatenate([kept, x[rng.standard_exponential(len(x)) > theta * x]])
    sums.append(kept[:size].sum())
    return kept[:size]


def means_on_the_edge(runs, quick):
    for name, statistic in truths.STATISTICS.items():
        # Just wide enough for a pass at the first look, where skewness misleads the most.
        worst = 6 * statistic.sd / FIRST_LOOK**0.5
        counted = []
        for target in (1 - worst, 1 + worst):
            claim = Mean(statistic.draw, equals=target, scale=1, within=worst)
            counted.append(errors("pass", verdicts(claim, 20 * runs, name), name))
        weighted = [tilted_rate(statistic, v, worst, max(4 * runs, 20)) for v in PROMISED]
        default = ["" if quick else tilted_rate(statistic, v, 0.02, runs // 3) for v in PROMISED]
        yield [name, f"{worst:.0%}", *counted, *weighted, *default]


def matrices_at_looser_levels(runs):
    """A matrix rule that errs less than the rule for means at each z inherits its calibration."""
    builders = {
        "mean": partial(truths.mean, within=truths.MATRIX_WITHIN),
        "covariance, one direction": truths.covariance,
        "covariance, all three": partial(truths.covariance, directions=3),
        "Loewner, one direction": truths.loewner,
        "Loewner, all three": partial(truths.loewner, directions=3),
    }
    for name, noise in truths.NOISE.items():
        for kind, build in builders.items():
            row = [f"{kind}, {name}"]
            for z in (1.0, 2.0):
                with mock.patch.multiple(means, Z_PASS=z, Z_FAIL=z):
                    counts = verdicts(build(noise, 1), 2 * runs, row[0])
                row += [rate(counts[verdict], 2 * runs) for verdict in PROMISED]
            yield row


def blind_spot(runs, bounded):
    for one_in in (500, 5_000, 50_000, 500_000):
        true, false = (
            verdicts(truths.rare_event(one_in, t, bounded), runs, "rare") for t in (1.0, 0.9)
        )
        counts = true["fail"], true["inconclusive"], false["pass"]
        if bounded and (true["fail"] or false["pass"]):
            broken_promises.append(f"a bounded mean was misled by an event of 1 in {one_in:,}")
        yield [f"1 in {one_in:,}", *(rate(count, runs) for count in counts)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a fiftieth of the runs, for CI")
    quick = parser.parse_args().quick
    runs = 2 if quick else 100

    counted = ["False pass, truth above", "False pass, truth below"]
    weighted = [f"False {v}{at}, weighted" for at in ("", " at 2%") for v in PROMISED]
    header = ["Statistic", "Margin", *counted, *weighted]
    show("Means on the edge of the margin", header, means_on_the_edge(runs, quick))
    wrong = ["False fail, up to the edge", "False pass, on the edge", "False pass, past it"]
    undecided = [f"Undecided at {gap}" for gap in (0, 0.5, 1.5, 2.5)]
    show("Every kind of claim", ["Claim", *wrong, *undecided], every_kind(runs))
    header = ["Claim", *(f"False {verdict}, z = {z}" for z in (1, 2) for verdict in PROMISED)]
    show("Matrices on the edge, at looser levels", header, matrices_at_looser_levels(runs))
    header = ["Event", "True claim fails", "True claim undecided", "Claim 10% short passes"]
    show("The blind spot", header, blind_spot(runs // 2, bounded=False))
    show("The same, with bounds", header, blind_spot(runs // 2, bounded=True))
    return "\n".join(broken_promises) or None


if __name__ == "__main__":
    with one_thread():
        sys.exit(main())
