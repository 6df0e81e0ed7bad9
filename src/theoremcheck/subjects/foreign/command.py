"""Any program that answers each line of JSON with another, as docs/other-languages.md says."""

import json
import math
import re
import shlex
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from theoremcheck._base import DeclarationError
from theoremcheck.subjects.caller import Call, Caller, Reply, Warned, brief
from theoremcheck.subjects.spelling import Spelling
from theoremcheck.subjects.values import member_of

from .function import SEEDS, Foreign
from .process import Process

PROTOCOL = 1
_NOT_FINITE = {"NaN": math.nan, "Infinity": math.inf, "-Infinity": -math.inf, None: math.nan}


@dataclass(frozen=True)
class Command(Foreign):
    words: tuple[str, ...]

    @property
    def __name__(self) -> str:
        return shlex.join(self.words)

    def launch(self) -> Process:
        return Process(self.words)

    def answer(self, process: Process, call: Call, caller: Caller) -> Reply:
        lines, replies = list(_requests(call)), list[dict[str, Any]]()
        _require_silence(process)
        for line in process.replies("".join(lines).encode(), _line, caller.timeout, caller.beat):
            if line.strip():
                replies.append(_read(line, process))
            if len(replies) == len(lines):
                break
        _require_silence(process)
        texts = (each for reply in replies for each in _listed(reply.get("warnings")))
        warned = tuple(dict.fromkeys(map(warning, texts)))
        for place, reply in enumerate(replies):
            if reply.get("error"):
                return Reply(
                    place, "raised", f"raised an error: {brief(str(reply['error']))}", warned
                )
        values = [member_of(_decoded(reply["value"]), call.member) for reply in replies]
        return Reply(values if call.count else values[0], warnings=warned)

    def spelling(self, settings: Mapping[str, Any]) -> Spelling:
        return InTheShell(name=self.__name__, settings=settings)

    def in_python(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: self.in_python(each) for name, each in value.items()}
        if not isinstance(value, list):
            return value
        try:
            return np.array(value)
        except ValueError:
            return tuple(map(self.in_python, value))


def command(line: str) -> Any:
    """A program in any language, as a function to verify or to use in a study.

    The `line` is split into words, and never given to a shell. The program reads a request from
    each line of its input, and answers with a line of JSON.
    """
    try:
        program, *rest = shlex.split(line)
    except ValueError:
        raise DeclarationError(
            f"The command is {line!r}. Name a program, and close every quote."
        ) from None
    if not shutil.which(program):
        raise DeclarationError(
            f"Cannot run {program}. Check that it is executable, and write ./ before a program in "
            "this folder."
        )
    return Command((program, *rest))


class InTheShell(Spelling):
    in_python = False

    def script(
        self,
        values: Mapping[str, Any],
        notes: Sequence[str] = (),
        right: str = "",
        keywords: Mapping[str, Any] | None = None,
        seed: int | None = 0,
    ) -> str:
        call = Call([*values.values()], {**self.settings, **(keywords or {})}, seed)
        request = shlex.quote(next(_requests(call)).strip())
        said = [*notes, f"right {right}"] if right else notes
        return "\n".join([f"printf '%s\\n' {request} | {self.name}", *(f"# {k}" for k in said)])

    def sample(self, point: Mapping[str, Any], right: str) -> str:
        return self.script({"size": 20}, right=right, keywords=point)


def warning(text: Any) -> Warned:
    """Two that differ only by a number are the same."""
    return Warned("Warning", (re.sub(r"[-+.e]*\d[-+.e\d]*", "", str(text)),), brief(str(text)))


def _requests(call: Call) -> Iterator[str]:
    each = zip(*call.arguments, strict=True) if call.count else [call.arguments]
    keywords = _encoded(call.keywords)
    for place, arguments in enumerate(each):
        seed = None if call.seed is None else (call.seed + place) % SEEDS
        request = {"protocol": PROTOCOL, "args": _encoded(arguments), "kwargs": keywords}
        yield json.dumps(request | {"seed": seed}, separators=(",", ":")) + "\n"


def _encoded(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        is_plain = value.dtype.kind in "iuf" and np.isfinite(value).all()
        value = value.astype(int) if value.dtype == bool and value.ndim else value
        return value.tolist() if is_plain else _encoded(value.tolist())
    if hasattr(value, "columns") or isinstance(value, Mapping):
        return {str(name): _encoded(value[name]) for name in value}
    if hasattr(value, "to_numpy"):
        return _encoded(value.to_numpy())
    if isinstance(value, list | tuple):
        return [_encoded(each) for each in value]
    return json.dumps(value) if isinstance(value, float) and not math.isfinite(value) else value


def _decoded(value: Any) -> Any:
    if isinstance(value, list):
        return [each if type(each) is float else _decoded(each) for each in value]
    if isinstance(value, dict):
        return {name: _decoded(each) for name, each in value.items()}
    return _NOT_FINITE.get(value, value)


def _whole(text: str) -> float:
    """Many languages print a double with no point, if it is whole."""
    return float(text) if text == "-0" or len(text) > 18 else int(text)


def _read(line: bytes, process: Process) -> dict[str, Any]:
    try:
        reply = json.loads(line, parse_int=_whole)
    except (ValueError, RecursionError):
        reply = None
    if isinstance(reply, dict) and ("value" in reply or reply.get("error")):
        return reply
    raise process.broken(
        f'wrote {_quoted(line)}, in place of a line of JSON such as {{"value": 1.5}}. Anything '
        "else "
        "must go to stderr"
    )


def _require_silence(process: Process) -> None:
    if surplus := process.surplus:
        raise process.broken(
            f"wrote {_quoted(surplus)} after its answer. It must write one line for each request, "
            "and anything else must go to stderr"
        )


def _quoted(line: bytes) -> str:
    return f"“{brief(line[:120].decode(errors='replace'))}”"


def _line(received: bytearray) -> bytes | None:
    if (end := received.find(b"\n")) < 0:
        return None
    line = bytes(received[:end])
    del received[: end + 1]
    return line


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []
