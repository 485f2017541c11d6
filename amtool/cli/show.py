"""`amtool show`: pictures of AM trees and graphs."""

import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

import click

from amtool import files
from amtool.cli import options, streams
from amtool.errors import AmtoolError, Location
from amtool.graph import Sentence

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
@options.encoding
def command(
    source: str,
    system: str | None,
    ids: tuple[str, ...],
    numbers: list[range],
    only_different: bool,
    model: str | None,
    output: str,
    target: str | None,
    graphbank: str | None,
    input_format: str | None,
    text: str | None,
    encoding: str,
) -> None:
    """Draw the AM trees of INPUT with their supertags, and the graphs that they build.

    INPUT holds AM trees, or graphs, which are decomposed, or plain text, which is parsed. Given a
    SYSTEM file too, or graphs and -m, it draws gold against system and marks the differences.

    \b
    Examples:
      echo "The shy cat wants to eat." | amtool show
      amtool show dev.mrp.gz -n 3,5-8 -o trees.html
      amtool show dev.mrp.gz parsed.amconll --only-different -o errors.html
    """
    target = target or _target(output)
    if system and model:
        raise click.UsageError("give either a SYSTEM file or -m, not both")
    if [source, system, text].count(files.STANDARD_STREAM) > 1:
        raise click.UsageError("only one of the files can be stdin")

    from amtool.display import gallery

    corpus = list(
        streams.read(
            source,
            format=input_format,
            default="text",
            encoding=encoding,
            graphbank=graphbank,
            text=text,
        )
    )
    is_text = not any(
        sentence.graph is not None or sentence.tree is not None for sentence in corpus
    )
    if system and is_text:
        raise AmtoolError(
            "the file holds no graphs", corpus[0].location, "give the gold file first"
        )
    if only_different and (is_text or not (system or model)):
        raise click.UsageError("--only-different needs gold graphs, and a SYSTEM file or -m")
    name = files.input_name(source)
    chosen = _chosen(corpus, ids, numbers, name)
    limit = None if ids or numbers else FIRST
    if is_text:
        parsed = _parsed((corpus[at] for at in chosen[:limit]), model, graphbank)
        pictures = gallery.of_parses(chosen, parsed)
    elif system or model:
        answers = (
            _answers(corpus, chosen, system, encoding, graphbank)
            if system
            else _parsed((corpus[at] for at in chosen), model, graphbank or corpus[0].graphbank)
        )
        pictures = gallery.of_comparison(corpus, chosen, answers, only_different=only_different)
    else:
        pictures = gallery.of_corpus(corpus, chosen)
    shown = list(islice(pictures, limit))
    _write(shown, output, target, name)
    if not shown:
        click.echo("the system's graphs are all the same as the gold ones", err=True)
    elif len(shown) == limit and len(corpus) > FIRST:
        hint = "choose others with -n or --id, or all with -n 1-"
        click.echo(f"showed {limit} of {len(corpus):,} sentences; {hint}", err=True)


def _target(output: str) -> str:
    suffix = files.suffix(output)
    if suffix and suffix not in _SUFFIXES:
        raise click.UsageError("end -o in .html, .svg, .dot or .txt, or name the kind with --to")
    return _SUFFIXES.get(suffix, "text")


def _chosen(
    corpus: Sequence[Sentence], ids: Sequence[str], numbers: Sequence[range], name: str
) -> list[int]:
    """The positions of the sentences that were asked for, in the order of the file."""
    present = {sentence.id for sentence in corpus}
    for wanted in ids:
        if wanted not in present:
            first = corpus[0].id
            remedy = f"its first id is {first!r}" if first else "it has no ids, so choose with -n"
            raise AmtoolError(f"no sentence has the id {wanted!r}", Location(name), remedy)
    for wanted_range in numbers:
        if wanted_range.start > len(corpus):
            problem = f"there is no sentence {wanted_range.start:,}"
            raise AmtoolError(problem, Location(name), f"the last is number {len(corpus):,}")
    return [
        at
        for at, sentence in enumerate(corpus)
        if not (ids or numbers) or sentence.id in ids or any(at + 1 in each for each in numbers)
    ]


def _parsed(
    sentences: Iterable[Sentence], model: str | None, task: str | None
) -> Iterator[Sentence]:
    from amtool.parser import Parser

    return Parser.load(model, task=task).parse(sentences)


def _answers(
    gold: Sequence[Sentence], chosen: Sequence[int], path: str, encoding: str, graphbank: str | None
) -> list[Sentence]:
    """The system's answer to each chosen sentence. One that it lacks is drawn as empty."""
    from amtool.cli.comparison import common_graphbank
    from amtool.scoring.pairing import pair

    found = list(streams.read(path, encoding=encoding, graphbank=graphbank))
    if all(sentence.graph is None and sentence.tree is None for sentence in found):
        raise AmtoolError("the file holds no graphs", found[0].location, "give a parser's output")
    common_graphbank([*gold, *found])
    answers = pair(gold, found, allow_missing=True)
    return [answers[at] for at in chosen]


def _write(pictures: Sequence["Picture"], output: str, target: str, name: str) -> None:
    from amtool.display import dot, outlines, svg
    from amtool.display.tables import legible

    with files.open_output(output) as stream:
        if target == "text":
            width = shutil.get_terminal_size().columns if stream.isatty() else _NO_END
            outlines.show_pictures(pictures, stream, width)
        elif target == "html":
            print(svg.to_html(pictures, legible(name)), file=stream)
        else:
            print((svg.to_svg if target == "svg" else dot.to_dot)(pictures), file=stream)
