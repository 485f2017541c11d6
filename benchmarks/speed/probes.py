"""The timed work. Each function runs in a process of its own, so it inherits no cache.

Those that parse first run on a `warm` file, which holds other text than the one that is timed.
"""

import json
import random
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from math import ceil
from pathlib import Path
from time import perf_counter, thread_time
from typing import TYPE_CHECKING, Any

from amtool import formats
from amtool.graphs.graph import Sentence
from amtool.jobs.parse import parse
from amtool.util import process
from amtool.util.stopwatch import stage, timing
from benchmarks.speed.table import Run

if TYPE_CHECKING:
    from amtool.model.parser import Parser

DECODERS = ("tree", "types")
BATCH = 64  # sentences whose forward pass the slowest decoding is held against
ENCODER_BATCH = 512  # pieces: enough for full speed on a CPU, and few enough for little padding


def peer(pipeline: str, warm: str, timed: str) -> Run:
    """Time spaCy from a file of text to its documents."""
    import spacy

    nlp = spacy.load(pipeline, exclude=["ner"])

    def annotate(path: str) -> None:
        for _ in nlp.pipe(_lines(path)):
            pass

    annotate(warm)
    return {"seconds": _seconds(partial(annotate, timed))}


def parsing(model: str | None, task: str, warm: str, timed: str, **options: Any) -> Run:
    """Time the job of `amtool parse`, from a file of text to a file of graphs."""
    parser = _load(model, task, **options)
    _parse(parser, warm)
    return {"seconds": _seconds(partial(_parse, parser, timed))}


def stages(model: str | None, warm: str, timed: str) -> Run:
    """Time each stage of the same job. It needs one thread, so that all work is done in this."""
    parser = _load(model, "eds")
    _parse(parser, warm)
    with timing() as seconds, stage("other"):
        _parse(parser, timed)
    return {"stages": seconds}


def encoder(model: str, warm: str, samples: list[str]) -> Run:
    """Time the same job on each sample, and the forward pass of the model's encoder alone."""
    parser = _load(model, "eds")
    parsed, encoded = [], []
    for path in (warm, *samples):
        parsed.append(_seconds(partial(_parse, parser, path)))
        encoded.append(_forward_seconds(parser, _lines(path)))
    return {"parsing": parsed[1:], "encoder": encoded[1:]}


def _forward_seconds(parser: "Parser", lines: list[str]) -> float:
    """Time transformers' own forward pass, on pieces that are already batched by their number."""
    import torch

    assert parser.model.network.embeddings.mix, "the model has no pretrained encoder"
    transformer = parser.model.network.embeddings.mix.transformer
    tokenized = (parser.pipeline.tokenize(Sentence(text=line)) for line in lines)
    sentences = [[token.form for token in sentence.tokens or ()] for sentence in tokenized]
    groups: list[list[list[str]]] = [[]]
    for length, words in sorted(zip(transformer.split.lengths(sentences), sentences, strict=True)):
        if groups[-1] and (len(groups[-1]) + 1) * length > ENCODER_BATCH:
            groups.append([])
        groups[-1].append(words)
    batches = list(map(transformer.split, groups))
    start = perf_counter()
    with torch.inference_mode():
        for batch in batches:
            transformer.model(input_ids=batch.pieces, attention_mask=batch.mask)
    return perf_counter() - start


def slowest(model: str | None, task: str, warm: str, timed: str) -> Run:
    """Find the longest that the decoders take over a sentence, and a batch's mean forward pass.

    A maximum would catch every pause of the machine, so both are timed on the CPU's clock. Like
    `stages`, it needs one thread.
    """
    import_module("scipy.optimize")  # or the first sentence that needs it would pay for its import
    parser = _load(model, task)

    def staged(*lines: str) -> dict[str, float]:
        with timing(thread_time) as seconds:
            list(parser.parse(Sentence(text=line) for line in lines))
        return seconds

    staged(*_lines(warm))
    alone = [staged(line) for line in _lines(timed)]
    return {
        "slowest": max(sum(seconds.get(name, 0) for name in DECODERS) for seconds in alone),
        "forward": staged(*_lines(timed))["network"] / ceil(len(alone) / BATCH),
    }


def epoch(train: str, dev: str, folder: str) -> Run:
    """Time a run's second epoch, and then only the forward and backward passes of its batches."""
    from unittest.mock import patch

    import torch

    import amtool
    from amtool.training.batching import Batch
    from amtool.training.learner import Learner

    training_step, ends = Learner.training_step, []
    steps: list[tuple[Learner, Batch]] = []

    def recorded_step(learner: Learner, batch: Batch) -> torch.Tensor:
        if learner.current_epoch == 1:
            steps.append((learner, batch))
        return training_step(learner, batch)

    def note_end(message: str) -> None:
        if message.startswith("epoch"):
            ends.append(perf_counter())

    places: Any = {"train": train, "dev": dev, "output": Path(folder, "model"), "cache": folder}
    with patch.object(Learner, "training_step", recorded_step):
        amtool.train(
            "eds", **places, epochs=2, device="cpu", precision="float32", progress=note_end
        )
    learner = steps[0][0].train()
    torch.set_flush_denormal(True)  # as training does
    start = perf_counter()
    for _, batch in steps:
        learner.zero_grad()
        training_step(learner, batch).backward()
    passes = perf_counter() - start
    torch.set_flush_denormal(False)
    return {"epoch": ends[1] - ends[0], "passes": passes}


def scorers(model: str | None, gold: str, repeats: int, size: int) -> Run:
    """Count the pairs a second of our Smatch and of the `smatch` package, on new samples."""
    from amtool.graphbanks.pipeline import postprocess
    from amtool.scoring.smatch import smatch
    from amtool.scoring.triples import ONLY_CARG

    package = import_module("smatch")
    corpus = list(formats.read(gold))
    size = max(min(size, len(corpus) // (repeats + 1)), 1)
    sample = random.Random(0).sample(corpus, min(size * (repeats + 1), len(corpus)))
    pairs = list(zip(sample, map(postprocess, _load(model, "eds").parse(sample)), strict=True))

    def ours(pair: tuple[Sentence, Sentence]) -> Callable[[], object]:
        expected, found = (sentence.graph for sentence in pair)
        assert expected and found
        return lambda: smatch(expected, found, properties=ONLY_CARG)

    def theirs(pair: tuple[Sentence, Sentence]) -> Callable[[], object]:
        triples = []
        for prefix, sentence in zip("ab", reversed(pair), strict=True):
            graph = package.amr.AMR.parse_AMR_line(_penman(sentence))
            graph.rename_node(prefix)
            triples += graph.get_triples()
        return lambda: (
            package.get_best_match(*triples, "a", "b"),
            package.match_triple_dict.clear(),
        )

    import_module("scipy.optimize")
    rates: dict[str, list[float]] = {"ours": [], "theirs": []}
    for at in range(0, len(pairs), size):
        for name, prepare in (("ours", ours), ("theirs", theirs)):
            calls = [prepare(pair) for pair in pairs[at : at + size]]
            start = perf_counter()
            for call in calls:
                call()
            rates[name].append(len(calls) / (perf_counter() - start))
    return {name: found[1:] for name, found in rates.items()}  # the first sample only warms


def _load(model: str | None, task: str, **options: Any) -> "Parser":
    with process.loading():
        from amtool.model.parser import Parser

        return Parser.load(model, task=task, device="cpu", **options)


def _parse(parser: "Parser", path: str) -> None:
    """Parse a file of text into a file beside it: PENMAN for AMR, and otherwise MRP."""
    to = "penman" if parser.pipeline.graphbank.name == "amr" else "mrp"
    output = Path(path).with_suffix(f".{to}")
    parse([path], output, model=parser, to=to, confidence=parser.calibration is not None)


def _seconds(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start


def _penman(sentence: Sentence) -> str:
    encode = formats.FORMATS["penman"].encode
    assert encode
    return " ".join(line for line in encode(sentence).split("\n") if not line.startswith("#"))


def _lines(path: str) -> list[str]:
    return Path(path).read_text("utf-8").splitlines()


PROBES: dict[str, Callable[..., Run]] = {
    probe.__name__: probe for probe in (peer, parsing, stages, encoder, slowest, epoch, scorers)
}

if __name__ == "__main__":
    with process.owned():  # as a command's is
        print(json.dumps(PROBES[sys.argv[1]](**json.loads(sys.argv[2]))))
