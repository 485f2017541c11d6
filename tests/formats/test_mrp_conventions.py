"""MRP as the shared tasks and their tools have it."""

import json
from datetime import date

import pytest

import amtool
from amtool import formats
from amtool.errors import AmtoolError
from amtool.graphs.graph import Graph, Node, Sentence

PENMAN = """# ::id 1
(s / sing-01 :polarity - :ARG0 (p / person :wiki "Ada" :name (n / name :op1 "Ada"))
   :ARG1-of (p2 / possible-01) :frequency 2)
"""


def objects(text):
    return [json.loads(line) for line in text.splitlines()]


def line(framework, id="1", **fields):
    graph = {"tops": [0], "nodes": [{"id": 0, "label": f"{framework} node"}]}
    return json.dumps({"id": id, "framework": framework, "input": "Hi.", **graph, **fields}) + "\n"


def test_each_graph_has_an_id_and_a_date_which_are_not_read_back(load, dump):
    corpus = [Sentence(text="Hi.", graph=Graph((Node("hi"),)), graphbank="amr")] * 2
    text = dump(corpus, "mrp")
    found = [(graph["id"], date.fromisoformat(graph["time"])) for graph in objects(text)]
    assert found == [("1", date(1970, 1, 1)), ("2", date(1970, 1, 1))]
    assert load("a.mrp", text) == corpus


@pytest.mark.parametrize(
    ("time", "expected"),
    [
        ("2021-03-04 (09:15)", {"time": "2021-03-04 (09:15)"}),
        ("noon", {"time": "1970-01-01", "original-time": "noon"}),
    ],
)
def test_a_files_own_time_is_kept_where_mtool_can_bear_it(load, dump, time, expected):
    (graph,) = objects(dump(load("a.mrp", line("eds", time=time)), "mrp"))
    assert expected.items() <= graph.items()


def test_amr_is_written_without_wiki_and_with_normal_roles(load, dump):
    text = '(t / team :wiki - :mod (b / big) :consist-of (p / person :wiki "Ada"))'
    (graph,) = objects(dump(load("a.amr", text), "mrp"))
    assert not any("properties" in node for node in graph["nodes"])
    assert [edge["normal"] for edge in graph["edges"]] == ["domain", "consist"]


def test_the_sample_in_penman_gets_the_edges_of_the_sample_in_mrp(data, dump):
    def edges(graph):
        labels = {node["id"]: node["label"] for node in graph["nodes"]}
        return sorted(
            (labels[e["target"]], e["normal"], labels[e["source"]])
            if "normal" in e
            else (labels[e["source"]], e["label"], labels[e["target"]])
            for e in graph.get("edges", ())
        )

    ours = objects(dump(formats.read(data / "samples/amr.amr"), "mrp"))
    by_text = {graph["input"].replace(" ", ""): edges(graph) for graph in ours}
    theirs = objects((data / "samples/amr.mrp").read_text("utf-8"))
    shared = [graph for graph in theirs if graph["input"].replace(" ", "") in by_text]
    assert len(shared) > 50
    assert [by_text[g["input"].replace(" ", "")] for g in shared] == list(map(edges, shared))


@pytest.mark.parametrize("framework", [{"framework": "amr"}, {}])
def test_constants_as_nodes_and_roles_in_lower_case_are_the_same_graph(tmp_path, framework):
    labels = ["-", "sing-01", "person", "name", "Ada", "possible-01", "2", '"Ada"']
    edges = [(1, 0, "polarity"), (1, 2, "arg0"), (2, 3, "name"), (3, 4, "op1")]
    edges += [(1, 5, "arg1-of"), (1, 6, "frequency"), (2, 7, "wiki")]
    graph = {
        "id": "1",
        "tops": [1],
        "nodes": [{"id": at, "label": label} for at, label in enumerate(labels)],
        "edges": [dict(zip(("source", "target", "label"), edge, strict=True)) for edge in edges],
    }
    (tmp_path / "a.mrp").write_text(json.dumps(graph | framework))
    (tmp_path / "a.amr").write_text(PENMAN)
    scores = amtool.evaluate(tmp_path / "a.amr", tmp_path / "a.mrp", graphbank="amr")
    assert scores["smatch"]["f1"] == 1
    (sentence,) = formats.read(tmp_path / "a.mrp", graphbank="amr")
    assert sorted(edge.label for edge in sentence.graph.edges) == ["ARG0", "ARG1", "name"]


def test_a_concept_that_looks_like_a_constant_stays_a_concept(load, dump):
    (sentence,) = load("a.amr", "(c / count-01 :ARG1 (x / 5))")
    (again,) = load("a.mrp", dump([sentence], "mrp"))
    assert [node.label for node in again.graph.nodes] == ["count-01", "5"]


@pytest.mark.parametrize("order", [(0, 1, 2, 3, 4), (4, 2, 0, 1, 3), (1, 3, 0, 2, 4)])
def test_the_graphbank_selects_its_lines_in_any_order(load, order):
    lines = [line("amr"), line("eds"), line("amr", "2"), line("eds", "2"), line("ucca")]
    said = []
    found = load("a.mrp", "".join(lines[at] for at in order), graphbank="eds", report=said.append)
    assert [(s.id, s.graph.nodes[0].label) for s in found] == [("1", "eds node"), ("2", "eds node")]
    assert said[0].endswith("a.mrp: selected eds, and left out 3 other lines")


def test_a_malformed_line_keeps_its_place_among_the_selected(load):
    text = line("amr") + '{"id": "7", "nodes": [\n' + line("eds")
    found = load("a.mrp", text, graphbank="eds", on_invalid=lambda error: None)
    assert [sentence.id for sentence in found] == ["7", "1"]


def test_targets_say_which_lines_are_asked_for(load):
    text = (
        line("eds", targets=["amr"]) + line("eds", "2", targets=["amr", "EDS"]) + line("eds", "3")
    )
    assert [sentence.id for sentence in load("a.mrp", text, graphbank="eds")] == ["2", "3"]
    with pytest.raises(AmtoolError, match='no line has eds among its "targets"'):
        load("a.mrp", line("eds", targets=["amr"]), graphbank="eds")


def test_a_graphbank_that_the_file_lacks_overrides_one_but_not_several(load):
    found = load("a.mrp", line("dm") + line("dm", "2"), graphbank="psd")
    assert [sentence.graphbank for sentence in found] == ["psd", "psd"]
    with pytest.raises(AmtoolError, match="graphs of dm, amr, and none of psd"):
        load("a.mrp", line("dm") + line("amr"), graphbank="psd")


def test_evaluate_scores_the_selected_graphs(samples, tmp_path):
    gold = line("amr", "s1") + (samples / "two.mrp").read_text("utf-8") + line("amr", "s2")
    (tmp_path / "gold.mrp").write_text(gold, "utf-8")
    scores = amtool.evaluate(tmp_path / "gold.mrp", samples / "two.mrp", graphbank="eds")
    assert (scores["sentences"], scores["edm"]["f1"]) == (2, 1)


def test_times_and_addresses_as_nodes_are_constants_and_roles_may_be_capitals(load):
    labels = ["thing", "16:30", "https://example.org", "gold"]
    nodes = [{"id": at, "label": label} for at, label in enumerate(labels)]
    roles = enumerate(["time", "value", "CONSIST-OF"], 1)
    edges = [{"source": 0, "target": at, "label": role} for at, role in roles]
    [sentence] = load("a.mrp", line("amr", nodes=nodes, edges=edges))
    assert sentence.graph.nodes[0].properties == (("time", "16:30"), ("value", labels[2]))
    assert sentence.graph.edges == ((0, 1, "consist-of"),)


def test_a_reader_of_the_text_alone_takes_each_id_once_if_its_bank_is_absent(tmp_path):
    path = tmp_path / "a.mrp"
    path.write_text("".join(line(bank, id) for id in "12" for bank in ("amr", "eds")))
    assert [s.id for s in formats.read(path, select="dm", only_for_text=True)] == ["1", "2"]
    with pytest.raises(AmtoolError, match="none of dm"):
        list(formats.read(path, graphbank="dm"))
