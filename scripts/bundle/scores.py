"""A model card's tables: a bundled model on news, on other domains and on untidy text."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import mean

from amtool import formats
from amtool.graph import Sentence
from amtool.model import Model, load
from amtool.parser import Parser
from amtool.pipeline import Pipeline
from amtool.scoring import Options, evaluate
from scripts.bundle.amr_corpus import TEST_SETS
from scripts.bundle.eds_corpus import HELD_OUT, profile
from scripts.bundle.texts import curly, lower_case, unstopped

STYLES: dict[str, Callable[[Sentence], Sentence]] = {
    "in lower case": lower_case,
    "with curly quotes": curly,
    "with no full stop": unstopped,
}


def tables(folder: Path, corpora: Path, data: Path) -> Iterator[str]:
    """Lines of Markdown. `corpora` is the folder that was laid out from `data`."""
    model = load(folder)
    yield from _eds_table(model, corpora / "eds")
    if "amr" in model.names:
        yield ""
        yield from _amr_table(model, data)


def _eds_table(model: Model, folder: Path) -> Iterator[str]:
    eds, dm = Parser(model, "eds"), Parser(model, "dm")

    def scores(gold: Sequence[Sentence]) -> list[float]:
        derived = [Pipeline("dm").derive(sentence) for sentence in gold]
        return _scores(eds, gold, "smatch", "edm") + _scores(dm, derived, "labeled")

    news, others = (list(formats.read(folder / f"{split}.mrp")) for split in ("test", "test-ood"))
    yield "| Text | Sentences | EDS Smatch | EDS EDM | Derived DM, labelled F |"
    yield "|---|---|---|---|---|"
    yield _row("Wall Street Journal, section 21", news, scores(news))
    for name, style in STYLES.items():
        yield _row(f"The same, {name}", news, scores([style(sentence) for sentence in news]))
    by_profile = []
    for name, domain in HELD_OUT.items():
        gold = [sentence for sentence in others if profile(sentence) == name]
        by_profile.append(scores(gold))
        yield _row(f"{domain} (`{name}`)", gold, by_profile[-1])
    yield _row("The mean of those six", others, list(map(mean, zip(*by_profile, strict=True))))
    questions = [sentence for sentence in others if (sentence.text or "").endswith("?")]
    yield _row("The questions among them", questions, scores(questions))


def _amr_table(model: Model, data: Path) -> Iterator[str]:
    parser = Parser(model, "amr")
    yield "| Text | Sentences | AMR Smatch |"
    yield "|---|---|---|"
    for name, file in TEST_SETS.items():
        gold = list(formats.read(data / file, graphbank="amr"))
        yield _row(name, gold, _scores(parser, gold, "smatch"))


def _scores(parser: Parser, gold: Sequence[Sentence], *metrics: str) -> list[float]:
    parsed = list(parser.parse(gold, graphs=True))
    bank = parser.pipeline.graphbank.name
    totals = evaluate(gold, parsed, bank, options=Options(wiki=False)).totals
    return [100 * (totals[metric].f1 or 0) for metric in metrics]


def _row(name: str, sentences: Sequence[Sentence], scores: Sequence[float]) -> str:
    return f"| {name} | {len(sentences):,} | {' | '.join(f'{score:.1f}' for score in scores)} |"
