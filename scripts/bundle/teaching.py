"""The large model's trees for raw text, from which the small model learns."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from pathlib import Path

import torch
from torch import Tensor

from amtool import formats
from amtool.graphs.graph import Sentence
from amtool.model.folder import load
from amtool.model.model import Model, Task
from amtool.model.parser import Parser
from amtool.network.devices import has_bfloat16, has_int8
from amtool.network.mixing import Features
from amtool.network.precision import quantize_layers
from amtool.util import files
from amtool.util.pool import Pool

TASKS = ("eds", "amr")
# The sentences that each file of text/ adds to a lesson. Everyday ones are half as long as others.
SHARES = {
    "everyday": 120,
    "news": 70,
    "wikipedia": 60,
    "oanc-science": 60,
    "oanc-travel": 40,
    "economy": 40,
    "oanc-nonfiction": 30,
    "oanc-government": 20,
    "textbooks": 20,
    "dialogue": 20,
    "questions": 20,
}
MAX_WORDS = 45  # longer sentences cost more, and the teacher's trees for them are worse


def teach(teacher: Path, texts: Path, target: Path, lessons: int, jobs: int) -> None:
    """Write `target/TASK/N.amconll` for each task and lesson that is not there yet."""
    missing = [
        (number, lines)
        for number, lines in enumerate(islice(_lessons(texts), lessons))
        if not all(_file(target, task, number).exists() for task in TASKS)
    ]
    with closing(Pool(partial(_write_on_one_thread, teacher, target), jobs)) as workers:
        for written in list(map(workers.submit, missing)):
            written.result()


def taught(target: Path, task: str) -> list[Path]:
    """The files of trees that `teach` has written for a task."""
    return sorted((target / task).glob("*.amconll"))


def with_memory_of(teacher: Model, student: Model) -> Model:
    """The student, with only the teacher's memory of words, which comes from the corpora.

    The teacher's trees hold no label that this memory does not license. To remember them too would
    make habits of its slips, and double the model's lists of words.
    """
    return replace(
        student,
        tasks=[_remembering(teacher.tasks[teacher.names.index(t.name)], t) for t in student.tasks],
    )


def _remembering(teacher: Task, student: Task) -> Task:
    known, own = teacher.vocabulary, student.vocabulary
    seen = {}
    for word, templates in known.seen.items():
        indices = (own.template_index.get(known.templates[at]) for at in templates)
        if kept := sorted(index for index in indices if index is not None):
            seen[word] = kept
    vocabulary = replace(own, seen=seen, usage=known.usage)
    return replace(student, pipeline=teacher.pipeline, vocabulary=vocabulary)


def _file(target: Path, task: str, number: int) -> Path:
    return target / task / f"{number:04}.amconll"


def _lessons(texts: Path) -> Iterator[list[str]]:
    """Each has the next sentences of every file, so any number of lessons covers all domains."""
    sources = {name: _lines(texts / f"{name}.txt.gz") for name in SHARES}
    while lines := [
        line for name, share in SHARES.items() for line in islice(sources[name], share)
    ]:
        yield lines


def _lines(path: Path) -> Iterator[str]:
    lines = files.read_text(path).splitlines()
    return (line for line in lines if 0 < len(line.split()) <= MAX_WORDS)


class _SharedFeatures:
    """Stands in for the encoder, so that it reads a sentence once for both tasks.

    EDS comes first. Its sentences end in an artificial root, which those of AMR lack.
    """

    def __init__(self, encoder: Features) -> None:
        self.encoder = encoder
        self.known: dict[tuple[str, ...], Tensor] = {}

    def __call__(self, sentences: Sequence[Sequence[str]]) -> Tensor:
        keys = [tuple(words) for words in sentences]
        if new := [key for key in keys if key not in self.known]:
            for key, rows in zip(new, self.encoder(new).split(list(map(len, new))), strict=True):
                self.known[key], self.known[key[:-1]] = rows, rows[:-1]
        return torch.cat([self.known[key] for key in keys])


@cache
def _parsers(teacher: Path) -> list[Parser]:
    """They compute in the fewest bits that pay here. In bytes, RoBERTa scores the same on dev."""
    model = load(teacher)
    device, mix = model.network.device, model.network.embeddings.mix
    precision = "bfloat16" if has_bfloat16(device) else "float32"
    if mix and precision == "float32" and has_int8(device):
        quantize_layers(mix.transformer.modules())
    return [Parser(model, task, precision=precision) for task in TASKS]


def _write_on_one_thread(teacher: Path, target: Path, lesson: tuple[int, Sequence[str]]) -> None:
    torch.set_num_threads(1)
    _write_lesson(teacher, target, lesson)


def _write_lesson(teacher: Path, target: Path, lesson: tuple[int, Sequence[str]]) -> None:
    number, lines = lesson
    parsers = _parsers(teacher)
    if mix := parsers[0].model.network.embeddings.mix:
        mix.cache = _SharedFeatures(mix.transformer)
    sentences = [Sentence(id=f"{number}-{at}", text=line) for at, line in enumerate(lines)]
    for parser in parsers:
        path = _file(target, parser.name, number)
        path.parent.mkdir(parents=True, exist_ok=True)
        formats.write(parser.parse(sentences, batch_size=32), path, format="amconll")
