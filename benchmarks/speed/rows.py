"""The benchmark's rows, in the groups that share their runs."""

import json
from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec
from itertools import islice
from typing import Any

from amtool import formats
from amtool.model.locating import find_model
from benchmarks.speed.bench import PEER, Bench, Unavailable, Usage, write_text
from benchmarks.speed.probes import DECODERS
from benchmarks.speed.table import Floor, Gap, Profile, Row

Results = Iterator[Row | Gap | Profile]

WARM = 1000  # sentences
SMATCH_SAMPLE = 20  # pairs in a repeat
PARSED, DECOMPOSED = 10_240, 2000  # the most sentences in the larger input
MEGABYTE = 1e6


def throughput(bench: Bench) -> Results:
    texts = {"warm": bench.text("eds", "dev", WARM), "timed": bench.text("eds", "test")}
    versus = f"Raw text to graphs, against `{PEER}`"
    try:
        peer = bench.peer()
    except Unavailable as reason:
        peer = None
        yield Gap(versus, str(reason))
    runs: dict[str, list[dict[str, Any]]] = {name: [] for name in ("float32", *_precisions())}
    theirs, staged = [], []
    for _ in range(bench.repeats):
        if peer:
            theirs.append(bench.probe("peer", pipeline=peer, **texts))
        for precision, own in runs.items():
            own.append(bench.probe("graphs", model=bench.model, precision=precision, **texts))
        staged.append(bench.probe("stages", model=bench.model, **texts)["stages"])
    plain = runs["float32"]
    tokens = plain[0]["tokens"]

    def rates(own: Sequence[dict[str, Any]]) -> list[float]:
        return [tokens / run["seconds"] for run in own]

    def cost(*names: str) -> list[float]:
        return [1e6 * sum(run[name] for name in names) / tokens for run in staged]

    if peer:
        baseline = [tokens / run["seconds"] for run in theirs]
        yield Row(versus, "tokens/s", rates(plain), baseline, Floor(1.5, is_least=True))
        peaks = ([run["peak"] / MEGABYTE for run in side] for side in (plain, theirs))
        yield Row("Peak memory, against the same", "MB", next(peaks), next(peaks), None)
    for precision in ("bfloat16", "int8"):
        measure = f"Raw text to graphs in {precision}, against float32"
        if precision in runs:
            yield Row(measure, "tokens/s", rates(runs[precision]), rates(plain), None)
        else:
            yield Gap(measure, "this CPU has no instructions for it")
    whole, forward = [1e6 / rate for rate in rates(plain)], cost("network")
    yield Row("Raw text to graphs, against the forward pass", "µs/token", whole, forward, Floor(2))
    decoders = cost(*DECODERS)
    yield Row("Both decoders, against the forward pass", "µs/token", decoders, forward, Floor(0.3))
    yield Profile("float32", [{name: 1e6 * s / tokens for name, s in r.items()} for r in staged])


def _precisions() -> list[str]:
    import torch

    from amtool.network.devices import has_bfloat16, has_int8

    checks = {"bfloat16": has_bfloat16, "int8": has_int8}
    return [name for name, check in checks.items() if check(torch.device("cpu"))]


def smatch(bench: Bench) -> Results:
    if not find_spec("smatch"):
        raise Unavailable("run `pip install smatch==1.0.4`")
    gold = bench.scratch / "gold.mrp"
    formats.write(bench.corpus("eds", "test"), gold, format="mrp")
    rates = bench.probe(
        "scorers", model=bench.model, gold=str(gold), repeats=bench.repeats, size=SMATCH_SAMPLE
    )
    measure = "Exact Smatch, against the `smatch` package"
    yield Row(measure, "pairs/s", rates["ours"], rates["theirs"], Floor(30, is_least=True))


def start(bench: Bench) -> Results:
    sentence = bench.scratch / "one.txt"
    sentence.write_text("The shy cat wants to eat.\n")
    rounds = [
        (bench.python("-c", "import torch"), bench.amtool("--help"), bench.parse(sentence))
        for _ in range(bench.repeats + 1)  # the first fills the disk's cache
    ]
    torch, helps, parses = (
        [usage.seconds for usage in own] for own in zip(*rounds[1:], strict=True)
    )
    yield Row("`amtool --help`, against `import torch`", "s", helps, torch, Floor(0.25))
    yield Row("One sentence from a cold start, against the same", "s", parses, torch, Floor(2.5))


def parse_scaling(bench: Bench) -> Results:
    sentences = list(islice(bench.corpus("eds", "train"), PARSED))
    small, large = bench.scratch / "small.txt", bench.scratch / "large.txt"
    tenth, whole = _tenfold(sentences)
    write_text(tenth, small)
    write_text(whole, large)
    yield from _scaling("`parse`", len(tenth), bench.parse(small), bench.parse(large))


def decompose_scaling(bench: Bench) -> Results:
    tenth, whole = _tenfold(list(islice(bench.corpus("amr", "train", "dev"), DECOMPOSED)))
    small, large = bench.scratch / "small.amr", bench.scratch / "large.amr"
    formats.write(tenth, small, format="penman")
    formats.write(whole, large, format="penman")
    options = ("--aligner", bench.scratch / "aligner.json", "-o", bench.scratch / "out.amconll")
    _, *usages = (
        bench.amtool("decompose", f, "-g", "amr", *options) for f in (small, small, large)
    )
    yield from _scaling("`decompose` of AMR", len(tenth), *usages)


def _tenfold(items: list[Any]) -> tuple[list[Any], list[Any]]:
    """Every tenth item, and ten times as many."""
    if len(items) < 10:
        raise Unavailable("the corpus has fewer than ten sentences")
    whole = items[: len(items) // 10 * 10]
    return whole[::10], whole


def _scaling(command: str, size: int, small: Usage, large: Usage) -> Results:
    measure = f"{command}, {10 * size:,} sentences against {size:,}"
    yield Row(f"{measure}: time", "s", [large.seconds], [small.seconds], Floor(11))
    peaks = ([usage.peak / MEGABYTE] for usage in (large, small))
    yield Row(f"{measure}: peak memory", "MB", next(peaks), next(peaks), Floor(1.3))


def decoding(bench: Bench) -> Results:
    measure = "Slowest sentence to decode in {} dev, against a batch's forward pass"
    banks = set()
    for model in (bench.model, *bench.others):
        for task in json.loads((find_model(model) / "config.json").read_bytes())["tasks"]:
            name = task["name"]
            banks.add(task["graphbank"])
            try:
                warm, timed = bench.text(name, "train", WARM // 4), bench.text(name, "dev")
            except Unavailable as reason:
                yield Gap(measure.format(name), str(reason))
                continue
            found = bench.probe("slowest", model=model, task=name, warm=warm, timed=timed)
            slowest, forward = [1e3 * found["slowest"]], [1e3 * found["forward"]]
            yield Row(measure.format(name), "ms", slowest, forward, Floor(1))
    if "amr" not in banks:
        yield Gap(measure.format("amr"), "no model; train one, and give it with --other-model")


GROUPS: dict[str, tuple[str, Callable[[Bench], Results]]] = {
    "throughput": ("Raw text to graphs", throughput),
    "smatch": ("Exact Smatch", smatch),
    "start": ("Cold start", start),
    "parse": ("`parse` on ten times the input", parse_scaling),
    "decompose": ("`decompose` of AMR on ten times the input", decompose_scaling),
    "decoding": ("Slowest sentence to decode", decoding),
}
