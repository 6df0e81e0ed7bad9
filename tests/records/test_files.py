from pathlib import Path

import pytest

from theoremcheck.record.destination import replace_file

SAMPLE = Path(__file__).parents[1] / "released/stored/5227023/mixed.json"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"format": 1, "results": [{"theo', "truncated"),
        (b"", "truncated"),
        (b"<!doctype html>", "not JSON"),
        (b'{"name": "a package"}', "not a theoremcheck record"),
        (b"[]", "not a theoremcheck record"),
        (b'{"format": 1, "results": [{"verdict": "great"}]}', "not a theoremcheck record"),
        (b'{"format": 2, "findings": []}', "Upgrade"),
    ],
)
@pytest.mark.parametrize(
    "command", ["compare bad.json bad.json", "report bad.json --report a.html"]
)
def test_a_bad_record_is_refused(cli, folder, command, content, cause):
    (folder / "bad.json").write_bytes(content)
    status, output = cli(command)
    assert (status, [path.name for path in folder.iterdir()]) == (2, ["bad.json"])
    assert cause in output


def test_a_report_never_replaces_its_input(cli, folder):
    for name in ("old.json", "new.json"):
        (folder / name).write_bytes(SAMPLE.read_bytes())
    assert cli("compare old.json new.json --report old.html")[0] == 2
    assert cli("report old.json new.json --report new.html")[0] == 2


def test_a_failed_write_leaves_the_old_file(folder):
    replace_file(folder / "run.json", b"old")
    with pytest.raises(TypeError):
        replace_file(folder / "run.json", None)
    assert [path.read_bytes() for path in folder.iterdir()] == [b"old"]
