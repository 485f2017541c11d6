"""Training on several devices, called from a program.

Lightning starts its other processes by running the main module again. That would repeat the
caller's whole script, so the job gets a process of its own, whose main module is this one. It sends
its progress back as lines of JSON, and leaves its result in a file. Under srun or torchrun, each of
the caller's processes gets one.
"""

import json
import pickle
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from amtool.errors import AmtoolError, describe
from amtool.jobs.train import train
from amtool.util import locks, process
from amtool.util.progress import Progress

_KEYWORDS, _RESULT, _ERROR, _LOG = "keywords.pickle", "result.pickle", "error.pickle", "log.txt"


def train_in_subprocess(keywords: Mapping[str, Any], progress: Progress) -> Path:
    """Run the job `train` with these keywords, and return its result or raise its error."""
    with locks.scratch_folder() as folder, process.supervising():
        (folder / _KEYWORDS).write_bytes(pickle.dumps(keywords))
        command = [sys.executable, "-m", __name__, str(folder)]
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
        if (folder / _ERROR).exists():
            raise pickle.loads((folder / _ERROR).read_bytes())
        if child.returncode or not (folder / _RESULT).exists():
            said = (folder / _LOG).read_text("utf-8", "replace").strip().rpartition("\n")[2]
            problem = f"training ended with status {child.returncode}: {said}"
            raise AmtoolError(problem, remedy="give --resume to go on")
        result: Path = pickle.loads((folder / _RESULT).read_bytes())
    return result


def _main(folder: Path) -> None:
    keywords = pickle.loads((folder / _KEYWORDS).read_bytes())
    try:
        with process.owned():
            result = train(**keywords, progress=lambda line: print(json.dumps(line), flush=True))
    except (AmtoolError, OSError) as error:
        _leave(
            error if isinstance(error, AmtoolError) else AmtoolError(describe(error)),
            folder / _ERROR,
        )
        sys.exit(1)
    _leave(result, folder / _RESULT)


def _leave(outcome: Path | AmtoolError, path: Path) -> None:
    """Of a machine's processes the first to end writes, since its error is the cause of others."""
    with suppress(FileExistsError), path.open("xb") as file:
        pickle.dump(outcome, file)


if __name__ == "__main__":
    _main(Path(sys.argv[1]))
