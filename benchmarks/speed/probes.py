"""The timed work. Each function runs in a process of its own, so it inherits no cache.

Each first runs on a `warm` file, which holds other text than the one that is timed.
"""

import json
import os
import random
import sys
from collections.abc import Callable, Iterator
from importlib import import_module
from math import ceil
from pathlib import Path
from time import perf_counter, thread_time
from typing import TYPE_CHECKING, Any

from amtool import formats
from amtool.graphs.graph import Sentence
from amtool.settings import BATCH_SIZE
from amtool.util.stopwatch import stage, timing

if TYPE_CHECKING:
    from amtool.model.parser import Parser

DECODERS = ("tree", "types")


def peer(pipeline: str, warm: str, timed: str) -> dict[str, Any]:
    import spacy

    nlp = spacy.load(pipeline, exclude=["ner"])
    for lines in map(_lines, (warm, timed)):
        start = perf_counter()
        for _ in nlp.pipe(lines):
            pass
        seconds = perf_counter() - start
    return {"seconds": seconds}


def graphs(model: str | None, precision: str, warm: str, timed: str) -> dict[str, Any]:
    """The seconds from raw text to graphs."""
    parser = _load(model, "eds", precision)
    for lines in map(_lines, (warm, timed)):
        before, start = parser.tally.tokens, perf_counter()
        for _ in parser.parse((Sentence(text=line) for line in lines), graphs=True):
            pass
        seconds = perf_counter() - start
    return {"seconds": seconds, "tokens": parser.tally.tokens - before}


def stages(model: str | None, warm: str, timed: str) -> dict[str, Any]:
    """The seconds of each stage from raw text to MRP."""
    parser = _load(model, "eds")
    _through(parser, warm)
    return {"stages": _through(parser, timed)}


def slowest(model: str | None, task: str, warm: str, timed: str) -> dict[str, Any]:
    """The longest that the decoders take over a sentence, and a batch's mean forward pass.

    A maximum would catch every pause of the machine, so both are timed on the CPU's clock.
    """
    import_module("scipy.optimize")  # or the first sentence that needs it would pay for its import
    parser = _load(model, task)
    _through(parser, warm)
    times = []
    for line in _lines(timed):
        with timing(thread_time) as seconds:
            parser.parse_text(line)
        times.append(sum(seconds.get(name, 0) for name in DECODERS))
    batches = ceil(len(times) / BATCH_SIZE)
    forward = _through(parser, timed, thread_time)["network"]
    return {"slowest": max(times), "forward": forward / batches}


def scorers(model: str | None, gold: str, repeats: int, size: int) -> dict[str, Any]:
    """The pairs a second of our Smatch and of the `smatch` package, on a new sample each time."""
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


def _load(model: str | None, task: str, precision: str = "float32") -> "Parser":
    from amtool.model.parser import Parser

    return Parser.load(model, task=task, device="cpu", precision=precision)


def _through(
    parser: "Parser", path: str, clock: Callable[[], float] = perf_counter
) -> dict[str, float]:
    from amtool.graphbanks.pipeline import postprocess

    parser.pool.max_workers = 1  # so that stages take turns, and the network has every thread
    parsed = parser.parse(Sentence(str(n), line) for n, line in enumerate(_lines(path), 1))

    def evaluated() -> Iterator[Sentence]:
        while True:
            with stage("other"):
                if (sentence := next(parsed, None)) is None:
                    return
                with stage("evaluate"):
                    sentence = postprocess(sentence)
            yield sentence

    with timing(clock) as seconds, stage("write"):
        formats.write(evaluated(), os.devnull, format="mrp")
    return seconds


def _penman(sentence: Sentence) -> str:
    encode = formats.FORMATS["penman"].encode
    assert encode
    return " ".join(line for line in encode(sentence).split("\n") if not line.startswith("#"))


def _lines(path: str) -> list[str]:
    return Path(path).read_text("utf-8").splitlines()


PROBES: dict[str, Callable[..., dict[str, Any]]] = {
    probe.__name__: probe for probe in (peer, graphs, stages, slowest, scorers)
}

if __name__ == "__main__":
    print(json.dumps(PROBES[sys.argv[1]](**json.loads(sys.argv[2]))))
