"""Who a process is under each launcher, from the variables that the launcher sets."""

import pytest
import torch
from click.testing import CliRunner
from pytorch_lightning import Trainer

from amtool.cli import main
from amtool.errors import AmtoolError
from amtool.training.learner import Learner
from amtool.training.loop import Hardware

MASTER = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": 29500}


def by_hand(node, local):
    return MASTER | {"NODE_RANK": node} | ({"LOCAL_RANK": local} if local else {})


def torchrun(node, local):
    ranks = {"GROUP_RANK": node, "LOCAL_RANK": local, "RANK": 2 * node + local}
    return MASTER | ranks | {"TORCHELASTIC_RUN_ID": "none", "WORLD_SIZE": 4}


def srun(node, local, **changes):
    ranks = {"NODEID": node, "LOCALID": local, "PROCID": 2 * node + local, "STEP_ID": 0}
    job = {"JOB_NAME": "train", "NNODES": 2, "NTASKS": 4, "NTASKS_PER_NODE": 2} | ranks | changes
    return {"ENVIRONMENT": "BATCH"} | {f"SLURM_{k}": v for k, v in job.items() if v is not None}


@pytest.fixture
def within(monkeypatch):
    def within(variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, str(value))

    return within


@pytest.fixture
def four_gpus(monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 4)
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda device: (8, 0))


@pytest.mark.parametrize("launcher", [by_hand, torchrun, srun])
@pytest.mark.parametrize(("node", "local"), [(0, 0), (0, 1), (1, 0), (1, 1)])
def test_one_process_leads_and_each_has_its_own_gpu(launcher, node, local, within, four_gpus):
    within(launcher(node, local))
    hardware = Hardware.find("cuda:1", 2, 2, "auto")
    assert hardware.is_main_process == (node == local == 0)
    assert (str(hardware.device), hardware.lightning_devices) == (f"cuda:{1 + local}", [1, 2])
    assert hardware.member.rank == 2 * node + local


def test_slurms_signal_makes_no_checkpoint_of_lightnings_own(within):
    within(srun(0, 0))
    assert not Hardware.find("cpu", 2, 2, "auto").member.environment.auto_requeue


@pytest.mark.parametrize(
    "job",
    [
        srun(0, 0, NNODES=1, NTASKS=1, NTASKS_PER_NODE=None),
        srun(0, 0, NNODES=1, NTASKS_PER_NODE=4, STEP_ID=None),
        srun(0, 0, NNODES=1, NTASKS_PER_NODE=4, PROCID=None, STEP_ID=None),
        srun(0, 0, JOB_NAME="bash"),
    ],
    ids=["one task", "sbatch without srun", "salloc", "interactive"],
)
def test_where_slurm_starts_one_process_that_starts_the_others(job, within):
    within(job)
    hardware = Hardware.find("cpu", 4, 1, "auto")
    assert hardware.is_main_process
    assert not hardware.member.environment.creates_processes_externally


@pytest.mark.parametrize(
    ("variables", "devices", "nodes", "message"),
    [
        (srun(0, 0), 4, 2, "--nodes=2 --ntasks-per-node=4"),
        (srun(0, 0), 2, 1, "--nodes=1 --ntasks-per-node=2"),
        (srun(0, 0, NTASKS_PER_NODE=None), 2, 2, "--ntasks-per-node=2"),
        (srun(0, 0, NTASKS=3), 2, 2, "srun started, 3 in all"),
        (torchrun(0, 0), 2, 1, "torchrun started, 4 in all"),
        (MASTER, 1, 2, "needs NODE_RANK"),
        ({"NODE_RANK": 0}, 1, 2, "needs MASTER_ADDR, MASTER_PORT"),
        (by_hand(2, 0), 1, 2, "NODE_RANK is 2"),
        (by_hand(1, 0), 2, 1, "NODE_RANK is 1"),
        (by_hand("first", 0), 1, 2, "malformed.*first"),
    ],
)
def test_a_launch_that_would_crash_or_hang_is_refused(variables, devices, nodes, message, within):
    within(variables)
    with pytest.raises(AmtoolError, match=message):
        Hardware.find("cpu", devices, nodes, "auto")


@pytest.fixture
def train(fixtures, tiny_config, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    dev = fixtures / "dm/dev.sdp"
    given = ["train", "-g", "dm", "--train", dev, "--dev", dev, "--config", tiny_config]
    given += ["--epochs=1", "--device=cpu", "--precision=float32", "-o", "model"]
    return lambda: CliRunner().invoke(main, list(map(str, given)), catch_exceptions=False)


def test_a_lone_process_in_a_job_leads_and_resumes_no_stray_checkpoint(train, within, tmp_path):
    within(srun(1, 1))
    (tmp_path / "hpc_ckpt_1.ckpt").write_text("of another program")
    assert "wrote model" in train().stderr


def test_a_lost_process_is_one_line(train, monkeypatch):
    def fail(*_, **__):
        raise torch.distributed.DistNetworkError("Connection reset by peer\nand frames")

    monkeypatch.setattr(Trainer, "fit", fail)
    assert "another process of this run has ended" in train().stderr.splitlines()[-1]


@pytest.mark.skipif(not hasattr(torch.backends, "fp32_precision"), reason="an old torch")
def test_the_backward_pass_is_in_true_float32_too(train, monkeypatch, request):
    products, seen = torch.backends.mkldnn.matmul, set()
    request.addfinalizer(lambda: setattr(products, "fp32_precision", "none"))
    products.fp32_precision = "bf16"
    monkeypatch.setattr(Learner, "on_after_backward", lambda _: seen.add(products.fp32_precision))
    train()
    assert (seen, products.fp32_precision) == ({"ieee"}, "bf16")
