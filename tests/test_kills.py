"""One signal of each kind that `benchmarks/kills.py` sends twenty of."""

import os
import signal

import pytest

if not hasattr(os, "killpg"):
    pytest.skip("there are no process groups", allow_module_level=True)

import psutil

from benchmarks import kills

each_signal = pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=["INT", "KILL"])


@each_signal
def test_parse_ends_with_its_workers_and_leaves_the_old_output(tmp_path, how):
    (folder := tmp_path / "out").mkdir()
    (output := folder / "graphs.mrp").write_bytes(kills.OLD_OUTPUT)
    (text := tmp_path / "text.txt").write_text("Owls sing.\n" * 1000)
    arguments = ["parse", text, "--device", "cpu", "--jobs", 2, "--batch-size", 1, "-o", output]
    with kills.Command(arguments) as command:
        while len(psutil.Process(command.pid).children()) < 2:
            assert not command.ends_within(0.05)
        assert command.stop(how, twice=True)
    assert output.read_bytes() == kills.OLD_OUTPUT
    assert bool(kills.drafts(folder)) == (how == signal.SIGKILL)


@each_signal
def test_crossval_ends_and_leaves_no_scores(tmp_path, how):
    with kills.Command([*kills.CROSSVAL, "--epochs", 1000, "-o", tmp_path]) as command:
        command.wait_for("training")
        assert command.stop(how, twice=True)
    assert not [*tmp_path.glob("summary.json"), *tmp_path.rglob("parsed.*")]
    assert (tmp_path / ".amtool.lock").exists() == (how == signal.SIGKILL)
