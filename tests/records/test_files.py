import json
from pathlib import Path

import pytest

from theoremcheck.record.files import encode, read, replace_file

SAMPLE = Path(__file__).with_name("format-1.json")


def holds(whole, part):
    if isinstance(part, dict):
        return all(holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


def test_a_record_of_format_1_opens_whole():
    assert holds(json.loads(encode(read(SAMPLE))), json.loads(SAMPLE.read_bytes()))


def test_a_record_of_format_1_makes_a_page_and_compares(cli, folder):
    assert cli(f"report {SAMPLE} --report page.html")[0] == 0
    assert "could not be drawn" not in (folder / "page.html").read_text(encoding="utf-8")
    assert cli(f"compare {SAMPLE} page.json")[0] == 0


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
