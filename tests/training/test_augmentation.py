import re
from collections import Counter

import pytest
from click.testing import CliRunner

from amtool import formats, load
from amtool.cli import main
from amtool.graphbanks.pipeline import Pipeline, postprocess
from amtool.graphs.graph import Sentence
from amtool.inference.outputs import TrainingSentence
from amtool.text.values import read_value
from amtool.training.augmentation import augment
from amtool.training.augmentation.styles import telegraphic
from amtool.training.augmentation.variant import Variant
from tests.properties import inflected


def gold(fixtures, bank):
    sentences = map(inflected, formats.read(fixtures / "eds/train.mrp"))
    if bank == "dm":
        sentences = map(Pipeline("dm").derive, sentences)
    outcomes = map(Pipeline(bank).decompose, sentences)
    return [
        TrainingSentence(outcome.sentence.tokens, outcome.sentence.tree) for outcome in outcomes
    ]


def text(variant):
    return " ".join(token.form for token in variant.tokens)


def graph(variant, bank="eds"):
    return postprocess(Sentence(tokens=variant.tokens, tree=variant.tree, graphbank=bank)).graph


@pytest.fixture(scope="module")
def variants(fixtures):
    return list(augment(gold(fixtures, "eds"), Pipeline("eds"), 20, seed=1))


def test_the_seed_and_the_share_decide_the_variants(fixtures, variants):
    trees = gold(fixtures, "eds")
    assert 10 * len(trees) < len(variants) <= 20 * len(trees)
    assert list(augment(trees, Pipeline("eds"), 20, seed=1)) == variants
    assert list(augment(trees, Pipeline("eds"), 20, seed=2)) != variants
    assert list(augment(trees, Pipeline("eds"), 0, seed=1)) == []


@pytest.mark.parametrize(
    "pattern",
    [r"^[A-Z .]+$", r"^[a-z .]+$", r"\w$", r"\d (owls|cats|birds)", r"ty-\w+ ", r"\w\.\w"],
)
def test_values_names_and_styles_all_turn_up(variants, pattern):
    assert any(re.search(pattern, text(variant)) for variant in variants)


def test_a_variants_graph_says_what_its_words_say(variants):
    for variant in variants:
        nodes = graph(variant).nodes
        constants = {value for node in nodes for name, value in node.properties if name == "carg"}
        for token, entry in zip(variant.tokens, variant.tree, strict=False):
            value = read_value(token.form)
            if "named" in (entry.supertag.labels if entry.supertag else ()):
                assert token.form in constants
            elif value and re.search(r"\d", token.form):
                assert value.text in constants
        assert ("not" in text(variant).lower().split()) == ("neg" in [n.label for n in nodes])
        bound = Counter(target for _, target, role in graph(variant).edges if role == "BV")
        assert all(bound[at] == 1 for at, node in enumerate(nodes) if "_n_" in node.label)


@pytest.mark.parametrize(
    ("bank", "labels"), [("eds", {"udef_q", "_fox_n_1", "_shy_a_1"}), ("dm", {"fox", "shy"})]
)
def test_a_telegraphic_sentence_keeps_its_meaning(fixtures, bank, labels):
    [sentence] = (tree for tree in gold(fixtures, bank) if text(tree) == "The fox is shy .")
    variant = Variant(sentence, Pipeline(bank).graphbank)
    telegraphic(variant)
    finished = variant.finished()
    assert text(finished) == "Fox shy"
    assert {node.label for node in graph(finished, bank).nodes} == labels


def test_a_trained_model_learns_properties_and_reads_values_that_its_corpus_lacks(
    fixtures, tiny_config, tmp_path
):
    corpus, model = tmp_path / "train.mrp", tmp_path / "model"
    formats.write(map(inflected, formats.read(fixtures / "eds/train.mrp")), corpus, format="mrp")
    arguments = ["train", "--train", corpus, "--dev", corpus, "--config", tiny_config, "-o", model]
    arguments += ["--epochs=20", "--set=patience=20", "--set=augmentation=1", "--device=cpu"]
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert "variants of them" in result.output

    nodes = load(model).parse("She saw seventy owls.").graph.nodes
    properties = {node.label: dict(node.properties) for node in nodes}
    assert properties["card"]["carg"] == "70"
    assert (properties["_see_v_1"]["TENSE"], properties["_owl_n_1"]["NUM"]) == ("past", "pl")
