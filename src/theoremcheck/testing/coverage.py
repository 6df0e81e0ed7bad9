"""What a pytest session left out, on purpose or not."""

import glob
import importlib
import os
from collections.abc import Iterator
from pathlib import Path

import pytest

from _theoremcheck_running import Heard, mentions_us
from theoremcheck.claims.theorem import CATALOGUE
from theoremcheck.decision.wording import counted


def narrowed_by(config: pytest.Config) -> list[str]:
    """Each way with its values, so that two runs which read alike chose the same tests."""
    option = config.option
    ignored = [*(option.ignore or []), *(option.ignore_glob or [])]
    ways = {
        f"-k {option.keyword}": option.keyword,
        f"-m {option.markexpr}": option.markexpr,
        f"--deselect {' '.join(option.deselect or [])}": option.deselect,
        "--last-failed": getattr(option, "lf", False),
        f"--ignore {' '.join(ignored)}": ignored,
        f"naming {' '.join(_short(each, config) for each in config.args)}": _names_a_part(config),
    }
    return [way for way, used in ways.items() if used]


def _short(argument: str, config: pytest.Config) -> str:
    """The same, however the path was spelt and from whichever folder."""
    place, colons, names = argument.partition("::")
    path = (config.invocation_params.dir / place).resolve()
    if not (path.exists() and path.is_relative_to(root := config.rootpath.resolve())):
        return argument
    return path.relative_to(root).as_posix() + colons + names


def _names_a_part(config: pytest.Config) -> bool:
    if any("::" in argument or argument.endswith(".py") for argument in config.args):
        return True
    named = [(config.invocation_params.dir / argument).resolve() for argument in config.args]
    if config.option.pyargs and not all(folder.exists() for folder in named):
        return any("." in argument and argument != CATALOGUE for argument in config.args)
    if any((folder / "__init__.py") == _catalogue() for folder in named):
        return False
    patterns = [str(config.rootpath / each) for each in config.getini("testpaths")]
    roots = [Path(root) for each in patterns for root in glob.glob(each, recursive=True)]  # noqa: PTH207
    return any(
        mentions_us(file)
        for root in roots or [config.rootpath]
        for file in _test_files(root.resolve(), named, config)
    )


def _catalogue() -> Path:
    return Path(importlib.import_module(CATALOGUE).__file__ or "").resolve()


def _test_files(root: Path, outside: list[Path], config: pytest.Config) -> Iterator[Path]:
    """Those that pytest would have found, but for the folders named."""

    def matches(path: Path, setting: str) -> bool:
        return any(path.match(pattern) for pattern in config.getini(setting))

    for name, folders, files in os.walk(root):
        folder = Path(name)
        folders[:] = [each for each in folders if not matches(folder / each, "norecursedirs")]
        if "pyvenv.cfg" in files or any(map(folder.is_relative_to, outside)):
            folders.clear()
        else:
            yield from (folder / each for each in files if matches(folder / each, "python_files"))


def reasons_to_be_partial(session: pytest.Session, heard: Heard, missing: int) -> Iterator[str]:
    if heard.not_collected:
        yield f"collection failed in {', '.join(dict.fromkeys(heard.not_collected))}"
    if session.shouldfail or session.shouldstop or _stopped_at_maxfail(session):
        yield "pytest stopped at a failure"
    if session.exitstatus in (pytest.ExitCode.INTERRUPTED, pytest.ExitCode.INTERNAL_ERROR):
        yield "it was interrupted"
    if missing > 0:
        yield f"{counted(missing, 'check')} gave no result"
    if (unfinished := session.testscollected - heard.finished) > 0:
        yield f"{counted(unfinished, 'test')} did not finish"


def _stopped_at_maxfail(session: pytest.Session) -> bool:
    return 0 < (session.config.option.maxfail or 0) <= session.testsfailed
