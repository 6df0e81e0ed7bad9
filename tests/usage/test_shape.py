"""The design, as docs/architecture.md gives it."""

import ast
import importlib
import inspect
import pkgutil
from pathlib import Path

import pytest

import theoremcheck
from theoremcheck.verification.request import Request
from theoremcheck.verification.run import run

SOURCE = Path(theoremcheck.__file__).parent


@pytest.mark.parametrize("layer", ["checks", "subjects", "verification"])
def test_a_generic_layer_never_reads_an_x_or_a_y(layer):
    for path in (SOURCE / layer).rglob("*.py"):
        nodes = ast.walk(ast.parse(path.read_bytes()))
        assert not {each.attr for each in nodes if isinstance(each, ast.Attribute)} & {"X", "y"}, (
            path
        )


def is_ours(thing):
    return inspect.isclass(thing) and thing.__module__.startswith("theoremcheck.")


def classes_in(holder):
    for each in filter(is_ours, vars(holder).values()):
        yield each
        yield from filter(is_ours, vars(each).values())


def test_no_class_is_large_or_deep():
    modules = pkgutil.walk_packages(theoremcheck.__path__, "theoremcheck.")
    for each in {c for m in modules for c in classes_in(importlib.import_module(m.name))}:
        ours = list(filter(is_ours, each.__mro__))
        members = {name for base in ours for name in vars(base) if name[0] != "_"}
        methods = {name for name in members if inspect.isroutine(getattr(each, name, None))}
        methods = {name for name in methods if callable(getattr(each, name))}
        assert len(ours) - 1 <= 3, each
        assert len(methods) <= 15, (each, sorted(methods))


def test_a_request_gives_a_record_whose_replays_are_that_request(folder):
    request = Request("numpy.linalg:lstsq", set=["rcond=1e-12"], keyword="shapes[tall]", seed=3)
    (result,) = run(request).results
    assert result.verdict == "pass"
    assert result.replay == (
        "theoremcheck verify numpy.linalg:lstsq --set rcond=1e-12 --seed 3 "
        "-k 'everyday.shapes[tall]'"
    )
    assert list(folder.iterdir()) == []
