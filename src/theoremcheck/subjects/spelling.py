"""How a script imports a subject and calls it."""

import ast
import functools
import inspect
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar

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
    # How it is handed one of NumPy's arrays, if not as it is, and how a seed makes its generator.
    array: str = ""
    generator: str = "np.random.default_rng({})"

    in_python: ClassVar[bool] = True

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

    def script(
        self,
        values: Mapping[str, Any],
        notes: Sequence[str] = (),
        right: str = "",
        keywords: Mapping[str, Any] | None = None,
        seed: int | None = 0,
    ) -> str:
        """It calls the function with these values, and prints what it gets and what is right."""
        named = [f"{name} = {spelled(value)}" for name, value in values.items()]
        arrays = [name for name, value in values.items() if np.ndim(value)]
        call = self.call(values, (), (), keywords or {}, seed)
        after = [*(f"# {note}" for note in notes), right and f"print({f'right {right}'!r})"]
        return self._lines(named, [*self.converted(arrays), f'print("got", {call})'], after)

    def sample(self, point: Mapping[str, Any], right: str) -> str:
        """It sums up a million draws of a sampler."""
        call = replace(self, seeded=()).call([self.generator.format(0), "10**6"], (), (), point)
        got = 'print("got: mean, variance, least, largest", x.mean(), x.var(), x.min(), x.max())'
        after = [f"print({f'right: {right}'!r})"] if right else []
        return self._lines([], [f"x = np.asarray({call})", got], after)

    def converted(self, names: Iterable[str]) -> list[str]:
        return [f"{name} = {self.array.format(name)}" for name in names] if self.array else []

    def _lines(self, before: list[str], calling: list[str], after: list[str]) -> str:
        by_hand = [f"With your function, which cannot be imported, as {self.name}:", *calling]
        calling = [self.imports, *calling] if self.imports else [f"# {line}" for line in by_hand]
        return "\n".join(filter(None, ["import numpy as np", *before, *calling, *after]))

    def _seeds(self, seed: int | None) -> list[str]:
        whole = ("seed", "random_state")
        given = {k: "{}" if k in whole else self.generator for k in self.seeded}
        return [f"{name}={form.format(seed or 0)}" for name, form in given.items()]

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
    if hasattr(target, "spelling") and not isinstance(target, type):
        return target.spelling(settings)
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
