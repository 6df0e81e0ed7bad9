"""Every check of `verify` on the sound and the faulty estimators of tests/zoo.

    python benchmarks/subjects.py [SEEDS]

It exits 1 if a sound one is accused on any seed, or a faulty one is missed or misnamed.
"""

import sys
from collections import Counter
from pathlib import Path

from tables import show

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from zoo import FAULTY, SOUND, guarantees, results, routines
from zoo.sound import STABLE

mistakes = []


def faulty():
    for subject, cause in [*FAULTY, *routines.FAULTY, *guarantees.FAULTY]:
        red = [result for result in results(subject) if result.verdict in ("fail", "error")]
        named = {result.cause for result in red if result.diagnosed}
        if not red or not all(cause and cause in each for each in named):
            mistakes.append(f"{subject.name}: {len(red)} red, {named}")
        yield [subject.name, len(red), " ".join(sorted(named))]


def sound(seeds):
    for subject in [*SOUND, *routines.SOUND, *guarantees.SOUND]:
        found = [result for seed in range(seeds) for result in results(subject, seed=seed)]
        allowed = {"pass", "skip"} if subject in STABLE else {"pass", "skip", "fragile"}
        mistakes.extend(
            f"{subject.name}, seed {each.seed}, {each.name}: {each.summary}"
            for each in found
            if each.verdict not in allowed
        )
        yield [subject.name, dict(Counter(str(result.verdict) for result in found))]


if __name__ == "__main__":
    seeds = int(sys.argv[1]) if sys.argv[1:] else 20
    show(f"Sound, on {seeds} seeds", ["Subject", "Verdicts"], sound(seeds))
    show("Faulty", ["Subject", "Red checks", "Causes named"], faulty())
    sys.exit("\n".join(mistakes) or None)
