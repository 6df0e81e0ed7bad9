"""A function in R. It needs Rscript on the PATH, and no package."""

import functools
import inspect
import io
import json
import os
import re
import shutil
import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from theoremcheck._base import DeclarationError
from theoremcheck.subjects.caller import IMPORT_SECONDS, Call, Caller, Reply, brief
from theoremcheck.subjects.spelling import Spelling

from . import r_values
from .command import warning
from .function import Foreign, in_python, slot_of
from .process import Broken, Process

_SERVER = Path(__file__).with_name("server.R")


@dataclass(frozen=True, repr=False)
class RFunction(Foreign):
    """The `code` defines it, and came from `path` if it has one."""

    name: str
    code: str = ""
    path: str = ""

    @property
    def __name__(self) -> str:
        return self.name

    @property
    def __signature__(self) -> inspect.Signature:
        """With `_` for each dot in a name. No order of parameters is wrong in R."""
        found: list[inspect.Parameter] = []
        for name, default in _parameters(self).items():
            is_free = default != "required" or any(p.default is not p.empty for p in found)
            if name == "...":
                rest, more = inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD
                found += [inspect.Parameter("_", rest), inspect.Parameter("__", more)]
                continue
            kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
            found.append(
                inspect.Parameter(
                    in_python(name),
                    inspect.Parameter.KEYWORD_ONLY if any(p.name == "_" for p in found) else kind,
                    default=default if is_free else inspect.Parameter.empty,
                )
            )
        return inspect.Signature(sorted(found, key=lambda each: each.kind))

    def __repr__(self) -> str:
        return f"the R function {self.name}"

    def launch(self) -> Process:
        if not shutil.which("Rscript"):
            raise DeclarationError(
                f"{self.name} is in R, and there is no Rscript on the PATH. Install R, from "
                "https://www.r-project.org or with: apt install r-base-core"
            )
        process = Process(["Rscript", str(_SERVER)], own_pipes=True)
        try:
            loaded = _exchange(process, {"code": self.code, "name": self.name}, IMPORT_SECONDS)
        except Broken as broken:
            loaded = Reply(trouble="died", message=str(broken))
        if loaded.trouble:
            process.close()
            package, is_named, _ = self.name.partition("::")
            missing = re.search(r"no package called .([\w.]+)", loaded.message)
            remedy = f'In R, run install.packages("{missing[1]}")' if missing else "Check it in R"
            what = self.path or (package if is_named else self.name)
            raise DeclarationError(f"Loading {what} {loaded.message.rstrip('.')}. {remedy}.")
        process.greeting = r_values.in_python(loaded.value) or {}
        return process

    def answer(self, process: Process, call: Call, caller: Caller) -> Reply:
        own = {in_python(name): name for name in process.greeting}
        keywords = {own.get(name, name): value for name, value in call.keywords.items()}
        if "seed" in own and call.seed is not None:
            keywords.setdefault("seed", call.seed)
        request = {**vars(call), "arguments": tuple(call.arguments), "keywords": keywords}
        return _exchange(process, request, caller.timeout, caller.beat)

    def spelling(self, settings: Mapping[str, Any]) -> Spelling:
        loading = f"source({_spelled(self.path)})" if self.path else self.code.strip()
        own = {in_python(name): name for name in _parameters(self)}
        seeded = ["seed"] if "seed" in own.keys() - settings.keys() else []
        return InR(loading, self.name, settings, seeded=seeded, own_names=own)

    def in_python(self, value: Any) -> Any:
        return r_values.in_python(value)


def r_function(file: str | os.PathLike[str], name: str = "") -> Any:
    """A function in R, to verify or to use in a study: r_function("fit.R", "my_ridge").

    That of a package is r_function("stats::t.test"). Arrays and DataFrames cross as vectors,
    matrices and data frames. R's generator is seeded from any generator that the function is given.
    """
    if not name:
        if not re.fullmatch(r"[\w.]+:::?[\w.]+", str(file)):
            raise DeclarationError(
                f"Cannot tell which R function {file} is. Give a file and a name, or package::name."
            )
        return RFunction(str(file))
    try:
        code = Path(file).read_text("utf-8-sig", errors="replace")
    except OSError as error:
        raise DeclarationError(f"Cannot read {file}: {error.strerror}. Check the path.") from None
    return RFunction(name, code, Path(file).as_posix())


@functools.cache
def _parameters(function: RFunction) -> dict[str, Any]:
    with slot_of(function) as process:
        found = process.greeting
    # R writes most whole numbers, such as a count of steps, as doubles.
    return {k: int(v) if isinstance(v, float) and v % 1 == 0 else v for k, v in found.items()}


def _exchange(process: Process, request: Any, timeout: float, beat: Any = object) -> Reply:
    replies = process.replies(b"".join(r_values.encoded(request)), _frame, timeout, beat)
    value, texts, error = r_values.decoded(io.BytesIO(next(filter(None, replies))))
    reply = Reply(value, warnings=tuple(dict.fromkeys(map(warning, texts))))
    if error is None:
        return reply
    message = f"raised an error: {brief(error[0])}"
    return replace(reply, value=int(value[0]), trouble="raised", message=message)


def _frame(received: bytearray) -> bytes | None:
    if len(received) < 4 or len(received) < (end := 4 + struct.unpack_from("=i", received)[0]):
        return None
    frame = bytes(received[4:end])
    del received[:end]
    return frame


@dataclass(frozen=True)
class InR(Spelling):
    """`own_names` are R's names of the parameters, by Python's."""

    own_names: Any = None
    in_python = False

    def script(
        self,
        values: Mapping[str, Any],
        notes: Sequence[str] = (),
        right: str = "",
        keywords: Mapping[str, Any] | None = None,
        seed: int | None = 0,
    ) -> str:
        named = {**self.settings, **(keywords or {}), **dict.fromkeys(self.seeded, seed or 0)}
        lines = [
            "# In R:",
            self.imports,
            *(f"{name} <- {_spelled(value)}" for name, value in values.items()),
            "" if seed is None else f"set.seed({seed % (2**31 - 1)})",
            f'cat("got\\n"); print({self._call([*values], named)}, digits = 10)',
            *(f"# {note}" for note in notes),
            right and f'cat({_spelled(f"right {right}")}, "\\n")',
        ]
        return "\n".join(filter(None, lines))

    def sample(self, point: Mapping[str, Any], right: str) -> str:
        lines = [
            "# In R:",
            self.imports,
            f"x <- {self._call(['1e6'], {**self.settings, **point})}",
            'cat("got: mean, variance, least, largest", mean(x), var(x), range(x), "\\n")',
            right and f'cat({_spelled(f"right: {right}")}, "\\n")',
        ]
        return "\n".join(filter(None, lines))

    def _call(self, arguments: Sequence[str], named: Mapping[str, Any]) -> str:
        words = (f"{self.own_names.get(k, k)} = {_spelled(it)}" for k, it in named.items())
        return f"{self.name}({', '.join([*arguments, *words])})"


def _spelled(value: Any) -> str:
    if np.ndim(value):
        value = np.asarray(value)
        entries = f"c({', '.join(map(_spelled, value.ravel().tolist()))})"
        return (
            f"matrix({entries}, nrow = {len(value)}, byrow = TRUE)" if value.ndim > 1 else entries
        )
    value = value.item() if isinstance(value, np.generic | np.ndarray) else value
    if isinstance(value, bool | None):
        return {True: "TRUE", False: "FALSE", None: "NULL"}[value]
    if isinstance(value, int):
        return f"{value}L" if abs(value) < 2**31 else str(value)
    if isinstance(value, float):
        return json.dumps(value).replace("Infinity", "Inf").removesuffix(".0")
    return json.dumps(str(value), ensure_ascii=False)
