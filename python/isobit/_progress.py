"""How far a run is: a line on a terminal, or a bar in a notebook."""

import html
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from . import _core

Progress = Callable[[float], object] | bool | None
_SECONDS_BETWEEN = 0.25


def _notebook() -> Any:
    """IPython's display module, if a notebook's kernel runs this process."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return sys.modules["IPython"].display if hasattr(shell, "kernel") else None


class _Display:
    def __init__(self) -> None:
        self._began = self._last_shown = time.monotonic()
        self._notebook = _notebook()
        self._bar: Any = None

    def show(self, share: float) -> None:
        now = time.monotonic()
        if now < self._last_shown + _SECONDS_BETWEEN:
            return
        self._last_shown = now
        text = _core.progress_text(share, now - self._began)
        if self._notebook is None:
            print(f"\r\033[K{text}", end="", file=sys.stderr, flush=True)
            return
        bar = self._notebook.HTML(f'<progress value="{share:.3f}"></progress> {html.escape(text)}')
        if self._bar is None:
            self._bar = self._notebook.display(bar, display_id=True)
        else:
            self._bar.update(bar)

    def clear(self) -> None:
        if self._bar is not None:
            self._bar.update(self._notebook.HTML(""))
        elif self._last_shown > self._began:
            print("\r\033[K", end="", file=sys.stderr, flush=True)


@contextmanager
def showing(progress: Progress) -> Iterator[Callable[[float], object]]:
    """Always a Python function, as calling one is what lets Ctrl-C through."""
    if callable(progress):
        yield lambda share: progress(share)
    elif progress or (progress is None and (_notebook() or (sys.stderr and sys.stderr.isatty()))):
        display = _Display()
        try:
            yield display.show
        finally:
            display.clear()
    else:
        yield lambda _: None
