"""Enhanced dependencies, from a graph to its tree and back."""

from dataclasses import replace
from itertools import islice
from random import Random

import pytest

from amtool import formats
from amtool.decomposition.reachability import reachable
from amtool.formats.conll.enhanced import basic_tree, deps_cells
from amtool.graphbanks import get_graphbank
from amtool.graphbanks.pipeline import Pipeline, postprocess
from amtool.graphs.dependencies import in_a_cycle
from amtool.graphs.graph import AlignedGraph, AlignedNode, Edge, Sentence, Token
from tests.enhanced import GAPPING, SENTENCES, blanked, column, conllu


@pytest.fixture
def decompose(tmp_path):
    def outcome(text):
        (tmp_path / "in.conllu").write_text(text, "utf-8")
        (sentence,) = formats.read(tmp_path / "in.conllu", graphbank="eud")
        return Pipeline("eud").decompose(sentence)

    return outcome


def restored(outcome):
    return formats.FORMATS["conllu"].encode(postprocess(outcome.sentence))


def edge_labels(outcome):
    return [label for entry in outcome.sentence.tree for _, _, label in entry.supertag.edges]


@pytest.mark.parametrize("name", SENTENCES)
def test_the_tree_gives_back_the_graph_and_the_basic_tree(decompose, name):
    text = conllu(SENTENCES[name])
    outcome = decompose(text)
    assert outcome.status == "exact"
    for number in 7, 8, 9:
        assert column(restored(outcome), number) == column(text, number)


@pytest.mark.parametrize("name", SENTENCES)
def test_a_graph_needs_no_basic_tree(decompose, name):
    text = blanked(conllu(SENTENCES[name]), 7, 8)
    assert column(restored(decompose(text)), 9) == column(text, 9)


@pytest.mark.parametrize(
    "name",
    ["control and coordination", "object control", "a passive conjunct", "a list", "an agent"],
)
def test_the_usual_enhancements_leave_nothing_to_learn_but_the_basic_tree(decompose, name):
    text = conllu(SENTENCES[name])
    assert edge_labels(decompose(text)) == [label for label in column(text, 8) if label != "root"]


@pytest.mark.parametrize(
    ("words", "label"),
    [("athwart of", "obl:athwart_of"), ("Вместо того", "obl:вместо_того"), ("@ |", "obl")],
)
def test_a_label_takes_whatever_word_the_sentence_has(decompose, words, label):
    sentence = decompose(conllu(SENTENCES["a fixed phrase"])).sentence
    tokens, tree = list(sentence.tokens), list(sentence.tree)
    for at, form in enumerate(words.split(), 2):
        tokens[at], tree[at] = Token(form), tree[at]._replace(lexical_label="$LOWER$")
    other = Sentence(tokens=tuple(tokens), tree=tuple(tree), graphbank="eud")
    assert deps_cells(postprocess(other).graph)[-1] == f"2:{label}"


@pytest.mark.parametrize(
    ("name", "label"),
    [("a case", "obl@as=obl:*:loc"), ("a word in any relation", "xcomp@as=xcomp:*")],
)
def test_no_supertag_holds_the_word(decompose, name, label):
    assert edge_labels(decompose(conllu(SENTENCES[name])))[-1] == label


def test_a_word_that_the_sentence_lacks_is_reported_and_never_learned(decompose):
    outcome = decompose(conllu("Go/0/root home/1/obl/1:obl:to"))
    assert outcome.status == "approximate"
    assert "loses the edge Go :obl:to home" in outcome.reason
    assert edge_labels(outcome) == ["obl"]


def test_an_empty_node_is_reported_and_its_dependents_keep_their_basic_relations(decompose):
    outcome = decompose(GAPPING)
    assert (outcome.status, "loses 1 empty node" in outcome.reason) == ("approximate", True)
    assert column(restored(outcome), 9)[3:] == ["5:cc", "2:conj", "5:orphan"]


def test_any_parse_is_a_tree_and_a_connected_graph():
    """A parser may put any mark anywhere, leave words out, and give others two heads."""
    relations = ["conj", "xcomp", "nsubj", "obl", "case", "acl:relcl", "root", "fixed", "cc"]
    marks = ["", "@ref", "@as", "@gap=obj", "@shared", "@top", "@subject=nsubj", "@extra"]
    random, bank = Random(1), get_graphbank("eud")
    sentence = Sentence(tokens=tuple(map(Token, "abcdef"))).anchored()
    for _ in range(500):
        nodes = tuple(AlignedNode("w", at) for at in sorted(random.sample(range(6), 5)))
        edges = tuple(
            Edge(*random.choices(range(5), k=2), random.choice(relations) + random.choice(marks))
            for _ in range(6)
        )
        graph = bank.restore(AlignedGraph(nodes, edges, 0), sentence)
        heads = [head for head, _ in basic_tree(graph)]
        assert (heads.count(-1), in_a_cycle(heads)) == (1, None)
        assert reachable(graph.tops, (edge[:2] for edge in graph.edges)) == set(range(6))
        assert all(source != target and "@" not in label for source, target, label in graph.edges)


@pytest.mark.parametrize("corpus", ["ud-ewt", "ud-gum"])
def test_nearly_all_words_of_a_real_treebank_keep_their_deps(data, corpus):
    kept = total = 0
    for gold in islice(
        formats.read(data / "corpora" / corpus / "dev.conllu.gz", graphbank="eud"), 300
    ):
        found = postprocess(replace(Pipeline("eud").decompose(gold).sentence, graph=None))
        pairs = list(zip(deps_cells(gold.graph), deps_cells(found.graph), strict=True))
        kept, total = kept + sum(a == b for a, b in pairs), total + len(pairs)
    assert kept / total > 0.99
