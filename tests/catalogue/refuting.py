from dataclasses import replace

from theoremcheck.checks.check import Settings
from theoremcheck.checks.theorems import check_of


def verdicts(theorem):
    """Of each ordinary scenario in turn, run as a counterexample is: to its first refuted claim."""
    ordinary = [each for each in theorem.scenarios if not each.counterexample]
    for scenario in sorted(ordinary, key=lambda each: each.searched):
        result, _ = check_of(theorem, replace(scenario, counterexample=True)).run(Settings())
        verdict = {"pass": "fail", "fail": "pass"}.get(result.verdict, result.verdict)
        yield verdict, f"{result.name}: {result.summary}"
