"""Tables and figures replace only what theoremcheck wrote, and nobody has changed since.

A table has no room for a mark of ours. So a hidden file beside it holds its digest.
"""

import hashlib
import json
from pathlib import Path

from .destination import RecordError, replace_file, writing

FORMAT = 1


def _receipt_for(path: Path) -> Path:
    return path.with_name(f".{path.name[:200]}.theoremcheck")


def _receipt(content: bytes) -> bytes:
    # Version control may change the ends of lines.
    digest = hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()
    return json.dumps({"format": FORMAT, "sha256": digest}).encode()


def _content(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""


def require_untouched(path: Path, new: bytes = b"") -> None:
    with writing(path):
        old = _content(path)
        if old not in (b"", new) and _receipt(old) != _content(_receipt_for(path)):
            raise RecordError(
                f"{path} would be replaced, but it has been edited, or this release of "
                "theoremcheck did not write it. Choose another name, or remove that file."
            )


def write_table(path: Path, table: str | bytes) -> None:
    require_untouched(path, content := table if isinstance(table, bytes) else table.encode())
    with writing(path):
        replace_file(path, content)
        replace_file(_receipt_for(path), _receipt(content))


def write_figure(path: Path, content: bytes) -> None:
    """A file that names Matplotlib as its maker can be drawn again, and a paper cannot."""
    with writing(path):
        old = _content(path)
        if old and (b"matplotlib" not in old.lower() or b"TeX" in old or b"inkscape" in old):
            raise RecordError(
                f"{path} would be replaced, but it is not a figure as theoremcheck draws them. "
                "Choose another name, or remove that file."
            )
        replace_file(path, content)
