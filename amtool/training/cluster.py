"""Which of a run's processes this one is, by the rules of Lightning's cluster environments.

A run must know its leader and its own GPU before Lightning starts, since it first claims the model
folder and fills the cache of features. So the environment is chosen here, and handed to Lightning.
"""

import os
import warnings
from typing import NamedTuple

from lightning_fabric.plugins.environments.cluster_environment import ClusterEnvironment
from lightning_fabric.plugins.environments.lightning import LightningEnvironment
from lightning_fabric.plugins.environments.lsf import LSFEnvironment
from lightning_fabric.plugins.environments.mpi import MPIEnvironment
from lightning_fabric.plugins.environments.slurm import SLURMEnvironment
from lightning_fabric.plugins.environments.torchelastic import TorchElasticEnvironment

from amtool.errors import AmtoolError, plural


class Member(NamedTuple):
    """A process of a run. `rank` counts over all machines, and `local_rank` within its own."""

    environment: ClusterEnvironment
    rank: int
    local_rank: int


def find_member(devices: int, nodes: int) -> Member:
    """Read from the environment who this process is, in a run on `devices` in each of `nodes`.

    A run of one process is alone even inside a cluster's job.

    Raises:
        AmtoolError: If the launcher's variables are missing, malformed or for another size of run.
    """
    if devices * nodes == 1:
        return Member(LightningEnvironment(), 0, 0)
    try:
        with warnings.catch_warnings(action="ignore"):  # that srun is installed and not used
            launcher = _launcher(devices, nodes)
        if launcher is None:
            return _started_by_hand(devices, nodes)
        return Member(launcher, launcher.global_rank(), launcher.local_rank())
    except (KeyError, ValueError) as error:
        problem = f"a variable of the cluster's environment is missing or malformed: {error}"
        raise AmtoolError(problem, remedy="see docs/guides/devices.md") from error


def _launcher(devices: int, nodes: int) -> ClusterEnvironment | None:
    """Find what has started all the run's processes, if anything has, in Lightning's order."""
    if TorchElasticEnvironment.detect():
        remedy = "make --devices its `--nproc-per-node`, and --num-nodes its `--nnodes`"
        return _checked(TorchElasticEnvironment(), "torchrun", devices, nodes, remedy)
    if SLURMEnvironment.detect() and _is_one_of_sruns_tasks():
        remedy = f"give SLURM `--nodes={nodes} --ntasks-per-node={devices}`"
        try:
            # Requeueing would write a checkpoint of Lightning's own into the working folder.
            slurm = SLURMEnvironment(auto_requeue=False)
            slurm.validate_settings(devices, nodes)
        except (RuntimeError, ValueError) as error:
            problem = f"SLURM's tasks are not laid out as {_layout(devices, nodes)}"
            raise AmtoolError(problem, remedy=remedy) from error
        return _checked(slurm, "srun", devices, nodes, remedy)
    for kind, name in (LSFEnvironment, "jsrun"), (MPIEnvironment, "MPI"):
        if kind.detect():
            return _checked(kind(), name, devices, nodes, "start one for each device")
    return None


def _is_one_of_sruns_tasks() -> bool:
    """Lightning takes any process in a job for one, and then trains alone or waits for ever."""
    is_batch_script = os.environ.get("ENVIRONMENT") == "BATCH" and "SLURM_STEP_ID" not in os.environ
    has_siblings = int(os.environ["SLURM_NTASKS"]) > 1
    return has_siblings and "SLURM_PROCID" in os.environ and not is_batch_script


def _checked(
    launcher: ClusterEnvironment, name: str, devices: int, nodes: int, remedy: str
) -> ClusterEnvironment:
    if launcher.world_size() != devices * nodes or launcher.local_rank() >= devices:
        problem = (
            f"the processes that {name} started, {launcher.world_size()} in all, "
            f"are not laid out as {_layout(devices, nodes)}"
        )
        raise AmtoolError(problem, remedy=remedy)
    return launcher


def _started_by_hand(devices: int, nodes: int) -> Member:
    """The user starts one process on each machine, and Lightning starts the others from that."""
    environment = LightningEnvironment()
    node_variable = "GROUP_RANK" if "GROUP_RANK" in os.environ else "NODE_RANK"
    unset = [
        name for name in ("MASTER_ADDR", "MASTER_PORT", node_variable) if name not in os.environ
    ]
    if nodes > 1 and unset:
        problem = f"a run on {nodes} machines needs {', '.join(unset)}"
        raise AmtoolError(problem, remedy="set that on each, or start it with srun or torchrun")
    node, local_rank = environment.node_rank(), environment.local_rank()
    for name, value, count in (node_variable, node, nodes), ("LOCAL_RANK", local_rank, devices):
        if not 0 <= value < count:
            problem = f"{name} is {value}, in a run on {_layout(devices, nodes)}"
            raise AmtoolError(problem, remedy="count it from 0, or unset it")
    return Member(environment, node * devices + local_rank, local_rank)


def _layout(devices: int, nodes: int) -> str:
    return f"{plural(nodes, 'machine')} with {plural(devices, 'device')}"
