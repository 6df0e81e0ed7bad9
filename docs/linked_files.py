"""An MkDocs hook. Each file or folder that the manual links to outside docs/ becomes a page."""

import re
from pathlib import Path

from mkdocs.structure.files import File, InclusionLevel

ROOT = Path(__file__).parents[1]
OUTSIDE = re.compile(r"\]\(\.\./([^)]+?)/?\)")
LANGUAGES = {".py": "py", ".c": "c", ".toml": "toml", ".sh": "sh", ".md": "md", ".yml": "yaml"}


def page_of(path: str) -> str:
    return path if path.endswith(".md") else f"{path.replace('/', '-')}.md"


def listing(path: Path) -> str:
    if path.suffix == ".md":
        return path.read_text("utf-8").replace("](docs/", "](")
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    return f"# {path.relative_to(ROOT).as_posix()}\n" + "".join(
        f"\n## {each.name}\n" * path.is_dir()
        + f"\n````{LANGUAGES[each.suffix]}\n{each.read_text('utf-8')}````\n"
        for each in files
        if each.suffix in LANGUAGES
    )


def on_files(files, config):
    pages = files.documentation_pages()
    for path in {each for page in pages for each in OUTSIDE.findall(page.content_string)}:
        content, listed = listing(ROOT / path), InclusionLevel.NOT_IN_NAV
        files.append(File.generated(config, page_of(path), content=content, inclusion=listed))
    return files


def on_page_markdown(markdown, **_):
    return OUTSIDE.sub(lambda link: f"]({page_of(link[1])})", markdown)
