"""Whatever a release offered keeps working: names, options, checks, programs and stored files."""

import json
import pkgutil
import shlex
import shutil
from pathlib import Path
from runpy import run_path

import pytest
from zoo import first_red

from released import surface
from theoremcheck.record.files import encode, read
from theoremcheck.verification.targets import as_subject

RELEASED = surface.released()
STORED = Path(__file__).with_name("stored")
RECORDS = [path for path in sorted(STORED.glob("*/*.json")) if path.stem != "known"]


def named(path):
    return f"{path.parent.name}/{path.name}"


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
        for name, was in before.items():
            now = today[command][name]
            assert now["required"] <= was["required"], name
            assert was["required"] > now["required"] or now == was, name
        assert not any(today[command][new]["required"] for new in today[command].keys() - before)
    assert set(RELEASED["pytest_options"]) <= set(surface.pytest_options())


@pytest.mark.parametrize(
    "option",
    [f"--as={kind}" for kind in RELEASED["kind_names"]]
    + [f"--loss={loss}" for loss in ("sum", "mean", "half-mean")],
)
def test_every_choice_is_still_one(option):
    assert (
        option.split("=")[1] in vars(surface.parser().parse_args(["verify", "f", option])).values()
    )


@pytest.mark.slow
def test_every_check_keeps_its_name():
    """But for counterexamples, which never run on a subject, and go if their hypothesis does."""
    today = surface.checks()
    for subject, before in RELEASED["checks"].items():
        assert set(before) - set(today[subject]) == set(), subject


@pytest.mark.parametrize("target", RELEASED["adapters"])
def test_every_adapter_is_still_ready(target):
    needs = {"family": "poisson"} if target.endswith("GLM.fit_regularized") else {}
    assert as_subject(pkgutil.resolve_name(target), parameters=needs).title


@pytest.mark.parametrize("page", RELEASED["programs"])
def test_the_programs_of_its_docs_end_as_they_did(page, write, shell):
    program = RELEASED["programs"][page]
    if program == surface.programs().get(page):
        pytest.skip("today's docs show the same program, and their test runs it")
    for name, text in program["files"].items():
        write(name, text)
    for command in program["commands"]:
        status, output = shell(command)
        assert status == int(command.partition("# exits ")[2] or 0), output


def test_a_kind_written_for_it_still_judges():
    blend, fits = run_path(STORED / "blend_kind.py")["Blend"], run_path(STORED / "forecasts.py")
    assert first_red(blend(fits["by_multiplier"])) is None
    assert "and then rescales" in first_red(blend(fits["by_rescaling"])).cause


def holds(whole, part):
    if isinstance(part, dict):
        return all(holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


@pytest.mark.parametrize("path", RECORDS, ids=named)
def test_a_record_opens_whole(path):
    assert holds(json.loads(encode(read(path))), json.loads(path.read_bytes()))


@pytest.mark.parametrize("path", RECORDS, ids=named)
def test_a_record_makes_a_page_and_compares(cli, folder, path):
    assert cli(f"report {path} --report page.html")[0] == 0
    assert "could not be drawn" not in (folder / "page.html").read_text(encoding="utf-8")
    assert "REGRESSION" not in cli(f"compare {path} page.json")[1]


@pytest.mark.parametrize(
    "path", [path for path in RECORDS if path.stem in ("sound", "fragile", "faulty")], ids=named
)
def test_an_old_record_shows_no_regression_in_the_same_code(cli, folder, path):
    shutil.copy(STORED / "my.py", folder)
    results = read(path).results
    command = results[0].replay.removeprefix("theoremcheck ").partition(" -k ")[0]
    cli(f"{command} --report new.json -k {shlex.quote(' or '.join(r.name for r in results))}")
    status, output = cli(f"compare {path} new.json")
    assert status == 0, output


@pytest.mark.parametrize("path", sorted(STORED.glob("*/known.*")), ids=named)
def test_known_failures_still_excuse(cli, folder, path):
    shutil.copy(STORED / "my.py", folder)
    command = "verify my.py:textbook --as least-squares --strict -k 'collinearity or [int8]'"
    assert cli(command)[0] == 1
    status, output = cli(f"{command} --known {path}")
    assert status == 0, output
    assert "forms the normal equations" in output


@pytest.mark.parametrize("path", sorted(STORED.glob("*/*.checkpoint")), ids=named)
def test_a_checkpoint_resumes_to_the_numbers_of_a_fresh_run(folder, path):
    run, kept = run_path(STORED / "location.py")["run"], shutil.copy(path, folder)
    assert run(60, kept).estimates.equals(run(60).estimates)
    assert set(path.read_bytes().splitlines()[1:]) <= set(Path(kept).read_bytes().splitlines())
    stored = read(path.with_name("study.json")).studies[0].rows
    assert [row.estimate for row in stored if row.measure == "bias"] == pytest.approx(
        list(run(40, kept).summary(["bias"]).estimate), rel=1e-12
    )
