"""`amtool show`: pictures of AM trees and graphs."""

import re
import shutil
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from amtool.cli import options
from amtool.cli.progress import TerminalProgress
from amtool.util import files

if TYPE_CHECKING:
    from amtool.display.figures import Picture

FIRST = 20  # sentences that are shown when none is chosen
_SUFFIXES = {
    ".txt": "text",
    ".dot": "dot",
    ".gv": "dot",
    ".html": "html",
    ".htm": "html",
    ".svg": "svg",
}
_RANGE = re.compile(r"\s*([0-9]{1,9})(?:(-)([0-9]{0,9}))?\s*")
_NO_END = sys.maxsize


def _ranges(ctx: click.Context, param: click.Parameter, values: Sequence[str]) -> list[range]:
    ranges = []
    for part in (part for value in values for part in value.split(",")):
        if match := _RANGE.fullmatch(part):
            first, dash, last = match.groups()
            ranges.append(
                range(int(first), int(last or first) + 1 if last or not dash else _NO_END)
            )
        if not match or not ranges[-1] or ranges[-1].start < 1:
            raise click.BadParameter(
                f"{part!r} is not a number from 1, or a range such as 5-8 or 5-"
            )
    return ranges


@click.command("show")
@click.argument("source", metavar="[INPUT]", type=options.FILE, default="-")
@click.argument("system", metavar="[SYSTEM]", type=options.FILE, required=False)
@click.option("--id", "ids", metavar="ID", multiple=True, help="Show the sentence with this id.")
@click.option(
    "-n",
    "--number",
    "numbers",
    metavar="N",
    multiple=True,
    callback=_ranges,
    help=f"Show these sentences, counted from 1: 3, 3,5-8 or 1- for all.  [default: 1-{FIRST}]",
)
@click.option("--only-different", is_flag=True, help="Pass over what the system got right.")
@click.option(
    "-m",
    "--model",
    metavar="MODEL",
    help="Parse with bundled-large, a model folder or a Hub id.  [default for text: bundled]",
)
@options.output
@click.option(
    "--to",
    "target",
    type=click.Choice(["text", "html", "svg", "dot"], case_sensitive=False),
    help="The kind of picture, where the suffix of -o does not tell.  [default: text]",
)
@options.graphbank
@options.input_format
@options.text
@options.text_field
@options.id_field
@options.confidence
@options.encoding
def command(source: str, output: str, target: str | None, **given: Any) -> None:
    """Draw the AM trees of INPUT with their supertags, and the graphs that they build.

    INPUT holds AM trees, or graphs, which are decomposed, or plain text, which is parsed. Given a
    SYSTEM file too, or graphs and -m, it draws gold against system and marks the differences.

    \b
    Examples:
      echo "The shy cat wants to eat." | amtool show
      amtool show notes.md --confidence -o notes.html
      amtool show dev.mrp.gz -n 3,5-8 -o trees.html
      amtool show dev.mrp.gz parsed.amconll --only-different -o errors.html
    """
    target = target or _target(output)

    from amtool.jobs.show import show

    limit = None if given["ids"] or given["numbers"] else FIRST
    progress = TerminalProgress()
    pictures, sentences, failure = show(source, **given, limit=limit, progress=progress)
    _write(pictures, output, target, files.input_name(source))
    if failure:
        raise failure
    if not pictures:
        progress("the system's graphs are all the same as the gold ones")
    elif len(pictures) == limit and sentences > FIRST:
        hint = "choose others with -n or --id, or all with -n 1-"
        progress(f"showed {limit} of {sentences:,} sentences; {hint}")


def _target(output: str) -> str:
    suffix = files.suffix(output)
    if suffix and suffix not in _SUFFIXES:
        raise click.UsageError("end -o in .html, .svg, .dot or .txt, or name the kind with --to")
    return _SUFFIXES.get(suffix, "text")


def _write(pictures: Sequence["Picture"], output: str, target: str, name: str) -> None:
    from amtool.display import dot, svg, terminal_pictures
    from amtool.display.tables import legible

    with files.open_output(output) as stream:
        if target == "text":
            width = shutil.get_terminal_size().columns if stream.isatty() else _NO_END
            terminal_pictures.show_pictures(pictures, stream, width)
        elif target == "html":
            print(svg.to_html(pictures, legible(name)), file=stream)
        else:
            print((svg.to_svg if target == "svg" else dot.to_dot)(pictures), file=stream)
