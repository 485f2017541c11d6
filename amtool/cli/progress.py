"""A job's progress on stderr: its lines always, and its bars on a terminal."""

import sys
from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from amtool.util.files import STANDARD_STREAM
from amtool.util.progress import Item, Progress, ShowBar

if TYPE_CHECKING:
    import rich.progress

REFRESHES_A_SECOND = 4


class TerminalProgress(Progress):
    """Give the `output` that a job writes as it goes: on the screen, a bar would garble it."""

    def __init__(self, output: str | None = None) -> None:
        super().__init__()
        data_is_on_screen = output == STANDARD_STREAM and sys.stdout.isatty()
        self._draws_bars = sys.stderr.isatty() and not data_is_on_screen
        self._live: rich.progress.Progress | None = None

    def __call__(self, line: str) -> None:
        if self._live is None:
            click.echo(line, err=True)
        else:  # above the bar, and as it is: no markup, no colours, no wrapping
            self._live.console.out(line, highlight=False)

    def track(self, items: Iterable[Item], description: str) -> Iterator[Item]:
        if not self._draws_bars:
            yield from items
            return
        from rich.progress import MofNCompleteColumn, TimeElapsedColumn

        total = len(items) if isinstance(items, Sized) else None
        with self._drawing(MofNCompleteColumn(), TimeElapsedColumn()) as live:
            yield from live.track(items, total=total, description=description)

    @contextmanager
    def bar(self) -> Iterator[ShowBar]:
        if not self._draws_bars:
            with super().bar() as show:
                yield show
            return
        from rich.progress import TextColumn

        with self._drawing(TextColumn("{task.fields[figures]}")) as live:
            task = live.add_task("", total=None, figures="")
            yield lambda description, done, total, figures: live.update(
                task, description=description, completed=done, total=total, figures=figures
            )

    @contextmanager
    def _drawing(
        self, *columns: "rich.progress.ProgressColumn"
    ) -> Iterator["rich.progress.Progress"]:
        from rich import console, progress

        outer = self._live
        self._live = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            *columns,
            console=console.Console(stderr=True),
            transient=True,
            refresh_per_second=REFRESHES_A_SECOND,
            redirect_stdout=False,
        )
        try:
            with self._live:
                yield self._live
        finally:
            self._live = outer
