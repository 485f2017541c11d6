"""What holds for every model, however bad: one that is barely trained, and one of format 1."""

from itertools import pairwise
from pathlib import Path

import pytest
from click.testing import CliRunner

from amtool import formats
from amtool.cli import main
from amtool.graphbanks.pipeline import postprocess
from amtool.graphs.graph import Sentence
from amtool.inference.outputs import TrainingSentence
from amtool.text.words import words_of
from amtool.training.augmentation import augment

STORED = Path(__file__).parents[2] / "promises/format-1/model"
NUMBERS = {
    "The girl saw sixteen birds.": "16",
    "The girl saw seventy birds.": "70",
    "We sold twenty-five tickets.": "25",
    "The girl saw t\u200ben birds.": "10",
    "Add 5 1/2 cups of flour.": "5.5",
    "It cost 2.5 million euros.": "2500000",
    "It is -5 outside.": "-5",
}
OVENS = [f"The oven isn{apostrophe}t cold." for apostrophe in "'\u2019\u02bc\u00b4"]
NEGATED = [*OVENS, "He can't swim.", "i cant go", "DON'T TOUCH", "Patient not breathing"]
CAFES = ["The caf\u00e9 opens.", "The cafe\u0301 opens."]
ADDRESS, NAME, PRICES = (
    "See https://example.org/menu now.",
    "The dog chased Zelda.",
    "The prices fell.",
)


def run(*arguments, stdin=None):
    result = CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)
    assert result.exit_code == 0, result.output


@pytest.fixture(scope="module", params=["new", "format 1"])
def graphs(request, fixtures, tiny_config, tmp_path_factory):
    """The graph of each text of this module."""
    folder, model = tmp_path_factory.mktemp("meaning"), STORED
    if request.param == "new":
        model = folder / "model"
        settings = ["--config", tiny_config, "--epochs=3", "--device=cpu"]
        run("train", "-g", "amr", "--data", fixtures, *settings, "-o", model)
    texts, parsed = [*NUMBERS, *NEGATED, *CAFES, ADDRESS, NAME, PRICES], folder / "parsed.mrp"
    run("parse", "-m", model, "-g", "amr", "--device=cpu", "-o", parsed, stdin="\n".join(texts))
    return dict(zip(texts, (sentence.graph for sentence in formats.read(parsed)), strict=True))


def constants(graph):
    return [pair for node in graph.nodes for pair in node.properties]


def values(graph):
    return [value for _, value in constants(graph)]


@pytest.mark.parametrize(("text", "number"), NUMBERS.items())
def test_a_graph_has_its_sentences_number_and_no_other(graphs, text, number):
    assert [value for value in values(graphs[text]) if value[-1].isdigit()] == [number]


@pytest.mark.parametrize("text", NEGATED)
def test_a_negation_appears_exactly_once(graphs, text):
    assert constants(graphs[text]).count(("polarity", "-")) == 1


def test_it_is_the_possibility_that_cant_negates(graphs):
    nodes = graphs["He can't swim."].nodes
    assert [node.label for node in nodes if ("polarity", "-") in node.properties] == ["possible-01"]


@pytest.mark.parametrize("texts", [OVENS, CAFES])
def test_the_way_of_typing_does_not_change_the_graph(graphs, texts):
    assert all(graphs[text] == graphs[texts[0]] for text in texts)


def test_an_address_and_a_name_are_kept(graphs):
    assert ("value", "https://example.org/menu") in constants(graphs[ADDRESS])
    assert ("op1", "Zelda") in constants(graphs[NAME])


def test_an_unseen_word_has_a_concept_of_its_own(graphs):
    assert {node.label for node in graphs[PRICES].nodes} & {"price", "price-01"}


def test_a_variants_graph_says_what_its_words_say(fitted, corpus):
    gold = [TrainingSentence(s.tokens, s.tree) for s, _, _ in map(fitted.decompose, corpus)]
    numbers = set()
    for tokens, tree in augment(gold, fitted, 20, seed=1):
        graph = postprocess(Sentence(tokens=tokens, tree=tree, graphbank="amr")).graph
        words = words_of(tokens)
        if any(word.kind == "negator" for word in words):
            assert constants(graph).count(("polarity", "-")) == 1
        for word, following in pairwise(words):
            if word.lower.isdecimal() and following.lower in ("birds", "books"):
                numbers.add(word.lower)
                assert ("quant", word.lower) in constants(graph)
    assert len(numbers) > 3
