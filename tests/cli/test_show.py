import json
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from amtool.cli import main
from amtool.model.locating import BUNDLED

CORPORA = ["amr/dev.amr", "dm/dev.sdp", "eds/dev.mrp", "pas/dev.sdp", "psd/dev.sdp"]
CORPORA += ["tut/dev.conll", "ud/dev.conllu"]
ODD = ['"', "\\", "\\N", "<script>", "</svg>", "&lt;", "[bold]", ":owl:", "{{7}}", "猫"]
SPELLED = {"\x1b[31m": r"\x1b[31m", "a\tb": r"a\tb", "a\u2028b": r"a\u2028b", "\x01": r"\x01"}


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)


def show(*arguments, stdin=None):
    result = run("show", *arguments, stdin=stdin)
    assert result.exit_code == 0, result.output
    return result.stdout


def texts(svg, having=""):
    found = ElementTree.fromstring(svg).iterfind(".//{*}text")
    return [each.text for each in found if having in each.get("class")]


def marked(output):
    return [" ".join(line.split()) for line in output.splitlines() if line[:1] in ("-", "+")]


def titles(output):
    return re.findall(r"^sentence (\d+)", output, re.MULTILINE)


def test_the_terminal_has_the_tree_with_its_supertags_and_the_graph(fixtures):
    assert show(fixtures / "amr/dev.amr", "--id", "dev.3") == (
        "sentence 3, id dev.3\n"
        "The boy wants to sing.\n"
        "\n"
        "AM tree\n"
        "     #  word   head  edge   type    supertag\n"
        "     1  The\n"
        "  ┌► 2  boy    3     APP_s  ()      (a<root> / boy)\n"
        "  ├● 3  wants  0     ROOT   (o(s))  (a<root> / want-01 :ARG0 (b<s>) :ARG1 (c<o>))\n"
        "  │  4  to\n"
        "  └► 5  sing   3     APP_o  (s)     (a<root> / sing-01 :ARG0 (b<s>))\n"
        "     6  .\n"
        "\n"
        "AMR graph\n"
        "  want-01 (top) ⟨wants⟩\n"
        "  ├─ARG0─► boy #1 ⟨boy⟩\n"
        "  └─ARG1─► sing-01 ⟨sing⟩\n"
        "      └─ARG0─► #1 boy\n"
    )


@pytest.mark.parametrize("corpus", CORPORA)
def test_every_graphbank_is_drawn_alike_from_its_graphs_and_from_its_trees(fixtures, corpus):
    trees = run("decompose", fixtures / corpus).stdout
    for kind in ("text", "dot", "svg"):
        choice = ("-n", "1-3", "--to", kind)
        assert show(fixtures / corpus, *choice) == show("-", *choice, stdin=trees)
    assert not marked(show(fixtures / corpus, "-", stdin=trees))


def test_text_is_parsed_by_the_bundled_model():
    assert {"_cat_n_1", "APP_s", "BV"} <= set(texts(show("--to", "svg", stdin="The cat sleeps.")))


def test_a_node_has_the_colour_of_its_word(fixtures):
    svg = show(fixtures / "eds/dev.mrp", "-n", 1, "--to", "svg")
    colours = re.findall(r'class="box[^"]* (c\d)"[^>]*>\s*<text[^>]*>([^<]*)', svg)
    (dog,) = {colour for colour, text in colours if text == "dog"}
    assert [text for colour, text in colours if colour == dog] == ["dog", "_dog_n_1", "_dog_n_1"]


def test_sentences_are_chosen_by_number_and_id_and_otherwise_the_first_are_shown(fixtures):
    corpus = fixtures / "amr/dev.amr"
    assert titles(show(corpus, "-n", "4,1-2", "--id", "dev.2")) == ["1", "2", "4"]
    many = "# ::snt Owl\n(o / owl)\n\n" * 23
    result = run("show", "--from", "penman", stdin=many)
    assert (len(titles(result.stdout)), "20 of 23" in result.stderr) == (20, True)
    assert titles(show("--from", "penman", "-n", "22-", stdin=many)) == ["22", "23"]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--id", "x"], 1, "no sentence has the id 'x'; its first id is 'dev-1'"),
        (["-n", "999"], 1, "there is no sentence 999"),
        (["-n", "0"], 2, "not a number from 1"),
        (["-n", "5-2"], 2, "not a number from 1"),
        (["-o", "a.png"], 2, "end -o in .html"),
        (["--only-different"], 2, "needs gold graphs"),
        (["b.mrp", "-m", "model"], 2, "not both"),
    ],
)
def test_a_bad_choice_is_refused(fixtures, arguments, status, message):
    result = run("show", fixtures / "eds/dev.mrp", *arguments)
    assert (result.exit_code, message in result.stderr) == (status, True)


def test_only_what_differs_is_marked_whatever_the_order_of_the_nodes(tmp_path):
    gold, system = tmp_path / "gold.amr", tmp_path / "system.amr"
    same = "(o / owl :mod (s / small))\n\n"
    gold.write_text(same + "(s / see-01 :polarity - :ARG0 (c / cat) :ARG1 (o / owl))")
    system.write_text(
        "(o / OWL :domain-of (s / small))\n\n(x / see-01 :ARG2 (y / owl) :ARG0 (z / dog))"
    )
    output = show(gold, system, "--only-different")
    assert (titles(output), "Smatch F: 61.54" in output) == (["2"], True)
    assert marked(output) == [
        "- see-01 :polarity - (top)",
        "- ├─ARG0─► cat",
        "- └─ARG1─► owl",
        "+ ├─ARG0─► dog",
        "+ └─ARG2─► owl",
    ]
    expected = [":polarity -", "ARG1", "ARG2", "cat", "dog"]
    assert sorted(texts(show(gold, system, "--to", "svg"), "differs")) == expected
    assert show(gold, system, "--to", "dot").count('style="dashed"') == 2


def test_a_wrong_head_or_root_label_is_marked_in_a_dependency_tree(tmp_path):
    row = "{}\t{}\t_\t_\t_\t_\t{}\t{}\t_\t_\n".format
    gold, system = tmp_path / "ud-gold.conllu", tmp_path / "ud-system.conllu"
    gold.write_text(row(1, "a", 2, "det") + row(2, "b", 3, "nsubj") + row(3, "c", 0, "root"))
    system.write_text(row(1, "a", 3, "det") + row(2, "b", 3, "nsubj") + row(3, "c", 0, "top"))
    assert texts(show(gold, system, "--to", "svg"), "differs") == ["det", "root", "det", "top"]


def test_the_trees_are_compared_where_the_system_has_them(fixtures):
    gold = fixtures / "eds/dev.mrp"
    trees = run("decompose", gold).stdout.replace("_$LEMMA$_a_1", "_$LEMMA$_a_2")
    rows = marked(show(gold, "-", "-n", 1, stdin=trees))
    assert [(row[0], re.findall(r"_old\w+", row)) for row in rows] == [
        ("-", ["_old_a_1"]),
        ("+", ["_old_a_2"]),
    ] * 2


def test_a_bilexical_graph_in_mrp_is_drawn_over_words_that_may_be_split_otherwise(tmp_path):
    def mrp(*spans):
        nodes = [{"id": a, "label": "x", "anchors": [{"from": a, "to": b}]} for a, b in spans]
        edges = [{"source": 9, "target": 0, "label": "ARG1"}]
        graph = {"id": "1", "framework": "dm", "input": "Owl-cats sleep", "tops": [9]}
        return json.dumps(graph | {"nodes": nodes, "edges": edges})

    (tmp_path / "gold.mrp").write_text(mrp((0, 8), (9, 14)))
    output = show(tmp_path / "gold.mrp", "-", stdin=mrp((0, 3), (9, 14)))
    assert marked(output) == ["- └─ARG1─► Owl-cats", "+ └─ARG1─► Owl"]


def test_a_model_is_compared_with_gold(fixtures):
    output = show(fixtures / "eds/dev.mrp", "-m", BUNDLED, "-n", 2)
    panels = ["gold AM tree", "system AM tree", "gold EDS graph", "system EDS graph"]
    assert re.findall(r"^(?:gold|system) .*", output, re.MULTILINE) == panels


@pytest.mark.parametrize("corpus", ["dm/dev.sdp", "eds/dev.mrp", "ud/dev.conllu"])
def test_a_sentence_that_the_system_lacks_is_drawn_as_empty(fixtures, corpus):
    first = run("decompose", fixtures / corpus).stdout.partition("\n\n")[0]
    assert "has no such sentence" in show(fixtures / corpus, "-", "-n", 2, stdin=first)


def test_a_graph_with_no_exact_tree_is_drawn_whole_and_says_why():
    cycle = "# ::snt owl sees cat\n(o / owl :ARG0 (s / see :ARG0 (c / cat :ARG0 o)) :mod o)"
    output = show(stdin=cycle)
    assert "The AM tree is approximate: the tree loses" in output
    assert output.partition("AMR graph")[2].count("─►") == 4
    assert "has no text" in show(stdin="(o / owl)")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.texts = set(), set(), set()
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.texts.add(data)


@pytest.mark.parametrize("graphbank", ["eds", "dm"])
def test_odd_words_stay_text(graphbank, tmp_path):
    words = [*ODD, *SPELLED]
    text, nodes = " ".join(words), []
    for number, word in enumerate(words):
        start = len(" ".join([*words[:number], ""]))
        anchors = [{"from": start, "to": start + len(word)}]
        nodes.append({"id": number, "label": word, "anchors": anchors})
    edges = [{"source": n, "target": n + 1, "label": word} for n, word in enumerate(words[:-1])]
    graph = {"id": text, "framework": graphbank, "input": text, "tops": [0]}
    file = tmp_path / "odd.mrp"
    file.write_text(json.dumps(graph | {"nodes": nodes, "edges": edges}))
    expected = {*ODD, *SPELLED.values()} - {r"\x01"}

    outputs = {kind: show(file, "--to", kind) for kind in ("text", "dot", "svg", "html")}
    assert all(output.replace("\n", "").isprintable() for output in outputs.values())
    assert all(f"─{word}─" in outputs["text"] for word in expected)
    assert expected <= set(texts(outputs["svg"]))
    page = Page(outputs["html"])
    assert expected <= page.texts
    assert not {"script", "link"} & page.tags
    assert "src" not in page.attributes
    labels = re.findall(r'-> \w+ \[label="((?:[^"\\]|\\["\\])*)"\];', outputs["dot"])
    assert expected <= {re.sub(r"\\(.)", r"\1", x).replace("&amp;", "&") for x in labels}
