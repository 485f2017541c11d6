"""Whole runs of a few epochs, some with scripted dev scores or an interruption."""

import csv
import io
import json
import os
import shutil
import signal
from dataclasses import replace

import pytest

from amtool import formats
from amtool.cli.progress import TerminalProgress
from amtool.errors import AmtoolError, TerminatedError
from amtool.graphbanks.pipeline import Pipeline, postprocess
from amtool.model.folder import load
from amtool.model.parser import Parser
from amtool.text import tokenizer
from amtool.training import selection
from amtool.training.checkpoints import Checkpoint
from amtool.training.corpus import Corpus
from amtool.training.learner import Learner
from amtool.training.presets import settings_for
from amtool.training.run import train
from amtool.util.progress import Progress

EDS = Pipeline("eds")


@pytest.fixture
def run(fixtures, tiny_config, tmp_path):
    corpus = list(formats.read(fixtures / "eds/train.mrp"))[:16]
    held_out = list(formats.read(fixtures / "eds/dev.mrp"))[:3]

    def run(name="model", *, sentences=corpus, dev=held_out, silver=None, settings=(), **options):
        overrides = {"epochs": 3, "min_batches": 3, **dict(settings)}
        options |= {"preset": "fast", "settings": settings_for("fast", tiny_config, overrides)}
        corpora = [Corpus("eds", EDS, sentences, dev, silver=silver)]
        return train(corpora, tmp_path / name, device="cpu", **options)

    run.corpus = corpus
    return run


@pytest.fixture
def interrupt(run, monkeypatch):
    """Start a run, and stop it in the middle of its second epoch."""

    def interrupt(name="model", number=None, **options):
        step = Learner.training_step

        def interrupted(self, batch):
            if self.current_epoch == 1 and self.trainer.fit_loop.epoch_loop.batch_idx == 1:
                if number is None:
                    raise KeyboardInterrupt
                os.kill(os.getpid(), number)
            return step(self, batch)

        with monkeypatch.context() as patch:
            patch.setattr(Learner, "training_step", interrupted)
            with pytest.raises((KeyboardInterrupt, TerminatedError)) as stop:
                run(name, **options)
        return stop.value

    return interrupt


def script_dev_scores(monkeypatch, *scores):
    remaining = iter(scores)
    monkeypatch.setattr(selection, "main_score", lambda *_: next(remaining))


def weights(folder):
    return (folder / "weights.safetensors").read_bytes()


def test_a_resumed_run_equals_an_unbroken_one(run, interrupt, tmp_path, monkeypatch):
    script_dev_scores(monkeypatch, *[0.1, 0.2, 0.3] * 2)
    run("unbroken")
    on_interrupt = signal.getsignal(signal.SIGINT)
    assert isinstance(interrupt("broken"), KeyboardInterrupt)
    assert signal.getsignal(signal.SIGINT) == on_interrupt
    assert load(tmp_path / "broken").epoch == 1
    assert run("broken", resume=True).epoch == 3
    assert weights(tmp_path / "broken") == weights(tmp_path / "unbroken")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["broken", "unbroken"]


def test_a_run_that_resumes_where_silver_ends_equals_an_unbroken_one(
    run, interrupt, tmp_path, monkeypatch
):
    script_dev_scores(monkeypatch, *[0.1, 0.2, 0.3] * 2)
    given = {"sentences": run.corpus[:6], "silver": run.corpus[6:], "settings": {"gold_epochs": 2}}
    run("unbroken", **given)
    interrupt("broken", **given)
    assert run("broken", resume=True, **given).epoch == 3
    assert weights(tmp_path / "broken") == weights(tmp_path / "unbroken")


def test_a_run_does_not_stop_early_before_its_gold_epochs(run, monkeypatch):
    script_dev_scores(monkeypatch, 0.5, 0.4, 0.3, 0.6)
    settings = {"epochs": 4, "gold_epochs": 1, "patience": 1}
    assert run(silver=run.corpus[6:], settings=settings).epoch == 4


def test_silver_never_holds_a_dev_sentence(run):
    long = [sentence for sentence in run.corpus if len(sentence.text.split()) >= 6]
    log = io.StringIO()
    run(
        sentences=long[:1],
        dev=long[1:2],
        silver=long[1:],
        settings={"epochs": 1},
        progress=into(log),
    )
    summary = log.getvalue()
    assert f"{len(long) - 2} of them silver" in summary
    assert "1 left out for being in a dev or test set" in summary


def test_a_resumed_run_writes_the_best_model_if_it_was_killed_before_it_could(
    run, interrupt, tmp_path, monkeypatch
):
    script_dev_scores(monkeypatch, 0.9, 0.2, 0.3)
    interrupt()
    first = weights(tmp_path / "model")
    (tmp_path / "model/config.json").unlink()
    assert run(resume=True).epoch == load(tmp_path / "model").epoch == 1
    assert weights(tmp_path / "model") == first


def test_a_run_whose_best_model_is_gone_does_not_resume(run, tmp_path, monkeypatch):
    script_dev_scores(monkeypatch, 0.9, 0.2, 0.1)
    monkeypatch.setattr(Checkpoint, "remove", lambda _: None)
    run()
    shutil.rmtree(tmp_path / "model")
    with pytest.raises(AmtoolError, match="best epoch, 1, is gone"):
        run(resume=True)


def test_a_tagger_sees_each_sentence_once_in_a_whole_run(run, tiny_config, tmp_path, monkeypatch):
    tagged = []
    monkeypatch.setattr(tokenizer, "_load", lambda name: name)
    monkeypatch.setattr(tokenizer, "_tag_with", lambda _, tokens: tagged.append(tokens) or tokens)
    corpus = Corpus("eds", Pipeline("eds", spacy="tagger"), run.corpus[:4], run.corpus[4:6])
    settings = settings_for("fast", tiny_config, {"epochs": 2, "min_batches": 1})
    train([corpus], tmp_path / "model", preset="fast", settings=settings, device="cpu")
    assert len(tagged) == 6


def test_a_terminated_run_does_not_report_success(interrupt, tmp_path):
    assert isinstance(interrupt(number=signal.SIGTERM), TerminatedError)
    assert (tmp_path / "model.ckpt").exists()


def test_only_the_same_run_resumes_a_checkpoint(run, interrupt, tmp_path):
    interrupt()
    with pytest.raises(AmtoolError, match="give --resume, or --force"):
        run()
    with pytest.raises(AmtoolError, match="trained with epochs = 3, not 4"):
        run(resume=True, settings={"epochs": 4})
    with pytest.raises(AmtoolError, match="trained on other data"):
        run(resume=True, sentences=run.corpus[1:])
    checkpoint = tmp_path / "model.ckpt"
    checkpoint.write_bytes(checkpoint.read_bytes()[:5000])
    with pytest.raises(AmtoolError, match=r"model.ckpt: this checkpoint is damaged"):
        run(resume=True)


def test_the_seed_decides_the_model(run, tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        run(name, settings={"seed": seed, "epochs": 1})
    assert weights(tmp_path / "a") == weights(tmp_path / "b") != weights(tmp_path / "c")


def test_the_best_epoch_is_kept_and_training_stops_when_patience_ends(run, tmp_path, monkeypatch):
    script_dev_scores(monkeypatch, 0.2, 0.7, 0.5, 0.6)  # a fifth epoch would find no score
    log = io.StringIO()
    run(settings={"epochs": 9, "patience": 2}, progress=into(log))
    config = json.loads((tmp_path / "model/config.json").read_text())
    assert (config["epoch"], config["tasks"][0]["dev_score"]) == (2, 0.7)
    assert "has not risen since epoch 2\n" in log.getvalue()
    assert not (tmp_path / "model.ckpt").exists()
    with (tmp_path / "model/metrics.csv").open() as file:
        assert [row["dev_eds"] for row in csv.DictReader(file)] == ["0.2", "0.7", "0.5", "0.6"]
    assert "dev score" in (tmp_path / "model/learning-curves.svg").read_text()


def test_a_terminal_gets_a_bar_with_loss_speed_and_time_left(run, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "100")
    log = Terminal()
    monkeypatch.setattr("sys.stderr", log)
    run(settings={"epochs": 1}, progress=TerminalProgress())
    assert all(part in log.getvalue() for part in ("━", "loss ", " tokens/s", " left"))


def into(log):
    return Progress(lambda line: print(line, file=log))


def test_a_sentence_with_no_tree_is_counted_and_left_out(run):
    log = io.StringIO()
    wordless = replace(run.corpus[0], text=" ")
    run(sentences=[wordless, *run.corpus], settings={"epochs": 1}, progress=into(log))
    assert log.getvalue().startswith("eds: 16 training sentences")
    assert "1 left out for having no tree" in log.getvalue()
    with pytest.raises(AmtoolError, match="no training sentence has a tree"):
        run("other", sentences=[wordless])


def test_a_model_trained_on_tags_parses_raw_text_and_tags_that_it_never_saw(run, tmp_path):
    def tagged(sentence, tag):
        tokens = [t._replace(pos=tag(t), entity=tag(t)) for t in EDS.tokenize(sentence).tokens]
        return replace(sentence, tokens=tuple(tokens))

    corpus = [tagged(sentence, lambda token: token.form[0]) for sentence in run.corpus]
    run(sentences=corpus, settings={"epochs": 1})
    assert "pos" in load(tmp_path / "model").inputs.features
    inputs = [run.corpus[0], tagged(run.corpus[0], lambda token: "NEW")]
    for parsed in Parser.load(tmp_path / "model").parse(inputs):
        assert postprocess(parsed).graph.nodes


def test_divergence_is_reported(run):
    with pytest.raises(AmtoolError, match=r"diverged in epoch 1; .*learning_rate"):
        run(settings={"learning_rate": 1e30})


def test_a_second_run_into_a_folder_is_refused_from_the_first_ones_start(run, tmp_path):
    refused = []

    def start_others(line):
        for options in {}, {"force": True}, {"resume": True}:
            with pytest.raises(AmtoolError, match="model: another run is writing here"):
                run(**options)
        refused.append(line)

    run(settings={"epochs": 1}, progress=Progress(start_others))
    assert "training sentences" in refused[0] and refused[-1].startswith("wrote")
    assert not list(tmp_path.rglob(".*"))
