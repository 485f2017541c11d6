"""The rows that time whole commands, start-up included."""

import json
from collections.abc import Callable
from functools import partial

from amtool.util import files
from amtool.util.limits import MAX_TOKENS
from benchmarks.speed.bench import Bench
from benchmarks.speed.inputs import made_up_text, repeated, tenfold, tokens
from benchmarks.speed.table import (
    MEMORY,
    TIME,
    Floor,
    Quantity,
    Results,
    Run,
    Unavailable,
    compare,
)

SHARED_OUT = 50_000  # sentences, among the jobs
PARSED, DECOMPOSED = 10_240, 2000  # the most sentences in the larger input
MANY_WORDS, FEW_WORDS = 1_000_000, 1000
ORDINARY = 25  # tokens in a sentence
LEARNED = 10_000  # graphs
FLAT = Floor(1.3)  # for memory that must not grow with the input


def preset_score(bench: Bench) -> Results:
    """What the default preset's speed is worth, beside the score of the bundled model."""
    trained, output = bench.trained(), bench.inputs.scratch / "scored.mrp"
    gold = bench.inputs.graph_file("gold.mrp", bench.inputs.corpus("eds", "test"))

    def scored(model: str) -> Run:
        bench.amtool("parse", gold, "-m", model, "-g", "eds", "--device", "cpu", "-o", output)
        return bench.amtool("evaluate", gold, output, "--json")

    runs = bench.in_turns({name: partial(scored, name) for name in (trained, "bundled")}, 1)
    smatch = Quantity("F", lambda run: 100 * json.loads(run["output"])["smatch"]["f1"])
    measure = "Test Smatch of the default preset on EDS, beside `bundled`"
    floor = Floor(93.8, is_least=True, is_absolute=True)
    yield compare(measure, smatch, runs[trained], runs["bundled"], floor)


def start(bench: Bench) -> Results:
    """The shortest commands, against the import that no parser on torch can avoid."""
    sentence = bench.inputs.text_file("one", ["The shy cat wants to eat."])
    systems: dict[str, Callable[[], Run]] = {
        "torch": lambda: bench.python("-c", "import torch")._asdict(),
        "parse": partial(bench.parse, sentence),
        "help": partial(bench.amtool, "--help"),
    }
    bench.in_turns(systems, 1)  # fills the disk's cache
    runs = bench.in_turns(systems, bench.repeats)
    measure = "One sentence from a cold start, against `import torch`"
    yield compare(measure, TIME, runs["parse"], runs["torch"], Floor(1.3))
    measure = "`amtool --help`, against the same"
    yield compare(measure, TIME, runs["help"], runs["torch"], Floor(0.25))


def jobs(bench: Bench) -> Results:
    """Two processes of one thread each, against one."""
    text = bench.inputs.text_file("jobs", repeated(bench.inputs.training, SHARED_OUT))
    systems = {f"--jobs {n}": partial(bench.parse, text, "--jobs", n, threads=n) for n in (2, 1)}
    two, one = bench.in_turns(systems, 1).values()
    rate = Quantity("sentences/s", lambda run: SHARED_OUT / run["seconds"])
    measure = f"`--jobs 2` on {SHARED_OUT:,} sentences, against one process on one thread"
    yield compare(measure, rate, two, one, Floor(1.8, is_least=True))


def parse_scaling(bench: Bench) -> Results:
    """Parsing takes linear time and bounded memory."""
    tenth, whole = tenfold(bench.inputs.training[:PARSED])
    small, large = bench.inputs.text_file("small", tenth), bench.inputs.text_file("large", whole)
    measure = f"`parse`, {len(whole):,} sentences against {len(tenth):,}"
    yield from _time_and_memory(measure, bench.parse(large), bench.parse(small), Floor(11), FLAT)


def many_words(bench: Bench) -> Results:
    """Every cache has a bound. The baseline has a tenth of the length, to save time."""
    many = bench.inputs.text_file("many", made_up_text(MANY_WORDS, different=MANY_WORDS))
    few = bench.inputs.text_file("few", made_up_text(MANY_WORDS // 10, different=FEW_WORDS))
    measure = f"`parse`, {MANY_WORDS:,} different words against {FEW_WORDS:,}: peak memory"
    yield compare(measure, MEMORY, [bench.parse(many)], [bench.parse(few)], FLAT)


def longest_sentence(bench: Bench) -> Results:
    """The most tokens that a sentence may have, against the same tokens in ordinary lengths."""
    words = repeated(tokens(bench.inputs.lines("eds", "test", limit=MAX_TOKENS)), MAX_TOKENS)

    def in_sentences_of(length: int) -> Run:
        lines = (" ".join(words[at : at + length]) for at in range(0, len(words), length))
        return bench.parse(bench.inputs.text_file("limit", lines), "--pretokenized")

    measure = f"A sentence of {MAX_TOKENS:,} tokens, against the same in sentences of {ORDINARY}"
    yield from _time_and_memory(measure, in_sentences_of(MAX_TOKENS), in_sentences_of(ORDINARY))


def decompose_scaling(bench: Bench) -> Results:
    """Decomposing takes linear time and bounded memory, once the aligner is fitted."""
    inputs = bench.inputs
    tenth, whole = tenfold(list(inputs.corpus("amr", "train", "dev", limit=DECOMPOSED)))
    small, large = inputs.graph_file("small.amr", tenth), inputs.graph_file("large.amr", whole)
    decompose = partial(_decompose, bench, "amr", "--aligner", inputs.scratch / "aligner.json")
    decompose(small)  # fits the aligner
    measure = f"`decompose` of AMR, {len(whole):,} sentences against {len(tenth):,}"
    yield from _time_and_memory(measure, decompose(large), decompose(small), Floor(11), FLAT)


def learned_rules(bench: Bench) -> Results:
    """Learning a bank's rules and decomposing it, beside decomposing EDS by its own rules."""
    inputs, name = bench.inputs, "graphs"
    try:
        suffix = files.suffix(inputs.paths(name, "train", "dev")[0])
    except Unavailable:
        name, suffix = "eds", ".mrp"
    sentences = list(inputs.corpus(name, "train", "dev", limit=LEARNED))
    count = len(sentences)
    unknown = known = inputs.graph_file(f"unknown{suffix}", sentences)
    if name != "eds":
        known = inputs.graph_file("known.mrp", inputs.corpus("eds", "train", "dev", limit=count))
    floors = [Floor(bound, is_absolute=True) for bound in (300, 2000)] if count == LEARNED else []
    measure = f"`decompose -g graphs` on {count:,} sentences of `{name}`, beside `-g eds`"
    runs = _decompose(bench, "graphs", unknown), _decompose(bench, "eds", known)
    yield from _time_and_memory(measure, *runs, *floors)


def _decompose(bench: Bench, bank: str, *arguments: object) -> Run:
    output = bench.inputs.scratch / "trees.amconll"
    return bench.amtool("decompose", *arguments, "-g", bank, "-o", output)


def _time_and_memory(
    measure: str, ours: Run, baseline: Run, time: Floor | None = None, memory: Floor | None = None
) -> Results:
    yield compare(f"{measure}: time", TIME, [ours], [baseline], time)
    yield compare(f"{measure}: peak memory", MEMORY, [ours], [baseline], memory)
