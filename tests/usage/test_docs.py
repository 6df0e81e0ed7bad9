"""The docs' samples run, and what they say of the code is true."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

from theoremcheck.kinds import table

ROOT = Path(__file__).parents[2]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def text(page):
    return PAGES[page].read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text(page), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "(?:python|sh)")])
def test_samples_run(page, write, shell):
    for code in blocks(page, "python"):
        write(re.match(r"# (\w+\.py)\n", code)[1], code)
    commands = "".join(blocks(page, "sh")).splitlines()
    assert commands
    for command in commands:
        status, output = shell(command)
        assert status == int(command.partition("# exits ")[2] or 0), output


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\(([^)#]+)", text(page)):
        assert (PAGES[page].parent / link).exists(), link


@pytest.mark.parametrize(("script", "page"), [("index", "theorems.md"), ("kinds", "kinds.md")])
def test_a_generated_page_is_current(script, page):
    command = [sys.executable, ROOT / f"docs/make_{script}.py"]
    assert subprocess.check_output(command, encoding="utf-8") == text(page)


def test_conformance_names_no_kind():
    code = "".join(path.read_text("utf-8") for path in ROOT.glob("src/*/conformance/*.py"))
    names = {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}
    assert not names & {table.kind_named(name).__name__ for name in table.names()}


def imported_packages(folder):
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("theoremcheck"):
                yield from node.module.split(".")[1:2] or [alias.name for alias in node.names]


def test_a_layer_imports_only_those_above_it():
    layers = re.findall(r"^\| `(\w+)` \|", text("architecture.md"), re.MULTILINE)
    folders = {path.parent.name: path.parent for path in ROOT.glob("src/*/*/__init__.py")}
    folders["estimators"] = ROOT / "estimators"
    assert set(folders) == set(layers)
    for place, layer in enumerate(layers):
        assert set(imported_packages(folders[layer])) <= {
            "_base",
            "_parallel",
            "_progress",
            "_threads",
            *layers[: place + 1],
        }, layer


def test_the_catalogue_uses_public_names_alone():
    import theoremcheck

    assert set(imported_packages(ROOT / "theorems")) <= {"typing", *theoremcheck.__all__}
