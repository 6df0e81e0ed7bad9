"""Print the index of theorems.

python docs/make_index.py > docs/theorems.md
"""

from itertools import groupby

from theoremcheck.checks.theorems import catalogue, describe_theorem

HEAD = """\
# The theorems

`python docs/make_index.py` writes this page from the catalogue. The report gives each statement
with its hypotheses and evidence. A theorem with a kind also runs on your code of that kind.
"""


def row(theorem):
    kind = f"`{theorem.kind.__name__}`" if theorem.kind else ""
    breaks = "; ".join(each.name for each in theorem.scenarios if each.counterexample)
    cells = [f"`{theorem.id}`", describe_theorem(theorem).title, kind, breaks]
    return "| " + " | ".join(cell.replace("|", r"\|").replace("*", r"\*") for cell in cells) + " |"


if __name__ == "__main__":
    print(HEAD, end="")
    for chapter, theorems in groupby(catalogue(), lambda each: describe_theorem(each).chapter):
        print(f"\n## {chapter}\n\n| Id | Claim | Kind | Seen to fail with |\n|---|---|---|---|")
        print(*map(row, theorems), sep="\n")
