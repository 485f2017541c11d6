import penman
import pytest
from amr import AMR
from penman import constant

from amtool import formats
from amtool.errors import AmtoolError
from amtool.graphs.graph import Edge, Graph, Node, Sentence


def parsed_by_smatch(text):
    return AMR.parse_AMR_line(AMR.get_amr_line(text.splitlines()))


def test_the_original_parsers_lnk_gives_anchors(load):
    graph = '(e2 / _sing_v_1 :lnk "<4:9>" :ARG1-of (x4 / named :lnk "<0:3>" :CARG "Ada"))'
    (sentence,) = load("gold.amr.txt", f"# ::id 7\n# ::snt Ada sang.\n{graph}\n")
    sing = Node("_sing_v_1", ((4, 9),), name="e2")
    ada = Node("named", ((0, 3),), (("carg", "Ada"),), "x4")
    expected = Graph((sing, ada), (Edge(1, 0, "ARG1"),), (0,))
    assert sentence == Sentence("7", "Ada sang.", graph=expected, graphbank="eds")


def test_comments_keep_a_whole_sentence_and_their_other_fields(load):
    text = "# a header\n\n# ::id 7 ::date today ::good\n# ::snt Use std::map ::id x\n(a / b)\n"
    first, second, third = load("a.amr", text + "# ::tok Hi !\n(a / b)\n\xa0(a / c)")
    assert (first.id, first.text) == ("7", "Use std::map ::id x")
    assert first.metadata == {"date": "today", "good": ""}
    assert (second.id, second.text, third.graph.nodes[0].label) == (None, "Hi !", "c")


def test_alignment_markers_are_ignored_outside_strings(load):
    (sentence,) = load("a.amr", '(a / "b c"~e.1 :carg~e.2 "x~1"~e.3 :consist-of~e.4 a~e.5)')
    node = Node("b c", (), (("carg", "x~1"),), "a")
    assert sentence.graph == Graph((node,), (Edge(0, 0, "consist-of"),), (0,))


@pytest.mark.parametrize(
    ("graph", "line", "message"),
    [
        ('(a / b\n :carg "Ada)', 3, "no closing quote"),
        ("(a / b\n :ARG1 (c / d)", 3, "a bracket is not closed"),
        ("(a / b)\n :ARG1 (c / d))", 2, "text after the graph's last bracket"),
        ("(a / b) (c / d)", 2, "text after the graph's last bracket"),
        ("(a / b\n c d)", 3, "malformed graph"),
        ("(a / b :ARG1 (a / d))", 1, "the variable a is defined twice"),
        ("(a / b :ARG1 x9)", 1, "no node has the variable x9"),
        ("(a / b :ARG1)", 1, "nothing follows :ARG1"),
        ("(a :ARG1 (c / d))", 1, "has no concept"),
        ('(a / b :lnk "0-3")', 1, "is not <from:to>"),
        ("# ::anchors z<0:1>\n(a / b)", 1, "names the variable z"),
        ("# ::snt Hi.\n# ::anchors a<0:4>\n(a / b)", 1, "past the text's end"),
        ("\n# ::id 8\n(a / b)", 1, "has comments but no graph"),
        pytest.param("(a / b :c " * 2000 + "d" + ")" * 2000, 1, "levels of nesting", id="deep"),
    ],
)
def test_a_malformed_graph_is_named_by_file_line_and_id(load, graph, line, message):
    with pytest.raises(AmtoolError, match=f"a.amr:{line}: sentence 7: .*{message}"):
        load("a.amr", f"# ::id 7\n{graph}\n")


@pytest.mark.parametrize("word", ['"', "(", ")", "a/b", "10:30", "a b", "\\", "~1", "#", "\u2028"])
def test_penman_and_smatch_read_any_label_and_constant(dump, word):
    nodes = (Node(f"_{word}_n", (), (("carg", word),)), Node("udef_q"))
    text = dump([Sentence(graph=Graph(nodes, (Edge(1, 0, "BV"),), (0,)))], "penman")
    graph = penman.decode(text)
    assert constant.evaluate(graph.instances()[0].target) == f"_{word}_n"
    assert [constant.evaluate(value) for _, _, value in graph.attributes()] == [word]
    assert [len(triples) for triples in parsed_by_smatch(text).get_triples()] == [2, 2, 1]


def test_fragments_hang_from_the_top_and_come_apart_again(load, dump):
    graph = Graph((Node("a"), Node("b"), Node("c")), (Edge(0, 1, "ARG1"),), (2,))
    text = dump([Sentence(graph=graph)], "penman")
    assert penman.decode(text).edges() == [("n2", ":fragment", "n0"), ("n0", ":ARG1", "n1")]
    assert load("a.amr", text)[0].graph == graph


@pytest.mark.parametrize("tops", [(), (1, 0)])
def test_a_graph_may_have_no_top_or_several(load, dump, tops):
    graph = Graph((Node("a"), Node("b")), tops=tops)
    assert load("a.amr", dump([Sentence(graph=graph)], "penman"))[0].graph == graph


def test_an_empty_graph_keeps_its_place_for_smatch(load, dump):
    text = dump([Sentence(graph=Graph())], "penman")
    assert parsed_by_smatch(text) is not None
    assert [s.graph for s in load("a.amr", text + "()")] == [Graph(), Graph()]


def test_a_chain_of_a_thousand_nodes_survives(load, dump):
    edges = tuple(Edge(node, node + 1, "ARG2") for node in range(999))
    graph = Graph((Node("_and_c"),) * 1000, edges, (0,))
    assert load("a.amr", dump([Sentence(graph=graph)], "penman"))[0].graph == graph


def test_smatch_finds_every_node_of_the_real_graphs(data, dump):
    corpus = list(formats.read(data / "corpora/eds/dev.mrp.gz"))
    blocks = dump(corpus, "penman").split("\n\n")[:-1]
    sizes = [len(parsed_by_smatch(block).nodes) for block in blocks]
    assert sizes == [len(sentence.graph.nodes) for sentence in corpus]


@pytest.mark.parametrize("value", ["1/2", "16:30", "-1.5/3", "http://example.org/a:b"])
def test_a_value_that_lacks_its_quotes_is_read_and_gets_them(load, dump, value):
    (sentence,) = load("a.amr", f'(a / and/or~e.0 :op1 ":quant 1/2" :quant {value}~e.1)')
    assert sentence.graph.nodes[0][:3] == ("and/or", (), (("op1", ":quant 1/2"), ("quant", value)))
    assert penman.decode(dump([sentence], "penman")).attributes()[1].target == f'"{value}"'


def test_a_no_break_space_separates_except_in_a_string(load):
    (sentence,) = load("a.amr", '(a\xa0/ b\xa0:ARG0\xa0(c / d :op1 "1\xa02"))')
    nodes = (Node("b", name="a"), Node("d", (), (("op1", "1\xa02"),), "c"))
    assert sentence.graph == Graph(nodes, (Edge(0, 1, "ARG0"),), (0,))


def test_a_string_is_read_as_the_penman_library_writes_it(load):
    (sentence,) = load("a.amr", f'(a / b :op1 {constant.quote("é🐈")} :op2 "\\ud83d")')
    assert sentence.graph.nodes[0].properties == (("op1", "é🐈"), ("op2", "\\ud83d"))


def test_a_line_separator_in_an_aligned_graph_is_no_line_break(load, dump):
    text = '(a / b~e.0 :op1 "x\u2028y")\n\n'
    assert dump(load("a.amr", text), "penman").endswith(text)


@pytest.mark.parametrize("between", ["", "# ::id 2\n"])
def test_an_open_graph_spoils_only_itself_even_with_no_blank_lines(load, between):
    text = f"(a / b :ARG0 (c / d)\n{between}(e / f :ARG0\n(g / h))\n(i / j)\n"
    sentences = load("a.amr", text, on_invalid=lambda error: None)
    assert [s.graph and len(s.graph.nodes) for s in sentences] == [None, 2, 1]


def test_a_string_after_the_graph_is_refused(load):
    with pytest.raises(AmtoolError, match="text after the graph's last bracket"):
        load("a.amr", '(a / b) "c"')
