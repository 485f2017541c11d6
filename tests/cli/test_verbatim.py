"""The bank `graphs` in the formats and the scorer, where none of AMR's conventions holds."""

import json
from pathlib import Path

import penman
import pytest
import smatch
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import amtool
from amtool import formats
from amtool.cli import main
from amtool.formats.penman.decoding import decode
from amtool.formats.records import Record
from amtool.graphs.graph import Edge, Graph, Node, Sentence, Span
from amtool.scoring import isomorphic
from amtool.util.files import Line

BOXES = """\
# ::id 1
# ::snt Two owls are grey.
(b0 / "frame" :has (s0 / "owl.n" :Count "2" :Name "Grey Pair" :mood calm)
    :has (s1 / "grey.a" :Hue-of s0 :TOP s0 :degree 3))
"""


def run(arguments, status=0):
    result = CliRunner().invoke(main, arguments.split(), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, "utf-8")
    return name


def scores(gold, system, flags="-g graphs"):
    files = write("gold.penman", gold), write("system.penman", system)
    return json.loads(run(f"evaluate --json {' '.join(files)} {flags}").stdout)


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("boxes.penman", BOXES)


def test_every_inverse_is_read_and_no_role_is_special():
    text = '(a / x :consist-of (b / y) :mod b :fragment (c) :wiki "Q" :CARG - :lnk 7 :instance b)'
    (sentence,) = formats.read(write("in.penman", text), graphbank="graphs")
    assert set(sentence.graph.edges) == {
        *((1, 0, "consist"), (0, 1, "mod"), (0, 2, "fragment"), (0, 1, "instance"))
    }
    assert sentence.graph.nodes[0].properties == (("wiki", "Q"), ("CARG", "-"), ("lnk", "7"))
    assert sentence.graph.nodes[2].label is None


def test_the_way_through_mrp_keeps_what_other_tools_see():
    run("convert boxes.penman -g graphs -o out.mrp")
    run("convert out.mrp -o out.penman")
    written = Path("out.penman").read_text("utf-8")
    assert "# ::framework graphs" in written

    def triples(text):
        graph = penman.decode(text)
        label = {variable: concept for variable, _, concept in graph.instances()}
        return sorted((label[a], role, label.get(b, b)) for a, role, b in graph.triples)

    assert triples(written) == triples(BOXES)
    with open("boxes.penman") as gold, open("out.penman") as ours:  # noqa: PTH123
        assert next(smatch.score_amr_pairs(ours, gold)) == (1, 1, 1)


def test_mrp_of_any_framework_is_kept_as_it_is():
    nodes = [
        {"id": 0, "properties": ["wiki", "CARG"], "values": ["-", "x"]},
        {"id": 1, "label": "-", "anchors": [{"from": 0, "to": 2}]},
    ]
    edges = [{"source": 0, "target": 1, "label": label} for label in ("arg0", "mod", "part-of")]
    edges.append({"source": 0, "target": 1, "label": "A-of", "normal": "A"})
    line = {"id": "1", "framework": "ucca", "input": "Hi", "tops": [0], "nodes": nodes}
    write("in.mrp", json.dumps(line | {"edges": edges}))
    assert "give -g graphs" in run("decompose in.mrp", status=1).stderr
    result = run("convert in.mrp -g graphs --to mrp")
    written = json.loads(result.stdout)
    assert (written["nodes"], written["edges"], result.stderr) == (nodes, edges, "")
    assert json.loads(run("evaluate in.mrp in.mrp -g graphs --json").stdout)["mrp"]["f1"] == 1


LABELS = st.sampled_from(["a", "s0", "x", "-", "3", '"', "a b", "", "猫", "(", "#", "~e.1"])
ROLES = st.sampled_from(["r", "r-of", "mod", "fragment", "TOP", "consist", "", "größe", "lnk"])


@st.composite
def graphs(draw):
    anchors = st.lists(st.just(Span(0, 1)), max_size=1).map(tuple)
    properties = st.lists(st.tuples(ROLES, LABELS), max_size=2).map(tuple)
    nodes = draw(
        st.lists(st.builds(Node, st.none() | LABELS, anchors, properties), min_size=1, max_size=4)
    )
    ends = st.integers(0, len(nodes) - 1)
    edges = draw(st.lists(st.builds(Edge, ends, ends, ROLES), max_size=6))
    return Graph(tuple(nodes), tuple(edges), tuple(draw(st.lists(ends, max_size=2, unique=True))))


@pytest.mark.parametrize("format", ["penman", "mrp"])
@given(graph=graphs())
def test_any_graph_is_read_back(format, graph):
    chosen = formats.FORMATS[format]
    text = chosen.encode(Sentence("1", "a", graph=graph, graphbank="graphs"))
    back = chosen.decode(Record("", [Line(1, line) for line in text.split("\n") if line]))
    assert back.graphbank == "graphs"
    assert isomorphic(back.graph, graph, properties=None)
    assert len(back.graph.edges) == len(graph.edges)
    assert sorted(n.anchors for n in back.graph.nodes) == sorted(n.anchors for n in graph.nodes)


def test_markers_stay_with_their_graph():
    text = "# ::snt Owls hoot\n(h / hoot~e.1 :consist-of (o / owl~e.0))"
    assert "owl~e.0" in run(f"convert {write('in.penman', text)} -g graphs --to penman").stdout
    assert (
        decode(Record("", [Line(1, "(h / hoot~e.1)")], graphbank="graphs")).graph.nodes[0][0]
        == "hoot"
    )


def test_mod_is_no_inverse_and_wiki_counts():
    gold, system = '(a / x :mod (b / y) :wiki "Q")', "(a / x :domain-of (b / y))"
    assert scores(gold, system, "-g amr --no-wiki")["smatch"]["recall"] == 1
    assert scores(gold, system)["smatch"]["recall"] == 3 / 5
    run("evaluate gold.penman system.penman -g graphs --no-wiki", status=2)


def test_the_mean_has_no_top_and_weighs_sentences_alike():
    gold = "(a / x)\n\n(a / x :r (b / y :r (c / z)))"
    system = "(a / y)\n\n(b / y :r-of (a / x) :r (c / z))"
    found = scores(gold, system)
    assert (found["smatch_mean"], found["smatch"]["f1"]) == ((0 + 1) / 2, (1 + 5) / 8)


@pytest.mark.parametrize(
    "command",
    [
        "decompose boxes.penman",
        "preprocess boxes.penman",
        "evaluate boxes.penman boxes.penman",
        "diagnose boxes.penman boxes.penman",
        "train --train boxes.penman --dev boxes.penman -o model",
        "crossval boxes.penman -o folds",
    ],
)
def test_what_is_plainly_not_amr_is_not_taken_for_it(command):
    message = run(command, status=1).stderr
    assert "boxes.penman:3: these graphs are not AMR" in message and "-g graphs" in message


def test_the_refusal_of_a_node_with_no_concept_names_the_bank_that_takes_it():
    Path("bare.penman").write_text("(a :part (b / owl))\n")
    assert "-g graphs" in run("convert bare.penman --to mrp", status=1).stderr
    run("convert bare.penman --to mrp -g graphs")


def test_strings_that_are_not_amr_are_refused_too():
    with pytest.raises(amtool.AmtoolError, match="not AMR"):
        amtool.evaluate(BOXES, BOXES)
    assert amtool.evaluate(BOXES, BOXES, graphbank="graphs")["smatch_mean"] == 1


def test_converting_it_warns_and_keeps_it_verbatim():
    result = run("convert boxes.penman --to mrp")
    assert json.loads(result.stdout)["framework"] == "graphs" and "-g graphs" in result.stderr


@pytest.mark.parametrize(
    ("name", "flags", "is_amr"),
    [
        ("in.penman", "-g amr", True),
        ("amr-own/dev.amr", "", True),
        ("graphs-own/dev.amr", "", False),
    ],
)
def test_a_named_bank_is_obeyed(name, flags, is_amr):
    found = json.loads(run(f"evaluate {write(name, BOXES)} {name} --json {flags}").stdout)
    assert ("smatch_mean" not in found) == is_amr


def test_our_output_names_the_bank_of_gold_too():
    run("convert boxes.penman -g graphs -o out.penman")
    assert json.loads(run("evaluate boxes.penman out.penman --json").stdout)["smatch_mean"] == 1


@pytest.mark.parametrize(
    "graph",
    [
        "(a / cat)",
        "(a / eat-01 :arg0 (c / cat :MOD (b / big)) :prep-amid (d / day) :op7 1 :snt2 b)",
        "(a / mix-01 :rel (b / egg) :rel (c / milk) :xref 3)",
    ],
)
def test_odd_amr_is_amr_whatever_its_file_is_called(graph):
    (sentence,) = formats.read(write("graphs/amr-graphs.penman", graph))
    assert sentence.graphbank == "amr"


@pytest.mark.parametrize("suffix", ["penman", "mrp"])
def test_a_tree_gives_its_graph_back_in_either_format(suffix):
    run("decompose boxes.penman -g graphs -o trees.amconll")
    run(f"postprocess trees.amconll -o out.{suffix}")
    assert json.loads(run(f"evaluate boxes.penman out.{suffix} --json").stdout)["smatch_mean"] == 1
    assert '/ "owl.n"' in run(f"convert out.{suffix} --to penman").stdout


def test_a_node_with_no_label_is_shown_by_its_words():
    nodes = [{"id": 0}, {"id": 1, "anchors": [{"from": 0, "to": 5}]}]
    edges = [{"source": 0, "target": 1, "label": "P"}]
    write("in.mrp", json.dumps({"input": "Hallo", "tops": [0], "nodes": nodes, "edges": edges}))
    assert "P─► Hallo" in run("show in.mrp in.mrp -g graphs").stdout
