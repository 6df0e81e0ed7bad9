"""How a script imports a subject and calls it."""

import ast
import functools
import inspect
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from .classes import parameters_of


@dataclass(frozen=True)
class Spelling:
    """`imports` bind `name`, and are empty if nothing can. A class has a `convention`."""

    imports: str = ""
    name: str = "fit"
    settings: Mapping[str, Any] = field(default_factory=dict)
    convention: Callable[..., Mapping[str, Any]] | None = None
    by_keyword: bool = False
    seeded: Sequence[str] = ()

    def call(
        self,
        data: Iterable[str],
        arguments: Iterable[str],
        extras: Iterable[str],
        more: Mapping[str, Any],
        seed: int | None = None,
    ) -> str:
        """Of a function, whose arguments and extras are variables of their own names."""
        given = [f"{name}={name}" if self.by_keyword else name for name in arguments]
        words = [*data, *given, *(f"{name}={name}" for name in extras), *self._seeds(seed)]
        return f"{self.name}({', '.join([*words, *keywords({**self.settings, **more})])})"

    def script(self, values: Mapping[str, Any], after: Sequence[str] = ()) -> str:
        """It sets these values, calls the function with them, prints the result, and goes on."""
        seeded = self._seeds(0)
        call = (
            f'print("got", {self.name}({", ".join([*values, *seeded, *keywords(self.settings)])}))'
        )
        lines = [self.imports, call] if self.imports else [f"# {call}"]
        named = (f"{name} = {spelled(value)}" for name, value in values.items())
        return "\n".join(["import numpy as np", *named, *lines, *after])

    def _seeds(self, seed: int | None) -> list[str]:
        seed = seed or 0
        return [
            f"{k}={f'np.random.default_rng({seed})' if k == 'rng' else seed}" for k in self.seeded
        ]

    def new(self, arguments: Any, more: Mapping[str, Any]) -> str:
        assert self.convention
        settings = {**self.settings, **more, **self.convention(*arguments)}
        return f"{self.name}({', '.join(keywords(settings))})"


def spelled(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"np.array({value.tolist()})"
    return repr(value.item() if isinstance(value, np.generic) else value)


def keywords(settings: Mapping[str, Any]) -> list[str]:
    return [
        f"{name}={'np.inf' if repr(it) == 'inf' else repr(it)}" for name, it in settings.items()
    ]


def spelling_of(target: Any, settings: Mapping[str, Any], **more: Any) -> Spelling:
    if isinstance(target, functools.partial) and not target.args:
        return spelling_of(target.func, {**target.keywords, **settings}, **more)
    if not hasattr(target, "__qualname__") and more.get("convention"):
        defaults, own = parameters_of(type(target)), parameters_of(target)
        changed = {k: own[k] for k in defaults.keys() & own if repr(own[k]) != repr(defaults[k])}
        return spelling_of(type(target), {**dict(sorted(changed.items())), **settings}, **more)
    imports, name = _import_of(target)
    literal = {name: value for name, value in settings.items() if _is_literal(value)}
    return Spelling((imports if (len(literal) == len(settings)) else ""), name, literal, **more)


def _is_literal(value: Any) -> bool:
    try:
        ast.literal_eval(repr(value).replace("inf", "0"))
    except (ValueError, SyntaxError):
        return False
    return True


def _import_of(target: Any) -> tuple[str, str]:
    module = inspect.getmodule(target)
    names = [name for name, value in vars(module or object).items() if value is target]
    owner, _, method = getattr(target, "__qualname__", "").partition(".")
    if not names and module and getattr(getattr(module, owner, None), method, None) is target:
        names = [f"{owner}.{method}"]
    if not (module and names) or module.__name__ == "__main__":
        return "", "fit"
    name, top, path = names[0], names[0].partition(".")[0], Path(getattr(module, "__file__", ""))
    is_installed = {"site-packages", "dist-packages"} & set(path.parts)
    if is_installed or path.parent == Path(ast.__file__).parent or "." in module.__name__:
        parts = module.__name__.split(".")
        homes = (".".join(parts[:end]) for end in range(1, len(parts) + 1))
        home = next(
            h for h in homes if vars(sys.modules.get(h, object)).get(top) is vars(module)[top]
        )
        return f"from {home} import {top}", name
    path = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
    beside = (
        f"import sys\nsys.path.append({path.parent.as_posix()!r})\n" if path.parent.name else ""
    )
    loading = f"from runpy import run_path\n{top} = run_path({path.as_posix()!r})[{top!r}]"
    return beside + loading, name
