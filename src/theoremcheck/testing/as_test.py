"""Running one check as a test, or as part of one."""

import inspect
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from _theoremcheck_running import Running, running
from theoremcheck.checks.check import Check, Settings
from theoremcheck.decision.evidence import Verdict
from theoremcheck.record.files import encode
from theoremcheck.record.schema import Record, Result
from theoremcheck.report.terminal import explanation
from theoremcheck.verification.quoting import command_line


class CheckFailed(AssertionError):
    """A check was red. The message holds the evidence."""


def run_as_test(
    check: Check,
    *,
    known: str = "",
    strict: bool = False,
    max_draws: int | None = None,
    seed: int | None = None,
    **context: Any,
) -> Result:
    """Run a check, add it to the session's record, and end the test if it is red or skipped.

    `context` holds further fields of the record, such as its notes.
    """
    __tracebackhide__ = True
    test = running()
    given: dict[str, Any] = {"max_draws": max_draws, "seed": seed}
    settings = replace(settings_of(test.node), **{k: v for k, v in given.items() if v is not None})
    if "profiles" in context and (variant := _variant_of(test.node)):
        check = replace(check, subject=f"{check.subject} ({variant})")
        context["profiles"] = dict(zip([check.subject], context["profiles"].values(), strict=True))
    result, raised = check.run(settings)
    result = replace(result, replay=replay_of(test.node), known=known)
    test.entries.append(entry(check, result, **context))
    if raised:
        raise raised
    if result.verdict.red or (strict and result.verdict == Verdict.FRAGILE):
        if known:
            pytest.xfail(known)
        raise CheckFailed(_explain(result, "profiles" in context))
    if result.verdict == Verdict.SKIP:
        if test.node is None:
            raise CheckFailed(f"Nothing was checked in {result.name}: {result.summary}")
        pytest.skip(result.summary)
    return result


def _variant_of(node: Any) -> str:
    """The parameters of a test besides its check, under each of which the subject may differ."""
    spec: Any = getattr(node, "callspec", None)
    others = {name: value for name, value in spec.params.items() if name != "check"} if spec else {}
    return ", ".join(
        f"{name}={value}"
        if isinstance(value, str | int | float | None)
        else f"{name} {spec.indices[name] + 1}"
        for name, value in others.items()
    )


def entry(check: Check, result: Result, **context: Any) -> str:
    theorems = {check.theorem: check.describe()}
    return encode(Record(seed=result.seed, theorems=theorems, results=[result], **context)).decode()


def _explain(result: Result, is_verified: bool) -> str:
    lines = [f"{result.verdict.upper()} {result.name}: {result.summary}"]
    # A claim's evidence says all that there is to say. Code that is verified gets advice too.
    lines += explanation(result)[1:] if is_verified else []
    if result.example:
        lines += ["Smallest case found:", result.example]
    if result.replay:
        lines.append(f"Replay: {result.replay}")
    return "\n".join(filter(None, lines))


def settings_of(node: Any) -> Settings:
    if node is None:
        return Settings()
    option = node.config.option
    return Settings(option.theorem_seed, option.theorem_max_draws, bool(option.theorem_report))


def key_of(test: Running) -> str:
    """Unlike a node id, this does not move with --rootdir or the working directory."""
    if test.node is None:
        return "simulation"
    file = [] if isinstance(test.node, pytest.Session) else [_path_in_project(test.node.path)]
    return "::".join(filter(None, [*file, *_names(test.node), test.part]))


def title_of(test: Running) -> str:
    documented = isinstance(test.node, pytest.Function) and not test.part
    doc = inspect.getdoc(test.node.function) if documented else None
    return (doc or "").split("\n")[0] or key_of(test).rpartition("::")[2]


def replay_of(node: Any) -> str:
    if node is None:
        return ""
    config = node.config
    if module := getattr(node.parent, "module_name", None):
        address = ["--pyargs", "::".join([module, *_names(node)])]
    else:
        here = config.invocation_params.dir
        path = node.path.relative_to(here) if node.path.is_relative_to(here) else node.path
        address = ["::".join([str(path), *_names(node)])]
    words = ["pytest", *address, "--theorem-seed", str(config.option.theorem_seed)]
    if config.option.theorem_max_draws:
        words += ["--theorem-max-draws", str(config.option.theorem_max_draws)]
    return command_line(words)


def _names(node: Any) -> list[str]:
    outer = pytest.Session | pytest.Directory | pytest.File
    return [each.name for each in node.listchain() if not isinstance(each, outer)]


def _path_in_project(path: Path) -> str:
    markers = ("pyproject.toml", "setup.py", ".git")
    roots = (folder for folder in path.parents if any((folder / m).exists() for m in markers))
    return path.relative_to(next(roots, path.parent)).as_posix()
