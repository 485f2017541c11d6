"""What `-g graphs` learns from a corpus, and that its trees give any graph back."""

import tomllib
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from amtool import formats
from amtool.algebra import format_graph
from amtool.decomposition.rules import Rules
from amtool.graphbanks.graphs.tokens import tokenize
from amtool.graphbanks.pipeline import Pipeline, postprocess
from amtool.graphs.graph import Edge, Graph, Node, Sentence
from amtool.scoring import isomorphic
from amtool.text.words import words_of
from tests import learned


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    def read(text, suffix="penman"):
        path = tmp_path_factory.mktemp("corpus") / f"corpus.{suffix}"
        path.write_text(text, "utf-8")
        return list(formats.read(path, graphbank="graphs"))

    return read


@pytest.fixture(scope="module")
def corpus(read):
    return read(learned.boxes(150))


@pytest.fixture(scope="module")
def pipeline(corpus):
    return Pipeline("graphs").fit(corpus)


def supertags(pipeline, sentence):
    """Each word's sorted node labels, with its lexical label as the template."""
    tree, status, _ = pipeline.decompose(sentence)
    assert status == "exact"
    return {
        token.form: sorted(filter(None, [*entry.supertag.labels, entry.lexical_label]))
        for token, entry in zip(tree.tokens, tree.tree, strict=False)
        if entry.supertag
    }


def test_the_table_has_the_grammar_that_made_the_corpus(pipeline):
    table = pipeline.graphbank.rules.table
    owners = {row["label"]: (row["owner"], row["source"]) for row in table["edges"]}
    assert (owners["agent"], owners["theme"]) == (("origin", "s"), ("origin", "o"))
    assert owners["quality"] == ("target", "mod")
    assert (table["english"], table["scopes"]) == (False, {"holds": "origin"})
    assert (table["features"], table["naming"]) == (["tense"], ["name"])
    assert table["pieces"]["zeit"][0] == "<- when"
    assert table["pieces"]["scope (top)"][0] == "sentence"
    assert {concept: list(words) for concept, words in table["words"].items()} == {
        "scope <- not": ["nicht"],
        "mensch.n": ["leute"],
    }
    assert table["silent"] == ["die"]


def test_pieces_join_their_words_and_labels_are_edits(pipeline, read):
    (sentence,) = read("""# ::snt Jo Berg lobte die Schafe nicht.
        (b / scope :holds (p / person :name "Jo Berg") :not (c / scope :holds t :holds n
            :holds (v / loben.v :agent p :when (t / zeit :tense past) :theme (n / schaf.n))))""")
    assert supertags(pipeline, sentence) == {
        "Jo": ["$FORM$ "],
        "Berg": ["$FORM$", "person"],
        "lobte": ["$LEMMA[:-2]$en.v", "zeit"],
        "Schafe": ["$LEMMA[:-1]$.n"],
        "nicht": ["scope"],
    }


def test_scope_costs_no_supertags(pipeline, corpus):
    outcomes = list(map(pipeline.decompose, corpus))
    assert {outcome.status for outcome in outcomes} == {"exact"}
    tags = {entry.supertag for each in outcomes for entry in each.sentence.tree} - {None}
    assert len(tags) < 12
    assert sum(":holds" in format_graph(tag) for tag in tags) == 2


def test_the_written_table_is_the_learned_one_and_is_not_learned_again(pipeline, corpus):
    table = tomllib.loads(pipeline.graphbank.learned_rules())
    assert table == pipeline.graphbank.rules.table
    assert Pipeline("graphs", rules=Rules.of(table)).fit(corpus[:3]).graphbank.rules.table == table


def test_a_partial_table_is_obeyed_and_completed(corpus):
    row = {"label": "quality", "owner": "origin", "source": "how"}
    rules = Rules.of({"edges": [row], "features": []})
    table = Pipeline("graphs", rules=rules).fit(corpus).graphbank.rules.table
    assert (table["edges"][0], table["features"]) == (row, [])
    assert Counter(row["label"] for row in table["edges"]).keys() >= {"agent", "tense"}
    assert [row["label"] for row in table["edges"]].count("quality") == 1


def test_a_further_corpus_adds_words_and_keeps_the_old(pipeline, read):
    more = read(learned.boxes(60, seed=1).replace("nicht", "nie").replace("Leute", "Ada"))
    more += read(learned.boxes(60, seed=2).replace("Hunde", "Köter"))
    words = pipeline.fit(more).graphbank.rules.table["words"]
    assert (list(words["hund.n"]), list(words["mensch.n"])) == (["köter"], ["leute"])


def test_other_languages_get_no_english_lemmas(pipeline):
    sentence = Sentence(text="was")
    assert Pipeline("graphs").tokenize(sentence).tokens[0].lemma == "be"
    assert pipeline.tokenize(sentence).tokens[0].lemma == "was"


def test_a_word_licenses_only_labels_that_are_made_from_it_or_that_it_had(pipeline, corpus):
    trees = (pipeline.decompose(sentence).sentence for sentence in corpus[:40])
    labelling = pipeline.remember((each.tokens, each.tree) for each in trees).graphbank.labelling
    (word,) = words_of(pipeline.tokenize(Sentence(text="Schafe")).tokens)
    proposed = ["schaf.n", "schafe.v", "scha.n", "hund.n", "tier.n"]
    licensed = [label for label in proposed if labelling.licensed(label, word, "word", {"tier.n"})]
    assert licensed == ["schaf.n", "schafe.v", "tier.n"]
    assert not labelling.may_be_ignored(word, set())


def test_a_new_label_gets_the_usual_sense_of_its_stem_or_else_of_all(read):
    labels = ["mal-01", "hol-01", "lob-01", "kauf-03"]
    corpus = read("".join(f"# ::snt {label[:-3]}t\n(x / {label})\n\n" for label in labels))
    trees = (Pipeline("graphs").decompose(sentence).sentence for sentence in corpus)
    labelling = Pipeline("graphs").remember((t.tokens, t.tree) for t in trees).graphbank.labelling
    new = zip(["kauf-07", "sing-07"], words_of(tokenize("kauf singt")), strict=True)
    assert [labelling.licensed(*pair, "word", set()) for pair in new] == ["kauf-03", "sing-01"]


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        ("किताबें पढ़ो।", ["किताबें", "पढ़ो", "।"]),
        ("コーヒーを飲む", ["コーヒー", "を", "飲", "む"]),
        ("แมวกิน", ["แ", "ม", "ว", "กิ", "น"]),
        ("U.S. 3.5% x-ray", ["U.S.", "3.5", "%", "x", "-", "ray"]),
    ],
)
def test_any_script_is_split(text, forms):
    assert [token.form for token in tokenize(text)] == forms


def test_characters_spell_a_label_together(read):
    (sentence,) = read("# ::snt 小狗喜欢骨头。\n(x / 喜欢-01 :arg0 (g / 小狗) :arg1 (t / 骨头))")
    expected = {form: ["$LEMMA$"] for form in "小狗喜骨头"} | {"欢": ["$LEMMA$-01"]}
    assert supertags(Pipeline("graphs"), sentence) == expected


@pytest.mark.parametrize("text", ["猫が本を読んだ", "猫 が 本 を 読んだ"])
def test_an_ending_in_hiragana_does_not_hide_a_word(read, text):
    (sentence,) = read(f"# ::snt {text}\n(y / 読む :a (n / 猫) :b (h / 本))")
    assert [form[0] for form in supertags(Pipeline("graphs"), sentence)] == ["猫", "本", "読"]


def test_both_capital_is_spell_their_small_ones(read):
    dotless = "\N{LATIN SMALL LETTER DOTLESS I}"
    (sentence,) = read(f"# ::snt İnsanlar ve Ilgaz\n(i / insan :r (l / {dotless}lgaz))")
    pipeline = Pipeline("graphs", rules=Rules.of({"edges": [], "english": False}))
    assert supertags(pipeline, sentence) == {
        "İnsanlar": ["$LEMMA[:-3]$"],
        "Ilgaz": [f"{dotless}lgaz"],
    }


@pytest.mark.parametrize("edit", [{"words": {"dog": {"Köter": 1}}}, {"silent": ["Der", "Da"]}])
def test_a_table_may_have_its_words_in_any_case(read, edit):
    (sentence,) = read("# ::snt Köter Da Der bellt\n(b / bellen :a (d / dog))")
    pipeline = Pipeline("graphs", rules=Rules.of({"edges": [], **edit}))
    assert list(supertags(pipeline, sentence)) == ["Köter", "bellt"]


def test_markers_are_obeyed_and_the_other_nodes_aligned(read):
    (sentence,) = read("""# ::snt x y rot
        # ::tok x y rot
        (a / eins~e.1 :r (b / zwei~e.0 :r (c / rot)))""")
    assert supertags(Pipeline("graphs"), sentence) == {
        "x": ["zwei"],
        "y": ["eins"],
        "rot": ["$LEMMA$"],
    }


def test_of_two_like_words_a_node_takes_the_one_beside_its_neighbour(read):
    (sentence,) = read("""# ::snt red cat sees grey cat
        (s / see :b (c / cat :m (g / grey)) :a (d / cat :m (r / red)))""")
    aligned = Pipeline("graphs").preprocess(sentence).aligned
    assert [node.token for node in aligned.nodes[:5]] == [2, 4, 3, 1, 0]


def test_a_node_that_two_words_express_has_a_copy_on_each(read):
    (sentence,) = read("""# ::snt ada said ada sang
        (s / say :a (p / ada) :b (t / sing :a p))""")
    tree, status, _ = Pipeline("graphs").decompose(sentence)
    assert (status, [entry.head for entry in tree.tree[:4]]) == ("exact", [1, 4, 3, 1])


@pytest.mark.parametrize(("pointer", "edges"), [("@>r", 1), ("@>r@again", 2)])
def test_a_parse_repeats_an_edge_only_where_it_says_so(read, pointer, edges):
    (sentence,) = read("# ::snt rot blau\n(r / rot :r (b / blau))")
    sentence = Pipeline("graphs").decompose(sentence).sentence
    first, *others = sentence.tree
    first = first._replace(properties=((first.supertag.lexical, ((pointer, "blau#1"),)),))
    assert len(postprocess(replace(sentence, tree=(first, *others))).graph.edges) == edges


def test_a_parse_does_not_repeat_a_value(read):
    (sentence,) = read("# ::snt rot 1 2\n(r / rot :n 1 :n 2)")
    sentence = Pipeline("graphs").decompose(sentence).sentence
    rot, one, two, *root = sentence.tree
    tree = (rot, one, two._replace(lexical_label="1"), *root)
    assert postprocess(replace(sentence, tree=tree)).graph.nodes[0].properties == (("n", "1"),)


def test_only_a_corpus_that_needs_an_artificial_root_gets_one(read):
    one, two = read("# ::snt rot blau\n(r / rot :r (b / blau))\n\n# ::snt rot\n(r / rot)")
    topless = replace(two, graph=replace(two.graph, tops=()))
    for other, entries in (two, 2), (topless, 3):
        tree, status, _ = Pipeline("graphs").fit([one, other]).decompose(one)
        assert (status, len(tree.tree)) == ("exact", entries)


def test_anchors_come_back_and_unanchored_nodes_stay_so(read):
    corpus = read(learned.units(40), "mrp")
    pipeline = Pipeline("graphs").fit(corpus)
    for gold in corpus[:5]:
        tree, status, _ = pipeline.decompose(gold)
        anchors = sorted(node.anchors for node in postprocess(tree).graph.nodes)
        assert (status, anchors) == ("exact", sorted(node.anchors for node in gold.graph.nodes))


def test_an_anchor_inside_a_token_is_reported(read):
    node = '{"id": 0, "label": "un", "anchors": [{"from": 0, "to": 2}]}'
    line = f'{{"input": "unklar", "nodes": [{node}]}}'
    _, status, reason = Pipeline("graphs").decompose(*read(line + "\n", "mrp"))
    assert (status, reason) == ("approximate", "the tree anchors un to 'unklar', and not to 'un'")


ROLES = st.sampled_from(["r", "holds", "r-of", "", "a@b", "art-snt1", "@value", "%40"])
LABELS = ["rot", "blau", "rot blau", "x", "", "ART-ROOT", "$FORM$", "a#1", "LEX"]


@st.composite
def odd_graphs(draw):
    labels = draw(st.lists(st.sampled_from(LABELS), min_size=1, max_size=6, unique=True))
    properties = st.lists(st.tuples(ROLES, st.sampled_from(["rot", "-", "7"])), max_size=2)
    nodes = [Node(label or None, (), tuple(draw(properties))) for label in labels]
    node = st.integers(0, len(nodes) - 1)
    edges = draw(st.lists(st.builds(Edge, node, node, ROLES), max_size=10))
    return Graph(tuple(nodes), tuple(edges), tuple(draw(st.lists(node, max_size=3, unique=True))))


@given(odd_graphs(), st.sampled_from(["rot", "rot blau , rot", "?", "a b c d e"]), st.booleans())
def test_any_graph_comes_back_whole(pipeline, tmp_path_factory, graph, text, has_root):
    rules = Rules.of({**pipeline.graphbank.rules.table, "artificial_root": has_root})
    sentence = Sentence("1", text, graph=graph, graphbank="graphs")
    tree, status, reason = Pipeline("graphs", rules=rules).decompose(sentence)
    assert (status, reason) == ("exact", None)
    path = tmp_path_factory.getbasetemp() / "odd.amconll"
    formats.write([replace(tree, graph=None)], path, format="amconll")
    restored = postprocess(*formats.read(path)).graph
    assert isomorphic(graph, restored, properties=None)
    assert len(restored.edges) == len(graph.edges)
    sizes = [sorted(len(node.properties) for node in each.nodes) for each in (graph, restored)]
    assert sizes[0] == sizes[1]
