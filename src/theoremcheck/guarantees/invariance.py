"""Changes of the data that must leave an answer alone, or carry it along."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from theoremcheck._base import Array, Rng
from theoremcheck.decision.evidence import Verdict
from theoremcheck.record.schema import Finding

from .asking import Asker, Inputs, Unanswered
from .guarantee import Case

_DATA_SETS, _CLOSE = 24, 1e-6


@dataclass(frozen=True)
class Change:
    """`undo` takes the new answer back to the old. An `extreme` change can only be fragile."""

    words: str
    apply: Callable[[Inputs], Inputs]
    undo: Callable[[Array], Array] = np.asarray
    extreme: bool = False


def of_data(change: Callable[[Array], Array], *names: str) -> Callable[[Inputs], Inputs]:
    """Of the samples named, or of all."""
    return lambda inputs: {
        name: change(value) if np.ndim(value) > 1 and name in (names or inputs) else value
        for name, value in inputs.items()
    }


def invariant(
    asker: Asker, draw: Callable[[Rng, int], Inputs], change: Change, facts: dict[str, int]
) -> Case:
    def run(rng: Rng, most: int) -> Finding:
        # On a binary grid, a shift or a power of two changes no digit.
        before = of_data(lambda x: np.round(x * 4096) / 4096)(draw(rng, _DATA_SETS))
        old, after = asker.ask(before), change.apply(before)
        if not np.allclose(old, asker.ask(before, seed=1), _CLOSE, 1e-12):
            summary = "its answer is random, so only the simulations can try this"
            return Finding(verdict=Verdict.SKIP, summary=summary)
        try:
            new = asker.ask(after)
        except Unanswered as trouble:
            if not change.extreme:
                raise
            verdict = Verdict.PASS if trouble.message.startswith("raised") else Verdict.FRAGILE
            return Finding(
                verdict=verdict,
                summary=f"when {change.words}, {asker.subject.name} {trouble.message}",
                symptom=trouble.message,
            )
        close = np.isclose(
            change.undo(new),
            old,
            0.01 if change.extreme else _CLOSE,
            1e-3 if change.extreme else 1e-7,
        )
        if close.all():
            return Finding(verdict=Verdict.PASS, summary=f"nothing changes when {change.words}")
        place = int(close.reshape(len(old), -1).all(axis=1).argmin())
        got, was = (np.array2string(each[place], precision=6) for each in (change.undo(new), old))
        return Finding(
            verdict=Verdict.FRAGILE if change.extreme else Verdict.FAIL,
            summary=f"when {change.words}, {asker.subject.name}'s {asker.answers.name} goes from "
            f"{was} to {got}, and it should not change",
            example=asker.example(after, place, f"Before {change.words}, it gave {was}."),
        )

    return Case(run, 3 * _DATA_SETS, 3 * _DATA_SETS, facts)


def in_other_units(carried: bool) -> dict[str, Change]:
    """If the answer is `carried`, it is in the data's units."""

    def times(factor: float, words: str, extreme: bool = False) -> Change:
        undo = (lambda answer: answer / factor) if carried else np.asarray
        return Change(f"the data are {words}", of_data(lambda x: factor * x), undo, extreme)

    return {
        "large units": times(1024, "multiplied by 1,024"),
        "small units": times(1 / 1024, "divided by 1,024"),
        "tiny units": times(2.0**-40, "divided by 2⁴⁰", extreme=True),
        "the order of the rows": Change(
            "the rows are reversed", of_data(lambda x: x[:, ::-1].copy())
        ),
    }


def shifted(carried: bool) -> dict[str, Change]:
    def plus(offset: float, words: str, extreme: bool) -> Change:
        undo = (lambda answer: answer - offset) if carried else np.asarray
        return Change(f"{words} is added to the data", of_data(lambda x: x + offset), undo, extreme)

    return {"an offset": plus(1024, "1,024", False), "a huge offset": plus(2.0**30, "2³⁰", True)}
