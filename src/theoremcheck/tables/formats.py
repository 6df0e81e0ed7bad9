"""Tables that are not text. Each is read by one call to a library, which is an optional extra."""

import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from theoremcheck._base import DeclarationError


def _rds(path: Path) -> Any:
    import rdata

    return rdata.read_rds(path)


# By suffix: the package that it needs, and its reader. A workbook gives its sheets by name.
READERS: dict[str, tuple[str, Callable[[Path], Any]]] = {
    ".xlsx": (
        "openpyxl",
        lambda path: pd.read_excel(path, None, header=None, dtype=object, na_filter=False),
    ),
    ".dta": ("pandas", pd.read_stata),
    ".rds": ("rdata", _rds),
    ".parquet": ("pyarrow", pd.read_parquet),
}


def read_format(path: Path) -> Any:
    package, reader = READERS[path.suffix.lower()]
    path.stat()
    try:
        with warnings.catch_warnings(action="ignore"):
            return reader(path)
    except ImportError:
        raise DeclarationError(f"Reading it needs {package}. Run: pip install {package}") from None
    except Exception as error:
        raise DeclarationError(
            f"It cannot be read as a {path.suffix} file ({error}). Save it again, or as CSV."
        ) from None
