"""Edits to a sentence's text that keep its graph's anchors on the same words.

Sentences from the web lose their markup, and the model is scored on text in several styles.
"""

import html
import re
from collections.abc import Callable
from dataclasses import replace
from random import Random

from amtool.graphs.graph import Node, Sentence, Span
from amtool.graphs.reserved import CARG

# As in ⌊>a link>⌋, ⌊=A heading¦2=⌋ and <em>this</em>.
_MARKUP = re.compile(r"⌊.|(?:¦[^⌊⌋]*)?.⌋|</?[a-z]+\d?>")
# A formula, code, a picture or another language, which the grammar reads as one word.
_OPAQUE = re.compile(r"⌊[×◊λ]|<img|<\w+/>")
_ENTITY = re.compile(r"&#?\w+;")
_QUOTE = re.compile(r"``|''|[`'\"]")


def edited(
    sentence: Sentence, pattern: re.Pattern[str] | str, change: Callable[[re.Match[str]], str]
) -> Sentence:
    """Like `re.sub` on the text, with the anchors moved along."""
    text, graph = sentence.text or "", sentence.graph
    new = ""
    places: list[int] = []  # where each old offset lands
    for match in re.finditer(pattern, text):
        kept = text[len(places) : match.start()]
        places += range(len(new), len(new) + len(kept))
        new += kept
        places += [len(new)] * len(match[0])
        new += change(match)
    rest = text[len(places) :]
    places += range(len(new), len(new) + len(rest) + 1)
    if graph:
        nodes = tuple(
            node._replace(anchors=tuple(Span(places[a], places[b]) for a, b in node.anchors))
            for node in graph.nodes
        )
        graph = replace(graph, nodes=nodes)
    return replace(sentence, text=new + rest, graph=graph)


def plain(sentence: Sentence) -> Sentence | None:
    """The sentence without markup, or None if what is marked up is not English."""
    if _OPAQUE.search(sentence.text or ""):
        return None
    sentence = edited(sentence, _MARKUP, lambda _: "")
    sentence = edited(sentence, _ENTITY, lambda match: html.unescape(match[0]))
    if not (sentence.text or "").strip():
        return None
    return _with_constants(sentence, lambda _, value: html.unescape(_MARKUP.sub("", value)))


def lower_case(sentence: Sentence) -> Sentence:
    """A name's constant spells its word, so it follows. A month's or a day's does not."""
    sentence = edited(sentence, r"[A-Z]", lambda match: match[0].lower())
    return _with_constants(sentence, lambda node, v: v.lower() if node.label == "named" else v)


def capitalised(sentence: Sentence) -> Sentence:
    return edited(sentence, r"^[a-z]", lambda match: match[0].upper())


def unstopped(sentence: Sentence) -> Sentence:
    return edited(sentence, r"(?<=\w)[.?]$", lambda _: "")


def curly(sentence: Sentence) -> Sentence:
    def curl(match: re.Match[str]) -> str:
        opens = match[0][0] == "`" or not match.string[: match.start()][-1:].strip(" (\"'")
        return ("’‘" if match[0] in ("'", "`") else "”“")[opens]

    return edited(sentence, _QUOTE, curl)


# Each style, and the share of the training sentences that get it. These two are applied to the
# text, since the dialogues have no capitals and a full stop may hold a node. `train` adds others.
STYLES = {capitalised: 0.5, unstopped: 0.12}


def restyled(sentence: Sentence, random: Random) -> Sentence:
    for style, share in STYLES.items():
        if random.random() < share:
            sentence = style(sentence)
    return sentence


def _with_constants(sentence: Sentence, change: Callable[[Node, str], str]) -> Sentence:
    if sentence.graph is None:
        return sentence
    nodes = tuple(
        node._replace(
            properties=tuple((k, change(node, v) if k == CARG else v) for k, v in node.properties)
        )
        for node in sentence.graph.nodes
    )
    return replace(sentence, graph=replace(sentence.graph, nodes=nodes))
