"""No task trains on what it is scored on, and a score on gold tags says so."""

import csv
import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

import amtool
from amtool import formats
from amtool.cli import main
from amtool.errors import AmtoolError
from amtool.graphbanks.pipeline import Pipeline
from amtool.graphs.graph import Sentence
from amtool.training.corpus import Corpus
from amtool.training.held_out import HeldOut, without_corpus_tags
from amtool.training.presets import settings_for
from amtool.training.tasks import prepare
from amtool.util.progress import Progress

TINY = Path(__file__).parent / "tiny.toml"


def texts(*given):
    return [Sentence(text=text) for text in given]


def test_a_task_holds_out_its_own_sentences_of_any_length_and_the_long_ones_of_others():
    own, other = HeldOut.of_tasks(
        [(texts("Thanks!", "The café isn't open on Sundays."), texts("* * *")), (texts("No."), [])]
    )
    thanks, cafe, stars, dots = texts(
        "thanks", "THE CAFE\u0301 is n’t open on Sundays", "***", "..."
    )
    assert [each in own for each in (thanks, cafe, stars, dots)] == [True, True, True, False]
    assert [each in other for each in (thanks, cafe, stars)] == [False, True, False]


@pytest.fixture
def trained_on(fixtures, tmp_path):
    corpus = list(formats.read(fixtures / "dm/train.sdp"))[:6]

    def trained_on(train, dev, test=()):
        log, splits = [], ([corpus[at] for at in part] for part in (train, dev, test))
        [task] = prepare(
            [Corpus("dm", Pipeline("dm"), *splits)],
            settings_for().training,
            jobs=1,
            cache=tmp_path,
            progress=Progress(log.append),
        )
        forms = [[token.form for token in sentence.tokens] for sentence in corpus]
        return [forms.index([t.form for t in tree.tokens]) for tree in task.gold.trees], log

    return trained_on


def test_the_repeats_of_dev_and_test_sentences_leave_a_single_task(trained_on):
    kept, log = trained_on([0, 1, 2, 1, 3, 0], dev=[1, 4], test=[3, 5])
    assert kept == [0, 2, 0]
    assert "3 left out for being in a dev or test set" in log[-1]


def test_one_corpus_as_train_and_dev_is_learned_and_said_to_be_no_test(trained_on):
    kept, log = trained_on([0, 1, 2], dev=[0, 1, 2])
    assert kept == [0, 1, 2]
    assert "shows only what the model remembers" in log[0]


def test_a_training_set_that_is_all_held_out_is_refused(trained_on):
    with pytest.raises(AmtoolError, match=r"train\.sdp.*every training sentence of dm is in a dev"):
        trained_on([0, 1], dev=[0], test=[1])


@pytest.mark.parametrize("bank", ["eds", "amr"])
def test_our_own_tags_are_not_taken_for_a_corpus_s(fixtures, bank):
    pipeline, corpus = Pipeline(bank), list(formats.read(next(fixtures.glob(f"{bank}/train.*"))))
    assert without_corpus_tags(corpus, pipeline) is None
    assert without_corpus_tags(list(map(pipeline.tokenize, corpus)), pipeline) is None


def test_without_its_tags_a_sentence_is_as_its_bare_words_would_be(fixtures):
    pipeline, corpus = Pipeline("dm"), list(formats.read(fixtures / "dm/dev.sdp"))
    for given, bare in zip(corpus, without_corpus_tags(corpus, pipeline), strict=True):
        raw = pipeline.tokenize(Sentence(text=given.text))
        assert [t.lemma for t in bare.tokens] == [t.lemma for t in raw.tokens]
        assert not any(token.pos for token in bare.tokens)
        assert bare.graph == given.graph


@pytest.fixture
def given_away(fixtures, tmp_path):
    """A treebank whose words tell nothing, and whose tags tell each word's relation."""
    for split in ("train", "dev"):
        corpus = []
        for sentence in formats.read(fixtures / f"tut/{split}.conll"):
            relations = {edge.target: edge.label for edge in sentence.graph.edges}
            tokens = tuple(
                token._replace(
                    form=f"{split}{len(corpus)}",
                    span=None,
                    lemma=None,
                    pos=relations.get(at, "TOP"),
                )
                for at, token in enumerate(sentence.tokens)
            )
            corpus.append(replace(sentence, text=None, tokens=tokens, metadata={}))
        formats.write(corpus, tmp_path / f"{split}.conll", format="conll")
    return tmp_path / "train.conll", tmp_path / "dev.conll"


def test_training_gives_the_score_with_the_corpus_s_tags_and_without(given_away, tmp_path):
    (train, dev), folder, log = given_away, tmp_path / "model", []
    options = {"config": TINY, "epochs": 6, "progress": log.append}
    amtool.train("tut", train=train, dev=dev, output=folder, **options)

    both = re.search(r"dev score (\S+) with the corpus's tags \((\S+) without\)", log[-1])
    tagged, untagged = map(float, both.groups())
    assert tagged > untagged + 10
    assert all("with the corpus's tags" in line for line in log if line.startswith("epoch  "))
    config = json.loads((folder / "config.json").read_text())
    assert 100 * config["tasks"][0]["untagged_dev_score"] == pytest.approx(untagged, abs=0.01)
    row = list(csv.DictReader((folder / "metrics.csv").open()))[config["epoch"] - 1]
    assert 100 * float(row["untagged_dev_tut"]) == pytest.approx(untagged, abs=0.01)

    text = tmp_path / "raw.txt"
    text.write_text("Il gatto dorme.")
    for source, is_noted in (dev, True), (text, False):
        result = CliRunner().invoke(main, ["parse", str(source), "-m", str(folder)])
        assert result.exit_code == 0
        assert ("the parses use the input's own tags" in result.stderr) == is_noted


def test_cross_validation_gives_both_scores(given_away, tmp_path):
    summary = amtool.crossval(
        given_away[0], folds=2, output=tmp_path / "run", config=TINY, epochs=6
    )
    [scores] = summary["settings"].values()
    tagged, untagged = (scores[key]["las"] for key in ("pooled", "untagged"))
    assert tagged > untagged + 0.1
    gold, parsed = (tmp_path / f"run/labels-as-given/{name}.conll" for name in ("gold", "untagged"))
    assert amtool.evaluate(gold, parsed)["las"] == untagged
