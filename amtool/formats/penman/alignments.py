"""The alignments that an AMR corpus brings: `~e.N` markers, or a `::alignments` comment.

Both depend on how the graph was laid out, so the reader keeps the text of a graph that has them.
The comment is ISI's (`3-1.2`: token 3 and the top's second branch) or JAMR's (`3-5|0.1+0.1.0`:
tokens 3 and 4 and two nodes, counted from 0 and without re-entrant branches).
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any

from amtool.errors import AmtoolError
from amtool.formats.escapes import QUOTED
from amtool.formats.format import GRAPH_EXTRAS
from amtool.formats.penman.syntax import library, parse_text
from amtool.graphs.graph import Alignments, Place, Sentence

COMMENT, TOKENS = "alignments", "tok"
LAYOUT = "penman"  # the key of the graph's text among the graph's extras
MARKER = re.compile(r"~(?:[a-z]\.?)?([0-9]+(?:,[0-9]+)*)$")
_ISI = re.compile(r"([0-9]{1,6})-(1(?:\.[0-9]+)*)")
_JAMR = re.compile(r"\*?([0-9]{1,6})-([0-9]{1,6})\|([0-9.+]+)")


def layout_of(metadata: Mapping[str, Any]) -> str | None:
    """Return the PENMAN text that the reader kept of a graph with alignments, or None."""
    extras = metadata.get(GRAPH_EXTRAS)
    layout = extras.get(LAYOUT) if isinstance(extras, Mapping) else None
    return layout if isinstance(layout, str) else None


def has_markers(layout: str) -> bool:
    """Tell whether a graph's text has a marker such as `~e.3`."""
    return "~" in layout and "~" in re.sub(QUOTED, "", layout)


def given_alignments(sentence: Sentence) -> dict[Place, list[int]]:
    """Read the tokens that the corpus aligns to each concept and constant of a tokenised sentence.

    The result is empty if the corpus has no alignments. One that names a token past the last raises
    AmtoolError.
    """
    layout = layout_of(sentence.metadata)
    if layout is None:
        return {}
    tokens = _tokens_of_words(sentence)
    found: dict[Place, list[int]] = defaultdict(list)
    comment = sentence.metadata.get(COMMENT, "")
    lines = comment if isinstance(comment, list) else [comment]
    for place, word in _aligned_words(layout, " ".join(map(str, lines))):
        if word >= len(tokens):
            raise AmtoolError(
                f"sentence {sentence.id or 'with no id'}: an alignment names token {word}, "
                f"but the last is {len(tokens) - 1}",
                sentence.location,
                "give the aligned tokens in a ::tok comment, or remove the alignments",
            )
        found[place] += tokens[word]
    return dict(found)


def in_words(sentence: Sentence) -> tuple[list[str], Alignments]:
    """Return the words of a `::tok` comment, and the sentence's alignments in terms of them.

    A token that holds a space, such as *9 pm*, is several words.
    """
    parts = [token.form.split() for token in sentence.tokens or ()]
    starts = list(accumulate(map(len, parts), initial=0))
    aligned = {
        place: [word for at in tokens for word in range(starts[at], starts[at + 1])]
        for place, tokens in (sentence.alignments or {}).items()
    }
    return [word for own in parts for word in own], aligned


def marker(words: Sequence[int]) -> str:
    """Spell the marker that follows a concept or a constant with these words, if it has any."""
    return f"~e.{','.join(map(str, words))}" if words else ""


def listed(layout: str) -> str:
    """Spell the markers of a graph's text as ISI's comment.

    >>> listed("(s / sing-01~e.1 :ARG0 (i / i~e.0))")
    '0-1.1 1-1'
    """
    markers = ((MARKER.search(text), address) for address, _, text in addresses(layout))
    pairs = [(int(word), address) for m, address in markers if m for word in m[1].split(",")]
    return " ".join(f"{word}-{address}" for word, address in sorted(pairs))


def addresses(layout: str, *, jamr: bool = False) -> Iterator[tuple[str, Place, str]]:
    """Yield the address, place and spelling of each concept and constant in a graph's text.

    Addresses are counted as ISI does, or as JAMR does if `jamr` is set.

    >>> list(addresses("(s / sing-01 :ARG0 (i / i~e.0) :polarity -)"))
    [('1', (0, None), 'sing-01'), ('1.2', (0, 0), '-'), ('1.1', (1, None), 'i~e.0')]
    """
    tree = library().Tree(parse_text(layout))
    index = {variable: at for at, (variable, _) in enumerate(tree.nodes())}
    stack = [("0" if jamr else "1", tree.node)]
    while stack:
        address, (variable, roles) = stack.pop()
        (_, concept), *branches = roles if roles and roles[0][0] == "/" else [("/", ""), *roles]
        yield address, (index[variable], None), concept
        number, constants = (0 if jamr else 1), 0
        for _, target in branches:
            if isinstance(target, tuple):
                stack.append((f"{address}.{number}", target))
            elif MARKER.sub("", target) not in index:
                yield f"{address}.{number}", (index[variable], constants), target
                constants += 1
            elif jamr:
                continue
            number += 1


def _aligned_words(layout: str, comment: str) -> Iterator[tuple[Place, int]]:
    listed: dict[str, list[int]] = defaultdict(list)
    for item in comment.split():
        if match := _ISI.fullmatch(item):
            listed[match[2]].append(int(match[1]))
        elif match := _JAMR.fullmatch(item):
            for address in match[3].split("+"):
                listed[address] += range(int(match[1]), int(match[2]))
    for address, place, text in addresses(layout, jamr="|" in comment):
        marker = MARKER.search(text)
        words = map(int, marker[1].split(",")) if marker else listed[address]
        yield from ((place, word) for word in words)


def _tokens_of_words(sentence: Sentence) -> list[list[int]]:
    """Alignments count the words of `::tok`, or else those between the spaces of the text."""
    tokens = sentence.tokens or ()
    if TOKENS in sentence.metadata:
        return [[at] for at in range(len(tokens))]
    starts = [token.span.start if token.span else -1 for token in tokens]
    return [
        [at for at, start in enumerate(starts) if word.start() <= start < word.end()]
        for word in re.finditer(r"\S+", sentence.text or "")
    ]
