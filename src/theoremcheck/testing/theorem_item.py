"""A theorem as pytest items, with the marks and fixtures that a test in its place would get."""

import inspect
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from _theoremcheck_running import running
from theoremcheck.checks.check import Check
from theoremcheck.checks.theorems import checks_of
from theoremcheck.claims.theorem import Theorem

from .as_test import CheckFailed, run_as_test


class _NamedAsPrinted(pytest.Item):
    """With its id given as text, --last-failed finds it, although its name holds brackets."""

    def __init__(self, name: str, parent: pytest.Collector, **others: Any) -> None:
        others["nodeid"] = f"{parent.nodeid}::{name}"
        super().__init__(name, parent, **others)


class TheoremItem(pytest.Function, _NamedAsPrinted):
    """One theorem in one scenario."""

    check: Check

    def repr_failure(self, excinfo: Any, style: Any = None) -> Any:
        if isinstance(excinfo.value, CheckFailed):
            return str(excinfo.value)
        own = excinfo.traceback.cut(path=self.path)
        excinfo.traceback = own if own[0].path == self.path else excinfo.traceback[-1:]
        return excinfo.getrepr(style="short")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.check.describe().order[1], self.name


def items_for(theorem: Theorem, parent: pytest.Collector) -> Iterator[TheoremItem]:
    marks = [*getattr(theorem.function, "pytestmark", []), *theorem.pytestmark]
    marks += _accepting_parameters(parent, theorem)
    for check in checks_of(theorem):
        try:
            items = _as_functions(check, marks, parent)
        except (Exception, pytest.fail.Exception) as error:
            raise parent.CollectError(
                f"pytest cannot set up {theorem.id}: {error}\nA theorem takes its arguments "
                "from scenarios=, and not from parametrize."
            ) from None
        for item in items:
            variant = f" ({item.callspec.id})" if hasattr(item, "callspec") else ""
            item.check = replace(check, subject=check.subject + variant)
            item.extra_keyword_matches.add(theorem.function.__name__)
            yield item


def _accepting_parameters(parent: pytest.Collector, theorem: Theorem) -> list[pytest.Mark]:
    """Those of its file or class may be for fixtures and other tests, unless it has their names."""
    given = [(*m.args, m.kwargs.get("argnames", ""))[0] for m in parent.iter_markers("parametrize")]
    listed = [each.replace(",", " ").split() if isinstance(each, str) else each for each in given]
    names = {name for each in listed for name in each}
    names -= inspect.signature(theorem.function).parameters.keys()
    return [pytest.mark.usefixtures(*sorted(names)).mark] if names else []


def _as_functions(check: Check, marks: list[pytest.Mark], parent: Any) -> list[TheoremItem]:
    """One item, or one for each parameter of the fixtures that apply. pytest works them out."""

    def test(*_: object) -> None:
        __tracebackhide__ = True
        run_as_test(running().node.check)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parent.obj, check.name, test, raising=False)
        patch.setattr(test, "__test__", True, raising=False)
        patch.setattr(test, "pytestmark", marks, raising=False)
        made = parent.ihook.pytest_pycollect_makeitem(collector=parent, name=check.name, obj=test)
        return [
            TheoremItem.from_parent(
                parent,
                name=each.name,
                callobj=each.obj,
                callspec=getattr(each, "callspec", None),
                fixtureinfo=each._fixtureinfo,
            )
            for each in made
        ]
