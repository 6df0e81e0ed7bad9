"""Whatever a release offered keeps working: names, options, the ids of checks, and records."""

import json
import shlex
import shutil
from pathlib import Path

import pytest

from released import surface
from theoremcheck.record.files import encode, read

RELEASED = surface.released()
RECORDS = sorted(Path(__file__).with_name("records").glob("*.json"))
KINDS = ["least-squares", "min-norm", "ridge", "lad", "inference"]


def test_every_name_takes_the_arguments_that_it_took():
    today = surface.names()
    for name, before in RELEASED["names"].items():
        positional = [each for each in before if each[1] == "POSITIONAL_OR_KEYWORD"]
        added = [each for each in today[name] if each not in before]
        assert today[name][: len(positional)] == positional, name
        assert all(each in today[name] for each in before), name
        assert all(default != "required" or "VAR" in how for _, how, default in added), name


def test_every_command_takes_the_options_that_it_took():
    today = surface.commands()
    for command, before in RELEASED["commands"].items():
        assert before.items() <= today[command].items()
        assert not any(today[command][new]["required"] for new in today[command].keys() - before)
    assert set(RELEASED["pytest_options"]) <= set(surface.pytest_options())


@pytest.mark.parametrize(
    "option", [f"--as={k}" for k in KINDS] + [f"--loss={s}" for s in ("sum", "mean", "half-mean")]
)
def test_every_choice_is_still_one(option):
    assert (
        option.split("=")[1] in vars(surface.parser().parse_args(["verify", "f", option])).values()
    )


def test_every_check_keeps_its_name():
    """But for counterexamples, which never run on a subject, and go if their hypothesis does."""
    today = surface.checks()
    for subject, before in RELEASED["checks"].items():
        assert set(before) - set(today[subject]) == set(), subject


def holds(whole, part):
    if isinstance(part, dict):
        return all(holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


@pytest.mark.parametrize("path", RECORDS, ids=lambda path: path.stem)
def test_a_record_opens_whole(path):
    assert holds(json.loads(encode(read(path))), json.loads(path.read_bytes()))


@pytest.mark.parametrize("path", RECORDS, ids=lambda path: path.stem)
def test_a_record_makes_a_page_and_compares(cli, folder, path):
    assert cli(f"report {path} --report page.html")[0] == 0
    assert "could not be drawn" not in (folder / "page.html").read_text(encoding="utf-8")
    assert "REGRESSION" not in cli(f"compare {path} page.json")[1]


@pytest.mark.parametrize("name", ["sound", "fragile", "faulty"])
def test_an_old_record_shows_no_regression_in_the_same_code(cli, folder, name):
    path = RECORDS[0].with_name(f"{name}.json")
    shutil.copy(path.with_name("my.py"), folder)
    results = read(path).results
    command = results[0].replay.removeprefix("theoremcheck ").partition(" -k ")[0]
    cli(f"{command} --report new.json -k {shlex.quote(' or '.join(r.name for r in results))}")
    status, output = cli(f"compare {path} new.json")
    assert status == 0, output
