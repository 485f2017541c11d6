"""What EDS makes of a parsed tree: its quantifiers are mended, and its values spelled out."""

from collections import Counter
from random import Random

import pytest

from amtool import formats
from amtool.algebra import IGNORED, NO_HEAD, Entry, parse_constant, parse_type, term_type
from amtool.graphbanks.pipeline import Pipeline, postprocess
from amtool.graphs.graph import Edge, Graph, Node, Sentence, Span, Token

PIPELINE = Pipeline("eds")
EDS = PIPELINE.graphbank
COUNTING = "(a<root> / card :carg (b / --LEX--) :ARG1 (c<s>))"
SUPERTAGS = {
    "plain": ("(a<root> / --LEX--)", "()"),
    "bare": ("(a<root> / --LEX-- :BV-of (b / udef_q))", "()"),
    "name": ("(a<root> / named :carg (b / --LEX--))", "()"),
    "det": ("(a<root> / --LEX-- :BV (b<det>))", "(det)"),
    "own": ("(a<root> / poss :ARG1 (b<det> :BV-of (c / def_explicit_q)))", "(det)"),
    "verb": ("(a<root> / --LEX-- :ARG1 (b<s>) :ARG2 (c<o>))", "(s, o)"),
    "adjective": ("(a<root> / --LEX-- :ARG1 (b<s>))", "(s)"),
    "card": ("(a<root> / card :carg (b / --LEX--))", "()"),
    "hour": ("(a<root> / basic_numbered_hour :carg (b / --LEX--) :BV-of (c / udef_q))", "()"),
}


def entry(supertag, template, head=NO_HEAD, label="ROOT"):
    graph, type = SUPERTAGS[supertag]
    return Entry(parse_constant(graph, parse_type(type))[0], template, head, label)


def graph_of(text, *tree):
    tokens = PIPELINE.tokenize(Sentence(text=text)).tokens
    mended = EDS.repair(tree, tokens)
    return postprocess(Sentence(text=text, tokens=tokens, tree=mended, graphbank="eds")).graph


def edges(graph, role):
    label = [node.label for node in graph.nodes]
    return sorted((label[a], label[b]) for a, b, own in graph.edges if own == role)


def test_a_noun_with_no_quantifier_gets_that_of_its_kind_over_its_phrase():
    old = entry("adjective", "_old_a_1", 1, "MOD_s")
    graph = graph_of("old owls", old, entry("plain", "_owl_n_1"))
    assert edges(graph, "BV") == [("udef_q", "_owl_n_1")]
    assert [node.anchors for node in graph.nodes if node.label == "udef_q"] == [(Span(0, 8),)]
    assert edges(graph_of("Ada", entry("name", "Ada")), "BV") == [("proper_q", "named")]


def test_a_determiner_takes_the_place_of_the_nouns_own_quantifier():
    graph = graph_of("no owls", entry("det", "_no_q", 1, "MOD_det"), entry("bare", "_owl_n_1"))
    assert edges(graph, "BV") == [("_no_q", "_owl_n_1")] and len(graph.nodes) == 2


def test_a_stray_determiner_moves_to_its_noun():
    tree = [
        entry("det", "_the_q", 4, "MOD_det"),
        entry("bare", "_owl_n_1", 2, "APP_s"),
        entry("verb", "_see_v_1"),
        entry("det", "_a_q", 4, "MOD_det"),
        entry("plain", "_fox_n_1", 2, "APP_o"),
    ]
    graph = graph_of("the owl sees a fox", *tree)
    assert edges(graph, "BV") == [("_a_q", "_fox_n_1"), ("_the_q", "_owl_n_1")]


def test_a_second_determiner_keeps_its_meaning_with_a_noun_of_its_own():
    determiners = entry("det", "_all_q", 2, "MOD_det"), entry("det", "_the_q", 2, "MOD_det")
    graph = graph_of("all the owls", *determiners, entry("plain", "_owl_n_1"))
    assert edges(graph, "BV") == [("_all_q", "part_of"), ("_the_q", "_owl_n_1")]
    assert edges(graph, "ARG1") == [("part_of", "_owl_n_1")]


def test_a_possessive_gives_way_to_a_determiner_and_stays_a_possessive():
    tree = entry("own", None, 2, "MOD_det"), entry("det", "_every_q", 2, "MOD_det")
    graph = graph_of("her every wish", *tree, entry("plain", "_wish_n_1"))
    assert edges(graph, "BV") == [("_every_q", "_wish_n_1")]
    assert edges(graph, "ARG1") == [("poss", "_wish_n_1")]


def test_a_determiner_with_no_noun_gets_one_and_a_verb_under_one_becomes_a_noun():
    assert edges(graph_of("some", entry("det", "_some_q")), "BV") == [("_some_q", "generic_entity")]
    graph = graph_of("the runs", entry("det", "_the_q", 1, "MOD_det"), entry("plain", "_run_v_1"))
    assert edges(graph, "BV") == [("_the_q", "_run_n_1")]


def test_gold_trees_are_left_alone(fixtures):
    for sentence, _, _ in map(PIPELINE.decompose, formats.read(fixtures / "eds/train.mrp")):
        assert EDS.repair(sentence.tree, sentence.tokens) == sentence.tree


def test_any_modifiers_end_well_typed_with_one_quantifier_for_each_noun():
    random = Random(1)
    modifiers = [("det", "_the_q"), ("det", "_no_q"), ("own", None), ("adjective", "_big_a_1")]
    for _ in range(300):
        tree = [entry(random.choice(["plain", "bare"]), "_owl_n_1")]
        for at in range(1, random.randint(1, 7)):
            supertag, template = random.choice(modifiers)
            label = "MOD_s" if supertag == "adjective" else "MOD_det"
            tree.append(entry(supertag, template, random.randrange(at), label))
        tokens = [Token("word")] * len(tree)
        mended = EDS.repair(tuple(tree), tokens)
        assert term_type(mended) == term_type(tuple(tree))
        graph = postprocess(Sentence(tokens=tuple(tokens), tree=mended, graphbank="eds")).graph
        bound = Counter(end for a, b, role in graph.edges if role == "BV" for end in (a, b))
        for at, node in enumerate(graph.nodes):
            if node.label.endswith(("_q", "_n_1", "part_of", "entity")):
                assert bound[at] == 1, tree
        assert sum(node.label == "_no_q" for node in graph.nodes) == sum(
            own.lexical_label == "_no_q" for own in tree
        )


def described(graph, text):
    return [
        (node.label, dict(node.properties).get("carg"), text[slice(*node.anchors[0])])
        for node in graph.nodes
    ]


def test_a_sum_gets_the_grammars_nodes_anchored_on_what_was_written():
    text = "Two hun\u200bdred and six"
    graph = graph_of(text, entry("card", "206"))
    assert described(graph, text) == [
        ("plus", None, "hun\u200bdred"),
        ("times", None, "hun\u200bdred"),
        ("card", "2", "Two"),
        ("card", "100", "hun\u200bdred"),
        ("card", "6", "six"),
    ]
    assert sorted(graph.edges) == [(0, 1, "ARG2"), (0, 4, "ARG3"), (1, 2, "ARG2"), (1, 3, "ARG3")]


def test_a_time_of_day_gets_its_half():
    graph = graph_of("9:30 PM", entry("hour", "9:30"))
    assert {("basic_numbered_hour", "9:30", "9:30"), ("_pm_x", None, "PM")} < set(
        described(graph, "9:30 PM")
    )
    assert edges(graph, "ARG1") == [("_pm_x", "basic_numbered_hour")]


def test_a_fraction_that_borrowed_a_cardinals_supertag_is_a_fraction():
    assert described(graph_of("2½", entry("card", "2 1/2")), "2½") == [("fraction", "2 1/2", "2½")]


def test_a_gold_sum_keeps_its_own_nodes():
    parts = [("card", 0, 5, "40"), ("plus", 0, 5, None), ("card", 6, 9, "2")]
    nodes = tuple(Node(x, (Span(a, b),), (("carg", c),) if c else ()) for x, a, b, c in parts)
    gold = Graph(nodes, (Edge(1, 0, "ARG2"), Edge(1, 2, "ARG3")), (1,))
    sentence, status, _ = PIPELINE.decompose(Sentence(text="forty-two", graph=gold))
    assert status == "exact" and [token.form for token in sentence.tokens] == ["forty", "-", "two"]


@pytest.mark.parametrize("text", ["can't", "CANNOT"])
def test_a_negation_belongs_to_its_negator(text):
    nodes = tuple(Node(label, (Span(0, len(text)),)) for label in ("neg", "_can_v_modal"))
    gold = Graph(nodes, (Edge(0, 1, "ARG1"),), (0,))
    modal, negator, _ = PIPELINE.decompose(Sentence(text=text, graph=gold)).sentence.tree
    assert "neg" in negator.supertag.labels and modal != IGNORED


def test_a_number_and_a_half_is_their_sum():
    graph = graph_of("twenty-two and a half", entry("card", "22 1/2"))
    constants = [(node.label, dict(node.properties).get("carg")) for node in graph.nodes]
    assert sorted(constants, key=str) == [
        ("card", "2"),
        ("card", "20"),
        ("fraction", "1/2"),
        ("plus", None),
        ("plus", None),
    ]
    assert edges(graph, "ARG3") == [("plus", "card"), ("plus", "fraction")]


@pytest.mark.parametrize(
    ("text", "supertag", "template", "expected"),
    [
        ("self-restraint", "bare", "_restraint_n_1", "_self-restraint_n_1"),
        ("start-up", "bare", "_startup_n_1", "_startup_n_1"),
        ("Cross-Examination", "name", "Examination", "Cross-Examination"),
    ],
)
def test_the_first_part_of_a_hyphenated_word_is_not_lost(text, supertag, template, expected):
    graph = graph_of(text, IGNORED, IGNORED, entry(supertag, template))
    noun = graph.nodes[graph.tops[0]]
    assert dict(noun.properties).get("carg", noun.label) == expected


def test_the_first_part_of_a_hyphenated_word_is_not_said_twice():
    single = entry("adjective", "_single_a_1", 2, "MOD_s")
    graph = graph_of("single-platform", single, IGNORED, entry("bare", "_single-platform_n_1"))
    assert edges(graph, "ARG1") == [("_single_a_1", "_platform_n_1")]


def test_a_dash_joins_no_words():
    graph = graph_of("well - owls", IGNORED, IGNORED, entry("bare", "_owl_n_1"))
    assert edges(graph, "BV") == [("udef_q", "_owl_n_1")]


def test_a_quantifier_does_not_make_a_noun_of_the_weather():
    rain = entry("bare", "_snow_v_1", 1, "APP_s")
    graph = graph_of("it might snow", IGNORED, entry("adjective", "_might_v_modal"), rain)
    assert [node.label for node in graph.nodes] == ["_might_v_modal", "_snow_v_1"]


@pytest.mark.parametrize(
    ("label", "negated"), [("_no+longer_a_1", []), ("_long_a_1", ["_long_a_1"])]
)
def test_a_negator_that_no_label_spells_negates_the_next_word(label, negated):
    graph = graph_of("no longer", IGNORED, entry("plain", label))
    assert edges(graph, "ARG1") == [("neg", word) for word in negated]


@pytest.mark.parametrize("text", ["or not owls", "not only owls"])
def test_a_not_that_negates_nothing_gets_no_node(text):
    graph = graph_of(text, IGNORED, IGNORED, entry("bare", "_owl_n_1"))
    assert "neg" not in [node.label for node in graph.nodes]


def test_a_label_that_spells_a_whole_hyphenated_word_is_anchored_on_it():
    graph = graph_of("bric-a-brac", entry("bare", "_bric-a-brac_n_1"), *[IGNORED] * 4)
    assert {node.anchors for node in graph.nodes} == {(Span(0, 11),)}


def test_an_amount_is_anchored_on_its_minus_sign_too():
    dollars = entry("bare", "_dollar_n_1")
    amount = Entry(*parse_constant(COUNTING, parse_type("(s)"))[:1], "-5", 1, "MOD_s")
    [card] = [node for node in graph_of("-$5", IGNORED, dollars, amount).nodes if node.properties]
    assert card.anchors == (Span(0, 3),)
