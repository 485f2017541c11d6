"""Pictures of some sentences' AM trees and graphs."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from amtool.display import gallery
from amtool.display.figures import Picture
from amtool.errors import AmtoolError, Location, UsageError
from amtool.formats import TextOptions
from amtool.graphs.declarations import BANKS
from amtool.graphs.graph import Sentence
from amtool.jobs.arguments import (
    File,
    check_one_stdin,
)
from amtool.jobs.comparison import common_graphbank, stated_graphbank
from amtool.jobs.reading import Reader
from amtool.scoring.pairing import pair
from amtool.util import files
from amtool.util.progress import Callback, Progress


class Shown(NamedTuple):
    """The pictures, and the number of sentences in the corpus that they were chosen from.

    `failure` is set if every graph that was drawn has failed to decompose. The pictures say why.
    """

    pictures: Sequence[Picture]
    sentences: int
    failure: AmtoolError | None = None


def show(
    source: File,
    system: File | None = None,
    *,
    ids: Sequence[str] = (),
    numbers: Sequence[range] = (),
    limit: int | None = None,
    only_different: bool = False,
    model: str | None = None,
    graphbank: str | None = None,
    format: str | None = None,
    text: File | None = None,
    text_field: str | None = None,
    id_field: str | None = None,
    confidence: bool = False,
    encoding: str = "utf-8",
    progress: Callback | None = None,
) -> Shown:
    """Make at most `limit` pictures, of the sentences with these `ids` and `numbers`, or of all.

    Graphs are decomposed, and plain text is parsed. With a `system` file, or graphs and a `model`,
    a picture has gold against system.
    """
    if system and model:
        raise UsageError("give either a SYSTEM file or -m, not both")
    check_one_stdin([source, system, text])
    reader = Reader(graphbank, encoding=encoding, progress=Progress.of(progress), any_graphs=True)
    if system and not graphbank:
        reader = replace(reader, graphbank=stated_graphbank([source, system], reader))
    options = TextOptions(text_field, id_field)
    corpus = list(
        replace(reader, format=format, text=text, default="text", options=options).read(source)
    )
    is_text = _is_text(corpus)
    if system and is_text:
        raise AmtoolError(
            "the file holds no graphs", corpus[0].location, "give the gold file first"
        )
    if only_different and (is_text or not (system or model)):
        raise UsageError("--only-different needs gold graphs, and a SYSTEM file or -m")
    is_rated = not (system or model) and any(
        each.graph and each.graph.confidence for each in corpus
    )
    if confidence and not (is_text or is_rated):
        raise UsageError("--confidence is for text, or for what `amtool parse --confidence` wrote")
    chosen = _chosen(corpus, ids, numbers, files.input_name(os.fspath(source)))
    if is_text:
        parsed = _parsed((corpus[at] for at in chosen[:limit]), model, graphbank, confidence)
        pictures = gallery.of_parses(chosen, parsed)
    elif system or model:
        answers = (
            _answers(corpus, chosen, list(reader.read(system)))
            if system
            else _parsed((corpus[at] for at in chosen), model, graphbank or corpus[0].graphbank)
        )
        pictures = gallery.of_comparison(corpus, chosen, answers, only_different=only_different)
    else:
        drawn = list(islice(gallery.of_corpus(corpus, chosen), limit))
        return Shown(drawn, len(corpus), _failure([corpus[at] for at in chosen[:limit]], drawn))
    return Shown(list(islice(pictures, limit)), len(corpus))


def _failure(sentences: Sequence[Sentence], pictures: Sequence[Picture]) -> AmtoolError | None:
    """A graph with no text or no known bank is drawn alone, and has not failed."""

    def has_failed(sentence: Sentence, picture: Picture) -> bool:
        has_words = sentence.text is not None or sentence.tokens is not None
        was_tried = has_words and sentence.graphbank in BANKS
        return was_tried and any(note.startswith("No AM tree") for note in picture.notes)

    if not pictures or not all(map(has_failed, sentences, pictures)):
        return None
    remedy = f"check that these are graphs of {sentences[0].graphbank}, with their text"
    return AmtoolError("no graph that is shown can be decomposed", sentences[0].location, remedy)


def _is_text(sentences: Sequence[Sentence]) -> bool:
    return all(sentence.graph is None and sentence.tree is None for sentence in sentences)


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
    sentences: Iterable[Sentence], model: str | None, task: str | None, confidence: bool = False
) -> Iterator[Sentence]:
    from amtool.model.parser import Parser

    return Parser.load(model, task=task, confidence=confidence).parse(sentences)


def _answers(
    gold: Sequence[Sentence], chosen: Sequence[int], found: Sequence[Sentence]
) -> list[Sentence]:
    """The system's answer to each chosen sentence. One that it lacks is drawn as empty."""
    if _is_text(found):
        raise AmtoolError("the file holds no graphs", found[0].location, "give a parser's output")
    common_graphbank([*gold, *found])
    answers = pair(gold, found, allow_missing=True)
    return [answers[at] for at in chosen]
