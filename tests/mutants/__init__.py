"""Plausible mistakes that the theorems must catch. One file a chapter, each with `MUTANTS`."""

import importlib
import inspect
import pkgutil
import sys
import types
from collections.abc import Callable
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class WrongEstimator:
    """Takes the place of the estimator that the theorem is about."""

    name: str
    fit: Callable

    def applied_to(self, theorem):
        assert theorem.about is not None, f"{theorem.id} is about no estimator"
        return replace(theorem, about=self.fit)


@dataclass(frozen=True)
class WrongFormula:
    """Rewrites `old` in the theorem's own source or, if it is not there, elsewhere in its file."""

    name: str
    old: str
    new: str

    def applied_to(self, theorem):
        module = sys.modules[theorem.function.__module__]
        source, own = inspect.getsource(module), inspect.getsource(theorem.function)
        part = own if self.old in own else source
        assert part.count(self.old) == 1, f"{self.old!r} must occur once for {theorem.id}"
        mutated = types.ModuleType(module.__name__)
        mutated.__package__ = module.__package__
        exec(source.replace(part, part.replace(self.old, self.new)), vars(mutated))
        return getattr(mutated, theorem.function.__name__)


def _chapters():
    names = [module.name for module in pkgutil.iter_modules(__path__) if module.name[0] != "_"]
    return [importlib.import_module(f"{__name__}.{name}") for name in names]


def all_mutants():
    groups = [item for chapter in _chapters() for item in chapter.MUTANTS.items()]
    return [(id, mutant) for id, group in groups for mutant in group]


def tied_to_their_scenarios():
    """By id, why a theorem's other arguments suit only the models of its own scenarios."""
    return {id: why for each in _chapters() for id, why in getattr(each, "TIED", {}).items()}
