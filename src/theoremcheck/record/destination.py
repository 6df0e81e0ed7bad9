"""Where a report goes: a record, PATH.json, and perhaps its page, PATH.html.

This is light to import, so that a run can claim its report before anything else can go wrong.
"""

import json
import os
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

_IMPRINT = b'<p class="imprint">theoremcheck '
OLD_PAGE = "This report is old: a later run began, and did not replace it."


class RecordError(ValueError):
    """A file is not a record that this release can open, or cannot be written."""


def replace_file(path: Path, content: bytes) -> None:
    """Write so that a reader sees the old file or the new one, and never half of either."""
    path = Path(os.path.realpath(path))
    with _draft_beside(path) as draft:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


@contextmanager
def _draft_beside(path: Path) -> Iterator[Path]:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".theoremcheck-{uuid.uuid4().hex}.tmp")
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RecordError(f"Cannot write {path}: {error.strerror}. Choose another path.") from None


def _is_record(content: bytes) -> bool:
    try:
        found = json.loads(content)
    except (ValueError, RecursionError):
        return False
    return isinstance(found, dict) and {"format", "results", "theorems"} <= found.keys()


def _is_page(content: bytes) -> bool:
    return content.startswith(b"<!doctype html>") and _IMPRINT in content


_IS_OURS: dict[str, Callable[[bytes], bool]] = {".json": _is_record, ".html": _is_page}


def _files(path: Path) -> list[Path]:
    if path.suffix not in _IS_OURS:
        raise RecordError(f"The report is {path}. End it in .html or .json.")
    return list(dict.fromkeys([path.with_suffix(".json"), path]))


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""


def require_ours(path: Path) -> None:
    """Refuse a report that cannot be written, or that would replace somebody else's file."""
    for file in _files(path):
        with writing(file):
            if file.parent.is_symlink() and not file.parent.exists():
                raise RecordError(f"{file.parent} is a link to nothing. Choose another path.")
            with _draft_beside(Path(os.path.realpath(file))) as draft:
                draft.touch()
            content = _content(file)
        if content and not _IS_OURS[file.suffix](content):
            raise RecordError(
                f"The report would replace {file}, which theoremcheck did not write. Choose "
                "another name, or move that file."
            )


def require_apart(path: Path, baseline: Path) -> None:
    """Otherwise a run that regressed would become the baseline, and the next one would pass."""
    if _files(path)[0].resolve() == baseline.with_suffix(".json").resolve():
        raise RecordError(f"The report would replace its baseline, {baseline}. Rename the report.")


def supersede(path: Path) -> None:
    """Mark the report as old, if there is one. Its results stay."""
    record, page = _files(path)[0], path.with_suffix(".html")
    notice = f'<body>\n<p class="notice">{OLD_PAGE}</p>'.encode()
    with writing(path):
        if _is_record(content := _content(record)):
            marked = json.loads(content) | {"superseded": True}
            text = json.dumps(marked, ensure_ascii=False, separators=(",", ":"))
            replace_file(record, text.encode())
        if page.is_file() and _is_page(content := _content(page)) and notice not in content:
            replace_file(page, content.replace(b"<body>", notice, 1))


def reserve(path: Path) -> None:
    """Before a run, so that however it ends, no earlier report passes for its own."""
    require_ours(path)
    supersede(path)


def old_report_notice(path: Path, name: object) -> str:
    """For a run that wrote nothing."""
    if os.path.isfile(path.with_suffix(".json")):  # noqa: PTH113  It never raises.
        return f"{name} is from an earlier run, and is now marked as old."
    return f"{name} was not written."
