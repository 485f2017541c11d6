"""From a file to its sentences: the steps that are the same for every format."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path

from amtool.errors import AmtoolError, Location
from amtool.formats import foreign, jsonl, registry
from amtool.formats import text as plain_text
from amtool.formats.documents.fields import is_record
from amtool.formats.documents.wrapping import refusing_wrapped
from amtool.formats.format import Fault, Format, TextOptions
from amtool.formats.records import Record, look_ahead, records
from amtool.formats.selection import selected
from amtool.formats.text_file import TextFile
from amtool.graphs.declarations import ANY_GRAPHS, bank_name, declared
from amtool.graphs.graph import Graph, Sentence
from amtool.util import files
from amtool.util.files import Line
from amtool.util.limits import MAX_CHARACTERS, MAX_EDGES, MAX_LINES, MAX_NODES, check_limit
from amtool.util.progress import NO_PROGRESS

NOT_AMR = f"give -g {ANY_GRAPHS}, which takes any graphs, or -g amr if they are AMR all the same"
_WITH_FIELDS = ("csv", "tsv", "jsonl")


def read(
    path: str | Path,
    *,
    format: str | None = None,
    default: str | None = None,
    encoding: str = "utf-8",
    graphbank: str | None = None,
    text: str | Path | None = None,
    on_invalid: Callable[[AmtoolError], None] | None = None,
    skip: Callable[[AmtoolError], None] | None = None,
    options: TextOptions | None = None,
    select: str | None = None,
    only_for_text: bool = False,
    any_graphs: bool = False,
    report: Callable[[str], object] = NO_PROGRESS,
) -> Iterator[Sentence]:
    """Yield a file's sentences, one at a time, each with its graphbank and location.

    Args:
        path: The file, which may be gzipped, or `-` for standard input.
        format: The name of its format. By default, the suffix or the content tells.
        default: The format to assume if neither tells.
        encoding: The encoding of the file, and of `text`.
        graphbank: The name of a bank or a corpus. If an MRP file has graphs of that bank, it
            selects them. Otherwise it overrides what the file says.
        text: A file with the text of sentences that lack it: see `TextFile`.
        on_invalid: Takes the error of each malformed sentence, for which a placeholder is yielded.
        skip: Takes that error instead, and the sentence is left out.
        options: How to read documents.
        select: A bank to select as `graphbank` does, but which overrides nothing.
        only_for_text: Whether the graphs are of no use, so that any bank's lines will do.
        any_graphs: Whether PENMAN that names no bank and is plainly not AMR is read verbatim, as
            of the bank `graphs`. Otherwise it is refused.
        report: Takes a message on that, and on the lines that the selection left out.

    Raises:
        AmtoolError: If the file cannot be read or has no sentences, if `skip` took them all, if
            one is malformed and there is no callback to take the error, or if one is of a
            framework that amtool does not parse.
    """
    name, options = files.input_name(path), options or TextOptions()
    graphbank = graphbank and bank_name(graphbank)  # a corpus, such as amr-bio, names one
    wanted = graphbank or (select and bank_name(select))
    named_graphbank = registry.graphbank_in_name(path)
    goes_on = bool(skip or on_invalid)
    text_file = None if text is None else TextFile(text, encoding)
    with closing(files.read_lines(path, encoding, cut=True)) as lines:
        opening = _opening(lines, past_comments=format not in ("text", "prose"))
        filled = [line for line in opening if line.text]
        if not filled:
            raise AmtoolError("the file is empty", Location(name, 1), "give a file with sentences")
        where = Location(name, filled[-1].number)
        if filled[-1].text.endswith(files.CUT) and not goes_on:
            raise files.line_too_long_error(where)  # whatever its format may be
        texts = [line.text for line in filled]
        chosen = _format_of(path, texts, where, format, default, options)
        all_lines: Iterator[Line] = chain(opening, lines)
        if chosen.read_text and not (chosen.recognises and chosen.recognises(texts)):
            if chosen is plain_text.FORMAT and not format:
                all_lines = refusing_wrapped(name, all_lines)
            results = chosen.read_text(name, all_lines, options)
        else:
            found = records(name, chosen.split(all_lines))
            seen: list[Record] = []
            if chosen.find_graphbank and declared(wanted).enhanced:
                graphbank = wanted
            elif chosen.find_graphbank and not graphbank:
                ahead = look_ahead(found, seen, goes_on=goes_on)
                graphbank = named_graphbank = chosen.find_graphbank(ahead, named_graphbank)
                if declared(graphbank).enhanced and declared(wanted).is_treebank:
                    graphbank = wanted  # the file has the basic tree too
            elif chosen.doubt and not wanted:
                doubt = chosen.doubt(look_ahead(found, seen, goes_on=goes_on))
                if doubt and _is_read_verbatim(doubt, path, where, any_graphs, report):
                    graphbank = wanted = ANY_GRAPHS
            is_requested = bool(wanted) and not (only_for_text and select)
            results = _decoded(
                chosen, chain(seen, found), text_file, wanted or named_graphbank, is_requested
            )
            if wanted and chosen.mixes_graphbanks:
                results = selected(results, wanted, name, report, only_for_text=only_for_text)
        count = skipped = 0
        bank = None
        for result in results:
            count += 1
            if isinstance(result, Sentence):
                foreign.check_framework(result, wanted)
                bank = graphbank or result.graphbank or named_graphbank
                yield result if bank == result.graphbank else replace(result, graphbank=bank)
            elif skip:
                skip(result.error)
                skipped += 1
            elif on_invalid:
                on_invalid(result.error)
                bank = graphbank or bank or named_graphbank
                location = result.start or result.error.location
                blank = Sentence(id=result.id, graphbank=bank, location=location)
                yield blank.with_source(result.source)
            else:
                raise result.error
    if not count:
        problem = "the file holds only comments" if chosen.decode else "the file holds no text"
        raise AmtoolError(problem, where, "give a file with sentences")
    if skipped == count:
        remedy = f"give --from if the file is not {chosen.name}"
        raise AmtoolError("none of its sentences can be read", where, remedy)
    if text_file:
        text_file.check_count(count)


def _is_read_verbatim(
    doubt: str, path: str | Path, where: Location, may: bool, report: Callable[[str], object]
) -> bool:
    """Decide on graphs that are not what they would be taken for. A data folder's name holds."""
    named = declared(registry.graphbank_of_folder(path))
    if named.kind == "unanchored":
        return named.verbatim
    if not may:
        raise AmtoolError(doubt, where, NOT_AMR)
    report(f"{where}: warning: {doubt}; reading them as -g {ANY_GRAPHS}")
    return True


def _format_of(
    path: str | Path,
    opening: Sequence[str],
    where: Location,
    requested: str | None,
    default: str | None,
    options: TextOptions,
) -> Format:
    """Choose the format. JSON with a text holds records, even with some of MRP's keys."""
    has_fields = options.text_field or options.id_field
    if has_fields and requested in (None, "jsonl") and opening[0].lstrip().startswith("{"):
        return jsonl.FORMAT
    if registry.output_format(path, requested) == "jsonl" and is_record(opening[0]):
        return jsonl.FORMAT
    if requested not in registry.FORMATS or registry.FORMATS[requested].decode:
        foreign.check_format(path, opening, where)
    chosen = registry.input_format(path, opening, where, requested, default)
    if has_fields and chosen.name not in _WITH_FIELDS:
        problem = f"the file is read as {chosen.name}, which has no fields"
        raise AmtoolError(problem, where, "give --from csv, tsv or jsonl")
    return chosen


def _decoded(
    format: Format,
    found: Iterable[Record],
    text_file: TextFile | None,
    graphbank: str | None,
    is_requested: bool,
) -> Iterator[Sentence | Fault]:
    position, after_comments = 0, False
    for record in found:
        record.graphbank, record.is_requested = graphbank, is_requested
        try:
            sentence = _decode(format, record, text_file, position)
        except AmtoolError as error:
            yield Fault(error, record.id, start=record.location)
        else:
            if sentence is None:
                after_comments = True
                continue
            unread = (*sentence.unread, "comments") if after_comments else sentence.unread
            after_comments = False
            yield replace(sentence, location=record.location, unread=unread)
        position += 1


def _opening(lines: Iterator[Line], *, past_comments: bool) -> list[Line]:
    """Take lines up to the first that is neither blank nor a comment, and wait for no more."""
    taken: list[Line] = []
    size = 0
    for line in lines:
        if line.text or (taken and taken[-1].text):
            taken.append(line)
            size += len(line.text)
        is_last = not (past_comments and line.text.lstrip().startswith("#"))
        is_full = size > MAX_CHARACTERS or len(taken) > MAX_LINES or line.text.endswith(files.CUT)
        if line.text and (is_last or is_full):
            break
    return taken


def _decode(
    format: Format, record: Record, text_file: TextFile | None, position: int
) -> Sentence | None:
    """Decode and check one record. Any error gets the sentence's id, a location and a remedy."""
    assert format.decode
    try:
        if record.fault:
            with suppress(AmtoolError):  # its first lines may tell its id
                format.decode(record)
            raise record.fault
        sentence = format.decode(record)
        if sentence is not None:
            _check_size(sentence)
            if text_file and sentence.text is None:
                sentence = replace(sentence, text=text_file.text_of(sentence.id, position))
            _check_spans(sentence)
    except AmtoolError as error:
        subject = "" if record.id is None else f"sentence {record.id}: "
        remedy = error.remedy or f"mend it, or give --from if the file is not {format.name}"
        raise AmtoolError(
            subject + error.problem, error.location or record.location, remedy
        ) from error
    return sentence


def _check_size(sentence: Sentence) -> None:
    graph, aligned = sentence.graph or Graph(), sentence.aligned or Graph()
    check_limit(max(len(graph.nodes), len(aligned.nodes)), MAX_NODES, "nodes")
    check_limit(max(len(graph.edges), len(aligned.edges)), MAX_EDGES, "edges")


def _check_spans(sentence: Sentence) -> None:
    spans = [token.span for token in sentence.tokens or () if token.span]
    if sentence.graph:
        spans += [anchor for node in sentence.graph.nodes for anchor in node.anchors]
    for start, end in spans:
        if not 0 <= start <= end:
            raise AmtoolError(f"the anchor {start}:{end} is not a range of characters")
        if sentence.text is not None and end > len(sentence.text):
            raise AmtoolError(
                f"the anchor {start}:{end} is past the text's end, at {len(sentence.text)}",
                remedy="check that the text is the one that was annotated",
            )
