import pytest

from amtool import formats
from amtool.errors import AmtoolError
from amtool.graphs.graph import AlignedGraph, AlignedNode, Edge, Sentence, Token


def test_each_layer_is_read_and_the_others_stay_unknown(samples):
    first, second = formats.read(samples / "two.jsonl")
    assert first.tokens == (Token("Zoë", (0, 3)), Token("sang.", (4, 9), "sing"))
    sang = AlignedNode("_sing_v_1", 1, False, (0, 2), (("TENSE", "past"),))
    nodes = (AlignedNode("named", 0, True), sang)
    assert first.aligned == AlignedGraph(nodes, (Edge(1, 0, "ARG1"),), 1)
    assert second == Sentence("s2", "It rained.", metadata={"source": "diary"})


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"amtool": 2', '"amtool": 10', "format version 10.*upgrade amtool"),
        ('"amtool": 2', '"amtool": 0', "format version 0, and this amtool reads versions 1 to 2"),
        ('[0, 2], "properties": [["TENSE", ', '[0, 2], "properties": [[', r"must be \[key, value"),
        ('"token": 1', '"token": 3', '"token" is 3'),
        ('"tops": [1]', '"tops": [-1]', "a top is -1"),
        ("[0, 2]", "[0, 9]", "does not fit 2 tokens"),
        ("[[4, 9]]", "[[4]]", "a span must be"),
    ],
)
def test_a_malformed_sentence_is_refused(samples, load, old, new, message):
    with pytest.raises(AmtoolError, match=f"a.jsonl:1: .*{message}"):
        load("a.jsonl", (samples / "two.jsonl").read_text("utf-8").replace(old, new))


def test_a_line_from_elsewhere_among_ours_is_refused(load):
    with pytest.raises(AmtoolError, match=r'a.jsonl:2: .*no "amtool" key'):
        load("a.jsonl", '{"amtool": 2}\n{"id": "1", "text": "Hi."}')
