"""The docs' samples run, and what they say of the code is true."""

import ast
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from theoremcheck.cli.arguments import parser
from theoremcheck.kinds import table

ROOT = Path(__file__).parents[2]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def text(page):
    return PAGES[page].read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text(page), re.DOTALL | re.MULTILINE)


def follow(page, write, shell):
    """Save the page's files, run its commands, and find what it quotes in their output."""
    if blocks(page, "r") and not shutil.which("Rscript"):
        pytest.skip("R is not installed")
    for code in blocks(page, "(?:python|toml|r)"):
        write(re.match(r"# (\w+\.\w+)\n", code)[1], code)
    commands, printed = "".join(blocks(page, "sh")).splitlines(), ""
    assert commands
    for command in commands:
        status, output = shell(command)
        assert status == int(command.partition("# exits ")[2] or 0), output
        printed += output
    for line in "".join(blocks(page, "text")).splitlines():
        pattern = ".*".join(re.escape(part.strip()) for part in line.split("..."))
        assert re.search(pattern, printed), f"{line}\nis not in\n{printed}"


# test_installed.py follows the tutorial, from a wheel.
RUNNABLE = [page for page in PAGES if blocks(page, "(?:python|sh)") and page != "tutorial.md"]


@pytest.mark.parametrize("page", RUNNABLE)
def test_samples_run(page, write, shell):
    follow(page, write, shell)


def test_adding_a_kind_quotes_the_example_and_the_commands_that_test_it():
    page, example = "adding-a-kind.md", ROOT / "examples/new_kind"
    for language, name in [("py", "blend_kind.py"), ("ini", "pyproject.toml")]:
        source = (example / name).read_text("utf-8").splitlines()
        quoted = "".join(blocks(page, language)).splitlines()
        assert quoted
        assert [line for line in quoted if line.strip() != "..." and line not in source] == []
    tested = (ROOT / "tests/usage/test_new_kind.py").read_text("utf-8")
    for command in re.findall(r"^theoremcheck .*", "".join(blocks(page, "console")), re.MULTILINE):
        assert f'"{command}"' in tested


def test_every_option_of_verify_is_documented(capsys):
    with pytest.raises(SystemExit):
        parser().parse_args(["verify", "--help"])
    usage = capsys.readouterr().out.partition("\n\n")[0]
    assert set(re.findall(r"--[\w-]+", usage)) <= set(re.findall(r"--[\w-]+", text("options.md")))


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for link, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text(page)):
        path = PAGES[page].parent / (link or page)
        assert path.exists(), link
        assert not anchor or anchor in anchors(path), f"{link}#{anchor}"


@pytest.mark.parametrize(
    ("script", "page"),
    [("index", "theorems.md"), ("kinds", "kinds.md"), ("reference", "reference.md")],
)
@pytest.mark.slow
def test_a_generated_page_is_current(script, page):
    command = [sys.executable, ROOT / f"docs/make_{script}.py"]
    remedy = f"Run: python docs/make_{script}.py > docs/{page}"
    assert subprocess.check_output(command, encoding="utf-8") == text(page), remedy


def test_the_readme_counts_the_theorems_as_the_index_does():
    totals = re.search(r"^Of the \d+ theorems.*", text("theorems.md"), re.MULTILINE)[0]
    assert totals in " ".join(text("README.md").split())


def test_the_engine_of_regression_names_no_kind():
    code = "".join(path.read_text("utf-8") for path in ROOT.glob("src/*/regression/*.py"))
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
