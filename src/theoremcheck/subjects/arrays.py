"""A function on the arrays of torch or JAX, as one on NumPy's."""

import contextlib
import importlib
import inspect
import random
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from theoremcheck._base import DeclarationError

from .caller import Call
from .in_process import seeded_parameters
from .spelling import Spelling, spelling_of

_IN_FLOAT32 = 1e-3


@dataclass(frozen=True)
class Library:
    """`array` and `generator` are code about one value, which a smallest case prints as it is run.

    Within `precision(module, single)`, what the function makes has the precision of its input.
    """

    array: str
    generator: str
    precision: Callable[[Any, bool], contextlib.AbstractContextManager[Any]]
    in_double: str
    remark: str


@contextlib.contextmanager
def _in_torch(torch: Any, single: bool) -> Iterator[None]:
    before = torch.get_default_dtype()
    torch.set_default_dtype(torch.float32 if single else torch.float64)
    # Python's generator is seeded for each call that may be random.
    torch.default_generator.manual_seed(random.getrandbits(32))
    try:
        yield
    finally:
        torch.set_default_dtype(before)


@contextlib.contextmanager
def _in_jax(jax: Any, single: bool) -> Iterator[None]:
    with jax.enable_x64(not single), jax.default_device(jax.devices("cpu")[0]):
        yield


LIBRARIES = {
    "torch": Library(
        "torch.from_numpy({})",
        "torch.Generator().manual_seed({})",
        _in_torch,
        "torch.set_default_dtype(torch.float64)",
        "torch makes float32 tensors unless told otherwise. Here float64 is its default, so that "
        "a wrong formula can be told from rounding.",
    ),
    "jax": Library(
        "jax.numpy.asarray({})",
        "jax.random.key({})",
        _in_jax,
        'jax.config.update("jax_enable_x64", True)',
        "JAX computes in float32 unless told otherwise, and then keeps 7 digits at most. Here it "
        "has jax_enable_x64, so that a wrong formula can be told from rounding.",
    ),
}


class OnArrays:
    """Its generator may be named `generator` or `key`, and is ours to fill as `rng`."""

    def __init__(self, function: Callable[..., Any], library: str) -> None:
        if library not in LIBRARIES:
            raise DeclarationError(f"arrays is {library!r}. Choose torch or jax, or leave it out.")
        try:
            importlib.import_module(library)
        except ImportError:
            raise DeclarationError(f"There is no {library}. Run: pip install {library}") from None
        if not callable(function) or hasattr(function, "spelling") or hasattr(function, "fit"):
            raise DeclarationError("arrays applies to a function in Python. Leave it out.")
        self._function, self._name, self._rng = function, library, "rng"
        # Whether it was written for float32, and so is always given that.
        self.single = False
        self.__name__ = getattr(function, "__name__", type(function).__name__)
        with contextlib.suppress(TypeError, ValueError):  # Compiled code may have no signature.
            own = inspect.signature(function).parameters
            self._rng = next((name for name in ("rng", "generator", "key") if name in own), "rng")
            renamed = [it.replace(name="rng") if k == self._rng else it for k, it in own.items()]
            self.__signature__ = inspect.Signature(renamed)

    @property
    def remark(self) -> str:
        return LIBRARIES[self._name].remark

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        single = self.single or any(getattr(it, "dtype", None) == np.float32 for it in arguments)
        with LIBRARIES[self._name].precision(importlib.import_module(self._name), single):
            named = {self._rng if k == "rng" else k: self._in(it) for k, it in keywords.items()}
            return _out(self._function(*map(self._in, arguments), **named))

    def spelling(self, settings: Mapping[str, Any]) -> Spelling:
        library, plain = LIBRARIES[self._name], spelling_of(self._function, settings)
        seeded = [self._rng if name == "rng" else name for name in seeded_parameters(self)]
        lines = [
            f"import {self._name}",
            *([] if self.single else [library.in_double]),
            plain.imports,
        ]
        return replace(
            plain,
            imports=plain.imports and "\n".join(lines),
            array=library.array.format("{}.astype(np.float32)" if self.single else "{}"),
            generator=library.generator,
            seeded=[name for name in seeded if name not in settings],
        )

    def _in(self, value: Any) -> Any:
        library = LIBRARIES[self._name]
        if isinstance(value, np.random.Generator):
            code, value = library.generator, int(value.integers(2**31))
        elif isinstance(value, np.ndarray):
            value = value if value.dtype.kind == "f" else value.astype(float)
            code, value = library.array, value.astype(np.float32) if self.single else value
        else:
            return value
        return eval(
            code.format("it"), {self._name: importlib.import_module(self._name), "it": value}
        )


def in_its_own_precision(verifiable: Any, plainest: Call) -> None:
    """A function that fails in float64, or answers it in float32, is held to float32."""
    caller = verifiable.subject.caller
    function, reply = getattr(caller.function, "func", None), caller.call(plainest)
    parts = reply.value if isinstance(reply.value, tuple | list) else [reply.value]
    rounds = any(getattr(each, "dtype", None) == np.float32 for each in parts)
    if not (isinstance(function, OnArrays) and (reply.trouble or rounds)) or function.single:
        return
    function.single = True
    if caller.call(plainest).trouble:
        function.single = False
        return
    remark = "It computes in float32, so it is given float32, and keeps 7 digits at most."
    remarks = tuple(remark if each == function.remark else each for each in verifiable.remarks)
    allowed = {"rtol": verifiable.rtol or _IN_FLOAT32} if hasattr(verifiable, "rtol") else {}
    vars(verifiable).update(remarks=remarks, **allowed)
    verifiable.subject.spelling = function.spelling(verifiable.parameters)


def _out(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return tuple(map(_out, value)) if isinstance(value, tuple) else list(map(_out, value))
    if isinstance(value, dict):
        return {name: _out(each) for name, each in value.items()}
    return value.detach().numpy() if hasattr(value, "detach") else value
