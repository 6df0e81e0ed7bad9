"""Every theorem must be able to fail."""

import pytest
from mutants import all_mutants
from refuting import verdicts

from theoremcheck.checks.theorems import catalogue

pytestmark = pytest.mark.slow

THEOREMS = {theorem.id: theorem for theorem in catalogue()}
MUTANTS = all_mutants()


def test_every_theorem_has_a_mutant():
    assert {id for id, _ in MUTANTS} == set(THEOREMS)


@pytest.mark.parametrize(("id", "mutant"), MUTANTS, ids=[f"{i}-{m.name}" for i, m in MUTANTS])
def test_mutant_is_refuted(id, mutant):
    seen = []
    for verdict, summary in verdicts(mutant.applied_to(THEOREMS[id])):
        if verdict == "fail":
            return
        seen.append(summary)
    pytest.fail("\n".join(["No scenario refutes the mutant:", *seen]))
