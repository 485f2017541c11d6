"""A sentence that was passed over keeps its place in every format."""

from dataclasses import replace

import penman
import pytest

from amtool import formats
from amtool.errors import AmtoolError, Location
from amtool.graphs.graph import Graph, Node, Sentence, Token

BOTH_WAYS = sorted({*formats.READABLE} & {*formats.WRITABLE} - {"tsv"})
PLACEHOLDERS = {
    "only an id": Sentence("00000007", location=Location("a", 3)),
    "no id": Sentence(),
    "an empty graph": Sentence("00000007", graph=Graph()),
    "an empty tree": Sentence("00000007", "", tokens=(), tree=()),
}


@pytest.mark.parametrize("format", BOTH_WAYS)
@pytest.mark.parametrize("kind", PLACEHOLDERS)
def test_a_placeholder_is_read_back_in_its_place(samples, load, dump, format, kind):
    name = f"two{formats.FORMATS[format].suffixes[-1]}"
    first, second = formats.read(samples / name)
    blank = PLACEHOLDERS[kind]
    text = dump([blank, first, blank, second, blank], format)
    again = load("output", text, format=format)
    assert list(map(formats.is_placeholder, again)) == [True, False, True, False, True]
    if format != "text":  # whose ids are line numbers
        assert again[1::2] == [first, second]
    if blank.id and format not in ("text", "conll"):
        assert {sentence.id for sentence in again[::2]} == {blank.id}
    assert dump(again, format).count("\n\n") == text.count("\n\n")


@pytest.mark.parametrize("format", ["amconll", "conllu", "jsonl", "mrp", "penman", "text"])
def test_a_sentence_that_was_not_parsed_keeps_its_text(load, dump, format):
    text = dump([Sentence("1", "Too long.", graph=Graph())], format)
    assert [sentence.text for sentence in load("output", text, format=format)] == ["Too long."]


def test_a_placeholder_does_not_pass_for_an_amr(samples, load, dump):
    text = dump([Sentence("1"), *formats.read(samples / "two.mrp")], "penman")
    assert len(penman.loads(text)) == 3
    assert [sentence.graphbank for sentence in load("output", text)] == [None, "eds", "eds"]


def test_a_placeholder_with_no_id_shifts_no_sdp_id(load, dump):
    corpus = [Sentence(id, tokens=(Token("a"),), graph=Graph()) for id in ("1", "5")]
    again = load("a.sdp", dump([corpus[0], Sentence(), Sentence(), corpus[1]], "sdp"))
    assert [sentence.id for sentence in again] == ["00000001", "99999999", "99999998", "00000005"]


def test_a_sentence_that_a_format_cannot_hold_may_leave_a_placeholder(samples, tmp_path):
    first, second = formats.read(samples / "two.mrp")
    unfit, errors, path = replace(first, graph=Graph((Node(None),))), [], tmp_path / "a.eds"
    formats.write([unfit, second], path, format="eds", on_invalid=errors.append)
    assert [(s.id, len(s.graph.nodes)) for s in formats.read(path)] == [("s1", 0), ("s2", 1)]
    assert [error.location for error in errors] == [first.location]
    with pytest.raises(AmtoolError, match="none of the sentences can be written as eds"):
        formats.write([unfit], path, format="eds", on_invalid=errors.append)
    assert len(list(formats.read(path))) == 2
