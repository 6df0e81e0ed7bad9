"""Simulation-based calibration (Talts and others 2018; Modrák and others 2023), with a verdict."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from theoremcheck._base import Array, DeclarationError, Rng
from theoremcheck.claims.plots import Plot, Series
from theoremcheck.decision.evidence import Evidence, Verdict
from theoremcheck.record.schema import Finding, Profile
from theoremcheck.subjects.caller import Call
from theoremcheck.subjects.in_process import InProcess
from theoremcheck.subjects.subject import caller_of

from .asking import Unanswered
from .counting import chances, explained, finding, part_of, share
from .guarantee import Case, Guarantee
from .ranks import DISTANCE, LIKELIHOOD, LIKENESS, Round

# The truth's rank must lie in each of these as often as its length says.
_RANGES = np.array([(0, 0.5), (0.1, 0.9), (0.25, 0.75), (0, 0.1), (0, 0.25), (0, 0.75), (0, 0.9)])
# With fewer effective draws, a correct chain looks too narrow.
_FEWEST_EFFECTIVE, _AT_A_TIME, _MOST_CURVES = 20, 32, 6


def data(posterior: "SamplesPosterior", quick: bool) -> dict[str, Case]:
    """Its draws depend on the data."""

    def run(rng: Rng, most: int) -> Finding:
        for _ in range(max(most // 4, 1)):
            if len({each["sum"] for each in posterior.rounds(rng, 4, fit_seed=0)}) > 1:
                return Finding(verdict=Verdict.PASS, summary="its draws change with the data")
        summary = f"from one generator, {posterior.name} makes the same draws whatever the data"
        return explained(
            Finding(verdict=Verdict.FAIL, summary=summary), "ignores the data, as the prior does"
        )

    return {"your model": Case(run, 4, 64)}


def ranks(posterior: "SamplesPosterior", quick: bool) -> dict[str, Case]:
    """The truth's rank among its draws is uniform.

    That holds for each parameter, for its distance from the centre of the prior, and for one
    quantity that involves the data.
    """
    margin = posterior.margin(quick)

    def run(rng: Rng, most: int) -> Finding:
        (first,) = posterior.rounds(rng, 1)
        names, seen, effective = list(first["ranks"]), list[Array](), list[float]()

        def events(count: int) -> Iterator[Array]:
            for size in np.diff([*range(0, count, _AT_A_TIME), count]).tolist():
                rounds = posterior.rounds(rng, size)
                effective.extend(each["effective"] for each in rounds)
                seen.append(
                    u := np.array([[each["ranks"][name] for name in names] for each in rounds])
                )
                yield ((u[..., None] >= _RANGES[:, 0]) & (u[..., None] < _RANGES[:, 1])).reshape(
                    size, -1
                )

        found = chances(events, "=", np.tile(np.ptp(_RANGES, axis=1), len(names)), margin, most)
        return _concluded(
            posterior.name, found, names, np.vstack(seen), float(np.median(effective))
        )

    return {"your model": Case(run, int(8 / margin**2), int(160 / margin**2))}


def _concluded(
    name: str, found: Evidence, names: list[str], ranks: Array, effective: float
) -> Finding:
    rates = np.array([point.estimate - point.target for point in found.points]).reshape(
        len(names), -1
    )
    worst = part_of(found) // len(_RANGES)
    # A parameter that is plainly off says more than the quantities that follow from it.
    own = np.abs(rates[: len(names) // 2]).max(axis=1)
    if found.point and own.max() > found.point.margin + 1.5 / len(ranks) ** 0.5:
        worst = int(own.argmax())
    bias, cover = rates[worst, :2]
    evidence, plots = (
        replace(found, label=names[part_of(found) // len(_RANGES)], points=[]),
        [_plot(names, ranks, worst)],
    )
    if found.verdict == Verdict.PASS:
        return finding(
            evidence,
            f"the ranks of the truth are uniform for {', '.join(names[: len(names) // 2])} "
            f"({len(ranks):,} fits)",
            plots=plots,
        )
    summary = (
        f"for {names[worst]}, the truth lies in {name}'s central 80% {share(0.8 + cover)} of the "
        f"time, and under its median {share(0.5 + bias)} ({len(ranks):,} fits)"
    )
    result = finding(evidence, summary, plots=plots)
    if found.verdict != Verdict.FAIL:
        return result
    # What a short chain leaves out of the central 80%, at most.
    if effective < _FEWEST_EFFECTIVE and abs(bias) < 0.1 and 0 < -cover < 1.5 / effective:
        advice = (
            f"Its chain is worth only about {effective:.0f} independent draws, so a correct one "
            "would look too narrow too. Run it for longer"
        )
        return replace(result, verdict=Verdict.INCONCLUSIVE, summary=f"{summary}. {advice}")
    if names[worst] in (LIKELIHOOD, LIKENESS):
        fit = "worse" if bias < 0 else "better"
        return explained(
            result,
            f"gives draws that fit the data {fit} than the truth does"
            + (
                ", as they would from the prior, or with the dependence among the parameters lost"
                if bias < 0
                else ""
            ),
        )
    if names[worst].startswith(DISTANCE):
        how = "far from" if bias > 0 else "near to"
        slip = "left out or too weak" if bias > 0 else "counted twice or too strong"
        parameter = names[worst].removeprefix(DISTANCE)
        return explained(
            result,
            f"puts {parameter} too {how} the centre of the prior, as if the prior were {slip}",
        )
    if abs(bias) > abs(cover) or abs(bias) > 0.25:
        return explained(result, f"is too {'high' if bias > 0 else 'low'} for {names[worst]}")
    return explained(result, f"is too {'wide' if cover > 0 else 'narrow'} for {names[worst]}")


def _plot(names: list[str], ranks: Array, worst: int) -> Plot:
    grid, band = np.linspace(0, 1, 101), np.sqrt(np.log(40) / (2 * len(ranks)))
    shown = [*dict.fromkeys([worst, len(names) - 1, *range(len(names))])][:_MOST_CURVES]
    series = [
        Series.of(names[k], grid, np.mean(ranks[:, k, None] <= grid, axis=0) - grid) for k in shown
    ]
    uniform = Series.of(
        "uniform, with a 95% band", [0, 1], [0, 0], "dashed", low=[-band] * 2, high=[band] * 2
    )
    caption = "The cdf of the truth's rank among the draws, less the uniform one."
    return Plot(caption, [*series, uniform], x_label="rank, as a share", y_label="difference")


@dataclass(frozen=True, eq=False)
class SamplesPosterior(Guarantee):
    """SamplesPosterior(fit, prior, simulate): `fit(data, rng)` draws from the posterior.

    `prior(rng)` gives a dict of parameters, and `simulate(rng, parameters)` gives data. `fit` gives
    a dict of arrays, with the draws along the first axis. `log_likelihood(parameters, data)` makes
    the check sharper. `within` is the margin on the chance of a range of ranks. At 0.05 a pass
    takes 2,000 to 4,000 fits. A quick run has twice the margin, and takes a quarter of them.
    """

    prior: Any
    simulate: Any
    log_likelihood: Any = field(default=None, kw_only=True)
    within: float = field(default=0.05, kw_only=True)

    title, takes = "a sampler of a posterior", ("data", "rng")
    topic, families = "posterior", (data, ranks)
    draws_a_call = 1

    def __post_init__(self) -> None:
        if not (isinstance(self.within, float) and 0 < self.within <= 0.1):
            raise DeclarationError(
                f"within is {self.within!r}. Pass a margin up to 0.1, such as 0.05."
            )
        if self.domain:
            raise DeclarationError(
                "A domain does not apply to a posterior. Narrow the prior instead."
            )
        super().__post_init__()

    def _caller(self) -> Any:
        caller_of(self.prior, {}, ["rng"])
        caller_of(self.simulate, {}, ["rng", "parameters"])
        if self.log_likelihood:
            caller_of(self.log_likelihood, {}, ["parameters", "data"])
        caller_of(self.target, self.parameters, self.takes)
        fit = partial(self.target, **self.parameters)
        return InProcess(Round(fit, self.prior, self.simulate, self.log_likelihood))

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | dict.fromkeys(["prior", "simulate", "log_likelihood"])

    def margin(self, quick: bool) -> float:
        return 2 * self.within if quick else self.within

    def rounds(self, rng: Rng, count: int, fit_seed: int | None = None) -> list[dict[str, Any]]:
        seeds = rng.integers(2**32, size=(count, 2)).tolist()
        pairs = [(data, own if fit_seed is None else fit_seed) for data, own in seeds]
        started = self.subject.caller.start([Call(pair, seed=pair[1]) for pair in pairs])
        found = []
        for (data_seed, own), pending in zip(pairs, started, strict=True):
            if (reply := pending()).trouble:
                steps = (
                    "# Put this after your own prior, simulate and fit:\nimport numpy as np\n"
                    f"rng = np.random.default_rng({data_seed})\ndata = simulate(rng, prior(rng))\n"
                    f"print(fit(data, np.random.default_rng({own})))"
                )
                raise Unanswered(self.name, reply.message, example=steps)
            found.append(reply.value)
        return found

    def profile(self, quick: bool) -> Profile:
        accuracy = f"{self.margin(quick):g} in the chance of a range of ranks"
        return Profile(
            kind="the posterior of your model",
            takes=[],
            accuracy=accuracy,
            unchecked=["any one data set, since the ranks are averaged over the prior"],
        )

    def plainest(self) -> list[Call]:
        return [Call((0, 0), seed=0)]
