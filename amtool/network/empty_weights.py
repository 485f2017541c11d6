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
    """In this block, new layers are left empty, and a RuntimeError says that they are too large.

    On the `device` "meta" they have no memory at all, and must be loaded with `assign=True`.
    Unlike `torch.device("meta")`, this leaves real the buffers that are computed and not saved.
    """

    def __init__(self, weights: Mapping[str, Tensor], device: str) -> None:
        super().__init__()
        self.device = device
        self.room = _SPARE + 2 * sum(weight.numel() + _PER_TENSOR for weight in weights.values())

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        kwargs = kwargs or {}
        # Those of nn.init, and not a tensor's methods, on which `trunc_normal_` loops until it is
        # content. They are known by name, since transformers swaps them for its own.
        if isfunction(func) and func.__name__ in _RANDOM_FILLS:
            return args[0] if args else kwargs["tensor"]
        if func in _FACTORIES or func is torch.arange:
            probe = func if func is torch.arange else torch.empty
            self.room -= probe(*args, **kwargs | {"device": "meta"}).numel() + _PER_TENSOR
            if self.room < 0:
                raise RuntimeError("its sizes are larger than its weights")
        if func is torch.empty:
            kwargs = kwargs | {"device": self.device}
        return func(*args, **kwargs)
