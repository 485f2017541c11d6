"""What is written is read back the same, in every format."""

from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from amtool import formats
from amtool.algebra import IGNORED
from amtool.errors import AmtoolError
from amtool.graphs.graph import Edge, Graph, Node, Sentence, Span, Token

AWKWARD = ["_", "#", "ART-ROOT", "--LEX--", "$LEMMA$", "::id", "<0:1>", '("', "n0", "\\u0041", "~1"]
AWKWARD += [*'"\\\t\n\r\0 \xa0\u2028\ufeff/:()[]{}|,;', "é", "🐈", "a"]
strings = st.lists(st.sampled_from(AWKWARD), max_size=3).map("".join)
maybe = st.none() | strings
spans = st.tuples(st.integers(0, 4), st.integers(4, 9)).map(lambda ends: Span(*ends))
tokens = st.builds(Token, strings, st.none() | spans, maybe, maybe, maybe, maybe)
metadata = st.dictionaries(st.sampled_from(["note", "a:b", "json"]), strings | st.integers())
reusing_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@st.composite
def graphs(draw):
    constants = st.lists(st.tuples(st.just("carg"), strings), max_size=1)
    properties = st.tuples(constants, st.sampled_from([[], [("type", "x"), ("NUM", "sg")]]))
    node = st.builds(
        Node,
        strings,
        st.lists(spans, max_size=2).map(tuple),
        properties.map(lambda parts: (*parts[0], *parts[1])),
        st.none(),
    )
    nodes = draw(st.lists(node, max_size=5))
    if not nodes:
        return Graph()
    index = st.integers(0, len(nodes) - 1)
    edges = st.lists(st.builds(Edge, index, index, st.sampled_from(["ARG1", "L-HNDL"])), max_size=6)
    return Graph(tuple(nodes), tuple(draw(edges)), tuple(draw(st.lists(index, max_size=1))))


sentences = st.builds(
    Sentence,
    id=st.none() | strings.filter(bool),
    text=st.none() | st.tuples(strings, strings).map("Some words".join),
    tokens=st.lists(tokens, min_size=1, max_size=3).map(tuple),
    graph=graphs(),
    graphbank=st.just("eds"),
    metadata=metadata,
)
NOT_HELD = {
    "jsonl": {},
    "mrp": {"tokens": None},
    "penman": {"tokens": None},
    "eds": {"tokens": None, "text": None, "metadata": {}},
    "amconll": {"graph": None},
}


def in_edge_order(sentence):
    graph = sentence.graph
    return replace(sentence, graph=graph and replace(graph, edges=sorted(graph.edges)))


@pytest.mark.parametrize("format", NOT_HELD)
@reusing_files
@given(corpus=st.lists(sentences, min_size=1, max_size=2))
def test_any_sentence_survives_a_round_trip(load, dump, format, corpus):
    again = load("corpus", dump(corpus, format), format=format)
    expected = [in_edge_order(replace(sentence, **NOT_HELD[format])) for sentence in corpus]
    assert list(map(in_edge_order, again)) == expected


@pytest.mark.parametrize("format", sorted({*formats.READABLE} & {*formats.WRITABLE} - {"tsv"}))
def test_each_sample_is_written_again_byte_for_byte(samples, dump, format):
    path = samples / f"two{formats.FORMATS[format].suffixes[-1]}"
    assert dump(formats.read(path), format) == path.read_text("utf-8")


@pytest.mark.parametrize("name", ["corpora/eds/dev.mrp.gz", "samples/eds-pet.eds"])
@pytest.mark.parametrize("format", ["mrp", "eds", "penman", "jsonl"])
def test_real_graphs_survive_a_round_trip(data, load, dump, name, format):
    def content(sentence):
        graph = sentence.graph
        return sentence.id, [node[:3] for node in graph.nodes], sorted(graph.edges), graph.tops

    corpus = list(formats.read(data / name))
    assert list(map(content, load("corpus", dump(corpus, format)))) == list(map(content, corpus))


def test_edm_lists_names_constants_arguments_and_the_top(samples, dump):
    corpus = [*formats.read(samples / "two.mrp"), Sentence(graph=Graph((Node("unanchored"),)))]
    assert dump(corpus, "edm").split("\n") == [
        '0:3 NAME proper_q_rel ; 0:3 NAME named_rel ; 0:3 CARG "Zoë" ; 4:9 NAME _sing_v_1_rel ; '
        "0:3 BV 0:3 ; 4:9 ARG1 0:3 ; -1:-1 /H 4:9 ; ",
        "3:9 NAME _rain_v_1_rel ; -1:-1 /H 3:9 ; ",
        "",
        "",
    ]


def test_text_keeps_each_sentence_on_one_line(dump):
    corpus = [Sentence(text="One\ntwo."), Sentence(tokens=(Token("Three"), Token(".")))]
    assert dump(corpus, "text") == "One two.\nThree .\n"


@pytest.mark.parametrize(
    ("sentence", "format", "message"),
    [
        (Sentence(tokens=(Token("a"),), tree=(IGNORED,)), "jsonl", "run amtool postprocess"),
        (Sentence(text="a"), "mrp", "no graph.*run amtool parse"),
        (Sentence(graph=Graph((Node("a"),))), "amconll", "no tokens.*run amtool decompose"),
        (Sentence(graph=Graph((Node("a"),))), "text", "no text.*--text"),
        (Sentence(graph=Graph(), graphbank="dm"), "penman", "cannot hold a graph of dm"),
        (Sentence(graph=Graph((Node("a"), Node("b")), tops=(0, 1))), "eds", "several tops"),
        (Sentence(graph=Graph((Node("a"),), (Edge(0, 0, "x y"),))), "eds", "label 'x y'"),
        (Sentence(graph=Graph((Node("a"),), (Edge(0, 0, "fragment"),))), "penman", "'fragment'"),
        (Sentence(graph=Graph((Node(None),))), "penman", "no label"),
    ],
)
def test_what_a_format_cannot_hold_is_refused(dump, sentence, format, message):
    with pytest.raises(AmtoolError, match=f"sentence s7: .*{message}"):
        dump([replace(sentence, id="s7")], format)


@pytest.mark.parametrize(
    ("path", "requested", "expected"),
    [("a.AMR.gz", None, "penman"), ("a.mrp", "eds", "eds"), ("-", None, None), ("a.x", None, None)],
)
def test_the_output_format_is_requested_or_named_by_the_suffix(path, requested, expected):
    assert formats.output_format(path, requested) == expected
