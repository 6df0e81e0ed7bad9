import numpy as np
import pandas as pd
import pytest
from zoo.sound import lstsq

from theoremcheck import LAD, DeclarationError, MinNorm
from theoremcheck.checks.check import Settings
from theoremcheck.checks.verifiable import Scope
from theoremcheck.checks.verification import verification
from theoremcheck.regression.own_design import OwnDesign
from theoremcheck.tables.design import read_table

CLEAN = "size,age,price\n1.5,3,10.25\n2.5,-1,14\n4,2,21.5\n5.25,7,22\n3,1,17\n"
NUMBERS = [[1.5, 3, 10.25], [2.5, -1, 14], [4, 2, 21.5], [5.25, 7, 22], [3, 1, 17]]
NAMED = "".join(f"{name},{line}\n" for name, line in zip("tabcde", CLEAN.split(), strict=True))


def verdict(subject, design):
    check = verification(subject, Scope(design=design)).checks["design.exact[your design]"]
    return check.run(Settings())[0].verdict


def design_from(folder, text):
    (folder / "data.csv").write_bytes(text.encode() if isinstance(text, str) else text)
    frame, target, _ = read_table(folder / "data.csv", "price")
    return OwnDesign.from_frame(frame, target)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace("\n", "\n,,\n\n"),
        CLEAN.replace("-", "−"),
        "Sales by price, 2024\n\n" + CLEAN,
        NAMED,
        NAMED.replace("b,", "b\u2028b\x0cb,"),
        CLEAN.replace("\n", "\r"),
        CLEAN.upper(),
        CLEAN.encode("utf-16"),
        NAMED.replace("b,", "Zoë,").encode("cp1252"),
        "".join(f"{i - 1 if i else ''},{line}\n" for i, line in enumerate(CLEAN.split())),
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_result(folder, text):
    design = design_from(folder, text)
    assert np.column_stack([design.X, design.y]).tolist() == NUMBERS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.replace("-1", ""), "Line 3, column 'age', is missing"),
        (CLEAN.replace("-1", "n/a"), "Line 3, column 'age', is missing"),
        (CLEAN.replace("-1", "none yet"), "Line 3, column 'age', holds 'none yet'"),
        (CLEAN.replace("14", '"1,400.5"'), "no grouping"),
        (CLEAN.replace("14", "1,4"), "Line 3 has more cells"),
        (CLEAN.replace("age", "size"), "Two columns are named 'size'"),
        (CLEAN.replace("price", "cost"), "likeliest header is"),
        ('a,street,price\n1,"Elm,3\n2,Oak",5\n4,Ash,8\n', "opens a quotation"),
        ("a,new,price\n1,True,3\n2,maybe,5\n4,no,8\n", "column of true and false"),
        (CLEAN + "16.25,12,84.75\n", "totals"),
        ("size;price\n1.200;3\n2.500;4\n3;8\n", "decimals or thousands"),
        ("size\tprice\n1.200\t3\n950\t4\n3\t8\n", "decimals or thousands"),
        (CLEAN.replace("\n", ",Oak\n").replace("14,", '14,"'), "Line 3 opens a quotation"),
        ("flag,price\nTrue,1\n,2\nfalse,4\n", "Line 3, column 'flag', is missing"),
        (b"PK\3\4\0\0price", "not a text file"),
        ("size,price\n", "a header and no rows"),
        pytest.param("size,price\n" + "1,2\n" * 200_001, "200,000 rows", id="too many rows"),
    ],
)
def test_anything_else_names_its_cause(folder, text, cause):
    with pytest.raises(DeclarationError, match=cause):
        design_from(folder, text)


def test_true_and_yes_are_one_and_false_and_no_are_zero(folder):
    design = design_from(folder, "flag,price\nTrue,no\nFALSE,Yes\nfalse,yes\n")
    assert (design.X.ravel().tolist(), design.y.tolist()) == ([1, 0, 0], [0, 1, 1])


def test_a_long_table_is_read(folder):
    assert len(design_from(folder, "size,price\n" + "1,2\n2,5\n3,4\n" * 10_000).y) == 30_000


def test_a_cell_of_text_may_have_several_lines(folder):
    assert len(design_from(folder, NAMED.replace("\nb,", '\n"b,\nor so",')).y) == 5


def test_a_wide_file_is_refused_before_its_cells_are_examined(folder):
    names = ",".join(f"x{i}" for i in range(600))
    with pytest.raises(DeclarationError, match="limit is"):
        design_from(folder, f"{names},price\n{'1,' * 600}1\nthis row is never examined\n")


def test_the_output_states_each_choice(cli, write):
    write("data.csv", "Survey\n" + NAMED)
    status, output = cli("verify numpy.linalg:lstsq --design data.csv --target price -k your -v")
    assert status == 0
    for choice in ("no numbers: t", "header is on line 2", "true weights are", "the noise is"):
        assert choice in output


def test_a_fault_that_only_these_data_show_is_found():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"turnover": 1e8 * rng.random(40), "flag": rng.random(40) < 0.5})
    design = OwnDesign.from_frame(frame.assign(y=1e-8 * frame.turnover + 5 * frame.flag), "y")

    assert verdict(MinNorm(lstsq), design) == "pass"
    assert verdict(MinNorm(lambda X, y: np.linalg.lstsq(X, y, 1e-6)[0]), design) == "fail"
    assert verdict(MinNorm(lambda X, y: np.full(2, np.nan)), design) == "error"


def test_large_labels_do_not_loosen_the_check(folder):
    design = design_from(folder, CLEAN.replace(",14", ",140000"))
    assert verdict(MinNorm(lambda X, y: 1.001 * lstsq(X, y)), design) == "fail"


def test_a_column_that_is_a_sum_in_decimals_is_dependent():
    a, b, y = np.random.default_rng(0).integers(1, 99, (3, 40))
    frame = pd.DataFrame({"a": a / 10, "b": b / 10, "total": (a + b) / 10, "y": y})
    assert verdict(MinNorm(lstsq), OwnDesign.from_frame(frame, "y")) == "pass"


@pytest.mark.parametrize("unit", [1, 1e6])
@pytest.mark.parametrize("middle", [2, 3])
def test_any_minimiser_of_tied_absolute_deviations_is_right(unit, middle):
    frame = pd.DataFrame({"a": [unit] * 4 + [0], "b": [0] * 4 + [1], "y": [1e5, 2e5, 3e5, 4e5, 1]})
    subject = LAD(lambda X, y: [y[middle - 1] / X[0, 0], y[4] / X[4, 1]])
    assert verdict(subject, OwnDesign.from_frame(frame, "y")) == "pass"


def test_a_missing_value_in_a_frame_is_named():
    with pytest.raises(DeclarationError, match="'a' has no finite value in row 1"):
        OwnDesign.from_frame(pd.DataFrame({"a": [1, None, 3], "y": [1, 2, 4]}), "y")


GAPPY = "note,size,age,rooms,price\n,1.5,3,,10\nx,2.5,NA,2,14\ny,4,2,3,21\nz,5,7,1,22\nw,3,1,2,\n"


@pytest.mark.parametrize(
    ("columns", "lines", "told"),
    [
        ([], [4, 5], "3 of 5 rows (lines 2, 3, 6)"),
        (["SIZE", "age"], [2, 4, 5], "Left out by --columns: note, rooms."),
    ],
)
def test_only_a_gap_in_a_column_that_is_used_costs_a_row(folder, columns, lines, told):
    (folder / "data.csv").write_text(GAPPY)
    frame, _, choices = read_table(folder / "data.csv", "price", columns, drop_incomplete=True)
    assert list(frame.index) == lines
    assert told in " ".join(choices)


@pytest.mark.parametrize(
    ("columns", "complaint"),
    [(["price"], "is the target"), (["sise"], "size"), (["note", "size"], "'note' holds text")],
)
def test_a_column_that_cannot_be_used_is_refused(folder, columns, complaint):
    (folder / "data.csv").write_text(GAPPY)
    with pytest.raises(DeclarationError, match=complaint):
        read_table(folder / "data.csv", "price", columns, drop_incomplete=True)


def test_totals_are_refused_though_a_row_is_dropped(folder):
    (folder / "data.csv").write_text(CLEAN.replace("-1", "?") + "16.25,13,84.75\n")
    with pytest.raises(DeclarationError, match="totals"):
        read_table(folder / "data.csv", "price", drop_incomplete=True)
