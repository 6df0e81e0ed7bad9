"""What a method returns, as numbers: for each estimand, a dict by column."""

import math
import re
import reprlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from theoremcheck._base import DeclarationError

ALLOWED: dict[str, Callable[[float], bool]] = {
    "estimate": math.isfinite,
    "se": lambda se: 0 <= se < math.inf,
    "low": lambda low: low < math.inf,
    "high": lambda high: high > -math.inf,
    "p": lambda p: 0 <= p <= 1,
    "df": lambda df: df > 0,
}
FIELDS = tuple(ALLOWED)
OUR_COLUMNS = {"rep", "method", "estimand", "truth", "error", "warning"}
# An output of such a name would be kept, and silently not used.
_LIKE_OURS = {
    "se": r"b?se|s(td|tandard)?[_. ]?err(or)?",
    "p": r"p[_ -]?val(ue)?s?",
    "low": r"((ci|conf)[_.]?)?(lo|low|lower|lwr)([_.]ci)?|lcl",
    "high": r"((ci|conf)[_.]?)?(hi|high|upper|upr)([_.]ci)?|ucl",
}
_FORMS = (
    'Return an estimate, a tuple (estimate, se), {"p": p} for a test, or a dict with estimate and '
    "any of se, low and high, p, df and numbers of your own"
)
_FOR_TWO = (
    'For two estimands, pass truth={"b1": ..., "b2": ...}, and return a dict by those names, or a '
    "fitted statsmodels result"
)


class _Unreadable(Exception):
    """The message says what to do."""


class Absent(DeclarationError):
    """A fitted model has no coefficient of some name, as when a level of a factor was not drawn."""


def read(method: str, returned: Any, estimands: Sequence[str]) -> list[dict[str, float]]:
    try:
        return _of_each(returned, estimands) if estimands else [_of_one(returned)]
    except _Unreadable as advice:
        if _is_fitted(returned) and estimands:
            raise Absent(f"The method {method} returned a fitted model. {advice}.") from None
        with np.printoptions(legacy="1.25"):
            shown = "a fitted model" if _is_fitted(returned) else reprlib.repr(returned)
        raise DeclarationError(f"The method {method} returned {shown}. {advice}.") from None


def from_abroad(returned: Any, estimands: Sequence[str] = ()) -> Any:
    """Other languages have no tuple, so there a vector of two is one, unless it has our names."""
    if isinstance(returned, dict):
        return {name: from_abroad(each) for name, each in returned.items()}
    is_a_pair = np.shape(returned) == (2,) if hasattr(returned, "shape") else False
    names = getattr(returned, "index", ()) if is_a_pair else ()
    return tuple(returned) if is_a_pair and not {*ALLOWED, *estimands} & {*names} else returned


def fault_of(given: Mapping[str, float]) -> str:
    """Why this is a failed fit, if it is one."""
    for part, value in given.items():
        if part in ALLOWED and not ALLOWED[part](value):
            return f"returned NaN, or a value out of range, as its {part}"
    return "returned a reversed interval" if given.get("low", 0) > given.get("high", 0) else ""


def _of_each(returned: Any, estimands: Sequence[str]) -> list[dict[str, float]]:
    if _is_fitted(returned):
        return _of_a_model(returned, estimands)
    if returned is None or (isinstance(returned, float) and math.isnan(returned)):
        return [{"estimate": math.nan} for _ in estimands]
    if not hasattr(returned, "keys"):
        raise _Unreadable(f"Return a dict with the estimands {', '.join(estimands)}")
    given = dict(returned)
    _require_all(estimands, given)
    found = [_of_one(given.pop(name), name) for name in estimands]
    for name, value in given.items():
        if name in ALLOWED or np.ndim(np.array(value, object)) or isinstance(value, Mapping):
            raise _Unreadable(f"{name!r} is no estimand. Give it a truth, or leave it out")
    shared = _numbers(given)
    return [shared | each for each in found] if shared else found


def _require_all(estimands: Sequence[str], names: Any) -> None:
    if missing := [name for name in estimands if name not in names]:
        raise _Unreadable(
            f"The estimand {' and '.join(missing)} is missing: it has "
            f"{', '.join(map(str, names))}. "
            "Use the names that truth has, and return NaN for an estimate that cannot be made"
        )


def _of_one(returned: Any, estimand: str = "") -> dict[str, float]:
    if isinstance(returned, float):
        return {"estimate": returned}
    if type(returned) in (tuple, list):
        return _of_a_pair(returned)
    if _is_fitted(returned):
        if not estimand:
            raise _Unreadable('Name the coefficients of interest, as in truth={"x": 1.0}')
        return _of_a_model(returned, [estimand])[0]
    if hasattr(returned, "pvalue") and not hasattr(returned, "estimate"):
        return {"p": _number(returned.pvalue)}
    if not (hasattr(returned, "keys") or hasattr(returned, "_asdict")):
        return {"estimate": _number(returned)}
    given = returned._asdict() if hasattr(returned, "_asdict") else dict(returned)
    if "p.value" in given:  # One of R's tests.
        return {"p": _number(given["p.value"])}
    for ours, likes in _LIKE_OURS.items():
        for name in (k for k in given if ours not in given and re.fullmatch(likes, str(k).lower())):
            raise _Unreadable(
                f"If {name} is its {ours}, name it {ours}. If not, give it another name"
            )
    if "estimate" not in given and given.keys() & ALLOWED.keys() != {"p"}:
        raise _Unreadable(_FORMS if estimand else f"{_FORMS}. {_FOR_TWO}")
    if ("low" in given) != ("high" in given):
        raise _Unreadable("Give both low and high, or neither")
    return _numbers(given)


def _of_a_pair(returned: Any) -> dict[str, float]:
    if len(returned) != 2:
        raise _Unreadable(f"{_FORMS}. {_FOR_TWO}")
    estimate, se = _number(returned[0]), _number(returned[1])
    if se < 0:
        raise _Unreadable(
            f"A pair is (estimate, se), and no standard error is negative. {_FOR_TWO}"
        )
    return {"estimate": estimate, "se": se}


def _is_fitted(returned: Any) -> bool:
    return not hasattr(returned, "keys") and hasattr(returned, "params")


def _of_a_model(result: Any, estimands: Sequence[str]) -> list[dict[str, float]]:
    """With its degrees of freedom, its intervals follow at any level."""
    names = getattr(result.params, "index", None)
    if names is None:
        owners = (result, getattr(result, "model", None))
        names = next(filter(None, (getattr(each, "exog_names", None) for each in owners)), [])
    # A mixed model's further parameters are on another scale than its summary shows.
    names = list(names)[: len(getattr(result, "fe_params", result.params))]
    _require_all(estimands, names)
    members = {"estimate": "params", "se": "bse", "p": "pvalues"}
    columns = {
        k: np.asarray(getattr(result, it)).tolist()
        for k, it in members.items()
        if hasattr(result, it)
    }
    df = getattr(result, "df_resid_inference", None) or getattr(result, "df_resid", None)
    freedom = {"df": float(df)} if getattr(result, "use_t", False) and df else {}
    places = (names.index(name) for name in estimands)
    return [{part: values[k] for part, values in columns.items()} | freedom for k in places]


def _numbers(given: Mapping[Any, Any]) -> dict[str, float]:
    for name in (each for each in given if each in OUR_COLUMNS or not isinstance(each, str)):
        raise _Unreadable(f"The table of estimates cannot have your column {name!r}. Rename it")
    return {name: _number(value) for name, value in given.items()}


def _number(value: Any) -> float:
    if isinstance(value, float):
        return value
    if value is None or np.ma.is_masked(value):
        return math.nan
    try:
        if not isinstance(value, str | complex):
            return float(np.asarray(value).item())
    except (TypeError, ValueError):
        pass
    raise _Unreadable(f"{reprlib.repr(value)} is not one number. {_FORMS}")
