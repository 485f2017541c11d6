"""AMR in PENMAN and in MRP."""

import json

import penman
import pytest
from penman.models.amr import model

from amtool import formats
from amtool.graphs.graph import Edge, Graph, Node, Sentence

ALIGNED = """# ::tok cats do not sleep
# ::alignments 0-1.1 2-1.2 3-1
(s / sleep-01~e.3 :ARG0 (c / cat~e.0) :polarity -~e.2)
"""


@pytest.fixture
def convert(tmp_path):
    def convert(text, *targets, source="penman"):
        for target in targets:
            (tmp_path / "in").write_text(text, encoding="utf-8")
            sentences = formats.read(tmp_path / "in", format=source)
            formats.write(sentences, tmp_path / "out", format=target)
            text, source = (tmp_path / "out").read_text(encoding="utf-8"), target
        return text

    return convert


def read(tmp_path, text):
    (tmp_path / "a.txt").write_text(text, encoding="utf-8")
    return next(formats.read(tmp_path / "a.txt"))


@pytest.mark.parametrize(
    "graph",
    [
        "(r / ring :consist-of (g / gold) :prep-on-behalf-of (i / i) :prep-out-of (b / box))",
        "(g / gold :consist-of-of (r / ring))",
        '(u / url-entity :value "http://example.org/~e.1")',
        '(p / person :wiki - :name (n / name :op1 "R2" :op2 "2" :op3 "-") :ARG0-of (s / sing-01))',
        "(g / go-02 :mode imperative :polite + :polarity - :quant 3.5 :li -1 :ARG0 (y / you))",
        '(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b) :time "16:30" :mod "imperative")',
    ],
)
def test_penman_reads_the_same_triples_after_a_round_trip(convert, graph):
    before = penman.decode(graph, model=model)
    after = penman.decode(convert(graph, "jsonl", "penman"), model=model)
    assert (after.top, sorted(after.triples)) == (before.top, sorted(before.triples))


@pytest.mark.parametrize("route", [["penman"], ["mrp", "penman"], ["jsonl", "penman"]])
def test_metadata_survives(convert, route):
    text = "# ::id a.1 ::date 2020-01-02 ::preferred\n# ::snt Go :: now\n(g / go-02)\n"
    comments = convert(text, *route).partition("\n(")[0].split("\n")
    assert comments == ["# ::id a.1", "# ::snt Go :: now", "# ::date 2020-01-02", "# ::preferred"]


def test_a_graph_with_no_frame_is_known_for_an_amr(tmp_path):
    assert read(tmp_path, "# A header\n\n(c / chapter :mod 7)\n").graphbank == "amr"


def test_the_tokens_of_a_corpus_are_kept(tmp_path):
    sentence = read(tmp_path, ALIGNED)
    assert [token.form for token in sentence.tokens] == ["cats", "do", "not", "sleep"]
    assert sentence.text == "cats do not sleep"


def test_alignments_stay_with_the_layout_that_they_refer_to(convert):
    assert convert(ALIGNED, "jsonl", "penman").strip().endswith(ALIGNED.strip())


def test_another_graph_does_not_inherit_the_alignments(tmp_path):
    metadata, graph = read(tmp_path, ALIGNED).metadata, Graph((Node("dog"),), (), (0,))
    sentence = Sentence(graph=graph, graphbank="amr", metadata=metadata)
    formats.write([sentence], tmp_path / "out", format="penman")
    assert (tmp_path / "out").read_text() == "# ::tok cats do not sleep\n(d / dog)\n\n"


def test_an_inverted_mod_is_written_as_domain(tmp_path):
    graph = Graph((Node("big"), Node("box")), (Edge(1, 0, "mod"),), (0,))
    formats.write([Sentence(graph=graph, graphbank="amr")], tmp_path / "out", format="penman")
    assert (tmp_path / "out").read_text() == "(b / big\n    :domain (b2 / box))\n\n"


def test_an_inverse_role_of_mrp_is_read_as_its_edge_and_written_as_it_was(convert):
    edges = [
        {"source": 0, "target": 1, "label": "ARG0-of", "normal": "ARG0"},
        {"source": 0, "target": 2, "label": "mod", "normal": "domain"},
    ]
    nodes = [{"id": at, "label": label} for at, label in enumerate(["cat", "sleep-01", "big"])]
    line = json.dumps({"id": "1", "framework": "amr", "tops": [0], "nodes": nodes, "edges": edges})
    triples = penman.decode(convert(line, "penman", source="mrp")).edges()
    assert sorted(triples) == [("c", ":mod", "b"), ("s", ":ARG0", "c")]
    assert json.loads(convert(line, "mrp", source="mrp"))["edges"] == edges
