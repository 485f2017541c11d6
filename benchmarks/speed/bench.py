"""What a run measures with: its inputs, its models, its peer, and fresh processes."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import click

from amtool.model.locating import find_model
from benchmarks.speed.inputs import Inputs
from benchmarks.speed.table import Run, Runs, Unavailable

ROOT = Path(__file__).parents[2]
PEER = "en_core_web_sm"
PEER_FOLDER = ROOT / "runs" / "spacy"
_THREADS = ("OMP", "MKL", "OPENBLAS", "BLIS")


class Usage(NamedTuple):
    seconds: float
    peak: int  # bytes
    output: str


@dataclass(frozen=True)
class Bench:
    """Runs the systems, each time in a fresh process.

    Attributes:
        model: The model that most rows measure. None is the bundled one.
        preset_model: A model of EDS that was trained with the default preset, if it exists.
        others: Models whose decoding is timed too.
        spacy: The name or folder of spaCy's pipeline, if the user gave one.
        failures: Grows by each error that cost a row.
    """

    inputs: Inputs
    model: str | None
    preset_model: Path
    others: tuple[str, ...]
    spacy: str | None
    threads: int
    repeats: int
    failures: list[Exception] = field(default_factory=list)

    def python(self, *arguments: object, threads: int | None = None) -> Usage:
        """Run Python with `threads` threads, or else the run's.

        Raises:
            ChildProcessError: If it fails.
        """
        command = [sys.executable, *map(str, arguments)]
        counts = {f"{name}_NUM_THREADS": str(threads or self.threads) for name in _THREADS}
        path = os.pathsep.join(filter(None, [str(ROOT), os.getenv("PYTHONPATH")]))
        done = subprocess.run(
            [sys.executable, Path(__file__).with_name("meter.py"), *command],
            env=os.environ | counts | {"PYTHONPATH": path},
            capture_output=True,
            encoding="utf-8",
        )
        if done.returncode:
            reason = done.stderr.strip() or f"status {done.returncode}"
            raise ChildProcessError(f"{' '.join(command)} failed:\n{reason}")
        *output, last = done.stdout.splitlines()
        seconds, peak = last.split()
        return Usage(float(seconds), int(peak), "\n".join(output))

    def amtool(self, *arguments: object, threads: int | None = None) -> Run:
        """Run a command of amtool's, and return its `seconds`, `peak` and `output`."""
        return self.python("-m", "amtool", *arguments, threads=threads)._asdict()

    def parse(self, path: str, *options: object, threads: int | None = None) -> Run:
        """Parse a file of text into EDS graphs, by the command line."""
        model = ("-m", self.model) if self.model else ()
        fixed = ("-g", "eds", "--device", "cpu", "-o", self.inputs.scratch / "parsed.mrp")
        return self.amtool("parse", path, *model, *fixed, *options, threads=threads)

    def probe(self, name: str, *, threads: int | None = None, **arguments: object) -> Run:
        """Return what a function of `probes` returns, and the `peak` of its process."""
        command = ("-m", "benchmarks.speed.probes", name, json.dumps(arguments))
        usage = self.python(*command, threads=threads)
        return {**json.loads(usage.output), "peak": usage.peak}

    def in_turns(self, systems: Mapping[str, Callable[[], Run]], repeats: int) -> dict[str, Runs]:
        """Run each system once in each repeat. One that cannot run drops out, with its reason."""
        runs: dict[str, list[Run]] = {name: [] for name in systems}
        reasons: dict[str, Unavailable] = {}
        for repeat in range(1, repeats + 1):
            for name, system in systems.items():
                if name not in reasons:
                    click.echo(f"  {name}, {repeat} of {repeats}", err=True)
                    try:
                        runs[name].append(system())
                    except Exception as error:
                        reasons[name] = self.excuse(error)
        return {**runs, **reasons}

    def excuse(self, error: Exception) -> Unavailable:
        """Turn an error into the reason for a gap. A failure is also shown whole, and kept."""
        if isinstance(error, Unavailable):
            return error
        self.failures.append(error)
        message = f"{type(error).__name__}: {error}".strip()
        click.echo(message, err=True)
        return Unavailable(f"it failed: {message.splitlines()[-1]}")

    def peer(self) -> str:
        """Return the name or the folder of spaCy's pipeline, which is installed if need be."""
        if self.spacy or find_spec(PEER):
            return self.spacy or PEER
        if not _installed_peer() and (micromamba := shutil.which("micromamba")):
            click.echo(f"installing {PEER} in {PEER_FOLDER}", err=True)
            options = ["-qy", "-p", str(PEER_FOLDER), "-c", "conda-forge", "--no-deps"]
            subprocess.run([micromamba, "create", *options, f"spacy-model-{PEER}"], stdout=2)
        if folder := _installed_peer():
            return str(folder)
        raise Unavailable(f"run `python -m spacy download {PEER}`, or give --spacy DIR")

    def trained(self) -> str:
        """Return the folder of the model of the default preset."""
        if not (self.preset_model / "config.json").is_file():
            command = f"amtool train -g eds --data {self.inputs.data} -o {self.preset_model}"
            raise Unavailable(f"run `{command}`, or give --preset-model DIR")
        return str(self.preset_model)


def tasks_of(model: str | None) -> tuple[list[str], list[str]]:
    """List the names of a model's tasks, and the graphbanks that it derives from them."""
    config = json.loads((find_model(model) / "config.json").read_bytes())
    return [task["name"] for task in config["tasks"]], config.get("derived", [])


def _installed_peer() -> Path | None:
    return next((file.parent for file in PEER_FOLDER.glob(f"**/{PEER}-*/config.cfg")), None)
