"""A derived graph is the same whether or not its tree is found on the way."""

import random
from collections import Counter
from itertools import combinations

from amtool.graphbanks.pipeline import Pipeline, postprocess
from amtool.graphbanks.sdp.lossless import has_only_triangles, is_lossless
from amtool.graphs.graph import Edge, Graph, Node, Sentence

DM = Pipeline("dm")
WORDS = {
    "owls": "_owl_n_1",
    "hunted": "_hunt_v_1",
    "seems": "_seem_v_to",
    "but": "_but_c",
    "Ada": "named",
    "5": "card",
    "no longer": "_no+longer_a_1",
    "not": "udef_q",  # which has no word in DM, so that the repair puts the negator back
    ",": "compound",
}


def random_eds(rng, size):
    """Make a sentence, and an EDS that is a random tree with some triangles and other cycles."""
    words = rng.choices(list(WORDS), [6, 6, 6, 1, 1, 1, 1, 0.3, 1], k=size)
    nodes, text = [], ""
    for word in words:
        nodes.append(Node(WORDS[word], ((len(text), len(text) + len(word)),)))
        text += word + " "
    order = rng.sample(range(size), size)
    pairs, done = [], 1
    while done < size:
        new = order[done : done + rng.choice([1, 2, 2])]
        pairs += combinations(rng.sample([rng.choice(order[:done]), *new], len(new) + 1), 2)
        done += len(new)
    pairs += [rng.choices(order, k=2) for _ in range(rng.choice([0, 0, 1, size]))]
    roles = [rng.sample(["ARG1", "ARG2", "ARG3"], 3) for _ in nodes]
    edges = [Edge(a, b, roles[a].pop()) for a, b in pairs if roles[a]]
    graph = Graph(tuple(nodes), tuple(edges), tuple(rng.sample(order, min(size, rng.randrange(3)))))
    return DM.tokenize(Sentence(text=text)), graph


def test_a_graph_without_its_tree_is_the_one_that_its_tree_evaluates_to():
    rng, bank, cases = random.Random(0), DM.graphbank, Counter()
    for _ in range(300):
        sentence, eds = random_eds(rng, rng.randint(1, 10))
        expected = postprocess(DM.with_tree(sentence, DM.derived_tree(sentence, eds)))
        found = DM.with_derived_graph(sentence, eds)
        assert (found.graph, found.tree) == (expected.graph, ())

        aligned = bank.derive_aligned(eds, sentence.tokens)
        if len(aligned.edges) >= len(aligned.nodes):
            cases[has_only_triangles(aligned, bank.rules), is_lossless(aligned, bank.rules)] += 1
    assert set(cases) == {(True, True), (False, True), (False, False)}


def test_a_sentence_with_no_tokens_has_the_empty_graph():
    assert DM.with_derived_graph(DM.tokenize(Sentence(text="")), Graph()).graph == Graph()
