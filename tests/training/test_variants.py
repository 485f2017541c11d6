"""The other presets, several tasks, several processes and --init, through the command line."""

import csv
import json
import os
import shutil
import subprocess
import sys
from collections import namedtuple
from functools import partial

import pytest
import torch
from click.testing import CliRunner
from lightning_fabric.plugins.environments.lightning import find_free_network_port

from amtool.cli import main
from amtool.model.folder import load
from amtool.network.devices import has_bfloat16
from amtool.network.pretrained import Transformer


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input=stdin)


@pytest.fixture
def options(fixtures, tiny_config, tmp_path):
    common = ["--data", fixtures, "--config", tiny_config, "--device", "cpu", "--epochs", 2]
    return [*common, "--cache", tmp_path / "cache", "-o", tmp_path / "model"]


@pytest.fixture
def train(options):
    def train(*arguments, status=0):
        result = run("train", *options, *arguments)
        assert result.exit_code == status, result.exception or result.stderr
        return result.stderr

    return train


def parse(folder, *arguments, text="The shy cat wants to eat."):
    result = run("parse", "-m", folder, "--to", "mrp", *arguments, stdin=text)
    assert result.exit_code == 0, result.exception or result.stderr
    return json.loads(result.stdout)


def metrics(folder):
    with (folder / "metrics.csv").open() as file:
        return [{key: float(value) for key, value in row.items()} for row in csv.DictReader(file)]


def test_paper_glove_learns_and_carries_its_vectors(train, tmp_path):
    vectors = tmp_path / "glove.txt"
    vectors.write_text("cat 1 2\nzebra 3 4\n")
    train("-g", "eds", "--preset", "paper-glove", "--vectors", vectors, "--epochs", 4)
    vectors.unlink()
    first, *_, last = metrics(tmp_path / "model")
    assert last["loss"] < 0.7 * first["loss"]
    table = load(tmp_path / "model").network.embeddings.features["vector"].values.weight
    assert table[-2:].tolist() == [[1, 2], [3, 4]]
    assert parse(tmp_path / "model")["nodes"]


@pytest.mark.parametrize("preset", ["paper-bert", "frozen"])
def test_a_frozen_encoder_runs_once_and_is_not_copied(
    train, encoders, tmp_path, preset, monkeypatch
):
    arguments = ["-g", "eds", "--preset", preset, "--encoder", encoders["wordpiece"], "--force"]
    arguments.append("--set=augmentation=0")
    assert " kB for the encoder's features of 56 sentences" in train(*arguments)
    assert not any("tuned" in name for name in load(tmp_path / "model").network.state_dict())
    assert parse(tmp_path / "model", text="The cat sleeps " * 30)["nodes"]
    monkeypatch.setattr(Transformer, "forward", None)
    assert "features" not in train(*arguments)


def test_another_encoder_gets_another_cache(train, encoders, tmp_path):
    for kind in ("bpe", "sentencepiece"):
        train("-g", "eds", "--preset", "frozen", "--encoder", encoders[kind], "--force")
    assert len(list((tmp_path / "cache").iterdir())) == 2


def test_too_little_disk_for_the_cache_stops_the_run_before_it_starts(
    train, encoders, tmp_path, monkeypatch
):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: namedtuple("Usage", "free")(10))
    message = train("-g", "eds", "--preset", "frozen", "--encoder", encoders["bpe"], status=1)
    assert "give --cache a folder with more room" in message
    assert not (tmp_path / "model").exists()


def test_a_tuned_encoder_changes_and_travels_with_its_model(train, encoders, tmp_path):
    encoder = shutil.copytree(encoders["sentencepiece"], tmp_path / "encoder")
    train("-g", "eds", "--preset", "accurate", "--encoder", encoder)
    model = load(tmp_path / "model")
    before, after = Transformer.load(model.settings.network), model.network.embeddings.mix.tuned
    assert not before([["cat"]]).equal(after([["cat"]]))
    graph = parse(tmp_path / "model")
    shutil.rmtree(encoder)
    assert parse((tmp_path / "model").rename(tmp_path / "moved")) == graph


def test_one_model_serves_several_tasks_and_one_of_them_picks_the_epoch(train, tmp_path):
    train("-g", "eds", "-g", "dm", "--select", "dm", "--weight", "dm=2", "--epochs", 4)
    folder = tmp_path / "model"
    best = max(metrics(folder), key=lambda row: (row["dev_dm"], row["epoch"]))
    assert load(folder).epoch == best["epoch"]
    assert [parse(folder, "-g", bank)["framework"] for bank in ("dm", "eds")] == ["dm", "eds"]
    assert "give -g one of: eds, dm" in run("parse", "-m", folder, stdin="Hi.").stderr


def test_no_task_trains_on_a_long_sentence_that_another_holds_out(train, fixtures, tmp_path):
    data = tmp_path / "data"
    shutil.copytree(fixtures / "eds", data / "eds-a")
    shutil.copytree(fixtures / "eds", data / "eds-b")
    (data / "eds-b/test.mrp").unlink()
    (data / "eds-b/test.txt").write_text("“THE shy cat wants – to eat”\nThe cat sleeps.\n")
    log = train("-g", "eds-a", "-g", "eds-b", "--data", data, "--epochs", 1)
    assert "eds-a: 47 training sentences" in log  # keeps the short one, which eds-b must not
    assert "eds-b: 46 training sentences" in log


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["-g", "eds", "-g", "dm", "--train", "a.mrp"], 2, "give --train NAME="),
        (["-g", "eds", "--select", "dm"], 1, "give one of eds"),
        (["-g", "eds", "--weight", "eds=0"], 2, "above 0"),
        (["-g", "eds", "--preset", "paper-glove"], 2, "needs --vectors"),
        (["-g", "eds", "--device", "cuda:99"], 1, "finds no device"),
    ],
)
def test_a_mistake_is_explained_before_training(train, arguments, status, message):
    assert message in train(*arguments, status=status)


def test_init_keeps_what_the_old_model_knew_and_adds_what_is_new(
    train, tiny_model, fixtures, tmp_path
):
    corpus = tmp_path / "new.mrp"
    corpus.write_text((fixtures / "eds/dev.mrp").read_text().replace("_the_q", "_novel_q"))
    train("-g", "eds", "--train", corpus, "--init", tiny_model, "--set", "learning_rate=1e-9")
    old, new = load(tiny_model), load(tmp_path / "model")
    assert set(new.tasks[0].vocabulary.templates) > set(old.tasks[0].vocabulary.templates)
    assert new.tasks[0].dev_score == pytest.approx(old.tasks[0].dev_score, abs=0.05)
    resized = ["--init", tiny_model, "--set", "arc_size=7", "--force"]
    assert "change the shape of the --init model" in train("-g", "eds", *resized, status=1)


def test_init_takes_on_another_graphbank(train, tiny_model, tmp_path):
    train("-g", "dm", "--init", tiny_model)
    assert parse(tmp_path / "model")["framework"] == "dm"


def test_a_model_remembers_its_rule_table(train, tmp_path):
    rules = tmp_path / "my.toml"
    rules.write_text('[[edges]]\nowner = "target"\nsource = "x"\n')
    train("-g", "dm", "--rules", rules)
    (task,) = load(tmp_path / "model").tasks
    assert task.pipeline.graphbank.rules.table == {"edges": [{"owner": "target", "source": "x"}]}
    assert "MOD_x" in task.vocabulary.labels


LOOPBACK = "lo0" if sys.platform == "darwin" else "lo"
SPY = """
from amtool.cli import main
from amtool.training.learner import Learner

step = Learner.training_step

def spy(self, batch):
    with open(f"seen-{self.global_rank}.txt", "a") as log:
        for words in [] if batch.is_placeholder else batch.inputs.sentences:
            print(self.current_epoch, batch.task, *words, file=log)
    return step(self, batch)

Learner.training_step = spy
main()
"""


def test_two_processes_see_each_sentence_once_an_epoch_and_write_one_model(
    options, fixtures, tmp_path
):
    (tmp_path / "spy.py").write_text(SPY)
    arguments = ["train", *options, "-g", "eds", "-g", "dm", "--devices", 2, "--accumulate", 2]
    arguments.append("--set=augmentation=0")  # two variants may be the same
    command = [sys.executable, "spy.py", *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": str(fixtures.parent), "GLOO_SOCKET_IFNAME": LOOPBACK}
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    lines = result.stderr.splitlines()
    sentences = sum(int(line.split()[1]) for line in lines if "training sentences" in line)
    shares = [(tmp_path / f"seen-{rank}.txt").read_text().splitlines() for rank in (0, 1)]
    assert all(shares)
    assert len({*shares[0], *shares[1]}) == len(shares[0] + shares[1]) == 2 * sentences
    assert sum(line.startswith("wrote") for line in lines) == 1
    assert [path.name for path in tmp_path.glob("model*")] == ["model"]
    assert parse(tmp_path / "model", "-g", "dm")["framework"] == "dm"


def test_two_nodes_share_the_sentences_and_write_one_model(options, fixtures, tmp_path):
    (tmp_path / "spy.py").write_text(SPY)
    arguments = map(str, ["train", *options, "-g", "eds", "--num-nodes", 2])
    start = partial(subprocess.Popen, [sys.executable, "spy.py", *arguments], cwd=tmp_path)
    cluster = os.environ | {
        "PYTHONPATH": str(fixtures.parent),
        "GLOO_SOCKET_IFNAME": LOOPBACK,
        "MASTER_ADDR": "127.0.0.1",
        "MASTER_PORT": str(find_free_network_port()),
    }
    nodes = [start(env=cluster | {"NODE_RANK": rank}, stderr=subprocess.PIPE) for rank in "01"]
    leader, other = (node.communicate()[1].decode() for node in nodes)
    assert "wrote" in leader and "training sentences" not in other and "wrote" not in other
    assert [node.wait() for node in nodes] == [0, 0]
    shares = [(tmp_path / f"seen-{rank}.txt").read_text().splitlines() for rank in (0, 1)]
    assert all(shares) and set(shares[0]).isdisjoint(shares[1])
    assert parse(tmp_path / "model")["nodes"]


@pytest.mark.skipif(not has_bfloat16(torch.device("cpu")), reason="this CPU has no bfloat16")
def test_features_of_one_precision_do_not_serve_another(train, encoders):
    arguments = ["-g", "eds", "--preset", "frozen", "--encoder", encoders["bpe"], "--force"]
    for precision in ("bfloat16", "float32"):
        assert "for the encoder's features of" in train(*arguments, "--precision", precision)
