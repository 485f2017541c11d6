"""What `amtool parse` does to a window of sentences, in its own process or in a worker."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import torch

from amtool import collector
from amtool.cli.options import Skip
from amtool.errors import AmtoolError
from amtool.graph import Sentence
from amtool.parallel import map_batches
from amtool.parser import Parser, Tally


def parse_windows(
    parser: Parser,
    windows: Iterable[list[Sentence]],
    *,
    batch_size: int,
    graphs: bool,
    skip: Skip,
    jobs: int,
) -> Iterator[Sentence]:
    """Parse in order, and leave the sum of all jobs in the parser's tally."""
    threads = max(torch.get_num_threads() // jobs, 1)
    total = Tally()
    job = _Job(parser, batch_size, graphs, skip is not None, threads)
    for sentences, faults, tally in map_batches(job, windows, jobs):
        total += tally
        for fault in faults:
            assert skip
            skip(fault)
        yield from sentences
        del sentences  # or they would stay while the next window is parsed
    parser.tally = total


class _Done(NamedTuple):
    sentences: list[Sentence]
    faults: list[AmtoolError]
    tally: Tally


@dataclass(frozen=True)
class _Job:
    parser: Parser
    batch_size: int
    graphs: bool
    skips: bool
    threads: int

    def __call__(self, window: list[Sentence]) -> _Done:
        if torch.get_num_threads() != self.threads:
            torch.set_num_threads(self.threads)
        faults: list[AmtoolError] = []
        self.parser.tally = Tally()
        with collector.paused():
            parsed = self.parser.parse(
                window,
                batch_size=self.batch_size,
                on_invalid=faults.append if self.skips else None,
                graphs=self.graphs,
            )
            sentences = list(parsed)
        return _Done(sentences, faults, self.parser.tally)
