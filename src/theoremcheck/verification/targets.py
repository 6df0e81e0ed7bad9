"""From what a user names to a subject."""

from dataclasses import fields
from typing import Any

from theoremcheck._base import DeclarationError, Fit
from theoremcheck.checks.effort import Effort
from theoremcheck.checks.verifiable import Scope, Verifiable, is_verifiable
from theoremcheck.kinds import table
from theoremcheck.subjects.adapters import adapter_for
from theoremcheck.subjects.adapters.parameters import Adapter
from theoremcheck.subjects.arrays import in_its_own_precision
from theoremcheck.subjects.caller import Call
from theoremcheck.subjects.classes import is_estimator
from theoremcheck.subjects.domain import listed
from theoremcheck.subjects.options import nearest
from theoremcheck.subjects.spelling import Spelling, keywords, spelling_of
from theoremcheck.subjects.subject import name_of


def as_subject(target: Any, kind: Any = None, **options: Any) -> Verifiable:
    """The target under its ready adapter if it has one, else as `kind`. Options overrule both."""
    verifiable = _as_given(target, kind, options)
    for call in _plainest(verifiable) if getattr(verifiable, "arrays", "") else ():
        in_its_own_precision(verifiable, call)
    return verifiable


def _plainest(verifiable: Verifiable) -> list[Call]:
    return verifiable.plan(Scope(Effort(quick=True))).plainest[:1]


def _as_given(target: Any, kind: Any, options: dict[str, Any]) -> Verifiable:
    if is_verifiable(target):
        return _as_declared(target, kind, options)
    if hasattr(target, "named_steps"):
        return _of_pipeline(target, kind, options)
    name, routine, asked = name_of(target, options.get("parameters", {})), target, options
    if adapter := adapter_for(target, {**options, "kind": kind and kind.__name__}):
        kind, options = _adapted(name, adapter, kind, options)
        target = adapter.target
    if kind is None:
        raise DeclarationError(
            f"Say what {name} computes, with --as and one of: {', '.join(table.names())}. In "
            'Python, wrap it in its kind, as in Ridge(f, loss="sum"). If no kind fits, '
            "AgreesWith(f, reference) compares it with code that you trust, and Minimises(f, "
            "objective) checks that it finds a minimum."
        )
    known = [each.name for each in fields(kind) if each.init]
    if unknown := [option for option in options if option not in known]:
        hint = nearest(unknown[0], known[1:]) or f" Its options are {', '.join(known[1:])}."
        raise DeclarationError(
            f"--{unknown[0]} does not apply to {kind.title}. Leave it out.{hint}"
        )
    verifiable = kind(target, **{"name": name, **options})
    if adapter and not options.get("scalers"):
        _require_usable(verifiable)
    if target is not routine and verifiable.subject.spelling.in_python:
        verifiable.subject.spelling = _through_its_adapter(kind, routine, asked)
    return verifiable


def as_function(routine: Any, kind: Any = None, **options: Any) -> Fit:
    """A routine that has a ready adapter, as the plain function that `verify` calls."""
    caller: Any = as_subject(routine, kind, **options).subject.caller
    return caller.function


def _of_pipeline(pipeline: Any, kind: Any, options: dict[str, Any]) -> Verifiable:
    """Its last step is the subject, on the data that the steps before it hand on."""
    *before, last = (step for _, step in pipeline.steps if step not in (None, "passthrough"))
    for step in (each for each in before if not type(each).__name__.endswith("Scaler")):
        raise DeclarationError(
            f"The pipeline has the step {name_of(step, {})}, and only scalers may come before the "
            "estimator. Transform the table yourself, and verify the last step on that."
        )
    steps = ", ".join(name_of(step, {}) for step in (*before, last))
    return as_subject(last, kind, **{"name": f"Pipeline({steps})", **options}, scalers=before)


def _through_its_adapter(kind: type, routine: Any, asked: dict[str, Any]) -> Spelling:
    chosen: dict[str, Any] = {
        name: asked[name] for name in ("flavour", "parameters") if name in asked
    }
    plain = spelling_of(routine, chosen)
    words = ", ".join([plain.name, f"kinds.{kind.__name__}", *keywords(chosen)])
    lines = [
        plain.imports,
        "from theoremcheck import as_function, kinds",
        f"fit = as_function({words})",
    ]
    return Spelling("\n".join(lines) if plain.imports else "")


def _as_declared(declared: Any, kind: Any, options: dict[str, Any]) -> Verifiable:
    subject = declared.subject
    if options.keys() - {"domain"} or kind not in (None, type(declared)):
        raise DeclarationError(f"{subject.name} already has its kind and options. Give no more.")
    subject.narrow(options.get("domain", ()))
    return declared


def _adapted(
    name: str, adapter: Adapter, kind: Any, options: dict[str, Any]
) -> tuple[Any, dict[str, Any]]:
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


def _require_usable(verifiable: Verifiable) -> None:
    """A well-known routine that cannot make the plainest call was set up wrongly."""
    subject = verifiable.subject
    for call in _plainest(verifiable):
        if (reply := subject.caller.call(call)).trouble == "raised":
            raise DeclarationError(f"{subject.name} {reply.message}. Check its parameters.")
