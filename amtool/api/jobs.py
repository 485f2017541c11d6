"""The jobs as Python functions: with their signatures, and with results as `--json` has them."""

import inspect
import json
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from amtool.api.distributed import train_in_subprocess
from amtool.api.messages import naming_keywords, with_keywords
from amtool.diagnosis.serialization import to_dict
from amtool.errors import AmtoolError, describe
from amtool.jobs.convert import convert as convert_job
from amtool.jobs.crossval import crossval as crossval_job
from amtool.jobs.diagnose import diagnose as diagnose_job
from amtool.jobs.evaluate import Scores
from amtool.jobs.evaluate import evaluate as evaluate_job
from amtool.jobs.import_release import import_release as import_job
from amtool.jobs.train import train as train_job
from amtool.util.progress import Progress

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def _exported(job: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Wrap a job so that its messages name keywords, and its faults are all `AmtoolError`s."""

    @wraps(job)
    def function(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        if callable(report := kwargs.get("progress")):
            kwargs["progress"] = lambda line: report(with_keywords(line))
        try:
            with naming_keywords():
                return job(*args, **kwargs)
        except OSError as error:
            raise AmtoolError(describe(error)) from error

    function.__module__ = "amtool"  # where pickle and `help` are to find it
    return function


def _as_json(
    job: Callable[Arguments, Result], to_json: Callable[[Result], object]
) -> Callable[Arguments, dict[str, Any]]:
    """The job, returning only dictionaries, lists, strings and numbers."""

    @wraps(job)
    def function(*args: Arguments.args, **kwargs: Arguments.kwargs) -> dict[str, Any]:
        plain: dict[str, Any] = json.loads(json.dumps(to_json(job(*args, **kwargs))))
        return plain

    signature = inspect.signature(job).replace(return_annotation=dict[str, Any])
    vars(function)["__signature__"] = signature
    function.__annotations__ = {**job.__annotations__, "return": dict[str, Any]}
    return _exported(function)


def _on_any_devices(job: Callable[Arguments, Path]) -> Callable[Arguments, Path]:
    """Wrap `train` so that a run on several devices leaves the caller's process alone."""

    @wraps(job)
    def function(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Path:
        keywords = inspect.signature(job).bind(*args, **kwargs).arguments
        if keywords.get("devices", 1) == keywords.get("num_nodes", 1) == 1:
            return job(*args, **kwargs)
        progress = Progress(keywords.pop("progress", None))
        return train_in_subprocess(keywords, progress)

    return function


convert = _exported(convert_job)
crossval = _as_json(crossval_job, lambda study: study.summary)
diagnose = _as_json(diagnose_job, to_dict)
evaluate = _as_json(evaluate_job, Scores.to_dict)
import_release = _exported(import_job)
train = _exported(_on_any_devices(train_job))
