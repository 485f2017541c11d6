from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from amtool import formats
from amtool.algebra import parse_type
from amtool.graphbanks import get_graphbank
from amtool.graphbanks.pipeline import Pipeline, postprocess
from amtool.graphs.bilexical import word_node
from amtool.graphs.graph import Edge, Graph, Sentence, Token

BANKS = ["dm", "pas", "psd"]


@pytest.fixture(scope="module")
def analysis(fixtures):
    """For each word of the fixture that starts so: its type, and its edge with its head."""

    def analyse(bank, start):
        corpus = formats.read(fixtures / bank / "train.sdp")
        (sentence,) = (each for each in corpus if each.text.startswith(start))
        forms = [token.form for token in sentence.tokens] + ["ART-ROOT"]
        tree = Pipeline(bank).decompose(sentence).sentence.tree
        return {
            form: (entry.supertag.type, entry.label, forms[entry.head])
            for form, entry in zip(forms, tree, strict=True)
            if entry.supertag
        }

    return analyse


def sentence_of(size, edges, tops, bank):
    sentence = Sentence(tokens=tuple(Token(f"w{at}", pos="X") for at in range(size))).anchored()
    nodes = tuple(word_node(at, token, None) for at, token in enumerate(sentence.tokens))
    graph = Graph(nodes, tuple(edges), tuple(tops))
    return Sentence(None, sentence.text, sentence.tokens, graph, graphbank=bank)


@pytest.mark.parametrize("bank", BANKS)
def test_the_shy_cat_wants_to_eat_as_in_the_paper(analysis, bank):
    words = analysis(bank, "The shy cat")
    assert words["wants"] == (parse_type("(o(s()))"), "APP_art-snt1", "ART-ROOT")
    assert words["cat"] == (parse_type("()"), "APP_s", "wants")
    assert words["eat"] == (parse_type("(s())"), "APP_o", "wants")
    assert words["shy"][1:] == ("MOD_s" if bank == "dm" else "MOD_mod", "cat")


@pytest.mark.parametrize(
    ("bank", "start", "word", "type"),
    [
        # Object control
        ("dm", "Mary persuaded", "persuaded", "(o2(s_UNIFY_o()), s())"),
        ("pas", "Mary persuaded", "persuaded", "(mod(s_UNIFY_o()), s())"),
        ("psd", "Mary persuaded", "persuaded", "(o(s_UNIFY_oo()), s())"),
        # Raising
        *((bank, "The owl seems", "seems", "(o(s()))") for bank in BANKS),
        # The copula
        ("dm", "Giraffes are tall ", "tall", "(s())"),
        ("pas", "Giraffes are tall ", "are", "(o(mod_UNIFY_s()))"),
        ("psd", "Giraffes are tall ", "are", "(o(), s())"),
        # Comparatives
        ("dm", "Owls hunt sooner", "sooner", "(mod(s()), s2())"),
        ("pas", "Giraffes are taller", "are", "(o(mod_UNIFY_s()))"),
        ("psd", "Owls hunt sooner", "sooner", "(mod(s()), mod2())"),
        # Coordination
        ("dm", "John and Mary", "Mary", "(coord())"),
        ("pas", "John and Mary", "and", "(op1(), op2())"),
        ("psd", "John and Mary", "and", "(op(), op2())"),
        ("dm", "Cats eat and", "sleep", "(coord(), s())"),
        ("pas", "Cats eat and", "and", "(op1(s()), op2(s()))"),
        ("psd", "Cats eat and", "and", "(op(s()), op2(s()))"),
        ("pas", "Dogs want", "and", "(op1(s()), op2(s()))"),
        # A passive with no agent has a subject
        *((bank, "The mouse has been", "fed", "(s())") for bank in BANKS),
    ],
)
def test_constructions_get_the_types_of_the_paper(analysis, bank, start, word, type):
    assert analysis(bank, start)[word][0] == parse_type(type)


@pytest.mark.parametrize("bank", ["dm", "pas"])
def test_a_relative_clause_keeps_its_verbs_type(analysis, bank):
    transitive = parse_type("(o(), s())")
    assert analysis(bank, "The dog that")["chased"] == (transitive, "MOD_s", "dog")
    assert analysis(bank, "The mouse that")["fed"] == (transitive, "MOD_o", "mouse")


@pytest.mark.parametrize(
    ("start", "word", "verb"),
    [
        ("The mouse has", "been", "fed"),
        ("The mouse that", "has", "fed"),
        ("Mary will", "will", "or"),
    ],
)
def test_a_pas_auxiliary_modifies_its_verb_and_shares_the_subject(analysis, start, word, verb):
    assert analysis("pas", start)[word] == (parse_type("(o(), s())"), "MOD_o", verb)


def test_the_pas_fixtures_have_every_family_of_labels(fixtures):
    corpus = formats.read(fixtures / "pas/train.sdp")
    parts = {part for s in corpus for edge in s.graph.edges for part in edge.label.split("_")}
    families = "verb aux adj noun det prep comp conj coord relative poss app punct quote"
    assert parts == {
        *families.split(),
        "lparen",
        "rparen",
        "lgs",
        "it",
        "MOD",
        "ARG1",
        "ARG2",
        "ARG3",
    }


@pytest.mark.parametrize(
    ("bank", "labels"),
    [
        ("dm", ["ARG1", "ARG2", "ARG3", "BV", "_and_c", "mwe"]),
        ("pas", ["verb_ARG1", "verb_ARG2", "aux_ARG1", "aux_ARG2", "coord_ARG1", "prep_MOD"]),
        ("psd", ["ACT-arg", "PAT-arg", "RSTR", "CPR", "CONJ.member", "CONJ.member"]),
    ],
)
def test_any_graph_gets_a_tree_that_sdp_can_hold(tmp_path, bank, labels):
    random, pipeline, restored = Random(0), Pipeline(bank), []
    for _ in range(100):
        size = random.randint(1, 8)
        pairs = {(random.randrange(size), random.randrange(size)) for _ in range(size + 2)}
        edges = [Edge(*pair, random.choice(labels)) for pair in sorted(pairs)]
        tops = random.sample(range(size), random.randint(0, min(size, 2)))
        outcome = pipeline.decompose(sentence_of(size, edges, tops, bank))
        assert outcome.status != "failed"
        restored.append(postprocess(outcome.sentence))
        assert len(restored[-1].graph.nodes) == size
        if outcome.status == "exact":
            assert set(restored[-1].graph.edges) == set(edges)
    formats.write(restored, tmp_path / "out.sdp", format="sdp")


def test_thirty_coordinated_verbs_share_their_subject():
    verbs = range(2, 32)
    edges = [e for v in verbs for e in (Edge(1, v, "CONJ.member"), Edge(v, 0, "ACT-arg"))]
    assert Pipeline("psd").decompose(sentence_of(32, edges, verbs, "psd")).status == "exact"


def test_a_corpus_teaches_its_own_way_of_splitting_words():
    corpus = [(tuple(map(Token, ["well", "-", "fed", "'s"])), ())]
    text = "Ada's well-fed owl"
    assert [token.form for token in get_graphbank("dm").tokenize(text)] == [
        "Ada",
        "’s",
        "well-fed",
        "owl",
    ]
    learned = get_graphbank("dm").with_dict(get_graphbank("dm").remember(corpus).to_dict())
    assert [token.form for token in learned.tokenize(text)] == [
        "Ada",
        "'s",
        "well",
        "-",
        "fed",
        "owl",
    ]


@pytest.mark.parametrize(
    ("name", "floor"),
    [
        ("dm.sdp", 0.98),
        ("psd.sdp", 0.96),
        ("pas.sdp", 1),
        ("dm.mrp", 0.98),
        ("psd.mrp", 0.96),
    ],
)
def test_real_graphs_are_restored(data, name, floor):
    corpus = list(formats.read(data / "samples" / name))
    counts = Counter(each.status for each in map(Pipeline(corpus[0].graphbank).decompose, corpus))
    assert counts["failed"] == 0
    assert counts["exact"] >= floor * len(corpus)


def test_the_words_of_a_parsed_phrase_share_its_lemma():
    edges = [Edge(1, 0, "mwe"), Edge(2, 1, "mwe"), Edge(2, 3, "ARG1")]
    given = Pipeline("dm").decompose(sentence_of(4, edges, [2], "dm")).sentence
    forms = [token.form.lower() for token in given.tokens]
    labels = [node.label for node in postprocess(get_graphbank("dm").complete(given)).graph.nodes]
    assert labels == [*["+".join(forms[:3])] * 3, None]


@pytest.mark.parametrize(("conjunction", "negations"), [("_but_c", 1), ("_but+not_c", 0), ("", 1)])
def test_a_not_that_no_edge_spells_is_put_back(conjunction, negations):
    sentence = Sentence(tokens=tuple(map(Token, ["rich", "but", "not", "happy"]))).anchored()
    nodes = tuple(word_node(at, sentence.tokens[at], None) for at in (0, 3))
    graph = Graph(nodes, (Edge(0, 1, conjunction),), (0,))
    given = Pipeline("dm").decompose(replace(sentence, graph=graph, graphbank="dm")).sentence
    mended = replace(given, tree=get_graphbank("dm").repair(given.tree, given.tokens))
    assert [edge.label for edge in postprocess(mended).graph.edges].count("neg") == negations
