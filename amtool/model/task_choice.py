"""Which of a model's tasks `-g` asks for."""

import shlex
from pathlib import Path

from amtool.errors import AmtoolError
from amtool.graphs.declarations import BANKS
from amtool.model.model import Model

BUNDLED_TASK = "eds"


def task_index(model: Model, name: str | None) -> int:
    """Return the index of the one task that has this name or graphbank. None is the only task.

    Raises:
        AmtoolError: If there is no such task, or there are several.
    """
    found = _tasks_called(model, name)
    if len(found) != 1:
        problem = "the model has several tasks" if found else f"the model has no task {name!r}"
        names = ", ".join(model.names)
        raise AmtoolError(problem, remedy=f"give -g one of: {names}")
    return found[0]


def _tasks_called(model: Model, name: str | None) -> list[int]:
    """List the index of the task with this name, or else those of this graphbank. None is all."""
    tasks = list(enumerate(model.tasks))
    if named := [index for index, task in tasks if task.name == name]:
        return named
    return [index for index, task in tasks if name in (None, task.pipeline.graphbank.name)]


def bundled_task(model: Model, name: str | None) -> str:
    """Pick the task of a bundled model. If it lacks that, the error says how to get a model."""
    name = name or BUNDLED_TASK
    if _tasks_called(model, name) or name in model.derived:
        return name
    remedies = []
    if Path("models", name).is_dir():
        remedies.append(f"give -m {shlex.quote(f'models/{name}')}")
    if name.partition("-")[0] in BANKS:
        command = f"amtool train -g {shlex.quote(name)} --data DIR"
        remedies.append(f"train a model with `{command}` and name it with -m")
    problem = f"the bundled model parses {', '.join(model.names)}, not {name}"
    raise AmtoolError(problem, remedy=", or ".join(remedies) or "give -g one of those")
