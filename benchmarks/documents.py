"""Measure the way from documents to graphs: finding sentences, the cost of confidence, and scaling.

    python -m benchmarks.documents data/ud-gum/dev.conllu.gz

The treebank gives paragraphs with their sentences, and the text for the timed runs.
"""

import os
import subprocess
import sys
import textwrap
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click

import amtool
from amtool.util.files import read_lines

WIDTH, REPEATS = 70, 7


@click.command(help=__doc__)
@click.argument("treebank", type=click.Path(path_type=Path))
@click.option("--megabytes", default=2.0, show_default=True, help="Of the smaller document, or 0.")
def main(treebank: Path, megabytes: float) -> None:
    paragraphs = _paragraphs(treebank)
    sentences = [sentence for paragraph in paragraphs for sentence in paragraph]
    unwrapped = "\n\n".join(map(" ".join, paragraphs))
    wrapped = "\n\n".join(textwrap.fill(" ".join(own), WIDTH) for own in paragraphs) + "\n\n"
    with TemporaryDirectory() as name:
        file = Path(name, "document.txt")
        for style, text in (("unwrapped", unwrapped), ("wrapped", wrapped)):
            file.write_text(text, "utf-8")
            whole, traced = _found(file, sentences)
            click.echo(f"{style}: {whole:.2%} of sentences whole; {traced:.2%} of offsets right")
        for bank in ("eds", "dm", "amr"):
            click.echo(f"confidence, {bank}: {_cost_of_confidence(sentences, bank):.2f}× the time")
        if megabytes:
            small, large = (_run(file, wrapped, size) for size in (megabytes, 10 * megabytes))
            time_ratio, memory_ratio = (b / a for a, b in zip(small, large, strict=True))
            click.echo(
                f"ten times the text: {time_ratio:.1f}× the time, {memory_ratio:.2f}× the memory"
            )


def _paragraphs(treebank: Path) -> list[list[str]]:
    paragraphs: list[list[str]] = [[]]
    for line in read_lines(treebank):
        if line.text.startswith(("# newpar", "# newdoc")) and paragraphs[-1]:
            paragraphs.append([])
        elif line.text.startswith("# text = "):
            paragraphs[-1].append(line.text.removeprefix("# text = "))
    return paragraphs


def _found(file: Path, gold: Sequence[str]) -> tuple[float, float]:
    """The share of gold sentences that are found whole, and of offsets that give the text back."""
    text, found = file.read_text("utf-8"), list(amtool.read(file, format="prose"))
    whole = _extents(gold) & _extents([each.text or "" for each in found])
    places = ((each.document, each.text) for each in found)
    right = sum(text[at.start : at.end].replace("\n", " ") == own for at, own in places if at)
    return len(whole) / len(gold), right / len(found)


def _extents(sentences: Sequence[str]) -> set[tuple[int, int]]:
    """Where each sentence starts and ends, counting all characters but white space."""
    extents, start = set(), 0
    for sentence in sentences:
        end = start + len("".join(sentence.split()))
        extents.add((start, end))
        start = end
    return extents


def _cost_of_confidence(sentences: Sequence[str], bank: str) -> float:
    """The median ratio of CPU times. The two parsers take turns, after a run that warms them."""
    parsers = [amtool.load(graphbank=bank, confidence=flag) for flag in (False, True)]

    def seconds(parser: amtool.Parser) -> float:
        start = time.process_time()
        list(parser.parse_many(sentences[:1000]))
        return time.process_time() - start

    runs = [list(map(seconds, parsers)) for _ in range(REPEATS + 1)]
    return median(rated / plain for plain, rated in runs[1:])


def _run(file: Path, text: str, megabytes: float) -> tuple[float, float]:
    """The CPU time and the peak memory of `amtool parse` on the text, repeated to that size."""
    size = int(megabytes * 1e6)
    file.write_text((text * (size // len(text) + 1))[:size], "utf-8")
    command = [sys.executable, "-m", "amtool", "parse", str(file), "--from=prose", "--to=mrp"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise click.ClickException("amtool parse failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss


if __name__ == "__main__":
    main()
