from pathlib import Path

import pytest

from theoremcheck import theorems
from theoremcheck.checks.theorems import catalogue, describe_theorem
from theoremcheck.report.images import typeset

THEOREMS = catalogue()


def test_every_file_is_a_chapter():
    files = {path.stem for path in Path(theorems.__file__).parent.glob("[!_]*.py")}
    assert files == set(theorems.CHAPTERS)


def test_no_two_theorems_share_an_id():
    assert len({theorem.id for theorem in THEOREMS}) == len(THEOREMS)


@pytest.mark.parametrize("theorem", THEOREMS, ids=lambda theorem: theorem.id)
def test_it_reads_well_in_the_report(theorem):
    about = describe_theorem(theorem)
    assert about.title.endswith(".")
    assert about.formulas
    assert all(map(typeset, about.formulas))
