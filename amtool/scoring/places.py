"""Where a word stands in its sentence, in terms that two files of that sentence share.

>>> from amtool.graphs.graph import Node, Span
>>> def owl(text, start):
...     return Sentence(text=text, graph=Graph((Node("owl", (Span(start, start + 3),)),)))
>>> places(owl("An -- owl", 6), owl("An–owl", 3))
([((2, 1), (5, 0))], [((2, 1), (5, 0))])
"""

from collections.abc import Hashable, Sequence
from itertools import zip_longest

from amtool.errors import AmtoolError
from amtool.formats.format import is_placeholder
from amtool.graphs.bilexical import hull
from amtool.graphs.graph import Graph, Sentence, Span
from amtool.scoring.anchors import trimmed
from amtool.scoring.offsets import letter_offsets, letters

Places = Sequence[Hashable]  # one for each node


def places(gold: Sentence, system: Sentence) -> tuple[Places, Places]:
    """Give each node of the gold graph and of the system's a place that the two can be compared by.

    A place is the node's span, trimmed as anchors are. It is in characters if the texts are equal,
    and else in `letter_offsets`.

    Raises:
        AmtoolError: The two are not the same sentence, or a node has no anchor.
    """
    if system.graph is not None:
        check_words(gold, system)
    respelled = None not in (gold.text, system.text) and gold.text != system.text
    return (
        _places(gold, gold.text or system.text, respelled),
        _places(system, system.text or gold.text, respelled),
    )


def _places(sentence: Sentence, text: str | None, respelled: bool) -> Places:
    nodes = (sentence.graph or Graph()).nodes
    if not all(node.anchors for node in nodes):
        raise _error(sentence, "a node has no anchor", "anchor each node to its word")
    spans = [_word(hull(node), text) for node in nodes]
    if not respelled:
        return spans
    offset = letter_offsets(text or "")
    return [(offset(start), offset(end)) for start, end in spans]


def _word(span: Span, text: str | None) -> Span:
    """A punctuation mark that is a node itself keeps its span, or all marks would be one word."""
    inner = trimmed(span, text)
    return inner if inner.start < inner.end else span


def check_words(gold: Sentence, system: Sentence) -> None:
    """Refuse two sentences whose tokens or, failing those, whose texts differ."""
    if system.tokens == () and is_placeholder(system):
        return  # a placeholder is an empty answer to any sentence
    where = f"at {gold.location}" if gold.location else "in the gold sentence"
    if gold.tokens is not None and system.tokens is not None:
        forms = ([repr(token.form) for token in each.tokens or ()] for each in (gold, system))
        for number, (expected, found) in enumerate(zip_longest(*forms, fillvalue="missing"), 1):
            if expected != found:
                problem = f"token {number} is {found}, but {expected} {where}"
                raise _error(system, problem, "parse the gold file, so that its tokens are kept")
    elif gold.text is not None and system.text is not None:
        texts = letters(gold.text), letters(system.text)
        if texts[0] != texts[1]:
            same = next(at for at, pair in enumerate(zip_longest(*texts)) if pair[0] != pair[1])
            expected, found = _word_at(gold.text, same), _word_at(system.text, same)
            problem = f"the text has {found}, but {expected} {where}"
            raise _error(system, problem, "give the gold file that the system parsed")
    elif gold.tokens is not None or system.tokens is not None:
        textless = gold if gold.text is None else system
        raise _error(textless, "it has no text to find the other file's tokens in", "add its input")


def _word_at(text: str, position: int) -> str:
    """The word that holds the letter at this position."""
    for word in text.split():
        position -= len(letters(word))
        if position < 0:
            return repr(word)
    return "no more words"


def _error(sentence: Sentence, problem: str, remedy: str) -> AmtoolError:
    subject = "" if sentence.id is None else f"sentence {sentence.id}: "
    return AmtoolError(subject + problem, sentence.location, remedy)
