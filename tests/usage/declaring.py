"""Pieces of the test files that these tests write and run."""

import textwrap

HEADER = """
import numpy as np
import pytest
from hypothesis import strategies as st
from theoremcheck import *

def u(rng, size):
    return rng.random(size)
"""


FACTORY = """
from theoremcheck import Exact, theorem

def make(id, value):
    return theorem(id)(lambda: Exact(value, equals=1))
"""


CHECKED = "def test_it(): assert_exact(1, equals=1)\n"


def failed(results):
    return [result["theorem"] for result in results if result["verdict"] == "fail"]


def declaration(id, value, name="claim", indent=""):
    text = f'@theorem("{id}")\ndef {name}():\n    return Exact({value}, equals=1)\n'
    return textwrap.indent(text, indent)


WAYS = {
    "plain": lambda id, value, name: declaration(id, value, name),
    "marked": lambda id, value, name: "@pytest.mark.slow\n" + declaration(id, value, name),
    "marked twice": lambda id, value, name: (
        "@pytest.mark.slow\n@pytest.mark.big(1)\n" + declaration(id, value, name)
    ),
    "factory": lambda id, value, name: (
        f"from factory import make\n{name} = make({id!r}, {value})\n"
    ),
    "nameless": lambda id, value, name: f"import factory\nfactory.make({id!r}, {value})\n",
    "in a dict": lambda id, value, name: (
        f"import factory\n{name} = {{1: [factory.make({id!r}, {value}), None]}}\n"
    ),
    "in a test class": lambda id, value, name: (
        f"class Test{name}:\n" + declaration(id, value, name, "    ")
    ),
    "in another class": lambda id, value, name: (
        f"class Holder{name}:\n" + declaration(id, value, name, "    ")
    ),
    "in a nested class": lambda id, value, name: (
        f"class Test{name}:\n    class TestInner:\n" + declaration(id, value, name, " " * 8)
    ),
    "wrapped": lambda id, value, name: "@(lambda f: None)\n" + declaration(id, value, name),
}
