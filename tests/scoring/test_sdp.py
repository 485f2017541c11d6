import json
from dataclasses import replace

import pytest

from amtool import formats
from amtool.errors import AmtoolError
from amtool.graphbanks.pipeline import Pipeline
from amtool.graphs.graph import Edge, Graph, Node, Sentence, Span
from amtool.scoring import Counts, Options, evaluate, main_score

GOLD = """\
1 Owls owl NNS - - _ _ ACT-arg
2 do do VBP - + _ _ _
3 n’t not RB - - _ _ RHEM
4 hoot hoot VB + + f1 _ _
"""


@pytest.fixture
def sdp(tmp_path):
    def read(rows, id="29000001"):
        (tmp_path / "a.sdp").write_text(f"#SDP 2015\n#{id}\n{rows}", "utf-8")
        return list(formats.read(tmp_path / "a.sdp"))

    return read


def mrp(text, *words, id="29000001"):
    """The edges of GOLD over a text: the last word has an edge to each of the others."""
    spans = [Span(text.index(word), text.index(word) + len(word)) for word in words]
    nodes = tuple(Node(word, (span,)) for word, span in zip(words, spans, strict=True))
    graph = Graph(nodes, (Edge(2, 0, "ACT-arg"), Edge(2, 1, "RHEM")), (2,))
    return [Sentence(id, text, graph=graph)]


@pytest.mark.parametrize(
    ("old", "new", "labeled", "unlabeled", "predications", "frames"),
    [
        ("RHEM", "MANN", (3, 3, 2), (3, 3, 3), (2, 2, 2), (2, 2, 2)),
        ("ACT-arg", "PAT-arg", (3, 3, 2), (3, 3, 3), (2, 2, 1), (2, 2, 1)),
        ("_ RHEM", "RHEM _", (3, 3, 2), (3, 3, 2), (2, 2, 2), (2, 2, 2)),
        ("f1", "f2", (3, 3, 3), (3, 3, 3), (2, 2, 2), (2, 2, 1)),
        ("VB +", "NN -", (3, 2, 2), (3, 2, 2), (2, 1, 1), (2, 1, 1)),
    ],
)
def test_each_metric_sees_its_own_errors(sdp, old, new, labeled, unlabeled, predications, frames):
    result = evaluate(sdp(GOLD), sdp(GOLD.replace(old, new)), "psd")
    expected = [Counts(*counts) for counts in (labeled, unlabeled, predications, frames)]
    assert list(result.totals.values())[:4] == expected
    assert result.to_dict()["labeled_exact"] == (labeled == (3, 3, 3))
    assert result.to_dict()["unlabeled_exact"] == (unlabeled == (3, 3, 3))


def test_every_label_is_core_in_dm(sdp):
    result = evaluate(sdp(GOLD), sdp(GOLD.replace("RHEM", "MANN")), "dm")
    assert result.totals["predications"] == Counts(2, 2, 1)


def test_labels_are_counted_apart_and_tops_can_be_left_out(sdp):
    gold, system = sdp(GOLD), sdp(GOLD.replace("RHEM", "ACT-arg"))
    edges = {"ACT-arg": Counts(1, 2, 1), "RHEM": Counts(1, 0, 0)}
    assert evaluate(gold, system, "psd", by_label=True).by_label == edges | {
        "(top)": Counts(1, 1, 1)
    }
    assert (
        evaluate(gold, system, "psd", by_label=True, options=Options(tops=False)).by_label == edges
    )
    assert main_score(gold, system, "psd") == 2 / 3


def test_a_missing_sentence_is_an_empty_graph(sdp):
    gold = sdp(GOLD) + sdp(GOLD, id="29000002")
    result = evaluate(gold, gold[1:], "psd", allow_missing=True)
    assert (result.totals["labeled"], result.to_dict()["labeled_exact"]) == (Counts(6, 3, 3), 0.5)


@pytest.mark.parametrize(("sdp_id", "mrp_id"), [("00000007", "7"), ("00000001", "owls")])
def test_sdp_pairs_with_mrp_whose_text_is_spelled_otherwise(sdp, sdp_id, mrp_id):
    table, graph = sdp(GOLD, sdp_id), mrp(" Owls don't  hoot", "Owls", "n't", "hoot", id=mrp_id)
    assert evaluate(table, graph, "psd").totals["labeled"] == Counts(3, 3, 3)
    assert evaluate(graph, table, "psd").totals["labeled"] == Counts(3, 3, 3)


def test_two_mrp_graphs_pair_their_nodes_by_anchors():
    gold, system = (mrp("Owls don't hoot", "Owls", word, "hoot") for word in ("n't", "don't"))
    assert evaluate(gold, system, "psd").totals["labeled"] == Counts(3, 3, 2)


def test_a_dev_set_in_mrp_scores_a_parse_that_has_tokens():
    (gold,) = mrp("Owls don't hoot", "Owls", "n't", "hoot")
    parse = replace(Pipeline("psd").tokenize(gold), graph=replace(gold.graph, tops=()))
    assert main_score([gold], [parse], "psd") == 0.8


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (
            GOLD.replace("n’t", "n't"),
            "sentence 29000001: token 3 is \"n't\", but 'n’t' at .*a.sdp:2",
        ),
        (GOLD + "5 . . . - - _ _ _\n", "token 5 is '.', but missing"),
    ],
)
def test_the_first_token_that_differs_is_named(sdp, rows, message):
    with pytest.raises(AmtoolError, match=message):
        evaluate(sdp(GOLD), sdp(rows), "psd")


def test_the_first_word_of_a_text_that_differs_is_named(sdp):
    with pytest.raises(AmtoolError, match="the text has 'hook', but 'hoot' at "):
        evaluate(sdp(GOLD), mrp("Owls do n't hook", "Owls", "n't", "hook"), "psd")


def test_a_node_with_no_anchor_is_refused():
    sentences = [Sentence("1", "Oh", graph=Graph((Node("oh"),)))]
    with pytest.raises(AmtoolError, match="a node has no anchor"):
        evaluate(sentences, sentences, "dm")


@pytest.mark.parametrize("graphbank", ["dm", "pas", "psd"])
@pytest.mark.parametrize("tops", [True, False])
def test_the_figures_are_those_of_the_official_scorer(data, graphbank, tops):
    name = f"{graphbank}-damaged.sdp"
    expected = json.loads((data / "scoring/expected.json").read_text())[name]
    gold, system = (
        list(formats.read(data / path)) for path in (expected["gold"], f"scoring/{name}")
    )
    scores = evaluate(gold, system, gold[0].graphbank, options=Options(tops=tops)).to_dict()
    found = {"LM": scores["labeled_exact"], "UM": scores["unlabeled_exact"]}
    for metric in ("labeled", "unlabeled", "predications", "frames"):
        found |= {(metric[0] + key[0]).upper(): value for key, value in scores[metric].items()}
    rounded = {key: round(value, 6) for key, value in found.items()}
    assert rounded == expected["with_tops" if tops else "without_tops"]


@pytest.mark.parametrize("graphbank", ["dm", "psd"])
def test_real_graphs_are_the_same_in_both_formats(data, graphbank):
    files = (list(formats.read(data / f"samples/{graphbank}.{kind}")) for kind in ("sdp", "mrp"))
    assert {total.f1 for total in evaluate(*files, graphbank).totals.values()} == {1}
