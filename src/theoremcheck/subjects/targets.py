"""From what a user names to a subject."""

import importlib
import os
import sys
import types
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path
from typing import Any, Self

import numpy as np

from theoremcheck._base import DeclarationError

from .adapters import adapter_for
from .calling import describe_exception
from .inference import Inference
from .objects import is_estimator
from .regression import LAD, LeastSquares, MinNorm, Ridge
from .subject import Subject, name_of

KINDS: dict[str, type[Subject]] = {
    "least-squares": LeastSquares,
    "min-norm": MinNorm,
    "ridge": Ridge,
    "lad": LAD,
    "inference": Inference,
}


def as_subject(target: Any, kind: type[Subject] | None = None, **options: Any) -> Subject:
    """The target under its ready adapter if it has one, else as `kind`. Options overrule both."""
    if isinstance(target, Subject):
        if kind or options:
            raise DeclarationError(f"{target.name} already has its kind and options. Give no more.")
        return target
    settings = options.get("parameters", {})
    name = name_of(target, settings)
    if adapter := adapter_for(target, settings):
        if kind and not issubclass(adapter.kind, kind):
            raise DeclarationError(
                f"{name} has a ready adapter, as {adapter.kind.title}. Leave out --as, or wrap it "
                "in a function of your own."
            )
        takes = {"intercept": is_estimator(adapter.target), **adapter.options}
        for switch in ("intercept", "weights", "sparse"):
            if options.get(switch) and not takes.get(switch):
                raise DeclarationError(f"{name} does not take --{switch}. Leave it out.")
        kind, target = kind or adapter.kind, adapter.target
        options = adapter.options | options | {"parameters": adapter.options["parameters"]}
    if kind is None:
        raise DeclarationError(
            f"{name} has no ready adapter, so say what it computes: --as {', '.join(KINDS)}; or in "
            "Python, wrap it as in MinNorm(f)."
        )
    if (kind is Ridge) != ("loss" in options):
        raise DeclarationError(
            "Ridge needs --loss: sum for RSS + penalty·‖w‖², mean for RSS/n, half-mean for RSS/2n."
            if kind is Ridge
            else "--loss applies to ridge alone. Leave it out."
        )
    subject = kind(target, **{"name": name, **options})
    if adapter:
        _require_usable(subject)
    return subject


def _require_usable(subject: Subject) -> None:
    """A well-known routine that cannot make the plainest fit was set up wrongly."""
    data = np.random.default_rng(0).normal(size=(20, 4))
    outcome = subject.ask(subject.pose(data[:, 1:], data[:, 0], (1.0,), None))
    if outcome.trouble == "raised":
        raise DeclarationError(f"{subject.name} {outcome.message}. Check its parameters.")


@dataclass(frozen=True)
class Recipe:
    """Enough to build a subject in another process or on another machine.

    A file travels as its source, though whatever it imports must be there already.
    """

    place: str
    attribute: str
    kind: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    source: bytes | None = None
    folder: str = ""

    @classmethod
    def of(cls, target: str, kind: str | None, options: Mapping[str, Any]) -> Self:
        place, _, attribute = target.rpartition(":")
        if not (place and attribute):
            raise DeclarationError(f"The target is {target!r}. Write file.py:name or module:name.")
        if not place.endswith(".py"):
            return cls(place, attribute, kind, options, None, os.fspath(Path.cwd()))
        try:
            path = Path(place).resolve()
            return cls(
                str(path), attribute, kind, options, path.read_bytes(), os.fspath(Path.cwd())
            )
        except OSError as error:
            raise DeclarationError(
                f"Cannot read {place}: {error.strerror}. Check the path."
            ) from None

    def try_to_build(self) -> tuple[Subject | None, Any]:
        """The subject, and for the process that asked, its declaration or what went wrong."""
        try:
            subject = self.build()
        except DeclarationError as error:
            return None, str(error)
        except Exception as error:
            trouble = describe_exception(error)
            return None, f"Setting up {self.attribute} {trouble}. Check its options."
        package = self.place.split(".")[0] if self.source is None else ""
        known = not package or package in ("numpy", "scipy", "sklearn", "statsmodels")
        distributions = [] if known else metadata.packages_distributions().get(package, [])
        return subject, (subject.fitted_by(None), distributions)

    def build(self) -> Subject:
        """Runs the user's code, and changes `sys.path`: call it in a process of its own."""
        sys.path.insert(0, self.folder)
        label = self.place if self.source is None else Path(self.place).name
        try:
            found = (
                importlib.import_module(self.place)
                if self.source is None
                else self._run(self.source)
            )
        except (Exception, SystemExit) as error:
            raise DeclarationError(
                f"Importing {label} {describe_exception(error)}. Check its name, and that it "
                "imports cleanly in this environment."
            ) from None
        for part in self.attribute.split("."):
            if not hasattr(found, part):
                raise DeclarationError(
                    f"{label} has no {self.attribute}. {_suggestion(found, part)}"
                )
            found = getattr(found, part)
        return as_subject(found, KINDS[self.kind] if self.kind else None, **self.options)

    def _run(self, source: bytes) -> types.ModuleType:
        path = Path(self.place)
        packages: list[str] = []
        root = path.parent
        while (root / "__init__.py").is_file():
            packages.insert(0, root.name)
            root = root.parent
        sys.path[:0] = [str(root), str(path.parent)][: 1 + (not packages)]
        module = types.ModuleType(".".join([*packages, path.stem]))
        module.__file__, module.__package__ = str(path), ".".join(packages)
        sys.modules.setdefault(module.__name__, module)
        exec(compile(source, path, "exec"), vars(module))
        return module


def _suggestion(module: object, name: str) -> str:
    from difflib import get_close_matches

    public = [
        each
        for each in dir(module)
        if not each.startswith("_") and callable(getattr(module, each, None))
    ]
    if close := get_close_matches(name, public, n=1):
        return f"Did you mean {close[0]}?"
    return f"Choose from {', '.join(public[:12])}." if public else "It defines no function."
