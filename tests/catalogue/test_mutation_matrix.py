"""Every theorem must be able to fail."""

import pytest
from mutants import all_mutants

from theoremcheck.checks.check import Settings
from theoremcheck.checks.theorems import catalogue, checks_of

THEOREMS = {theorem.id: theorem for theorem in catalogue()}
MUTANTS = all_mutants()


def test_every_theorem_has_a_mutant():
    assert {id for id, _ in MUTANTS} == set(THEOREMS)


@pytest.mark.parametrize(("id", "mutant"), MUTANTS, ids=[f"{i}-{m.name}" for i, m in MUTANTS])
def test_mutant_is_refuted(id, mutant):
    theorem = mutant.applied_to(THEOREMS[id])
    seen = []
    for scenario, check in zip(theorem.scenarios, checks_of(theorem), strict=True):
        if not scenario.counterexample:
            result, _ = check.run(Settings())
            if result.verdict == "fail":
                return
            seen.append(f"{result.name}: {result.verdict}, {result.summary}")
    pytest.fail("\n".join(["No scenario refutes the mutant:", *seen]))
