"""The stages on either side of the parser: from a corpus to AM trees, and from trees to graphs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any

from amtool.algebra import IGNORED, Tree
from amtool.decomposition.report import Outcome
from amtool.decomposition.rules import Rules
from amtool.errors import AlgebraError, AmtoolError
from amtool.formats.format import without_graph
from amtool.formats.mrp import name_extras
from amtool.graphbanks import Graphbank, get_graphbank, lost_parts
from amtool.graphs.declarations import declared, differ
from amtool.graphs.graph import AlignedGraph, Graph, Sentence, Token
from amtool.text.tokenizer import tag

_GIVE_TEXT = "for native EDS, give the text with --text FILE"


class Pipeline:
    """Tokenises, aligns and decomposes the sentences of one graphbank.

    `rules` replaces the bank's own table, and `random_rules` is a seed that shuffles the table.
    `lexicons` is a folder of word lists, for a bank that can use them.
    """

    def __init__(
        self,
        graphbank: str,
        *,
        spacy: str | None = None,
        rules: Rules | None = None,
        random_rules: int | None = None,
        lexicons: str | Path | None = None,
    ) -> None:
        bank = get_graphbank(graphbank, has_rules=rules is not None)
        if bank.declaration.is_treebank and (rules is not None or random_rules is not None):
            problem = f"{bank.name} is learned as it is, with no rule table"
            raise AmtoolError(problem, remedy="leave out --rules and --random-rules")
        if lexicons is not None:
            bank = bank.with_lexicons(Path(lexicons))
        rules = rules or bank.rules
        if random_rules is not None:
            rules = rules.shuffled(random_rules)
        self.graphbank = replace(bank, rules=rules)
        self.spacy = spacy

    def fit(self, sentences: Iterable[Sentence]) -> "Pipeline":
        """The pipeline after its graphbank has learned to align from a corpus, if it needs to."""
        return self.with_bank(self.graphbank.fit(map(self.with_tokens, sentences)))

    def remember(self, trees: Iterable[tuple[Sequence[Token], Tree]]) -> "Pipeline":
        """The pipeline after its graphbank has learned what parsing needs from training trees."""
        return self.with_bank(self.graphbank.remember(trees))

    def with_bank(self, bank: Graphbank) -> "Pipeline":
        changed = copy(self)
        changed.graphbank = bank
        return changed

    def with_tokens(self, sentence: Sentence) -> Sentence:
        """Tokenise and tag a raw sentence with the help of its graph, which it keeps."""
        is_ready = sentence.is_tagged and sentence.tokens is not None
        if is_ready or sentence.aligned is not None or sentence.tree is not None:
            return sentence
        return replace(self._tokenize(sentence, sentence.graph, sentence.metadata), is_tagged=True)

    def tokenize(self, sentence: Sentence) -> Sentence:
        """What a parser may see of a sentence: its text, tokens and tags."""
        return self._tokenize(sentence, None, without_graph(sentence.metadata))

    def _tokenize(
        self, sentence: Sentence, graph: Graph | None, metadata: Mapping[str, Any]
    ) -> Sentence:
        sentence = sentence.anchored()
        tokens = sentence.tokens
        if tokens is None:
            if sentence.text is None:
                raise AmtoolError(f"{_name(sentence)} has no text", sentence.location, _GIVE_TEXT)
            tokens = tuple(self.graphbank.tokenize(sentence.text, graph))
        return Sentence(
            id=sentence.id,
            text=sentence.text,
            tokens=tag(self.graphbank.normalize(tokens), self.spacy),
            graph=graph,
            graphbank=self.graphbank.name,
            metadata=metadata,
            location=sentence.location,
        )

    def preprocess(self, sentence: Sentence) -> Sentence:
        """Add the tokens and, if there is a graph that can be aligned, the aligned graph."""
        sentence = self.with_tokens(sentence)
        try:
            return self._aligned(sentence)
        except (AlgebraError, RecursionError):
            return sentence  # `decompose` says why

    def _aligned(self, sentence: Sentence) -> Sentence:
        if sentence.aligned is not None or sentence.graph is None or not sentence.tokens:
            return sentence
        return self.graphbank.preprocess(sentence, sentence.graph)

    def decompose(self, sentence: Sentence) -> Outcome:
        """Find a sentence's tree, and check it by evaluating it. A given tree is kept."""
        if sentence.tree is not None:
            return Outcome(sentence, "exact")
        if sentence.graph is None:
            remedy = "give a corpus of graphs, or use `amtool parse` for plain text"
            raise AmtoolError(f"{_name(sentence)} has no graph", sentence.location, remedy)
        gold, sentence = sentence.graph, self.with_tokens(sentence)
        try:
            sentence = self._aligned(sentence)
            if sentence.aligned is None or sentence.tokens is None:
                return _failed(sentence, "it has no words")
            tree = self.graphbank.decompose(sentence.aligned, sentence.tokens)
            gold = self.graphbank.essentials(gold)
        except AlgebraError as error:
            return _failed(sentence, error.problem)
        except RecursionError:
            return _failed(sentence, "it is nested too deeply")
        flaw = self.graphbank.flaw(gold, sentence.aligned)
        sentence = replace(sentence, aligned=None, tree=tree)
        restored = postprocess(sentence).graph or Graph()
        extras = name_extras(gold, sentence.metadata)  # a tree has no room for any of them
        if not self.graphbank.is_same(gold, restored, sentence.tokens or ()):
            flaw = lost_parts.describe(gold, restored, extras)
        elif extras:
            flaw = lost_parts.describe(gold, gold, extras)
        return Outcome(sentence, "approximate" if flaw else "exact", flaw)

    def with_tree(self, sentence: Sentence, tree: Tree) -> Sentence:
        """Give a tokenised sentence a parser's tree, as the graphbank mends and completes that."""
        tree = self.graphbank.well_formed(tree, sentence.tokens or ())
        return self.graphbank.complete(replace(sentence, tree=tree))

    def derive(self, sentence: Sentence) -> Sentence:
        """Turn a sentence with a graph of the bank's `derived_from` into one of this bank."""
        bank, source = self.graphbank, self.graphbank.declaration.derived_from
        if sentence.graph is None or source is None or sentence.graphbank != source:
            problem = f"{bank.name.upper()} is derived from {str(source).upper()} graphs"
            raise AmtoolError(problem, sentence.location, f"give an {str(source).upper()} corpus")
        if sentence.text is None:
            raise AmtoolError("the sentence has no text", sentence.location, _GIVE_TEXT)
        derived = self.tokenize(replace(sentence, tokens=None, metadata={}))
        return replace(derived, graph=bank.derive(sentence.graph, derived.tokens or ()))

    def derived_tree(self, sentence: Sentence, source: Graph) -> Tree:
        """Find the tree of a tokenised sentence, given its graph in the bank's `derived_from`."""
        bank, tokens = self.graphbank, sentence.tokens or ()
        graph = bank.with_lemmas(bank.derive(source, tokens), tokens)
        if not graph.nodes:
            return (IGNORED,) * len(tokens)
        aligned = bank.preprocess(sentence, graph).aligned
        assert aligned
        return bank.decompose(aligned, tokens)

    def to_dict(self) -> dict[str, Any]:
        return {"graphbank": self.graphbank.name, "spacy": self.spacy, **self.graphbank.to_dict()}

    @staticmethod
    def from_dict(data: Mapping[str, Any]) -> "Pipeline":
        pipeline = Pipeline(data["graphbank"], spacy=data["spacy"])
        pipeline.graphbank = pipeline.graphbank.with_dict(data)
        return pipeline


def evaluate_tree(sentence: Sentence) -> tuple[Graph, AlignedGraph | None]:
    """The graph of a sentence's tree, and the tree's value that it is restored from."""
    bank, sentence = graphbank_of(sentence), sentence.anchored()
    try:
        value = bank.assemble(sentence.tree or (IGNORED,), sentence.tokens or ())
        return bank.restore(value, sentence), value
    except AmtoolError as error:
        problem = f"{_name(sentence)}: {error.problem}"
        raise AmtoolError(problem, sentence.location, error.remedy) from None


def postprocess(sentence: Sentence) -> Sentence:
    """Add the graph of the sentence's tree. With no tree, that graph is empty."""
    sentence = sentence.anchored()
    graph, value = evaluate_tree(sentence)
    has_anchors = declared(sentence.graphbank).kind != "unanchored"
    return replace(sentence, graph=graph, built=None if has_anchors else (graph, value))


def with_graph(sentence: Sentence) -> Sentence:
    """The sentence with the graph of its tree, if it has a tree and no graph yet."""
    needed = sentence.graph is None and sentence.tree is not None
    return postprocess(sentence) if needed else sentence


def graphbank_of(sentence: Sentence) -> Graphbank:
    if sentence.graphbank is None:
        raise AmtoolError("cannot tell the graphbank", sentence.location, "name it with -g")
    return get_graphbank(sentence.graphbank)


def of_graphbank(name: str, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Pass the sentences on, but refuse one that says it is of another graphbank."""
    for sentence in sentences:
        if differ(name, sentence.graphbank):
            problem = f"this graph is {sentence.graphbank}, but the first one is {name}"
            raise AmtoolError(problem, sentence.location, "give graphs of one graphbank")
        yield sentence


def _failed(sentence: Sentence, reason: str) -> Outcome:
    """A tree of only ⊥ keeps the sentence's place, and later stages take it for an empty graph."""
    tokens = sentence.tokens or ()
    blank = replace(sentence, tokens=tokens, aligned=None, tree=(IGNORED,) * len(tokens))
    return Outcome(blank, "failed", reason)


def _name(sentence: Sentence) -> str:
    return "the sentence" if sentence.id is None else f"sentence {sentence.id}"
