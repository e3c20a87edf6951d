"""The progress bar of long work."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from time import monotonic

from rich.console import Console
from rich.markup import escape
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn

Show = Callable[[int], None]
_NOTEBOOK_INTERVAL_SECONDS = 1.0


def progress_bar(title: str, total: int | None = None) -> AbstractContextManager[Show]:
    """Give a function that takes the amount done so far, shown in a terminal or a notebook."""
    console = Console(stderr=True)
    return _counter(title, total) if console.is_jupyter else _bar(console, title, total)


@contextmanager
def _bar(console: Console, title: str, total: int | None) -> Iterator[Show]:
    description, bar, *_ = Progress.get_default_columns()
    with Progress(
        description,
        bar,
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    ) as progress:
        task = progress.add_task(escape(title), total=total)
        yield lambda done: progress.update(task, completed=done)


@contextmanager
def _counter(title: str, total: int | None) -> Iterator[Show]:
    """Rewrite one line of text, because a bar in a notebook would need widgets."""
    shown_at, line = monotonic(), ""

    def show(done: int) -> None:
        nonlocal shown_at, line
        if monotonic() - shown_at >= _NOTEBOOK_INTERVAL_SECONDS:
            shown_at, line = monotonic(), f"{title}: {done:,}" + (f" of {total:,}" if total else "")
            print(f"\r{line}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if line:
            print(f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)
