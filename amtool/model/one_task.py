"""Loading one task of a model that has several, which spares the time and memory of the others."""

import re
from collections.abc import Mapping, Sequence

from torch import Tensor

from amtool.graphs.declarations import declared

# The weights of a task are those of its scorers, and of any BiLSTM of its own.
_OF_A_TASK = re.compile(r"(tasks|encoder\.own|tag_encoder\.own)\.(\d+)(\..*)")


def needed_task(name: str | None, tasks: Sequence[str], derived: Sequence[str]) -> int | None:
    """Find the task that is called `name`, or that the derived bank `name` is made from.

    >>> needed_task("dm", ["amr", "eds"], ["dm"]), needed_task("psd", ["amr", "eds"], ["dm"])
    (1, None)
    """
    source = declared(name).derived_from if name in derived else name
    return tasks.index(source) if source in tasks else None


def weights_of_task(weights: Mapping[str, Tensor], index: int) -> dict[str, Tensor]:
    """Keep the shared weights and those of one task, which becomes the network's first."""
    kept = {}
    for name, weight in weights.items():
        own = _OF_A_TASK.fullmatch(name)
        if not own:
            kept[name] = weight
        elif int(own[2]) == index:
            kept[f"{own[1]}.0{own[3]}"] = weight
    return kept
