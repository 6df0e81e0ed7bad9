"""Telling an iteration that stopped from a formula that is wrong, by what the error does.

A wrong formula is solved in full, so its error changes smoothly with the data, and stays when the
problem is made easier. The error of a stopping rule jumps wherever one more step is taken, and
that of a fixed number of steps melts away as the conditioning improves.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from weakref import WeakKeyDictionary

import numpy as np

from theoremcheck._base import Array
from theoremcheck.decision.wording import percent

from .diagnosis import diagnose, likeliest, shows
from .hooks import WORST_ITERATIVE_CONDITION
from .inputs import Maker, eased, in_units
from .kind import Kind, Sample, Suspect, ratio
from .problem import SPARSE_LAYOUTS, Answer, Layout, Problem
from .samples import errors_of, sample_of

_SHAPES = [(12, 3), (20, 5), (30, 4), (50, 10), (40, 6), (150, 3), (200, 4), (60, 16), (8, 14)]
# Of X and of y. An absolute tolerance is tighter in one of these. Powers of two keep ties exact.
_UNITS = [(1, 1024), (1 / 32, 1), (4, 1), (32, 1)]
# A solver that stops further than this from the answer has not kept one digit of it.
FAR_SHORT = 0.1
_HEAVY, _BLOWN_UP = 30, 1e3
# Below this, times the condition number, an error is no sign of an iteration.
_ROUNDING = 1e-11
# An ordinary solver is off by no more than this on a plain problem: as a rule, and at worst.
_LOOSEST_USUAL, _LOOSEST_EVER = 0.03, 0.2
# An error may be this many times the solver's usual one before it has to be explained.
_SCATTER = 5
# A solver that is known to iterate need not explain an error below this.
_NEGLIGIBLE = 1e-5
# No stopping rule in use leaves more than this, times the condition number, on numbers near one.
_LOOSEST_RESIDUAL = 1e-3
# One more step changes a stopped solver's error by at least this share.
_LEAST_JUMP = 0.02
_PIECES, _SHORT, _MOST_CUTS, _TRIES = 8, 0.002, 10, 5


@dataclass(frozen=True)
class Habit:
    """What a subject does on plain problems.

    `shortfall` is the error that its stopping rule leaves, over the condition number. It is zero
    for a direct solver, and for one that is wrong. The `cause` of that may be known, and
    be a `suspect` that is `shown_by` one fit.
    """

    shortfall: float = 0.0
    has_a_rule: bool = False
    cause: str = ""
    suspect: Suspect | None = None
    shown_by: Sample | None = None


_HABITS: WeakKeyDictionary[Kind, dict[Layout, Habit]] = WeakKeyDictionary()


def habit(kind: Kind, problem: Problem) -> Habit:
    """Sparse input often gets a solver of its own. No seed enters, so every check sees the same."""
    layout = "sparse" if problem.layout in SPARSE_LAYOUTS else "plain"
    known = _HABITS.setdefault(kind, {})
    if layout not in known:
        known[layout] = _habit(kind, layout)
    return known[layout]


def usual_error(kind: Kind, problem: Problem, got: Answer) -> float:
    """The error that its stopping rule explains without a closer look. A promise leaves none."""
    if kind.judging.promised_rtol(problem) or not kind.judging.could_be_iterate(problem, got):
        return 0.0
    shortfall = habit(kind, problem).shortfall
    return shortfall and max(_SCATTER * shortfall * _hardness(kind, problem), _NEGLIGIBLE)


def excuses(kind: Kind, missed: Sample) -> bool:
    """Whether an ordinary stopping rule explains the error of this fit."""
    usual = usual_error(kind, missed.problem, missed.got)
    if not usual or missed.error <= min(usual, FAR_SHORT) or is_flat(kind, missed):
        return bool(usual)
    if missed.error > FAR_SHORT and not habit(kind, missed.problem).has_a_rule:
        return False  # It takes a fixed number of steps, and they leave not one digit right.
    if missed.error <= usual:
        return True
    loosest = max(_LOOSEST_RESIDUAL * _hardness(kind, missed.problem), _SCATTER * usual)
    is_near = missed.error <= loosest * _remoteness(missed)
    return (is_near or _excess(kind, missed) <= _LOOSEST_RESIDUAL) and is_an_early_stop(
        kind, missed
    )


def is_flat(kind: Kind, missed: Sample) -> bool:
    """Whether the error lies along a valley so flat that no stopping rule could tell its end."""
    excess, got, right = _excess(kind, missed), missed.got, missed.right
    if kind.condition(missed.problem) > WORST_ITERATIVE_CONDITION:
        return not excess > 1
    ours, theirs = (_flattened({name: each[name] for name in right}) for each in (got, right))
    apart = float(ratio(np.linalg.norm(ours - theirs), np.linalg.norm(theirs)))
    return excess <= min(apart**2 / WORST_ITERATIVE_CONDITION, _LOOSEST_RESIDUAL)


def _excess(kind: Kind, missed: Sample) -> float:
    """Of its objective, over all that the right answer gains on zeros. NaN if it has none."""
    problem, right = missed.problem, missed.right
    if (reached := kind.objective(problem, missed.got)) is None:
        return np.nan
    least = kind.objective(problem, right)
    fall = kind.objective(problem, {name: 0 * part for name, part in right.items()}) - least
    return float(reached - least) / max(float(fall), np.finfo(float).tiny)


def _habit(kind: Kind, layout: Layout) -> Habit:
    make = Maker(kind, np.random.default_rng(0))
    plain = _samples(kind, _plain_problems(make, layout))
    hard = _samples(kind, (eased(each.problem, 2.0) for each in plain))
    rough = _roughest(kind, plain + hard)
    if not rough or not all(kind.judging.could_be_iterate(s.problem, s.got) for s in rough[:3]):
        return Habit()
    if rough[0].error > _BLOWN_UP:
        return Habit()

    # Where the solver is at its best, whatever error is left belongs to the formula.
    easy = [eased(problem, 0.25) for problem in _plain_problems(make, layout)]
    best = min(_in_each_unit(kind, easy), key=lambda samples: _digits_lost(samples, len(easy)))
    for samples in chain([plain, best], _telling(kind, easy, plain + hard)):
        if suspect := likeliest(kind, samples):
            shown = (each for each in samples if shows(kind, suspect, each))
            clearest = min(shown, key=lambda each: each.problem.X.size)
            return Habit(cause=f"It {suspect.text}.", suspect=suspect, shown_by=clearest)
    left = [each for each in _roughest(kind, best) if each.wrong][:_TRIES]
    if kind.ties and sum(each.error > _NEGLIGIBLE / 10 for each in left) > 1:
        return Habit()  # Where minimisers tie, the error of a wrong formula jumps as well.
    left = left if len(left) > 2 else []
    if left and not any(_is_unsteady(kind, each) for each in left):
        return Habit()
    # A loss with a corner is rounded off by whatever iterates on it, and no jump shows that.
    rounded_off = kind.ties and not left and rough[0].error <= _SCATTER * _NEGLIGIBLE
    if not (rounded_off or any(_stopped(kind, each) for each in rough[:_TRIES])):
        return Habit()

    # An objective is off by the square of the error in the weights.
    errors = np.array([each.error for each in plain]) ** (0.5 if kind.ties else 1)
    if errors.max() > 1:
        return Habit()
    if np.median(errors) > _LOOSEST_USUAL or errors.max() > _LOOSEST_EVER:
        return Habit(
            cause=f"It stops iterating too early, and is off by up to {percent(errors.max())} even "
            "on easy problems. Tighten its tolerance, or allow it more steps."
        )
    has_a_rule = any(_is_erratic(kind, each) or _jumps(kind, each) for each in rough[:_TRIES])
    return Habit(float(rough[0].error / _hardness(kind, rough[0].problem)), has_a_rule)


def _plain_problems(make: Maker, layout: Layout) -> list[Problem]:
    def build(n: int, d: int) -> Problem:
        X = make.design(n, d)
        if n > 100 and not make.intercept:
            X[:, 0] = 1  # Without it, a quantile hardly matters.
        return make.pose(X, layout=layout)

    return list(make.everyday(build, _SHAPES))


def _samples(kind: Kind, problems: Iterable[Problem]) -> list[Sample]:
    fair = [p for p in problems if kind.fits.in_domain(p) and kind.judging.is_well_conditioned(p)]
    kind.fits.expect(fair)
    return [sample for problem in fair if (sample := sample_of(kind, problem))]


def _hardness(kind: Kind, problem: Problem) -> float:
    return max(kind.amplification(problem), 1.0)


def _roughest(kind: Kind, samples: list[Sample]) -> list[Sample]:
    """Those beyond rounding, the worst for its conditioning first."""

    def roughness(sample: Sample) -> float:
        return sample.error / _hardness(kind, sample.problem)

    rough = [each for each in samples if each.wrong or roughness(each) > _ROUNDING]
    return sorted(rough, key=roughness, reverse=True)


def _in_each_unit(kind: Kind, problems: list[Problem]) -> Iterator[list[Sample]]:
    """A user's own parameters have no known dimensions, so other units make another problem."""
    for units in _UNITS if kind.dimensions.keys() >= set(kind.takes) else [(1, 1)]:
        yield _samples(kind, (in_units(kind, problem, *units) for problem in problems))


def _digits_lost(samples: list[Sample], posed: int) -> float:
    return float(
        np.log10([each.error + _ROUNDING for each in samples] + [1] * (posed - len(samples))).sum()
    )


def _telling(kind: Kind, easy: list[Problem], tried: list[Sample]) -> Iterator[list[Sample]]:
    """Fits in which a fault may stand out from the solver's own error.

    Most solvers converge at once on orthogonal columns, and under a heavy penalty.
    """
    yield _samples(kind, (in_units(kind, each.problem, *_UNITS[0]) for each in tried))
    yield _samples(kind, (in_units(kind, eased(each, 0), *_UNITS[0]) for each in easy))
    if kind.penalties:
        heavy = [p.given(**{name: _HEAVY * p[name] for name in kind.penalties}) for p in easy]
        yield from _in_each_unit(kind, heavy)


def _flattened(answer: Answer) -> Array:
    return np.concatenate([np.ravel(part) for part in answer.values()])


def _remoteness(sample: Sample) -> float:
    """How much looser an absolute tolerance, or slower a fixed step, is far from one."""
    answer = _flattened(sample.right)
    X, y, w = (
        float(np.mean(each**2.0)) or 1.0 for each in (sample.problem.X, sample.problem.y, answer)
    )
    return max(X, 1 / X, y**-0.5, w**-0.5)


def is_an_early_stop(kind: Kind, missed: Sample) -> bool:
    """Of a solver that is known to iterate, and is further off here than it usually is."""
    problem = missed.problem
    layout = problem.layout if problem.layout in SPARSE_LAYOUTS else "plain"
    again = sample_of(kind, problem.but(layout=layout, use=None))
    if not again or (again.error < missed.error / 10 and not _is_erratic(kind, again)):
        return False  # The fault lies in the type of the input, or in the way the fit was reached.
    if diagnose(kind, again, np.random.default_rng(0), formula_only=True):
        return False
    usual = _SCATTER * habit(kind, problem).shortfall
    for twin in _easier_twins(kind, again.problem):
        for each in _samples(kind, [twin]):
            allowed = max(usual * _hardness(kind, twin), _NEGLIGIBLE)
            if each.error <= min(allowed, again.error / 10):
                return True
    return bool(_jumps(kind, again))


def _easier_twins(kind: Kind, problem: Problem) -> Iterator[Problem]:
    sizes = (np.abs(each).max() or 1 for each in (problem.X, problem.y))
    problem = in_units(kind, problem, *(2 ** -np.round(np.log2(size / 2)) for size in sizes))
    for each in (problem, eased(problem, 0.25)):
        yield from (in_units(kind, each, *units) for units in [(1, 1), *_UNITS])
    if not kind.labels_have_units:
        yield Maker(kind, np.random.default_rng(0)).relabelled(problem)


def _stopped(kind: Kind, sample: Sample) -> bool:
    """Rounding also makes an error jump, but at every turn, or between flat stretches."""
    if _is_erratic(kind, sample) or _melts(kind, sample):
        return True
    return _jumps(kind, sample) == 1 and not _is_blunt(kind, sample)


def _is_unsteady(kind: Kind, sample: Sample) -> bool:
    return bool(_melts(kind, sample) or _jumps(kind, sample))


def _is_erratic(kind: Kind, sample: Sample) -> bool:
    """Whether the error turns on the last digits of X, as from a random start or rough gradient."""
    again = sample_of(kind, sample.problem.but(X=sample.problem.X * (1 + 1e-14)))
    return kind.randomised or bool(again and abs(again.error / sample.error - 1) > _LEAST_JUMP)


def _is_blunt(kind: Kind, sample: Sample) -> bool:
    """Whether a change in the tenth digit of X leaves a part of the answer just as it was."""
    nudged = kind.fits.ask(sample.problem.but(X=sample.problem.X * (1 + 1e-10))).answer
    parts = [(part, nudged.get(name, ())) for name, part in sample.got.items() if part.size > 1]
    return any(part.any() and np.array_equal(part, other) for part, other in parts)


def _melts(kind: Kind, sample: Sample) -> bool:
    """Whether the error all but vanishes once the conditioning is better, and not yet perfect."""
    easier = _samples(kind, [eased(sample.problem, 0.25)])
    small = sample.error / _hardness(kind, sample.problem) <= _LOOSEST_RESIDUAL
    return small and any(each.error < sample.error / 1e4 for each in easier)


def _jumps(kind: Kind, sample: Sample) -> int:
    """How often the error jumps along the roughest very short stretch of a path of problems.

    The piece that stands out most is cut again and again. A bend then fades, and a jump stays.
    """
    problem = sample.problem
    # Adding other rows keeps the rank, and changes the answer and the steps that it takes.
    move = eased(problem, 0.5).X - problem.X / 2 + np.roll(problem.X, 1, axis=0) / 2
    pieces = [(np.inf, 0.0, 1.0)]
    for _ in range(_MOST_CUTS):
        _, start, stop = pieces.pop(pieces.index(max(pieces)))
        places = np.linspace(start, stop, _PIECES + 1)
        along = _samples(kind, [problem.but(X=problem.X + place * move) for place in places])
        if len(along) < len(places):
            pieces.append((_LEAST_JUMP, start, (start + stop) / 2))
            continue
        errors = np.array([_on_one_scale(kind, each, sample) for each in along])
        changes = np.diff(np.log(errors + sample.error / 10))
        steps = np.abs(changes - np.median(changes))
        if stop - start > _SHORT:
            pieces += zip(steps, places, places[1:], strict=False)
        elif steps.max() > _LEAST_JUMP:
            return int(np.count_nonzero(steps > steps.max() / 10))
        if max(pieces, default=(0,))[0] < _LEAST_JUMP:
            break
    return 0


def _on_one_scale(kind: Kind, sample: Sample, home: Sample) -> float:
    """Its error as if it were made on the problem `home`, since a kind's own scale may jump."""
    if kind.ties:
        return sample.error
    got = {name: part + sample.got[name] - sample.right[name] for name, part in home.right.items()}
    return float(errors_of(kind, home.problem, got, home.right))
