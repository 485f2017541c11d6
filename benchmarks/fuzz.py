"""Feed mutations of the fixtures to each of amtool's parsers: `python -m benchmarks.fuzz`.

A parser may accept an input or raise AmtoolError with a line and a remedy. What it accepts is then
written in some format, which may refuse it, but must read whatever it has written. Anything else,
or an input that takes seconds, is a fault.
"""

import random
import re
import signal
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from typing import NoReturn

import click

from amtool import formats
from amtool.algebra import format_graph, parse_constant, parse_type
from amtool.errors import AmtoolError

ROOT = Path(__file__).parent.parent
FILES = ("amconll", "sdp", "tut", "conllu", "conll", "eds", "mrp", "jsonl", "penman")
PARSERS = ("type", "supertag", *FILES)
PATIENCE = 5  # seconds of CPU time for one input
_LONGEST = 1000  # characters in a seed
_PIECES = [
    *'()[]{}<>:;/"\\#|,.-+_~*=@ \t\n\r\xa0\u2028\ufeff019ax²٣🐈\u0301',
    *("", "\n\n", "::", "-of", "-1", "9" * 20, "1e999", "null", "true", "NaN", "[]", "{}", '""'),
    *("\\u0000", "\\ud800", "ART-ROOT", "--LEX--", "--EMPTY--", "$LEMMA$", "<root>", "_UNIFY_"),
]
_TYPES = ["(s, o2(s_UNIFY_o))", "(op1(s()), op2(s()), s())", "(o(s()_UNIFY_o2), o2(), s())"]
_SUPERTAGS = ['(v<root> / --LEX-- :ARG1 (x<s>) :mod-of (y / "a\\"b" :op1 x) :polarity -)\t(s)']


@dataclass
class Result:
    accepted: int = 0
    refused: int = 0
    faults: list[tuple[str, Exception]] = field(default_factory=list)


def fuzz(parser: str, count: int, seed: int = 0) -> Result:
    chance, result, seeds = random.Random(f"{parser} {seed}"), Result(), seeds_of(parser)
    with tempfile.TemporaryDirectory() as folder:
        checks: dict[str, Callable[[str], None]] = {"type": _type, "supertag": _supertag}
        check = checks.get(parser, partial(_file, parser, Path(folder), chance))
        for _ in range(count):
            text = chance.choice(seeds)
            for _ in range(chance.choice((1, 1, 2, 4))):
                text = mutated(text, chance.choice(seeds), chance)
            try:
                with _watched():
                    check(text)
                result.accepted += 1
            except AmtoolError:
                result.refused += 1
            except Exception as error:
                result.faults.append((text, error))
    return result


def mutated(text: str, other: str, chance: random.Random) -> str:
    """The text with one character, word or line replaced, or with its end cut off."""
    unit = chance.choice((r"(?s).", r"\w+|\W", r'"[^"\n]*"|[^\s,]+|[\s,]', r".*\n?"))
    parts, others = re.findall(unit, text) or [""], re.findall(unit, other)
    at = chance.randrange(len(parts))
    piece = chance.choice(chance.choice((_PIECES, _PIECES, parts, others)))
    roll = chance.random()
    if roll < 0.002 and len(piece) < 20:  # shows recursion, and time that is not linear
        parts[at] = piece * 20_000 + parts[at]
    elif roll < 0.03:
        del parts[at:]
    elif roll < 0.15:
        parts.insert(chance.randrange(len(parts)), parts.pop(at))
    else:
        parts[at] = chance.choice((piece, piece, piece + parts[at], ""))
    return "".join(parts)


@cache
def seeds_of(parser: str) -> Sequence[str]:
    """Single sentences of the fixtures, or the supertags and types in them."""
    if parser in ("type", "supertag"):
        rows = (line.split("\t") for text in seeds_of("amconll") for line in text.split("\n"))
        found = [f"{row[6]}\t{row[8]}" for row in rows if len(row) > 8 and row[8] != "_"]
        types = [pair.partition("\t")[2] for pair in found]
        return sorted({*types, *_TYPES} if parser == "type" else {*found, *_SUPERTAGS})
    format = formats.FORMATS[parser]
    texts: list[str] = []
    for path in sorted([*ROOT.glob("fixtures/*/*"), *ROOT.glob("tests/formats/samples/*")]):
        if path.suffix in format.suffixes:
            lines = path.read_text("utf-8").splitlines(keepends=True)
            starts = [(s.location and s.location.line) or 1 for s in formats.read(path)]
            header = "".join(lines[: starts[0] - 1])
            spans = pairwise([*starts, len(lines) + 1])
            texts += (header + "".join(lines[start - 1 : end - 1]) for start, end in spans)
    if format.encode and parser in ("eds", "penman", "jsonl"):
        texts += map(format.encode, formats.read(ROOT / "fixtures/eds/dev.mrp"))
    return [text for text in texts if len(text) <= _LONGEST]


def _type(text: str) -> None:
    found = parse_type(text)
    with _no_refusal():
        assert parse_type(str(found)) == found


def _supertag(text: str) -> None:
    graph, _, type = text.rpartition("\t")
    found, _ = parse_constant(graph, parse_type(type))
    with _no_refusal():
        assert len(parse_constant(format_graph(found), found.type)[0].edges) == len(found.edges)


def _file(format: str, folder: Path, chance: random.Random, text: str) -> None:
    path = folder / "input"
    path.write_bytes(text.encode())
    try:
        sentences = list(formats.read(path, format=format))
    except AmtoolError as error:
        assert error.location and error.location.line and error.remedy, error
        raise
    target = chance.choice(formats.WRITABLE)
    path.unlink()
    with suppress(AmtoolError):
        formats.write(sentences, path, format=target)
    if path.exists() and target in formats.READABLE and target != "tsv":  # edges out, texts in
        with _no_refusal():
            assert len(list(formats.read(path, format=target))) == len(sentences)


@contextmanager
def _no_refusal() -> Iterator[None]:
    try:
        yield
    except AmtoolError as error:
        raise AssertionError(f"amtool cannot read what it wrote: {error}") from error


@contextmanager
def _watched() -> Iterator[None]:
    def give_up(*_: object) -> NoReturn:
        raise RuntimeError(f"it took more than {PATIENCE} seconds")

    before = signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


@click.command(help=__doc__)
@click.argument("parsers", nargs=-1, type=click.Choice(PARSERS))
@click.option("--count", default=100_000, show_default=True, help="Inputs for each parser.")
@click.option("--seed", default=0, show_default=True)
def main(parsers: Sequence[str], count: int, seed: int) -> None:
    failed = False
    click.echo("| Parser | Accepted | Refused | Faults |\n|---|---|---|---|")
    for parser in parsers or PARSERS:
        result = fuzz(parser, count, seed)
        counts = (result.accepted, result.refused, len(result.faults))
        click.echo(f"| {parser} | {' | '.join(f'{number:,}' for number in counts)} |")
        for text, error in result.faults[:5]:
            click.echo(f"{error!r:.300} on {text!r:.1000}", err=True)
        failed = failed or bool(result.faults)
    sys.exit(failed)


if __name__ == "__main__":
    main()
