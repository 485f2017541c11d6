"""Any labelled graphs over text, in any language, with rules that are learned from the corpus.

On the way to a tree, a graph goes through these steps, each by the rule `table`:

1. `draft` turns values into nodes, and sets aside the edges of scope and of coreference.
2. `alignment` finds the nodes that have a word, by anchors, `spelling` and the table's words.
3. `placement` lets each other node join a neighbour's token, and copies nodes for `mentions`.
4. `division` cuts the graph into supertags. An edge that fits none becomes one of the `pointers`.

`restoration` is the way back. It needs no table, since `notes` in the tree say what was done.

`learning` makes the table: `survey` finds the kinds of roles and their owners, `dictionary` the
words, `pieces` where wordless nodes belong, and `sources` the names of the slots.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from amtool.algebra import Tree
from amtool.decomposition.rules import Rules
from amtool.formats.penman import quoting
from amtool.graphbanks.bank import Graphbank
from amtool.graphbanks.graphs import tokens as tokenizer
from amtool.graphbanks.graphs import trees
from amtool.graphbanks.graphs.alignment import align
from amtool.graphbanks.graphs.draft import draft_of
from amtool.graphbanks.graphs.labelling import GraphsLabelling, learn_labelling
from amtool.graphbanks.graphs.learning import SAMPLE, learn, spread
from amtool.graphbanks.graphs.placement import aligned_graph
from amtool.graphbanks.graphs.restoration import restore
from amtool.graphbanks.graphs.table import Table, check
from amtool.graphbanks.graphs.table_text import as_toml
from amtool.graphs.graph import AlignedGraph, Alignments, Graph, Sentence, Token, overlapping

_GROWING = ("silent", "words", "pieces")  # the keys to which a further corpus adds


@dataclass(frozen=True)
class Graphs(Graphbank):
    """The graphbank of any labelled graphs. `Graphbank` describes its methods.

    Attributes:
        is_fitted: Whether the rules were learned, so that a further corpus may add to them.
        labelling: The labels that a word licenses, which `remember` learns.
        quoting: Which values the corpus's PENMAN puts in quotes, so that parses do likewise.
    """

    is_fitted: bool = False
    labelling: GraphsLabelling = field(default_factory=GraphsLabelling)  # type: ignore[misc]
    quoting: str = ""

    spans = True
    needs_fit = True

    @cached_property
    def table(self) -> Table:
        return Table(self.rules)

    @property
    def is_english(self) -> bool:
        return self.table.english

    def with_rules(self, rules: Rules) -> Self:
        if rules is self.rules:
            return self
        check(rules)
        return replace(self, rules=rules, is_fitted=False)

    def learned_rules(self) -> str:
        return as_toml(self.rules)

    def tokenize(self, text: str, graph: Graph | None = None) -> Sequence[Token]:
        return tokenizer.tokenize(text)

    def normalize(self, tokens: Sequence[Token]) -> Sequence[Token]:
        return tokenizer.with_numbers(tokens, english=self.is_english)

    def retag(self, tokens: Sequence[Token]) -> Sequence[Token]:
        return tokens if self.is_english else tokenizer.without_english_lemmas(tokens)

    def preprocess(self, sentence: Sentence, graph: Graph) -> Sentence:
        sentence = self._in_its_language(sentence)
        draft = draft_of(sentence, graph, self.table)
        return replace(sentence, aligned=aligned_graph(draft, align(draft, self.table), self.table))

    def decompose(self, graph: AlignedGraph, tokens: Sequence[Token]) -> Tree:
        return trees.decompose(graph, tokens, self.table)

    def assemble(self, tree: Tree, tokens: Sequence[Token]) -> AlignedGraph | None:
        return trees.assemble(tree, tokens)

    def restore(self, graph: AlignedGraph | None, sentence: Sentence) -> Graph:
        return restore(graph, sentence.tokens or ())[0] if graph else Graph()

    def node_tokens(self, graph: Graph, value: AlignedGraph) -> list[Sequence[int]]:
        _, places = restore(value, ())
        return [places[node, None] for node in range(len(graph.nodes))]

    def alignments(self, graph: Graph, value: AlignedGraph, tokens: Sequence[Token]) -> Alignments:
        _, places = restore(value, ())
        return {place: [at for at in own if at < len(tokens)] for place, own in places.items()}

    def why_misplaced(self, graph: Graph, sentence: Sentence) -> str | None:
        """A tree anchors a node to one run of whole tokens. Punctuation makes no difference."""
        text, spans = sentence.text or "", [t.span for t in sentence.tokens or () if t.span]
        for node in graph.nodes:
            if node.anchors:
                own = overlapping(node.anchors, spans)
                kept = text[spans[own[0]].start : spans[own[-1]].end] if own else ""
                wanted = sentence.quoted(sorted(set(node.anchors)))
                if kept != wanted and _letters(kept) != _letters(wanted):
                    name = node.label or "a node with no label"
                    return f"the tree anchors {name} to {kept!r}, and not to {wanted!r}"
        return None

    def complete(self, sentence: Sentence) -> Sentence:
        if not self.quoting:
            return sentence
        return replace(sentence, metadata={**sentence.metadata, quoting.QUOTING: self.quoting})

    def fit(self, sentences: Iterable[Sentence]) -> Self:
        """Return the bank with the keys that its table lacks learned from these sentences.

        If the table was itself learned, as in `train --init`, new words and pieces are added.
        """
        corpus = [sentence for sentence in sentences if sentence.tokens]
        bank, table = replace(self, quoting=_usual_quoting(corpus)), self.table
        if "english" not in table:
            is_english = tokenizer.is_english(s.tokens or () for s in spread(corpus, SAMPLE))
            table = table.with_keys(english=is_english)
            bank = replace(bank, rules=table.rules)
        corpus = [bank._in_its_language(s) for s in corpus if s.graph and not s.tree]
        if not corpus:
            return bank
        old = {key: table.rules.table[key] for key in _GROWING if self.is_fitted and key in table}
        kept = {key: value for key, value in table.rules.table.items() if key not in old}
        new = dict(learn(corpus, Table(Rules(kept))).rules.table)
        for key, value in old.items():
            is_list = isinstance(value, list)
            new[key] = list(dict.fromkeys(value + new[key])) if is_list else new[key] | value
        return replace(bank, rules=Rules(new), is_fitted=True)

    def remember(self, trees: Iterable[tuple[Sequence[Token], Tree]]) -> Self:
        return replace(self, labelling=learn_labelling(trees, self.labelling))

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {
            "is_fitted": self.is_fitted,
            "quoting": self.quoting,
            "edits": sorted(self.labelling.edits),
            "senses": self.labelling.senses,
            "skips_new_words": self.labelling.skips_new_words,
        }

    def with_dict(self, data: Mapping[str, Any]) -> Self:
        edits = frozenset(data["edits"])
        return replace(
            super().with_dict(data),
            is_fitted=data["is_fitted"],
            quoting=data["quoting"],
            labelling=GraphsLabelling(edits, data["senses"], data["skips_new_words"]),
        )

    def _in_its_language(self, sentence: Sentence) -> Sentence:
        """Tokens that were made before the language was known have been read as English."""
        if self.is_english:
            return sentence
        return replace(sentence, tokens=tuple(self.retag(self.normalize(sentence.tokens or ()))))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _usual_quoting(corpus: Iterable[Sentence]) -> str:
    """Spell the habit that most sentences have for each role."""
    habits = Counter(pair for each in corpus for pair in quoting.habits_of(each.metadata).items())
    return quoting.spell(dict(pair for pair, _ in reversed(habits.most_common())))
