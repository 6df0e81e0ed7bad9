"""Print the table of kinds.

python docs/make_kinds.py > docs/kinds.md
"""

import inspect

from theoremcheck.kinds import Kind, table

SHARED = inspect.signature(Kind).parameters

HEAD = """\
# Kinds

A kind is what an estimator claims to compute. `python docs/make_kinds.py` writes this page from the
kinds themselves. The first column is for [`verify --as`](verify.md), and the second is the name in
`theoremcheck.kinds`. X is n × d, w holds the weights, r the residuals, and η = Xw.
[The options](options.md#options) are those that the kind understands, and
[the reference](reference.md#theoremcheckkinds) says more of each kind.

| `--as` | In Python | Function | Promises | Options |
|---|---|---|---|---|"""


def row(name: str) -> str:
    kind = table.kind_named(name)
    function, _, promise = " ".join(inspect.getdoc(kind).split("\n\n")[0].split()).partition(": ")
    options = [each for each in inspect.signature(kind).parameters if each not in SHARED]
    cells = [f"`{name}`", f"`{kind.__name__}`", f"`{function}`", promise.rstrip(".")]
    cells.append(", ".join([*options, *getattr(kind, "understands", ())]))
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


if __name__ == "__main__":
    print(HEAD, *map(row, table.names()), sep="\n")
