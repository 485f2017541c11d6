"""From graphs to trees and back."""

import random
from dataclasses import replace

import pytest

from amtool import formats
from amtool.graphbanks.pipeline import Pipeline, postprocess
from amtool.graphs.graph import Edge, Graph, Node, Sentence
from amtool.scoring import main_score

UNTRAINED = Pipeline("amr")


def entries(sentence):
    return {token.form: entry for token, entry in zip(sentence.tokens, sentence.tree, strict=True)}


def test_control_is_in_the_type_of_the_verb(amr):
    graph = "(w / want-01 :ARG0 (c / cat) :ARG1 (s / sleep-01 :ARG0 c))"
    tree = entries(UNTRAINED.decompose(amr("Cats want to sleep", graph)).sentence)
    assert str(tree["want"].supertag.type) == "(o(s()))"
    assert (tree["Cats"].head, tree["Cats"].label) == (1, "APP_s")


def test_a_second_mention_needs_no_special_type(amr):
    graph = "(l / lose-02 :ARG0 (b / boy) :ARG1 (h / hat :poss b))"
    sentence, status, _ = UNTRAINED.decompose(amr("The boy lost his hat", graph))
    assert status == "exact"
    assert str(entries(sentence)["lost"].supertag.type) == "(o(), s())"
    assert sentence.tokens[3].replacement == "= 2 boy"


def test_all_names_share_their_supertags(amr):
    graph = """(v / visit-01 :ARG0 (p / person :wiki - :name (n / name :op1 "Ada" :op2 "King"))
        :ARG1 (c / city :wiki "Oslo" :name (m / name :op1 "Oslo")))"""
    sentence, status, _ = UNTRAINED.decompose(amr("Ada King visited Oslo", graph))
    tree = entries(sentence)
    assert status == "exact"
    assert tree["King"].supertag == tree["Oslo"].supertag
    assert (tree["King"].lexical_label, tree["Oslo"].lexical_label) == ("person", "city")


def test_a_modifier_of_an_inner_node_leaves_the_supertag_as_it_is(amr):
    graph = "(s / sing-01 :ARG0 (p / person :ARG0-of (h / have-org-role-91 :ARG2 (m / mayor{}))))"
    plain = UNTRAINED.decompose(amr("The mayor sang", graph.format("")))
    modified = UNTRAINED.decompose(amr("The deputy mayor sang", graph.format(" :mod (d / deputy)")))
    assert modified.status == "exact"
    assert entries(modified.sentence)["mayor"].supertag == entries(plain.sentence)["mayor"].supertag


@pytest.mark.parametrize(
    ("text", "graph"),
    [
        ("It is imperative", "(i / imperative :domain (t / it))"),
        ("Go !", "(g / go-02 :mode imperative :ARG0 (y / you))"),
        ("My name", "(n / name :poss (i / i))"),
        ("He left", '(l / leave-11 :ARG0 (p / person :wiki "X" :name (n / name :op1 "Xavier")))'),
        ("Jean - Luc", '(p / person :name (n / name :op1 "Jean-Luc"))'),
        ("Jean - Luc", '(p / person :name (n / name :op1 "Jean" :op2 "Luc"))'),
        ('the "A|B" mark', r'(m / mark :name (n / name :op1 "\"A|B\""))'),
        ("on 080605", "(d / date-entity :year 2008 :month 6 :day 5)"),
        ("She hurt herself", "(h / hurt-01 :ARG0 (s / she) :ARG1 s)"),
        ("Cats wash", "(w / wash-01 :ARG0 (c / cat) :ARG1 c)"),
        ("Loops loop", "(l / loop-01 :ARG0 l)"),
    ],
)
def test_odd_graphs_come_back_through_a_file(amr, tmp_path, text, graph):
    gold = amr(text, graph)
    sentence, status, _ = UNTRAINED.decompose(gold)
    formats.write([sentence], tmp_path / "tree.amconll", format="amconll")
    restored = postprocess(next(formats.read(tmp_path / "tree.amconll")))
    assert status == "exact"
    assert UNTRAINED.graphbank.is_same(gold.graph, restored.graph, ())


@pytest.mark.parametrize(
    ("text", "graph", "reason"),
    [
        ("a b c", "(a / a :ARG0 (b / b :ARG0 (c / c :ARG0 a)))", "loses the edge c :ARG0 a"),
        ("Cats sleep", "(s / sleep-01 :ARG0 (c / cat) :ARG0 c)", "repeats an edge"),
        ("Hm, hm.", "(s / sleep-01 :ARG0 (c / cat))", "no word could be aligned"),
    ],
)
def test_a_flawed_graph_gets_an_approximate_tree_and_a_reason(amr, text, graph, reason):
    outcome = UNTRAINED.decompose(amr(text, graph))
    assert (outcome.status, bool(outcome.sentence.tree)) == ("approximate", True)
    assert reason in outcome.reason


def test_any_graph_gets_a_tree_that_keeps_its_concepts(fitted):
    rng = random.Random(4)
    concepts = ["and", "cat", "person", "see-01", "have-degree-91", "he", "date-entity", "name"]
    roles = ["ARG0", "ARG1", "op1", "op2", "mod", "time", "part", "name", "domain"]
    words = ["cat", "saw", "and", "he", "his", "in", "of", ",", "2", "Ada", "'s"]
    constants = [(), (), (("polarity", "-"),), (("op1", "Ada"),), (("quant", "2"), ("wiki", "-"))]
    for _ in range(400):
        size = rng.randint(1, 8)
        nodes = [Node(rng.choice(concepts), (), rng.choice(constants)) for _ in range(size)]
        edges = [
            Edge(rng.randrange(size), rng.randrange(size), rng.choice(roles))
            for _ in range(rng.randint(0, size + 3))
        ]
        text = " ".join(rng.choices(words, k=rng.randint(1, 10)))
        tops = () if size == 7 else (0,)  # some graphs have no top
        gold = Sentence(text=text, graph=Graph(tuple(nodes), tuple(edges), tops))
        outcome = fitted.decompose(gold)
        assert outcome.status != "failed", gold
        restored = postprocess(outcome.sentence).graph
        assert sorted(n.label for n in restored.nodes) == sorted(n.label for n in nodes), gold


def test_the_little_prince_comes_back(data):
    dev = list(formats.read(data / "corpora/amr-little-prince/dev.amr"))
    trees = [outcome.sentence for outcome in map(UNTRAINED.fit(dev).decompose, dev)]
    assert main_score(dev, [postprocess(replace(tree, graph=None)) for tree in trees], "amr") > 0.97


def test_the_alignments_of_a_release_are_followed(data):
    sentence = UNTRAINED.preprocess(next(formats.read(data / "samples/bio-aligned.amr")))
    tokens = {node.label: node.token for node in sentence.aligned.nodes}
    assert (tokens["and"], tokens["mutate-01"], tokens["_name_"]) == (18, 3, 5)


def test_a_tree_of_the_original_parser_is_restored(amr, tmp_path):
    rows = [
        "Ada_King _name_ (p<root>+/+person++:name+(n+/+--LEX--)) _NAME_ () 3 APP_s",
        "never _ (n<root>+/+--LEX--++:polarity-of+(m<mod>)) - (mod()) 3 MOD_mod",
        "sang _ (v<root>+/+--LEX--++:ARG0+(x<s>)) sing-01 (s()) 0 ROOT",
        "1,200 _number_ (n<root>+/+--LEX--++:frequency-of+(m<mod>)) _NUMBER_ (mod()) 3 MOD_mod",
        "1851-02-03 _date_ (d<root>+/+--LEX--++:time-of+(m<mod>)) _DATE_ (mod()) 3 MOD_mod",
    ]
    lines = [
        "\t".join([str(number), *row[:2], "_", "_", "O", *row[2:], "true"]).replace("+", " ")
        for number, row in enumerate(map(str.split, rows), 1)
    ]
    (tmp_path / "a.amconll").write_text("#framework:amr\n" + "\n".join(lines) + "\n\n")
    graph = """(s / sing-01 :ARG0 (p / person :name (n / name :op1 "Ada" :op2 "King")) :polarity -
        :frequency 1200 :time (d / date-entity :year 1851 :month 2 :day 3))"""
    restored = postprocess(next(formats.read(tmp_path / "a.amconll")))
    assert UNTRAINED.graphbank.is_same(amr("-", graph).graph, restored.graph, ())
