"""Writing a record, and its page."""

from pathlib import Path

from theoremcheck.record.comparison import Comparison
from theoremcheck.record.destination import replace_file, require_ours, writing
from theoremcheck.record.files import encode
from theoremcheck.record.schema import Record


def publish(record: Record, path: Path, comparison: Comparison | None = None) -> None:
    """The record comes first, so that trouble with the page cannot lose the results."""
    require_ours(path)
    with writing(path):
        replace_file(path.with_suffix(".json"), encode(record))
        if path.suffix == ".html":
            from .page import comparison_page, report_page

            page = comparison_page(comparison) if comparison else report_page(record)
            replace_file(path, page.encode())
