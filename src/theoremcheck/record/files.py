"""Reading and writing records."""

from pathlib import Path

import msgspec

from .destination import RecordError
from .migration import brought_up_to_date
from .schema import FORMAT, Record, Result


class _Header(msgspec.Struct):
    format: int


def encode(record: Record | Result) -> bytes:
    return msgspec.json.encode(record, enc_hook=lambda number: number.item())


def decode(data: bytes | str, name: str = "The record") -> Record:
    try:
        version = msgspec.json.decode(data, type=_Header).format
        if version > FORMAT:
            raise RecordError(
                f"{name} has format {version}, which is newer than this release reads ({FORMAT}). "
                "Upgrade theoremcheck."
            )
        if version < 1:
            raise msgspec.ValidationError(f"there is no format {version}")
        return brought_up_to_date(msgspec.json.decode(data, type=Record))
    except msgspec.ValidationError as error:
        raise RecordError(
            f"{name} is not a theoremcheck record ({error}). Pass the .json file that a run writes."
        ) from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise RecordError(
            f"{name} is truncated or is not JSON ({error}). Pass the .json file that a run writes "
            "beside its page, or run the checks again."
        ) from None


def read(path: Path) -> Record:
    try:
        return decode(path.read_bytes(), str(path))
    except OSError as error:
        raise RecordError(f"Cannot read {path}: {error.strerror}. Check the path.") from None


def require_recordable(result: Result) -> None:
    """One result that cannot be read back would cost the whole record."""
    try:
        msgspec.json.decode(encode(result), type=Result)
    except (msgspec.ValidationError, UnicodeError, AttributeError) as error:
        raise RecordError(
            f"Its result cannot be recorded ({error}). Keep its numbers finite."
        ) from None
