"""A run that is killed, or finds the disk full, at each of its file operations in turn."""

import errno
import os
import shutil

import pytest

from amtool import formats
from amtool.errors import AmtoolError
from amtool.graphbanks.pipeline import Pipeline
from amtool.model.folder import load
from amtool.training import selection
from amtool.training.checkpoints import is_finished
from amtool.training.corpus import Corpus
from amtool.training.presets import settings_for
from amtool.training.run import train
from tests.crashes import contents, crash_states


@pytest.fixture
def run(fixtures, tiny_config, monkeypatch):
    """Each epoch is the best so far, and so is saved."""
    sentences = list(formats.read(fixtures / "dm/dev.sdp"))[:2]
    corpora = [Corpus("dm", Pipeline("dm"), sentences, sentences)]
    monkeypatch.setattr(selection.Selection, "dev_scores", lambda _: {"dm": 0.5})
    monkeypatch.setattr(selection, "write_plot", lambda *_: None)

    def run(place, epochs=2, **options):
        settings = settings_for("fast", tiny_config, {"epochs": epochs, "min_batches": 1})
        train(corpora, place / "model", preset="fast", settings=settings, device="cpu", **options)

    return run


@pytest.fixture
def place(tiny_model, tmp_path):
    """Where a finished model of another shape lies."""
    folder = shutil.copytree(tiny_model, tmp_path / "place/model")
    (folder / "learning-curves.svg").unlink()
    return folder.parent


def test_wherever_a_forced_run_is_killed_a_model_loads_and_the_run_resumes(run, place, tmp_path):
    with crash_states(place, tmp_path / "states") as states:
        run(place, force=True)
    loaded = []
    for state in states:
        model = load(state / "model")
        loaded.append(model.epoch if model.tasks[0].name == "dm" else 0)
        if not is_finished(state / "model"):
            run(state, resume=True)
        elif loaded[-1] == 0:  # killed before it had changed anything
            continue
        else:  # killed when only its lock was left
            with pytest.raises(AmtoolError, match="there is a finished model"):
                run(state, resume=True)
        assert contents(state) == contents(place)
    assert loaded == sorted(loaded) and set(loaded) == {0, 1, 2}


def test_a_run_of_one_epoch_is_not_finished_until_it_has_written_everything(run, tmp_path):
    place = tmp_path / "place"
    place.mkdir()
    with crash_states(place, tmp_path / "states") as states:
        run(place, epochs=1)
    assert len(states) > 5 and is_finished(place / "model")
    for state in states:
        (state / "model/.amtool.lock").unlink(missing_ok=True)
        assert not is_finished(state / "model") or contents(state) == contents(place)


@pytest.mark.parametrize("writes", range(7))
def test_a_full_disk_is_one_message_and_leaves_the_old_model(run, place, monkeypatch, writes):
    remaining = iter(range(writes))

    def fsync(descriptor):
        if next(remaining, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = contents(place / "model")
    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(AmtoolError, match=r"cannot write the \w+: No space left"):
        run(place, force=True)
    assert contents(place / "model") == before
    assert not list(place.glob(".*"))
