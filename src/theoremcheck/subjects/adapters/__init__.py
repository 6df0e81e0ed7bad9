"""Ready subjects for well-known routines. They hold conventions, and never an expected result."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from theoremcheck.subjects.classes import changed_parameters, parameters_of
from theoremcheck.subjects.foreign.r import RFunction

from . import of_guarantees, of_r, of_samplers, of_scipy, of_sklearn, of_statsmodels
from .parameters import Adapter, Parameters

# By top-level package and qualified name, so that any route to the routine finds it.
_ADAPTERS: dict[str, Mapping[str, Callable[[Any, Parameters], Adapter]]] = {
    "numpy": {"lstsq": of_scipy.lstsq, **of_samplers.OF_NUMPY},
    "torch": {"linalg_lstsq": partial(of_scipy.lstsq_on, "torch")},
    "jax": {"lstsq": partial(of_scipy.lstsq_on, "jax")},
    "R": of_r.ADAPTERS,
    "random": of_samplers.OF_PYTHON,
    "scipy": of_scipy.ADAPTERS | of_guarantees.OF_SCIPY,
    "sklearn": of_sklearn.ADAPTERS,
    "statsmodels": of_statsmodels.ADAPTERS | of_guarantees.OF_STATSMODELS,
}


def adapter_for(target: Any, asked: Mapping[str, Any]) -> Adapter | None:
    routine = target if hasattr(target, "__qualname__") else type(target)
    package = str(getattr(getattr(routine, "__objclass__", routine), "__module__", ""))
    package, name = package.split(".")[0], routine.__qualname__
    if isinstance(target, RFunction):
        routine, package, name = target, "R", target.name
    adapt = _ADAPTERS.get(package, {}).get(name)
    # An instance of a statsmodels model is already bound to its data.
    if adapt is None or (package == "statsmodels" and routine is not target):
        return None
    settings = asked.get("parameters", {})
    values = {**({} if routine is target else parameters_of(target)), **settings}
    given = Parameters(name, values, {*changed_parameters(target), *settings}, asked)
    adapter = adapt(target, given)
    unknown = (
        f"The adapter for {name} does not know the parameter {each}. It is passed "
        "on, and taken not to change the problem."
        for each in given.unknown
    )
    passed = {name: value for name, value in settings.items() if name not in given.taken}
    options = adapter.options | {
        "parameters": {**adapter.options.get("parameters", {}), **passed},
        "remarks": (*adapter.options.get("remarks", ()), *unknown),
    }
    return Adapter(adapter.kind, adapter.target, options)
