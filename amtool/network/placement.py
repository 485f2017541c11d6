"""Where a parser's network runs, in a process that may have been forked or unpickled.

Tensors on a GPU serve only the process that put them there. So the model stays on the CPU, where it
can be pickled and survives a fork, and each process copies it to its device for its first batch.
"""

import threading
from collections.abc import Callable
from copy import deepcopy

import torch

from amtool.network.devices import find_device, is_lost_to_fork
from amtool.network.memory import needing_memory
from amtool.network.model import Network
from amtool.network.precision import check_precision
from amtool.network.predictor_pool import PredictorPool

FREE_MEMORY = "free some, or give fewer --jobs or --device cpu"


class Placement:
    """Keeps a pool of predictors on a device that this process can use.

    Args:
        network: It is never moved.
        name: A device's name, as for `find_device`. None is wherever the network is.
        precision: "float32", "bfloat16" or "int8". Only a CPU has the last, so `auto` takes that.
        make_pool: Makes the predictors, given the network on its device.

    Raises:
        AmtoolError: If there is no such device, or it lacks the precision.
    """

    def __init__(
        self,
        network: Network,
        name: str | None,
        precision: str,
        make_pool: Callable[[Network], PredictorPool],
    ) -> None:
        self.name = "cpu" if (name, precision) == ("auto", "int8") else name
        self._network, self._precision, self._make_pool = network, precision, make_pool
        # A forked child keeps its parent's pool, since even freeing that may call on the GPU.
        self._pools: dict[torch.device, PredictorPool] = {}
        self._choose_device()
        if self.device == network.device:
            self.pool()

    def pool(self) -> PredictorPool:
        """Return the predictors. The first call in a process copies the network to the device.

        Raises:
            AmtoolError: If the network does not fit there, or a fork has lost a GPU that was named.
        """
        if is_lost_to_fork(self.device.type):
            self._choose_device()
        with self._lock:
            if self.device not in self._pools:
                self._pools[self.device] = self._make_pool(self._placed())
            return self._pools[self.device]

    def _choose_device(self) -> None:
        device = self._network.device if self.name is None else find_device(self.name)
        check_precision(device, self._precision)
        self.device, self._lock = device, threading.Lock()  # a fork may copy a lock that is held

    def _placed(self) -> Network:
        if self.device == self._network.device:
            return self._network
        with needing_memory(self.device, "the model", FREE_MEMORY):
            copy = deepcopy(self._network).to(self.device)
            if mix := copy.embeddings.mix:
                mix.transformer.to(self.device)  # a frozen one is no submodule
        return copy
