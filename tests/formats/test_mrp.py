import json

import pytest

from amtool import formats
from amtool.errors import AmtoolError
from amtool.graphs.graph import Edge, Graph, Node


def line(**fields):
    return json.dumps({"id": "s1", "input": "Ada sang.", **fields})


def test_nodes_are_found_by_id_and_a_constant_by_any_case(load):
    nodes = [
        {"id": 8, "label": "_sing_v_1", "anchors": [{"from": 4, "to": 9}]},
        {"id": 3, "label": "named", "properties": ["NUM", "CARG"], "values": ["sg", "Ada"]},
    ]
    edges = [{"source": 8, "target": 3, "label": "ARG1"}]
    (sentence,) = load("a.mrp", line(nodes=nodes, edges=edges, tops=[8]))
    sing = Node("_sing_v_1", ((4, 9),), name="8")
    ada = Node("named", (), (("NUM", "sg"), ("carg", "Ada")), name="3")
    assert sentence.graph == Graph((sing, ada), (Edge(0, 1, "ARG1"),), (0,))


@pytest.mark.parametrize("anchors", [{}, {"anchors": []}, {"anchors": None}])
def test_anchors_may_be_empty_null_or_absent(load, anchors):
    (sentence,) = load("a.mrp", line(nodes=[{"id": 0, "label": "a", **anchors}], edges=None))
    assert sentence.graph == Graph((Node("a"),))


def test_unknown_keys_survive_at_every_level(load, dump):
    text = line(
        framework="amr",
        flavor=2,
        version=0.9,
        time="2020-02-02",
        provenance={"by": ["me"]},
        tops=[5],
        nodes=[{"id": 5, "label": "a", "score": 0.5}, {"id": 2}],
        edges=[{"source": 5, "target": 2, "label": "ARG1-of", "normal": "ARG1"}],
    )
    assert json.loads(dump(load("a.mrp", text), "mrp")) == json.loads(text)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"nodes": [{"id": 0}, {"id": 0}]}, "two nodes have the id 0"),
        ({"nodes": [{"label": "a"}]}, '"id" must be a whole number, but is missing'),
        ({"nodes": {"id": 0}}, '"nodes" must be a list'),
        ({"tops": [1]}, "a top is 1, but no node has that id"),
        ({"nodes": [{"id": 0, "properties": ["carg"]}]}, "1 properties and 0 values"),
        ({"nodes": [{"id": 0, "anchors": [{"from": 4, "to": 10}]}]}, "past the text's end"),
        ({"nodes": [{"id": 0, "anchors": [{"from": 4, "to": 2}]}]}, "4:2 is not a range"),
    ],
)
def test_a_malformed_graph_is_named_by_file_line_and_id(load, fields, message):
    with pytest.raises(AmtoolError, match=f"a.mrp:3: sentence s1: .*{message}"):
        load("a.mrp", f"{line()}\n\n{line(**fields)}")


@pytest.mark.parametrize("text", ["[1]", '{"text": "Hi."}', "[" * 100_000, line() + line()])
def test_other_json_is_refused(load, text):
    with pytest.raises(AmtoolError, match=r"a\.mrp:1: "):
        load("a.mrp", text)


@pytest.mark.parametrize("name", ["eds", "dm", "psd", "amr"])
def test_the_shared_task_samples_are_written_again_as_they_are(data, dump, name):
    def objects(text):
        return [{k: v for k, v in json.loads(x).items() if v != []} for x in text.splitlines()]

    path = data / "samples" / f"{name}.mrp"
    assert objects(dump(formats.read(path), "mrp")) == objects(path.read_text("utf-8"))


def test_a_line_that_is_cut_short_is_named_by_its_id(load):
    with pytest.raises(AmtoolError, match=r"a.mrp:1: sentence s7: malformed JSON"):
        load("a.mrp", '{"id": "s7", "nodes": [{"id": 0')


def test_half_a_character_is_refused_where_it_is_read(load):
    assert load("a.mrp", r'{"input": "\ud83d\udc08"}')[0].text == "🐈"
    with pytest.raises(AmtoolError, match=r"a.mrp:1: .*half of a character"):
        load("a.mrp", r'{"input": "\ud83d"}')
