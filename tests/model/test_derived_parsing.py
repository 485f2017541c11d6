"""A model that learned EDS alone, and gives DM by rule."""

import pickle
from dataclasses import replace

import pytest
from click.testing import CliRunner

from amtool import formats
from amtool.cli import main
from amtool.errors import AmtoolError
from amtool.graphbanks.pipeline import Pipeline, postprocess
from amtool.graphs.graph import Sentence
from amtool.model.folder import load
from amtool.model.parser import Parser


@pytest.fixture(scope="module")
def deriving(tiny_model):
    return replace(load(tiny_model), derived=["dm"])


def edges(sentence):
    nodes = sentence.graph.nodes
    return {
        (nodes[e.source].anchors, e.label, nodes[e.target].anchors) for e in sentence.graph.edges
    }


def test_its_dm_is_that_of_its_eds_and_has_a_tree(deriving, fixtures):
    texts = [Sentence(id=s.id, text=s.text) for s in formats.read(fixtures / "eds/dev.mrp")]
    eds = Parser(deriving, "eds").parse(texts, graphs=True)
    trees = list(Parser(deriving, "dm").parse(texts))
    assert [(tree.id, tree.graphbank) for tree in trees] == [(text.id, "dm") for text in texts]
    found = [edges(postprocess(tree)) for tree in trees]
    assert all(found) and found == [edges(Pipeline("dm").derive(parsed)) for parsed in eds]


def test_given_tokens_are_kept(deriving, fixtures):
    given = list(formats.read(fixtures / "dm/dev.sdp"))
    parsed = Parser(deriving, "dm").parse(given, graphs=True)
    for before, after in zip(given, parsed, strict=True):
        assert [token.form for token in after.tokens] == [token.form for token in before.tokens]


def test_a_copy_for_another_process_still_gives_dm(deriving):
    copy = pickle.loads(pickle.dumps(Parser(deriving, "dm")))
    assert copy.parse_text("The cat sleeps.").graphbank == "dm"


def test_a_sentence_past_the_limit_is_refused_or_left_blank(deriving):
    parser, long, errors = Parser(deriving, "dm"), Sentence(text="owl " * 1001), []
    with pytest.raises(AmtoolError, match="1,001 tokens, and the limit is 1,000"):
        list(parser.parse([long]))
    (blank,) = parser.parse([long], on_invalid=errors.append, graphs=True)
    assert len(errors) == 1 and blank.graphbank == "dm" and not blank.graph.nodes


def test_an_unknown_task_gets_the_derived_one_in_its_list(deriving):
    with pytest.raises(AmtoolError, match="give -g one of: eds, dm"):
        Parser(deriving, "psd")


def test_train_records_it_and_going_on_keeps_it(fixtures, tiny_config, tmp_path):
    def train(*options):
        arguments = ["train", "--data", fixtures, "--config", tiny_config, "--epochs=1", *options]
        return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)

    assert train("-g", "eds", "--derive", "dm", "-o", tmp_path / "one").exit_code == 0
    assert train("-g", "eds", "--init", tmp_path / "one", "-o", tmp_path / "two").exit_code == 0
    assert load(tmp_path / "two").names == ["eds", "dm"]
    refused = train("-g", "psd", "--derive", "dm", "-o", tmp_path / "three")
    assert refused.exit_code and "deriving dm takes one task of eds" in refused.output
