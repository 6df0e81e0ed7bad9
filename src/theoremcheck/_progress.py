"""A progress bar that appears only once the work has proved slow."""

import sys
import time
from typing import Any, Self

_QUIET_SECONDS, _SECONDS_A_LINE = 2.0, 10.0


class Progress:
    """On a terminal or in a notebook it moves, and in a log it takes a line every few seconds."""

    def __init__(
        self, unit: str, total: int = 0, shown: bool | None = None, patience: float = _QUIET_SECONDS
    ) -> None:
        self._unit, self._total, self._done = unit, total, 0
        self._quiet = {None: patience, True: 0.0, False: float("inf")}[shown]
        self._start = time.perf_counter()
        self._bar: Any = None

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._start

    def advance(self, count: int, total: int = 0) -> None:
        self._done, self._total = self._done + count, total or self._total
        if self._bar is not None:
            self._bar.total = self._total
            self._bar.update(count)
        elif self.seconds < self._quiet:
            return
        elif sys.stderr.isatty() or "ipykernel" in sys.modules:
            from tqdm import tqdm

            self._bar = tqdm(
                initial=self._done, total=self._total, unit=f" {self._unit}", leave=False
            )
        else:
            done = f"{self._done:,} of {self._total:,} {self._unit}"
            print(f"{done} after {self.seconds:.0f} s.", file=sys.stderr, flush=True)
            self._quiet = self.seconds + _SECONDS_A_LINE

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()
