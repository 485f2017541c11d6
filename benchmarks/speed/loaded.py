"""The rows that leave out start-up: a probe loads its system, and times only the work."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec

from benchmarks.speed.bench import PEER, Bench, tasks_of
from benchmarks.speed.inputs import WARM, tokens
from benchmarks.speed.probes import DECODERS
from benchmarks.speed.table import (
    MEMORY,
    Floor,
    Gap,
    Profile,
    Quantity,
    Results,
    Row,
    Run,
    Runs,
    Unavailable,
    compare,
)

LARGE = "bundled-large"
LARGE_SAMPLE, LARGE_WARM = 160, 16  # sentences
TRAINED, SCORED = 2000, 120  # sentences, in the proportion of the EDS training and dev sets
SMATCH_SAMPLE = 20  # pairs in a repeat
PRECISIONS = ("bfloat16", "int8")


def throughput(bench: Bench) -> Results:
    """Text to written graphs: each bank against spaCy, and each option against plain EDS."""
    count = len(tokens(bench.inputs.held_out))
    runs = bench.in_turns(_systems(bench), bench.repeats)
    rate = Quantity("tokens/s", lambda run: count / run["seconds"])
    cost = Quantity("µs/token", lambda run: 1e6 * run["seconds"] / count)
    eds, spacy = runs["eds"], runs["spaCy"]
    for name, measure, least in [
        ("eds", f"EDS, text to written MRP, against `{PEER}`", 2),
        ("amr", "AMR, text to written PENMAN, against the same", 1.5),
        ("dm", "DM, text to written MRP, against the same", 1.5),
        ("preset", "The default preset on EDS, against the same", 1.5),
    ]:
        yield compare(measure, rate, runs[name], spacy, Floor(least, is_least=True))
    yield compare("Peak memory on EDS, against the same", MEMORY, eds, spacy, Floor(1.2))
    yield compare("`--confidence`, against without", cost, runs["confidence"], eds, Floor(1.15))
    for precision in PRECISIONS:
        yield compare(f"`--precision {precision}`, against float32", rate, runs[precision], eds)
    yield from _stages(runs["stages"], count)


def _systems(bench: Bench) -> dict[str, Callable[[], Run]]:
    """Name the systems that take turns on the held-out text."""
    timed = bench.inputs.text_file("held-out", bench.inputs.held_out)

    def probe(name: str, threads: int | None = None, **arguments: object) -> Run:
        return bench.probe(name, threads=threads, warm=bench.inputs.warm, timed=timed, **arguments)

    def parsing(task: str = "eds", precision: str = "float32", confidence: bool = False) -> Run:
        if not any(task in names for names in tasks_of(bench.model)):
            raise Unavailable(f"the model does not parse {task}")
        if precision != "float32" and not _cpu_has(precision):
            raise Unavailable("this CPU has no instructions for it")
        return probe(
            "parsing", model=bench.model, task=task, precision=precision, confidence=confidence
        )

    return {
        "spaCy": lambda: probe("peer", pipeline=bench.peer()),
        "eds": parsing,
        "confidence": partial(parsing, confidence=True),
        "amr": partial(parsing, "amr"),
        "dm": partial(parsing, "dm"),
        "preset": lambda: probe("parsing", model=bench.trained(), task="eds"),
        **{precision: partial(parsing, precision=precision) for precision in PRECISIONS},
        "stages": partial(probe, "stages", threads=1, model=bench.model),
    }


def _cpu_has(precision: str) -> bool:
    import torch

    from amtool.network.devices import has_bfloat16, has_int8

    return {"bfloat16": has_bfloat16, "int8": has_int8}[precision](torch.device("cpu"))


def _stages(runs: Runs, count: int) -> Results:
    measure = "Time outside the network, against the network's"
    if isinstance(runs, Unavailable):
        yield Gap(measure, str(runs))
        return
    costs = [{name: 1e6 * spent / count for name, spent in run["stages"].items()} for run in runs]
    network = [cost["network"] for cost in costs]
    outside = [sum(cost.values()) - cost["network"] for cost in costs]
    decoders = [sum(cost[name] for name in DECODERS) for cost in costs]
    yield Row(measure, "µs/token", outside, network, Floor(0.6))
    yield Row("Both decoders, against the same", "µs/token", decoders, network, Floor(0.3))
    yield Profile("EDS, on one thread", costs)


def large(bench: Bench) -> Results:
    """The model with a pretrained encoder, against that encoder alone."""
    inputs, repeats = bench.inputs, bench.repeats
    warm = inputs.text_file("large-warm", inputs.lines("eds", "train", limit=LARGE_WARM))
    samples = [inputs.held_out[at::repeats][:LARGE_SAMPLE] for at in range(repeats)]
    paths = [inputs.text_file(f"large-{at}", lines) for at, lines in enumerate(samples)]
    found = bench.probe("encoder", model=LARGE, warm=warm, samples=paths)

    def rates(times: Sequence[float]) -> list[float]:
        return [len(tokens(lines)) / time for lines, time in zip(samples, times, strict=True)]

    measure = f"`{LARGE}`, text to written MRP, against its encoder's forward pass"
    floor = Floor(0.85, is_least=True)
    yield Row(measure, "tokens/s", rates(found["parsing"]), rates(found["encoder"]), floor)


def decoding(bench: Bench) -> Results:
    """The decoders' worst case on the dev set of each task."""
    for model in (bench.model, *bench.others):
        learned, _ = tasks_of(model)
        for task in learned:
            measure = f"Slowest sentence to decode in {task} dev, against a batch's forward pass"
            try:
                warm = bench.inputs.lines(task, "train", limit=WARM // 4)
                timed = bench.inputs.lines(task, "dev")
            except Unavailable as reason:
                yield Gap(measure, str(reason))
                continue
            found = bench.probe(
                "slowest",
                threads=1,
                model=model,
                task=task,
                warm=bench.inputs.text_file("decoding-warm", warm),
                timed=bench.inputs.text_file("decoding", timed),
            )
            yield Row(measure, "ms", [1e3 * found["slowest"]], [1e3 * found["forward"]], Floor(1))


def training(bench: Bench) -> Results:
    """An epoch of the default preset, against the part of it that no trainer could save."""
    inputs = bench.inputs
    sentences = list(inputs.corpus("eds", "train", limit=TRAINED))
    found = bench.probe(
        "epoch",
        train=inputs.graph_file("train.mrp", sentences),
        dev=inputs.graph_file("dev.mrp", inputs.corpus("eds", "dev", limit=SCORED)),
        folder=str(inputs.scratch / "training"),
    )
    measure = (
        f"A training epoch on {len(sentences):,} sentences, against its forward and backward passes"
    )
    yield Row(measure, "s", [found["epoch"]], [found["passes"]], None)


def smatch(bench: Bench) -> Results:
    """Our Smatch against the package's, on the same pairs."""
    if not find_spec("smatch"):
        raise Unavailable("run `pip install smatch==1.0.4`")
    gold = bench.inputs.graph_file("gold.mrp", bench.inputs.corpus("eds", "test"))
    rates = bench.probe(
        "scorers", model=bench.model, gold=gold, repeats=bench.repeats, size=SMATCH_SAMPLE
    )
    measure = "Exact Smatch, against the `smatch` package"
    yield Row(measure, "pairs/s", rates["ours"], rates["theirs"], Floor(30, is_least=True))
