"""A sentence as users see it: its text, tokens, AM tree and graph."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from amtool.algebra import NO_HEAD, Entry, format_graph
from amtool.api.graphs import Graph
from amtool.api.messages import naming_keywords
from amtool.errors import AmtoolError
from amtool.graphbanks.pipeline import with_graph
from amtool.graphs import graph as inner
from amtool.text.tokenizer import as_written


@dataclass(frozen=True, slots=True, kw_only=True)
class Token:
    """A word. `start` and `end` slice the sentence's text. None marks what is not known."""

    form: str
    start: int
    end: int
    lemma: str | None
    pos: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class TreeNode:
    """What an AM tree says of one token, spelled as in amconll. `head` indexes the tree.

    A token that adds nothing to the graph has no supertag, and so no type.
    """

    head: int | None
    label: str
    supertag: str | None
    type: str | None
    lexical_label: str | None


class Document(NamedTuple):
    """Where a sentence comes from: the `id` of its file or record, and a slice of that text."""

    id: str
    start: int
    end: int


class Sentence:
    """A sentence that was parsed, read or decomposed. A notebook draws its tree and its graph."""

    def __init__(self, sentence: inner.Sentence, /) -> None:
        """Sentences come from `Parser`, `read` and `decompose`; this constructor is private."""
        self._sentence = sentence

    @property
    def id(self) -> str | None:
        return self._sentence.id

    @property
    def graphbank(self) -> str | None:
        return self._sentence.graphbank

    @property
    def document(self) -> Document | None:
        source = self._sentence.source
        return source and Document(*source)

    @cached_property
    def text(self) -> str | None:
        """Where there were only tokens, this is those with spaces between."""
        return self._sentence.anchored().text

    @cached_property
    def tokens(self) -> tuple[Token, ...]:
        """There are none in a corpus that was never tokenised."""
        sentence = self._sentence.anchored()
        return tuple(
            Token(
                form=as_written(token, sentence.text or ""),
                start=token.span.start,
                end=token.span.end,
                lemma=token.lemma,
                pos=token.pos,
            )
            for token in sentence.tokens or ()
            if token.span
        )

    @cached_property
    def tree(self) -> tuple[TreeNode, ...]:
        """An item for each token, and one more for an artificial root. A raw corpus has none."""
        return tuple(map(_tree_node, self._sentence.tree or ()))

    @cached_property
    @naming_keywords()
    def graph(self) -> Graph:
        """It is an error to ask for the graph of plain text that was only read."""
        sentence = with_graph(self._sentence)
        if sentence.graph is None:
            raise AmtoolError("the sentence has no graph", sentence.location, "parse it first")
        return Graph(sentence)

    def to_svg(self) -> str:
        """A picture of the tree, if there is one, and of the graph. It needs no other file."""
        from amtool.display.pictures import picture
        from amtool.display.svg import to_svg

        return to_svg([picture(with_graph(self._sentence))])

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def __repr__(self) -> str:
        return f"<Sentence id={self.id!r} text={self.text!r}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sentence) and self._sentence == other._sentence

    def __hash__(self) -> int:
        return hash((self.id, self._sentence.text))


def _tree_node(entry: Entry) -> TreeNode:
    return TreeNode(
        head=None if entry.head == NO_HEAD else entry.head,
        label=entry.label,
        supertag=format_graph(entry.supertag) if entry.supertag else None,
        type=str(entry.supertag.type) if entry.supertag else None,
        lexical_label=entry.lexical_label,
    )
