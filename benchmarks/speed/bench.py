"""What a run measures with: its corpora, its models, its peer, and fresh processes."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import click

from amtool.errors import AmtoolError
from amtool.formats import data_folder as layout
from amtool.graphs.graph import Sentence

ROOT = Path(__file__).parents[2]
PEER = "en_core_web_sm"
PEER_FOLDER = ROOT / "runs" / "spacy"
_THREADS = ("OMP", "MKL", "OPENBLAS", "BLIS")


class Unavailable(Exception):
    """Why a row cannot be measured here."""


class Usage(NamedTuple):
    seconds: float
    peak: int  # bytes
    output: str


@dataclass(frozen=True)
class Bench:
    """`model` is None for the bundled one. `others` are models whose decoding is timed too."""

    data: Path
    model: str | None
    others: tuple[str, ...]
    spacy: str | None
    threads: int
    repeats: int
    scratch: Path

    def corpus(self, name: str, *splits: str) -> Iterator[Sentence]:
        try:
            paths = [path for split in splits for path in layout.find(self.data, name, split)]
        except AmtoolError:
            raise Unavailable(f"{self.data} has no {' or '.join(splits)} set of {name}") from None
        return layout.read(paths, name)

    def text(self, name: str, split: str, limit: int | None = None) -> str:
        """A file with the text of a corpus, a sentence a line."""
        path = self.scratch / f"{name}-{split}-{limit}.txt"
        if not path.exists():
            write_text(islice(self.corpus(name, split), limit), path)
        return str(path)

    def python(self, *arguments: object) -> Usage:
        """Run Python in a fresh process."""
        command = [sys.executable, *map(str, arguments)]
        environment = os.environ | {f"{name}_NUM_THREADS": str(self.threads) for name in _THREADS}
        environment["PYTHONPATH"] = os.pathsep.join(
            filter(None, [str(ROOT), os.getenv("PYTHONPATH")])
        )
        done = subprocess.run(
            [sys.executable, Path(__file__).with_name("meter.py"), *command],
            env=environment,
            capture_output=True,
            encoding="utf-8",
        )
        if done.returncode:
            raise click.ClickException(f"{' '.join(command)} failed:\n{done.stderr}")
        *output, last = done.stdout.splitlines()
        seconds, peak = last.split()
        return Usage(float(seconds), int(peak), "\n".join(output))

    def amtool(self, *arguments: object) -> Usage:
        return self.python("-m", "amtool", *arguments)

    def parse(self, path: str | Path) -> Usage:
        """Parse a file into EDS graphs, by the command line."""
        model = ("-m", self.model) if self.model else ()
        options = ("-g", "eds", "--device", "cpu", "-o", self.scratch / "parsed.mrp")
        return self.amtool("parse", path, "--from", "text", *model, *options)

    def probe(self, name: str, **arguments: object) -> dict[str, Any]:
        """What a function of `probes` returns in a fresh process, and that process's `peak`."""
        usage = self.python("-m", "benchmarks.speed.probes", name, json.dumps(arguments))
        return {**json.loads(usage.output), "peak": usage.peak}

    def peer(self) -> str:
        """The name or the folder of spaCy's pipeline, which is installed if need be."""
        if self.spacy or find_spec(PEER):
            return self.spacy or PEER
        if not _installed_peer() and (micromamba := shutil.which("micromamba")):
            click.echo(f"installing {PEER} in {PEER_FOLDER}", err=True)
            options = ["-qy", "-p", str(PEER_FOLDER), "-c", "conda-forge", "--no-deps"]
            subprocess.run([micromamba, "create", *options, f"spacy-model-{PEER}"], stdout=2)
        if folder := _installed_peer():
            return str(folder)
        raise Unavailable(f"run `python -m spacy download {PEER}`, or give --spacy DIR")


def write_text(sentences: Iterable[Sentence], path: Path) -> None:
    lines = (" ".join((sentence.text or "").split()) for sentence in sentences)
    path.write_text("".join(f"{line}\n" for line in lines if line), "utf-8")


def _installed_peer() -> Path | None:
    return next((file.parent for file in PEER_FOLDER.glob(f"**/{PEER}-*/config.cfg")), None)
