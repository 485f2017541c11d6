import json
from xml.etree import ElementTree

import penman
import pytest
from click.testing import CliRunner

import amtool
from amtool.cli import main

CORPORA = ["amr/dev.amr", "dm/dev.sdp", "eds/dev.mrp", "pas/dev.sdp", "psd/dev.sdp"]
CORPORA += ["tut/dev.conll", "ud/dev.conllu"]


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False).stdout


@pytest.mark.parametrize("corpus", CORPORA)
def test_every_graph_converts_with_all_its_nodes_and_edges(fixtures, corpus):
    for sentence in amtool.read(fixtures / corpus):
        graph = sentence.graph
        network = graph.to_networkx()
        assert sorted(network.edges(data="label")) == sorted(graph.edges)
        assert {node for node, top in network.nodes(data="top") if top} == set(graph.tops)
        converted = penman.decode(penman.encode(graph.to_penman()))
        assert len(converted.instances()) == len(network) == len(graph.nodes)
        assert sum(edge.role != ":fragment" for edge in converted.edges()) == len(graph.edges)
    for drawn in (sentence, graph):
        assert ElementTree.fromstring(drawn._repr_svg_()).tag.endswith("svg")


@pytest.mark.parametrize("corpus", CORPORA)
def test_decomposing_gives_the_trees_of_the_command(fixtures, corpus, tmp_path):
    trees = tmp_path / "trees.amconll"
    amtool.write((found.sentence for found in amtool.decompose(fixtures / corpus)), trees)
    assert trees.read_text("utf-8") == run("decompose", fixtures / corpus)


def test_scores_are_those_of_the_command(fixtures, tmp_path):
    gold, system = fixtures / "amr/dev.amr", tmp_path / "system.amr"
    system.write_text(gold.read_text().replace(":ARG1", ":ARG2"))
    amtool.write(list(amtool.read(system))[1:], system)
    expected = json.loads(run("evaluate", gold, system, "--json", "--by-label", "--allow-missing"))
    assert amtool.evaluate(gold, system, by_label=True, allow_missing=True) == expected
    assert expected["smatch"]["f1"] < 1
    with pytest.raises(amtool.AmtoolError, match=r"dev\.1 is not in"):
        amtool.evaluate(gold, system)


def test_corpora_of_two_graphbanks_are_not_scored(fixtures):
    with pytest.raises(amtool.AmtoolError, match="this graph is psd"):
        amtool.evaluate(fixtures / "dm/dev.sdp", fixtures / "psd/dev.sdp")


def test_penman_keeps_the_whole_sentence_and_amrs_own_roles(tmp_path):
    file = tmp_path / "a.amr"
    file.write_text("# ::snt a :: b\n(r / ring :consist-of (g / gold) :polarity -)\n")
    converted = next(amtool.read(file)).graph.to_penman()
    assert converted.metadata == {"snt": "a :: b"}
    assert {("r", ":consist-of", "g"), ("r", ":polarity", "-")} <= set(converted.triples)


def test_the_nodes_of_an_amr_tree_are_tied_to_their_words(tmp_path):
    file, trees = tmp_path / "a.amr", tmp_path / "a.amconll"
    file.write_text(
        "# ::snt Ada King does not sleep .\n(s / sleep-01 :polarity -\n"
        ':ARG0 (p / person :name (n / name :op1 "Ada" :op2 "King")))\n'
    )
    amtool.write([found.sentence for found in amtool.decompose(file)], trees)
    tokens = {node.label: node.tokens for node in next(amtool.read(trees)).graph.nodes}
    assert (tokens["name"], tokens["sleep-01"]) == ((0, 1), (4,))
    assert not any(node.tokens for node in next(amtool.read(file)).graph.nodes)


def test_plain_text_has_no_graph_and_says_so(tmp_path):
    (tmp_path / "a.txt").write_text("Owls sleep.\n")
    (sentence,) = amtool.read(tmp_path / "a.txt")
    assert (sentence.text, sentence.tokens, sentence.tree) == ("Owls sleep.", (), ())
    with pytest.raises(amtool.AmtoolError, match=r"a\.txt:1: the sentence has no graph"):
        _ = sentence.graph


def test_writing_needs_a_format_and_sentences(fixtures, tmp_path):
    sentences = list(amtool.read(fixtures / "eds/dev.mrp"))
    with pytest.raises(amtool.AmtoolError, match="format="):
        amtool.write(sentences, tmp_path / "a.out")
    with pytest.raises(TypeError, match="not Graph"):
        amtool.write([sentences[0].graph], tmp_path / "a.mrp")
    assert not list(tmp_path.iterdir())


def test_a_malformed_graph_may_be_scored_as_empty(fixtures, tmp_path):
    gold, system = fixtures / "eds/dev.mrp", tmp_path / "system.mrp"
    system.write_text(gold.read_text("utf-8").rstrip()[:-1], "utf-8")
    with pytest.raises(amtool.AmtoolError, match=r"system\.mrp:8"):
        amtool.evaluate(gold, system)
    scores = amtool.evaluate(gold, system, allow_missing=True)
    assert (scores["missing"], scores["smatch"]["precision"]) == (1, 1)


def test_an_unknown_encoding_is_named(fixtures):
    with pytest.raises(amtool.AmtoolError, match="'foo' is no text encoding"):
        amtool.read(fixtures / "eds/dev.mrp", encoding="foo")


def test_graphs_become_plain_text_only_on_request(fixtures, tmp_path):
    sentences = list(amtool.read(fixtures / "eds/dev.mrp"))
    with pytest.raises(amtool.AmtoolError, match="give format="):
        amtool.write(sentences, tmp_path / "out.txt")
    amtool.write(sentences, tmp_path / "out.txt", format="text")
    assert (tmp_path / "out.txt").read_text("utf-8").splitlines() == [s.text for s in sentences]


def test_write_says_what_the_format_has_no_room_for(tmp_path):
    source, log = tmp_path / "a.amr", []
    source.write_text('# ::snt Oslo\n(c / city :wiki "Oslo")\n')
    amtool.write(amtool.read(source), tmp_path / "a.penman", progress=log.append)
    assert log == []
    amtool.write(amtool.read(source), tmp_path / "a.mrp", progress=log.append)
    assert len(log) == 1 and "wiki" in log[0]
