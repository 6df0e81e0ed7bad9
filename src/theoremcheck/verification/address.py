"""Where a subject is to be found, so that any process can load it."""

import importlib
import os
import pickle
import sys
import types
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from importlib import metadata
from pathlib import Path
from typing import Any, Self

from theoremcheck._base import DeclarationError
from theoremcheck.checks.verifiable import Verifiable, is_verifiable
from theoremcheck.kinds.table import kind_named
from theoremcheck.subjects.caller import Caller, describe_exception
from theoremcheck.subjects.foreign.command import command
from theoremcheck.subjects.foreign.function import Foreign
from theoremcheck.subjects.foreign.r import r_function

from .request import Request
from .targets import as_subject


@dataclass(frozen=True)
class Source:
    """A module by name, or a file. A file travels with its text, though its imports do not.

    A file that is `handed_in` shares a folder with other people's, whose names must hide no module.
    """

    place: str
    text: bytes | None = None
    handed_in: bool = False

    @classmethod
    def of(cls, place: str) -> Self:
        if not place.endswith(".py"):
            return cls(place)
        try:
            return cls(str(Path(place).resolve()), Path(place).read_bytes())
        except OSError as error:
            raise DeclarationError(
                f"Cannot read {place}: {error.strerror}. Check the path."
            ) from None

    @property
    def label(self) -> str:
        return self.place if self.text is None else Path(self.place).name

    def load(self) -> types.ModuleType:
        try:
            return (
                importlib.import_module(self.place) if self.text is None else self._run(self.text)
            )
        except DeclarationError as error:
            raise DeclarationError(f"In {self.label}: {error}") from None
        except BaseException as error:
            raise DeclarationError(
                f"Importing {self.label} {describe_exception(error)}. Check its name, and that it "
                "imports cleanly in this environment."
            ) from None

    def search(self, folder: str) -> None:
        sys.path.insert(len(sys.path) if self.handed_in else 0, folder)

    def _run(self, source: bytes) -> types.ModuleType:
        path = Path(self.place)
        packages: list[str] = []
        root = path.parent
        while (root / "__init__.py").is_file():
            packages.insert(0, root.name)
            root = root.parent
        loaded = sys.modules.get(".".join([*packages, path.stem]))
        if loaded and getattr(loaded, "__file__", None) == str(path):
            return loaded
        self.search(str(root))
        name = "_handed_in" if self.handed_in else path.stem
        module = types.ModuleType(".".join([*packages, name]))
        module.__file__, module.__package__ = str(path), ".".join(packages)
        sys.modules.setdefault(module.__name__, module)
        exec(compile(source, path, "exec"), vars(module))
        return module


@dataclass(frozen=True)
class Declaration:
    """What the subject's process says of it: its kind and options, and the user's theorems."""

    packed: bytes
    path: list[str]
    distributions: list[str]

    def unpacked(self) -> tuple[Verifiable, list[Any]]:
        before = list(sys.path)
        sys.path += self.path
        try:
            return pickle.loads(self.packed)
        finally:
            sys.path[:] = before


@dataclass(frozen=True)
class Address:
    """`theorems` are further sources of theorems, besides the subject's own.

    A subject that is handed in is named after its `owner`.
    """

    source: Source | Foreign
    attribute: str
    kind: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    theorems: tuple[Source, ...] = ()
    owner: str = ""
    folder: str = field(default_factory=os.getcwd)

    @classmethod
    def of(cls, request: Request, handed_in: bool = False) -> Self:
        source, attribute = _source_of(request)
        source = replace(source, handed_in=handed_in) if isinstance(source, Source) else source
        theorems = tuple(map(Source.of, request.theorems))
        owner = Path(request.subject.rpartition(":")[0]).stem if handed_in else ""
        return cls(source, attribute, request.kind, request.options(), theorems, owner)

    @property
    def place(self) -> str:
        return self.source.place if isinstance(self.source, Source) else self.attribute

    def try_to_load(self) -> tuple[Caller | None, Declaration | str]:
        """Runs the user's code in the user's folder, and changes `sys.path`: give it a process."""
        if Path(self.folder).is_dir():  # A cluster's worker starts elsewhere, and may not have it.
            os.chdir(self.folder)
        before = list(sys.path)
        sources = [each for each in (self.source, *self.theorems) if isinstance(each, Source)]
        for first in sources[:1]:
            first.search(self.folder)
        try:
            modules = {source: source.load() for source in sources}
            kind = kind_named(self.kind) if self.kind else None
            own = self.source
            target = self._target_in(own, modules[own]) if isinstance(own, Source) else own
            verifiable = as_subject(target, kind, **self.options)
            _name(verifiable, self.owner, self.attribute)
            files = [module for source, module in modules.items() if source.text is not None]
            packed = _packed(verifiable, self._theorems_about(verifiable), files)
        except DeclarationError as error:
            return None, str(error)
        except Exception as error:
            trouble = describe_exception(error)
            return None, f"Setting up {self.attribute} {trouble}. Check its options."
        path = [folder for folder in sys.path if folder not in before]
        return verifiable.subject.caller, Declaration(packed, path, self._distributions())

    def _target_in(self, source: Source, found: Any) -> Any:
        for part in self.attribute.split("."):
            if not hasattr(found, part):
                raise DeclarationError(
                    f"{source.label} has no {self.attribute}. {_suggestion(found, part)}"
                    + (
                        f" For each file of that folder, write {self.place}/:{self.attribute}."
                        if Path(self.place).is_dir()
                        else ""
                    )
                )
            found = getattr(found, part)
        if source.handed_in and self.kind and is_verifiable(found):
            raise DeclarationError(
                f"{source.label} sets its own kind and options. Hand in the plain function."
            )
        return found

    def _theorems_about(self, verifiable: Verifiable) -> list[Any]:
        declared = getattr(sys.modules.get("theoremcheck.claims.theorem"), "DECLARED", [])
        found = [t for t in declared if not t.in_catalogue and t.applies_to(verifiable)]
        if self.theorems and not found:
            raise DeclarationError(
                f"{self.theorems[0].label} declares no theorem about {verifiable.title}. Give one "
                f"about={type(verifiable).__name__}."
            )
        return found

    def _distributions(self) -> list[str]:
        is_a_module = isinstance(self.source, Source) and self.source.text is None
        package = self.place.split(".")[0] if is_a_module else ""
        known = not package or package in ("numpy", "scipy", "sklearn", "statsmodels")
        return [] if known else list(metadata.packages_distributions().get(package, []))


def _source_of(request: Request) -> tuple[Source | Foreign, str]:
    """And the subject's name there."""
    if request.command is not None:
        if request.subject:
            raise DeclarationError(f"--command takes the place of {request.subject}. Give one.")
        return command(request.command), request.command
    if request.subject.startswith("r:") and "::" in request.subject:
        return r_function(request.subject[2:]), request.subject[2:]
    place, _, name = request.subject.rpartition(":")
    if not (place and name):
        raise DeclarationError(
            f"The target is {request.subject!r}. Write file.py:name, file.R:name or module:name, "
            "or give --command."
        )
    return r_function(place, name) if place.endswith((".R", ".r")) else Source.of(place), name


def _name(verifiable: Verifiable, owner: str, attribute: str) -> None:
    """A lambda goes by the name of its variable."""
    name = owner or verifiable.subject.name.replace("<lambda>", attribute)
    verifiable.subject.name = vars(verifiable)["name"] = name


def _packed(verifiable: Verifiable, theorems: list[Any], files: list[types.ModuleType]) -> bytes:
    """What a user's file defines goes by value, so that the file is run in one process only."""
    import cloudpickle

    for module in files:
        if sys.modules.get(module.__name__) is module:
            cloudpickle.register_pickle_by_value(module)
    return cloudpickle.dumps((verifiable, theorems))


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
