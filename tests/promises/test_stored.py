"""What a release stored opens, whole, in every later one.

Each folder format-N holds files that were written in format version N, beside what they gave.
Those files are never written again: a new version gets a new folder.

A later release may correct a parse that was wrong. A folder's `corrected` has those sentences.
In format-1 they had a label that their word does not license, or had lost a name or a number.
In both versions, some UD trees did not tie the relation `root` to the head 0.
"""

from pathlib import Path

import pytest

from amtool import formats
from amtool.model.folder import FORMAT_VERSION
from tests.promises.test_interface import run

VERSIONS = sorted(Path(__file__).parent.glob("format-*"))
BANKS = ("eds", "dm", "psd", "amr", "ud")


def graphs(path):
    return [(sentence.id, sentence.text, sentence.graph) for sentence in formats.read(path)]


def output(folder, bank):
    """MRP has no room for AMR's :wiki, which the expected graphs have."""
    return folder / ("graphs.jsonl" if bank == "amr" else "graphs.mrp")


def test_every_version_has_its_files():
    assert {v.name for v in VERSIONS} == {f"format-{n}" for n in range(1, FORMAT_VERSION + 1)}


@pytest.fixture(params=VERSIONS, ids=lambda version: version.name)
def stored(request):
    return request.param


@pytest.mark.parametrize(("model", "bank"), [*(("model", b) for b in BANKS), ("tuned", "eds")])
def test_a_model_parses_as_it_did(stored, model, bank, tmp_path):
    parsed, text = output(tmp_path, bank), stored / "sentences.txt"
    run("parse", text, "-m", stored / model, "-g", bank, "--device=cpu", "-o", parsed)
    expected = {graph[0]: graph for graph in graphs(stored / f"expected/{model}-{bank}.mrp")}
    if (corrected := stored / f"corrected/{model}-{bank}.mrp").exists():
        expected |= {graph[0]: graph for graph in graphs(corrected)}
    assert graphs(parsed) == list(expected.values())


@pytest.mark.parametrize("bank", BANKS)
def test_trees_give_the_graphs_that_they_did(stored, bank, tmp_path):
    run("postprocess", stored / f"trees/{bank}.amconll", "-o", output(tmp_path, bank))
    assert graphs(output(tmp_path, bank)) == graphs(stored / f"expected/{bank}.mrp")


@pytest.mark.parametrize("bank", BANKS)
def test_a_preprocessed_corpus_gives_the_graphs_that_it_did(stored, bank, tmp_path):
    run("decompose", stored / f"preprocessed/{bank}.jsonl", "-o", tmp_path / "trees.amconll")
    run("postprocess", tmp_path / "trees.amconll", "-o", output(tmp_path, bank))
    assert graphs(output(tmp_path, bank)) == graphs(stored / f"expected/{bank}.mrp")


def test_training_continues_from_a_model_on_stored_trees(stored, tmp_path):
    trees = stored / "trees/eds.amconll"
    corpus = ["--train", trees, "--dev", trees, "--epochs=1", "--device=cpu"]
    run("train", "--init", stored / "model", *corpus, "-o", tmp_path / "continued")
    assert len(run("parse", trees, "-m", tmp_path / "continued", "--to=mrp").splitlines()) == 8
