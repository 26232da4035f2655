"""The line on standard error that shows how a long call is getting on."""

import sys
import time

QUIET_SECONDS = 1.0  # A call that ends sooner shows nothing.
LOG_SECONDS = 5.0  # Between lines, where they cannot be redrawn.


class ProgressLine:
    """With `shown` of None, only a terminal or a notebook shows it."""

    def __init__(self, shown: bool | None) -> None:
        self._redraws = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
        self._shown = bool(sys.stderr) and (self._redraws if shown is None else shown)
        self._due = time.monotonic() + QUIET_SECONDS
        self._width = 0

    def show(self, phase: str, done: int, unit: str, fraction: float | None, detail: str) -> None:
        if not self._shown or time.monotonic() < self._due:
            return
        share = "" if fraction is None else f"{fraction:.0%} "
        text = f"{phase}: {share}{done:,} {unit}" + (f", {detail}" if detail else "")
        if self._redraws:
            print(f"\r{text:{self._width}}", end="", file=sys.stderr, flush=True)
            self._width = len(text)
        else:
            print(text, file=sys.stderr, flush=True)
            self._due = time.monotonic() + LOG_SECONDS

    def clear(self) -> None:
        if self._width:
            print(f"\r{'':{self._width}}\r", end="", file=sys.stderr, flush=True)
