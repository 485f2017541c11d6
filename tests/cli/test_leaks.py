"""No column that a parser reads depends on the gold graph.

Each test annotates one text twice, takes both through the same commands, and compares the tokens
of every file on the way, both as they are written and as a parser is given them.
"""

import json
import random
import re
from contextlib import suppress
from dataclasses import replace

import pytest

import amtool
from amtool import formats
from amtool.errors import AmtoolError
from amtool.graphbanks.pipeline import Pipeline
from amtool.graphs.dependencies import Attachment, tree_graph
from amtool.graphs.graph import Edge, Graph, Node, Sentence, Span, Token
from amtool.jobs.convert import convert
from amtool.jobs.decompose import Source, decompose, postprocess, preprocess

TEXT = "Twenty-five well-fed owls saw No. 7 in New York."
PIECES = [Span(*match.span()) for match in re.finditer(r"\w+|\S", TEXT)]
BANKS = ("dm", "psd", "eds", "amr", "ud")
BOTH_WAYS = [name for name in formats.WRITABLE if name in formats.READABLE and name != "tsv"]


def annotated(bank, seed):
    """The text with a random graph, whose nodes may take part of a word, or several words."""
    draw = random.Random(f"{bank} {seed}")
    if bank == "ud":
        sentence = Sentence("1", TEXT, tuple(Token(TEXT[a:b], Span(a, b)) for a, b in PIECES))
        labels = ["det", "punct", "nsubj", "aux"]
        tree = [Attachment(draw.randrange(at), draw.choice(labels)) for at in range(1, len(PIECES))]
        graph = tree_graph(sentence.tokens, [Attachment(-1, "root"), *tree])
        return replace(sentence, graph=graph, graphbank=bank)
    nodes = []
    for at in sorted(draw.sample(range(0, len(PIECES) - 1, 2), 4)):
        anchors = (Span(PIECES[at].start, PIECES[at + draw.randrange(2)].end),)
        word = draw.choice(["owl", "see", "five", "feed"])
        if bank == "amr":
            nodes.append(Node(word))
        elif bank == "eds":
            nodes.append(Node(f"_{word}_n_1", anchors))
        else:
            nodes.append(Node(word, anchors, (("pos", draw.choice(["NN", "VBD"])),)))
    edges = [Edge(draw.randrange(at), at, f"ARG{at}") for at in range(1, len(nodes))]
    if bank == "amr":
        words = [("op1", draw.choice(["New", "Old"])), ("op2", "York")]
        nodes.append(Node("name", properties=tuple(words)))
        edges.append(Edge(draw.randrange(4), 4, "name"))
    return Sentence("1", TEXT, graph=Graph(tuple(nodes), tuple(edges), (0,)), graphbank=bank)


def columns(path):
    """The tokens of a file, and those that a parser of each bank would make of it."""
    (sentence,) = formats.read(path)
    written = [token._replace(replacement=None) for token in sentence.tokens or ()]
    if sentence.text is None and sentence.tokens is None:
        return written, None
    return written, Pipeline(sentence.graphbank or "dm").tokenize(sentence).tokens


def outputs(sentence, folder):
    """Every file that one or two commands make of a gold file, by the way that leads to it."""
    folder.mkdir()
    gold = folder / ("gold.jsonl" if sentence.tokens else "gold.mrp")
    formats.write([sentence], gold, format=gold.suffix[1:])
    preprocess(Source(corpus=gold), folder / "aligned.jsonl")
    decompose(Source(corpus=gold), folder / "trees.amconll")
    if sentence.graphbank == "eds":
        for format in ("sdp", "mrp", "jsonl"):
            convert(gold, folder / f"derived.{format}", derive="dm")
    for format in BOTH_WAYS:
        with suppress(AmtoolError):  # the format is not for this bank
            postprocess(folder / "trees.amconll", folder / f"evaluated-{format}", to=format)
        with suppress(AmtoolError):
            convert(gold, folder / f"converted-{format}", to=format)
    for source in sorted(folder.iterdir()):
        if not source.name.startswith(("evaluated", "gold")):
            for format in BOTH_WAYS:
                with suppress(AmtoolError):
                    given = re.findall("converted-(.*)", source.name) or [None]
                    convert(source, folder / f"{source.name}-{format}", to=format, format=given[0])
    return {
        path.name: columns(path) for path in folder.iterdir() if not path.name.endswith("-text")
    }


@pytest.mark.parametrize("bank", BANKS)
def test_no_conversion_lets_the_graph_into_the_tokens(bank, tmp_path):
    first, *others = (outputs(annotated(bank, seed), tmp_path / str(seed)) for seed in range(3))
    usual = {"dm": "sdp", "psd": "sdp", "eds": "eds", "amr": "penman", "ud": "conllu"}[bank]
    assert {f"converted-{usual}", f"evaluated-{usual}", f"aligned.jsonl-{usual}"} < first.keys()
    for other in others:
        assert other == first


@pytest.mark.parametrize("bank", BANKS)
def test_a_gold_graph_makes_no_difference_to_a_parsers_input(bank):
    pipeline = Pipeline(bank)
    for seed in range(20):
        gold = annotated(bank, seed)
        assert pipeline.tokenize(gold) == pipeline.tokenize(replace(gold, graph=None))


def mrp(*words):
    nodes = [
        {
            "id": at,
            "label": "lemma",
            "properties": ["pos"],
            "values": ["NN"],
            "anchors": [{"from": TEXT.index(word), "to": TEXT.index(word) + len(word)}],
        }
        for at, word in enumerate(words)
    ]
    edges = [{"source": at, "target": at + 1, "label": "ARG1"} for at in range(len(words) - 1)]
    graph = {"tops": [0], "nodes": nodes, "edges": edges}
    return json.dumps({"id": "1", "framework": "dm", "input": TEXT, **graph})


def test_nodes_for_parts_of_a_token_become_one_and_that_is_said(tmp_path):
    (tmp_path / "a.mrp").write_text(mrp("well", "fed", "owls"))
    said = []
    convert(tmp_path / "a.mrp", tmp_path / "a.sdp", progress=said.append)
    (sentence,) = formats.read(tmp_path / "a.sdp")
    edges = [(sentence.words(a), sentence.words(b)) for a, b, _ in sentence.graph.edges]
    assert edges == [("well-fed", "owls")]
    assert "parts of a token" in said[0] and "lemmas and tags of nodes" in said[0]
    (outcome,) = amtool.decompose(tmp_path / "a.mrp")
    assert outcome.status == "approximate" and "'well', which is not one token" in outcome.reason


def test_a_parser_reads_no_tags_where_only_some_words_have_them():
    tokens = (
        Token("Owls", None, "OWL", "NNS"),
        Token("do", None, "do"),
        Token("hoot", None, "x", "VB"),
    )
    found = Pipeline("dm").tokenize(Sentence(tokens=tokens, graphbank="dm")).tokens
    assert [(t.lemma, t.pos) for t in found] == [("owl", None), ("do", None), ("hoot", None)]


def test_the_lemmas_and_tags_that_a_parser_predicts_are_written(tmp_path):
    (tmp_path / "a.mrp").write_text(mrp("owls", "saw"))
    pipeline = Pipeline("dm")
    gold = pipeline.decompose(next(formats.read(tmp_path / "a.mrp"))).sentence
    parsed = pipeline.with_tree(pipeline.tokenize(gold), gold.tree)
    formats.write([parsed], tmp_path / "a.amconll", format="amconll")
    postprocess(tmp_path / "a.amconll", tmp_path / "a.sdp")
    assert "\towls\tlemma\tNN\t" in (tmp_path / "a.sdp").read_text()
