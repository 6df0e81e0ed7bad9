"""From what a user names to a subject."""

import copy
from dataclasses import fields
from typing import Any

import numpy as np

from theoremcheck._base import DeclarationError, Fit
from theoremcheck.kinds import table
from theoremcheck.regression.inputs import Maker
from theoremcheck.regression.kind import Kind
from theoremcheck.subjects.adapters import adapter_for
from theoremcheck.subjects.adapters.parameters import Adapter
from theoremcheck.subjects.domain import listed
from theoremcheck.subjects.estimator_classes import is_estimator
from theoremcheck.subjects.spelling import Spelling, keywords, spelling_of
from theoremcheck.subjects.subject import name_of


def as_subject(target: Any, kind: type[Kind] | None = None, **options: Any) -> Kind:
    """The target under its ready adapter if it has one, else as `kind`. Options overrule both."""
    if isinstance(target, Kind):
        return _as_declared(target, kind, options)
    if hasattr(target, "named_steps"):
        return _of_pipeline(target, kind, options)
    name, routine, asked = name_of(target, options.get("parameters", {})), target, options
    if adapter := adapter_for(target, {**options, "kind": kind and kind.__name__}):
        kind, options = _adapted(name, adapter, kind, options)
        target = adapter.target
    if kind is None:
        raise DeclarationError(
            f"{name} has no ready adapter, so say what it computes: --as "
            f"{', '.join(table.names())}; or in Python, wrap it as in MinNorm(f)."
        )
    known = [each.name for each in fields(kind) if each.init]
    if unknown := [option for option in options if option not in known]:
        raise DeclarationError(f"--{unknown[0]} does not apply to {kind.title}. Leave it out.")
    subject = kind(target, **{"name": name, **options})
    if adapter:
        _require_usable(subject)
    if target is not routine:
        subject._set(spelling=_through_its_adapter(subject, routine, asked))
    return subject


def as_function(routine: Any, kind: type[Kind] | None = None, **options: Any) -> Fit:
    """A routine that has a ready adapter, as the plain function that `verify` calls."""
    return as_subject(routine, kind, **options).as_shipped


def _of_pipeline(pipeline: Any, kind: type[Kind] | None, options: dict[str, Any]) -> Kind:
    """Its last step is the subject, on the data that the steps before it hand on."""
    *before, last = (step for _, step in pipeline.steps if step not in (None, "passthrough"))
    for step in (each for each in before if not type(each).__name__.endswith("Scaler")):
        raise DeclarationError(
            f"The pipeline has the step {name_of(step, {})}, and only scalers may come before the "
            "estimator. Transform the table yourself, and verify the last step on that."
        )
    steps = ", ".join(name_of(step, {}) for step in (*before, last))
    subject = as_subject(last, kind, **{"name": f"Pipeline({steps})", **options})

    def scaled(X: Any, y: Any) -> Any:
        for step in before:
            X = copy.deepcopy(step).fit_transform(X, y)
        return np.asarray(X)

    subject._set(scalers=scaled if before else None)
    return subject


def _through_its_adapter(subject: Kind, routine: Any, asked: dict[str, Any]) -> Spelling:
    chosen: dict[str, Any] = {
        name: asked[name] for name in ("flavour", "parameters") if name in asked
    }
    plain = spelling_of(routine, chosen)
    words = ", ".join([plain.name, f"kinds.{type(subject).__name__}", *keywords(chosen)])
    lines = [
        plain.imports,
        "from theoremcheck import as_function, kinds",
        f"fit = as_function({words})",
    ]
    return Spelling("\n".join(lines) * bool(plain.imports))


def _as_declared(subject: Kind, kind: type[Kind] | None, options: dict[str, Any]) -> Kind:
    if options.keys() - {"domain"} or kind not in (None, type(subject)):
        raise DeclarationError(f"{subject.name} already has its kind and options. Give no more.")
    return subject.within(options["domain"]) if options else subject


def _adapted(
    name: str, adapter: Adapter, kind: type[Kind] | None, options: dict[str, Any]
) -> tuple[type[Kind], dict[str, Any]]:
    own = table.kind_named(adapter.kind)
    if kind and not issubclass(own, kind):
        raise DeclarationError(
            f"{name} has a ready adapter, as {own.title}. Leave out --as, or wrap it in a "
            "function of your own."
        )
    takes = {"intercept": is_estimator(adapter.target), **adapter.options}
    for switch in ("intercept", "weights", "sparse", "offset"):
        if options.get(switch) and not takes.get(switch):
            raise DeclarationError(f"{name} does not take --{switch}. Leave it out.")
    merged = {
        "parameters": adapter.options["parameters"],
        "domain": [*listed(adapter.options.get("domain", ())), *listed(options.get("domain", ()))],
    }
    return kind or own, adapter.options | options | merged


def _require_usable(subject: Kind) -> None:
    """A well-known routine that cannot make the plainest fit was set up wrongly."""
    for problem in Maker(subject, np.random.default_rng(0)).plainest():
        if (outcome := subject.ask(problem)).trouble == "raised":
            raise DeclarationError(f"{subject.name} {outcome.message}. Check its parameters.")
