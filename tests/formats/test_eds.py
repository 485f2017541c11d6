import json
from dataclasses import replace

import pytest
from delphin.codecs import eds as pydelphin

from amtool import formats
from amtool.errors import AmtoolError
from amtool.graphs.graph import Edge, Graph, Node


@pytest.mark.parametrize(
    "text",
    [
        "{e2: (fragmented)\n e2:_go_v_1<0:2>{}[L-INDEX x3]\n|x3:pron<-1:-1>{ }[]\n}",
        "{e2: (cyclic fragmented)\n\n| e2:_go_v_1<0:2>[ L-INDEX  x3 ]\n x3:pron[]}",
        "; a comment\n{e2: e2:_go_v_1<0:2>[L-INDEX x3] x3:pron[]}",
    ],
)
def test_status_marks_empty_blocks_and_layout_do_not_matter(load, text):
    nodes = (Node("_go_v_1", ((0, 2),), name="e2"), Node("pron", name="x3"))
    assert [s.graph for s in load("a.eds", text)] == [Graph(nodes, (Edge(0, 1, "L-INDEX"),), (0,))]


def test_graphs_need_no_blank_line_top_or_node(load):
    sentences = load("a.eds", "#a {e1: e1:x[]}\n#b\n{:\n e1:x[]\n}\n{e1:x[]}\n{}\n")
    shapes = [(s.id, len(s.graph.nodes), s.graph.tops) for s in sentences]
    assert shapes == [("a", 1, (0,)), ("b", 1, ()), (None, 1, ()), (None, 0, ())]


@pytest.mark.parametrize("label", ["_<3/nn_u_unknown", "_10:30/NN_u_unknown", "_1,2(a)_n"])
def test_odd_predicates_and_constants_are_unchanged(load, dump, label):
    text = f'{{x1:\n x1:{label}<0:5>("say \\"hi\\""){{x PERS 3, IND +}}[ARG1 x1, ARG1 x1]\n}}\n\n'
    (sentence,) = load("a.eds", text)
    properties = (("carg", 'say "hi"'), ("type", "x"), ("PERS", "3"), ("IND", "+"))
    assert sentence.graph.nodes == (Node(label, ((0, 5),), properties, "x1"),)
    written = dump([sentence], "eds")
    assert load("b.eds", written) == [sentence]
    assert pydelphin.decode(written).nodes[0].cto == 5


@pytest.mark.parametrize(
    ("node", "message"),
    [
        ("e1:b[]", "e1 is defined twice"),
        ("x2:b[ARG1 x9]", "no node has the variable x9"),
        ('x2:named<0:3>("Ada)[]', "expected VARIABLE"),
        ("x2:b<0:x>[]", "expected VARIABLE"),
        ("x2:b<0#3>[]", "expected VARIABLE"),
        ("x2:b<0:3>{x[]", "expected VARIABLE"),
        ("x2:b[ARG1 e1", "expected VARIABLE"),
        ("x2:b[]} x", "text after the closing"),
    ],
)
def test_a_malformed_graph_is_named_by_file_line_and_id(load, node, message):
    with pytest.raises(AmtoolError, match=f"a.eds:4: sentence 7: .*{message}"):
        load("a.eds", f"#7\n{{e1:\n e1:a[]\n {node}\n}}\n")


@pytest.mark.parametrize(
    "text", ["Zoë sang.\n\nIt rained.\n", "s2\tIt rained.\ns9\tUnused.\ns1\tZoë sang."]
)
def test_text_comes_in_order_or_by_id(samples, tmp_path, text):
    (tmp_path / "text").write_text(text, "utf-8")
    sentences = formats.read(samples / "two.eds", text=tmp_path / "text")
    assert [sentence.text for sentence in sentences] == ["Zoë sang.", "It rained."]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Zoë sang.\n", "two.eds:8: sentence s2: .* has no text for it"),
        ("s1\tZoë sang.\n", "two.eds:8: sentence s2: .* has no text for it"),
        ("Zoë sang.\nIt rained.\nMore.\n", "text:3: there are 3 lines of text for 2 graphs"),
        ("Zoë.\nIt rained.\n", "two.eds:1: sentence s1: the anchor 4:9 is past the text's end"),
        ("s1 Zoë sang.\ns2 It rained.\n", "text:1: .*put a tab after each id"),
        ("s1,Zoë sang.\ns2,It rained.\n", "text:1: .*put a tab after each id"),
        ("s1\tZoë sang.\ns1\tIt rained.\n", "text:2: the id s1 has two texts"),
    ],
)
def test_text_that_does_not_fit_the_graphs_is_refused(samples, tmp_path, text, message):
    (tmp_path / "text").write_text(text, "utf-8")
    with pytest.raises(AmtoolError, match=message):
        list(formats.read(samples / "two.eds", text=tmp_path / "text"))


def test_pydelphin_reads_what_we_write(samples, dump):
    first, _ = pydelphin.loads(dump(formats.read(samples / "two.mrp"), "eds"))
    top = first[first.top]
    assert (first.identifier, top.predicate, top.cfrom, top.cto) == ("s1", "_sing_v_1", 4, 9)
    assert first[top.edges["ARG1"]].carg == "Zoë"


def mrp(*nodes):
    fields = (
        {"id": at, "label": "a", "properties": list(own), "values": list(own.values())}
        for at, own in enumerate(nodes)
    )
    return json.dumps({"framework": "eds", "tops": [0], "nodes": list(fields)})


@pytest.mark.parametrize(
    ("properties", "sort"),
    [
        ({"SF": "prop", "TENSE": "past"}, "e"),
        ({"PERS": "3", "NUM": "sg", "COLOUR": "red"}, "x"),
        ({"IND": "+"}, "x"),
        ({"TENSE": "past", "NUM": "sg"}, "i"),
        ({"COLOUR": "red"}, "u"),
        ({"type": "i", "NUM": "sg"}, "i"),
        ({"type": "x", "NUM": "sg"}, "x"),
        ({"type": "x"}, "x"),
    ],
)
def test_pydelphin_finds_a_sort_and_mrp_comes_back_as_it_was(load, dump, properties, sort):
    (sentence,) = load("a.mrp", mrp({"carg": "Ada", **properties}))
    text = dump([sentence], "eds")
    (node,) = pydelphin.decode(text).nodes
    others = {name: value for name, value in properties.items() if name != "type"}
    assert (node.type, node.properties, node.carg) == (sort, others, "Ada")
    assert [each.graph for each in load("a.eds", text)] == [sentence.graph]


def test_the_implied_sorts_are_those_that_the_grammar_gave(data, dump):
    stated, bare = [], []
    for sentence in formats.read(data / "samples/eds-pet.eds"):
        nodes = []
        for node in sentence.graph.nodes:
            others = tuple(pair for pair in node.properties if pair[0] != "type")
            has_any = bool(dict(others).keys() - {"carg"})
            stated.append(dict(node.properties)["type"] if has_any else None)
            nodes.append(node._replace(properties=others))
        bare.append(replace(sentence, graph=replace(sentence.graph, nodes=tuple(nodes))))
    found = [node.type for graph in pydelphin.loads(dump(bare, "eds")) for node in graph.nodes]
    assert {"e", "x"} < set(stated)
    assert found == stated


def test_the_native_sample_has_the_graphs_of_the_mrp_sample(data):
    def content(sentence):
        graph = sentence.graph
        return sentence.text, [node[:3] for node in graph.nodes], sorted(graph.edges), graph.tops

    native = formats.read(data / "samples/eds.eds", text=data / "samples/eds.txt")
    assert list(map(content, native)) == list(map(content, formats.read(data / "samples/eds.mrp")))
