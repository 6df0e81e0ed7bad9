"""A claim that a test makes and nobody judges would pass for true, so the test is told of it."""

import inspect

from _theoremcheck_running import running

_ONLY_IN_BETWEEN = (
    "theoremcheck.claims",
    "theoremcheck.two_routes",
    "theoremcheck.testing.returned",
)


def expect_judgement_of(claim: object) -> None:
    """Unless theoremcheck or a theorem made it, who know what to do with one."""
    if (test := running()).node is None:
        return
    from .theorem import DECLARED

    frame, place = inspect.currentframe(), ""
    while frame and not (module := frame.f_globals.get("__name__", "")).startswith("_pytest"):
        if module.startswith("theoremcheck.") and not module.startswith(_ONLY_IN_BETWEEN):
            return
        if not module.startswith("theoremcheck.") and frame.f_code.co_filename != "<string>":
            if any(getattr(each.function, "__code__", None) is frame.f_code for each in DECLARED):
                return
            place = place or f"line {frame.f_lineno} of {frame.f_code.co_name}"
        frame = frame.f_back
    test.unjudged[id(claim)] = claim, place


def taken_up(claim: object) -> None:
    running().unjudged.pop(id(claim), None)
