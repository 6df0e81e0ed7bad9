"""Print the index of theorems.

python docs/make_index.py > docs/theorems.md
"""

from collections import Counter
from itertools import groupby

from theoremcheck import Exact
from theoremcheck.checks.check import Settings
from theoremcheck.checks.scenarios import Trial
from theoremcheck.checks.theorems import catalogue, describe_theorem
from theoremcheck.claims.theorem import Theorem

HEAD = """\
# The theorems

Of the {total} theorems, {simulated} are checked by simulation, {exact} exactly, and {both} both \
ways; {running} run an estimator.
The report gives each statement with its hypotheses and evidence, and `python docs/make_index.py`
writes this page from the catalogue.

| Column | Meaning |
|---|---|
| Checked | *Simulated* claims are judged on random draws. *Exact* ones are computed, and must \
hold up to rounding. |
| Estimator | Whether it runs an estimator, and so tests it. If a [kind](kinds.md) is named, \
`verify` also runs it on your code of that kind. |
| Seen to fail with | Its counterexamples, each of which breaks a hypothesis on purpose. |
"""
COLUMNS = "| Id | Claim | Checked | Estimator | Seen to fail with |\n|---|---|---|---|---|"


def how_checked(theorem: Theorem) -> str:
    """By the claims of its first scenario, which are made but not judged."""
    trial = Trial(theorem, theorem.scenarios[0], theorem.builtin, Settings())
    claims = trial.claims(trial.inputs(1)[0]).values()
    ways = {"exact" if isinstance(claim, Exact) else "simulated" for claim in claims}
    return ways.pop() if len(ways) == 1 else "both"


def row(theorem: Theorem, checked: str) -> str:
    runs = f"yes, `{theorem.kind.__name__}`" if theorem.kind else "yes" if theorem.about else "no"
    breaks = "; ".join(each.name for each in theorem.scenarios if each.counterexample)
    cells = [f"`{theorem.id}`", describe_theorem(theorem).title, checked, runs, breaks]
    return "| " + " | ".join(cell.replace("|", r"\|").replace("*", r"\*") for cell in cells) + " |"


def main() -> None:
    ways = {theorem: how_checked(theorem) for theorem in catalogue()}
    running = sum(theorem.about is not None for theorem in ways)
    print(HEAD.format(total=len(ways), running=running, **Counter(ways.values())), end="")
    for chapter, theorems in groupby(ways, lambda each: describe_theorem(each).chapter):
        print(f"\n## {chapter}\n\n{COLUMNS}")
        print(*(row(theorem, ways[theorem]) for theorem in theorems), sep="\n")


if __name__ == "__main__":
    main()
