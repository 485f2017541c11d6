"""Training on several devices, called from a program.

Lightning starts its other processes by running the main module again. That would repeat the
caller's whole script, so the job gets a process of its own, whose main module is this one. It sends
its progress back as lines of JSON, and leaves its result in a file.
"""

import json
import os
import pickle
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from amtool.errors import AmtoolError, describe
from amtool.jobs.train import train
from amtool.util import process
from amtool.util.progress import Progress

_KEYWORDS, _RESULT, _LOG = "keywords.pickle", "result.pickle", "log.txt"


def train_in_subprocess(keywords: Mapping[str, Any], progress: Progress) -> Path:
    """Run the job `train` with these keywords, and return its result or raise its error."""
    with TemporaryDirectory(prefix="amtool-") as name:
        folder = Path(name)
        (folder / _KEYWORDS).write_bytes(pickle.dumps(keywords))
        command = [sys.executable, "-m", __name__, name]
        with (
            (folder / _LOG).open("wb") as log,
            subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as child,
        ):
            try:
                for line in child.stdout or ():
                    if line.startswith('"'):  # torch may print there too
                        progress(json.loads(line))
            except BaseException:
                child.terminate()
                raise
        if not (folder / _RESULT).exists():
            said = (folder / _LOG).read_text("utf-8", "replace").strip().rpartition("\n")[2]
            problem = f"training ended with status {child.returncode}: {said}"
            raise AmtoolError(problem, remedy="give --resume to go on")
        result: Path | AmtoolError = pickle.loads((folder / _RESULT).read_bytes())
    if isinstance(result, AmtoolError):
        raise result
    return result


def _main(folder: Path) -> None:
    is_first = os.environ.get("LOCAL_RANK", "0") == "0"  # Lightning numbers those that it starts
    keywords = pickle.loads((folder / _KEYWORDS).read_bytes())
    result: Path | AmtoolError
    try:
        with process.owned():
            result = train(**keywords, progress=lambda line: print(json.dumps(line), flush=True))
    except AmtoolError as error:
        result = error
    except OSError as error:
        result = AmtoolError(describe(error))
    if is_first:
        (folder / _RESULT).write_bytes(pickle.dumps(result))
    sys.exit(isinstance(result, AmtoolError))


if __name__ == "__main__":
    _main(Path(sys.argv[1]))
