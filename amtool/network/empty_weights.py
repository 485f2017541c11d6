"""Building a network whose weights are about to be loaded: few random draws, and bounded memory.

Sizes come from a model's settings, which may be damaged or hostile. The saved weights show how
much is really needed, so building stops as soon as it asks for far more.
"""

from collections.abc import Callable, Mapping
from inspect import isfunction
from typing import Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

_FACTORIES = (torch.empty, torch.zeros, torch.ones, torch.randn)
_RANDOM_FILLS = ("normal_", "uniform_", "kaiming_uniform_")
_PER_TENSOR = 1000  # numbers that any tensor counts for, so that countless tiny layers end too
_SPARE = 1 << 23  # numbers in what is not saved, such as an encoder's table of positions


class EmptyWeights(TorchFunctionMode):
    """A context manager in which new layers are allocated, but not filled at random.

    Building raises RuntimeError once it has asked for over `copies` times the saved weights, plus a
    margin.

    Args:
        weights: The saved weights that will be loaded, which set that budget.
        device: Where the layers are allocated. On "meta" they have no memory at all, and must be
            loaded with `assign=True`. Unlike `torch.device("meta")`, this leaves real the buffers
            that are computed and not saved.
        copies: How many times the size of the weights building may take.
    """

    def __init__(self, weights: Mapping[str, Tensor], device: str, copies: int = 2) -> None:
        super().__init__()
        self.device = device
        saved = sum(weight.numel() + _PER_TENSOR for weight in weights.values())
        self.budget = _SPARE + copies * saved

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        kwargs = kwargs or {}
        # Skip nn.init's functions but not a tensor's methods, which `trunc_normal_` calls until its
        # values are in bounds. They are matched by name, since transformers swaps in its own.
        if isfunction(func) and func.__name__ in _RANDOM_FILLS:
            return args[0] if args else kwargs["tensor"]
        if func in _FACTORIES or func is torch.arange:
            probe = func if func is torch.arange else torch.empty
            self.budget -= probe(*args, **kwargs | {"device": "meta"}).numel() + _PER_TENSOR
            if self.budget < 0:
                raise RuntimeError("its sizes are larger than its weights")
        if func is torch.empty:
            kwargs = kwargs | {"device": self.device}
        return func(*args, **kwargs)
