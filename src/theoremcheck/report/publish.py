"""Writing a record, and its page."""

from pathlib import Path

from theoremcheck.record.files import encode, replace_file
from theoremcheck.record.schema import Record


def publish(record: Record, path: Path) -> None:
    """The record comes first, so that trouble with the page cannot lose the results."""
    replace_file(path.with_suffix(".json"), encode(record))
