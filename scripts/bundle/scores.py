"""A model card's tables: a bundled model on news, on other domains and on untidy text."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from amtool import formats
from amtool.graphbanks.pipeline import Pipeline
from amtool.graphs.graph import Sentence
from amtool.model.folder import load
from amtool.model.model import Model
from amtool.model.parser import Parser
from amtool.scoring import Options, evaluate
from scripts.bundle.amr_corpus import TEST_SETS
from scripts.bundle.confidence import quality
from scripts.bundle.eds_corpus import HELD_OUT, profile
from scripts.bundle.texts import curly, lower_case, unstopped

STYLES: dict[str, Callable[[Sentence], Sentence]] = {
    "in lower case": lower_case,
    "with curly quotes": curly,
    "with no full stop": unstopped,
}


class Parses(NamedTuple):
    """One sentence's gold and parsed graphs in both banks."""

    gold_eds: Sentence
    eds: Sentence
    gold_dm: Sentence
    dm: Sentence


def tables(folder: Path, corpora: Path, data: Path) -> Iterator[str]:
    """Lines of Markdown. `corpora` is the folder that was laid out from `data`."""
    model = load(folder)
    yield from _eds_table(model, corpora / "eds")
    if "amr" in model.names:
        yield ""
        yield from _amr_table(model, data)


def _eds_table(model: Model, folder: Path) -> Iterator[str]:
    eds, dm, derive = Parser(model, "eds"), Parser(model, "dm"), Pipeline("dm").derive

    def parse(gold: Sequence[Sentence]) -> list[Parses]:
        derived, graphs = list(map(derive, gold)), _parsed(eds, gold)
        # A derived bank's parser would run the network again, for the same EDS.
        reduced = map(derive, graphs) if "dm" in model.derived else _parsed(dm, derived)
        return list(map(Parses, gold, graphs, derived, reduced))

    news, others = (list(formats.read(folder / f"{split}.mrp")) for split in ("test", "test-ood"))
    yield "| Text | Sentences | EDS Smatch | EDS EDM | Derived DM, labelled F |"
    yield "|---|---|---|---|---|"
    yield _row("Wall Street Journal, section 21", len(news), _eds_scores(parse(news)))
    for name, style in STYLES.items():
        yield _row(f"The same, {name}", len(news), _eds_scores(parse(list(map(style, news)))))
    held_out, by_profile = parse(others), []
    for name, domain in HELD_OUT.items():
        own = [parses for parses in held_out if profile(parses.gold_eds) == name]
        by_profile.append(_eds_scores(own))
        yield _row(f"{domain} (`{name}`)", len(own), by_profile[-1])
    yield _row("The mean of those six", len(others), map(mean, zip(*by_profile, strict=True)))
    questions = [parses for parses in held_out if (parses.gold_eds.text or "").endswith("?")]
    yield _row("The questions among them", len(questions), _eds_scores(questions))


def _amr_table(model: Model, data: Path) -> Iterator[str]:
    parser = Parser(model, "amr")
    yield "| Text | Sentences | AMR Smatch |"
    yield "|---|---|---|"
    for name, file in TEST_SETS.items():
        gold = list(formats.read(data / file, graphbank="amr"))
        yield _row(name, len(gold), _scores(gold, _parsed(parser, gold), "amr", "smatch"))


def confidence_table(folder: Path, corpora: Path, data: Path) -> Iterator[str]:
    """Lines of Markdown on how well a model's confidence tells right parts from wrong ones."""
    model = load(folder)
    eds = list(formats.read(corpora / "eds/test-ood.mrp"))
    # The dev sets fitted the confidence, so they are left out.
    amr_tests = (data / file for file in TEST_SETS.values() if "dev" not in Path(file).name)
    amr = [sentence for file in amr_tests for sentence in formats.read(file, graphbank="amr")]
    yield f"| `{folder.name}`: AUROC / calibration error | Edges | Nodes | Graphs |"
    yield "|---|---|---|---|"
    for name, gold in {"eds": eds, "dm": list(map(Pipeline("dm").derive, eds)), "amr": amr}.items():
        edges, nodes, graphs = quality(gold, _parsed(Parser(model, name, confidence=True), gold))
        yield f"| {name.upper()} | {edges} | {nodes} | {graphs} |"


def _parsed(parser: Parser, gold: Sequence[Sentence]) -> list[Sentence]:
    return list(parser.parse(gold, graphs=True))


def _eds_scores(parses: Sequence[Parses]) -> list[float]:
    eds = _scores([p.gold_eds for p in parses], [p.eds for p in parses], "eds", "smatch", "edm")
    return eds + _scores([p.gold_dm for p in parses], [p.dm for p in parses], "dm", "labeled")


def _scores(
    gold: Sequence[Sentence], parsed: Sequence[Sentence], bank: str, *metrics: str
) -> list[float]:
    totals = evaluate(gold, parsed, bank, options=Options(wiki=False)).totals
    return [100 * (totals[metric].f1 or 0) for metric in metrics]


def _row(name: str, sentences: int, scores: Iterable[float]) -> str:
    return f"| {name} | {sentences:,} | {' | '.join(f'{score:.1f}' for score in scores)} |"
