from pathlib import Path

import pytest

from theoremcheck import theorems
from theoremcheck.checks.check import Settings
from theoremcheck.checks.theorems import catalogue, check_of, describe_theorem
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


@pytest.mark.parametrize("seed", [692750945, *range(20)])
def test_a_near_rival_to_the_steepest_descent_loses_on_every_seed(seed):
    (theorem,) = (each for each in catalogue() if each.id == "gd.steepest")
    for scenario in (each for each in theorem.scenarios if each.counterexample):
        assert check_of(theorem, scenario).run(Settings(seed))[0].verdict == "pass"


def test_each_theorem_has_questions_for_the_search():
    assert theorems.QUESTIONS.keys() == {theorem.id for theorem in THEOREMS}
