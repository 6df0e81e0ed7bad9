"""`theoremcheck list`."""

from argparse import Namespace
from itertools import groupby

from rich.console import Console
from rich.table import Table
from rich.text import Text

from theoremcheck.checks.theorems import catalogue, describe_theorem


def list_theorems(arguments: Namespace) -> int:
    described = {theorem.id: describe_theorem(theorem) for theorem in catalogue()}
    console = Console(highlight=False)
    for chapter, ids in groupby(described, key=lambda id: described[id].chapter):
        table = Table.grid(padding=(0, 0, 0, 2), pad_edge=True)
        table.add_column(min_width=max(map(len, described)), no_wrap=True, style="cyan")
        for id in ids:
            table.add_row(id, Text(described[id].title))
        console.print(Text(chapter, "bold"), table, "")
    console.print(f"{len(described)} theorems. Check them: pytest --pyargs theoremcheck.theorems")
    return 0
