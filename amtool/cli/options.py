"""Options that mean the same in every command, and the progress bar that commands share."""

import functools
import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import click

from amtool import formats
from amtool.errors import AmtoolError, plural
from amtool.files import STANDARD_STREAM, suffix
from amtool.labels import READY_MAPS, LabelMap, read_label_map

T = TypeVar("T")
Skip = Callable[[AmtoolError], None] | None

# Whether an input exists is left to its reader: a missing file is bad input, not bad usage.
FILE = click.Path(allow_dash=True, readable=False)


def _check_encoding(ctx: click.Context, param: click.Parameter, name: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except LookupError:
        raise click.BadParameter(f"{name!r} is no text encoding; try latin-1 or utf-16") from None
    return name


def _read_maps(
    ctx: click.Context, param: click.Parameter, names: tuple[str, ...]
) -> tuple[LabelMap, ...]:
    return tuple(map(read_label_map, names))


def _list_skipped(ctx: click.Context, param: click.Parameter, wanted: bool) -> Skip:
    """What names each malformed sentence on stderr. Their number follows at the end."""
    skipped: set[str] = set()

    def skip(error: AmtoolError) -> None:
        if (message := f"{error.location}: skipped: {error.problem}") not in skipped:
            skipped.add(message)
            click.echo(message, err=True)

    @ctx.call_on_close
    def sum_up() -> None:
        if count := len(skipped):
            click.echo(f"skipped {plural(count, 'malformed sentence')}", err=True)

    return skip if wanted else None


graphbank = click.option(
    "-g",
    "--graphbank",
    metavar="NAME",
    type=str.lower,
    help="The graphbank, where the file's content or name does not tell.",
)
input_format = click.option(
    "--from",
    "input_format",
    type=click.Choice(formats.READABLE, case_sensitive=False),
    help="The input's format, where its suffix does not tell.",
)
output_format = click.option(
    "--to",
    "output_format",
    type=click.Choice(formats.WRITABLE, case_sensitive=False),
    help="The output's format, where its suffix does not tell.",
)
encoding = click.option(
    "--encoding",
    metavar="NAME",
    default="utf-8",
    show_default=True,
    callback=_check_encoding,
    help="The input's encoding. Output is always UTF-8.",
)
text = click.option(
    "--text",
    metavar="FILE",
    type=FILE,
    help="The text that native EDS lacks: lines of ID, a tab and TEXT, or a sentence a line.",
)
skip_invalid = click.option(
    "--skip-invalid",
    "skip",
    is_flag=True,
    callback=_list_skipped,
    help="Pass over malformed sentences, and list them.",
)
components = click.option(
    "--components",
    metavar="1|2|3",
    type=click.IntRange(1, 3),
    help="TUT: keep each label's function (1), its category too (2), or all of it (3).",
)
label_map = click.option(
    "--label-map",
    "label_maps",
    metavar="FILE",
    multiple=True,
    callback=_read_maps,
    help=f"Coarsen the edge labels, by a TOML file or one of: {', '.join(READY_MAPS)}.",
)
as_json = click.option(
    "--json", "as_json", is_flag=True, help="Write JSON, with scores as fractions of 1."
)
allow_missing = click.option(
    "--allow-missing", is_flag=True, help="Score absent or malformed graphs as empty."
)
no_punct = click.option(
    "--no-punct", is_flag=True, help="Trees, DM, PAS, PSD: leave punctuation out."
)
no_tops = click.option("--no-tops", is_flag=True, help="DM, PAS, PSD: leave the tops out.")
device = click.option(
    "--device", default="auto", show_default=True, help="cpu, cuda, cuda:N or mps."
)
jobs = click.option(
    "-j",
    "--jobs",
    metavar="N",
    type=click.IntRange(min=1),
    default=1,
    show_default=True,
    help="How many cores to use. The output is the same.",
)


def output(command: Callable[..., T]) -> Callable[..., T]:
    """Add -o, and refuse an output that is also one of the command's other files."""

    @functools.wraps(command)
    def guarded(*args: Any, **kwargs: Any) -> T:
        check_not_an_input(click.get_current_context(), "output", "-o")
        return command(*args, **kwargs)

    return click.option(
        "-o",
        "--output",
        metavar="FILE",
        type=FILE,
        default=STANDARD_STREAM,
        help="Where to write. The default is stdout.",
    )(guarded)


def parses_format(output: str, requested: str | None) -> str | None:
    """The format for trees or graphs. Corpora are published as `.txt` too, so that names none."""
    named = formats.output_format(output, requested)
    if not requested:
        _refuse_report_suffix(output)
    return None if named == "text" and not requested else named


def check_suffix(output: str, written: str) -> None:
    """Refuse an output whose suffix promises another format than the one that is `written`."""
    _refuse_report_suffix(output)
    if (named := formats.output_format(output, None)) not in (None, "text", written):
        raise click.UsageError(f"this command writes {written}, not {named}; end -o in .{written}")


def _refuse_report_suffix(output: str) -> None:
    if (ending := suffix(output)) in (".json", ".html"):
        raise click.UsageError(f"no corpus format ends in {ending}; mrp and jsonl hold JSON lines")


def check_not_an_input(ctx: click.Context, name: str, flag: str) -> None:
    """Refuse to write the file of the parameter `name` if it is also another parameter's."""
    if (target := ctx.params[name]) == STANDARD_STREAM or not _replaceable(Path(target)):
        return
    for param in ctx.command.params:
        is_file = isinstance(param, click.Argument) or isinstance(param.type, click.Path)
        if is_file and param.name != name:
            value = ctx.params.get(param.name or "")
            for path in filter(None, value if isinstance(value, tuple) else (value,)):
                if _is_stdin(target) if path == STANDARD_STREAM else _same(Path(path), target):
                    which = "stdin" if path == STANDARD_STREAM else path
                    raise click.UsageError(f"{flag} would replace {which}; write to another file")


def _replaceable(path: Path) -> bool:
    return path.is_file() or not path.exists()


def _same(path: Path, other: str) -> bool:
    """Whether two paths are one file, or will be once it is written."""
    if path.exists() and Path(other).exists():
        return path.samefile(other)
    return os.path.realpath(path) == os.path.realpath(other)


def _is_stdin(path: str) -> bool:
    try:
        return os.path.samestat(os.fstat(sys.stdin.fileno()), Path(path).stat())
    except (OSError, ValueError):  # no such file yet, or stdin is no file
        return False


def progress(
    items: Iterable[T], description: str, total: int | None = None, *, streaming: bool = True
) -> Iterator[T]:
    """Pass the items on, and count them on stderr if that is a terminal.

    A command is `streaming` if it writes its output meanwhile.
    """
    if not sys.stderr.isatty() or (streaming and _data_is_on_screen()):
        yield from items
        return
    from rich import console, progress

    with progress.Progress(
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        yield from bar.track(items, total=total, description=description)


def _data_is_on_screen() -> bool:
    """Whether the command is writing its data to the terminal, where a bar would garble it."""
    ctx = click.get_current_context(silent=True)
    return bool(ctx and ctx.params.get("output") == STANDARD_STREAM and sys.stdout.isatty())
