"""The stages on either side of the parser: from a corpus to AM trees, and from trees to graphs.

    training   Pipeline.fit, if the bank learns to align; Pipeline.decompose; Pipeline.remember
    parsing    Pipeline.tokenize; the parser; Pipeline.with_tree; postprocess
               (`Pipeline.with_parse` is the last two in one)

The way to a tree depends on a rule table, a tagger and what was learned, so it needs a `Pipeline`.
The way back needs only the name of the sentence's graphbank, so it is made of plain functions.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any

from amtool.algebra import IGNORED, Tree
from amtool.decomposition.report import Outcome
from amtool.decomposition.rules import Rules
from amtool.errors import AlgebraError, AmtoolError
from amtool.formats.format import GOLD_TREE, without_graph
from amtool.formats.mrp import name_extras
from amtool.graphbanks import Graphbank, get_graphbank, lost_parts
from amtool.graphs.bilexical import adds_to_tokens
from amtool.graphs.declarations import declared, differ
from amtool.graphs.graph import AlignedGraph, Graph, Sentence, Token
from amtool.text.tokenizer import tag

_GIVE_TEXT = 'give it as `# ::snt` in PENMAN, as "input" in MRP, or with --text for native EDS'


class Pipeline:
    """Tokenises, aligns and decomposes the sentences of one graphbank.

    It runs the steps that all banks share, and leaves the rest to its `Graphbank`. A new bank
    therefore subclasses that, and not this. Methods that learn return a new pipeline.

    Args:
        graphbank: The name of a bank, or of a corpus such as `amr-bio`. With `rules`, an unknown
            name is a new bilexical bank.
        spacy: The spaCy pipeline to tag with. Without one, lemmas come from the corpus or a table.
        rules: A rule table to replace the bank's own.
        random_rules: A seed with which to shuffle the table, as in the paper's ablation.
        lexicons: A folder of word lists, for a bank that can use them.
        guided: Whether a gold graph's anchors may say where its text is split. That suits
            training. Tokens that are written to a file, which a parser may read, must not be.

    Raises:
        AmtoolError: If the bank is unknown, or has no use for the rules or the word lists.
    """

    def __init__(
        self,
        graphbank: str,
        *,
        spacy: str | None = None,
        rules: Rules | None = None,
        random_rules: int | None = None,
        lexicons: str | Path | None = None,
        guided: bool = True,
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
        self.graphbank = bank.with_rules(rules)
        self.spacy = spacy
        self.guided = guided

    def fit(self, sentences: Iterable[Sentence]) -> "Pipeline":
        """Return a pipeline whose bank has learned to align from a corpus, if it needs to."""
        return self.with_bank(self.graphbank.fit(map(self.with_tokens, sentences)))

    def remember(self, trees: Iterable[tuple[Sequence[Token], Tree]]) -> "Pipeline":
        """Return a pipeline whose bank has learned what parsing needs from the training trees."""
        return self.with_bank(self.graphbank.remember(trees))

    def with_bank(self, bank: Graphbank) -> "Pipeline":
        """Return a copy of the pipeline that uses `bank`."""
        changed = copy(self)
        changed.graphbank = bank
        return changed

    def with_tokens(self, sentence: Sentence) -> Sentence:
        """Tokenise and tag a corpus's sentence, which keeps its graph.

        A sentence that is already tagged, aligned or decomposed is returned as it is.
        """
        is_ready = sentence.is_tagged and sentence.tokens is not None
        if is_ready or sentence.aligned is not None or sentence.tree is not None:
            return sentence
        return replace(self._tokenize(sentence, sentence.graph, sentence.metadata), is_tagged=True)

    def tokenize(self, sentence: Sentence) -> Sentence:
        """Make a parser's input: the text and the tagged tokens, with no graph and no tree.

        Tokens that the sentence has already are not split anew. With neither tokens nor text, it
        raises AmtoolError.
        """
        sentence = _without_partial_tags(sentence)
        return self._tokenize(sentence, None, without_graph(sentence.metadata))

    def _tokenize(
        self, sentence: Sentence, graph: Graph | None, metadata: Mapping[str, Any]
    ) -> Sentence:
        sentence = sentence.anchored()
        tokens = sentence.tokens
        if tokens is None:
            if sentence.text is None:
                raise AmtoolError(f"{_name(sentence)} has no text", sentence.location, _GIVE_TEXT)
            tokens = tuple(self.graphbank.tokenize(sentence.text, graph if self.guided else None))
        return Sentence(
            id=sentence.id,
            text=sentence.text,
            tokens=tuple(self.graphbank.retag(tag(self.graphbank.normalize(tokens), self.spacy))),
            graph=graph,
            graphbank=self.graphbank.name,
            metadata=metadata,
            location=sentence.location,
            unread=sentence.unread,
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
        """Find a sentence's tree, and check it by evaluating it. A given tree is kept unchecked.

        Returns:
            The sentence with its tree, and a status. That is `exact` if the tree gives the graph
            back, `approximate` if not quite, and `failed` if there is no tree but one of only ⊥.
            The last two come with a reason.

        Raises:
            AmtoolError: If the sentence has no graph, or neither text nor tokens.
        """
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
            gold = self.graphbank.without_redundancy(gold)
        except AlgebraError as error:
            return _failed(sentence, error.problem)
        except RecursionError:
            return _failed(sentence, "it is nested too deeply")
        flaw = self.graphbank.why_approximate(gold, sentence.aligned)
        sentence = self._with_gold_tree(sentence, gold, tree)
        restored = postprocess(sentence).graph or Graph()
        extras = name_extras(gold, sentence.metadata)  # a tree has no room for any of them
        if misfit := self.graphbank.why_misplaced(gold, sentence):
            flaw = misfit
        elif not self.graphbank.is_same(gold, restored, sentence.tokens or ()):
            flaw = lost_parts.describe(gold, restored, extras)
        elif extras:
            flaw = lost_parts.describe(gold, gold, extras)
        return Outcome(sentence, "approximate" if flaw else "exact", flaw)

    def _with_gold_tree(self, sentence: Sentence, gold: Graph, tree: Tree) -> Sentence:
        """Mark the tree as gold where a writer would otherwise take lemmas or tags from it."""
        bank, metadata = self.graphbank.declaration, sentence.metadata
        if bank.is_treebank or (
            bank.nodes_are_words and adds_to_tokens(gold, sentence.tokens or ())
        ):
            metadata = {**metadata, GOLD_TREE: "true"}
        return replace(sentence, aligned=None, tree=tree, metadata=metadata)

    def with_tree(self, sentence: Sentence, tree: Tree) -> Sentence:
        """Give a tokenised sentence a parser's tree, repaired and completed by the graphbank."""
        tree = self.graphbank.repair(tree, sentence.tokens or ())
        return self.graphbank.complete(replace(sentence, tree=tree))

    def with_parse(self, sentence: Sentence, tree: Tree) -> Sentence:
        """Return what `with_tree` and then `postprocess` do, with the tree evaluated only once."""
        tree = self.graphbank.repair(tree, sentence.tokens or ())
        return postprocess(*self.graphbank.complete_with_value(replace(sentence, tree=tree)))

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
        return bank.decompose(bank.derive_aligned(source, tokens), tokens) if tokens else ()

    def with_derived_graph(self, sentence: Sentence, source: Graph) -> Sentence:
        """Give a sentence the graph of its `derived_tree`, mostly without finding that tree.

        The sentence gets the empty tree, which only marks its graph as a parser's.
        """
        bank, tokens = self.graphbank, sentence.tokens or ()
        value = tokens and bank.value_without_tree(bank.derive_aligned(source, tokens), tokens)
        if not value:
            return replace(self.with_parse(sentence, self.derived_tree(sentence, source)), tree=())
        return postprocess(replace(sentence, tree=()), value)

    def to_dict(self) -> dict[str, Any]:
        """Return what a model stores of the pipeline, as JSON values."""
        return {"graphbank": self.graphbank.name, "spacy": self.spacy, **self.graphbank.to_dict()}

    @staticmethod
    def from_dict(data: Mapping[str, Any]) -> "Pipeline":
        """Rebuild a pipeline from what `to_dict` returned."""
        pipeline = Pipeline(data["graphbank"], spacy=data["spacy"])
        pipeline.graphbank = pipeline.graphbank.with_dict(data)
        return pipeline


def evaluate_tree(
    sentence: Sentence, value: AlignedGraph | None = None
) -> tuple[Graph, AlignedGraph | None]:
    """Evaluate a sentence's tree, unless its `value` is at hand, and restore the graph.

    Returns:
        The restored graph, and the aligned graph that it was restored from. With no tree, or one
        of only ⊥, they are an empty graph and None.

    Raises:
        AmtoolError: If the graphbank is unknown, or the tree cannot be evaluated.
    """
    bank, sentence = graphbank_of(sentence), sentence.anchored()
    try:
        value = value or bank.assemble(sentence.tree or (IGNORED,), sentence.tokens or ())
        return bank.restore(value, sentence), value
    except AmtoolError as error:
        problem = f"{_name(sentence)}: {error.problem}"
        raise AmtoolError(problem, sentence.location, error.remedy) from None


def postprocess(sentence: Sentence, value: AlignedGraph | None = None) -> Sentence:
    """Add the graph of the sentence's tree, as `evaluate_tree` finds it."""
    return postprocess_with_value(sentence, value)[0]


def postprocess_with_value(
    sentence: Sentence, value: AlignedGraph | None = None
) -> tuple[Sentence, AlignedGraph | None]:
    """Return what `postprocess` does, and the evaluated tree that the graph was restored from."""
    sentence = sentence.anchored()
    graph, value = evaluate_tree(sentence, value)
    has_anchors = declared(sentence.graphbank).kind != "unanchored"
    return replace(sentence, graph=graph, built=None if has_anchors else (graph, value)), value


def with_graph(sentence: Sentence) -> Sentence:
    """Add the graph of the sentence's tree, if it has a tree and no graph yet."""
    needed = sentence.graph is None and sentence.tree is not None
    return postprocess(sentence) if needed else sentence


def graphbank_of(sentence: Sentence) -> Graphbank:
    """Look up the bank that a sentence names. Raise AmtoolError if that is none, or unknown."""
    if sentence.graphbank is None:
        raise AmtoolError("cannot tell the graphbank", sentence.location, "name it with -g")
    return get_graphbank(sentence.graphbank)


def of_graphbank(name: str, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Pass the sentences on, but refuse one that says it is of another graphbank."""
    for sentence in sentences:
        if differ(name, sentence.graphbank):
            problem = f"this graph is {sentence.graphbank}, but the first one is {name}"
            raise AmtoolError(
                problem,
                sentence.location,
                "give graphs of one graphbank, or select one with -g",
            )
        yield sentence


def _without_partial_tags(sentence: Sentence) -> Sentence:
    """A table that was made from MRP may tag just the graph's words, which gives them away."""
    tokens = sentence.tokens or ()
    if declared(sentence.graphbank).kind != "bilexical" or len({not t.pos for t in tokens}) < 2:
        return sentence
    return replace(sentence, tokens=tuple(t._replace(lemma=None, pos=None) for t in tokens))


def _failed(sentence: Sentence, reason: str) -> Outcome:
    """A tree of only ⊥ keeps the sentence's place, and later stages take it for an empty graph."""
    tokens = sentence.tokens or ()
    blank = replace(sentence, tokens=tokens, aligned=None, tree=(IGNORED,) * len(tokens))
    return Outcome(blank, "failed", reason)


def _name(sentence: Sentence) -> str:
    return "the sentence" if sentence.id is None else f"sentence {sentence.id}"
