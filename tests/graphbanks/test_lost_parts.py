"""Whatever a decomposition loses is reported as lost, in every graphbank, and never as exact."""

import json
from collections import Counter
from dataclasses import replace

import pytest

from amtool import formats
from amtool.graphbanks import get_graphbank
from amtool.graphbanks.lost_parts import describe
from amtool.graphbanks.pipeline import Pipeline, postprocess
from amtool.graphs.graph import Edge, Graph, Node

PAST, PLURAL = (("SF", "prop"), ("TENSE", "past")), (("NUM", "pl"),)


def owls(framework, verb=None, edge=None):
    """An MRP graph for "Owls hooted", with further keys on its verb and on its edge."""
    nodes = [{"id": 7, "label": "owl"}, {"id": 4, "label": "hoot", **(verb or {})}]
    if framework != "amr":
        nodes[0]["anchors"], nodes[1]["anchors"] = [{"from": 0, "to": 4}], [{"from": 5, "to": 11}]
    if framework == "ud":
        nodes[0]["label"], nodes[1]["label"] = "Owls", "hooted"
    edges = [{"source": 4, "target": 7, "label": "ARG1", **(edge or {})}]
    fields = {"id": "1", "framework": framework, "input": "Owls hooted", "tops": [4]}
    return json.dumps(fields | {"nodes": nodes, "edges": edges})


@pytest.fixture
def outcome(tmp_path):
    def decompose(name, content, **options):
        (tmp_path / name).write_text(content, "utf-8")
        (sentence,) = formats.read(tmp_path / name, **options)
        return Pipeline(sentence.graphbank).fit([sentence]).decompose(sentence)

    return decompose


def through_amconll(sentences, folder):
    formats.write(sentences, folder / "trees.amconll", format="amconll")
    return [postprocess(sentence).graph for sentence in formats.read(folder / "trees.amconll")]


@pytest.mark.parametrize("bank", ["eds", "dm", "psd", "amr", "ud"])
@pytest.mark.parametrize("key", ["attributes", "properties"])
def test_an_edges_attributes_are_reported_as_lost(outcome, bank, key):
    verb, noun = ("hooted", "Owls") if bank == "ud" else ("hoot", "owl")
    found = outcome("a.mrp", owls(bank, edge={key: ["remote"], "values": [True]}))
    reason = f"the tree loses the attribute remote of the edge {verb} :ARG1 {noun}"
    assert found[1:] == ("approximate", reason)


@pytest.mark.parametrize("bank", ["eds", "dm", "psd", "amr", "ud"])
def test_keys_that_say_nothing_are_no_loss(outcome, bank):
    edge = {"id": 0, "normal": "ARG1", "attributes": [], "values": []}
    assert outcome("a.mrp", owls(bank, {"note": None}, edge))[1:] == ("exact", None)


def test_a_nodes_unknown_key_is_reported_as_lost(outcome):
    found = outcome("a.mrp", owls("eds", {"confidence": 0}))
    assert found[1:] == ("approximate", "the tree loses the attribute confidence of the node hoot")


@pytest.mark.parametrize("bank", ["dm", "psd", "ud"])
def test_a_property_that_a_word_has_no_room_for_is_reported_as_lost(outcome, bank):
    found = outcome("a.mrp", owls(bank, {"properties": ["sempos"], "values": ["v"]}))
    assert found.status == "approximate"
    assert found.reason.startswith("the tree loses the property sempos=v of hoot")


@pytest.mark.parametrize(
    ("last", "reason"),
    [
        ("2:nsubj\t_", None),
        ("2\tnsubj", None),
        ("2:nsubj:xsubj\t_", "the tree loses the property enhanced=2:nsubj:xsubj of Owls"),
        ("0\tdep", "the tree loses the property projective=0 dep of Owls"),
    ],
)
def test_a_treebanks_second_head_is_lost_unless_it_repeats_the_first(outcome, last, reason):
    rows = f"1\tOwls\t_\t_\t_\t_\t2\tnsubj\t{last}\n2\thoot\t_\t_\t_\t_\t0\troot\t0:root\t_\n\n"
    assert outcome("a.conllu", rows)[1:] == ("approximate" if reason else "exact", reason)


def test_native_eds_keeps_its_sorts_and_properties(outcome, tmp_path):
    (tmp_path / "text").write_text("Owls hooted\n")
    native = "{e2: x3:_owl_n_1<0:4>{x NUM pl}[] e2:_hoot_v_1<5:11>{e SF prop, TENSE past}[ARG1 x3]}"
    found = outcome("a.eds", native, text=tmp_path / "text")
    (graph,) = through_amconll([found.sentence], tmp_path)
    assert found.status == "exact"
    assert [n.properties for n in graph.nodes] == [(("type", "x"), *PLURAL), (("type", "e"), *PAST)]


def test_a_preprocessed_corpus_is_exact_only_if_its_aligned_graph_has_the_properties(
    outcome, tmp_path
):
    (tmp_path / "a.mrp").write_text(owls("eds", {"properties": ["TENSE"], "values": ["past"]}))
    aligned = map(Pipeline("eds").preprocess, formats.read(tmp_path / "a.mrp"))
    formats.write(aligned, tmp_path / "new.jsonl", format="jsonl")
    fields = json.loads((tmp_path / "new.jsonl").read_text())
    assert outcome("a.jsonl", json.dumps(fields)).status == "exact"
    for node in fields["aligned"]["nodes"]:
        node.pop("properties", None)
    found = outcome("a.jsonl", json.dumps(fields | {"amtool": 1}))
    assert found[1:] == ("approximate", "the tree loses the property TENSE=past of hoot")


@pytest.mark.parametrize(("bank", "role"), [("eds", "TENSE"), ("amr", "polarity")])
def test_a_changed_property_is_a_difference(bank, role):
    gold, other = (Graph((Node("go", (), ((role, value),)),), (), (0,)) for value in "-+")
    assert not get_graphbank(bank).is_same(gold, other, ())
    reason = f"the tree loses the property {role}=- of go; adds the property {role}=+ of go"
    assert describe(gold, other, ()) == reason


def test_a_reason_stays_short_and_names_a_lost_node_once():
    nodes = tuple(Node(label, (), PAST) for label in "abcdef")
    bare = tuple(Node(label) for label in "abcde")
    each = ", ".join(f"the properties SF=prop TENSE=past of {label}" for label in "abc")
    reason = f"the tree loses the node f, {each}, properties of 2 more nodes"
    assert describe(Graph(nodes), Graph(bare), ()) == reason


def test_properties_that_swap_nodes_are_a_difference():
    gold = Graph((Node("go", (), PAST), Node("go")), (Edge(0, 1, "ARG1"),))
    swapped = replace(gold, nodes=gold.nodes[::-1])
    assert not get_graphbank("eds").is_same(gold, swapped, ())
    assert "moves an edge or a property" in describe(gold, swapped, ())


def test_the_properties_of_real_graphs_survive_their_trees(data, tmp_path):
    def properties(graph):
        return Counter((node.label, node.properties) for node in graph.nodes if node.properties)

    gold = list(formats.read(data / "corpora/eds/dev.mrp.gz"))
    outcomes = list(map(Pipeline("eds").decompose, gold))
    restored = through_amconll((each.sentence for each in outcomes), tmp_path)
    whole = [properties(a.graph) == properties(b) for a, b in zip(gold, restored, strict=True)]
    assert sum("TENSE" in dict(node.properties) for g in restored for node in g.nodes) > len(gold)
    assert sum(whole) / len(gold) >= 0.99
    assert all(kept for kept, each in zip(whole, outcomes, strict=True) if each.status == "exact")
