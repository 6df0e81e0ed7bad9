"""SGD's many runs on one problem, beside their law."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from theoremcheck import estimators
from theoremcheck._base import Array, Rng
from theoremcheck.checks.effort import Appetite
from theoremcheck.claims.kinds import Mean
from theoremcheck.decision.evidence import Evidence, Verdict
from theoremcheck.record.schema import Finding
from theoremcheck.regression.as_code import as_code
from theoremcheck.regression.comparison import Comparison
from theoremcheck.regression.findings import not_covered, of_comparison, setting
from theoremcheck.regression.fitting import Outcome
from theoremcheck.regression.inputs import Maker
from theoremcheck.regression.invariants import Examined
from theoremcheck.regression.problem import Problem

from .sgd_paths import Paths

# The largest error that a pass could miss: in a chance, and in a mean or variance of 1.
_IN_A_CHANCE, _IN_A_MEAN, _IN_A_VARIANCE = 0.05, 0.15, 0.3
_MOST_RUNS, _FRESH_RUNS, _CHAINS = 2**15, 512, 2**17


class _Stray(Exception):
    """A run gave no answer, or one that no path leads to."""


def paths(kind: Any) -> dict[str, Examined]:
    """Many runs on a few rows end at each possible point as often as it is likely.

    That shows a row that is never drawn, a batch of one row repeated, and a shuffle used twice.
    """
    cases = {
        "random": {"one row": (4, 1, 1), "a batch": (3, 1, 2), "two steps": (3, 2, 1)},
        "shuffled": {"one pass": (3, 1, 1), "two passes": (2, 2, 1), "batches": (3, 2, 2)},
    }
    return {name: _examined(kind, _ends, *case) for name, case in cases.get(kind.order, {}).items()}


def moments(kind: Any) -> dict[str, Examined]:
    """On a larger design, its runs have the right mean and covariance."""
    cases = {"random": (40, 10, 4), "shuffled": (24, 2, 4)}
    found = (
        {"a larger design": _examined(kind, _moments, *cases[kind.order])}
        if kind.order in cases
        else {}
    )
    return {
        name: replace(each, appetite=replace(each.appetite, quick=0))
        for name, each in found.items()
    }


def _examined(kind: Any, judged: Callable[..., Finding], n: int, steps: int, size: int) -> Examined:
    def run(rng: Rng, most: int) -> Finding:
        make = Maker(kind, rng)
        problem = make.pose(make.design(n, 2), strength=0.3).given(steps=steps, batch_size=size)
        if not kind.fits.in_domain(problem):
            return not_covered(outside_domain=True)
        try:
            return judged(kind, problem, rng, most)
        except _Stray as stray:
            (compared := Comparison(kind)).judge(problem, stray.args[0])
            compared.fits = 1
            return of_comparison(compared, rng)

    return Examined(Appetite(_MOST_RUNS, _MOST_RUNS, least=4096), run)


def _runs(kind: Any, problem: Problem, rng: Rng, count: int) -> Array:
    call = kind.fits.call_for(problem)
    calls = [replace(call, seed=seed) for seed in rng.integers(2**32, size=count).tolist()]
    outcomes = (kind.fits.outcome(problem, each()) for each in kind.subject.caller.start(calls))
    ends = []
    for outcome in outcomes:
        if outcome.trouble:
            raise _Stray(outcome)
        ends.append(outcome.answer["w"])
    return np.array(ends)


def _judged(claim: Any, rng: Rng, most: int, label: str) -> Evidence:
    from theoremcheck.decision.judge import judge

    found = judge(claim, seed=int(rng.integers(2**32)), key=label, max_draws=most, hasty=True)
    return replace(found, label=label)


def _ends(kind: Any, problem: Problem, rng: Rng, most: int) -> Finding:
    from theoremcheck.claims.kinds import Proportion

    ends = kind.judging.rules()[0].ends(problem)
    tolerance = kind.judging.tolerance(problem) * np.abs(ends).max()
    points = ends[np.unique((np.abs(ends[:, None] - ends).max(axis=2) < 1e-12).argmax(axis=1))]

    def at_each_point(runs: Array) -> Array:
        gaps = np.abs(runs[:, None] - points).max(axis=2)
        for stray in runs[gaps.min(axis=1) > 10 * tolerance][:1]:
            raise _Stray(Outcome({"w": stray}))
        return gaps == gaps.min(axis=1, keepdims=True)

    def shares(rng: Rng, count: int) -> Array:
        return at_each_point(_runs(kind, problem, rng, count)).mean(axis=0)

    chances, label = at_each_point(ends).mean(axis=0), "the chance of each end"
    claims, seen = [], shares(rng, 64)
    if seen.max() < 1:
        claim = Proportion(
            lambda rng, size: at_each_point(_runs(kind, problem, rng, size)),
            equals=chances,
            within=_IN_A_CHANCE,
        )
        claims = [found := _judged(claim, rng, most, label)]
        if found.verdict != Verdict.FAIL:
            return Finding(
                verdict=found.verdict, summary=found.description, claims=claims, fits=found.draws
            )

    seen = shares(rng, _FRESH_RUNS)
    worst = int(np.abs(seen - chances).argmax())
    laws = {text: at_each_point(ends[kept]).mean(axis=0) for text, kept in _faults(kind, problem)}
    causes = [text for text, law in laws.items() if _could_give(law, seen)]
    if seen.max() == 1:
        causes = [
            "takes the same path in every run. If it takes the rows in turn, say order=cyclic. If "
            "it seeds itself, give it a parameter rng"
        ]
    end = f"{points[worst].round(6).tolist()}"
    script = as_code(kind, problem, Outcome({"w": points[worst]}), {"w": points[worst]})
    script = script.partition("# got  ")[0]
    return Finding(
        verdict=Verdict.FAIL,
        summary=f"{kind.name} is not {kind.description}: {seen[worst]:.0%} of its runs end at one "
        f"point, where {chances[worst]:.0%} should {setting(kind, problem)}",
        cause=f"It {causes[0]}." if causes else "Cause unknown.",
        diagnosed=bool(causes),
        example=f"{script}# Run this with many seeds. It ends at {end} in {seen[worst]:.0%} "
        f"of them, where {chances[worst]:.0%} is right.",
        claims=claims,
    )


def _could_give(law: Array, seen: Array) -> bool:
    return bool(np.all(np.abs(seen - law) <= 4.5 * np.sqrt(law * (1 - law) / _FRESH_RUNS) + 1e-9))


def _faults(kind: Any, problem: Problem) -> Iterator[tuple[str, Array]]:
    """Each as the paths that it leaves possible."""
    listed: Paths = kind.judging.rules()[0].paths(problem)
    rows, n = np.hstack(listed), problem.n
    passes = rows.reshape(len(rows), problem["steps"], -1)
    repeats = [np.ptp(batch, axis=1) == 0 for batch in listed]
    faults = {
        "random": {
            "never draws the last row": (rows < n - 1).all(axis=1),
            "never draws the first row": (rows > 0).all(axis=1),
            "fills each batch with copies of one row": np.all(repeats, axis=0),
            "draws the rows of a batch without replacement": ~np.any(repeats, axis=0),
            "draws one batch, and uses it in every step": np.ptp(passes, axis=1).max(axis=1) == 0,
        },
        "shuffled": {
            "shuffles once, and keeps that order in every pass": np.ptp(passes, axis=1).max(axis=1)
            == 0,
        },
    }
    return ((text, kept) for text, kept in faults[kind.order].items() if 0 < kept.sum() < len(kept))


def _chains(kind: Any, problem: Problem, rng: Rng, count: int) -> Array:
    """Runs of the built-in estimator. The batch size must divide n."""
    size = problem["batch_size"]
    steps = problem["steps"] * (-(-problem.n // size) if kind.order == "shuffled" else 1)
    return estimators.sgd(
        problem.X,
        problem.y,
        problem["step_size"] * size * kind.judging.rules()[0].slope(size, problem),
        steps,
        rng=rng,
        order=kind.order,
        batch_size=size,
        momentum=problem.arguments.get("momentum", 0.0),
        start=np.zeros((count, problem.d)),
    )


def _moments(kind: Any, problem: Problem, rng: Rng, most: int) -> Finding:
    chains = _chains(kind, problem, rng, _CHAINS)
    mean, covariance = chains.mean(axis=0), np.cov(chains.T)
    if kind.order == "random" and not kind.momentum:
        mean, covariance = _exact_moments(kind, problem)
    whitening = np.linalg.inv(np.linalg.cholesky(covariance)).T

    def white(runs: Array) -> Array:
        return (runs - mean) @ whitening

    def squares(runs: Array) -> Array:
        """Along each axis and between them, which gives the whole covariance."""
        return (white(runs) @ np.array([[1, 0, 0.5**0.5], [0, 1, 0.5**0.5]])) ** 2

    claims = []
    parts = {"mean": (white, 0.0, _IN_A_MEAN), "covariance": (squares, 1.0, _IN_A_VARIANCE)}
    for label, (of, target, margin) in parts.items():
        claim = Mean(
            lambda rng, size, of=of: of(_runs(kind, problem, rng, size)),
            equals=target,
            scale=1,
            within=margin,
            sd_at_most=1.2 * float(of(chains).std(axis=0).max()),
        )
        claims.append(found := _judged(claim, rng, most, f"the {label} of its runs, whitened"))
        if found.verdict != Verdict.PASS:
            break
    # A spread that is provably too large is no error of ours, but its fault.
    verdict = Verdict.FAIL if found.verdict == Verdict.ERROR else found.verdict
    summary = f"{found.description} {setting(kind, problem)}"
    return Finding(
        verdict=verdict, summary=summary, claims=claims, fits=sum(c.draws for c in claims)
    )


def _exact_moments(kind: Any, problem: Problem) -> tuple[Array, Array]:
    """With a last coordinate of 1, a step on row i is linear: (w, 1) ↦ (I − Aᵢ)(w, 1)."""
    m, left = problem["batch_size"], np.column_stack([problem.X, np.zeros(problem.n)])
    rate = problem["step_size"] * kind.judging.rules()[0].slope(m, problem) * m
    A = rate * left[:, :, None] * np.column_stack([problem.X, -problem.y])[:, None]
    mean, S = A.mean(axis=0), np.diag([0.0] * problem.d + [1.0])
    for _ in range(problem["steps"]):
        spread = (A @ S @ A.mT).mean(axis=0) / m + (1 - 1 / m) * mean @ S @ mean.T
        S = S - mean @ S - S @ mean.T + spread
    return S[:-1, -1], S[:-1, :-1] - np.outer(S[:-1, -1], S[:-1, -1])
