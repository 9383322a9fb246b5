"""Progress bars and warnings, and their switches."""

from __future__ import annotations

import inspect
import sys
import threading
import time
import warnings
from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")

BAR_DELAY = 2.0
"""Seconds of work before a progress bar appears."""

_REDRAW_INTERVAL = 0.2
"""Seconds between two updates of a bar, so that drawing costs a quick loop nothing."""

_enabled = {"prwaitbar": True, "prwarning": True}
_outermost: list[_Bar] = []
"""The bar of the outermost running loop, if there is one. Inner loops keep it up to date."""
_collected: ContextVar[list[str] | None] = ContextVar("collected", default=None)


class PRWarning(UserWarning):
    """The toolbox did something other than what was asked, to give a result that works."""


def prwaitbar(state: str | float | None = None) -> bool | None:
    """Switch progress bars on or off.

        prwaitbar("off")
        prwaitbar("on")
        is_on = prwaitbar()

    Work that passes two seconds shows one bar, on a terminal or in a notebook only.

    >>> prwaitbar()
    True

    See also: prwarning
    """
    return _switch("prwaitbar", state)


def prwarning(state: str | float | None = None) -> bool | None:
    """Switch the toolbox's warnings on or off.

        prwarning("off")    or    prwarning(0)
        prwarning("on")     or any level above 0
        is_on = prwarning()

    They are of class `PRWarning`, so Python's warning filters work too.

    >>> prwarning()
    True

    See also: prwaitbar
    """
    return _switch("prwarning", state)


def _switch(name: str, state: str | float | None) -> bool | None:
    """Set a switch, or without a state tell whether it is on."""
    if state is None:
        return _enabled[name]
    if isinstance(state, str):
        if state.lower() not in ("on", "off"):
            raise ValueError(f"Unknown {name} state {state!r}; choose from 'on', 'off'.")
        state = state.lower() == "on"
    _enabled[name] = bool(state)
    return None


def warn(message: str) -> None:
    """Issue a `PRWarning` that points at the first caller outside the toolbox."""
    if (collected := _collected.get()) is not None:
        collected.append(message)
    elif _enabled["prwarning"]:
        frame, level = inspect.currentframe(), 1
        while frame and frame.f_globals.get("__name__", "").startswith(
            ("prtoolbox.", "contextlib")
        ):
            frame, level = frame.f_back, level + 1
        warnings.warn(message, PRWarning, stacklevel=level)


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """Hold back the toolbox's warnings in a list, for the caller to pass on or drop."""
    messages: list[str] = []
    token = _collected.set(messages)
    try:
        yield messages
    finally:
        _collected.reset(token)


@contextmanager
def one_warning_each() -> Iterator[None]:
    """Give each distinct warning of this block once, at its end."""
    with collected_warnings() as messages:
        yield
    for message in dict.fromkeys(messages):
        warn(message)


def on_main_thread() -> bool:
    """Whether the caller is the thread that draws bars, gets Ctrl-C and may change the process."""
    return threading.current_thread() is threading.main_thread()


class _Bar:
    """The progress of one loop, drawn once the loop has taken long."""

    def __init__(self, title: str, total: int | None) -> None:
        self.title, self.total, self.done = title, total, 0
        self.due = time.monotonic() + BAR_DELAY
        self.drawn: Any = None

    def refresh(self) -> None:
        """Draw the bar, if that is due and a terminal or a notebook would show it."""
        if (now := time.monotonic()) < self.due or self.done == self.total:
            return
        self.due = now + _REDRAW_INTERVAL
        visible = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        if self.drawn is None and visible:
            from tqdm import tqdm

            self.drawn = tqdm(desc=self.title, total=self.total, initial=self.done, leave=False)
        if self.drawn is not None:
            self.drawn.n = self.done
            self.drawn.refresh()


def progress(items: Iterable[T], title: str, total: int | None = None) -> Iterator[T]:
    """The items, with a bar once they have taken long. Of nested loops the outermost shows it."""
    total = len(items) if isinstance(items, Sized) else total
    if not _enabled["prwaitbar"] or not on_main_thread():
        yield from items
        return
    own = _Bar(title, total)
    if not _outermost and total != 1:
        _outermost.append(own)
    try:
        for item in items:
            yield item
            own.done += 1
            for bar in _outermost:
                bar.refresh()
    finally:
        if own in _outermost:
            _outermost.clear()
        if own.drawn is not None:
            own.drawn.close()
