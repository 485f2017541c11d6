import pytest

from amtool import formats
from amtool.errors import AmtoolError
from amtool.graphs.graph import Edge, Graph, Node, Sentence, Span, Token

HEADER = "#SDP 2015\n"


def table(text):
    return text.replace(" ", "\t")


OWLS = table("""\
#29000001
1 Owls owl NNS - - n:x ARG1
2 hoot hoot VBP + + v:e-i _
3 . _ . - - _ _

""")
OLD = table("""\
#29000001
1 Owls owl NNS - - ARG1
2 hoot hoot VBP + + _

""")
# A predicate with no edges, an isolated sense, an isolated top, a self-loop, a cycle, odd words.
ODD = table("""\
#an-id
1 # # # - + _ _ _ _
2 _ _ _ - - n:x _ _ _
3 1~1/2 _ CD + - _ _ _ _
4 a a DT + + _ _ ARG1 ???
5 b b NN - + _ _ BV _

#7
1 Oh oh UH - - _

""").replace("~", " ")


def with_label(label):
    return OWLS.replace("ARG1", label)


def test_a_sentence_has_every_token_and_a_node_for_each_word_in_the_graph(load):
    (sentence,) = load("a.sdp", HEADER + OWLS)
    assert (sentence.id, sentence.text, sentence.metadata) == ("29000001", "Owls hoot .", {})
    assert sentence.tokens == (
        Token("Owls", Span(0, 4), "owl", "NNS"),
        Token("hoot", Span(5, 9), "hoot", "VBP"),
        Token(".", Span(10, 11), None, "."),
    )
    assert sentence.graph == Graph(
        (
            Node("owl", (Span(0, 4),), (("pos", "NNS"), ("frame", "n:x")), "0"),
            Node("hoot", (Span(5, 9),), (("pos", "VBP"), ("frame", "v:e-i")), "1"),
        ),
        (Edge(1, 0, "ARG1"),),
        tops=(1,),
    )


@pytest.mark.parametrize("text", [HEADER + OWLS + ODD, OLD * 2])
@pytest.mark.parametrize("through", ["sdp", "jsonl"])
def test_both_versions_are_written_again_byte_for_byte(load, dump, text, through):
    assert dump(load("again", dump(load("a.sdp", text), through)), "sdp") == text


@pytest.mark.parametrize("name", ["dm", "pas", "psd", "dm-peking"])
def test_real_files_are_written_again_byte_for_byte(data, dump, name):
    path = data / f"samples/{name}.sdp"
    assert dump(formats.read(path), "sdp").encode() == path.read_bytes()


@pytest.mark.parametrize(
    "text",
    [
        HEADER + OWLS.rstrip(),
        HEADER + OWLS[:-1],
        HEADER + "\n" + OWLS,
        HEADER + OWLS.replace("\t", "  "),
        HEADER + OWLS.replace("\t", " \t"),
    ],
)
def test_endings_and_spacing_make_no_difference(load, text):
    assert load("a", text) == load("a.sdp", HEADER + OWLS)


def test_joined_files_keep_the_version_of_the_first(load, dump):
    assert dump(load("a.sdp", OLD + HEADER + OWLS), "sdp").startswith(OLD + OLD[:-1])


def test_the_input_of_the_shared_task_has_tokens_and_no_graph(load):
    (sentence,) = load(
        "a.tt", table(HEADER.replace(" ", "~") + "#1\n1 Oh oh UH\n").replace("~", " ")
    )
    assert (sentence.tokens, sentence.graph) == ((Token("Oh", Span(0, 2), "oh", "UH"),), None)


@pytest.mark.parametrize(
    ("name", "label", "graphbank"),
    [
        ("psd.sdp", "_and_c", "dm"),
        ("dm.sdp", "verb_ARG1", "pas"),
        ("eds/a.sdp", "ACT-arg", "psd"),
        ("a.sdp", "RSTR", "psd"),
        ("a.sdp", "ARG0", "sdp"),
        ("amr/a.sdp", "nsubj", "sdp"),
        ("en.psd.sdp", "nsubj", "psd"),
    ],
)
def test_the_labels_tell_the_graphbank_even_if_they_come_late(load, name, label, graphbank):
    sentences = load(name, HEADER + with_label("_") * 30 + with_label(label))
    assert [sentence.graphbank for sentence in sentences] == [graphbank] * 31


def test_a_new_graphbank_may_share_a_label_with_dm(load):
    assert load("a.sdp", HEADER + OWLS + with_label("ARG0"))[0].graphbank == "sdp"


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("\t+\t+\tv:e-i\t_", "", 4, "expected at least 7 columns, found 4"),
        ("v:e-i\t_", "v:e-i", 4, "expected 7 columns and 1 for arguments, found 7"),
        ("v:e-i\t_", "v:e-i\t_\tBV", 4, "expected 7 columns and 1 for arguments, found 9"),
        ("+\t+", "+\t-", 3, "expected 7 columns and 0 for arguments, found 8"),
        ("+\t+", "yes\t+", 4, "TOP is 'yes'"),
        ("3\t.", "4\t.", 5, "expected token 3, found '4'"),
        ("\towl", "\t", 3, "column 3 is empty"),
        ("ARG1", "ARG 1", 3, "the edge label 'ARG 1' has a space"),
        ("\n\n", "\n#29000002\n", 6, "one id line, after a blank line"),
        ("\n\n", "\n\n#29000002\n", 7, "it has no tokens"),
        ("1\tOwls\towl\tNNS\t-\t-\tn:x\t", "1 Barn owls owl NNS - - n:x ", 3, "columns by tabs"),
        (HEADER, "", 2, "its first line is #SDP 2015"),
        ("2015", "2016", 2, "there is no SDP 2016"),
    ],
)
def test_a_fault_is_reported_at_its_line(load, old, new, line, message):
    with pytest.raises(AmtoolError) as caught:
        load("a.sdp", (HEADER + OWLS).replace(old, new))
    assert caught.value.location.line == line
    assert message in str(caught.value)


def oh(id=None, edges=(), anchors=((0, 2), (3, 5)), graphbank=None):
    nodes = tuple(Node("ah", (Span(*anchor),), (("pos", "UH"),)) for anchor in anchors)
    tokens = Token("Oh", lemma="oh", pos="NN"), Token("no")
    return Sentence(id, tokens=tokens, graph=Graph(nodes, edges), graphbank=graphbank)


def test_a_gold_node_does_not_override_the_lemma_and_tag_of_its_token(dump):
    expected = HEADER + table("#00000001\n1 Oh oh NN - - _\n2 no _ _ - - _\n\n")
    assert dump([oh(anchors=[Span(0, 2)])], "sdp") == expected


@pytest.mark.parametrize("label", ["", "_"])
def test_an_edge_with_no_label_is_kept(load, dump, label):
    (sentence,) = load("a.sdp", dump([oh(edges=(Edge(0, 1, label),))], "sdp"))
    assert sentence.graph.edges == (Edge(0, 1, ""),)


@pytest.mark.parametrize(
    ("ids", "numbers"),
    [
        (["#22000002", "9", "22000001"], [22000002, 9, 22000001]),
        ([None, "1"], [1, 2]),
        (["4", None, None, "6"], [4, 5, 6, 7]),
    ],
)
def test_numbers_become_eight_digits_and_stay_distinct(dump, ids, numbers):
    lines = dump(map(oh, ids), "sdp").splitlines()[1::4]
    assert lines == [f"#{number:08}" for number in numbers]


@pytest.mark.parametrize(
    ("sentence", "message"),
    [
        (oh(edges=(Edge(0, 1, "a"), Edge(0, 1, "b"))), "exactly one label.* from 'Oh' to 'no'"),
        (oh(edges=(Edge(0, 1, "a b"),)), "exactly one label"),
        (oh(anchors=[Span(0, 1), Span(1, 2)]), "not anchored to one word each"),
        (oh(graphbank="eds"), "--derive dm"),
        (Sentence(graph=Graph((Node("a"),))), "no tokens"),
    ],
)
def test_a_graph_that_a_table_cannot_hold_is_refused(dump, sentence, message):
    with pytest.raises(AmtoolError, match=message):
        dump([sentence], "sdp")


@pytest.mark.parametrize("text", [OLD, HEADER + OWLS])
def test_the_placeholder_of_a_refused_sentence_has_the_columns_of_its_file(tmp_path, text):
    path = tmp_path / "a.sdp"
    path.write_text(text)
    [good], errors = formats.read(path), []
    unanchored = Sentence("2", "Owls", good.tokens[:1], Graph((Node("owl"),)))
    formats.write([good, unanchored], path, format="sdp", on_invalid=errors.append)
    assert len(errors) == 1
    assert [sentence.graph for sentence in formats.read(path)] == [good.graph, Graph()]
